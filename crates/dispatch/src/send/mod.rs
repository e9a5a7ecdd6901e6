//! From an order to a receipt.

mod guards;
mod keys;
mod sessions;

use std::path::Path;

pub use keys::KeyUse;
use wb_cli::process::tool_command;
use wb_core::handoff::{Intent, Receipt, ReceiptStatus};
use wb_core::{Exit, Fingerprint, RecordPath, Result, text};
use wb_source::secrets::{self, Prompt};
use wb_source::{Project, git};
use wb_store::worker::{self, Detached};
use wb_store::{ActivityLog, Config, Lock, Places, now, random_id};

use crate::agents::{self, Agent};
use crate::runs::{Ending, Harvest, Journal, Limits, Plan};
use crate::settings::Settings;
use crate::supervisor::interactive;
use crate::{Content, OnApproval, Order, Run, trust};
use keys::Key;

const TITLE_CHARACTERS: usize = 80;

/// What became of an order.
#[derive(Debug)]
pub struct Sent {
    pub run: Run,
    pub receipt: Receipt,
    /// The key had been used, so this is the earlier run and nothing was sent.
    pub repeated: bool,
    /// The receipt's status, or `Invalid` if the packet was rejected for being so.
    pub exit: Exit,
    /// What the user should be told was masked in the prompt.
    pub warning: Option<String>,
}

/// Sends the order to a harness that works in `dir`, and returns at the receipt.
///
/// A refusal to send is a `REJECTED` receipt. An error means that the order itself is wrong, or the state unwritable.
pub fn send(places: &Places, config: &Config, dir: &Path, order: &Order) -> Result<Sent> {
    guards::check_order(config, order)?;
    let settings = Settings::load(config)?;
    let agent = agents::named(&agents::all(places, &settings)?, &order.harness)?;
    // A packet's folder may be gone, which makes it INVALID and is no error.
    let project = Project::around(dir).unwrap_or_else(|_| Project::at(dir));
    // A credential is refused below, unless it is allowed.
    let prompt = Prompt::new(order.content.text(), |found| order.allow_secrets || found.is_certain())?;
    let plan = plan(places, &settings, &agent, &project, dir, order, &prompt)?;

    let key = order.key.as_deref().map(|name| Key::lock(places, &project, name)).transpose()?;
    if let Some(earlier) = key.as_ref().map(|key| key.earlier_run(&plan, order.retry_failed)).transpose()?.flatten() {
        return Ok(Sent { repeated: true, ..Sent::at_receipt(earlier)? });
    }
    if let Some(objection) = guards::objection(places, &agent, &plan, order) {
        let (run, _lock) = Run::create(places, plan, None)?;
        let receipt = end_unstarted(&run, &Ending::Rejected(objection.message))?;
        return Ok(Sent { run, receipt, repeated: false, exit: objection.exit, warning: None });
    }

    let terminal = order.interactive.then(interactive::Terminal::find).transpose()?;
    let (run, lock) = Run::create(places, plan, Some(&prompt))?;
    if let Some(key) = key {
        key.assign(run.plan())?;
    }
    match terminal {
        Some(terminal) => {
            interactive::supervise(&run, config, &terminal)?;
            drop(lock);
        }
        None => hand_over(&run, lock)?,
    }
    Ok(Sent { warning: prompt.warning(), ..Sent::at_receipt(run)? })
}

impl Sent {
    fn at_receipt(run: Run) -> Result<Self> {
        let receipt = run.wait_for_receipt()?;
        if receipt.status() != ReceiptStatus::Accepted {
            run.wait(None)?;
        }
        Ok(Self { exit: receipt.status().exit(), run, receipt, repeated: false, warning: None })
    }
}

fn plan(
    places: &Places,
    settings: &Settings,
    agent: &Agent,
    project: &Project,
    dir: &Path,
    order: &Order,
    prompt: &Prompt,
) -> Result<Plan> {
    let dir = &dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    // The protocols name the folder in JSON.
    RecordPath::exact(dir)?;
    let title = order.title.clone().unwrap_or_else(|| match &order.content {
        Content::Text(text) => text.clone(),
        Content::Packet(parcel) => {
            [&parcel.label].into_iter().chain(&parcel.task).cloned().collect::<Vec<_>>().join(": ")
        }
    });
    let packet = order.content.parcel().map(|parcel| parcel.check.subject.clone());
    let id = text::head(&random_id(), 12).parse()?;
    let is_trusted =
        |folder: &std::path::PathBuf| places.expand(folder).canonicalize().is_ok_and(|top| dir.starts_with(top));
    let serve = agent.serve.iter().filter(|_| !order.interactive).map(ToString::to_string);
    Ok(Plan {
        intent: Intent::new(id, agent.harness.clone(), packet, Fingerprint::of_text(prompt.as_str()), now()),
        title: secrets::summary(&title, TITLE_CHARACTERS),
        root: RecordPath::lossy(project.root()),
        binding: git::binding(dir),
        key: order.key.clone(),
        for_thread: order.for_thread,
        cursor: ActivityLog::new(places).end()?,
        dialect: agent.protocol,
        command: agent.command.iter().cloned().chain(serve).collect(),
        harness_arguments: order.harness_arguments.clone(),
        start: sessions::resolve(places, &agent.harness, &order.start)?,
        model: order.model.clone(),
        on_approval: if order.read_only { OnApproval::Deny } else { order.on_approval.unwrap_or(settings.on_approval) },
        read_only: order.read_only,
        interactive: order.interactive,
        trust_project: order.trust_project || settings.trusted_projects.iter().any(is_trusted),
        trust_paths: trust::paths(dir, project),
        limits: Limits {
            run: order.timeout.or(settings.timeout.map(|span| span.0).filter(|_| !order.interactive)),
            receipt: settings.receipt_timeout.0,
            approval: order.approval_timeout.unwrap_or(settings.approval_timeout.0),
            retry: settings.retry_timeout.0,
        },
    })
}

/// Starts the supervisor, and returns when it has a receipt or is gone.
fn hand_over(run: &Run, lock: Lock) -> Result<()> {
    let mut supervisor = match start_supervisor(run, &lock) {
        Ok(supervisor) => supervisor,
        Err(error) => {
            return end_unstarted(run, &Ending::Failed(format!("the supervisor did not start: {error}"))).map(drop);
        }
    };
    drop(lock);
    // The line, or the pipe's end, only saves polling. The run's folder says what happened.
    let _ = supervisor.read_first_line();
    Ok(())
}

fn start_supervisor(run: &Run, lock: &Lock) -> Result<Detached> {
    let mut command = tool_command("dispatch")?;
    command.arg("supervise").arg(&run.places().state).arg(run.id().as_str());
    Ok(worker::start(command, lock)?)
}

fn end_unstarted(run: &Run, ending: &Ending) -> Result<Receipt> {
    let mut journal = Journal::new(run);
    let (receipt, result) = journal.conclude(ending, Harvest::default())?;
    journal.close(&receipt, &result)?;
    Ok(receipt)
}
