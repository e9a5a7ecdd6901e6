//! From a request to a receipt.

mod guards;
mod isolation;
mod keys;
mod sessions;

use std::io::IsTerminal;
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
use crate::runs::{Ending, Journal, Limits, Plan, RunOutput};
use crate::settings::Settings;
use crate::supervisor::interactive;
use crate::worktree::Worktree;
use crate::{Content, OnApproval, Run, SendRequest, trust};
use keys::Key;

const TITLE_CHARACTERS: usize = 80;

/// What became of a request.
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

/// Fails as [`send`] would for a request that is wrong in itself, such as one to a harness that does not exist.
pub fn check_request(places: &Places, config: &Config, request: &SendRequest) -> Result<()> {
    guards::check_request(config, request)?;
    agents::named(&agents::all(places, &Settings::load(config)?)?, &request.harness).map(drop)
}

/// Sends the request to a harness that works in `dir`, and returns at the receipt.
///
/// A refusal to send is a `REJECTED` receipt. An error means that the request itself is wrong, or the state unwritable.
pub fn send(places: &Places, config: &Config, dir: &Path, request: &SendRequest) -> Result<Sent> {
    guards::check_request(config, request)?;
    let settings = Settings::load(config)?;
    let agent = agents::named(&agents::all(places, &settings)?, &request.harness)?;
    // A packet's folder may be gone, which makes it INVALID and is no error.
    let project = Project::around(dir).unwrap_or_else(|_| Project::at(dir));
    // A credential is refused below, unless it is allowed.
    let prompt = Prompt::new(&request.whole_text(), |found| request.allow_secrets || found.is_certain())?;
    let plan = make_plan(places, &settings, &agent, &project, dir, request, &prompt)?;

    let key = request.key.as_deref().map(|name| Key::lock(places, &project, name)).transpose()?;
    if let Some(key) = &key
        && let Some(earlier) = key.earlier_run(&plan, request)?
    {
        return Ok(Sent { repeated: true, ..Sent::await_receipt(earlier)? });
    }
    if let Some(rejection) = guards::rejection(places, &agent, &plan, request) {
        let (run, _lock) = Run::create(places, plan, None)?;
        let receipt = end_unstarted(&run, &Ending::Rejected(rejection.message))?;
        return Ok(Sent { run, receipt, repeated: false, exit: rejection.exit, warning: None });
    }

    let terminal = request.interactive.then(interactive::Terminal::find).transpose()?;
    let worktree = request.worktree.then(|| Worktree::planned(places, &plan.intent.id, &project)).transpose()?;
    let plan = worktree.iter().fold(plan, |plan, worktree| isolation::moved_into(worktree, plan));
    let (run, lock) = Run::create(places, plan, Some(&prompt))?;
    if let Some(key) = key {
        key.assign(run.plan())?;
    }
    if let Some(worktree) = worktree
        && let Err(obstacle) = isolation::set_up(&run, worktree, config, &settings.worktree, request)
    {
        discard_unused_worktree(&run);
        let receipt = end_unstarted(&run, &obstacle.ending)?;
        return Ok(Sent { run, receipt, repeated: false, exit: obstacle.exit, warning: None });
    }
    match terminal {
        Some(terminal) => {
            interactive::supervise(&run, config, &terminal)?;
            drop(lock);
        }
        None => supervise_detached(&run, lock)?,
    }
    let sent = Sent::await_receipt(run)?;
    discard_unused_worktree(&sent.run);
    Ok(Sent { warning: prompt.warning(), ..sent })
}

/// A worktree in which no agent got a prompt holds no work. If this fails, `rm` still removes it.
fn discard_unused_worktree(run: &Run) {
    if let (Ok(None), Ok(Some(worktree))) = (run.dispatch(), run.worktree()) {
        let _ = worktree.remove();
    }
}

