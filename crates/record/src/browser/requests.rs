//! Follows the pages' requests: those that change something on a server, those it refuses, and those still under way.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::events::{Event, Request, SocketMessage};
use crate::backend::WriteKind;

#[derive(Default)]
pub struct Requests {
    writes_under_way: HashSet<String>,
    pages_under_way: HashSet<String>,
    /// The last part of each address that something was stored at.
    stored: HashSet<String>,
    /// Those for a page or its data that have begun since the last action, and have no answer yet.
    pub awaited: HashSet<String>,
    pub writes_sent: usize,
    pub writes_done: usize,
    /// How many writes were stopped before they left.
    pub writes_held: usize,
    pub refusals: Vec<u16>,
}

#[derive(Clone, Copy)]
pub enum Write {
    Sent(WriteKind),
    Done,
}

impl Request {
    /// A beacon or a report is the browser's or a tracker's, and not the user's.
    pub fn is_write(&self, kind: Option<&str>) -> bool {
        matches!(self.method.as_str(), "POST" | "PUT" | "PATCH" | "DELETE")
            && !matches!(kind, Some("Ping" | "CSPViolationReport"))
    }
}

impl SocketMessage {
    /// Whether it only keeps the connection up, or asks for news.
    pub fn is_upkeep(&self) -> bool {
        static UPKEEP: LazyLock<Regex> =
            LazyLock::new(|| crate::pattern(r#"(?i)^\d?$|(^|")(ping|pong|heartbeat|keepalive|(un)?subscribe)("|$)"#));
        UPKEEP.is_match(wb_core::text::head(&self.payload_data, 100))
    }
}

impl Requests {
    pub fn apply(&mut self, event: &Event, is_main_frame: impl Fn(&str) -> bool) -> Option<Write> {
        match event {
            Event::Requested { request_id, request, r#type, frame_id } => {
                let kind = r#type.as_deref();
                if matches!(kind, Some("Document" | "XHR" | "Fetch" | "Script")) {
                    self.awaited.insert(request_id.clone());
                }
                if kind == Some("Document") && is_main_frame(frame_id) {
                    self.pages_under_way.insert(request_id.clone());
                }
                if !request.is_write(kind) {
                    // A form's POST is often answered by a redirect, which keeps its id.
                    return self.end_write(request_id, true);
                }
                let is_new = self.writes_under_way.insert(request_id.clone());
                self.writes_sent += usize::from(is_new);
                is_new.then(|| Write::Sent(self.note_write(request)))
            }
            Event::Responded { request_id, response } => {
                self.awaited.remove(request_id);
                let matters = self.pages_under_way.remove(request_id) || self.writes_under_way.contains(request_id);
                self.refusals.extend((matters && response.status >= 400).then_some(response.status));
                self.end_write(request_id, response.status < 400)
            }
            Event::RequestFailed { request_id } => {
                self.awaited.remove(request_id);
                self.pages_under_way.remove(request_id);
                self.end_write(request_id, false)
            }
            _ => None,
        }
    }

    fn note_write(&mut self, request: &Request) -> WriteKind {
        // Some apps store a record at one path and delete it at another, which ends in the same name.
        let name = request.url.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        match request.method.as_str() {
            "DELETE" if self.stored.contains(name) => WriteKind::DeletesOwn,
            "DELETE" => WriteKind::Deletes,
            _ => {
                self.stored.insert(name.to_owned());
                WriteKind::Stores
            }
        }
    }

    fn end_write(&mut self, request: &str, succeeded: bool) -> Option<Write> {
        (self.writes_under_way.remove(request) && succeeded).then(|| {
            self.writes_done += 1;
            Write::Done
        })
    }
}
