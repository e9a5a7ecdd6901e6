use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The values of variables. They are never stored.
pub type Values = BTreeMap<String, String>;

/// Redacted text. `{{name}}` stands for a variable's value, `{{~name}}` for a part or another spelling of it, `{{+name}}`
/// for a text that contains it, `{{#}}` for a count, `{{*}}` for anything, and `{{(}}` for two opening braces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Template(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Literal(&'a str),
    Whole(&'a str),
    Piece(&'a str),
    Containing(&'a str),
    Count,
    Anything,
}

static SLOT: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"\{\{([~+]?\w+|[*#(])\}\}"));

/// Folds white space, and drops the bullets of a password, which give away its length.
pub fn collapse_spaces(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| !word.chars().all(|c| matches!(c, '•' | '●')));
    words.collect::<Vec<_>>().join(" ")
}

impl<'a> Part<'a> {
    pub fn variable(self) -> Option<&'a str> {
        match self {
            Self::Whole(name) | Self::Piece(name) | Self::Containing(name) => Some(name),
            Self::Literal(_) | Self::Count | Self::Anything => None,
        }
    }
}

impl Template {
    pub(crate) fn of<'a>(parts: impl IntoIterator<Item = Part<'a>>) -> Self {
        let spell = |part| match part {
            Part::Literal(text) => text.replace("{{", "{{(}}"),
            Part::Whole(name) => format!("{{{{{name}}}}}"),
            Part::Piece(name) => format!("{{{{~{name}}}}}"),
            Part::Containing(name) => format!("{{{{+{name}}}}}"),
            Part::Count => "{{#}}".to_owned(),
            Part::Anything => "{{*}}".to_owned(),
        };
        Self(parts.into_iter().map(spell).collect())
    }

    pub fn literal(text: &str) -> Self {
        Self::of([Part::Literal(text)])
    }

    /// As a person wrote it, slots and all.
    pub fn written(text: &str) -> Self {
        Self(collapse_spaces(text))
    }

    pub fn variable(name: &str) -> Self {
        Self::of([Part::Whole(name)])
    }

    /// Any text that has this one in it.
    #[must_use]
    pub fn anywhere(&self) -> Self {
        Self::of([Part::Anything].into_iter().chain(self.parts()).chain([Part::Anything]))
    }

    /// With another name for a variable, or with anything in its place.
    #[must_use]
    pub fn replacing(&self, old: &str, new: Option<&str>) -> Self {
        Self::of(self.parts().into_iter().map(|part| match (part, new) {
            _ if part.variable() != Some(old) => part,
            (_, None) => Part::Anything,
            (Part::Piece(_), Some(new)) => Part::Piece(new),
            (Part::Containing(_), Some(new)) => Part::Containing(new),
            (_, Some(new)) => Part::Whole(new),
        }))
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
                "#" => Part::Count,
                "(" => Part::Literal("{{"),
                name if name.starts_with('~') => Part::Piece(&name[1..]),
                name if name.starts_with('+') => Part::Containing(&name[1..]),
                name => Part::Whole(name),
            });
            done = slot.end();
        }
        parts.push(Part::Literal(&self.0[done..]));
        parts.retain(|part| *part != Part::Literal(""));
        parts
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().filter_map(Part::variable)
    }

    pub fn has_variable(&self) -> bool {
        self.variables().next().is_some()
    }

    /// Whether values alone make a text of it, with no slot left open.
    pub fn is_exact(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Part::Literal(_) | Part::Whole(_)))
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
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn a_pages_own_braces_stay_text(text in "[{}~+#*(a]{0,12}") {
            let values = Values::from([("a".to_owned(), "secret".to_owned())]);
            assert_eq!(Template::literal(&text).fill(&values), text);
        }
    }
}
