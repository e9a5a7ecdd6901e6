//! The part of a message to show for a hit.

use std::ops::Range;

/// In bytes. Shorter messages are shown whole.
const LENGTH: usize = 320;
const LEAD: usize = 80;

/// Looking at more matches than this would not change which passage is best by much.
const MATCH_LIMIT: usize = 500;

/// The passage that holds the most different clauses. `matches` are each clause's index and bytes, in text order.
pub fn choose(text: &str, matches: &[(usize, Range<usize>)]) -> Range<usize> {
    if text.len() <= LENGTH {
        return 0..text.len();
    }
    let variety = |first: usize| {
        let within = matches[first..].iter().take_while(|(_, span)| span.end <= matches[first].1.start + LENGTH - LEAD);
        within.fold(0_u64, |clauses, (clause, _)| clauses | 1 << (clause % 64)).count_ones()
    };
    // Reversed, because of equal maxima the last is taken.
    let best = (0..matches.len().min(MATCH_LIMIT)).rev().max_by_key(|first| variety(*first));
    let anchor = best.map_or(0..0, |first| matches[first].1.clone());

    let mut start = text.floor_char_boundary(anchor.start.saturating_sub(LEAD));
    let lead = &text[start..anchor.start];
    if let Some(boundary) = lead.rfind('\n').or_else(|| lead.find(' ').filter(|_| start > 0)) {
        start += boundary + 1;
    }
    let mut end = text.floor_char_boundary(start + LENGTH);
    if let Some(space) = text[start..end].rfind([' ', '\n']).filter(|space| end < text.len() && *space > LENGTH * 3 / 4)
    {
        end = start + space;
    }
    start..end
}

/// The matches inside a passage, counted from its start, with overlaps joined.
pub fn highlights(passage: &Range<usize>, matches: &[(usize, Range<usize>)]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (_, span) in matches.iter().filter(|(_, span)| span.start < passage.end && span.end > passage.start) {
        let span = span.start.saturating_sub(passage.start)..span.end.min(passage.end) - passage.start;
        match spans.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => spans.push(span),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::Query;

    #[test]
    fn the_passage_with_all_the_words_beats_the_first_match() {
        let filler = "潮 filler ".repeat(60);
        let text = format!("token {filler}\nthe refresh of a token {filler}");
        let matches = Query::parse("refresh token").matches(&text);
        let passage = choose(&text, &matches);
        assert!(text[passage.clone()].starts_with("the refresh of a token"));
        assert_eq!(highlights(&passage, &matches), [4..11, 17..22]);
    }
}
