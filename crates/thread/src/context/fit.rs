//! Making a working set fit its budget.

use super::{Part, render};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub tokens: usize,
    /// A second limit, where the way to the model has one.
    pub bytes: Option<usize>,
}

impl Budget {
    /// A text's share of the budget, by whichever limit it weighs on more.
    fn cost(self, text: &str, count_tokens: fn(&str) -> usize) -> usize {
        let by_bytes = self.bytes.map_or(0, |limit| text.len().saturating_mul(self.tokens).div_ceil(limit));
        count_tokens(text).max(by_bytes)
    }
}

/// The parts that fit below `header`, in their order.
///
/// List items may take half of the room, or more if the pages leave it. The pages share the rest evenly, and what a
/// short one does not need goes to the longer ones, so that no page crowds out another.
pub(super) fn fit(parts: Vec<Part>, header: &str, budget: Budget, count_tokens: fn(&str) -> usize) -> Vec<Part> {
    // No token is shorter than a byte, so a small set fits without loading the counter.
    let size = header.len() + parts.iter().map(|part| section(part).len()).sum::<usize>();
    if size <= budget.tokens.min(budget.bytes.unwrap_or(usize::MAX)) {
        return parts;
    }

    let mut selection = Selection { budget, count_tokens, left: budget.tokens, kept: Vec::new() };
    selection.left = selection.left.saturating_sub(selection.cost(header));
    let (pages, items): (Vec<_>, Vec<_>) = parts.into_iter().enumerate().partition(|(_, part)| part.kind.is_page());
    let pages: Vec<_> = pages
        .into_iter()
        .map(|(position, part)| Page { cost: selection.cost(&section(&part)), position, part })
        .collect();
    let reserved_for_pages = pages.iter().map(|page| page.cost).sum::<usize>().min(selection.left / 2);
    selection.add_list_items(items, reserved_for_pages);
    selection.share_among(pages);
    selection.kept.sort_by_key(|(position, _)| *position);
    selection.kept.into_iter().map(|(_, part)| part).collect()
}

fn section(part: &Part) -> String {
    render::heading(part) + &render::body(part)
}

struct Page {
    /// Of its whole section.
    cost: usize,
    position: usize,
    part: Part,
}

/// The parts chosen so far, and what is left of the budget.
struct Selection {
    budget: Budget,
    count_tokens: fn(&str) -> usize,
    left: usize,
    /// Each with its position in the working set.
    kept: Vec<(usize, Part)>,
}

impl Selection {
    fn cost(&self, text: &str) -> usize {
        self.budget.cost(text, self.count_tokens)
    }

    /// Keeps each item that fits whole without using the `reserved` part of the room.
    fn add_list_items(&mut self, items: Vec<(usize, Part)>, reserved: usize) {
        for (position, item) in items {
            let continues_list = self.kept.last().is_some_and(|(_, last)| last.heading == item.heading);
            let needed = self.cost(&if continues_list { render::body(&item) } else { section(&item) });
            if needed + reserved <= self.left {
                self.left -= needed;
                self.kept.push((position, item));
            }
        }
    }

    /// Takes the shortest page first, so that what it leaves of its share goes to the longer ones.
    fn share_among(&mut self, mut pages: Vec<Page>) {
        pages.sort_by_key(|page| page.cost);
        for (pages_left, page) in (1..=pages.len()).rev().zip(pages) {
            let share = self.left / pages_left;
            let fits = |part: &Part| self.cost(&section(part)) <= share;
            let fitted = if page.cost <= share { Some(page.part) } else { cut(&page.part, share, fits) };
            if let Some(part) = fitted {
                self.left -= self.cost(&section(&part));
                self.kept.push((page.position, part));
            }
        }
    }
}

/// The longest start of a page that fits. It ends with a line, unless that would lose more than half of it.
fn cut(page: &Part, share: usize, fits: impl Fn(&Part) -> bool) -> Option<Part> {
    let blank = Part { text: String::new(), truncated: true, ..page.clone() };
    let start = |end: usize| Part { text: page.text[..end].to_owned(), ..blank.clone() };
    // Real text has far fewer characters to a token. The bound keeps the search short in a huge file.
    let ends: Vec<usize> = page.text.char_indices().map(|(at, _)| at).take(share.saturating_mul(16)).collect();
    let end = ends[ends.partition_point(|end| fits(&start(*end))).checked_sub(1)?];
    let line_end = page.text[..end].rfind('\n').filter(|line_end| *line_end > end / 2);
    line_end.into_iter().chain([end]).map(start).find(|shorter| !shorter.text.trim().is_empty() && fits(shorter))
}

#[cfg(test)]
mod tests {
    use wb_core::{Observed, Time};

    use super::*;
    use crate::ContextKind;
    use crate::context::render::Extent;

    fn part(kind: ContextKind, name: usize, text: String) -> Part {
        let heading = if kind.is_page() { format!("Page {name}:") } else { "List:".to_owned() };
        let (id, observed) = (name.to_string(), Observed::unchecked(&text, Time::EPOCH));
        Part { title: id.clone(), id, kind, thread: None, heading, text, truncated: false, observed }
    }

    #[test]
    fn a_long_page_crowds_out_nothing() {
        let parts = vec![
            part(ContextKind::Brief, 0, "a long line\n".repeat(500)),
            part(ContextKind::Brief, 1, "short".to_owned()),
            part(ContextKind::Fact, 2, "a fact".to_owned()),
        ];
        let kept = fit(parts, "", Budget { tokens: 300, bytes: None }, str::len);
        assert_eq!(kept.iter().map(|part| part.truncated).collect::<Vec<_>>(), [true, false, false]);
        assert!(kept[0].text.len() > 150 && kept[0].text.ends_with("a long line"), "{kept:?}");
    }

    proptest::proptest! {
        #[test]
        fn neither_limit_is_ever_passed(
            pages in proptest::collection::vec("[a潮`\n]{1,300}", 0..4),
            items in proptest::collection::vec("[a潮\n]{1,80}", 0..9),
            tokens in 200_usize..600,
            bytes in 200_usize..1500,
        ) {
            let kinds = pages.into_iter().map(|text| (ContextKind::Brief, text));
            let all = kinds.chain(items.into_iter().map(|text| (ContextKind::Fact, text)));
            let parts = all.enumerate().map(|(name, (kind, text))| part(kind, name, text)).collect();
            let count = |text: &str| text.chars().count();
            let kept = fit(parts, &render::header(Extent::Whole, &[]), Budget { tokens, bytes: Some(bytes) }, count);
            let text = render::injection(Extent::Whole, &[], &kept.iter().collect::<Vec<_>>(), &[]);
            proptest::prop_assert!(count(&text) <= tokens && text.len() <= bytes);
        }
    }
}
