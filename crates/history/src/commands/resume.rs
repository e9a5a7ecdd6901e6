use std::path::Path;
use std::process::Command;

use wb_cli::{Context, Line, input};
use wb_core::history::Session;
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_harness::CommandLine;
use wb_harness::launch::{RunOptions, Start};
use wb_source::secrets::Prompt;
use wb_store::Places;

use super::{Refresh, with_history};
use crate::sent_note::SentNote;
use crate::sessions::LAST;
use crate::{SessionCheck, tells_resumed_agent};

/// Open a session again, in its harness and its folder
///
/// The harness takes over the terminal, and its exit status is this command's. A subagent's parent is opened.
/// It warns you of files that have changed since the session saw them.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history resume
  wb-history resume 5b1e
  wb-history ask the flaky upload test -n 1 | wb-history resume -")]
pub struct Args {
    /// A session or message id, a unique prefix, or - for the first record on stdin
    #[arg(value_name = "SESSION", default_value = LAST)]
    session: String,

    /// Print the session, which has the command, and open nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    refresh: Refresh,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let from_stdin = args.session == "-";
    let wanted = if from_stdin { first_on_stdin()? } else { args.session.clone() };
    let tells_agent = tells_resumed_agent(&context.config)?;
    let (session, line, check) = with_history(context, args.refresh, |history, _| {
        let id = history.find_session(wanted.split_once('#').map_or(&wanted, |(session, _)| session))?;
        let found = history.sessions(&crate::Filter { session: Some(id.clone()), ..crate::Filter::default() })?.pop();
        let found = found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no session `{id}`")))?;
        // A check that fails is no reason to keep anybody from their session.
        Ok((found, history.resume_command(&id)?, history.check(&id, None).ok()))
    })?;
    let note = check.as_ref().and_then(SessionCheck::note_for_agent).filter(|_| tells_agent && !args.dry_run);
    let mut command = command_for(&session, line, note.as_deref(), &context.places)?;
    check.as_ref().and_then(SessionCheck::notice).into_iter().for_each(wb_cli::warn);
    if args.dry_run {
        context.out.emit(&session, |out| out.line(Line::from(session.resume.as_deref().unwrap_or_default())));
        return Ok(Exit::Yes);
    }
    // The pipe is used up, and the harness needs the keyboard.
    if from_stdin && let Ok(terminal) = std::fs::File::open("/dev/tty") {
        command.stdin(terminal);
    }
    Err(wb_cli::process::replace_with(&mut command))
}

fn first_on_stdin() -> Result<String> {
    let ids = input::records("session or message", |record| Ok(super::show::id_in(&record).map(str::to_owned)))?;
    ids.into_iter().next().ok_or_else(|| Error::refused(ErrorCode::NotFound, "no session came on stdin"))
}

fn command_for(session: &Session, line: Option<CommandLine>, note: Option<&str>, places: &Places) -> Result<Command> {
    let refusal = |why: String| {
        Error::refused(ErrorCode::NotResumable, format!("{} can't be resumed: {why}", session.id))
            .with_hint(format!("`wb-history show {}` reads it", session.id))
    };
    if session.archived {
        return Err(refusal("its harness has deleted it, and only the archived copy is left".to_owned()));
    }
    if session.native_id.starts_with('-') {
        return Err(refusal("its harness would take its id for a flag".to_owned()));
    }
    let Some(mut line) = line else {
        return Err(refusal(format!("{} has no command for that", session.harness)));
    };
    let mut command = Command::new(line.program);
    if let Some(folder) = &session.cwd {
        // A transcript can't spell a name that is not UTF-8, and `Project::at` finds the folder that it means.
        let named = Path::new(folder);
        let real = if named.is_dir() { named.to_owned() } else { wb_source::Project::at(named).root().to_owned() };
        if !real.is_dir() {
            return Err(refusal(format!("its folder {folder} is not on this machine")));
        }
        command.current_dir(&real).env("PWD", &real);
    }
    if let Some(note) = note {
        let prompt = Prompt::new(note, |_| false)?;
        match arguments_with_prompt(session, &line, &prompt) {
            Some(arguments) => {
                SentNote::log(places, &session.id, &prompt)?;
                line.arguments = arguments;
            }
            None => wb_cli::warn(format!("{} takes no prompt as it resumes, so its agent is not told", line.program)),
        }
    }
    command.args(&line.arguments);
    Ok(command)
}

/// The arguments that reopen the session and give it a prompt, if the program that reopens it has such.
fn arguments_with_prompt(session: &Session, line: &CommandLine, prompt: &Prompt) -> Option<Vec<String>> {
    let launch = wb_harness::describe(&session.harness)?.launch.filter(|launch| launch.program == line.program)?;
    let native = session.native_id.split('/').next()?;
    let start = Start::Resume(native.to_owned());
    let options = RunOptions { start: &start, session: native, model: None, read_only: false };
    let arguments = launch.interface?(&options, prompt.as_str());
    Some([arguments.first, arguments.last].concat())
}
