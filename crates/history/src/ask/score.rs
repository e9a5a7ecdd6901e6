//! How well each message fits a question.
//!
//! A message scores by BM25 for its own words, and again for the words said in its window, which is its passage and
//! those near it. Whole sessions are never scored: a long one holds the words of every question.

use std::cmp::Ordering;
use std::ops::Range;

use wb_core::{Result, Time};

use super::conversation::{Conversations, REACH};
use super::question::Question;
use super::terms::FoundTerm;
use crate::index::{MessageNumber, Occurrence, Reader, Tier};

/// BM25's k1: how soon repeating a word stops counting.
const SATURATION: f32 = 1.2;

/// BM25's b: how far a text's length counts against it. A long log is not vaguer than a short one to the same degree.
const LENGTH_PENALTY_OF_SPEECH: f32 = 0.75;
const LENGTH_PENALTY_OF_REST: f32 = 0.5;

/// A window that takes in a long plan or summary has the words of many questions by chance.
const LENGTH_PENALTY_OF_WINDOW: f32 = 0.9;

/// What a word adds by being in the very form that was typed.
const AS_TYPED_WEIGHT: f32 = 0.5;
const WINDOW_WEIGHT: f32 = 1.4;

/// A word in a session's name counts as if it were said this often near each message.
const NAME_COUNT: u32 = 2;

/// A message from the period that a question names scores this much more. That fades over some days on either side,
/// since people are vague about dates and tell of things afterwards.
const PERIOD_BOOST: f32 = 1.5;
const PERIOD_FADE_DAYS: f32 = 7.0;

pub fn tier_weight(tier: Tier) -> f32 {
    match tier {
        Tier::Said => 1.0,
        Tier::Thought | Tier::Tools => 0.55,
        Tier::Echo => 0.15,
    }
}

/// A message that has at least one term.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub message: MessageNumber,
    pub tier: Tier,
    /// The sum of what its terms give.
    pub points: f32,
    /// What that is multiplied by, for its date.
    pub factor: f32,
}

impl Scored {
    pub fn score(&self) -> f32 {
        self.points * self.factor
    }
}

/// By score. Of equals, the one that was indexed later is the greater.
impl Ord for Scored {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score().total_cmp(&other.score()).then(self.message.cmp(&other.message))
    }
}

