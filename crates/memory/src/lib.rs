//! Facts that keep their evidence. There is no model here, no embedding, and nothing is injected unasked.
//!
//! A [`Note`] is one thing that the user said, with `note` or in a `[memory …]` marker, and the [`Evidence`] for it.
//! Notes are all that is stored; a `FactSet` is the pure sum of them, in which notes with the same statement make one
//! [`Fact`] and relations mark it superseded or conflicting. Each fact is also written out as a plain file, so that a
//! packet can cite it and go stale without knowing this tool. [`Memory`] has the operations, [`gate`] judges evidence,
//! [`pinned`] is quick enough for a hook, and a [`Portable`] carries notes and pins to another machine.

mod candidates;
mod checked_evidence;
mod commands;
mod edit;
mod evidence;
mod evidence_sources;
mod fact;
mod fact_ids;
mod fact_set;
mod gate;
mod marker;
pub mod mcp;
mod memory;
mod note;
mod phrasing;
mod pins;
mod portable;
mod search;
mod spelling;
mod stale_pins;
mod storage;
mod ties;
mod uses;

use candidates::Candidate;
use checked_evidence::CheckedEvidence;
use edit::Draft;
pub use evidence::Evidence;
pub use fact::{Citation, Fact, Status};
pub use gate::{Judgement, Strategy, Verdict};
use memory::Memory;
pub use note::{Details, Id, Kind, Note};
pub use pins::{Pin, Pinned, pinned};
pub use portable::{ImportPlan, Portable, export, preview_import};
pub use search::Query;
pub use stale_pins::{StalePin, check_pins, recorded_stale_pins};
pub use storage::lock;
use wb_core::{Incoming, Partial, Result, Schema};
use wb_store::{Config, Places};

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "memory",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |_| Ok(()),
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<Fact>(),
        Schema::of::<CheckedEvidence>(),
        Schema::of::<Judgement>(),
        Schema::of::<Candidate>(),
        Schema::of::<Pinned>(),
        Schema::of::<edit::Removal>(),
        Schema::of::<Note>(),
        Schema::of::<pins::Pins>(),
        Schema::of::<storage::Forgotten>(),
        Schema::of::<stale_pins::StalePins>(),
        Schema::of::<uses::Use>(),
    ]
}

/// [`Memory::search`], in one call.
pub fn search(places: &Places, config: &Config, query: &Query) -> Result<Partial<Vec<Fact>>> {
    let mut memory = Memory::open(places, config);
    Ok(Partial { value: memory.search(query)?, warnings: memory.warnings })
}

/// [`Memory::gate`], in one call.
pub fn gate(places: &Places, config: &Config, id: &str, supplied: Option<&[Incoming]>) -> Result<Judgement> {
    Memory::open(places, config).gate(id, supplied)
}
