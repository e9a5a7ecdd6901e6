//! Turns live text into text that may be stored.

#[cfg(test)]
mod tests;
mod typed;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use self::typed::{SHORT, Standing, Typed};
use super::slots::Slots;
use super::{address, field, naming, query, target};
use crate::model::{
    Effect, FieldKind, Location, Part, Place, Scene, Step, Template, Values, collapse_spaces, letters, lower, words,
};

/// Bounds memory on pages whose text never stops changing. Past it, text merely counts as new.
const REMEMBERED_TEXTS: usize = 200_000;

/// Knows what was typed, in memory only.
#[derive(Default)]
pub struct Redactor {
    typed: Vec<Typed>,
    /// Each text, word and start of a path that has been on the screen, with how many values had been typed by then.
    seen: HashMap<String, usize>,
}

impl Redactor {
    /// For a replay. `kind_of` says what each variable holds.
    pub fn knowing(values: &Values, kind_of: impl Fn(&str) -> FieldKind) -> Self {
        let mut redactor = Self::default();
        for (name, value) in values {
            redactor.learn(Some(name), value, kind_of(name));
        }
        redactor
    }

    /// Notes what a variable holds now. What it held before stays hidden too.
    pub fn learn(&mut self, variable: Option<&str>, value: &str, kind: FieldKind) {
        if variable.is_none() && self.typed.iter().any(|typed| typed.value == value && typed.kind >= kind) {
            return;
        }
        let new = Typed::new(variable, value, kind, Standing::Value);
        match self.typed.iter_mut().rfind(|typed| typed.variable == new.variable && typed.standing == Standing::Value) {
            Some(last) if kind == FieldKind::Choice => *last = new,
            Some(last) if letters(value).starts_with(&letters(&last.value)) && kind >= last.kind => *last = new,
            Some(last) => {
                last.standing = Standing::Draft;
                self.typed.push(new);
            }
            None => self.typed.push(new),
        }
    }

    /// Notes the label of an item that was dragged, or dropped beside.
    pub fn learn_item(&mut self, variable: &str, label: &str) {
        self.typed.push(Typed::new(Some(variable), label, FieldKind::Choice, Standing::Item));
    }

    pub fn learn_from_address(&mut self, variable: &str, value: &str, kind: FieldKind) {
        self.typed.push(Typed::new(Some(variable), value, kind, Standing::InAddress));
    }

    /// Whether the user has typed this variable's value into a field.
    pub fn was_typed(&self, variable: &str) -> bool {
        self.current().any(|(name, typed)| {
            name == variable && typed.standing == Standing::Value && typed.kind != FieldKind::Choice
        })
    }

    /// Notes the label of a suggestion for what a variable holds.
    pub fn learn_completion(&mut self, variable: &str, label: &str) {
        let is_known = self.typed.iter().any(|typed| typed.spellings.text == lower(&collapse_spaces(label)));
        if !is_known && !target::is_no_suggestion(label) {
            self.typed.push(Typed::new(Some(variable), label, FieldKind::Text, Standing::Completion));
        }
    }

    fn current(&self) -> impl DoubleEndedIterator<Item = (&str, &Typed)> {
        let current =
            self.typed.iter().filter(|typed| !matches!(typed.standing, Standing::Draft | Standing::Completion));
        current.filter_map(|typed| Some((typed.variable.as_deref()?, typed)))
    }

    /// What each variable holds now.
    pub fn values(&self) -> Values {
        self.current().map(|(name, typed)| (name.to_owned(), typed.value.clone())).collect()
    }

    /// The variable that holds just what an entry of a query does.
    /// A short value is in many entries by chance, so it counts only under its own `key`.
    pub fn variable_holding(&self, key: &str, value: &str) -> Option<&str> {
        let is_telling = |name: &str, typed: &Typed| {
            let is_common = typed.spellings.is_figure() || typed.standing == Standing::InAddress;
            value.len() >= SHORT || !is_common || naming::from_code(key).is_some_and(|key| key == name)
        };
        self.current()
            .rfind(|(name, typed)| typed.value.trim() == value.trim() && is_telling(name, typed))
            .map(|(name, _)| name)
    }

    /// The variable that already holds this secret, as when a password is typed twice or shown in another field.
    pub fn secret_variable(&self, value: &str) -> Option<&str> {
        let text = lower(&collapse_spaces(value));
        let mut secrets =
            self.typed.iter().filter(|typed| typed.kind.is_secret() && typed.spellings.text.len() >= SHORT);
        secrets.find(|typed| text.contains(&typed.spellings.text))?.variable.as_deref()
    }

