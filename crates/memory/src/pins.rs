//! The facts that go into a thread's context.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, Result};
use wb_store::{Places, document, read};

use crate::shelf::{self, FACT_FILE_LIMIT, Writer};
use crate::{Id, book, fact};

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
///
/// It reads only the pins and those facts' files, so a hook may call it.
pub fn pinned(places: &Places, threads: &[String]) -> Result<Vec<Pinned>> {
    let mut found: Vec<Pinned> = Vec::new();
    for Pin { fact, thread } in load(places)? {
        if thread.is_some_and(|thread| !threads.contains(&thread)) || found.iter().any(|one| one.id == fact.as_str()) {
            continue;
        }
        let text = read::text_if_exists(&places.state.join(fact.file()), FACT_FILE_LIMIT)?;
        if let Some(text) = text.filter(|text| !text.contains(book::SUPERSEDED)) {
            let observed = Observed::file(fact.source_ref(), wb_store::now()).of_text(&text);
            found.push(Pinned { id: fact.to_string(), title: fact::title(&fact), text, observed });
        }
    }
    Ok(found)
}

pub fn path(places: &Places) -> PathBuf {
    shelf::path(places, "pins.json")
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
