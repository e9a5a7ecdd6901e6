//! Fitting a packet into a number of tokens. Pure.

use std::iter::Sum;

use wb_cli::table::grouped;
use wb_core::{Error, ErrorCode, Result};

use super::Notice;
use super::piece::Piece;
use crate::render::{self, Section};
use crate::{Cause, Item, Rules, Trim, tokens};

/// Of some Markdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub tokens: usize,
    pub bytes: u64,
}

impl Size {
    pub fn of(markdown: &str) -> Self {
        Self { tokens: tokens::count(markdown), bytes: markdown.len() as u64 }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |a, b| Self { tokens: a.tokens + b.tokens, bytes: a.bytes + b.bytes })
    }
}

/// Turns unpinned items into references until the whole fits, and gives its size.
pub fn fit(pieces: &mut [Piece], task: Option<&str>, rules: &Rules, notices: &mut Vec<Notice>) -> Result<Size> {
    let task = task.map(|task| Size::of(&render::task_section(task))).unwrap_or_default();
    let headings = Section::ALL.map(|section| Size::of(section.heading()));
    let mut members =
        Section::ALL.map(|section| pieces.iter().filter(|piece| Section::of(&piece.item) == section).count());
    let frame = |members: [usize; 4]| -> Size {
        headings.into_iter().zip(members).filter(|(_, count)| *count > 0).map(|(size, _)| size).chain([task]).sum()
    };
    let mut of_items: usize = pieces.iter().map(|piece| piece.item.tokens).sum();
    let budget = rules.budget.unwrap_or(usize::MAX);

    let mut candidates: Vec<_> =
        pieces.iter_mut().filter(|piece| !piece.item.pinned && piece.item.reference.is_none()).collect();
    if rules.trim == Trim::Last {
        candidates.reverse();
    }
    let mut trimmed = Vec::new();
    for piece in candidates {
        if of_items + frame(members).tokens <= budget {
            break;
        }
        let redacted = piece.item.redacted && piece.item.stands_alone();
        let reference = Item { reference: Some(Cause::Budget), redacted, ..piece.item.clone() };
        let size = Size::of(&render::block(&reference, ""));
        if size.tokens < piece.item.tokens {
            of_items -= piece.item.tokens - size.tokens;
            members[Section::of(&piece.item) as usize] -= 1;
            members[Section::of(&reference) as usize] += 1;
            trimmed.push(reference.title.clone());
            piece.item = reference;
            piece.set_size(size);
        }
    }
    let size: Size = pieces.iter().map(Piece::size).chain([frame(members)]).sum();
    if size.tokens > budget {
        let (needed, budget) = (grouped(size.tokens as u64), grouped(budget as u64));
        let message =
            format!("the task, the pinned items and the references need {needed} tokens, over the budget of {budget}");
        return Err(
            Error::refused(ErrorCode::OverBudget, message).with_hint("raise --budget, pin less, or select less")
        );
    }
    if !trimmed.is_empty() {
        notices.push(Notice::Trimmed(trimmed));
    }
    Ok(size)
}