    /// Whether the row that has this variable's value is the one meant, whatever its other cells say. A status or an
    /// amount stands in many rows, so it is that only in a row that is alone.
    pub fn can_name_a_row(&self, variable: &str, is_alone: bool) -> bool {
        self.current().any(|(name, typed)| {
            let is_shared = typed.spellings.is_figure() && typed.kind != FieldKind::Search && !is_alone;
            name == variable && (typed.standing == Standing::Item || (typed.kind != FieldKind::Choice && !is_shared))
        })
    }

    /// The text as a result of what was last searched for, if it has that in it and more.
    pub fn search_result(&self, text: &str) -> Option<Template> {
        let (name, typed) = self.current().rfind(|(_, typed)| typed.kind == FieldKind::Search)?;
        let (text, value) = (lower(&collapse_spaces(text)), &typed.spellings.text);
        (value.len() > 2 && text != *value && text.contains(value)).then(|| Template::of([Part::Containing(name)]))
    }

    /// Notes what is on the screen: text that was there before a value was typed did not come from it.
    pub fn observe(&mut self, scene: &Scene) {
        for node in scene.nodes.iter().filter(|node| !node.value().is_empty()) {
            if field::kind(node, "").is_secret() {
                self.learn(None, node.value(), FieldKind::Password);
            }
        }
        // A code is often spread over boxes of one character.
        let boxes =
            scene.nodes.iter().filter(|node| node.value().len() == 1 && field::kind(node, "") == FieldKind::Code);
        let code: String = boxes.map(|node| node.value()).collect();
        if code.len() >= SHORT {
            self.learn(None, &code, FieldKind::Password);
        }
        let path = address::split(&scene.place.url).unwrap_or_default().1;
        for (end, _) in path.match_indices('/').chain([(path.len(), "")]) {
            self.note_seen(&path[..end]);
        }
        // An option that is then picked is the variable's from there on.
        let lasting = scene.nodes.iter().filter(|node| node.choice.is_empty());
        for text in lasting.flat_map(|node| [&node.name, &node.group]).chain([&scene.place.title]) {
            let text = collapse_spaces(text);
            if self.note_seen(&text) {
                for word in words(&text) {
                    self.note_seen(&word_key(&text[word]));
                }
            }
        }
    }

    /// Says whether it is new.
    fn note_seen(&mut self, text: &str) -> bool {
        let is_new = self.seen.len() < REMEMBERED_TEXTS && !self.seen.contains_key(text);
        if is_new {
            self.seen.insert(text.to_owned(), self.typed.len());
        }
        is_new
    }

    /// Whether it first came on the screen after the value with this place in the order was typed.
    fn is_newer(&self, text: &str, order: usize) -> bool {
        self.seen.get(text).is_none_or(|first| *first > order)
    }

    /// Whether a site's data holds typed text, or a piece of it, in any of the usual encodings.
    pub fn holds_typed_text(&self, data: &str, secrets_only: bool) -> bool {
        let counts = |typed: &&Typed| typed.kind.is_secret() || (!secrets_only && typed.kind != FieldKind::Choice);
        let typed: Vec<_> = self.typed.iter().filter(counts).collect();
        let mut forms = super::stored::decoded_forms(data).into_iter().map(|text| lower(&text));
        forms.any(|text| typed.iter().any(|typed| typed.occurs_in(&text)))
    }

    fn redact<'a>(&'a self, text: &str, mut slots: Slots<'a>) -> Template {
        let lowered = lower(text);
        // The longest first, so that a value which holds another is not cut up by it.
        let mut typed: Vec<_> =
            self.typed.iter().enumerate().filter(|(_, typed)| !typed.spellings.text.is_empty()).collect();
        typed.sort_by_key(|(order, typed)| {
            (
                typed.standing == Standing::Draft,
                typed.variable.is_none(),
                Reverse(typed.spellings.text.len()),
                Reverse(*order),
            )
        });

