use clap::ValueEnum;
use wb_cli::{Context, Output, warn};
use wb_core::{Error, ErrorCode, Exit, Problem, Record, Result, by_prefix};
use wb_source::Project;
use wb_source::overlay::{self, Overlay};

use super::overlay_text::Shown;

/// Show what your personal overlay says: projects, gates, dialogues, the machine, INBOX, memory and harnesses
#[derive(clap::Args)]
#[command(after_help = "\
The overlay is the folder in GOV_OVERLAY, in `overlay` under [observe] in the config file, or the one that holds
overlay.yaml within two levels of WB_OVERLAY_SEARCH_ROOT. Without one this exits 1, and all else works.

Examples:
  wb-observe overlay
  wb-observe overlay --here | wb-packet add auth -
  wb-observe overlay inbox | jq 'select(.attention)'
  wb-observe overlay --memory ops/release-days | wb-packet add auth -")]
pub struct Args {
    /// What to print [default: all; for one project, its governance]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// Only the project that this folder belongs to
    #[arg(long, conflicts_with = "project")]
    here: bool,
    /// Only this project of the overlay
    #[arg(long = "project-id", value_name = "ID")]
    project: Option<String>,
    /// Give each memory entry its whole body, not just its line in the index
    #[arg(long)]
    bodies: bool,
    /// Print this memory's body; may be repeated
    #[arg(long, value_name = "NAME")]
    memory: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Where the overlay is, and the machine that this is
    Machine,
    Projects,
    /// Gates and canonical sources
    Governance,
    Dialogues,
    Inbox,
    Memory,
    Harnesses,
}

impl Part {
    /// How the refs of the files that it depends on begin.
    fn sources(self) -> &'static [&'static str] {
        match self {
            Self::Machine | Self::Dialogues => &["overlay:profiles/"],
            Self::Projects | Self::Governance => &["overlay:projects/", "overlay:profiles/", "state:"],
            Self::Inbox => &["overlay:INBOX.md"],
            Self::Memory => &["overlay:memory/"],
            Self::Harnesses => &["overlay:harness/"],
        }
    }
}

impl Args {
    fn parts(&self) -> Vec<Part> {
        let mut parts = self.parts.clone();
        if parts.is_empty() && (self.here || self.project.is_some()) {
            parts.push(Part::Governance);
        } else if parts.is_empty() && self.memory.is_empty() {
            parts.extend(Part::value_variants());
        }
        parts.extend((self.bodies || !self.memory.is_empty()).then_some(Part::Memory));
        parts
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let location = overlay::discover(&context.places, &context.config)?.ok_or_else(|| {
        Error::refused(ErrorCode::NoOverlay, "there is no overlay").with_hint("it is optional; GOV_OVERLAY names one")
    })?;
    let mut overlay = Overlay::load(&context.places, location);
    let parts = args.parts();
    let is_relevant = |problem: &Problem| {
        parts.iter().flat_map(|part| part.sources()).any(|start| problem.source_ref.as_str().starts_with(start))
    };
    overlay.problems.retain(is_relevant);
    let narrowed = narrow(&mut overlay, args, context);
    // A problem may be why something was not found, and a packet passes over `problem` records in silence.
    if narrowed.is_err() || context.out.is_text() || args.here || args.project.is_some() {
        overlay.problems.iter().for_each(|problem| warn(format!("{}: {}", problem.source_ref, problem.message)));
    }
    narrowed?;

    let shown = Shown::of(&overlay, &parts);
    if context.out.is_text() {
        super::overlay_text::print(&shown, &context.places, &mut context.out);
    } else {
        shown.print_records(&mut context.out);
        overlay.problems.iter().for_each(|problem| context.out.record(problem));
    }
    Ok(Exit::yes_if(!shown.is_empty()))
}

/// Keeps the project and the memories that were asked for, and reads what they point to.
fn narrow(overlay: &mut Overlay, args: &Args, context: &Context) -> Result<()> {
    if let Some(id) = chosen_project(overlay, args, context)? {
        overlay.projects.retain(|adapter| adapter.id() == id);
        overlay.dialogues.retain(|dialogue| dialogue.detail.project == id);
    }
    if args.parts().iter().any(|part| matches!(part, Part::Projects | Part::Governance)) {
        overlay.tie_to_trees(Project::around(&context.dir).ok().as_ref());
    }
    if !args.memory.is_empty() {
        let find = |name: &String| {
            let name = name.strip_prefix("memory:").unwrap_or(name);
            by_prefix(name, "memory", &overlay.memory, |entry| entry.detail.name.clone()).cloned()
        };
        let hint = |error: Error| error.with_hint("`wb-observe overlay memory` lists them");
        overlay.memory = args.memory.iter().map(find).collect::<Result<_>>().map_err(hint)?;
    }
    if args.bodies || !args.memory.is_empty() {
        overlay.load_bodies();
    }
    Ok(())
}

fn chosen_project(overlay: &Overlay, args: &Args, context: &Context) -> Result<Option<String>> {
    if args.here {
        let adapter = overlay.project_at(&context.dir).ok_or_else(|| {
            Error::refused(ErrorCode::NoProject, format!("the overlay has no project at {}", context.dir.display()))
                .with_hint("tie one to this folder with `wb profile rebind`, or name one with --project-id")
        })?;
        return Ok(Some(adapter.id().to_owned()));
    }
    let Some(wanted) = &args.project else { return Ok(None) };
    // A dialogue may name a project that has no adapter.
    let named = overlay.dialogues.iter().map(|dialogue| dialogue.detail.project.as_str());
    let ids: std::collections::BTreeSet<_> = overlay.projects.iter().map(|adapter| adapter.id()).chain(named).collect();
    let id = by_prefix(wanted, "project", ids, |id| *id);
    Ok(Some(id.map_err(|error| error.with_hint("`wb-observe overlay projects` lists them"))?.to_owned()))
}

impl<'a> Shown<'a> {
    fn of(overlay: &'a Overlay, parts: &[Part]) -> Self {
        let has = |part| parts.contains(&part);
        let governed = overlay.projects.iter().any(|it| it.canonical_source.is_some() || !it.gates.is_empty());
        Self {
            overlay,
            machine: has(Part::Machine),
            projects: has(Part::Projects) && !overlay.projects.is_empty(),
            governance: has(Part::Governance) && governed,
            dialogues: if has(Part::Dialogues) { &overlay.dialogues } else { &[] },
            inbox: if has(Part::Inbox) { &overlay.inbox } else { &[] },
            memory: if has(Part::Memory) { &overlay.memory } else { &[] },
            harnesses: if has(Part::Harnesses) { &overlay.harnesses } else { &[] },
        }
    }

    fn is_empty(&self) -> bool {
        let listed = self.dialogues.len() + self.inbox.len() + self.memory.len() + self.harnesses.len();
        !(self.machine || self.projects || self.governance) && listed == 0
    }

    fn print_records(&self, out: &mut Output) {
        fn all<'r, R: Record + 'r>(out: &mut Output, records: impl IntoIterator<Item = &'r R>) {
            records.into_iter().for_each(|record| out.record(record));
        }
        if self.machine {
            out.record(&self.overlay.summary);
            all(out, &self.overlay.machine);
        }
        for adapter in &self.overlay.projects {
            if self.projects {
                out.record(&adapter.project);
            }
            if self.governance {
                all(out, &adapter.canonical_source);
                all(out, &adapter.gates);
            }
        }
        all(out, self.dialogues);
        all(out, self.inbox);
        all(out, self.memory);
        all(out, self.harnesses);
    }
}
