//! Whether a fact may be relied on, given the evidence in hand.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_cli::table;
use wb_core::{Fingerprint, Grade, Incoming, Observed, Record, Result, Scheme, SourceRef, Validity};

use crate::memory::distinct_evidence;
use crate::{Evidence, Fact, Id, Memory, Status};

/// With more refs than this, nobody has really looked at them.
const REF_LIMIT: usize = 50;

wb_core::string_enum! {
    pub enum Verdict {
        Sufficient = "SUFFICIENT",
        Partial = "PARTIAL",
        Wrong = "WRONG",
    }
}

wb_core::string_enum! {
    /// What to do next.
    pub enum Strategy {
        None = "NONE",
        /// Look for another fact, or other evidence.
        SearchAgain = "SEARCH_AGAIN",
        /// Open the original evidence.
        ExpandSource = "EXPAND_SOURCE",
        /// Read the source as it is now, and note the fact again if it still holds.
        RefreshSource = "REFRESH_SOURCE",
    }
}

/// The gate's answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    pub id: String,
    /// The fact that was judged.
    pub subject: Id,
    pub verdict: Verdict,
    /// The evidence that was judged.
    pub evidence_refs: Vec<SourceRef>,
    /// The fact's evidence that was not supplied, or that no longer holds.
    pub missing: Vec<SourceRef>,
    pub next_strategy: Strategy,
    pub message: String,
    /// The shell command for the next step.
    pub command: Option<String>,
    pub observed: Observed,
}

impl Record for Judgement {
    const TYPE: &'static str = "memory.verdict";
}

impl Memory<'_> {
    /// Judges a fact by the `supplied` records, or with `None` by its own evidence.
    pub fn gate(&mut self, id: &str, supplied: Option<&[Incoming]>) -> Result<Judgement> {
        let fact_set = self.read()?;
        let id = fact_set.find(id)?;
        let fact = self.describe(&fact_set, std::slice::from_ref(&id))?.remove(0);
        let own = distinct_evidence(&fact_set.entries[&id]);
        let in_hand = match supplied {
            None => own.iter().map(|one| (one.source().clone(), one.observed.fingerprint)).collect(),
            Some(records) => records.iter().filter_map(|record| self.claim(record, &id, &own)).collect(),
        };
        Ok(judge(&fact, &own, &in_hand))
    }

    /// The source that a record stands for, and the fingerprint that it claims. `None` if it offers no evidence.
    fn claim(&self, record: &Incoming, fact: &Id, own: &[&Evidence]) -> Option<(SourceRef, Option<Fingerprint>)> {
        let text = record.text()?;
        let observed = match record.observed().filter(|observed| observed.vouches_for(text)) {
            // `show --evidence` prints the fact before its evidence.
            Some(observed) if observed.source_ref == fact.source_ref() => return None,
            Some(observed) if observed.source_ref.stands_alone() => observed.clone().of_text(text),
            Some(observed) => observed.clone(),
            None => Observed::unchecked(text, wb_core::Time::EPOCH),
        };
        let same_lines = own.iter().find(|one| self.cites_same_lines(one, &observed));
        Some((same_lines.map_or(&observed.source_ref, |one| one.source()).clone(), observed.fingerprint))
    }

    /// Lines of a file are the same evidence wherever they have moved to. Another copy of their text is not.
    fn cites_same_lines(&self, own: &Evidence, other: &Observed) -> bool {
        let place_now = |observed| self.read_unchanged(own, observed).map(|lines| lines.source_ref);
        own.source().scheme() == Some(Scheme::File)
            && own.source().without_fragment() == other.source_ref.without_fragment()
            && own.observed.fingerprint == other.fingerprint
            && place_now(&own.observed).is_some_and(|place| Some(place) == place_now(other))
    }
}

/// The first rule that applies decides. `own` is in the order of the fact's citations.
fn judge(fact: &Fact, own: &[&Evidence], in_hand: &BTreeSet<(SourceRef, Option<Fingerprint>)>) -> Judgement {
    let supplied: BTreeSet<_> = in_hand.iter().map(|(source, _)| source).collect();
    let sources: BTreeSet<_> = own.iter().map(|one| one.source()).collect();
    let mut unsupplied = BTreeSet::new();
    let mut failed = BTreeSet::new();
    for (one, citation) in own.iter().zip(&fact.evidence) {
        if citation.validity != Validity::Current {
            failed.insert(one.source());
        } else if !in_hand.contains(&(one.source().clone(), one.observed.fingerprint)) {
            unsupplied.insert(one.source());
        }
    }
    // Evidence that has failed is not missed while another note's still holds.
    if fact.currentness == Validity::Current {
        failed.clear();
    }

    let open = |ids: &[&Id]| {
        let ids: Vec<_> = ids.iter().map(|id| id.as_str()).collect();
        Some(format!("wb-memory show --evidence {}", ids.join(" ")))
    };
    let (verdict, next_strategy, message, command) = if supplied.len().max(sources.len()) > REF_LIMIT {
        (Verdict::Partial, Strategy::SearchAgain, format!("there are over {REF_LIMIT} pieces of evidence"), None)
    } else if let Some(foreign) = supplied.difference(&sources).next() {
        (Verdict::Wrong, Strategy::SearchAgain, format!("{foreign} is not among its evidence"), open(&[&fact.id]))
    } else if let Some(successor) = fact.superseded_by.first() {
        let command = format!("wb-memory gate {successor}");
        (Verdict::Wrong, Strategy::SearchAgain, format!("it is superseded by {successor}"), Some(command))
    } else if fact.status == Status::Conflicting {
        let sides: Vec<_> = std::iter::once(&fact.id).chain(&fact.conflicts).collect();
        (Verdict::Partial, Strategy::ExpandSource, format!("it conflicts with {}", sides[1]), open(&sides))
    } else if fact.currentness != Validity::Current {
        (Verdict::Partial, Strategy::RefreshSource, format!("its evidence is {}", fact.currentness), open(&[&fact.id]))
    } else if !unsupplied.is_empty() {
        let message = format!("the evidence in hand lacks {}", table::count(unsupplied.len(), "piece"));
        (Verdict::Partial, Strategy::ExpandSource, message, open(&[&fact.id]))
    } else {
        let message =
            if own.is_empty() { "it has no evidence, and rests on the note alone" } else { "its evidence holds" };
        (Verdict::Sufficient, Strategy::None, message.to_owned(), None)
    };
    let source = SourceRef::new(Scheme::Event, format!("memory/gate/{}", fact.id));
    Judgement {
        id: format!("verdict:{}", fact.id),
        subject: fact.id.clone(),
        verdict,
        evidence_refs: supplied.into_iter().cloned().collect(),
        missing: unsupplied.union(&failed).map(|source| (*source).clone()).collect(),
        next_strategy,
        message,
        command,
        observed: Observed::process(Grade::Verified, source, fact.observed.observed_at),
    }
}
