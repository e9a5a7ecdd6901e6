//! The line on which the user types a reason, an answer or a harness.

use wb_cli::screen::{Input, TextField};
use wb_dispatch::{Decision, Question};

use super::rows::Row;

/// It keeps the row that it was opened on, so what is typed reaches no other.
#[derive(Debug)]
pub struct Prompt {
    pub row: Row,
    pub field: TextField,
    purpose: Purpose,
}

#[derive(Debug)]
enum Purpose {
    Reason,
    Answers { questions: Vec<Question>, given: Vec<String> },
    Harness,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Submitted {
    Decision(Decision),
    Harness(String),
}

impl Prompt {
    pub fn for_reason(row: Row) -> Self {
        Self { row, field: TextField::default(), purpose: Purpose::Reason }
    }

    pub fn for_answers(row: Row, questions: Vec<Question>) -> Self {
        Self { row, field: TextField::default(), purpose: Purpose::Answers { questions, given: Vec::new() } }
    }

    pub fn for_harness(row: Row) -> Self {
        let text = row.successor.as_ref().map(ToString::to_string).unwrap_or_default();
        Self { row, field: TextField { text }, purpose: Purpose::Harness }
    }

    pub fn label(&self) -> String {
        match &self.purpose {
            Purpose::Reason => "Deny, because: ".to_owned(),
            Purpose::Answers { questions, .. } if questions.len() == 1 => "Answer: ".to_owned(),
            Purpose::Answers { questions, given } => format!("Answer {} of {}: ", given.len() + 1, questions.len()),
            Purpose::Harness => "Hand off to: ".to_owned(),
        }
    }

    /// What Tab goes through.
    pub fn suggestions(&self) -> Vec<String> {
        match &self.purpose {
            Purpose::Reason => Vec::new(),
            Purpose::Answers { questions, given } => {
                questions.get(given.len()).map(|question| question.options.clone()).unwrap_or_default()
            }
            Purpose::Harness => wb_harness::launchable().map(ToString::to_string).collect(),
        }
    }

    /// Gives what was typed, once that is complete.
    pub fn take(&mut self, input: &Input) -> Option<Submitted> {
        match input {
            Input::Enter => return self.submit(),
            Input::Tab => self.suggest_next(),
            Input::Char(_) if self.shows_first_suggestion() => {
                self.field.text.clear();
                self.field.edit(input);
            }
            _ => drop(self.field.edit(input)),
        }
        None
    }

    /// Typing replaces the harness that the line opened with.
    fn shows_first_suggestion(&self) -> bool {
        let is_successor = self.row.successor.as_ref().is_some_and(|harness| harness.as_str() == self.field.text);
        matches!(self.purpose, Purpose::Harness) && is_successor
    }

    fn suggest_next(&mut self) {
        let suggestions = self.suggestions();
        let next = suggestions.iter().position(|one| *one == self.field.text).map_or(0, |shown| shown + 1);
        if let Some(suggestion) = suggestions.get(next).or(suggestions.first()) {
            self.field.text.clone_from(suggestion);
        }
    }

    fn submit(&mut self) -> Option<Submitted> {
        let text = std::mem::take(&mut self.field.text).trim().to_owned();
        match &mut self.purpose {
            Purpose::Reason => Some(Submitted::Decision(Decision::deny(Some(text)))),
            _ if text.is_empty() => None,
            Purpose::Answers { questions, given } => {
                given.push(text);
                (given.len() >= questions.len()).then(|| Submitted::Decision(Decision::Text { answers: given.clone() }))
            }
            Purpose::Harness => Some(Submitted::Harness(text)),
        }
    }
}
