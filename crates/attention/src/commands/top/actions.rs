//! What the keys do, and to which rows.

use std::io::BufRead;

use wb_cli::screen::Input;
use wb_cli::{grant, process};
use wb_core::{Error, ErrorCode, Result, RunId};
use wb_dispatch::{Decision, Request, Run};
use wb_store::{Config, Places};

use super::rows::Row;
use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Allow,
    Reply,
    Deny,
    Jump,
    Cancel,
    Dismiss,
    HandOff,
}

impl Action {
    pub const ALL: [Self; 7] =
        [Self::Allow, Self::Reply, Self::Deny, Self::Jump, Self::Cancel, Self::Dismiss, Self::HandOff];

    pub fn of(input: &Input) -> Option<Self> {
        Self::ALL.into_iter().find(|action| action.key() == *input)
    }

    pub fn key(self) -> Input {
        match self {
            Self::Allow => Input::Char('a'),
            Self::Reply => Input::Char('r'),
            Self::Deny => Input::Char('d'),
            Self::Jump => Input::Enter,
            Self::Cancel => Input::Char('c'),
            Self::Dismiss => Input::Char('x'),
            Self::HandOff => Input::Char('h'),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Reply => "reply",
            Self::Deny => "deny",
            Self::Jump => "jump",
            Self::Cancel => "cancel",
            Self::Dismiss => "dismiss",
            Self::HandOff => "hand off",
        }
    }

    /// An error says why the action can't be taken on this row.
    pub fn check(self, row: &Row, config: &Config) -> Result<()> {
        let kind = row.item().map(|item| item.kind);
        let obstacle = match self {
            Self::Allow if kind != Some(Kind::ApprovalRequired) => "only an approval can be allowed",
            Self::Reply if kind != Some(Kind::NeedsUserInput) => "only a question takes a reply",
            Self::Deny if !kind.is_some_and(Kind::is_request) => "only an approval or a question can be denied",
            Self::Allow | Self::Reply | Self::Deny if row.request().is_none() => {
                "it can be answered only in its own terminal"
            }
            Self::Allow => return grant::require_person(config, "allowing"),
            Self::Jump if row.pane().is_none() => "it has no tmux pane that wb knows of",
            Self::Cancel if row.place().run.is_none() || !row.is_running => "only a live run can be cancelled",
            Self::Dismiss if kind.is_none() => "only an item can be dismissed",
            Self::HandOff if row.place().session.is_none() => "it has no session to hand off",
            _ => return Ok(()),
        };
        Err(Error::refused(ErrorCode::Usage, obstacle))
    }
}

/// Work on a run, which waits for its supervisor and so is done apart from the drawing.
#[derive(Debug)]
pub enum RunAction {
    Answer { run: RunId, request: String, decision: Decision },
    Cancel(RunId),
}

impl RunAction {
    pub fn answer(row: &Row, decision: Decision) -> Option<Self> {
        let (run, request) = row.request()?;
        Some(Self::Answer { run: run.clone(), request: request.to_owned(), decision })
    }

    /// Gives what to tell the user.
    pub fn perform(self, places: &Places, config: &Config) -> Result<String> {
        match self {
            Self::Answer { run, request, decision } => {
                let answer = Run::open(places, &run)?.answer(config, Some(&request), decision, false)?;
                Ok(format!("{run}: {}", answer.decision))
            }
            Self::Cancel(run) => Ok(format!("{run}: {}", Run::open(places, &run)?.cancel()?.outcome)),
        }
    }
}

/// The whole request, of which an item has only the start.
pub fn request_of(places: &Places, row: &Row) -> Result<Request> {
    let settled = || Error::refused(ErrorCode::NoRequest, "the request is no longer open");
    let (run, id) = row.request().ok_or_else(settled)?;
    Run::open(places, run)?.requests()?.into_iter().find(|request| request.id == id).ok_or_else(settled)
}

/// Runs `wb handoff` on the terminal, which the caller must have given back.
pub fn hand_off(row: &Row, harness: &str) -> Result<String> {
    let session = row.place().session.iter().map(ToString::to_string);
    let status = process::tool_command("handoff")?.arg(format!("--to={harness}")).args(session).status()?;
    if status.success() {
        return Ok(format!("handed off to {harness}"));
    }
    // The board would cover what it printed.
    wb_cli::warn("press Enter to go back to the board");
    std::io::BufReader::new(std::fs::File::open("/dev/tty")?).read_line(&mut String::new())?;
    Err(Error::new(ErrorCode::ExecFailed, format!("the hand-off ended with {status}")))
}
