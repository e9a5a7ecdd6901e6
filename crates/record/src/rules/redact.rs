//! Turns live text into text that may be stored.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use super::{address, field};
use crate::model::{FieldKind, Location, Part, Place, Scene, Template, Values, collapse_spaces, letters};

/// A shorter value is replaced only as a word of its own, and only in text that is new since it was typed.
const SHORT: usize = 4;
/// How many bytes of a value's letters make a piece that is worth hiding: of ordinary text, and of a secret.
const PIECE: usize = 8;
const SECRET_PIECE: usize = 4;
/// Bounds memory on pages whose text never stops changing. Past it, text merely counts as new.
const REMEMBERED_TEXTS: usize = 200_000;

/// Knows what was typed, in memory only.
#[derive(Default)]
pub struct Redactor {
    typed: Vec<Typed>,
    /// Each text that has been on the screen, with how many values had been typed when it first was.
    seen: HashMap<String, usize>,
}

struct Typed {
    /// `None` for text that is only to be hidden.
    variable: Option<String>,
    /// It was typed and then changed, so it is no longer the variable's value.
    draft: bool,
    secret: bool,
    text: String,
    letters: String,
}

impl Redactor {
    pub fn knowing(values: &Values) -> Self {
        let mut redactor = Self::default();
        for (name, value) in values {
            redactor.learn(Some(name), value, true);
        }
        redactor
    }

    /// Notes what a variable holds now. What it held before stays hidden too.
    pub fn learn(&mut self, variable: Option<&str>, value: &str, secret: bool) {
        let text = lower(&collapse_spaces(value));
        if variable.is_none() && self.typed.iter().any(|typed| typed.text == text && typed.secret >= secret) {
            return;
        }
        let new = Typed { variable: variable.map(str::to_owned), draft: false, secret, letters: letters(&text), text };
        match self.typed.iter_mut().rfind(|typed| typed.variable == new.variable) {
            Some(last) if new.text.starts_with(&last.text) && new.secret >= last.secret => *last = new,
            Some(last) => {
                last.draft = true;
                self.typed.push(new);
            }
            None => self.typed.push(new),
        }
    }

    /// The variable that already holds this secret, as when a password is typed twice or shown in another field.
    pub fn secret_variable(&self, value: &str) -> Option<&str> {
        let text = lower(&collapse_spaces(value));
        let mut secrets = self.typed.iter().filter(|typed| typed.secret && typed.text.len() >= SHORT);
        secrets.find(|typed| text.contains(&typed.text))?.variable.as_deref()
    }

    /// Notes what is on the screen: text that was there before a value was typed did not come from it.
    pub fn observe(&mut self, scene: &Scene) {
        for node in scene.nodes.iter().filter(|node| !node.value().is_empty()) {
            if field::kind(node, "").is_secret() {
                self.learn(None, node.value(), true);
            }
        }
        // A code is often spread over boxes of one character.
        let boxes =
            scene.nodes.iter().filter(|node| node.value().len() == 1 && field::kind(node, "") == FieldKind::Code);
        let code: String = boxes.map(|node| node.value()).collect();
        if code.len() >= SHORT {
            self.learn(None, &code, true);
        }
        let path = address::split(&scene.place.url).unwrap_or_default().1;
        let texts = scene.nodes.iter().flat_map(|node| [&node.name, &node.group]).chain([&scene.place.title, &path]);
        for text in texts {
            if self.seen.len() < REMEMBERED_TEXTS {
                self.seen.entry(collapse_spaces(text)).or_insert(self.typed.len());
            }
        }
    }

    /// Whether a site's data holds typed text, or a piece of it, in any of the usual encodings.
    pub fn holds_typed_text(&self, data: &str, secrets_only: bool) -> bool {
        let typed: Vec<_> = self.typed.iter().filter(|typed| typed.secret || !secrets_only).collect();
        let mut forms = super::stored::decoded_forms(data).into_iter().map(|text| lower(&text));
        forms.any(|text| typed.iter().any(|typed| typed.occurs_in(&text)))
    }

    fn redact<'a>(&'a self, text: &str, mut slots: Slots<'a>) -> Template {
        let lowered = lower(text);
        let first_seen = self.seen.get(text).copied().unwrap_or(usize::MAX);
        // The longest first, so that a value which holds another is not cut up by it.
        let mut typed: Vec<_> = self.typed.iter().enumerate().filter(|(_, typed)| !typed.text.is_empty()).collect();
        typed.sort_by_key(|(order, typed)| {
            (typed.draft, typed.variable.is_none(), Reverse(typed.text.len()), Reverse(*order))
        });

