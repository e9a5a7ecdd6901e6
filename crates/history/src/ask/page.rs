//! From the scores of all messages to one page of hits.

use std::collections::{BinaryHeap, HashMap, HashSet};

use rayon::prelude::*;
use wb_core::Result;
use wb_core::history::{Kind, Role};

use super::conversation::Conversations;
use super::question::Question;
use super::score::{Scored, Scores, saturate_plainly, tier_weight};
use super::terms::{FoundTerm, count_successions};
use crate::Search;
use crate::index::{self, FileId, IndexedMessage, MessageNumber, Reader, Tier};
use crate::rank::{Best, Candidate, Order};

/// What two terms add by following one another as they do in the question, for their mean rarity.
const SUCCESSION_WEIGHT: f32 = 0.5;

/// A term in more messages than this has its order judged only in what was said. Tool output has most of its positions,
/// and they are unpacked all or none.
const COMMON_TERM: usize = 3000;

/// What is left of a question's score when its reply takes its place, when it got none, and when someone else spoke next.
const ANSWERED_QUESTION: f32 = 0.6;
const UNANSWERED_QUESTION: f32 = 0.4;
const PASSING_QUESTION: f32 = 0.9;

/// Each further hit from one session keeps this share of what the one before kept.
const REPEAT_DECAY: f32 = 0.8;

/// How many sessions more than the page has hits get a closer look.
const SPARE_SESSIONS: usize = 15;

pub struct Ranking<'a> {
    pub reader: &'a Reader<'a>,
    pub conversations: &'a Conversations,
    pub search: &'a Search,
}

/// A message on the shortlist.
struct Finalist {
    scored: Scored,
    message: IndexedMessage,
}

/// What follows a question.
enum Sequel {
    /// The last thing that the model said before the next prompt.
    Reply(MessageNumber),
    /// The model has not finished its turn, or not begun it.
    Nothing,
    AnotherPrompt,
}

pub fn choose(
    ranking: &Ranking<'_>,
    scores: Scores,
    question: &Question,
    terms: &[FoundTerm],
) -> Result<Vec<Candidate>> {
    let excluded = ranking.excluded()?;
    let mut finalists = ranking.shortlist(scores.messages, &excluded)?;
    finalists.sort_unstable_by_key(|finalist| finalist.scored.message);
    ranking.credit_successions(&mut finalists, question, terms, &scores.rarities)?;
    let candidates = ranking.prefer_replies(finalists, &excluded)?;
    let mut page = ranking.spread_over_sessions(ranking.without_copies(candidates))?;
    page.sort_by(|a, b| a.compare(b, ranking.search.order));
    Ok(page)
}

