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
    let section = |part: &Part| render::heading(part) + &render::body(part);
    // No token is shorter than a byte, so a small set fits without loading the counter.
    let size = header.len() + parts.iter().map(|part| section(part).len()).sum::<usize>();
    if size <= budget.tokens.min(budget.bytes.unwrap_or(usize::MAX)) {
        return parts;
    }

    let cost = |text: &str| budget.cost(text, count_tokens);
    let mut left = budget.tokens.saturating_sub(cost(header));
    let (pages, items): (Vec<_>, Vec<_>) = parts.into_iter().enumerate().partition(|(_, part)| part.kind.is_page());
    let mut pages: Vec<_> = pages.into_iter().map(|(at, page)| (cost(&section(&page)), at, page)).collect();
    pages.sort_by_key(|(cost, ..)| *cost);

    let mut kept: Vec<(usize, Part)> = Vec::new();
    let reserved = pages.iter().map(|(cost, ..)| cost).sum::<usize>().min(left / 2);
    for (at, item) in items {
        let continues_list = kept.last().is_some_and(|(_, last)| last.heading == item.heading);
        let needed = cost(&if continues_list { render::body(&item) } else { section(&item) });
        if needed + reserved <= left {
            left -= needed;
            kept.push((at, item));
        }
    }
    for (sharers, (whole, at, page)) in (1..=pages.len()).rev().zip(pages) {
        let share = left / sharers;
        let fits = |page: &Part| cost(&section(page)) <= share;
        if let Some(page) = if whole <= share { Some(page) } else { cut(&page, share, fits) } {
            left -= cost(&section(&page));
            kept.push((at, page));
        }
    }
    kept.sort_by_key(|(at, _)| *at);
    kept.into_iter().map(|(_, part)| part).collect()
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