        // Whole values first, then pieces of them, then secrets that nobody typed.
        for (order, typed) in &typed {
            for (at, found) in lowered.match_indices(&typed.text) {
                let range = at..at + found.len();
                let is_new = first_seen > *order;
                let is_long = found.len() >= SHORT;
                if is_long && (is_new || !typed.draft) || is_new && !typed.draft && is_word(text, &range) {
                    slots.claim(range, typed.part(true));
                }
            }
        }
        for (_, typed) in typed.iter().filter(|(order, _)| first_seen > *order) {
            for range in pieces(&lowered, &typed.letters, if typed.secret { SECRET_PIECE } else { PIECE }) {
                slots.claim_rest(range, typed.part(false));
            }
        }
        let secrets = wb_source::secrets::find(text).into_iter().map(|finding| finding.range);
        for range in secrets.chain(field::card_numbers(text)).chain(field::codes(text)) {
            slots.claim_rest(range, Part::Anything);
        }
        slots.apply(text)
    }

    pub fn url(&self, raw: &str) -> Template {
        let Some((origin, path)) = address::split(raw) else { return Template::default() };
        let path = self.text(&path);
        Template::of([Part::Literal(&origin)].into_iter().chain(path.parts()))
    }

    pub fn location(&self, place: &Place) -> Location {
        Location {
            app: collapse_spaces(&place.app),
            tab: place.tab,
            url: self.url(&place.url),
            title: self.text(&place.title),
        }
    }

    /// Any text from the screen. It may quote a URL, as the title of an untitled page and the name of a bare link do.
    pub fn text(&self, raw: &str) -> Template {
        static QUOTED: LazyLock<regex::Regex> =
            LazyLock::new(|| crate::pattern(r"(?:://([^\s/@]+@))|(?:[\w\]]/[^\s?#]*([?#]\S+))"));
        let raw = collapse_spaces(raw);
        let mut slots = Slots::default();
        for private in QUOTED.captures_iter(&raw).filter_map(|groups| groups.get(1).or(groups.get(2))) {
            slots.claim(private.range(), Part::Anything);
        }
        self.redact(&raw, slots)
    }
}

impl Typed {
    /// Whether lower-case text holds this, or a long enough piece of it.
    fn occurs_in(&self, text: &str) -> bool {
        match self.letters.len() {
            // A card's security code is this short, so such a secret counts, but only as a whole word.
            3 if self.secret => text.split(|c: char| !c.is_alphanumeric()).any(|word| word == self.letters),
            ..SHORT => false,
            _ => !pieces(text, &self.letters, PIECE).is_empty(),
        }
    }

    fn part(&self, whole: bool) -> Part<'_> {
        match &self.variable {
            Some(name) if whole && !self.draft => Part::Whole(name),
            Some(name) => Part::Piece(name),
            None => Part::Anything,
        }
    }
}

/// The ranges of a text that will be replaced, each with its slot. They never overlap.
#[derive(Default)]
struct Slots<'a>(Vec<(Range<usize>, Part<'a>)>);

impl<'a> Slots<'a> {
    fn claim(&mut self, range: Range<usize>, part: Part<'a>) {
        if self.0.iter().all(|(taken, _)| taken.end <= range.start || range.end <= taken.start) {
            self.0.push((range, part));
            self.0.sort_by_key(|(range, _)| range.start);
        }
    }

    /// Claims whatever of the range is still free.
    fn claim_rest(&mut self, range: Range<usize>, part: Part<'a>) {
        let mut start = range.start;
        let taken: Vec<_> = self.0.iter().map(|(taken, _)| taken.clone()).collect();
        for taken in taken.into_iter().chain(std::iter::once(range.end..range.end)) {
            let end = taken.start.min(range.end);
            if start < end {
                self.claim(start..end, part);
            }
            start = start.max(taken.end);
        }
    }

    fn apply(self, text: &str) -> Template {
        let mut parts = Vec::new();
        let mut done = 0;
        for (range, part) in self.0 {
            parts.extend([Part::Literal(&text[done..range.start]), part]);
            done = range.end;
        }
        parts.push(Part::Literal(&text[done..]));
        Template::of(parts)
    }
}

