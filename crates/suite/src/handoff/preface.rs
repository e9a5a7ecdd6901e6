//! The words that a hand-off adds of its own: the default task, and what the next agent is looking at.

use std::path::Path;

use wb_cli::table::count;
use wb_core::history::Session;
use wb_harness::transcript::HANDOFF_TASK;
use wb_history::SessionDigest;
use wb_packet::{Entry, Provenance, tokens};
use wb_source::digest::Ending;
use wb_source::secrets;

use super::tree::{TreeState, Uncommitted};

const TITLE_CHARACTERS: usize = 60;
const GONE_FILES_NAMED: usize = 8;

/// Under a smaller budget, only the first sentence and the warning of changes are given.
const BUDGET_FOR_DETAILS: usize = 2000;

/// The heading, source and fence of the preface.
const FRAME_TOKENS: usize = 30;

pub struct Preface {
    pub entry: Entry,
    pub tokens: usize,
}

pub fn default_task(session: &Session, digest: &SessionDigest) -> String {
    let title = session.title.as_deref().unwrap_or("untitled");
    let next = match digest.parts.ending {
        Ending::Unanswered => "Its latest request got no reply: do what that asks.",
        Ending::MidTurn => "It was cut off in the middle of its latest request: see what is done, and finish the rest.",
        Ending::Replied => {
            "If work that the user asked for is left, do it. If none is, or the closing reply waits for the user's \
             decision, say where things stand and ask."
        }
    };
    HANDOFF_TASK.join(&secrets::summary(title, TITLE_CHARACTERS)) + next
}

pub fn entry(session: &Session, tree: &TreeState, budget: usize) -> Preface {
    let harness = wb_harness::describe(&session.harness).map_or(session.harness.as_str(), |harness| harness.title);
    let mut lines = vec![format!("You are taking over from {harness}. Only part of its session is here.")];
    if budget >= BUDGET_FOR_DETAILS {
        lines.push(format!(
            "The requests and the last exchanges are in order. For more: `wb-history show {}`, which takes `--tail N`, \
             or `#ID` after the session's id for a message that the digest cites.",
            session.id
        ));
        lines.extend(about_tree(session, tree));
    }
    if let changed @ 1.. = tree.changed + if budget < BUDGET_FOR_DETAILS { tree.gone.len() } else { 0 } {
        let files = count(changed, "file");
        lines.push(format!("Changed since it saw them: {files}. Trust the files over what it says of them."));
    }
    let text = lines.join("\n");
    let entry = Entry::of_text(Provenance::Record, "About this hand-off", &text);
    Preface { entry: Entry { pinned: true, ..entry }, tokens: tokens::count(&text) + FRAME_TOKENS }
}

fn about_tree(session: &Session, tree: &TreeState) -> Vec<String> {
    let root = tree.root.display();
    if tree.is_stand_in {
        return vec![format!(
            "Its folder is not on this machine, so none of its files were looked at. You are in {root}."
        )];
    }
    let mut lines = Vec::new();
    let real = |cwd: &str| Path::new(cwd).canonicalize().unwrap_or_else(|_| cwd.into());
    if let Some(cwd) = session.cwd.as_deref().filter(|cwd| real(cwd) != tree.root) {
        lines.push(format!("It worked in {cwd}. You are in {root}."));
    }
    if let (Some(then), Some(now)) = (&session.branch, &tree.branch)
        && then != now
    {
        lines.push(format!("It was on the branch {then}, and this tree is on {now}, so its work may not be here."));
    }
    match &tree.uncommitted {
        Uncommitted::Nothing => lines.push("The tree had no uncommitted changes when this was written.".to_owned()),
        Uncommitted::Something => {
            lines.push("The tree has uncommitted changes, which may not all be its own.".to_owned())
        }
        Uncommitted::Unknown(cause) => lines.push(format!("No diff is given: {}.", secrets::summary(cause, 200))),
        Uncommitted::NotLookedFor => {}
    }
    if !tree.gone.is_empty() {
        let names = tree.gone.iter().map(|path| secrets::summary(path, 120));
        lines.push(format!("Gone since it used them: {}.", wb_core::text::listed(names, GONE_FILES_NAMED)));
    }
    lines
}
