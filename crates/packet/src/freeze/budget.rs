//! Fitting a packet into a number of tokens. Pure.

use std::iter::Sum;

use wb_cli::table::grouped;
use wb_core::{Error, ErrorCode, Result};

use super::Notice;
use super::pending_item::PendingItem;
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
pub fn fit(
    pending_items: &mut [PendingItem],
    task: Option<&str>,
    rules: &Rules,
    notices: &mut Vec<Notice>,
) -> Result<Size> {
    let task = task.map(|task| Size::of(&render::task_section(task))).unwrap_or_default();
    let headings = Section::ALL.map(|section| Size::of(section.heading()));
    let mut members = Section::ALL
        .map(|section| pending_items.iter().filter(|pending| Section::of(&pending.item) == section).count());
    let frame = |members: [usize; 4]| -> Size {
        headings.into_iter().zip(members).filter(|(_, count)| *count > 0).map(|(size, _)| size).chain([task]).sum()
    };
    let mut of_items: usize = pending_items.iter().map(|pending| pending.item.tokens).sum();
    let budget = rules.budget.unwrap_or(usize::MAX);

    let mut candidates: Vec<_> =
        pending_items.iter_mut().filter(|pending| !pending.item.pinned && pending.item.reference.is_none()).collect();
    if rules.trim == Trim::Last {
        candidates.reverse();
    }
    let mut trimmed = Vec::new();
    for pending in candidates {
        if of_items + frame(members).tokens <= budget {
            break;
        }
        let redacted = pending.item.redacted && pending.item.stands_alone();
        let reference = Item { reference: Some(Cause::Budget), redacted, ..pending.item.clone() };
        let size = Size::of(&render::block(&reference, ""));
        if size.tokens < pending.item.tokens {
            of_items -= pending.item.tokens - size.tokens;
            members[Section::of(&pending.item) as usize] -= 1;
            members[Section::of(&reference) as usize] += 1;
            trimmed.push(reference.title.clone());
            pending.item = reference;
            pending.set_size(size);
        }
    }
    let size: Size = pending_items.iter().map(PendingItem::size).chain([frame(members)]).sum();
    if size.tokens > budget {
        let needed = grouped(size.tokens as u64);
        let budget = grouped(budget as u64);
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
