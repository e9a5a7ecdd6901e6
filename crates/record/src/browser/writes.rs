//! Counts the requests that change something on a server.

use std::collections::HashSet;

use super::events::Event;

#[derive(Default)]
pub struct Writes {
    under_way: HashSet<String>,
    pub sent: usize,
    pub done: usize,
}

#[derive(Clone, Copy)]
pub enum Write {
    Sent { deletes: bool },
    Done,
}

impl Writes {
    pub fn apply(&mut self, event: &Event) -> Option<Write> {
        match event {
            Event::Requested { request_id, request, r#type } => {
                let is_write = matches!(request.method.as_str(), "POST" | "PUT" | "PATCH" | "DELETE")
                    && !matches!(r#type.as_deref(), Some("Ping" | "CSPViolationReport"));
                if !is_write {
                    // A form's POST is often answered by a redirect, which keeps its id.
                    return self.end(request_id, true);
                }
                self.under_way.insert(request_id.clone()).then(|| {
                    self.sent += 1;
                    Write::Sent { deletes: request.method == "DELETE" }
                })
            }
            Event::Responded { request_id, response } => self.end(request_id, response.status < 400),
            Event::RequestFailed { request_id } => self.end(request_id, false),
            _ => None,
        }
    }

    fn end(&mut self, request: &str, succeeded: bool) -> Option<Write> {
        (self.under_way.remove(request) && succeeded).then(|| {
            self.done += 1;
            Write::Done
        })
    }
}
