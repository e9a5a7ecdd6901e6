use std::ffi::OsString;
use std::time::Duration;

use wb_cli::value::only_one;
use wb_cli::{Context, Output, input, shell_line, when};
use wb_core::handoff::ReceiptStatus;
use wb_core::{Error, ErrorCode, Exit, Harness, Result, SessionId};
use wb_packet::Packets;
use wb_store::Cursor;

use super::continued::Continued;
use super::{events, several, view, wait};
use crate::agents::built_in_names;
use crate::{Content, OnApproval, RenderedPacket, SendRequest, Sent, Start, Verify, default_harness};

/// Give a packet or some text to a harness, and print the receipt
///
/// It returns once the harness has taken the prompt, and the run goes on in the background. Exit 0: accepted. 1: not
/// accepted, or with --wait, not completed. 3: the packet is INVALID. 4: the outcome is unknown.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch send auth --to codex --wait
  wb-packet freeze auth src/auth.rs --task \"Fix it\" | wb-dispatch send --to claude --interactive
  wb-dispatch send fix --to claude,codex --worktree --verify 'cargo test' --attempts 2
  wb-dispatch send --resume last --text \"Now add a test\"
  git diff | wb-dispatch send --to claude --text - --read-only --wait
  wb-dispatch send nightly --to codex --key \"$(date +%F)\" --on-approval deny --timeout 30m
  wb-dispatch send auth --to claude -- --permission-mode acceptEdits")]
pub struct Args {
    /// NAME, NAME@2, an id or a frozen file; `-` takes a packet record from stdin
    packet: Option<OsString>,
    /// Send this text, not a packet; `-` reads it from stdin
    #[arg(long, conflicts_with = "packet", allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    flags: SendFlags,
}

// Where a prompt goes, and how. `wb handoff` takes these too. A doc comment here would replace the command's help.
#[derive(Debug, clap::Args)]
pub struct SendFlags {
    #[arg(long, value_name = "HARNESS", help = format!("{}, or an agent from the config file. With --worktree, several", built_in_names()), value_delimiter = ',', action = clap::ArgAction::Set)]
    to: Vec<Harness>,
    /// Work in a new worktree and branch, which start from this tree as it is now
    #[arg(long, conflicts_with_all = ["resume", "fork"])]
    worktree: bool,
    /// Run this shell command when the agent ends. If it fails, so does the run
    #[arg(long, value_name = "CMD")]
    verify: Option<String>,
    /// Send a failed verification back to the agent, this many times at most
    #[arg(long, value_name = "N", requires = "verify", conflicts_with = "interactive")]
    attempts: Option<u32>,
    /// Go on to the end of the run, and print its result last
    #[arg(long)]
    wait: bool,
    /// Open the harness's own interface, with this as its first prompt
    #[arg(long, conflicts_with_all = ["on_approval", "approval_timeout", "read_only"])]
    interactive: bool,
    /// Continue this session, also one that was started in a terminal; `last` is this project's latest
    #[arg(long, value_name = "SESSION", conflicts_with = "fork")]
    resume: Option<String>,
    /// Continue in a copy of this session
    #[arg(long, value_name = "SESSION")]
    fork: Option<String>,
    /// The model, by the harness's name for it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Stop the run after this long, such as 90s or 30m
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    timeout: Option<Duration>,
    /// What becomes of a call that needs approval [default: wait]
    #[arg(long, value_name = "POLICY", value_parser = wb_cli::one_of(OnApproval::ALL))]
    on_approval: Option<OnApproval>,
    /// Deny a request that has waited this long [default: 1h]
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    approval_timeout: Option<Duration>,
    /// Wait this long for background jobs once the agent is idle, then stop them [default: 10m]
    #[arg(long, value_name = "DURATION", value_parser = when::duration, conflicts_with = "interactive")]
    background_timeout: Option<Duration>,
    /// Let the agent read but not write, and deny whatever needs approval
    #[arg(long, conflicts_with = "on_approval")]
    read_only: bool,
    /// Send only once under this key; a repeat prints the first receipt
    #[arg(long)]
    key: Option<String>,
    /// Send again if the key's run is known to have failed
    #[arg(long, requires = "key")]
    retry_failed: bool,
    /// Take it for a repeat under the key even if the text has changed since
    #[arg(long, requires = "key")]
    any_content: bool,
    /// Send a STALE packet as it was frozen
    #[arg(long)]
    allow_stale: bool,
    /// Send text that seems to hold a secret
    #[arg(long)]
    pub allow_secrets: bool,
    /// Run in a project that the harness has not been told to trust
    #[arg(long)]
    trust_project: bool,
    /// Let a packet file's sources lie outside the project
    #[arg(long)]
    outside: bool,
    /// Flags for the harness itself
    #[arg(last = true, value_name = "FLAGS")]
    harness_arguments: Vec<String>,
}