/// Lower case with every character at its old offset.
fn lower(text: &str) -> String {
    text.chars().map(|c| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8()).unwrap_or(c)).collect()
}

fn is_word(text: &str, range: &Range<usize>) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    !text[..range.start].ends_with(joins) && !text[range.end..].starts_with(joins)
}

/// Where the text has a run of the value's letters: cut short, spaced out or made into a slug.
fn pieces(text: &str, value: &str, least: usize) -> Vec<Range<usize>> {
    let least = least.min(value.len()).max(SHORT);
    let characters: Vec<_> = text.char_indices().filter(|(_, c)| c.is_alphanumeric()).collect();
    let starts: HashSet<char> = value.chars().collect();
    let mut found = Vec::new();
    let mut index = 0;
    while index < characters.len() {
        let mut run = String::new();
        let grows = |(_, c): &&(usize, char)| {
            run.extend(c.to_lowercase());
            c.to_lowercase().all(|c| starts.contains(&c)) && value.contains(&run)
        };
        let matched: Vec<_> = characters[index..].iter().take_while(grows).collect();
        match matched.last() {
            Some((at, last)) if matched.iter().map(|(_, c)| c.len_utf8()).sum::<usize>() >= least => {
                found.push(characters[index].0..at + last.len_utf8());
                index += matched.len();
            }
            _ => index += 1,
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Node;

    fn after_typing(values: &[&str]) -> Redactor {
        let mut redactor = Redactor::default();
        redactor.observe(&Scene { nodes: vec![Node::new("button", "Add 2 more")], ..Scene::default() });
        for value in values {
            redactor.learn(Some("note"), value, false);
        }
        redactor
    }

    #[test]
    fn typed_text_is_replaced_however_the_app_spells_it() {
        let redactor = after_typing(&["Call Dr", "Call Dr. Okonkwo!"]);
        assert_eq!(redactor.text("Delete CALL DR.  OKONKWO!").as_str(), "Delete {{note}}");
        assert_eq!(redactor.text("Call Dr. Okon…").as_str(), "{{~note}}…");
        assert_eq!(redactor.url("http://a.test/n/call-dr-okonkwo?x").as_str(), "http://a.test/n/{{~note}}");
    }

    #[test]
    fn text_that_was_typed_and_deleted_stays_hidden() {
        assert_eq!(
            after_typing(&["wrong window", "", "hello"]).text("Draft: wrong window").as_str(),
            "Draft: {{~note}}"
        );
    }

    #[test]
    fn a_short_value_leaves_older_labels_alone() {
        let redactor = after_typing(&["2"]);
        assert_eq!(redactor.text("Add 2 more").as_str(), "Add 2 more");
        assert_eq!(redactor.text("2 of 25").as_str(), "{{note}} of 25");
    }

    #[test]
    fn secrets_that_nobody_typed_go_too() {
        let redactor = Redactor::default();
        assert_eq!(redactor.text("Visa 4242-4242-4242-4242").as_str(), "Visa {{*}}");
        let title = redactor.text("https://me:pw@a.test/reset?token=abc");
        assert!(!title.as_str().contains("pw") && !title.as_str().contains("abc"), "{title}");
    }

    #[test]
    fn a_sites_data_is_tainted_in_any_encoding() {
        let redactor = after_typing(&["买牛奶 for Imogen"]);
        let tainted = [
            "q=%E4%B9%B0%E7%89%9B%E5%A5%B6",
            r#"{"note":"\u4e70\u725b\u5976"}"#,
            "eyJhbGciOiJub25lIn0.eyJzdWIiOiJmb3IgSW1vZ2VuIn0.c2ln",
            "v1_Zm9yJTIwSW1vZ2Vu",
            "666f7220496d6f67656e",
        ];
        assert_eq!(tainted.map(|data| redactor.holds_typed_text(data, false)), [true; 5]);
        assert!(!redactor.holds_typed_text(tainted[2], true));
        assert!(!redactor.holds_typed_text("eyJhbGciOiJub25lIn0.eyJzdWIiOiI0MiJ9.c2ln", false));
    }

    proptest::proptest! {
        #[test]
        fn a_value_never_survives(before in "\\PC{0,12}", value in "[b-dİßé中文 ]{0,6}[b-d中]{4}", after in "\\PC{0,12}") {
            let text = format!("{before}{value}{after}");
            let redacted = after_typing(&[&value]).text(&text);
            assert!(!redacted.fixed_text().contains(value.trim()), "{redacted}");
        }
    }
}
