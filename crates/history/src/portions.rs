//! Portions of a session: its end, a page, or a message and its neighbours. They cost the same however long it is.

use wb_core::history::Message;
use wb_core::{Error, ErrorCode, MessageId, Result, SessionId, by_prefix};
use wb_harness::transcript::{self, Transcript};

use crate::index::{IdHash, IndexedFile};
use crate::timeline::Timeline;
use crate::{Filter, History, messages, sessions};

/// Messages in their order, each with its place in the session.
pub type Portion = Vec<(usize, Message)>;

impl History<'_> {
    /// The last `count` messages that pass the filter.
    pub fn tail(&mut self, session: &SessionId, count: usize, filter: &Filter) -> Result<Portion> {
        self.with_timeline(session, filter, |timeline| timeline.read(&timeline.select(timeline.places().rev(), count)?))
    }

    /// The first `count` messages that pass the filter, from a place on.
    pub fn page(&mut self, session: &SessionId, from: usize, count: usize, filter: &Filter) -> Result<Portion> {
        self.with_timeline(session, filter, |timeline| {
            timeline.read(&timeline.select(from..timeline.places().end, count)?)
        })
    }

    /// A message with up to `context` messages on either side that pass the filter.
    pub fn around(&mut self, id: &MessageId, context: usize, filter: &Filter) -> Result<Portion> {
        let found = self.in_any_copy(&id.session, filter, |timeline| {
            let Some(fitting) = with_id(timeline, &id.local)? else { return Ok(None) };
            let Some(&(place, _)) = fitting.first() else { return Ok(Some(Vec::new())) };
            let before = timeline.select((0..place).rev(), context)?;
            let after = timeline.select(place + 1..timeline.places().end, context)?;
            timeline.read(&[before, vec![place], after].concat())
        })?;
        if found.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, format!("there is no message `{id}`")));
        }
        Ok(found)
    }

    /// The message whose id is `wanted`. Either side of the `#` may be a unique prefix.
    pub fn find_message(&mut self, wanted: &str) -> Result<MessageId> {
        let (session, local) = wanted.split_once('#').ok_or_else(|| {
            Error::new(ErrorCode::BadId, format!("`{wanted}` is not a message id"))
                .with_hint(format!("it looks like {}:5b1e#9f2c", wb_harness::EXAMPLE))
        })?;
        let session = self.find_session(session)?;
        let fitting = self.in_any_copy(&session, &Filter::default(), |timeline| match with_id(timeline, local)? {
            Some(exact) if exact.is_empty() => {
                let mut found = timeline.read(&timeline.places_by_id(IdHash::starting_with(local))?)?;
                found.iter_mut().for_each(|found| found.retain(|(_, message)| message.id.local.starts_with(local)));
                Ok(found)
            }
            exact => Ok(exact),
        })?;
        let mut ids: Vec<String> = fitting.into_iter().map(|(_, message)| message.id.local).collect();
        ids.sort();
        ids.dedup();
        let local = by_prefix(local, "message", ids, String::clone).map_err(|error| error.within(&session))?;
        Ok(MessageId { session, local })
    }

    /// Like [`Self::with_timeline`], but if that gives nothing, it tries the session's copies in other stores. Those are
    /// not indexed, and their messages have other ids, which a user may have kept from when that copy was the only one.
    fn in_any_copy(
        &mut self,
        session: &SessionId,
        filter: &Filter,
        read: impl Fn(&Timeline<'_>) -> Result<Option<Portion>>,
    ) -> Result<Portion> {
        let found = self.with_timeline(session, filter, &read)?;
        if !found.is_empty() {
            return Ok(found);
        }
        let Some(indexed) = sessions::files_of(&self.catalogue, session)?.pop() else { return Ok(found) };
        for copy in transcript::lesser_copies(transcript::transcripts_of(self.places, self.config, session)?, session) {
            let Transcript { path, name, part, archived, .. } = copy;
            let files = [IndexedFile { path: path.into(), name: name.into(), part, archived, ..indexed.clone() }];
            if let Some(found) = read(&Timeline::from_transcripts(&files, filter)?)?.filter(|found| !found.is_empty()) {
                return Ok(found);
            }
        }
        Ok(found)
    }

    /// Runs `read` on the index's timeline. If that can't tell, or `read` gives `None` because a message is not where it
    /// was, the transcripts are read whole.
    fn with_timeline(
        &mut self,
        session: &SessionId,
        filter: &Filter,
        read: impl Fn(&Timeline<'_>) -> Result<Option<Portion>>,
    ) -> Result<Portion> {
        self.with_repair(|history| {
            let files = messages::in_reading_order(sessions::files_of(&history.catalogue, session)?);
            if let Some(timeline) = Timeline::from_index(&history.catalogue, &files, filter)?
                && let Some(portion) = read(&timeline)?
            {
                return Ok(portion);
            }
            read(&Timeline::from_transcripts(&files, filter)?)?.ok_or_else(|| {
                Error::new(ErrorCode::Io, format!("{session} was rewritten while it was being read"))
                    .with_hint("try again")
            })
        })
    }
}

/// The messages with exactly this id. `None` as for [`Timeline::read`].
fn with_id(timeline: &Timeline<'_>, local_id: &str) -> Result<Option<Portion>> {
    let hash = IdHash::of(local_id);
    let mut found = timeline.read(&timeline.places_by_id(|other| other == hash)?)?;
    found.iter_mut().for_each(|found| found.retain(|(_, message)| message.id.local == local_id));
    Ok(found)
}
