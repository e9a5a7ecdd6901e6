use std::collections::HashMap;

use crate::spelling::folded;
use crate::{Id, Kind, Note};

/// Finds the fact for a statement. A fact's id comes from its statement in lower case, unless another spelling has that
/// id already. So it has to be looked up, and can't just be computed.
#[derive(Debug, Default)]
pub struct FactIds {
    /// By the statement in lower case: each fact's folded statement.
    spellings: HashMap<String, HashMap<String, Id>>,
}

impl FactIds {
    pub fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let mut ids = Self::default();
        for note in notes.into_iter().filter(|note| note.kind == Kind::Fact) {
            let spelling = folded(&note.statement);
            ids.spellings.entry(spelling.to_lowercase()).or_default().insert(spelling, note.fact.clone());
        }
        ids
    }

    /// The fact that says this. If there is none yet, it is known from now on.
    pub fn assign(&mut self, statement: &str) -> Id {
        let spelling = folded(statement);
        let alike = self.spellings.entry(spelling.to_lowercase()).or_default();
        let mut new = Id::of(&spelling.to_lowercase());
        if alike.values().any(|id| *id == new) {
            new = Id::of(&format!("exactly\n{spelling}"));
        }
        alike.entry(spelling).or_insert(new).clone()
    }

    /// The fact that a person means who quotes this. They may get the case wrong, if only one fact could be meant.
    pub fn quoted(&self, statement: &str) -> Id {
        let spelling = folded(statement);
        let known = self.spellings.get(&spelling.to_lowercase()).and_then(|alike| match alike.len() {
            1 => alike.values().next(),
            _ => alike.get(&spelling),
        });
        known.cloned().unwrap_or_else(|| Id::of(&spelling.to_lowercase()))
    }
}