/// The harness that a prompt goes to, and the session that it continues there.
#[derive(Debug)]
pub struct Destination {
    pub harness: Harness,
    continued: Option<Continued>,
}

pub fn run(mut args: Args, context: &mut Context) -> Result<Exit> {
    let destination = args.flags.destination(context)?;
    let content = load_content(&args, context)?;
    args.flags.send(destination, content, context)
}

impl SendFlags {
    /// What the flags or the config file name.
    pub fn destination(&mut self, context: &Context) -> Result<Destination> {
        self.check_several()?;
        let continued = self.find_continued(context)?;
        Ok(Destination { harness: choose_harness(self, context)?, continued })
    }

    /// Opens the harness's own interface, unless it has none or a flag asks for a headless run.
    pub fn prefer_interface(&mut self, harness: &Harness) {
        let has_interface = wb_harness::describe(harness).and_then(|harness| harness.launch?.interface).is_some();
        let has_limit = self.approval_timeout.is_some() || self.background_timeout.is_some();
        let needs_protocol = self.read_only || self.on_approval.is_some() || has_limit || self.attempts.is_some();
        self.interactive |= has_interface && !self.wait && !needs_protocol && self.to.len() < 2;
    }

    /// Sends the content, and prints the receipt and whatever `--wait` adds.
    pub fn send(self, destination: Destination, content: Content, context: &mut Context) -> Result<Exit> {
        send_and_print(self, destination, content, context)
    }
}

fn send_and_print(args: SendFlags, destination: Destination, content: Content, context: &mut Context) -> Result<Exit> {
    let Destination { harness, continued } = destination;
    let session = args.resume.as_ref().or(args.fork.as_ref()).filter(|_| context.chosen_dir().is_none());
    let of_session = session.and_then(|session| super::continued::worktree_dir(session, context));
    let of_packet = content.packet().and_then(|packet| packet.root.clone());
    let dir = of_packet.or(of_session).unwrap_or_else(|| context.dir.clone());
    continued.iter().filter_map(Continued::notice).for_each(wb_cli::warn);
    // Under a key, a repeat must be the same text, whatever has become of the files since.
    let told = continued.filter(|_| args.key.is_none());
    let request = SendRequest {
        postscript: told.map(|session| session.note_for_agent(context)).transpose()?.flatten(),
        start: args.resume.map(Start::Resume).or(args.fork.map(Start::Fork)).unwrap_or(Start::New),
        model: args.model,
        timeout: args.timeout,
        on_approval: args.on_approval,
        approval_timeout: args.approval_timeout,
        background_timeout: args.background_timeout,
        read_only: args.read_only,
        interactive: args.interactive,
        worktree: args.worktree,
        verify: args.verify.map(|command| Verify { command, attempts: args.attempts.unwrap_or_default() }),
        trust_project: args.trust_project,
        allow_stale: args.allow_stale,
        allow_secrets: args.allow_secrets,
        key: args.key,
        retry_failed: args.retry_failed,
        any_content: args.any_content,
        harness_arguments: args.harness_arguments,
        ..SendRequest::new(harness, content)
    };
    if args.to.len() > 1 {
        return several::send(&request, &args.to, &dir, args.wait, context);
    }
    let sent = crate::send(&context.places, &context.config, &dir, &request)?;
    let out = &mut context.out;
    let run = &sent.run;
    let accepted = sent.receipt.status() == ReceiptStatus::Accepted;
    view::sent(out, &context.places, &sent);
    if !args.wait {
        if out.is_text() && accepted && run.is_alive() {
            view::next_step(out, &format!("wb-dispatch events {} --follow", run.id()));
        }
        return Ok(sent.exit);
    }

    follow_to_end(out, &sent, request.interactive)
}

