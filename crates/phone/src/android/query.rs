//! Finds things in a UI tree by their text or id. It looks at every view, also those past the limit on elements.

use wb_core::text::summary;

use super::elements::{UiTree, View, one_line};
use crate::Selector;
use crate::failure::{Failure, Recovery, Result};

impl UiTree {
    /// Whether some view's text holds these words. A password's never does.
    pub fn shows(&self, words: &str) -> bool {
        let words = one_line(words);
        self.views.iter().flat_map(|view| &view.names).any(|name| holds_words(name, &words))
    }

    /// The one enabled view that a tap is meant for.
    pub fn tap_target(&self, selector: &Selector) -> Result<&View> {
        let mut found = self.matching(selector);
        // A page's title is no rival to the button of the same name, and no substitute if that is disabled.
        if found.iter().any(|view| view.control.is_some()) {
            found.retain(|view| view.control.is_some());
        }
        only_enabled(found, selector, "element")
    }

    /// The one enabled text field that `selector` names, or else the one with the focus.
    pub fn field(&self, selector: Option<&Selector>) -> Result<&View> {
        let Some(selector) = selector else {
            return self.focused_field().ok_or_else(|| {
                no_target("no text field has the focus").with_hint("observe with elements, and name the field")
            });
        };
        let controls = self.matching(selector).into_iter().filter_map(|view| self.control_of(view));
        only_enabled(controls.filter(|view| view.field.is_some()).collect(), selector, "text field")
    }

    pub fn focused_field(&self) -> Option<&View> {
        self.fields().find(|view| view.focused && view.enabled)
    }

    pub fn fields(&self) -> impl Iterator<Item = &View> {
        self.views.iter().filter(|view| view.field.is_some())
    }

    /// The bounds of the largest view that scrolls.
    pub fn scrolling_area(&self) -> Option<[u32; 4]> {
        let areas = self.views.iter().filter(|view| view.scrolls && view.enabled).map(|view| view.bounds);
        areas.max_by_key(|[left, top, right, bottom]| (right - left) * (bottom - top))
    }

    /// The bounds of the controls that a tap on `target` must keep clear of, disabled ones included.
    pub fn other_controls(&self, target: &View) -> Vec<[u32; 4]> {
        let others = self.views.iter().filter(|view| view.is_control() && view.control != target.control);
        others.map(|view| view.bounds).collect()
    }

    fn control_of(&self, view: &View) -> Option<&View> {
        let at = self.views.binary_search_by_key(&view.control?, |other| other.node).ok()?;
        self.views.get(at)
    }

    fn matching(&self, selector: &Selector) -> Vec<&View> {
        let filter = |fits: &dyn Fn(&View) -> bool| self.views.iter().filter(|view| fits(view)).collect::<Vec<_>>();
        let listed_as = |fits: &dyn Fn(&crate::Element) -> bool| {
            filter(&|view| view.number.and_then(|number| self.elements.get(number - 1)).is_some_and(fits))
        };
        match selector {
            Selector::Number(number) => listed_as(&|element| element.number == *number),
            Selector::Id(id) => filter(&|view| view.id.as_deref().is_some_and(|full| is_same_id(full, id))),
            Selector::Text(text) => {
                let text = one_line(text);
                match filter(&|view| view.names.contains(&text)) {
                    // A row's label joins the texts of its children.
                    none if none.is_empty() => listed_as(&|element| element.label == text),
                    found => found,
                }
            }
        }
    }
}

/// Several views of one control are one match, of which the innermost is taken.
fn only_enabled<'a>(found: Vec<&'a View>, selector: &Selector, what: &str) -> Result<&'a View> {
    let has_any = !found.is_empty();
    let mut enabled: Vec<_> = found.into_iter().rev().filter(|view| view.enabled).collect();
    enabled.sort_by_key(|view| view.control.unwrap_or(view.node));
    enabled.dedup_by_key(|view| view.control.unwrap_or(view.node));
    let named = match selector {
        Selector::Number(number) => format!("the number {number}"),
        Selector::Id(id) => format!("the id `{}`", summary(id, 80)),
        Selector::Text(text) => format!("the text `{}`", summary(text, 80)),
    };
    match enabled[..] {
        [only] => Ok(only),
        [] if has_any => Err(no_target(format!("the {what} with {named} is disabled"))
            .with_hint("observe with elements, and see what the app still needs")),
        [] => Err(no_target(format!("no {what} on the screen has {named}"))
            .with_hint("observe with elements; a text must match whole, and in the same case")),
        _ => Err(no_target(format!("{} enabled {what}s have {named}", enabled.len()))
            .with_hint("observe with elements, and choose one by its number")),
    }
}

/// The observation is used up by now, so the caller needs a new one.
fn no_target(message: impl std::fmt::Display) -> Failure {
    Failure::invalid(message).with_recovery(Recovery::Observe)
}

/// `paid` is not in `Unpaid`, nor `42` in `42.50`. Only ASCII words are kept whole, because other scripts may have no spaces.
fn holds_words(text: &str, words: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let is_digit = |c: char| c.is_ascii_digit();
    let joins = |before: &str, after: &str| {
        let digits_meet = |before: &str, after: &str| before.ends_with(is_digit) && after.starts_with(is_digit);
        (before.ends_with(is_word) && after.starts_with(is_word))
            || after.strip_prefix(['.', ',']).is_some_and(|after| digits_meet(before, after))
            || before.strip_suffix(['.', ',']).is_some_and(|before| digits_meet(before, after))
    };
    text.match_indices(words).any(|(at, _)| !joins(&text[..at], words) && !joins(words, &text[at + words.len()..]))
}

/// An id may be given without its `package:id/`.
fn is_same_id(full: &str, given: &str) -> bool {
    full == given || full.split_once(":id/").is_some_and(|(_, short)| short == given)
}
