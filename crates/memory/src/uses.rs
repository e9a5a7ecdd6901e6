//! When facts were relied on. Searching and showing never count, and the count never affects a search.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Record, Result, Time};
use wb_store::{Durability, Log, Places, atomic, document, read};

use crate::Id;
use crate::storage::{self, Writer};

const SEEN_LIMIT: u64 = 64 << 20;

wb_core::string_enum! {
    pub enum How {
        Use = "use",
        Pin = "pin",
        Packet = "packet",
    }
}

/// One use of one fact.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Use {
    fact: Id,
    how: How,
    time: Time,
    /// The id of the packet that it was frozen into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    packet: Option<String>,
}

impl Record for Use {
    const TYPE: &'static str = "memory.use";
}

fn log(places: &Places) -> Log {
    Log::new(storage::path(places, "uses.jsonl"))
}

fn append(writer: &Writer, uses: &[Use]) -> Result<()> {
    if uses.is_empty() {
        return Ok(());
    }
    let lines = uses.iter().map(document::to_line).collect::<Result<Vec<_>>>()?.concat();
    log(writer.places).append_lines(&lines, Durability::Synced)
}

pub fn add(writer: &Writer, facts: &[Id], how: How) -> Result<()> {
    let time = wb_store::now();
    append(writer, &facts.iter().map(|fact| Use { fact: fact.clone(), how, time, packet: None }).collect::<Vec<_>>())
}

/// Records the facts that went into packets. A packet knows no tool, so it can't tell us: we look at each new one.
pub fn note_packets(writer: &Writer) -> Result<()> {
    let cache = writer.places.cache.join("memory/packets-seen");
    let seen = read::text(&cache, SEEN_LIMIT).unwrap_or_default();
    let seen: BTreeSet<_> = seen.lines().collect();
    let packets = wb_packet::stored(writer.places)?;
    let unseen: Vec<_> = packets.iter().filter(|packet| !seen.contains(packet.id.as_str())).collect();
    if unseen.is_empty() {
        return Ok(());
    }
    let mut found = Vec::new();
    for manifest in unseen.iter().filter_map(|packet| packet.manifest().ok()) {
        let facts: BTreeSet<_> = manifest.items.iter().filter_map(|item| Id::cited_by(&item.source_ref)).collect();
        let time = manifest.frozen_at;
        let packet = Some(manifest.id);
        found.extend(facts.into_iter().map(|fact| Use { fact, how: How::Packet, time, packet: packet.clone() }));
    }
    let known: HashSet<_> = log(writer.places).read_from::<Use>(0)?.flatten().collect();
    found.retain(|new| !known.contains(new));
    append(writer, &found)?;
    let ids: String = packets.iter().flat_map(|packet| [&packet.id, "\n"]).collect();
    // Without it, the next command only looks at them all again.
    let _ = atomic::write_cache(&cache, ids.as_bytes());
    Ok(())
}

/// How often each fact was used, and when last.
pub fn tally(places: &Places, warnings: &mut Vec<String>) -> Result<HashMap<Id, (u64, Time)>> {
    let mut tally = HashMap::new();
    for line in log(places).read_from::<Use>(0)? {
        match line {
            Ok(Use { fact, time, .. }) => {
                let (count, last) = tally.entry(fact).or_insert((0, time));
                (*count, *last) = (*count + 1, time.max(*last));
            }
            Err(damage) => warnings.push(format!("passed over a line of {damage}")),
        }
    }
    Ok(tally)
}
