use wb_cli::table::count;
use wb_cli::{Context, Line, grant, input, value, warn};
use wb_core::{Exit, Result};
use wb_dispatch::{Content, RenderedPacket, SendFlags};
use wb_history::{Freshness, History};
use wb_packet::{Packets, Secrets};

use crate::handoff::{self, DEFAULT_BUDGET, Options};

/// Carry a session's work on in another harness
///
/// It freezes a packet of the session's requests, its digest, its last exchanges, the present diff and the files that
/// it relied on, and sends that. On a terminal it opens the harness's own interface. With --wait or in a pipe it is a
/// headless run, and prints and exits as `wb-dispatch send` does.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb handoff --to codex
  wb handoff claude:5b1e --to codex --wait --task 'Finish the tests, and change nothing else'
  wb handoff --dry-run --budget 8k | wb packet render -")]
pub struct Args {
    /// A session's id or a unique prefix; `last` is this project's latest
    #[arg(default_value = "last")]
    session: String,
    /// What the next agent is to do [default: carry on from where the session stopped]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task: Option<String>,
    /// The most tokens that the packet may take [default: 12k]
    #[arg(long, value_name = "TOKENS", value_parser = value::amount)]
    budget: Option<usize>,
    /// Mask secrets
    #[arg(long, conflicts_with = "allow_secrets")]
    redact: bool,
    /// Freeze the packet and print it, but send nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    send: SendFlags,
}

pub fn run(mut args: Args, context: &mut Context) -> Result<Exit> {
    let destination = (!args.dry_run).then(|| args.send.destination(context)).transpose()?;
    if args.send.allow_secrets {
        grant::require_person(&context.config, "--allow-secrets")?;
    }
    let options = Options {
        tree: context.chosen_dir(),
        task: args.task,
        budget: args.budget.unwrap_or(DEFAULT_BUDGET),
        redact: args.redact,
        secrets: if args.send.allow_secrets { Secrets::Allow } else { Secrets::Refuse },
    };
    let Context { places, config, dir, .. } = &*context;
    let mut history = History::open(places, config, Freshness::Current)?.in_dir(dir);
    let session = history.session_named(&args.session)?;
    let frozen = handoff::freeze(places, config, dir, &mut history, &session, &options);
    history.warnings.iter().for_each(warn);
    let frozen = frozen?;

    let Some(destination) = destination else {
        wb_packet::print_frozen(&mut context.out, &frozen);
        if context.out.is_text() {
            let next = format!("Nothing was sent. `wb packet render {}` prints its text.", frozen.manifest.id);
            context.out.line(Line::new().faint(next));
        }
        return Ok(Exit::Yes);
    };
    frozen.notices.iter().for_each(warn);
    let packets = Packets::new(places, config, &frozen.manifest.root());
    let content = Content::Packet(Box::new(RenderedPacket::load(&packets, &frozen.located)?));
    if context.out.is_text() {
        let title = session.title.as_deref().unwrap_or("untitled");
        let size = format!("  {}, {}", frozen.manifest.title(), count(frozen.manifest.tokens, "token"));
        context.out.line(
            Line::from("Handing ")
                .strong(format!("“{}”", wb_core::text::summary(title, 50)))
                .plain(" to ")
                .accent(&destination.harness)
                .faint(size),
        );
        context.out.flush();
    }
    if context.out.on_terminal() && context.out.is_text() && !input::is_piped() {
        args.send.prefer_interface(&destination.harness);
    }
    args.send.send(destination, content, context)
}
