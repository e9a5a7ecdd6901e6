//! `history:` refs, resolved from the transcripts themselves, so they outlive a move, compression and the index.

use std::collections::HashMap;

use rayon::prelude::*;
use wb_core::{MessageId, SessionId};
use wb_harness::transcript::{self, Transcript};
use wb_store::Places;

use crate::digest::{self, Digest, Timeline};
use crate::secrets::PurgeChanges;
use crate::{Content, Resolver, Unavailable, Wanted};

/// Gives the present text of those messages that it can find quickly. Its `None` says nothing about a message.
pub type MessageShortcut = fn(&Places, &[MessageId]) -> Vec<Option<String>>;

/// For more messages of one session than this, one reading of it is quicker.
const SHORTCUT_LIMIT: usize = 32;

type Read = Result<Content, Unavailable>;

/// Resolves groups of refs, each of which names one session, with one walk and one read of each transcript. `take`
/// gets a group's index, and an outcome for each of its refs.
///
/// A whole session's text is its id: what can be checked of a session is that it still exists.
pub(crate) fn read_sessions<T: Send>(
    resolver: &Resolver,
    groups: &[Vec<Wanted>],
    take: impl Fn(usize, Vec<Read>) -> T + Sync,
) -> Vec<T> {
    let ids: Vec<wb_core::Result<SessionId>> = groups.iter().map(|group| group[0].source.path_text().parse()).collect();
    let by_shortcut = read_by_shortcut(resolver, groups, &ids);
    let unread = ids.iter().zip(&by_shortcut).filter(|(_, read)| read.is_none());
    let well_formed: Vec<SessionId> = unread.filter_map(|(id, _)| id.clone().ok()).collect();
    let found = resolver.cache().transcripts.find(resolver.places, resolver.config, &well_formed);
    let transcripts: HashMap<_, _> = well_formed.iter().zip(found).collect();
    let read_group = |index: usize| {
        if let Some(contents) = &by_shortcut[index] {
            return take(index, contents.iter().cloned().map(Ok).collect());
        }
        let wanted = &groups[index];
        let read = ids[index]
            .clone()
            .and_then(|id| Ok(read_session(resolver.places, &id, &transcripts[&id].clone()?, wanted)));
        take(index, read.unwrap_or_else(|error| vec![Err(error.into()); wanted.len()]))
    };
    if groups.len() < 2 {
        (0..groups.len()).map(read_group).collect()
    } else {
        (0..groups.len()).into_par_iter().map(read_group).collect()
    }
}

/// For each group, its messages, if the shortcut finds them all just as they are expected to be. Anything else, such as
/// a message that has changed, is settled by reading the transcripts.
fn read_by_shortcut(
    resolver: &Resolver,
    groups: &[Vec<Wanted>],
    sessions: &[wb_core::Result<SessionId>],
) -> Vec<Option<Vec<Content>>> {
    let ids_of = |(group, session): (&Vec<Wanted>, &wb_core::Result<SessionId>)| {
        let id_of =
            |wanted: &Wanted| Some(MessageId { session: session.clone().ok()?, local: wanted.source.fragment()? });
        group
            .iter()
            .map(id_of)
            .collect::<Option<Vec<_>>>()
            .filter(|ids| ids.len() <= SHORTCUT_LIMIT)
            .unwrap_or_default()
    };
    let ids: Vec<Vec<MessageId>> = groups.iter().zip(sessions).map(ids_of).collect();
    let Some(shortcut) = resolver.message_shortcut.filter(|_| ids.iter().any(|ids| !ids.is_empty())) else {
        return vec![None; groups.len()];
    };
    let mut texts = shortcut(resolver.places, &ids.concat()).into_iter();
    let as_expected = |(wanted, text): (&Wanted, Option<String>)| {
        let content = Content::of_text(wanted.source.clone(), text?);
        wanted.expected.is_none_or(|expected| expected == content.fingerprint).then_some(content)
    };
    let mut contents = Vec::new();
    for (group, ids) in groups.iter().zip(&ids) {
        let texts: Vec<_> = texts.by_ref().take(ids.len()).collect();
        contents.push((!ids.is_empty()).then(|| group.iter().zip(texts).map(as_expected).collect()).flatten());
    }
    contents
}

