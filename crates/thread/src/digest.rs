//! What happened in a session, put into words without a model: for its episode, and for whoever comes before that.
//!
//! The log has the requests, the files and the replies. It never has tool output, so the plan, the commits and the tests
//! come from the transcripts of its conversations, where those are still there.

use std::collections::{BTreeSet, VecDeque};

use wb_core::{Result, SessionId, text};
use wb_harness::transcript;
use wb_source::digest::{self, Timeline, Topic};
use wb_source::secrets;
use wb_store::Config;

use crate::log::{Body, Reader, TurnId};
use crate::session::Session;
use crate::thread::markdown::{escape, fenced};
use crate::{Slug, Workspace};

/// The most requests, and the most files, that an episode lists.
const LIST_LIMIT: usize = 100;

/// More replies than a digest ever quotes.
const REPLIES_KEPT: usize = 8;

/// Transcripts are read for this many of the latest conversations.
const CONVERSATIONS_READ: usize = 5;

/// A hook waits for a digest of recent work, so that reads only this much of the log, and fewer transcripts.
const RECENT_LOG_BYTES: u64 = 1 << 20;
const RECENT_CONVERSATIONS: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Digest {
    requests: Vec<(Option<TurnId>, String)>,
    request_count: usize,
    files: BTreeSet<String>,
    /// The latest first.
    replies: VecDeque<String>,
    /// Why the last turn failed, if it did.
    failure: Option<String>,
    /// Those in which an agent did something, the latest last.
    conversations: Vec<SessionId>,
    /// The start of the log was not read.
    is_partial: bool,
    /// The threads in whose folders the agent wrote.
    pub edited_threads: BTreeSet<Slug>,
}

impl Digest {
    pub fn of(workspace: &Workspace, session: &Session) -> Result<Self> {
        Self::read(Reader::open(workspace, &session.name, 0)?, None)
    }

    /// The same at a bounded cost, and without what happened in the conversation that will be given it.
    pub fn of_recent_work(workspace: &Workspace, session: &Session, own: Option<&SessionId>) -> Result<Self> {
        let mut digest = Self::read(Reader::near_end(workspace, &session.name, RECENT_LOG_BYTES)?, own)?;
        digest.conversations.drain(..digest.conversations.len().saturating_sub(RECENT_CONVERSATIONS));
        Ok(digest)
    }

    fn read(mut reader: Reader<'_>, own: Option<&SessionId>) -> Result<Self> {
        let mut digest = Self { is_partial: reader.offset() > 0, ..Self::default() };
        while let Some(event) = reader.next_event()? {
            let refs = event.refs();
            if own.is_some() && refs.harness_session.as_ref() == own {
                continue;
            }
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
                Some(Body::TurnFailed { error, .. }) => digest.failure = Some(secrets::summary(&error, 300)),
                Some(Body::Reply { content }) => {
                    digest.failure = None;
                    digest.replies.push_front(content);
                    digest.replies.truncate(REPLIES_KEPT);
                    digest.note_work_in(refs.harness_session);
                }
                Some(Body::ToolCall { args, .. }) => {
                    digest.files.extend(args.files_changed);
                    digest.edited_threads.extend(refs.edited_threads);
                    digest.note_work_in(refs.harness_session);
                }
                _ => {}
            }
        }
        Ok(digest)
    }

    fn note_work_in(&mut self, conversation: Option<SessionId>) {
        self.conversations.retain(|known| Some(known) != conversation.as_ref());
        self.conversations.extend(conversation);
    }

    fn requests(&self) -> impl Iterator<Item = &String> {
        self.requests.iter().map(|(_, request)| request)
    }

    pub fn is_empty(&self) -> bool {
        self.request_count == 0 && self.files.is_empty() && self.replies.is_empty()
    }

    pub fn title(&self, session: &Session) -> String {
        let first_request = self.requests().find(|request| !request.is_empty());
        let title = session.state.title.as_ref().or(first_request).map_or("Session", String::as_str);
        escape(&wb_cli::neutralise(&text::summary(title, 80)))
    }

    /// The episode below its heading. Text from the log can't add to its structure.
    ///
    /// Where the work stands comes first, because a working set that is short of room keeps a page's start.
    pub fn body(&self, workspace: &Workspace, session: &Session) -> String {
        let extent = if self.is_partial { "the end of " } else { "" };
        let mut body = format!("A digest of {extent}the log of session {}.\n", session.name);
        body.extend(self.failure.iter().map(|failure| format!("\nIts last turn failed: {}\n", escape(failure))));
        let count = digest::closing_count(self.replies.iter().map(String::as_str));
        if count > 0 {
            body += if count == 1 { "\n## Last reply\n" } else { "\n## Last replies\n" };
            body.extend(self.replies.iter().take(count).rev().map(|reply| fenced(&digest::closing_text(reply))));
        }
        for conversation in self.conversations.iter().rev().take(CONVERSATIONS_READ) {
            let work = work_in(workspace, session, conversation);
            body.extend(work.map(|work| format!("\n## In {}\n{}", escape(&conversation.to_string()), fenced(&work))));
        }
        body += &list("Requests", self.requests(), self.request_count);
        body += &list("Files changed", self.files.iter(), self.files.len());
        wb_cli::neutralise(&body).into_owned()
    }
}

/// What only a transcript knows of a conversation's part in the session. `None` if that is nothing, or it is gone.
fn work_in(workspace: &Workspace, session: &Session, conversation: &SessionId) -> Option<String> {
    let config = Config::load(&workspace.places).ok()?;
    let transcripts = transcript::transcripts_of(&workspace.places, &config, conversation).ok()?;
    let mut timeline = Timeline::read(conversation, &transcripts).ok()?;
    // A conversation may have served an earlier session, whose episode has that part.
    let start = session.state.created_at.map(|time| time.instant());
    timeline.events.retain(|event| event.time.is_none() || event.time >= start);
    let mut sections = digest::Digest::of(&timeline).sections(&timeline);
    sections.retain(|section| matches!(section.topic, Topic::Plan | Topic::Commits | Topic::Failure | Topic::Tests));
    (!sections.is_empty()).then(|| sections.iter().map(ToString::to_string).collect())
}

fn list<'a>(heading: &str, items: impl Iterator<Item = &'a String>, count: usize) -> String {
    let lines: String = items.take(LIST_LIMIT).map(|item| format!("- {}\n", escape(item))).collect();
    match count {
        0 => String::new(),
        1..=LIST_LIMIT => format!("\n## {heading}\n{lines}"),
        _ => format!("\n## {heading}\n{lines}- and {} more, in the log\n", count - LIST_LIMIT),
    }
}
