//! What might be worth a note. Nothing here is stored: only `note` makes a fact of it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::history::{Kind, Message, Role};
use wb_core::words::{Fragments, Keywords, Searchable};
use wb_core::{Observed, Record, Result, SessionId, Time};
use wb_history::Filter;
use wb_source::Wanted;

use crate::marker::Marker;
use crate::memory::marked_messages;
use crate::phrasing::{self, Cue};
use crate::{Draft, Evidence, Id, Memory, evidence_sources};

/// A suggestion for a note. Its source is the message in which it was last said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    /// The id that its fact would have.
    pub id: Id,
    pub text: String,
    pub cue: Cue,
    pub session: SessionId,
    pub time: Option<Time>,
    /// In how many messages it was said.
    pub count: u64,
    pub observed: Observed,
}

impl Record for Candidate {
    const TYPE: &'static str = "memory.candidate";
}

impl Memory<'_> {
    /// The suggestions that hold `words` and are not facts yet: the most often said first, then the newest.
    pub fn candidates(&mut self, words: &str, filter: &Filter) -> Result<Vec<Candidate>> {
        let fact_set = self.read()?;
        let words = Keywords::parse(words, Fragments::Anywhere);
        let mut found = Tally { words, by_sentence: HashMap::new() };
        self.with_history(|history| {
            let typed = Filter { roles: vec![Role::User], kinds: vec![Kind::Text], ..filter.clone() };
            history.each_message(&typed, |message| {
                if Marker::parse(&message.text).is_none() {
                    found.add(&message, phrasing::suggestions(&message.text));
                }
                ControlFlow::Continue(())
            })?;
            for message in marked_messages(history, Filter { roles: vec![Role::Assistant], ..filter.clone() })? {
                let markers = phrasing::prose_lines(&message.text).filter_map(Marker::parse);
                found.add(&message, markers.map(|marker| (marker.statement, Cue::Marker)).collect());
            }
            Ok(())
        })?;
        for entry in fact_set.entries.values() {
            found.by_sentence.remove(&sentence_key(entry.statement()));
        }
        let mut candidates: Vec<_> = found.by_sentence.into_values().collect();
        candidates.sort_by_key(|candidate| (Reverse((candidate.count, candidate.time)), candidate.id.clone()));
        Ok(candidates)
    }

    /// The notes that candidates suggest, each with its message as evidence. A text may have been reworded on the way.
    pub fn drafts_of(&self, candidates: Vec<Candidate>) -> Result<Vec<Draft>> {
        let messages = candidates.iter().map(|candidate| Wanted::of_observed(&candidate.observed));
        self.resolver_at(None).preload_messages(messages);
        candidates.into_iter().map(|candidate| self.draft_of(candidate)).collect()
    }

    fn draft_of(&self, candidate: Candidate) -> Result<Draft> {
        let source = &candidate.observed.source_ref;
        let claimed = candidate.observed.fingerprint;
        let resolver = self.resolver_at(None);
        let content = resolver.read_wanted(&Wanted::new(source, claimed)).map_err(|cause| cause.into_error(source))?;
        if Some(content.fingerprint) != claimed {
            return Err(evidence_sources::changed(source));
        }
        let evidence = vec![Evidence::read(&content, &resolver.project, wb_store::now())];
        Ok(Draft { statement: candidate.text, evidence, ..Draft::default() })
    }
}

/// The sentences found so far that hold the words, each counted once for every message that says it.
struct Tally {
    words: Keywords,
    by_sentence: HashMap<Id, Candidate>,
}

impl Tally {
    fn add(&mut self, message: &Message, mut said: Vec<(String, Cue)>) {
        said.sort();
        said.dedup();
        said.retain(|(text, _)| self.words.score(&Searchable::new(text)).is_some());
        for (text, cue) in said {
            let key = sentence_key(&text);
            let candidate = Candidate::said_in(message, text, cue);
            let merged = match self.by_sentence.remove(&key) {
                Some(earlier) => earlier.repeated_as(candidate),
                None => candidate,
            };
            self.by_sentence.insert(key, merged);
        }
    }
}

impl Candidate {
    fn said_in(message: &Message, text: String, cue: Cue) -> Self {
        let observed = Observed::heuristic(message.id.source_ref(), message.observed.observed_at);
        Self {
            id: Id::of_statement(&text),
            cue,
            session: message.session.clone(),
            time: message.time,
            count: 1,
            observed: observed.of_text(&message.text).showing(&text),
            text,
        }
    }

    /// Keeps the later of the two, except that what the user said outweighs a model's repeating it.
    fn repeated_as(self, other: Self) -> Self {
        let count = self.count + 1;
        Self { count, ..std::cmp::max_by_key(self, other, |one| (one.cue != Cue::Marker, one.time)) }
    }
}

/// The same with and without a full stop, since one person types both.
fn sentence_key(sentence: &str) -> Id {
    Id::of_statement(sentence.trim_end_matches(['.', '!', '。', '！']))
}
