//! Running a user's command, for a result that is tied to the files that it ran on.

mod capture;

use std::path::Path;
use std::process::Command;

pub use capture::{Captured, Listener, capture};
use wb_core::{CommandResult, Fingerprint, Grade, Incoming, Observed, RecordPath, Result};

use crate::tree::TreeState;
use crate::{Resolver, Scope, Unavailable, secrets};

const TITLE_CHARACTERS: usize = 80;

/// How many changed files a doubt names.
const NAMED: usize = 3;

/// Runs `command` in `dir`. `line` is how a person would write it. `None` if the listener stopped it.
pub fn run(
    resolver: &Resolver,
    scope: &Scope,
    dir: &Path,
    line: &str,
    mut command: Command,
    listener: &mut dyn Listener,
) -> Result<Option<CommandResult>> {
    command.current_dir(dir).env("PWD", dir);
    let before = TreeState::read(resolver, scope);
    let Some(Captured { exit, output }) = capture(command, listener)? else { return Ok(None) };
    let tree = before.map_err(unreadable).and_then(|before| unchanged(&before, resolver, scope));

    let root = resolver.project.root();
    let line = secrets::mask(line).into_owned();
    let real_dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let below_root = real_dir.strip_prefix(root).ok().filter(|below| !below.as_os_str().is_empty());
    let prompt = below_root.map_or_else(|| "$".to_owned(), |below| format!("{} $", below.display()));
    let line_end = if output.is_empty() || output.ends_with('\n') { "" } else { "\n" };
    let text = format!("{prompt} {line}\n{output}{line_end}{}", last_line(exit));

    let moment = tree.as_ref().map_or_else(|_| "unknown".to_owned(), Fingerprint::short);
    let observed = Observed::process(Grade::Observed, scope.source_ref(&moment), wb_store::now());
    let fingerprint = tree.clone().unwrap_or_else(|_| Fingerprint::of_text(&text));
    Ok(Some(CommandResult {
        id: format!("command:{}", wb_store::random_id()),
        title: format!("{} {}", secrets::summary(&line, TITLE_CHARACTERS), verdict(exit)),
        command: line,
        exit,
        output,
        doubt: tree.err(),
        root: RecordPath::lossy(root),
        observed: observed.with_fingerprint(fingerprint).showing(&text),
        text,
    }))
}

fn verdict(exit: i32) -> &'static str {
    if exit == 0 { "passed" } else { "failed" }
}

fn last_line(exit: i32) -> String {
    format!("[exit {exit}]\n")
}

/// Whether this is a command's result whose `exit` or title no longer agrees with its text, which alone has a fingerprint.
pub(crate) fn has_edited_verdict(record: &Incoming) -> bool {
    let Ok(Some(result)) = record.parse::<CommandResult>() else { return false };
    let has_other_verdict =
        [0, 1].map(verdict).iter().any(|word| *word != verdict(result.exit) && result.title.ends_with(word));
    !result.text.ends_with(&last_line(result.exit)) || has_other_verdict
}

/// The files' fingerprint. If any changed meanwhile, nobody can say which version the command saw.
fn unchanged(before: &TreeState, resolver: &Resolver, scope: &Scope) -> Result<Fingerprint, String> {
    let changed = before.differences(&TreeState::read(resolver, scope).map_err(unreadable)?);
    if changed.is_empty() {
        return Ok(before.fingerprint());
    }
    Err(format!("{} changed while the command ran", wb_core::text::listed(&changed, NAMED)))
}

fn unreadable(cause: Unavailable) -> String {
    format!("the tree has no fingerprint, as {cause}")
}