impl PartialOrd for Scored {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Scored {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Scored {}

pub struct Scores {
    pub messages: Vec<Scored>,
    /// How much each term tells: the rarer, the more.
    pub rarities: Vec<f32>,
}

pub fn score(
    reader: &Reader<'_>,
    conversations: &Conversations,
    question: &Question,
    terms: &[FoundTerm],
) -> Result<Scores> {
    if let Some(period) = question.period_alone() {
        let messages = said_in_period(reader, conversations, period)?;
        if !messages.is_empty() {
            return Ok(Scores { messages, rarities: vec![0.0; terms.len()] });
        }
    }
    let mut scorer = Scorer::new(reader, conversations);
    let occurrences: usize = terms.iter().map(|term| term.occurrences.len()).sum();
    scorer.messages.reserve(occurrences.min(conversations.message_count));
    let rarities: Vec<f32> =
        question.terms.iter().zip(terms).map(|(term, found)| scorer.add_term(found, term.weight)).collect();
    let mut messages = scorer.finish();
    if let Some(period) = &question.period {
        for scored in &mut messages {
            scored.factor *=
                1.0 + PERIOD_BOOST * reader.time(scored.message)?.map_or(0.0, |time| nearness(period, time));
        }
    }
    Ok(Scores { messages, rarities })
}

/// With no subject to go by, the fuller a message is the better: requests and closing summaries beat "Let me look".
fn said_in_period(reader: &Reader<'_>, conversations: &Conversations, period: &Range<Time>) -> Result<Vec<Scored>> {
    let mut messages = Vec::new();
    for passage in &conversations.passages {
        if let Some(message) = passage.said
            && reader.time(message)?.is_some_and(|time| period.contains(&time))
        {
            let points = saturate(passage.length, reader.mean_length(Tier::Said));
            messages.push(Scored { message, tier: Tier::Said, points, factor: 1.0 });
        }
    }
    Ok(messages)
}

/// 1 within the period, falling to 0.
fn nearness(period: &Range<Time>, time: Time) -> f32 {
    let days_away = period.start.since(time).max(time.since(period.end)).as_secs_f32() / 86_400.0;
    if period.contains(&time) { 1.0 } else { 0.8 * (1.0 - days_away / PERIOD_FADE_DAYS).max(0.0) }
}

/// BM25's inverse document frequency.
fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's term frequency. `damping` is [`SATURATION`], scaled for the text's length.
fn saturate(count: u32, damping: f32) -> f32 {
    count as f32 * (SATURATION + 1.0) / (count as f32 + damping)
}

pub fn saturate_plainly(count: u32) -> f32 {
    saturate(count, SATURATION)
}

fn damping(relative_length: f32, penalty: f32) -> f32 {
    SATURATION * (1.0 - penalty + penalty * relative_length)
}

/// How often the present term is said in a window.
#[derive(Clone, Copy, Default)]
struct Counts {
    any_form: u32,
    as_typed: u32,
}

/// What one occurrence of a term is worth, in any form and as typed.
#[derive(Clone, Copy)]
struct Worth {
    any_form: f32,
    as_typed: f32,
}

impl Worth {
    fn points(self, count: u32, count_as_typed: u32, damping: f32) -> f32 {
        self.any_form * saturate(count, damping) + self.as_typed * saturate(count_as_typed, damping)
    }
}

struct Scorer<'a> {
    conversations: &'a Conversations,
    /// By tier.
    mean_lengths: [f32; 4],
    /// For each message, 1 more than its place in `messages`, or 0.
    places: Vec<u32>,
    messages: Vec<Scored>,
    /// The points of each passage's window.
    windows: Vec<f32>,
    counts: Vec<Counts>,
    /// The windows whose `counts` are not 0.
    counted: Vec<usize>,
    mean_window_length: f32,
}

impl<'a> Scorer<'a> {
    fn new(reader: &Reader<'_>, conversations: &'a Conversations) -> Self {
        let mut mean_lengths = [0.0; 4];
        Tier::BEST_FIRST.into_iter().for_each(|tier| mean_lengths[tier as usize] = reader.mean_length(tier));
        let passages = conversations.passages.len();
        let mut scorer = Self {
            conversations,
            mean_lengths,
            places: vec![0; reader.message_count()],
            messages: Vec::new(),
            windows: vec![0.0; passages],
            counts: vec![Counts::default(); passages],
            counted: Vec::new(),
            mean_window_length: 1.0,
        };
        let said = (0..passages).filter(|passage| conversations.passages[*passage].said.is_some());
        let total_length: u64 = said.map(|passage| u64::from(scorer.window_length(passage))).sum();
        scorer.mean_window_length = total_length.max(1) as f32 / conversations.said_count.max(1) as f32;
        scorer
    }

    fn window_length(&self, passage: usize) -> u32 {
        let passages = &self.conversations.passages;
        let near = passage.saturating_sub(REACH)..passages.len().min(passage + REACH + 1);
        passages[near].iter().fold(0, |sum, passage| sum.saturating_add(passage.length))
    }

