use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_cli::table;
use wb_core::{Grade, Observed, Record, Scheme, SourceRef, Time};

use crate::{Item, Kind, Level};

/// A longer line would crowd a prompt, so the least urgent kinds are counted together.
const KINDS_NAMED: usize = 4;

/// All items in one short line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub id: String,
    /// Empty when all is calm. It holds only counts and our own words, so it is safe in any prompt.
    pub text: String,
    /// That of the most urgent item.
    pub level: Option<Level>,
    /// How many items there are of each kind, without those whose process or pane is gone.
    pub counts: BTreeMap<Kind, u64>,
    /// The screen is being recorded.
    pub recording: bool,
    pub observed: Observed,
}

impl Record for Status {
    const TYPE: &'static str = "attention.status";
}

impl Status {
    pub(crate) fn of(items: &[Item], recording: bool, at: Time) -> Self {
        let mut counts = BTreeMap::new();
        // Whoever closes a terminal knows that its session waits no more.
        let gone = items.iter().filter(|item| item.gone.is_some() && item.kind != Kind::Waiting).count();
        for item in items.iter().filter(|item| item.gone.is_none()) {
            *counts.entry(item.kind).or_default() += 1;
        }
        let name = |(kind, count): (&Kind, &u64)| match kind {
            Kind::Waiting => format!("{count} waiting"),
            Kind::ExecutionReview => format!("{count} to review"),
            _ => table::count(*count, kind.label()),
        };
        // Whatever else is wrong, an agent that stands still must be named.
        let others_named = KINDS_NAMED - counts.keys().filter(|kind| kind.is_request()).count();
        let unnamed: Vec<_> = counts.keys().filter(|kind| !kind.is_request()).skip(others_named).collect();
        let more: u64 = unnamed.iter().map(|kind| counts[kind]).sum();

        let parts: Vec<_> = (recording.then(|| "recording".to_owned()).into_iter())
            .chain(counts.iter().filter(|(kind, _)| !unnamed.contains(kind)).map(name))
            .chain((more > 0).then(|| format!("{more} more")))
            .chain((gone > 0).then(|| format!("{gone} gone")))
            .collect();
        Self::with_text(parts.join(", "), counts, recording, at)
    }

    /// Only the work that stands still until the user acts, in at most 20 columns.
    pub(crate) fn shortened(mut self) -> Self {
        self.counts.retain(|kind, _| kind.is_blocking());
        let total: u64 = self.counts.values().sum();
        let text = match Vec::from_iter(self.counts.keys())[..] {
            [] => String::new(),
            [only] if only.is_request() => table::count(total, only.label()),
            _ => format!("{total} blocked"),
        };
        Self::with_text(text, self.counts, self.recording, self.observed.observed_at)
    }

    fn with_text(text: String, counts: BTreeMap<Kind, u64>, recording: bool, at: Time) -> Self {
        let observed = Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, "attention/status"), at);
        Self {
            id: "attention:status".to_owned(),
            level: counts.keys().map(|kind| kind.level()).min(),
            observed: observed.of_text(&text),
            text,
            counts,
            recording,
        }
    }
}
