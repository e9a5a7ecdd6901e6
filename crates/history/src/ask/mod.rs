//! Answers a question as people and agents ask it: any of its words may match, in any form.
//!
//! The steps are: `question` cuts it into terms; `terms` finds where each occurs, and corrects those that are mistyped;
//! `score` weighs every message by its own words and those near it in the `conversation`; and `page` chooses among the
//! best. Only the chosen messages are read from their transcripts.

mod conversation;
mod dates;
mod page;
mod prefilter;
mod question;
mod score;
mod terms;

use std::collections::BTreeMap;

use wb_core::history::Answered;
use wb_core::{Result, SessionId};

use self::conversation::Conversations;
use self::question::Question;
use crate::hits::{self, Hit, Threads};
use crate::index::Reader;
use crate::rank::Candidate;
use crate::{History, Search};

/// What was found for a question.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub hits: Vec<Hit>,
    /// Each word that occurs nowhere, with the one that was taken for it.
    pub corrections: BTreeMap<String, String>,
}

impl Answer {
    /// A sentence for each correction.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.corrections.iter().map(|(typed, taken)| format!("`{typed}` was not found, so it was read as `{taken}`"))
    }
}

impl History<'_> {
    /// The messages most likely to answer `search.query`, best first. There are none only if none of its words occurs.
    pub fn ask(&mut self, search: &Search) -> Result<Answer> {
        search.check_length()?;
        let mut answer = if search.regex { self.answer_by_pattern(search)? } else { self.answer_by_words(search)? };
        self.add_sessions(&mut answer.hits)?;
        Ok(answer)
    }

    fn answer_by_words(&mut self, search: &Search) -> Result<Answer> {
        let (question, winners) = self.with_repair(|history| history.choose_answers(search))?;
        let corrections = question.corrections();
        let hits = self.read_hits(winners, Threads::Started, &|candidate, message| {
            let matches = question.matches(&message.text);
            let missing = question.missing(&matches, candidate.message.time);
            let mut hit = hits::with_matches(message, &matches, search.whole);
            hit.message.answered = Some(Answered { missing, corrected: corrections.clone(), ..Answered::default() });
            hit
        })?;
        Ok(Answer { hits, corrections })
    }

    /// A pattern matches whole or not at all, so nothing is missing from its hits.
    fn answer_by_pattern(&mut self, search: &Search) -> Result<Answer> {
        let mut hits = self.search(search)?;
        hits.iter_mut().for_each(|hit| hit.message.answered = Some(Answered::default()));
        Ok(Answer { hits, corrections: BTreeMap::new() })
    }

    fn choose_answers(&self, search: &Search) -> Result<(Question, Vec<Candidate>)> {
        let mut question = Question::parse(&search.query, wb_store::now());
        let reader = Reader::open(&self.catalogue)?;
        let names = self.session_names()?;
        let catalogue = &self.catalogue;
        let (terms, conversations) = rayon::join(
            || terms::find(&reader, &mut question, &names),
            || Conversations::read(&reader, search.filter.admitted_files(catalogue)?),
        );
        let terms = terms?;
        let conversations = conversations?;
        let scores = score::score(&reader, &conversations, &question, &terms)?;
        let winners = page::choose(
            &page::Ranking { reader: &reader, conversations: &conversations, search },
            scores,
            &question,
            &terms,
        )?;
        Ok((question, winners))
    }

    fn add_sessions(&mut self, hits: &mut [Hit]) -> Result<()> {
        let ids: Vec<&SessionId> = hits.iter().map(|hit| &hit.message.session).collect();
        let sessions = self.sessions_by_id(ids)?;
        for hit in hits {
            if let (Some(answered), Some(session)) = (&mut hit.message.answered, sessions.get(&hit.message.session)) {
                answered.project.clone_from(&session.cwd);
                answered.title.clone_from(&session.title);
                answered.branch.clone_from(&session.branch);
            }
        }
        Ok(())
    }
}
