//! `wb demo`: the main jobs, done by the real commands on sample sessions.

mod player;
mod sample;

use std::path::Path;

use wb_cli::{Context, Line, Output};
use wb_core::{Error, Exit, Result};
use wb_store::unix;

use self::player::Player;
use self::sample::SampleHome;

/// Show the main jobs on sample sessions: ask, blame, check and hand off
///
/// It runs the real commands in a temporary folder. It needs no harness, and touches nothing of yours.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb demo
  wb demo --shell
  wb demo --format jsonl | jq .type")]
pub struct Args {
    /// Open a shell in the sample project, to type commands yourself
    #[arg(long)]
    shell: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let sample = SampleHome::create()?;
    if args.shell {
        open_shell(&sample, &mut context.out)?;
    } else {
        tell_story(&mut Player::new(&sample, &mut context.out))?;
    }
    Ok(Exit::Yes)
}

fn tell_story(player: &mut Player) -> Result<()> {
    player.say("Claude Code and Codex have worked on this project all week. Ask what they decided.");
    player.run("history ask why did we choose a lock -n 1", Exit::Yes)?;
    player.say("Or start from a line of code.");
    player.run("history blame src/auth.rs:5", Exit::Yes)?;
    player.say("The last session stopped at a usage limit. Is what it knows still so?");
    player.run("history check last", Exit::No)?;
    player.say("Carry on in Codex, which is told what has changed since.");
    player.run("handoff --to codex --dry-run", Exit::Yes)?;
    player.say("Try these yourself with `wb demo --shell`, or on your own sessions. They need no set-up.");
    Ok(())
}

/// Returns when the user leaves the shell.
fn open_shell(sample: &SampleHome, out: &mut Output) -> Result<()> {
    out.line(Line::new().strong("This shell has a temporary home with a sample project. `exit` deletes it."));
    out.line(Line::from("Start with ").accent("wb history list"));
    out.flush();

    // This very wb comes first, since after `cargo run` or `npx` none is on the PATH.
    let own_folder = std::env::current_exe()?.with_file_name("");
    let users_path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(std::iter::once(own_folder).chain(std::env::split_paths(&users_path)));
    let shell = std::env::var_os("SHELL").filter(|shell| !shell.is_empty()).unwrap_or_else(|| "/bin/sh".into());
    let mut command = sample.command(Path::new(&shell));
    command.env("PATH", path.unwrap_or(users_path));

    // The sample is deleted only if this process outlives the shell.
    unix::catch_signals(&[unix::SIGHUP, unix::SIGINT, unix::SIGQUIT])?;
    command.status().map_err(|error| Error::from(error).within(shell.display()).with_hint("SHELL names the shell"))?;
    Ok(())
}
