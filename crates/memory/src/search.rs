use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use wb_core::Result;
use wb_core::words::{Fragments, Keywords, Searchable};

use wb_source::Project;

use crate::ties::Tie;
use crate::{Fact, Memory, Status, pins};

/// What to look for. The default is every fact that is not superseded.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Words that must all occur, in any form, in the statement, the tags or the participants.
    pub text: String,
    /// Superseded facts too, and those that are tied to another project.
    pub all: bool,
    /// The folder from which it is asked. Without one, every project's facts are wanted.
    pub dir: Option<PathBuf>,
    /// Only the facts that are tied to that folder's project.
    pub only_here: bool,
    /// Only pinned facts.
    pub pinned: bool,
    /// `None` for all.
    pub limit: Option<usize>,
}

impl Query {
    fn admits(&self, tie: Tie) -> bool {
        match tie {
            Tie::Here => true,
            Tie::None => !self.only_here,
            Tie::Elsewhere => self.all && !self.only_here,
        }
    }
}

impl Memory<'_> {
    /// The best match first, then the newest; superseded facts last. The evidence of each hit is checked.
    pub fn search(&mut self, query: &Query) -> Result<Vec<Fact>> {
        let fact_set = self.read()?;
        let words = Keywords::parse(&query.text, Fragments::Anywhere);
        let pins = query.pinned.then(|| pins::load(self.places)).transpose()?;
        let pinned: Option<HashSet<_>> = pins.map(|pins| pins.into_iter().map(|pin| pin.fact).collect());
        let project = query.dir.as_deref().map(Project::around).transpose()?;
        let folders = project.map(|project| self.cache.moves(self.places).all_folders_of(project.identity()));
        let mut hits = Vec::new();
        for (id, entry) in &fact_set.entries {
            let tie = folders.as_ref().map_or(Tie::None, |folders| Tie::of(&fact_set.text_of(entry), folders));
            if !query.admits(tie) {
                continue;
            }
            let is_superseded = entry.status() == Status::Superseded;
            let is_wanted = (query.all || !is_superseded) && pinned.as_ref().is_none_or(|pinned| pinned.contains(id));
            let details = entry.details();
            let text = [entry.statement(), &details.tags.join("\n"), &details.participants.join("\n")].join("\n");
            if let Some(score) = words.score(&Searchable::new(&text)).filter(|_| is_wanted) {
                hits.push((is_superseded, Reverse(score), Reverse(entry.time()), id.clone()));
            }
        }
        hits.sort();
        hits.truncate(query.limit.unwrap_or(usize::MAX));
        let (scores, ids): (Vec<_>, Vec<_>) = hits.into_iter().map(|(_, Reverse(score), _, id)| (score, id)).unzip();
        let facts = self.describe(&fact_set, &ids)?.into_iter().zip(scores);
        Ok(facts.map(|(fact, score)| Fact { score: (score > 0).then_some(score), ..fact }).collect())
    }
}