impl Sent {
    fn await_receipt(run: Run) -> Result<Self> {
        let receipt = run.wait_for_receipt()?;
        if receipt.status() != ReceiptStatus::Accepted {
            run.wait(None)?;
        }
        Ok(Self { exit: receipt.status().exit(), run, receipt, repeated: false, warning: None })
    }
}

/// Applies the settings to the request.
fn make_plan(
    places: &Places,
    settings: &Settings,
    agent: &Agent,
    project: &Project,
    dir: &Path,
    request: &SendRequest,
    prompt: &Prompt,
) -> Result<Plan> {
    let dir = &dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    // The protocols name the folder in JSON.
    RecordPath::exact(dir)?;
    let title = request.title.clone().unwrap_or_else(|| default_title(&request.content));
    let packet = request.content.packet().map(|packet| packet.check.subject.clone());
    let id = text::head(&random_id(), 12).parse()?;
    let in_origin = trust::in_origin(places, dir, project);
    let trusted_dir = in_origin.as_deref().unwrap_or(dir);
    let is_trusted = |folder: &std::path::PathBuf| {
        let covers = |top: std::path::PathBuf| trusted_dir.starts_with(&top) || project.identity().starts_with(&top);
        places.expand(folder).canonicalize().is_ok_and(covers)
    };
    let is_in_our_worktree = request.worktree || in_origin.is_some();
    let mut trust_paths = trust::paths(dir, project);
    if let Some(in_origin) = &in_origin {
        trust_paths.extend(Project::around(in_origin).iter().flat_map(|origin| trust::paths(in_origin, origin)));
    }
    let serve = agent.serve.iter().filter(|_| !request.interactive).map(ToString::to_string);
    Ok(Plan {
        intent: Intent::new(id, agent.harness.clone(), packet, Fingerprint::of_text(prompt.as_str()), now()),
        title: secrets::summary(&title, TITLE_CHARACTERS),
        root: RecordPath::lossy(project.root()),
        binding: git::binding(dir),
        key: request.key.clone(),
        for_thread: request.for_thread,
        cursor: ActivityLog::new(places).end()?,
        dialect: agent.protocol,
        command: agent.command.iter().cloned().chain(serve).collect(),
        harness_arguments: request.harness_arguments.clone(),
        auth_method: settings.agents.get(&agent.harness).and_then(|agent| agent.auth_method.clone()),
        start: sessions::resolve(places, &agent.harness, &request.start)?,
        model: request.model.clone(),
        on_approval: if request.read_only {
            OnApproval::Deny
        } else {
            request.on_approval.unwrap_or(settings.on_approval)
        },
        read_only: request.read_only,
        interactive: request.interactive,
        trust_project: request.trust_project || settings.trusted_projects.iter().any(is_trusted),
        trust_paths,
        origin: None,
        verify: request.verify.clone(),
        environment: (is_in_our_worktree.then(|| trust::variable(places, &agent.harness, trusted_dir)).flatten())
            .into_iter()
            .collect(),
        limits: Limits {
            run: request.timeout.or(settings.timeout.map(|span| span.0).filter(|_| !request.interactive)),
            receipt: settings.receipt_timeout.0,
            approval: request.approval_timeout.unwrap_or(settings.approval_timeout.0),
            retry: settings.retry_timeout.0,
            background: request.background_timeout.unwrap_or(settings.background_timeout.0),
        },
    })
}

fn default_title(content: &Content) -> String {
    match content {
        Content::Text(text) => text.clone(),
        Content::Packet(packet) => match &packet.task {
            Some(task) => format!("{}: {task}", packet.label),
            None => packet.label.clone(),
        },
    }
}

/// Starts the supervisor, and returns when it has a receipt or is gone.
fn supervise_detached(run: &Run, lock: Lock) -> Result<()> {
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
    journal.is_watched = std::io::stdout().is_terminal();
    let (receipt, result) = journal.conclude(ending, RunOutput::default())?;
    journal.close(&receipt, &result)?;
    Ok(receipt)
}
