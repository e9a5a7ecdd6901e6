//! Deciding what a conversation lacks, and logging it word for word.

use std::collections::BTreeMap;
use std::path::Path;

use wb_core::{Fingerprint, Result};

use super::render::{self, Extent};
use super::unbriefed::{self, Audience};
use super::{Budget, ContextKind, Part, Sources, compile};
use crate::Workspace;
use crate::log::{Body, Held, HeldPart};
use crate::session::Writer;
use crate::settings::Settings;

impl HeldPart {
    fn of(part: &Part) -> Self {
        let title = (!matches!(part.kind, ContextKind::Episode | ContextKind::Digest)).then(|| part.title.clone());
        Self { title, text: Fingerprint::of_text(&part.text) }
    }
}

/// The way that an injection takes to the model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    /// The `source` in the log.
    pub source: &'static str,
    pub byte_limit: Option<usize>,
}

/// Adds to the writer what a conversation that holds `held` lacks, and gives that text. `None` if it lacks nothing.
pub(crate) fn inject(
    workspace: &Workspace,
    writer: &mut Writer,
    held: Option<Held>,
    settings: Settings,
    route: Route,
) -> Result<Option<String>> {
    // Nothing is said to a model while it is unknown what was purged.
    wb_source::secrets::purged::list()?;
    let scope = writer.state().scope();
    let conversation = writer.conversation.as_ref().and_then(|id| writer.state().conversations.get(id));
    let dir = conversation.and_then(|known| known.cwd.as_deref()).map(Path::new).or(workspace.dir.as_deref());
    let mut sources = Sources::gather(workspace, &scope, dir, settings);
    let budget = Budget { tokens: settings.budget, bytes: route.byte_limit };
    let fingerprint = fingerprint_of(&sources, budget);
    if held.as_ref().is_some_and(|held| held.sources == fingerprint) {
        return Ok(None);
    }

    if held.is_none() {
        let audience = Audience { session: Some(&writer.session.name), conversation: writer.conversation.as_ref() };
        sources.parts.extend(unbriefed::digests(workspace, &scope, audience));
    }
    let parts = compile(&sources, &scope, budget);
    let (extent, earlier) = held.map_or((Extent::Whole, BTreeMap::new()), |held| (Extent::Changes, held.parts));
    let changed: Vec<&Part> = parts.iter().filter(|part| earlier.get(&part.id) != Some(&HeldPart::of(part))).collect();
    // What was only left out for lack of room still holds, so the conversation keeps it.
    let (mut now_held, gone): (BTreeMap<_, _>, BTreeMap<_, _>) =
        earlier.into_iter().partition(|(id, _)| sources.parts.iter().any(|part| part.id == *id));
    let withdrawn: Vec<&str> = gone.values().filter_map(|part| part.title.as_deref()).collect();
    let content =
        (!changed.is_empty() || !withdrawn.is_empty()).then(|| render::injection(extent, &scope, &changed, &withdrawn));

    now_held.extend(parts.iter().map(|part| (part.id.clone(), HeldPart::of(part))));
    let working_set = Some(Held { sources: fingerprint, parts: now_held, briefs: sources.briefs });
    writer.add(Body::Compiled { message_injects: content.is_some().into(), working_set })?;
    if let Some(content) = content.clone() {
        writer.add(Body::Injected { kind: extent.kind().to_owned(), source: route.source.to_owned(), content })?;
    }
    Ok(content)
}

/// Of everything that compiling depends on.
fn fingerprint_of(sources: &Sources, budget: Budget) -> Fingerprint {
    let parts: String = sources.parts.iter().flat_map(|part| [&part.id, "\0", &part.text, "\0"]).collect();
    Fingerprint::of_bytes(format!("{}\0{}\0{parts}", budget.tokens, budget.bytes.unwrap_or(0)).as_bytes())
}
