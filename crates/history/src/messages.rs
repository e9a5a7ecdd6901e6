//! Whole messages, read from the transcripts in their order.

use std::collections::HashSet;
use std::ops::ControlFlow;

use wb_core::history::Message;
use wb_core::{Error, ErrorCode, MessageId, Observed, Result, SessionId, Time, by_prefix};
use wb_harness::transcript::{self, Entry, Outcomes, Transcript};

use crate::index::File;
use crate::{Filter, History};

pub(crate) fn message_of(session: &SessionId, source: &Transcript, entry: &Entry<'_>, now: Time) -> Message {
    let id = MessageId { session: session.clone(), local: entry.local_id.to_owned() };
    Message {
        session: session.clone(),
        role: entry.role,
        kind: entry.kind,
        tool: entry.tool.map(str::to_owned),
        time: entry.time,
        text: entry.text.to_owned(),
        truncated: false,
        score: None,
        archived: source.archived,
        observed: Observed::file(id.source_ref(), now).of_text(entry.text),
        id,
    }
}

/// Reads each entry of a session once, oldest file first.
pub(crate) fn read_files(files: &[File], consumer: &mut dyn FnMut(&Transcript, &Entry<'_>)) -> Result<Outcomes> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| (file.archived, file.facts.started, file.facts.updated));
    Ok(transcript::read_session(&files.into_iter().map(File::transcript).collect::<Result<Vec<_>>>()?, consumer)?)
}

impl History<'_> {
    /// Gives `consumer` every message that passes the filter, session by session, until it breaks off.
    ///
    /// A message that a fork inherited comes once, with the session where it was first said, unless the filter names
    /// one session: that then comes whole. Only one message is in memory at a time.
    pub fn each_message(
        &mut self,
        filter: &Filter,
        mut consumer: impl FnMut(Message) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut sessions: Vec<_> = self.files_by_session()?.into_iter().collect();
        sessions.retain(|(_, files)| files.iter().any(|file| filter.admits_file(file)));
        sessions.sort_by_cached_key(|(_, files)| files[0].seniority());

        let (admits, now) = (filter.entry_test(), wb_store::now());
        let (mut earlier, mut flow) = (HashSet::new(), ControlFlow::Continue(()));
        for (session, files) in sessions {
            let mut twins = Vec::new();
            let outcome = read_files(&files, &mut |source, entry| {
                if flow.is_continue() && admits(entry) && !earlier.contains(&entry.dedup_key) {
                    twins.push(entry.dedup_key);
                    flow = consumer(message_of(&session, source, entry, now));
                }
            });
            match outcome {
                Err(error) if filter.session.is_some() => return Err(error),
                Err(error) => self.warnings.push(format!("{session} is left out: {error}")),
                Ok(_) if flow.is_break() => break,
                Ok(_) => earlier.extend(twins),
            }
        }
        Ok(())
    }

    /// The message whose id is `wanted`. Either side of the `#` may be a unique prefix.
    pub fn find_message(&mut self, wanted: &str) -> Result<MessageId> {
        let (session, local) = wanted.split_once('#').ok_or_else(|| {
            Error::new(ErrorCode::BadId, format!("`{wanted}` is not a message id"))
                .with_hint(format!("it looks like {}:5b1e#9f2c", wb_harness::EXAMPLE))
        })?;
        let session = self.find_session(session)?;
        let files = self.files_by_session()?.remove(&session);
        let mut fitting = Vec::new();
        read_files(&files.unwrap_or_default(), &mut |_, entry| {
            if entry.local_id.starts_with(local) {
                fitting.push(entry.local_id.to_owned());
            }
        })?;
        fitting.dedup();
        let local = by_prefix(local, "message", &fitting, |id| id.as_str()).map_err(|error| error.within(&session))?;
        Ok(MessageId { session, local: local.clone() })
    }

    /// A message with up to `context` messages on either side that pass the filter.
    pub fn around(&mut self, id: &MessageId, context: usize, filter: &Filter) -> Result<Vec<Message>> {
        let files = self.files_by_session()?.remove(&id.session);
        let (admits, now) = (filter.entry_test(), wb_store::now());
        let (mut messages, mut still_wanted) = (std::collections::VecDeque::new(), None);
        read_files(&files.unwrap_or_default(), &mut |source, entry| {
            match &mut still_wanted {
                None if entry.local_id == id.local => still_wanted = Some(context),
                _ if context == 0 || !admits(entry) => return,
                None if messages.len() == context => drop(messages.pop_front()),
                None => {}
                Some(0) => return,
                Some(count) => *count -= 1,
            }
            messages.push_back(message_of(&id.session, source, entry, now));
        })?;
        still_wanted
            .map(|_| messages.into())
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no message `{id}`")))
    }
}
