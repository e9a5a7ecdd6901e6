//! Searches. An input is a query on its first line, and a message on each of the others.

use std::collections::BTreeSet;

use serde_json::json;
use wb_cli::when;
use wb_history::fuzzing::{Query, choose, highlights};
use wb_history::{Freshness, History, Search};

use crate::scratch::Scratch;
use crate::{pick, picking, text_of};

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Matching,
    /// It also builds an index, which takes a hundred times as long.
    Index,
}

const DEPTHS: &[Depth] = &[Depth::Matching, Depth::Matching, Depth::Matching, Depth::Index];

pub fn check(input: &[u8]) {
    let Some((depth, bytes)) = pick(DEPTHS, input) else { return };
    let text = text_of(bytes);
    let (typed, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let query = Query::parse(typed);
    let words = query.clauses.iter().flat_map(|clause| &clause.spellings).map(|phrase| phrase.words.len());
    assert!(words.sum::<usize>() <= 4 * typed.len());
    excerpts_are_short_and_show_a_match(&query, &text);

    // Whoever pastes a piece of a message, quotes apart, must find it.
    let pasted = typed.replace(['"', '“', '”'], " ");
    assert!(is_match(&Query::parse(&pasted), &pasted) || Query::parse(&pasted).is_empty());

    if depth == Depth::Index {
        the_index_finds_what_matches(typed, &query, rest);
    }
    if let (Ok(since), Ok(until)) = (when::since(typed), when::until(typed)) {
        assert!(since <= until);
    }
    if let Ok(duration) = when::duration(typed) {
        assert!(std::time::Instant::now().checked_add(duration).is_some());
    }
}

fn is_match(query: &Query, text: &str) -> bool {
    let matched: BTreeSet<_> = query.matches(text).into_iter().map(|(clause, _)| clause).collect();
    !query.is_empty() && matched.len() == query.clauses.len()
}

fn excerpts_are_short_and_show_a_match(query: &Query, text: &str) {
    let matches = query.matches(text);
    assert!(matches.is_sorted_by_key(|(_, span)| span.start));
    let passage = choose(text, &matches);
    let (shown, marks) = (&text[passage.clone()], highlights(&passage, &matches));
    assert!(shown.len() <= 320);
    assert_eq!(marks.is_empty(), matches.is_empty());
    assert!(marks.iter().all(|mark| shown.get(mark.clone()).is_some_and(|marked| !marked.is_empty())));
    assert!(marks.is_sorted_by(|a, b| a.end < b.start));
}

fn the_index_finds_what_matches(typed: &str, query: &Query, messages: &str) {
    let scratch = Scratch::new();
    let line = |text| format!("{}\n", json!({ "type": "assistant", "message": { "content": text } }));
    scratch.write(".claude/projects/p/s.jsonl", messages.lines().map(line).collect::<String>());
    let config = scratch.config();
    let mut history = History::open(&scratch.places, &config, Freshness::Waited).unwrap();
    let hits = history.search(&Search { limit: None, whole: true, ..Search::new(typed) }).unwrap();
    assert_eq!(history.warnings, [""; 0]);
    let found: BTreeSet<_> = hits.into_iter().map(|hit| hit.message.text).collect();
    let matching = messages.lines().map(|text| text_of(text.as_bytes())).filter(|text| is_match(query, text));
    assert_eq!(found, matching.collect());

    let answer = history.ask(&Search { limit: None, ..Search::new(typed) }).unwrap();
    assert!(answer.hits.iter().all(|hit| hit.message.score.is_some_and(|score| score.is_finite() && score > 0.0)));
    assert_eq!(history.warnings, [""; 0]);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let searches = [
        "refreshToken\ngetRefreshToken is late\nrefresh_token\ntoken refresh",
        "\"on github today\" src/auth.rs\nit is on GitHub today: src/auth.rs\non today",
        "灌溉 au*\n果园灌溉。Auth\n溉灌 author",
        "C++ sqlite “café au” parseHTTP*\n\x1b[31mc++\x1b[0m SQLite3 Cafe\u{301} au\\nlait parseHTTPConfig",
        &format!("token\n{} the token {}", "潮 filler ".repeat(40), "iVBORw0KGgoAAAANSUhEUgAA".repeat(4)),
    ];
    let indexed = searches.iter().map(|search| picking(DEPTHS, Depth::Index, search));
    let others = searches.iter().chain(&["3d", "2026-03-10", "2026-03-01 12:30", "1.5s", "yesterday"]);
    indexed.chain(others.map(|search| picking(DEPTHS, Depth::Matching, search))).collect()
}

#[cfg(test)]
pub(crate) fn indexed(search: &str) -> Vec<u8> {
    picking(DEPTHS, Depth::Index, search)
}
