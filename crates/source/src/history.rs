//! `history:` refs, resolved from the transcripts themselves, so they outlive a move, compression and the index.

use wb_core::{Fingerprint, SessionId, SourceRef};
use wb_harness::transcript;
use wb_store::{Config, Places};

use crate::{Content, Unavailable};

/// A message's text. A whole session's text is its id: what can be checked of a session is that it still exists.
pub fn read(
    places: &Places,
    config: &Config,
    source: &SourceRef,
    expected: Option<Fingerprint>,
) -> Result<Content, Unavailable> {
    let (session, local_id) = (source.path_text().parse::<SessionId>()?, source.fragment());
    let (mut found, mut failure) = (Vec::new(), Unavailable::Gone);
    for candidate in transcript::transcripts_of(places, config, &session)? {
        // While the harness's own file holds the message, an archived copy can't overrule it.
        if candidate.archived && found.iter().any(|(archived, _)| !archived) {
            break;
        }
        let mut text = local_id.is_none().then(|| session.to_string());
        let bookmark = transcript::read(&candidate, &mut |entry| {
            if Some(entry.local_id) == local_id.as_deref() {
                text = Some(entry.text.to_owned());
            }
        });
        match (bookmark, text) {
            (Ok(bookmark), Some(text)) if bookmark.facts().native_id.as_ref() == Some(&session.native) => {
                let content = Content::of_text(source.clone(), text);
                if expected.is_none_or(|expected| expected == content.fingerprint) {
                    return Ok(content);
                }
                found.push((candidate.archived, content));
            }
            (Ok(_), _) => {}
            (Err(error), _) => failure = error.into(),
        }
    }
    found.into_iter().next().map(|(_, content)| content).ok_or(failure)
}
