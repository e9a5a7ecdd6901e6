//! Fitting a packet into a number of tokens. Pure.

use std::collections::HashMap;

use wb_cli::table::grouped;
use wb_core::{Error, ErrorCode, Result};

use super::Notice;
use super::pending_item::PendingItem;
use super::size::Size;
use crate::render::{self, Group, Section};
use crate::{Cause, Item, Rules, Trim};

/// The text that items share: the headings of sections, and the lines of groups.
#[derive(Default)]
struct Frame {
    /// How many items each section has.
    sections: [usize; 4],
    /// How many items each group has, and the size of its lines.
    groups: HashMap<Group, (usize, Size)>,
    tokens_of_groups: usize,
}

impl Frame {
    fn add(&mut self, item: &Item) {
        self.sections[Section::of(item) as usize] += 1;
        self.count_in_group(item, 1);
    }

    fn remove(&mut self, item: &Item) {
        self.sections[Section::of(item) as usize] -= 1;
        self.count_in_group(item, -1);
    }

    fn count_in_group(&mut self, item: &Item, change: isize) {
        let Some(group) = Group::of(item) else { return };
        let (members, size) = self.groups.entry(group.clone()).or_default();
        *members = members.saturating_add_signed(change);
        self.tokens_of_groups -= size.tokens;
        *size = if *members == 0 { Size::default() } else { Size::of(&group.lines(*members)) };
        self.tokens_of_groups += size.tokens;
    }

    fn headings(&self) -> Size {
        let filled = Section::ALL.into_iter().filter(|section| self.sections[*section as usize] > 0);
        filled.map(|section| Size::of(section.heading())).sum()
    }

    fn tokens(&self) -> usize {
        self.headings().tokens + self.tokens_of_groups
    }

    fn size(&self) -> Size {
        self.groups.values().map(|(_, size)| *size).chain([self.headings()]).sum()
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
    let mut frame = Frame::default();
    pending_items.iter().for_each(|pending| frame.add(&pending.item));
    let mut of_items: usize = pending_items.iter().map(|pending| pending.item.tokens).sum();
    let budget = rules.budget.unwrap_or(usize::MAX);

    let mut candidates: Vec<_> =
        pending_items.iter_mut().filter(|pending| !pending.item.pinned && pending.item.reference.is_none()).collect();
    if rules.trim == Trim::Last {
        candidates.reverse();
    }
    let mut trimmed = Vec::new();
    for pending in candidates {
        if task.tokens + of_items + frame.tokens() <= budget {
            break;
        }
        let redacted = pending.item.redacted && pending.item.is_only_copy();
        let shortened = false;
        let reference = Item { reference: Some(Cause::Budget), redacted, shortened, ..pending.item.clone() };
        let size = Size::of(&render::block(&reference, ""));
        if size.tokens < pending.item.tokens {
            of_items -= pending.item.tokens - size.tokens;
            frame.remove(&pending.item);
            frame.add(&reference);
            trimmed.push(reference.title.clone());
            pending.item = reference;
            pending.set_size(size);
        }
    }
    let size: Size = pending_items.iter().map(PendingItem::size).chain([task, frame.size()]).sum();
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
