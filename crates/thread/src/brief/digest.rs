//! What a log says happened, and the plain episode that is made of it without a model.

use std::collections::BTreeSet;

use wb_core::{Result, text};
use wb_source::secrets;

use crate::log::{Body, Reader, TurnId};
use crate::session::Session;
use crate::thread::markdown::{escape, fenced};
use crate::{Slug, Workspace};

/// The most requests, and the most files, that an episode lists.
const LIST_LIMIT: usize = 100;

/// In characters.
const REPLY_LIMIT: usize = 4000;

#[derive(Debug, Default)]
pub(super) struct Digest {
    requests: Vec<(Option<TurnId>, String)>,
    request_count: usize,
    files: BTreeSet<String>,
    last_reply: Option<String>,
    /// The threads in whose folders the agent wrote.
    pub edited_threads: BTreeSet<Slug>,
}

impl Digest {
    pub fn of(workspace: &Workspace, session: &Session) -> Result<Self> {
        let mut digest = Self::default();
        let mut reader = Reader::open(workspace, &session.name, 0)?;
        while let Some(event) = reader.next_event()? {
            match event.body() {
                Some(Body::UserMessage { content, .. }) => {
                    digest.request_count += 1;
                    if digest.requests.len() < LIST_LIMIT {
                        digest.requests.push((event.turn_id, secrets::summary(&content, 300)));
                    }
                }
                Some(Body::TurnFailed { undelivered: true, .. }) => {
                    // No agent saw that request.
                    digest.request_count = digest.request_count.saturating_sub(1);
                    digest.requests.retain(|(turn, _)| *turn != event.turn_id);
                }
                Some(Body::Reply { content }) => digest.last_reply = Some(content),
                Some(Body::ToolCall { args, .. }) => {
                    digest.files.extend(args.files_changed);
                    digest.edited_threads.extend(event.refs().edited_threads);
                }
                _ => {}
            }
        }
        Ok(digest)
    }

    fn requests(&self) -> impl Iterator<Item = &String> {
        self.requests.iter().map(|(_, request)| request)
    }

    pub fn is_empty(&self) -> bool {
        self.request_count == 0 && self.files.is_empty() && self.last_reply.is_none()
    }

    pub fn title(&self, session: &Session) -> String {
        let first_request = self.requests().find(|request| !request.is_empty());
        let title = session.state.title.as_ref().or(first_request).map_or("Session", String::as_str);
        escape(&wb_cli::neutralise(&text::summary(title, 80)))
    }

    /// The episode below its heading. Text from the log can't add to its structure.
    pub fn body(&self, session: &Session) -> String {
        let mut body = format!("A digest of the log of session {}.\n", session.name);
        body += &list("Requests", self.requests(), self.request_count);
        body += &list("Files changed", self.files.iter(), self.files.len());
        if let Some(reply) = self.last_reply.as_deref().map(secrets::mask) {
            let kept = text::head(&reply, REPLY_LIMIT);
            // The ellipsis also lets `wb purge` recognise a secret that was cut.
            let (mark, note) = if kept.len() < reply.len() { ("…", "\nThe log has the rest.\n") } else { ("", "") };
            body += &format!("\n## Last reply\n{}{note}", fenced(&format!("{kept}{mark}")));
        }
        wb_cli::neutralise(&body).into_owned()
    }
}

fn list<'a>(heading: &str, items: impl Iterator<Item = &'a String>, count: usize) -> String {
    let lines: String = items.take(LIST_LIMIT).map(|item| format!("- {}\n", escape(item))).collect();
    match count {
        0 => String::new(),
        1..=LIST_LIMIT => format!("\n## {heading}\n{lines}"),
        _ => format!("\n## {heading}\n{lines}- and {} more, in the log\n", count - LIST_LIMIT),
    }
}
