//! The facts that go into a thread's context.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, Observed, Record, Result};
use wb_source::roots::Moves;
use wb_source::{Body, Project, Resolver, Unavailable, Wanted};
use wb_store::{Config, Places, document};

use crate::storage::{self, Writer};
use crate::ties::Tie;
use crate::{Id, fact, fact_set};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    pub fact: Id,
    /// The slug of the only thread that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<String>,
}

/// Every pin, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Pins {
    pub pins: Vec<Pin>,
}

impl Record for Pins {
    const TYPE: &'static str = "memory.pins";
}

/// A pinned fact, as a packet takes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pinned {
    pub id: String,
    pub title: String,
    pub text: String,
    pub observed: Observed,
}

impl Record for Pinned {
    const TYPE: &'static str = "memory.pinned";
}

/// The facts that are pinned for all threads or for one of these, oldest pin first, without the superseded ones.
/// One whose evidence no longer holds says so in its text. For work in `dir`, other projects' facts are left out.
///
/// It reads only the pins, those facts and their evidence, so a hook may call it.
pub fn pinned(places: &Places, threads: &[String], dir: Option<&Path>) -> Result<Vec<Pinned>> {
    let mut pins = load(places)?;
    pins.retain(|pin| pin.thread.as_ref().is_none_or(|thread| threads.contains(thread)));
    let mut facts = read_pinned(places, pins)?;
    if let Some(dir) = dir.filter(|_| !facts.is_empty()) {
        let project = Project::around(dir).unwrap_or_else(|_| Project::at(dir));
        let folders = Moves::load(places).all_folders_of(project.identity());
        facts.retain(|fact| Tie::of(&fact.text, &folders) != Tie::Elsewhere);
    }
    Ok(facts)
}

pub(crate) fn read_pinned(places: &Places, pins: Vec<Pin>) -> Result<Vec<Pinned>> {
    let mut seen = HashSet::new();
    let facts: Vec<Id> = pins.into_iter().map(|pin| pin.fact).filter(|fact| seen.insert(fact.clone())).collect();
    if facts.is_empty() {
        return Ok(Vec::new());
    }
    let config = Config::load(places)?;
    let sources: Vec<_> = facts.iter().map(Id::source_ref).collect();
    let wanted: Vec<_> = sources.iter().map(|source| Wanted::new(source, None)).collect();
    let mut resolver = Resolver::new(places, &config, Project::at(&places.state));
    resolver.message_shortcut = Some(wb_history::texts_by_index);
    let contents = resolver.read_each(&wanted, |_, read| read);
    let mut found = Vec::new();
    for (fact, content) in facts.iter().zip(contents) {
        let content = match content {
            Err(Unavailable::Gone) => continue,
            read => read.map_err(|cause| cause.into_error(&fact.source_ref()))?,
        };
        let observed = content.observed(wb_store::now());
        match content.body {
            Body::Text(text) if text.contains(fact_set::SUPERSEDED) => {}
            Body::Text(text) => found.push(Pinned { id: fact.to_string(), title: fact::title(fact), text, observed }),
            Body::Opaque { why, .. } => return Err(Error::from(why).within(fact.source_ref())),
        }
    }
    Ok(found)
}

pub fn path(places: &Places) -> PathBuf {
    storage::path(places, "pins.json")
}

pub fn load(places: &Places) -> Result<Vec<Pin>> {
    Ok(document::read::<Pins>(&path(places))?.unwrap_or_default().pins)
}

pub fn load_or_warn(places: &Places, warnings: &mut Vec<String>) -> Vec<Pin> {
    load(places).unwrap_or_else(|error| {
        warnings.push(format!("the pins are left out: {error}"));
        Vec::new()
    })
}

pub fn save(writer: &Writer, pins: Vec<Pin>) -> Result<()> {
    if load(writer.places)? == pins {
        return Ok(());
    }
    document::write(&path(writer.places), &Pins { pins })
}