/// The best text so far for one ref.
struct Found {
    content: Content,
    archived: bool,
    as_expected: bool,
}

fn read_session(places: &Places, session: &SessionId, candidates: &[Transcript], wanted: &[Wanted]) -> Vec<Read> {
    let is_digest = |wanted: &Wanted| digest::is_named_by(wanted.source);
    let messages: Vec<Wanted> = wanted.iter().copied().filter(|wanted| !is_digest(wanted)).collect();
    let mut messages = read_messages(places, session, candidates, &messages).into_iter();
    let digest = std::cell::LazyCell::new(|| -> Read {
        let timeline = Timeline::read(session, candidates)?;
        Ok(Content::of_text(digest::source_ref(session), Digest::of(&timeline).text(&timeline)))
    });
    wanted.iter().filter_map(|wanted| if is_digest(wanted) { Some(digest.clone()) } else { messages.next() }).collect()
}

fn read_messages(places: &Places, session: &SessionId, candidates: &[Transcript], wanted: &[Wanted]) -> Vec<Read> {
    let mut found: Vec<Option<Found>> = wanted.iter().map(|_| None).collect();
    let mut failure = Unavailable::Gone;
    for candidate in candidates {
        // While the harness's own file holds the message, an archived copy can't overrule it.
        let settled = |found: &Found| found.as_expected || (candidate.archived && !found.archived);
        let open: Vec<_> =
            wanted.iter().zip(&mut found).filter(|(_, found)| !found.as_ref().is_some_and(settled)).collect();
        if open.is_empty() {
            break;
        }
        let local_ids = open.iter().filter_map(|(wanted, _)| wanted.source.fragment());
        let texts = texts_in(candidate, session, local_ids).unwrap_or_else(|error| {
            failure = error.into();
            None
        });
        let Some(texts) = texts else { continue };
        let purges = PurgeChanges::of(places, candidate);
        for (wanted, found) in open {
            let versions = wanted.source.fragment().map_or_else(|| vec![session.to_string()], |id| texts[&id].clone());
            let content_of = |text| purges.undo(Content::of_text(wanted.source.clone(), text), wanted.expected);
            let is_expected =
                |content: &Content| wanted.expected.is_none_or(|expected| expected == content.fingerprint);
            let Some(content) = versions.into_iter().map(content_of).min_by_key(|content| !is_expected(content)) else {
                continue;
            };
            let as_expected = is_expected(&content);
            if as_expected || found.is_none() {
                *found = Some(Found { content, archived: candidate.archived, as_expected });
            }
        }
    }
    found.into_iter().map(|found| found.map(|found| found.content).ok_or_else(|| failure.clone())).collect()
}

/// The text of each of these messages, then any that an earlier release gave for it. `None` if the transcript turns out to be another session's.
fn texts_in(
    candidate: &Transcript,
    session: &SessionId,
    local_ids: impl Iterator<Item = String>,
) -> std::io::Result<Option<HashMap<String, Vec<String>>>> {
    let mut texts: HashMap<_, _> = local_ids.map(|id| (id, Vec::new())).collect();
    let bookmark = transcript::read(candidate, &mut |entry| {
        if let Some(text) = texts.get_mut(entry.local_id) {
            *text = vec![entry.text.to_owned()];
        }
    })?;
    texts.iter_mut().for_each(|(id, versions)| versions.extend_from_slice(bookmark.former_texts(id)));
    Ok((bookmark.facts().native_id.as_ref() == Some(&session.native)).then_some(texts))
}
