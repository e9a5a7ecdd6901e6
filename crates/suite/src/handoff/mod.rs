//! Hands one session's work to another agent, as a packet that always fits its budget.
//!
//! [`conversation`] and [`tree`] offer the pieces that could go in, [`allot`] decides how many tokens each gets, and
//! [`preface`] tells the next agent what it is looking at.

mod allot;
mod conversation;
mod preface;
mod tree;

use std::path::Path;

use wb_core::history::Session;
use wb_core::{Error, ErrorCode, Result, text};
use wb_harness::transcript;
use wb_history::{History, SessionDigest};
use wb_packet::{Entry, Frozen, Name, Packets, Request, Rules, Secrets, tokens};
use wb_source::digest::Timeline;
use wb_source::{Project, Resolver, secrets};
use wb_store::{Config, Places};

use self::allot::{Piece, Purpose};
use self::tree::TreeState;

pub const DEFAULT_BUDGET: usize = 12_000;

/// An allowance for the headings of the sections and of the conversation, and for the counts of what is left out.
const HEADING_TOKENS: usize = 160;

/// What the user asked of a hand-off's packet.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// `-C`'s folder.
    pub tree: Option<&'a Path>,
    pub task: Option<String>,
    pub budget: usize,
    pub redact: bool,
    pub secrets: Secrets,
}

/// Freezes the packet, in the tree where the session worked. If that is not on this machine, `dir` stands in.
pub fn freeze(
    places: &Places,
    config: &Config,
    dir: &Path,
    history: &mut History<'_>,
    session: &Session,
    options: &Options<'_>,
) -> Result<Frozen> {
    tokens::prepare();
    let timeline = Timeline::read(&session.id, &transcript::transcripts_of(places, config, &session.id)?)?;
    let digest = SessionDigest::of(session, &timeline);
    let check = history.check(&session.id, options.tree)?;
    let project = Project::around(if check.is_tree_missing { dir } else { &check.root })?;
    let resolver = Resolver::new(places, config, project).caching();
    let tree = TreeState::read(&resolver, &check, options.budget);

    let task = options.task.clone().filter(|task| !task.trim().is_empty());
    let task = task.unwrap_or_else(|| preface::default_task(session, &digest));
    let digest_entry = Entry { title: Some("Digest".to_owned()), ..Entry::of(digest.observed.source_ref.clone()) };
    let mut pieces = vec![Piece::item(Purpose::Digest, digest_entry, &digest.text, options.budget)];
    pieces.extend(conversation::pieces(&resolver, &timeline, options.budget));
    pieces.extend(tree.pieces.iter().cloned());
    let preface = preface::entry(session, &tree, options.budget);
    let fixed = tokens::count(&task) + preface.tokens + HEADING_TOKENS;

    let packets = Packets::new(places, config, resolver.project.root()).sharing_reads_with(&resolver);
    let name = packet_name(session)?;
    let mut room = options.budget.saturating_sub(fixed);
    let mut redact = options.redact;
    // Whether a secret of the user's own goes along is for them to say. One in what we chose to add, such as a test's
    // dummy key, is no reason to stop them.
    let user_must_decide = pieces.iter().any(|piece| piece.has_users_secret) || !secrets::find(&task).is_empty();
    loop {
        let entries = std::iter::once(preface.entry.clone()).chain(allot::entries(&pieces, room)).collect();
        let rules = Rules { budget: Some(options.budget), redact, ..Rules::default() };
        let request =
            Request { rules, secrets: options.secrets, ..Request::new(name.clone(), Some(task.clone()), entries) };
        match packets.freeze(request) {
            // The pieces' frames are estimated, and masking can lengthen a text.
            Err(error) if error.code == ErrorCode::OverBudget && room > 0 => room = room * 9 / 10,
            Err(error) if error.code == ErrorCode::OverBudget => return Err(too_small(options.budget)),
            Err(error) if error.code == ErrorCode::SecretFound && !redact && !user_must_decide => redact = true,
            Err(error) if error.code == ErrorCode::SecretFound => {
                return Err(error.with_hint("mask it with --redact, or send it as it is with --allow-secrets"));
            }
            outcome => return outcome,
        }
    }
}

/// `handoff-5b1e22c0`. A later hand-off of the same session is its next version.
fn packet_name(session: &Session) -> Result<Name> {
    let id: String = session.native_id.chars().filter(char::is_ascii_alphanumeric).collect();
    format!("handoff-{}", text::head(&id, 8)).parse()
}

fn too_small(budget: usize) -> Error {
    Error::refused(ErrorCode::OverBudget, format!("{budget} tokens can't hold the task and the start of a request"))
        .with_hint("raise --budget, or shorten --task")
}
