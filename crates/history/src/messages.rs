//! Whole messages, read from the transcripts in their order.

use std::collections::HashSet;
use std::ops::ControlFlow;

use wb_core::history::Message;
use wb_core::{MessageId, Observed, Result, SessionId, Time};
use wb_harness::transcript::{self, Entry, Outcomes, Transcript};

use crate::index::{IndexedFile, IndexedMessage};
use crate::{Filter, History, sessions};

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
        answered: None,
        observed: Observed::file(id.source_ref(), now).of_text(entry.text),
        id,
    }
}

/// Oldest first, and the harness's own before archived copies.
pub(crate) fn in_reading_order(mut files: Vec<IndexedFile>) -> Vec<IndexedFile> {
    files.sort_by_key(|file| (file.archived, file.facts.started, file.facts.updated));
    files
}

/// Reads each entry of a session once.
pub(crate) fn read_files(files: &[IndexedFile], consumer: &mut dyn FnMut(&Transcript, &Entry<'_>)) -> Result<Outcomes> {
    let transcripts =
        in_reading_order(files.to_vec()).iter().map(IndexedFile::transcript).collect::<Result<Vec<_>>>()?;
    Ok(transcript::read_session(&transcripts, consumer)?)
}

/// Reads just these messages of a file, and gives `consumer` each that is still there, with its index in `wanted`.
pub(crate) fn reread(
    file: &IndexedFile,
    wanted: &[&IndexedMessage],
    consumer: &mut dyn FnMut(usize, Message),
) -> Result<()> {
    let Some(session) = file.session() else { return Ok(()) };
    let source = file.transcript()?;
    let positions: Vec<_> = wanted.iter().map(|message| message.position).collect();
    let now = wb_store::now();
    Ok(transcript::reread(&source, &positions, &mut |index, entry| {
        // A record that is read alone is sure only of its id and text.
        let IndexedMessage { role, kind, tool, time, .. } = wanted[index].clone();
        consumer(index, Message { role, kind, tool, time, ..message_of(&session, &source, entry, now) });
    })?)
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
        let sessions = self.with_repair(|history| match &filter.session {
            Some(session) => sessions::files_by_id(&history.catalogue, [session]),
            None => history.catalogue.files().map(sessions::group),
        });
        let mut sessions: Vec<_> = sessions?.into_iter().collect();
        sessions.retain(|(_, files)| files.iter().any(|file| filter.admits_file(file)));
        sessions.sort_by_cached_key(|(_, files)| files[0].seniority());

        let admits = filter.entry_test();
        let now = wb_store::now();
        let mut earlier = HashSet::new();
        let mut flow = ControlFlow::Continue(());
        for (session, files) in sessions {
            let mut dedup_keys = Vec::new();
            let outcome = read_files(&files, &mut |source, entry| {
                if flow.is_continue() && admits(entry) && !earlier.contains(&entry.dedup_key) {
                    dedup_keys.push(entry.dedup_key);
                    flow = consumer(message_of(&session, source, entry, now));
                }
            });
            match outcome {
                Err(error) if filter.session.is_some() => return Err(error),
                Err(error) => self.warnings.push(format!("{session} is left out: {error}")),
                Ok(_) if flow.is_break() => break,
                Ok(_) => earlier.extend(dedup_keys),
            }
        }
        Ok(())
    }
}