    /// Credits every message and window that has the term, and returns the term's weighted rarity.
    fn add_term(&mut self, term: &FoundTerm, weight: f32) -> f32 {
        let conversations = self.conversations;
        let with_passage = |it: &Occurrence| Some((*it, conversations.passage_of(it.message)?));
        let admitted = || term.occurrences.iter().filter(|it| conversations.passage_of(it.message).is_some());
        let mut said = Counts::default();
        for (occurrence, passage) in term.occurrences.iter().filter(|it| it.tier == Tier::Said).filter_map(with_passage)
        {
            said.any_form += 1;
            said.as_typed += u32::from(occurrence.count_as_typed > 0);
            self.count(Conversations::window(passage), occurrence.count.into(), occurrence.count_as_typed.into());
        }
        let named: Vec<_> = term.named_files.iter().filter_map(|file| conversations.file(*file)).collect();
        named.iter().for_each(|file| self.count(file.passages.clone(), NAME_COUNT, NAME_COUNT));

        // Rarity is judged by what was said, since tool output repeats a project's words without end.
        let is_said = said.any_form > 0;
        let worth = if is_said {
            let among_said = |holders: u32| weight * rarity(holders as usize, conversations.said_count);
            Worth { any_form: among_said(said.any_form), as_typed: AS_TYPED_WEIGHT * among_said(said.as_typed) }
        } else {
            let holders = admitted().count() + named.len();
            let any_form = if holders > 0 { weight * rarity(holders, conversations.message_count) } else { 0.0 };
            Worth { any_form, as_typed: AS_TYPED_WEIGHT * any_form }
        };
        for occurrence in admitted() {
            let points =
                if is_said { self.points(occurrence, worth) } else { self.points_for_unsaid(occurrence, worth) };
            self.credit(occurrence.message, occurrence.tier, points);
        }
        // A session that only its name finds is shown by its opening.
        named.iter().for_each(|file| self.credit(file.opening, Tier::Said, worth.any_form));
        self.credit_windows(worth);
        worth.any_form
    }

    fn count(&mut self, windows: Range<usize>, any_form: u32, as_typed: u32) {
        for window in windows {
            let counts = &mut self.counts[window];
            if counts.any_form == 0 {
                self.counted.push(window);
            }
            counts.any_form += any_form;
            counts.as_typed += as_typed;
        }
    }

    fn damping_of(&self, occurrence: &Occurrence) -> f32 {
        let penalty = if occurrence.tier == Tier::Said { LENGTH_PENALTY_OF_SPEECH } else { LENGTH_PENALTY_OF_REST };
        damping(f32::from(occurrence.length) / self.mean_lengths[occurrence.tier as usize], penalty)
    }

    fn points(&self, occurrence: &Occurrence, worth: Worth) -> f32 {
        tier_weight(occurrence.tier)
            * worth.points(occurrence.count.into(), occurrence.count_as_typed.into(), self.damping_of(occurrence))
    }

    /// A word that nobody said, such as an error's code, can only be meant for the output that has it. There it counts
    /// as much as a word that was said counts with its window, however long that output is.
    fn points_for_unsaid(&self, occurrence: &Occurrence, worth: Worth) -> f32 {
        if occurrence.tier == Tier::Echo {
            return self.points(occurrence, worth);
        }
        let damping = self.damping_of(occurrence).min(SATURATION);
        (1.0 + WINDOW_WEIGHT) * worth.points(occurrence.count.into(), occurrence.count_as_typed.into(), damping)
    }

    fn credit(&mut self, message: MessageNumber, tier: Tier, points: f32) {
        let place = &mut self.places[message as usize];
        if *place == 0 {
            self.messages.push(Scored { message, tier, points: 0.0, factor: 1.0 });
            *place = self.messages.len() as u32;
        }
        self.messages[*place as usize - 1].points += points;
    }

    fn credit_windows(&mut self, worth: Worth) {
        while let Some(window) = self.counted.pop() {
            let counts = std::mem::take(&mut self.counts[window]);
            let relative_length = self.window_length(window) as f32 / self.mean_window_length;
            let damping = damping(relative_length, LENGTH_PENALTY_OF_WINDOW);
            self.windows[window] += worth.points(counts.any_form, counts.as_typed, damping);
        }
    }

    /// Adds to each message the points of its window.
    fn finish(mut self) -> Vec<Scored> {
        for scored in &mut self.messages {
            if let Some(passage) = self.conversations.passage_of(scored.message) {
                scored.points += WINDOW_WEIGHT * tier_weight(scored.tier) * self.windows[passage];
            }
        }
        self.messages
    }
}
