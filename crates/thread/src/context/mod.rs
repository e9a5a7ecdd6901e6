//! The working set: what a model should know of the threads in scope, compiled from their present files.

mod fit;
mod inject;
mod part;
mod render;
mod unbriefed;

use serde::Serialize;
use wb_core::{LineRange, Observed, Partial, Problem, Record, Result};
use wb_packet::tokens;
use wb_store::{Config, Places};

use self::fit::Budget;
pub(crate) use self::inject::{Route, inject};
pub use self::part::ContextKind;
use self::part::{Part, Sources};
use self::render::Extent;
use self::unbriefed::Audience;
use crate::session::Target;
use crate::settings::Settings;
use crate::{Slug, Workspace};

/// One piece of a working set. A packet takes it, and can check it against its file.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct ContextItem {
    pub id: String,
    pub kind: ContextKind,
    pub thread: Option<Slug>,
    pub title: String,
    pub text: String,
    pub tokens: usize,
    /// It was cut short to fit the budget.
    pub truncated: bool,
    pub observed: Observed,
}

impl Record for ContextItem {
    const TYPE: &'static str = "thread.context";
}

#[derive(Clone, Debug)]
pub struct WorkingSet {
    pub items: Vec<ContextItem>,
    /// All the items, as a conversation that holds none of them would get them.
    pub text: String,
    /// The titles of what the budget had no room for.
    pub omitted: Vec<String>,
}

/// [`Workspace::working_set`], and the damage that was passed over.
pub fn context(
    places: &Places,
    config: &Config,
    dir: &std::path::Path,
    target: &str,
    budget: Option<usize>,
) -> Result<Partial<WorkingSet, Problem>> {
    let workspace = Workspace::open(places).seen_from(dir);
    Ok(Partial { value: workspace.working_set(config, target, budget)?, warnings: workspace.take_problems() })
}

impl Workspace {
    /// Compiles the working set of a session, or of a thread. It logs nothing.
    ///
    /// A slug means the thread's one open session, or the thread alone if it has none or several.
    pub fn working_set(&self, config: &Config, target: &str, budget: Option<usize>) -> Result<WorkingSet> {
        let settings = Settings::load(config, budget)?;
        let target = self.find_target(target)?;
        let named = if let Target::Session(name) = &target { Some(name.clone()) } else { None };
        let scope = match target {
            Target::Session(name) => self.read_session(&name)?.state.scope(),
            Target::Thread(slug) => match self.open_sessions_of(&slug)?.as_slice() {
                [only] => only.state.scope(),
                _ => vec![slug],
            },
        };
        let mut sources = Sources::gather(self, &scope, self.dir.as_deref(), settings);
        let audience = Audience { session: named.as_ref(), conversation: None };
        sources.parts.extend(unbriefed::digests(self, &scope, audience));
        let parts = compile(&sources, &scope, Budget { tokens: settings.budget, bytes: None });
        let text = render::injection(Extent::Whole, &scope, &parts.iter().collect::<Vec<_>>(), &[]);
        let mut items = Vec::new();
        let mut omitted = Vec::new();
        for source in &sources.parts {
            match parts.iter().find(|part| part.id == source.id) {
                Some(part) => items.push(ContextItem::of(part.clone(), &source.text)),
                None => omitted.push(source.title.clone()),
            }
        }
        Ok(WorkingSet { items, text, omitted })
    }
}

/// The parts as a model may see them: with secrets masked, and within the budget.
fn compile(sources: &Sources, scope: &[Slug], budget: Budget) -> Vec<Part> {
    fit::fit(
        sources.parts.iter().map(Part::masked).collect(),
        &render::header(Extent::Whole, scope),
        budget,
        tokens::count,
    )
}

impl ContextItem {
    fn of(part: Part, whole: &str) -> Self {
        let Part { id, kind, thread, title, text, truncated, mut observed, .. } = part;
        // A packet reads a record's source again, so a page that was cut cites only the lines that it kept.
        let is_first_lines = !matches!(kind, ContextKind::Goal | ContextKind::Digest)
            && whole.strip_prefix(&text).is_some_and(|rest| rest.starts_with('\n'));
        if let Some(lines) = LineRange::new(1, text.split('\n').count()).filter(|_| truncated && is_first_lines) {
            observed.source_ref = observed.source_ref.with_fragment(lines);
            observed = observed.of_text(&text);
        }
        let tokens = tokens::count(&text);
        let observed = observed.showing(&text);
        Self { id, kind, thread, title, text, tokens, truncated, observed }
    }
}
