//! The indexed word that a mistyped one most likely stands for.

use std::collections::BTreeMap;

use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};
use tantivy_fst::Automaton;
use wb_core::Result;

use super::{Reader, Tier, corrupt};

impl Reader<'_> {
    /// The commonest word of letters that is one edit from `typed`: a letter added, dropped or changed, or two swapped.
    /// What people and the model said is tried first, since tool output is full of near-words. The other
    /// dictionaries are large, so there the first letter must be right.
    pub fn nearest_word(&self, typed: &str) -> Result<Option<String>> {
        let one_edit = OneEdit(LevenshteinAutomatonBuilder::new(1, true).build_dfa(typed));
        for wanted in [Tier::Said, Tier::Thought, Tier::Tools] {
            let start = if wanted == Tier::Said { "" } else { &typed[..typed.ceil_char_boundary(1)] };
            let end = [start.as_bytes(), &[0xff]].concat();
            let mut counts: BTreeMap<String, u32> = BTreeMap::new();
            for (segment, tier) in self.dictionaries().filter(|(_, tier)| *tier == wanted) {
                let inverted = self.inverted(segment, tier)?;
                let mut words = inverted.terms().search(&one_edit).ge(start).lt(&end).into_stream().map_err(corrupt)?;
                while let Some((word, postings)) = words.next() {
                    *counts.entry(str::from_utf8(word).map_err(corrupt)?.to_owned()).or_default() += postings.doc_freq;
                }
            }
            counts.retain(|word, _| word.chars().all(char::is_alphabetic));
            if let Some((word, _)) = counts.into_iter().max_by_key(|(_, count)| *count) {
                return Ok(Some(word));
            }
        }
        Ok(None)
    }
}

/// Lets tantivy pass over the parts of a dictionary that can hold no near word.
struct OneEdit(DFA);

impl Automaton for OneEdit {
    type State = u32;

    fn start(&self) -> u32 {
        self.0.initial_state()
    }

    fn is_match(&self, state: &u32) -> bool {
        matches!(self.0.distance(*state), Distance::Exact(_))
    }

    fn can_match(&self, state: &u32) -> bool {
        *state != SINK_STATE
    }

    fn accept(&self, state: &u32, byte: u8) -> u32 {
        self.0.transition(*state, byte)
    }
}
