//! `history:` refs, resolved from the transcripts themselves, so they outlive a move, compression and the index.

use std::collections::HashMap;

use wb_core::{Fingerprint, SessionId, SourceRef};
use wb_harness::transcript::{self, Transcript};
use wb_store::{Config, Places};

use crate::{Content, Unavailable, Wanted};

/// A message's text. A whole session's text is its id: what can be checked of a session is that it still exists.
pub fn read(
    places: &Places,
    config: &Config,
    source: &SourceRef,
    expected: Option<Fingerprint>,
) -> Result<Content, Unavailable> {
    read_together(places, config, &[Wanted { source, expected, probe: None }]).pop().unwrap_or(Err(Unavailable::Gone))
}

/// Resolves refs that all name one session, in order, reading each of its transcripts at most once.
pub fn read_together(places: &Places, config: &Config, wanted: &[Wanted]) -> Vec<Result<Content, Unavailable>> {
    search(places, config, wanted).unwrap_or_else(|failure| vec![Err(failure); wanted.len()])
}

/// The best text so far for one ref.
struct Found {
    content: Content,
    archived: bool,
    as_expected: bool,
}

fn search(
    places: &Places,
    config: &Config,
    wanted: &[Wanted],
) -> Result<Vec<Result<Content, Unavailable>>, Unavailable> {
    let Some(first) = wanted.first() else { return Ok(Vec::new()) };
    let session: SessionId = first.source.path_text().parse()?;
    let mut found: Vec<Option<Found>> = wanted.iter().map(|_| None).collect();
    let mut failure = Unavailable::Gone;
    for candidate in transcript::transcripts_of(places, config, &session)? {
        // While the harness's own file holds the message, an archived copy can't overrule it.
        let settled = |found: &Found| found.as_expected || (candidate.archived && !found.archived);
        let open: Vec<_> =
            wanted.iter().zip(&mut found).filter(|(_, found)| !found.as_ref().is_some_and(settled)).collect();
        if open.is_empty() {
            break;
        }
        let local_ids = open.iter().filter_map(|(wanted, _)| wanted.source.fragment());
        let texts = texts_in(&candidate, &session, local_ids).unwrap_or_else(|error| {
            failure = error.into();
            None
        });
        let Some(texts) = texts else { continue };
        for (wanted, found) in open {
            let text = wanted.source.fragment().map_or_else(|| Some(session.to_string()), |id| texts.get(&id)?.clone());
            let Some(content) = text.map(|text| Content::of_text(wanted.source.clone(), text)) else { continue };
            let as_expected = wanted.expected.is_none_or(|expected| expected == content.fingerprint);
            if as_expected || found.is_none() {
                *found = Some(Found { content, archived: candidate.archived, as_expected });
            }
        }
    }
    Ok(found.into_iter().map(|found| found.map(|found| found.content).ok_or_else(|| failure.clone())).collect())
}

/// The text of each of these messages. `None` if the transcript turns out to be another session's.
fn texts_in(
    candidate: &Transcript,
    session: &SessionId,
    local_ids: impl Iterator<Item = String>,
) -> std::io::Result<Option<HashMap<String, Option<String>>>> {
    let mut texts: HashMap<_, _> = local_ids.map(|id| (id, None)).collect();
    let bookmark = transcript::read(candidate, &mut |entry| {
        if let Some(text) = texts.get_mut(entry.local_id) {
            *text = Some(entry.text.to_owned());
        }
    })?;
    Ok((bookmark.facts().native_id.as_ref() == Some(&session.native)).then_some(texts))
}
