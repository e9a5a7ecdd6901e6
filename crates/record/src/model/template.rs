use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The values of variables. They are never stored.
pub type Values = BTreeMap<String, String>;

/// Redacted text. `{{name}}` stands for a variable's value, `{{~name}}` for a part or another spelling of it, `{{*}}`
/// for anything, and `{{(}}` for two opening braces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Template(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Literal(&'a str),
    Whole(&'a str),
    Piece(&'a str),
    Anything,
}

static SLOT: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"\{\{(~?\w+|\*|\()\}\}"));

/// Folds white space, and drops the bullets of a password, which give away its length.
pub fn collapse_spaces(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| !word.chars().all(|c| matches!(c, '•' | '●')));
    words.collect::<Vec<_>>().join(" ")
}

/// Only the letters and digits, in lower case: what stays the same when an app respells a value.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Template {
    pub(crate) fn of<'a>(parts: impl IntoIterator<Item = Part<'a>>) -> Self {
        let spell = |part| match part {
            Part::Literal(text) => text.replace("{{", "{{(}}"),
            Part::Whole(name) => format!("{{{{{name}}}}}"),
            Part::Piece(name) => format!("{{{{~{name}}}}}"),
            Part::Anything => "{{*}}".to_owned(),
        };
        Self(parts.into_iter().map(spell).collect())
    }

    pub fn literal(text: &str) -> Self {
        Self::of([Part::Literal(text)])
    }

    pub fn anything() -> Self {
        Self::of([Part::Anything])
    }

    /// With at most so many characters of fixed text, and anything in place of the rest.
    #[must_use]
    pub fn head(&self, mut room: usize) -> Self {
        let mut parts = Vec::new();
        for part in self.parts() {
            if let Part::Literal(text) = part {
                if let Some((end, _)) = text.char_indices().nth(room) {
                    parts.extend([Part::Literal(&text[..end]), Part::Anything]);
                    break;
                }
                room -= text.chars().count();
            }
            parts.push(part);
        }
        Self::of(parts)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        let mut done = 0;
        for slot in SLOT.find_iter(&self.0) {
            parts.push(Part::Literal(&self.0[done..slot.start()]));
            parts.push(match &self.0[slot.start() + 2..slot.end() - 2] {
                "*" => Part::Anything,
                "(" => Part::Literal("{{"),
                name => name.strip_prefix('~').map_or(Part::Whole(name), Part::Piece),
            });
            done = slot.end();
        }
        parts.push(Part::Literal(&self.0[done..]));
        parts.retain(|part| *part != Part::Literal(""));
        parts
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().filter_map(|part| match part {
            Part::Whole(name) | Part::Piece(name) => Some(name),
            Part::Literal(_) | Part::Anything => None,
        })
    }

    /// Whether it is one variable and nothing else.
    pub fn is_variable(&self) -> bool {
        matches!(self.parts()[..], [Part::Whole(_)])
    }

    /// The text without its slots.
    pub fn fixed_text(&self) -> String {
        self.parts().into_iter().map(|part| if let Part::Literal(text) = part { text } else { " " }).collect()
    }

    /// The text with the values put in. Slots that have none stay as they are.
    pub fn fill(&self, values: &Values) -> String {
        let spell = |part| match part {
            Part::Literal(text) => text.to_owned(),
            Part::Whole(name) | Part::Piece(name) if values.contains_key(name) => values[name].clone(),
            slot => Self::of([slot]).0,
        };
        self.parts().into_iter().map(spell).collect()
    }

    /// Prepares it for comparing with live text, whatever its case and spacing.
    pub fn matcher(&self, values: &Values) -> impl Fn(&str) -> bool + use<> {
        let value = |name: &str| values.get(name).map_or("\0", String::as_str);
        let spans: Vec<Span> = (self.parts().into_iter())
            .map(|part| match part {
                Part::Literal(text) => Span::Exactly(text.to_lowercase()),
                Part::Whole(name) => Span::Exactly(collapse_spaces(value(name)).to_lowercase()),
                Part::Piece(name) => Span::Within(letters(value(name))),
                Part::Anything => Span::Anything,
            })
            .collect();
        move |text| fits(&spans, &collapse_spaces(text).to_lowercase())
    }

    pub fn matches(&self, text: &str, values: &Values) -> bool {
        self.matcher(values)(text)
    }
}

enum Span {
    Exactly(String),
    Within(String),
    Anything,
}

/// Whether the spans match the whole text. It tracks the set of offsets that the spans so far can end at, since
/// backtracking could take exponential time.
fn fits(spans: &[Span], text: &str) -> bool {
    let mut reached = vec![0];
    for span in spans {
        let Some(&first) = reached.first() else { return false };
        let starts = reached.into_iter();
        reached = match span {
            Span::Exactly(wanted) => {
                starts.filter(|at| text[*at..].starts_with(wanted)).map(|at| at + wanted.len()).collect()
            }
            Span::Anything => std::iter::once(first).chain(ends_from(text, first)).collect(),
            Span::Within(value) => starts.flat_map(|start| piece_ends(text, start, value)).collect(),
        };
        reached.sort_unstable();
        reached.dedup();
    }
    reached.last() == Some(&text.len())
}

/// The offset after each character from `start` on.
fn ends_from(text: &str, start: usize) -> impl Iterator<Item = usize> {
    text[start..].char_indices().map(move |(at, c)| start + at + c.len_utf8())
}

/// Where a piece of `value` that begins at `start` can end. A piece has four bytes of letters, or all that there are.
fn piece_ends(text: &str, start: usize, value: &str) -> impl Iterator<Item = usize> {
    ends_from(text, start)
        .map(move |end| (end, letters(&text[start..end])))
        .take_while(|(_, piece)| value.contains(piece))
        .filter(|(_, piece)| !piece.is_empty() && piece.len() >= value.len().min(4))
        .map(|(end, _)| end)
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_match_values_and_nothing_else() {
        let values = Values::from([("item".to_owned(), "Buy  oat milk".to_owned())]);
        let matches = |template: &str, text| Template(template.to_owned()).matches(text, &values);
        assert!(matches("Delete {{item}}", "delete buy oat milk"));
        assert!(!matches("Delete {{item}}", "Delete buy oat milk too"));
        assert!(matches("/notes/{{~item}}", "/notes/buy-oat"));
        assert!(!matches("/notes/{{~item}}", "/notes/sell-oat"));
        assert!(!matches("{{unset}}", ""));
    }

    proptest::proptest! {
        #[test]
        fn a_pages_own_braces_stay_text(text in "[{}~*(a]{0,12}") {
            let values = Values::from([("a".to_owned(), "secret".to_owned())]);
            assert_eq!(Template::literal(&text).fill(&values), text);
        }
    }
}
