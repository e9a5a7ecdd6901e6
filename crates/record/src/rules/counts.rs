//! What in a text changes from day to day without making it another thing: counts, ages and time stamps.

use std::sync::LazyLock;

use regex::Regex;

use super::slots::Slots;
use crate::model::{Part, Template};
use crate::pattern;

static RELATIVE_TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\bago\b|^(just |right )?now$|^(yesterday|last (week|month|year))$|(秒|分钟|小时|天)前$|^刚刚$")
});
static TIME_STAMP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(last|updated|modified|edited|\w*saved|generated|as of)\b.*\d|\d:\d\d:\d\d|\d ?ms\b")
});
/// The group is the count. A number after a singular, as in “Invoice 17”, is a name and no count.
static COUNTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let number = r"([0-9]+(?:[.,][0-9]+)*)";
    [
        format!(r"(?:^|[(·,:–-] ?|\b(?i:of|all|to|and|has|have|found|showing|total) ){number} (?:\p{{Ll}}|\p{{Lu}}\p{{Ll}}+(?:s|ed)\b|Open\b|[KMG]i?B\b)"),
        format!(r"\({number}\)"),
        format!(r"(?:\p{{L}}{{2}}[^siu\W]s|\b(?i:of|total|count|unread|inbox|open|closed|selected)):? ?{number}$"),
        format!(r"{number} ?[个条项件]"),
    ]
    .map(|source| pattern(&source))
});
static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(\d{4}-\d\d-\d\d[ T])?\b\d\d?:\d\d(:\d\d)?(\s?[ap]\.?m\b\.?)?"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[.,][0-9]+)*"));

pub fn is_relative_time(text: &str) -> bool {
    RELATIVE_TIME.is_match(text)
}

pub fn is_time_stamp(text: &str) -> bool {
    TIME_STAMP.is_match(text)
}

pub fn has_number(text: &str) -> bool {
    NUMBER.is_match(text)
}

fn with_slots(text: &Template, claim: impl Fn(&str, &mut Slots)) -> Template {
    let loosen = |part| match part {
        Part::Literal(literal) => {
            let mut slots = Slots::default();
            claim(literal, &mut slots);
            slots.apply(literal)
        }
        slot => Template::of([slot]),
    };
    let pieces: Vec<_> = text.parts().into_iter().map(loosen).collect();
    Template::of(pieces.iter().flat_map(Template::parts))
}

/// With a slot for each count, and for each number that is one of the page's own `ids`.
pub fn loosen(text: &Template, ids: &[&str]) -> Template {
    with_slots(text, |literal, slots| {
        for pattern in COUNTS.iter() {
            // One count may end where the next begins, as in “0 of 5 selected”.
            let mut from = 0;
            while let Some(count) = pattern.captures_at(literal, from).and_then(|found| found.get(1)) {
                slots.claim(count.range(), Part::Count);
                from = count.end();
            }
        }
        for number in NUMBER.find_iter(literal).filter(|number| ids.contains(&number.as_str())) {
            slots.claim(number.range(), Part::Count);
        }
    })
}

/// With anything in place of a time of day.
pub fn without_clock(text: &Template) -> Template {
    with_slots(text, |literal, slots| {
        CLOCK.find_iter(literal).for_each(|time| slots.claim(time.range(), Part::Anything))
    })
}

/// With a slot for every number.
pub fn loosen_all(text: &Template) -> Template {
    with_slots(text, |literal, slots| {
        NUMBER.find_iter(literal).for_each(|number| slots.claim(number.range(), Part::Count))
    })
}

/// Whether a text that is only a number is the badge of the text before or after it.
pub fn is_badge(before: Option<&String>, text: &str, after: Option<&String>) -> bool {
    let is_count =
        |joined: String| loosen(&Template::literal(&joined), &[]).fixed_text().split(' ').all(|word| word != text);
    text.bytes().all(|byte| byte.is_ascii_digit())
        && (before.is_some_and(|before| is_count(format!("{before} {text}")))
            || after.is_some_and(|after| is_count(format!("{text} {after}"))))
}

/// A name without the count that a link or a tab may carry, which goes when it is 0.
pub fn without_badge(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_ascii_digit() || " ()[],.+".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_told_from_a_number_that_names_something() {
        let loose = |text| loosen(&Template::literal(text), &["42"]).to_string();
        assert_eq!(
            ["317 invoices", "Issues 1", "0 of 5 selected", "Inbox (3)", "2 Open", "Ticket #42"].map(loose),
            [
                "{{#}} invoices",
                "Issues {{#}}",
                "{{#}} of {{#}} selected",
                "Inbox ({{#}})",
                "{{#}} Open",
                "Ticket #{{#}}"
            ]
        );
        for name in ["Invoice 17", "Order 5 from Ada", "12 Main Street", "Address 2", "Story 11", "250"] {
            assert_eq!(loose(name), name);
        }
    }
}