impl Ranking<'_> {
    fn limit(&self) -> usize {
        self.search.limit.unwrap_or(usize::MAX)
    }

    /// The messages that `--not` rules out.
    fn excluded(&self) -> Result<HashSet<MessageNumber>> {
        let mut excluded = HashSet::new();
        for clause in &self.search.filter.unwanted().clauses {
            excluded.extend(index::matching(self.reader, &Tier::BEST_FIRST, clause.clone())?);
        }
        Ok(excluded)
    }

    fn admitted(&self, number: MessageNumber, excluded: &HashSet<MessageNumber>) -> Result<Option<IndexedMessage>> {
        if excluded.contains(&number) {
            return Ok(None);
        }
        self.search.filter.admitted_message(self.reader, number)
    }

    /// The best messages that pass the filter, from enough files that the page needn't come from one.
    fn shortlist(&self, all: Vec<Scored>, excluded: &HashSet<MessageNumber>) -> Result<Vec<Finalist>> {
        let mut best_first = BinaryHeap::from(all);
        let mut taken_from: HashMap<FileId, usize> = HashMap::new();
        let mut finalists = Vec::new();
        while let Some(scored) = best_first.pop() {
            let number = scored.message;
            let Some(passage) = self.conversations.passage_of(number) else { continue };
            let file = self.conversations.passages[passage].file;
            // Once there are plenty, only more files are of use.
            let has_plenty = finalists.len() >= self.limit().saturating_mul(3).saturating_add(30);
            let most_from_a_file = if has_plenty { 1 } else { self.limit().saturating_add(2) };
            if has_plenty && taken_from.len() >= self.limit().saturating_add(SPARE_SESSIONS) {
                break;
            }
            if taken_from.get(&file).is_none_or(|taken| *taken < most_from_a_file)
                && let Some(message) = self.admitted(number, excluded)?
            {
                *taken_from.entry(file).or_default() += 1;
                finalists.push(Finalist { scored, message });
            }
        }
        Ok(finalists)
    }

    /// Positions are dear to read, so only the shortlist, which must be sorted by number, is judged by them.
    fn credit_successions(
        &self,
        finalists: &mut [Finalist],
        question: &Question,
        terms: &[FoundTerm],
        rarities: &[f32],
    ) -> Result<()> {
        if question.successions.is_empty() {
            return Ok(());
        }
        let messages: Vec<_> =
            finalists.iter().map(|finalist| (finalist.scored.message, finalist.scored.tier)).collect();
        let said: Vec<_> = messages.iter().copied().filter(|(_, tier)| *tier == Tier::Said).collect();
        let reader = self.reader;
        let positions_of = |term: &FoundTerm| {
            reader.positions(&term.entries, if term.occurrences.len() > COMMON_TERM { &said } else { &messages })
        };
        let positions = terms.par_iter().map(positions_of).collect::<Result<Vec<_>>>()?;
        for pair in &question.successions {
            let worth = SUCCESSION_WEIGHT * (rarities[pair.first] + rarities[pair.second]) / 2.0;
            for (message, count) in count_successions(&positions[pair.first], &positions[pair.second], pair.distance) {
                if let Ok(index) = finalists.binary_search_by_key(&message, |finalist| finalist.scored.message) {
                    let scored = &mut finalists[index].scored;
                    scored.points += worth * tier_weight(scored.tier) * saturate_plainly(count);
                }
            }
        }
        Ok(())
    }

    /// A message that is itself a question is seldom the answer. Its reply often is, so that gets its score.
    fn prefer_replies(&self, finalists: Vec<Finalist>, excluded: &HashSet<MessageNumber>) -> Result<Vec<Candidate>> {
        let mut candidates: HashMap<MessageNumber, Candidate> = HashMap::new();
        let mut offer = |number, message, score: f32| {
            let candidate = candidates.entry(number).or_insert(Candidate { message, score });
            candidate.score = candidate.score.max(score);
        };
        for Finalist { scored, message } in finalists {
            let mut kept_share = 1.0;
            if message.is_question && scored.tier == Tier::Said {
                let sequel =
                    if message.role == Role::User { self.sequel(scored.message)? } else { Sequel::AnotherPrompt };
                kept_share = match sequel {
                    Sequel::Reply(_) => ANSWERED_QUESTION,
                    Sequel::Nothing => UNANSWERED_QUESTION,
                    Sequel::AnotherPrompt => PASSING_QUESTION,
                };
                if let Sequel::Reply(number) = sequel
                    && let Some(reply) = self.admitted(number, excluded)?
                {
                    offer(number, reply, scored.score());
                }
            }
            offer(scored.message, message, scored.score() * kept_share);
        }
        Ok(candidates.into_values().collect())
    }

    fn sequel(&self, prompt: MessageNumber) -> Result<Sequel> {
        let Some(passage) = self.conversations.passage_of(prompt) else { return Ok(Sequel::Nothing) };
        let mut last_reply = None;
        for next in &self.conversations.passages[passage + 1..] {
            let Some(said) = next.said else { break };
            match self.reader.speaker(said)? {
                (Role::Assistant, _) => last_reply = Some((said, next.last_message)),
                _ => return Ok(last_reply.map_or(Sequel::AnotherPrompt, |(reply, _)| Sequel::Reply(reply))),
            }
        }
        // The transcript ends in this turn. If that is with a tool call, the model is still at work.
        let Some((reply, last_message)) = last_reply else { return Ok(Sequel::Nothing) };
        let is_at_work = matches!(self.reader.speaker(last_message)?, (_, Kind::ToolCall | Kind::ToolResult));
        Ok(if is_at_work { Sequel::Nothing } else { Sequel::Reply(reply) })
    }

    /// Best first, with text that a fork inherited once, as `search` has it.
    fn without_copies(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let mut best = Best::new(None, Order::Relevance);
        candidates.into_iter().for_each(|candidate| best.offer(candidate));
        best.finish(self.reader.catalogue)
    }

    /// Lowers each session's later hits, and gives no session more than half the page while others have any to offer.
    /// A subagent counts with its parent.
    fn spread_over_sessions(&self, best_first: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let mut sessions: HashMap<FileId, String> = HashMap::new();
        let mut taken_from: HashMap<String, usize> = HashMap::new();
        let mut ranked = Vec::new();
        for mut candidate in best_first {
            let file = candidate.message.file;
            if let std::collections::hash_map::Entry::Vacant(unknown) = sessions.entry(file) {
                let facts = self.reader.catalogue.file(file)?.facts;
                unknown.insert(facts.parent.or(facts.native_id).unwrap_or_default());
            }
            let taken = taken_from.entry(sessions[&file].clone()).or_default();
            // Past some dozens the scores would all round to 0.
            candidate.score *= REPEAT_DECAY.powi((*taken).min(40) as i32);
            ranked.push((*taken >= self.limit().div_ceil(2), candidate));
            *taken += 1;
        }
        ranked.sort_by(|(a_is_surplus, a), (b_is_surplus, b)| {
            a_is_surplus.cmp(b_is_surplus).then_with(|| a.compare(b, Order::Relevance))
        });
        Ok(ranked.into_iter().take(self.limit()).map(|(_, candidate)| candidate).collect())
    }
}
