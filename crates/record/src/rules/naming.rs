//! The names of variables: words joined by underscores, each given out once.

use crate::model::FieldKind;

/// Parts of a field's name in a page's code that say nothing of what it is for.
const FILLERS: [&str; 14] = [
    "id",
    "input",
    "field",
    "txt",
    "fld",
    "form",
    "select",
    "select2",
    "container",
    "ctl",
    "ts",
    "control",
    "box",
    "js",
];
/// What the code of most sites means by these.
const ABBREVIATIONS: [(&str, &str); 8] = [
    ("q", "search"),
    ("s", "search"),
    ("u", "user"),
    ("p", "page"),
    ("op", "operator"),
    ("col", "column"),
    ("qty", "quantity"),
    ("desc", "description"),
];

/// The names that a recording has given out.
#[derive(Default)]
pub struct Names(Vec<String>);

impl Names {
    /// `stem`, or else `stem_2`, `stem_3` and so on.
    pub fn take(&mut self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name =
            std::iter::once(stem.to_owned()).chain(numbered).find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.push(name.clone());
        name
    }
}

/// A label as a name, `what_needs_to_be_done`, unless it has no word in it.
pub fn from_label(label: &str) -> Option<String> {
    let label = label.to_lowercase();
    let words: Vec<_> = label
        .split(|c: char| !c.is_alphabetic() && !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .take(5)
        .collect();
    let has_word =
        words.iter().any(|word| word.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum::<usize>() > 1);
    has_word.then(|| wb_core::text::head(&words.join("_"), 32).trim_end_matches('_').to_owned())
}

/// The same of a name in a page's code, such as `id_dueDate`, `items[0][qty]` or `_filter_column_1`.
pub fn from_code(name: &str) -> Option<String> {
    let spaced: String = name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    let spaced = if name.contains(char::is_lowercase) { spaced.to_lowercase() } else { name.to_lowercase() };
    let all: Vec<_> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| word.contains(char::is_alphabetic)).collect();

    let is_made_up = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let telling: Vec<_> = all
        .iter()
        .copied()
        .filter(|word| (all == ["id"] || !FILLERS.contains(word)) && !is_made_up(word))
        .map(spelled_out)
        .collect();
    from_label(&telling.join(" "))
}

fn spelled_out(word: &str) -> &str {
    ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
}

/// The name of a variable of which nothing else is known.
pub fn of_kind(kind: FieldKind) -> String {
    kind.as_str().replace('-', "_")
}
