//! What a field is for, judged by the field itself and by what was typed into it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{FieldKind, Node, letters};
use crate::pattern;

static KINDS: LazyLock<[(FieldKind, Regex); 4]> = LazyLock::new(|| {
    [
        (FieldKind::Card, r"\bcc (number|num|csc|exp)|card ?(number|no\b)|(credit|debit) ?card|\b(cvv|cvc|csc|iban)\b|卡号|信用卡|安全码"),
        (FieldKind::Code, r"one time|\b(t?otp|2fa|mfa)\b|two factor|(verification|security|sms|auth\w*|recovery|backup|digit) code|验证码|校验码|动态码"),
        (FieldKind::Password, r"pass(word|wd|code|phrase)|\b(pwd|pin|secret|token)\b|api ?key|密码|口令|密钥"),
        (FieldKind::Search, r"\b(\w?search|searchbox|query|find)\b|address bar|location bar|搜索|检索|查找|地址栏"),
    ]
    .map(|(kind, words)| (kind, pattern(words)))
});

static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:[ -]?[0-9]){12,18}"));
static FIGURES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:[ -]?[0-9]){3,}"));

pub fn kind(node: &Node, value: &str) -> FieldKind {
    let hints = node.field.as_ref().map_or("", |field| &field.hints);
    let words = format!("{} {} {hints}", node.role, node.name).to_lowercase().replace(['-', '_'], " ");
    let labelled =
        KINDS.iter().find(|(_, pattern)| pattern.is_match(&words)).map_or(FieldKind::Text, |(kind, _)| *kind);
    let field = node.field.clone().unwrap_or_default();
    if labelled.is_secret() {
        labelled
    } else if field.concealed || !wb_source::secrets::find(value).is_empty() {
        FieldKind::Password
    } else if card_numbers(value).next().is_some() {
        FieldKind::Card
    } else if field.multiline && node.role != "combobox" && node.role != "searchbox" {
        FieldKind::Text
    } else {
        labelled
    }
}

/// Whether a text on the screen says that the figures in it, or beside it, are a one-time code.
pub fn speaks_of_code(text: &str) -> bool {
    let text = text.to_lowercase().replace(['-', '_'], " ");
    text.contains("your code") || KINDS.iter().any(|(kind, words)| *kind == FieldKind::Code && words.is_match(&text))
}

/// The figures of a text that speaks of a one-time code.
pub fn codes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut runs = FIGURES.find_iter(text).map(|run| run.range()).peekable();
    let is_code = runs.peek().is_some() && speaks_of_code(text);
    runs.filter(move |_| is_code)
}

/// Whether it could be a one-time code, or the start of a card number, that was typed into the wrong box.
pub fn looks_like_code(value: &str) -> bool {
    let value = letters(value);
    (6..=19).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
}

fn passes_luhn_check(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    // Every second digit is doubled, and the two digits of the result are added.
    let sum: u32 = digits.map(|(place, digit)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum();
    sum.is_multiple_of(10)
}

/// Where the text has what could be a card number.
pub fn card_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    DIGITS.find_iter(text).filter(|run| passes_luhn_check(run.as_str())).map(|run| run.range())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_wins_over_a_search_box() {
        let of = |name, value| kind(&Node::new("textbox", name), value);
        assert_eq!(of("搜索订单", "tea"), FieldKind::Search);
        assert_eq!(of("Search", "4242 4242 4242 4242"), FieldKind::Card);
        assert_eq!(of("Find your verification code", "1"), FieldKind::Code);
        assert_eq!([of("Research notes", ""), of("Shipping address", "")], [FieldKind::Text; 2]);
    }
}
