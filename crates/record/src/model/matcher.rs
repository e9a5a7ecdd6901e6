//! Comparing a template with live text.

use std::sync::LazyLock;

use regex::Regex;

use super::{Part, Spellings, Template, Values, collapse_spaces, lower, words};

static COUNT: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"^[0-9]+(?:[.,][0-9]+)*"));

enum Span {
    Exactly(String),
    /// A word after a count, which may be in the singular or the plural.
    Stem(String),
    Whole(Spellings),
    Piece(Spellings),
    Count,
    Anything,
}

impl Template {
    /// Prepares it for comparing with live text, whatever its case and spacing.
    pub fn matcher(&self, values: &Values) -> impl Fn(&str) -> bool + use<> {
        let value = |name: &str| Spellings::of(values.get(name).map_or("\0", String::as_str));
        let parts = self.parts();
        let has_count = parts.contains(&Part::Count);
        let mut spans = Vec::new();
        for part in parts {
            match part {
                Part::Literal(text) if has_count => spans.extend(stems(&lower(text))),
                Part::Literal(text) => spans.push(Span::Exactly(lower(text))),
                Part::Whole(name) => spans.push(Span::Whole(value(name))),
                Part::Piece(name) => spans.push(Span::Piece(value(name))),
                Part::Containing(name) => spans.extend([Span::Anything, Span::Whole(value(name)), Span::Anything]),
                Part::Count => spans.push(Span::Count),
                Part::Anything => spans.push(Span::Anything),
            }
        }
        move |text| fits(&spans, &lower(&collapse_spaces(text)))
    }

    pub fn matches(&self, text: &str, values: &Values) -> bool {
        self.matcher(values)(text)
    }
}

/// The text with each word as its stem, so that “1 entry” is “2 entries”.
fn stems(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut done = 0;
    for word in words(text).filter(|word| word.len() > 2) {
        let stem = ["ies", "es", "s", "y", "e"].into_iter().find_map(|ending| text[word.clone()].strip_suffix(ending));
        spans.push(Span::Exactly(text[done..word.start].to_owned()));
        spans.push(Span::Stem(stem.unwrap_or(&text[word.clone()]).to_owned()));
        done = word.end;
    }
    spans.push(Span::Exactly(text[done..].to_owned()));
    spans
}

/// Whether the spans match the whole text. It tracks the set of offsets that the spans so far can end at, since
/// backtracking could take exponential time.
fn fits(spans: &[Span], text: &str) -> bool {
    let mut reached = vec![0];
    for span in spans {
        let Some(&first) = reached.first() else { return false };
        reached = match span {
            Span::Anything => (first..=text.len()).filter(|at| text.is_char_boundary(*at)).collect(),
            span => reached.into_iter().flat_map(|start| ends(span, text, start)).collect(),
        };
        reached.sort_unstable();
        reached.dedup();
    }
    reached.last() == Some(&text.len())
}

/// Where a span that begins at `start` can end.
fn ends(span: &Span, text: &str, start: usize) -> Vec<usize> {
    let rest = &text[start..];
    match span {
        Span::Exactly(wanted) => rest.starts_with(wanted).then(|| start + wanted.len()).into_iter().collect(),
        Span::Stem(stem) => {
            let follows = |ending: &&str| rest.strip_prefix(stem).is_some_and(|rest| rest.starts_with(ending));
            let endings = ["", "s", "es", "ies", "y", "e"].into_iter().filter(follows);
            endings.map(|ending| start + stem.len() + ending.len()).collect()
        }
        Span::Whole(value) => value.whole_ends(text, start),
        Span::Piece(value) => value.piece_ends(text, start),
        Span::Count => COUNT.find(rest).map(|count| start + count.end()).into_iter().collect(),
        Span::Anything => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(template: &str, value: &str, text: &str) -> bool {
        Template::written(template).matches(text, &Values::from([("item".to_owned(), value.to_owned())]))
    }

    #[test]
    fn slots_match_values_and_nothing_else() {
        let milk = |template, text| matches(template, "Buy  oat milk", text);
        assert!(milk("Delete {{item}}", "delete buy oat milk"));
        assert!(!milk("Delete {{item}}", "Delete buy oat milk too"));
        assert!(milk("/notes/{{~item}}", "/notes/buy-oat"));
        assert!(!milk("/notes/{{~item}}", "/notes/sell-oat"));
        assert!(milk("{{+item}}", "Go and buy oat milk today"));
        assert!(!milk("{{unset}}", ""));
    }

    #[test]
    fn a_whole_value_may_be_respelled_but_not_changed() {
        assert!(matches("/people/{{item}}", "Jürgen Weiß", "/people/juergen-weiss"));
        assert!(matches("Due {{item}}", "2026-03-05", "Due March 5, 2026"));
        assert!(matches("€{{item}}", "1250.5", "€1.250,50"));
        assert!(!matches("{{item}}", "12.50", "1250"));
        assert!(!matches("{{item}}", "build 1.2", "build-12"));
        assert!(!matches("{{item}}", "C++ guide", "c-guide"));
    }

    #[test]
    fn a_count_takes_its_plural_along() {
        assert!(matches("{{#}} open entries", "", "1 open entry"));
        assert!(matches("{{#}} invoice", "", "1,204 invoices"));
        assert!(!matches("{{#}} invoices", "", "No invoices"));
    }
}
