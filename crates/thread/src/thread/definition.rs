//! THREAD.yaml, read as people type it.

use serde_json::{Map, Value};

use crate::Slug;

/// What the file says. Anything may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Definition {
    pub name: Option<String>,
    pub status: Option<String>,
    pub goal: Option<String>,
    pub scope: Option<String>,
    pub core_question: Option<String>,
    pub brief_hints: Option<String>,
    pub related: Vec<Slug>,
    pub pinned: Option<bool>,
}

impl Definition {
    /// Text that is not YAML, as with a colon in an unquoted goal, is read line by line, and the flaw comes back too.
    pub fn parse(text: &str) -> (Self, Option<String>) {
        let (fields, flaw) = match serde_saphyr::from_str::<Option<Map<String, Value>>>(text) {
            Ok(fields) => (Some(fields.unwrap_or_default()), None),
            Err(error) => (None, error.to_string().lines().next().map(str::to_owned)),
        };
        let get = |key: &str| {
            let value = match fields.as_ref().map(|fields| fields.get(key)) {
                None => as_typed(text, key)?,
                // YAML reads `name: 1.10` as a number and `name: No` as a boolean, but whoever typed them meant text.
                Some(Some(scalar @ (Value::Number(_) | Value::Bool(_)))) => as_typed(text, key)
                    .and_then(|typed| typed.split_whitespace().next().map(str::to_owned))
                    .unwrap_or_else(|| scalar.to_string()),
                Some(value) => flatten(value?),
            };
            Some(value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let related = get("related_threads").unwrap_or_default();
        let related = related.split([',', '\n']).map(|slug| slug.trim_matches([' ', '[', ']', '-', '"', '\'']));
        let definition = Self {
            name: get("name").or_else(|| get("title")),
            status: get("status"),
            goal: get("description").or_else(|| get("goal")),
            scope: get("scope"),
            core_question: get("core_question"),
            brief_hints: get("brief_hints"),
            related: related.filter_map(|slug| slug.parse().ok()).collect(),
            pinned: get("pinned").map(|word| means_yes(&word)),
        };
        (definition, flaw)
    }
}

pub(super) fn means_yes(word: &str) -> bool {
    ["true", "yes", "y", "1"].iter().any(|yes| word.eq_ignore_ascii_case(yes))
}

fn flatten(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flatten).collect::<Vec<_>>().join("\n"),
        Value::Object(pairs) => {
            pairs.iter().map(|(key, value)| format!("{key}: {}", flatten(value))).collect::<Vec<_>>().join("\n")
        }
        scalar => scalar.to_string(),
    }
}

/// What follows the last `key:` at the start of a line, with the indented lines below it.
fn as_typed(text: &str, key: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let (at, first) =
        lines.iter().enumerate().rev().find_map(|(at, line)| {
            Some((at, line.strip_prefix(key)?.trim_start().strip_prefix([':', '：'])?.trim()))
        })?;
    let unquoted = ['"', '\''].into_iter().find_map(|quote| first.strip_prefix(quote)?.strip_suffix(quote));
    let first = if matches!(first, "|" | "|-" | ">" | ">-") { "" } else { unquoted.unwrap_or(first) };
    let below = lines[at + 1..].iter().take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-']));
    Some(std::iter::once(first).chain(below.map(|line| line.trim())).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn related(definition: &Definition) -> Vec<&str> {
        definition.related.iter().map(Slug::as_str).collect()
    }

    #[test]
    fn other_words_and_types_mean_what_was_meant() {
        let text =
            "title: 1.10 # version\ngoal: old\ndescription: [one, two]\npinned: 'Y'\nrelated_threads: a, ../b\nx: 1";
        let (definition, flaw) = Definition::parse(text);
        assert_eq!((definition.name.as_deref(), definition.goal.as_deref()), (Some("1.10"), Some("one\ntwo")));
        assert_eq!((definition.pinned, related(&definition), flaw), (Some(true), vec!["a"], None));
        assert_eq!(Definition::parse("# nothing yet\n"), (Definition::default(), None));
    }

    #[test]
    fn what_is_not_yaml_is_still_read() {
        let (definition, flaw) = Definition::parse("name：潮\ngoal: Fix: the race\nrelated_threads:\n\t- a\n\t- b\n");
        assert_eq!((definition.name.as_deref(), definition.goal.as_deref()), (Some("潮"), Some("Fix: the race")));
        assert_eq!(related(&definition), ["a", "b"]);
        assert!(flaw.is_some());
    }

    proptest::proptest! {
        #[test]
        fn no_text_panics(text in "(goal|name|pinned|[:：\"'\\[\\]{}&*|>#\\-\t 潮1]|\n){0,30}") {
            Definition::parse(&text);
        }
    }
}
