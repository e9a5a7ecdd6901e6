use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::{NewThread, Slug, Workspace};

/// Create a thread
///
/// It writes THREAD.yaml and a first BRIEF.md. Both are yours to edit, and THREAD.yaml is never written again.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread new auth --goal 'Ship the token refresh'
  wb-thread new sso --goal 'Sign in with Okta' --name 'Single sign-on' --related auth")]
pub(super) struct Args {
    /// A short name for the thread and its folder
    slug: String,
    /// Something that can be finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    goal: String,
    /// A longer name [default: the slug]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// What is in and what is out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    scope: Option<String>,
    /// A thread that a model's brief may revise too; can be repeated
    #[arg(long, value_name = "SLUG")]
    related: Vec<String>,
}

pub(super) fn run(args: Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let slug = Slug::for_new_thread(&args.slug)?;
    let related_threads = super::find_threads(workspace, &args.related)?;
    let name = wb_core::text::summary(&args.name.unwrap_or(args.slug), usize::MAX);
    workspace.create_thread(&slug, &NewThread { name, goal: args.goal, scope: args.scope, related_threads })?;
    let thread = workspace.thread(&slug);
    cx.out.emit(&thread, |out| {
        out.line(Line::from("Created ").strong(&slug).plain(" in ").plain(cx.places.abbreviate(&thread.path)));
        out.line(
            Line::new()
                .faint("Work on it with ")
                .accent(format!("WB_THREAD={slug} {}", wb_harness::EXAMPLE))
                .faint(", or ")
                .accent(format!("wb-thread start {slug}")),
        );
    });
    Ok(Exit::Yes)
}