impl SendFlags {
    fn check_several(&self) -> Result<()> {
        let differ = self.to.iter().any(|harness| *harness != self.to[0]);
        let (cause, hint) = match self.to.len() {
            0 | 1 => return Ok(()),
            _ if !self.worktree => ("several agents would write to one tree", "add --worktree"),
            _ if self.interactive => ("several agents can't share one terminal", "leave out --interactive"),
            _ if differ && (self.model.is_some() || !self.harness_arguments.is_empty()) => {
                ("a model or a flag is for one harness", "send to each by itself")
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::Usage, cause).with_hint(hint))
    }

    /// Looks up the session of `--resume` or `--fork`, and gives that flag its whole id.
    fn find_continued(&mut self, context: &Context) -> Result<Option<Continued>> {
        let Some(wanted) = self.resume.as_mut().or(self.fork.as_mut()) else { return Ok(None) };
        let continued = Continued::find(wanted, context)?;
        if let Some(continued) = &continued {
            *wanted = continued.session.to_string();
        }
        Ok(continued)
    }
}

/// What `--wait` adds: the run's progress on a terminal, and then its result.
fn follow_to_end(out: &mut Output, sent: &Sent, interactive: bool) -> Result<Exit> {
    let run = &sent.run;
    let accepted = sent.receipt.status() == ReceiptStatus::Accepted;
    out.flush();
    if out.is_text() && accepted && !interactive {
        events::print(out, run.events(Cursor::default())?, &events::PrintOptions::progress(run))?;
    }
    let Some(result) = wait::Notices::of(std::slice::from_ref(run)).wait(run, None)? else { return Ok(Exit::Unknown) };
    // For a run that never began, the result would only repeat the receipt on a terminal.
    out.emit(&result, |out| {
        if accepted {
            view::result(out, &result);
        }
    });
    Ok(sent.exit.max(result.outcome.exit()))
}

fn choose_harness(args: &SendFlags, context: &Context) -> Result<Harness> {
    let session = args.resume.as_ref().or(args.fork.as_ref()).and_then(|given| given.parse::<SessionId>().ok());
    match (args.to.first().cloned(), session) {
        (Some(to), Some(session)) if to != session.harness => {
            Err(Error::new(ErrorCode::Usage, format!("{session} is not a session of {to}")).with_hint(format!(
                "`{}` carries its work over",
                shell_line(["wb", "handoff", &session.to_string(), "--to", to.as_str()])
            )))
        }
        (to, session) => {
            to.or(session.map(|session| session.harness)).or(default_harness(&context.config)?).ok_or_else(|| {
                Error::new(ErrorCode::Usage, "no harness was chosen").with_hint(format!(
                    "give --to {}, or set `to` under [dispatch] in the config file",
                    built_in_names()
                ))
            })
        }
    }
}

fn load_content(args: &Args, context: &Context) -> Result<Content> {
    let packets = Packets::new(&context.places, &context.config, &context.dir);
    let packets = packets.in_tree(context.chosen_dir()).outside(args.flags.outside);
    let located = match (&args.text, &args.packet) {
        (Some(text), _) if text == "-" => return input::text().map(Content::Text),
        (Some(text), _) => return Ok(Content::Text(text.clone())),
        (None, Some(packet)) if packet != "-" => packets.find(packet).map_err(|error| {
            if packet.as_encoded_bytes().contains(&b' ') {
                error.with_hint("to send these words as the prompt, put --text before them")
            } else {
                error
            }
        })?,
        (None, None) if !input::is_piped() => {
            return Err(
                Error::new(ErrorCode::Usage, "there is nothing to send").with_hint("name a packet, or give --text")
            );
        }
        (None, _) => only_one(input::records("packet record", |record| packets.find_record(&record))?, "packet")?,
    };
    Ok(Content::Packet(Box::new(RenderedPacket::load(&packets, &located)?)))
}
