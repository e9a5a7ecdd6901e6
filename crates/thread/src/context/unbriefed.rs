//! Work that no episode records yet, so that nobody has to remember `brief` before they stop.

use std::cmp::Reverse;

use wb_core::{Observed, Scheme, SessionId, SourceRef};

use super::part::{ContextKind, Part};
use crate::digest::Digest;
use crate::session::Session;
use crate::{SessionName, Slug, Workspace};

/// More digests than this would leave the briefs no room.
const MOST_SESSIONS: usize = 5;

/// Who will read the digests.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Audience<'a> {
    pub session: Option<&'a SessionName>,
    pub conversation: Option<&'a SessionId>,
}

/// The digest of each open session of these threads, the most recently active first.
///
/// It reads logs and transcripts, so it is for the start of a conversation and not for every prompt.
pub(super) fn digests(workspace: &Workspace, scope: &[Slug], audience: Audience<'_>) -> Vec<Part> {
    let mut sessions = workspace.or_report(&workspace.work(), workspace.read_sessions(true));
    sessions.retain(|session| {
        // What was said in one chat is not for another to read.
        let is_private = session.state.channel.is_some() && Some(&session.name) != audience.session;
        !is_private && session.state.primary.as_ref().is_some_and(|slug| scope.contains(slug))
    });
    sessions.sort_by_key(|session| Reverse(session.state.updated_at));
    sessions.iter().filter_map(|session| part_of(workspace, session, audience)).take(MOST_SESSIONS).collect()
}

fn part_of(workspace: &Workspace, session: &Session, audience: Audience<'_>) -> Option<Part> {
    let name = &session.name;
    let log = workspace.log_file(name);
    let digest = workspace.or_report(&log, Digest::of_recent_work(workspace, session, audience.conversation));
    let text = (!digest.is_empty()).then(|| digest.body(workspace, session))?;
    let day = session.state.updated_at.map(|time| format!(", up to {}", time.date())).unwrap_or_default();
    let title = format!("Work on {} that is not briefed yet{day}", session.state.primary.as_ref()?);
    let source = SourceRef::new(Scheme::Event, format!("thread/{name}/digest"));
    Some(Part {
        id: format!("digest:{name}"),
        kind: ContextKind::Digest,
        thread: session.state.primary.clone(),
        heading: format!("{title} ({}):", log.display()),
        title,
        truncated: false,
        observed: Observed::file(source, wb_store::now()).of_text(&text),
        text,
    })
}