        // Whole values first, then pieces of them, then secrets that nobody typed.
        for (order, typed) in &typed {
            let start = self.older_start(text, *order);
            for (range, is_exact) in typed.wholes_in(&lowered, self.is_newer(text, *order)) {
                if range.start >= start {
                    slots.claim(range, typed.part(is_exact));
                }
            }
        }
        for (order, typed) in
            typed.iter().filter(|(order, typed)| self.is_newer(text, *order) && typed.kind != FieldKind::Choice)
        {
            let start = self.older_start(text, *order);
            let is_new_word = |word: &str| self.is_newer(&word_key(word), *order);
            for range in typed.pieces_in(&lowered, is_new_word).into_iter().filter(|range| range.start >= start) {
                slots.claim_rest(range, typed.part(false));
            }
        }
        let secrets = wb_source::secrets::find(text).into_iter().map(|finding| finding.range);
        for range in secrets.chain(field::card_numbers(text)).chain(field::codes(text)) {
            slots.claim_rest(range, Part::Anything);
        }
        slots.apply(text)
    }

    /// How much of a path had been visited before the value was typed. The user `admin` is not in `/admin/users`.
    fn older_start(&self, text: &str, order: usize) -> usize {
        let ends = text.match_indices('/').map(|(end, _)| end).chain([text.len()]);
        ends.filter(|end| text.starts_with('/') && !self.is_newer(&text[..*end], order)).max().unwrap_or(0)
    }

    /// Takes out of an earlier step what has been typed since, as when a name in a list is then searched for. What its
    /// target is called stays, because the step needs it.
    pub fn scrub(&self, step: &mut Step) {
        let is_typed = |text: &Template| {
            let fixed = lower(&text.fixed_text());
            let mut typed =
                self.typed.iter().filter(|typed| typed.standing <= Standing::Value && typed.kind != FieldKind::Choice);
            typed.any(|typed| !typed.wholes_in(&fixed, false).is_empty())
        };
        step.effects.retain(|effect| {
            matches!(effect, Effect::Page { .. } | Effect::Address { .. }) || !effect.text().is_some_and(is_typed)
        });
        let near = step.target.iter_mut().flat_map(|target| target.near.iter_mut().flatten());
        for text in
            near.chain([&mut step.location.title]).filter(|text| !text.as_str().starts_with('/') && is_typed(text))
        {
            *text = Template::anything();
        }
    }

    pub fn url(&self, raw: &str) -> Template {
        let Some((origin, path)) = address::split(raw) else { return Template::default() };
        let path = self.text(&path);
        Template::of([Part::Literal(&origin)].into_iter().chain(path.parts()))
    }

    /// The query and the fragment, with the variable that holds each value, or else anything in its place.
    pub fn query(&self, url: &str) -> Template {
        let is_page = address::split(url).is_some();
        query::template(if is_page { url } else { "" }, |entry| {
            self.variable_holding(entry.key, &entry.value).map(str::to_owned)
        })
    }

    pub fn location(&self, place: &Place) -> Location {
        Location {
            app: collapse_spaces(&place.app),
            tab: place.tab,
            url: self.url(&place.url),
            query: self.query(&place.url),
            title: self.text(&place.title),
        }
    }

    /// Any text from the screen. It may quote a URL, as the title of an untitled page and the name of a bare link do.
    pub fn text(&self, raw: &str) -> Template {
        static QUOTED: LazyLock<regex::Regex> =
            LazyLock::new(|| crate::pattern(r"(?:://([^\s/@]+@))|(?:[\w\]]/[^\s?#]*([?#]\S+))"));
        static ENCODED: LazyLock<regex::Regex> =
            LazyLock::new(|| crate::pattern(r"[\w.+=-]*(?:%[0-9A-Fa-f]{2}|&#?\w+;)[\w.+=%&#;-]*|[A-Za-z0-9+_=-]{12,}"));
        let raw = collapse_spaces(raw);
        let mut slots = Slots::default();
        for private in QUOTED.captures_iter(&raw).filter_map(|groups| groups.get(1).or(groups.get(2))) {
            slots.claim(private.range(), Part::Anything);
        }
        // An id or a link may hold a value in percent-encoding, Base64 or hexadecimal.
        for run in ENCODED.find_iter(&raw).filter(|_| !self.typed.is_empty()) {
            let is_plain =
                !run.as_str().contains('%') && self.typed.iter().any(|typed| typed.occurs_in(&lower(run.as_str())));
            if !is_plain && self.holds_typed_text(run.as_str(), false) {
                slots.claim(run.range(), Part::Anything);
            }
        }
        self.redact(&raw, slots)
    }
}

/// A word among the texts that have been seen. No text begins with a space.
fn word_key(word: &str) -> String {
    format!(" {}", letters(word))
}
