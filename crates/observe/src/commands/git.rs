use wb_cli::table::{Table, count};
use wb_cli::{Context, Line, Output, Tone, when};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_source::git::{self, ChangeKind, Commit, Diff, Status};
use wb_source::{Fact, Project};
use wb_store::Places;

/// Show the remote, branch, HEAD, worktree and changed files; or a diff, or the last commits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 if there is no repository, no difference or no commit.

Examples:
  wb-observe git
  wb-observe git --diff --untracked | wb-packet add review -
  wb-observe git --diff main...HEAD --log 5 | wb-packet freeze review - --task 'Review this branch'")]
pub struct Args {
    /// Print the diff from REV to the worktree, or across A..B or A...B [default: HEAD]
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = "HEAD")]
    diff: Option<String>,
    /// Take files that Git doesn't track yet into the diff
    #[arg(long, requires = "diff")]
    untracked: bool,
    /// Print the last N commits, newest first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    log: Option<u32>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let Context { places, out, dir, .. } = context;
    let project = Project::around(dir)?;
    if args.diff.is_none() && args.log.is_none() {
        let status = git::status(&project)?;
        out.emit(&status, |out| show_status(out, places, &status.detail));
        return Ok(Exit::Yes);
    }
    let commits = args.log.map(|limit| git::log(&project, limit as usize)).transpose()?.unwrap_or_default();
    let diff = args.diff.as_ref().map(|rev| git::diff(&project, rev, args.untracked)).transpose()?;
    let diff = diff.filter(|diff| !diff.text.is_empty());
    if commits.is_empty() && diff.is_none() {
        return Err(nothing_to_show(args));
    }
    if out.is_text() {
        out.page();
        show_log(out, &commits);
        if let Some(diff) = &diff {
            if !commits.is_empty() {
                out.blank();
            }
            show_diff(out, diff);
        }
    } else {
        commits.iter().for_each(|commit| out.record(commit));
        diff.iter().for_each(|diff| out.record(diff));
    }
    Ok(Exit::Yes)
}

fn nothing_to_show(args: &Args) -> Error {
    let Some(rev) = &args.diff else {
        return Error::refused(ErrorCode::NoCommits, "this branch has no commit yet")
            .with_hint("make one, or leave out --log");
    };
    Error::refused(ErrorCode::NoChanges, format!("`git diff {rev}` is empty")).with_hint(if args.untracked {
        "compare with another revision"
    } else {
        "--untracked takes in new files"
    })
}

fn short(id: &str) -> &str {
    wb_core::text::head(id, 8)
}

fn show_status(out: &mut Output, places: &Places, status: &Status) {
    let mut line = match &status.branch {
        Some(branch) => Line::new().strong(branch),
        None => Line::new().toned(Tone::Warning, "detached"),
    };
    line = match &status.head {
        Some(head) => line.plain(" at ").accent(short(head)),
        None => line.plain(", no commit yet"),
    };
    if let Some(operation) = status.operation {
        line = line.plain(", ").toned(Tone::Warning, format!("{operation} in progress"));
    }
    out.line(if status.changes.is_empty() { line.plain(", clean") } else { line });
    let linked = status.linked_to.as_ref().map(|main| format!(", a worktree of {}", places.abbreviate(main)));
    let shallow = if status.shallow { ", shallow" } else { "" };
    let worktree = places.abbreviate(&status.worktree);
    out.line(Line::new().faint(format!("{worktree}{}{shallow}", linked.unwrap_or_default())));
    if let Some(remote) = &status.remote {
        out.line(Line::new().faint(remote));
    }
    for submodule in status.submodules.iter().filter(|submodule| submodule.head.is_none()) {
        out.line(Line::new().faint(format!("the submodule {} is not checked out", submodule.path)));
    }
    if !status.changes.is_empty() {
        out.blank();
    }
    for change in &status.changes {
        let tone = match change.unstaged {
            None => Tone::Good,
            Some(ChangeKind::Untracked) => Tone::Faint,
            Some(ChangeKind::Conflicted) => Tone::Bad,
            Some(_) => Tone::Warning,
        };
        let from = change.from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        out.line(Line::new().toned(tone, change.letters()).plain(format!(" {from}{}", change.path)));
    }
}

fn show_log(out: &mut Output, commits: &[Fact<Commit>]) {
    let (mut table, now) = (Table::new().elastic(3), wb_store::now());
    for Fact { title, detail, .. } in commits {
        table.row([
            Line::new().accent(short(&detail.commit)),
            Line::new().faint(when::ago(detail.time, now)),
            Line::new().faint(&detail.author),
            Line::new().plain(title),
        ]);
    }
    table.print(out);
}

fn show_diff(out: &mut Output, diff: &Fact<Diff>) {
    out.diff(&diff.text);
    if !out.on_terminal() {
        return;
    }
    let Diff { files, insertions, deletions, .. } = &diff.detail;
    out.line(Line::new().faint(format!("{}, +{insertions} -{deletions}", count(files.len(), "file"))));
}
