//! What a page says of an action: that it worked, or that it did not.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::counts;
use super::redact::Redactor;
use crate::model::{Node, Notice, Scene, collapse_spaces, letters};
use crate::pattern;

/// With more new texts than this it is a new page, whose ordinary content may have any word in it.
const TEXTS_OF_A_REPLY: usize = 12;
const HTTP_STATUS: &str = "HTTP status";

static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)\b(error|failed|failure|invalid|incorrect|denied|forbidden|unauthori[sz]ed|rejected|refused|conflict|duplicate",
        r"|not (been )?(allowed|permitted|valid|found|saved|sent|created|deleted|available)|already (exists?|taken|in use|used)",
        r"|is (taken|required|locked)|could ?n[o'’]t|can ?(not|['’]t)|unable to|went wrong|try again",
        r"|too (short|long|large|many)|must (be|not))\b|错误|失败|已存在|无效|无法",
    ))
});
static LEADING_REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^\W*((error|failed|sorry|oops)\s*[:!,.]|please correct|permission denied|access denied|错误)")
});
static SUCCESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(saved|created|added|deleted|removed|updated|changed|sent|submitted|uploaded|published|placed|done|success\w*|thanks?)\b|成功|已保存|已发送",
    )
});

/// The nodes whose text one scene has more often than the other.
pub fn new_texts<'a>(more: &'a Scene, fewer: &Scene) -> Vec<&'a Node> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for node in &fewer.nodes {
        *counts.entry(collapse_spaces(&node.name)).or_default() += 1;
    }
    let is_extra = |node: &&Node| match counts.get_mut(&collapse_spaces(&node.name)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => !node.name.trim().is_empty(),
    };
    more.nodes.iter().filter(is_extra).collect()
}

/// The node's own words, without what was typed, if it is a text that could be a reply.
fn reply(node: &Node, redactor: &Redactor) -> Option<String> {
    let is_prose = matches!(node.role.as_str(), "text" | "dialog") && node.choice.is_empty();
    (is_prose && (node.notice.is_some() || node.row.is_empty())).then(|| redactor.text(&node.name).fixed_text())
}

fn is_error(node: &Node, is_new_page: bool, redactor: &Redactor) -> bool {
    let may_be =
        node.notice == Some(Notice::Error) || REFUSAL.is_match(&node.name) || LEADING_REFUSAL.is_match(&node.name);
    let Some(words) = may_be.then(|| reply(node, redactor)).flatten() else { return false };
    let is_warning = words.contains("be undone");
    match node.notice {
        Some(Notice::Error) => !letters(&words).is_empty() && !is_warning,
        None if is_new_page => LEADING_REFUSAL.is_match(&words),
        _ => (REFUSAL.is_match(&words) || LEADING_REFUSAL.is_match(&words)) && !is_warning,
    }
}

/// What has come up that looks like an error, as it reads on the screen.
pub fn errors(before: &Scene, after: &Scene, redactor: &Redactor) -> Vec<String> {
    let new = new_texts(after, before);
    let shown = new.iter().filter(|node| is_error(node, new.len() > TEXTS_OF_A_REPLY, redactor));
    let refusals = after.refusals.iter().skip(before.refusals.len()).map(|status| format!("{HTTP_STATUS} {status}"));
    shown.map(|node| collapse_spaces(&node.name)).chain(refusals).collect()
}

/// The texts that have come up to say how an action went.
pub fn messages<'a>(before: &Scene, after: &'a Scene, redactor: &Redactor) -> Vec<&'a Node> {
    let mut new = new_texts(after, before);
    let is_new_page = new.len() > TEXTS_OF_A_REPLY;
    let is_passing =
        |node: &Node| node.name.ends_with(['…']) || node.name.ends_with("...") || counts::is_relative_time(&node.name);
    new.retain(|node| {
        let may_be = (node.notice == Some(Notice::Message) || !is_new_page) && !is_passing(node);
        let words = may_be.then(|| reply(node, redactor)).flatten().unwrap_or_default();
        let is_marked = node.notice == Some(Notice::Message) && !is_new_page && !letters(&words).is_empty();
        (is_marked || SUCCESS.is_match(&words)) && !is_error(node, is_new_page, redactor)
    });
    new
}

/// Whether its words alone make it an error, however it looks.
pub fn speaks_of_failure(text: &str) -> bool {
    REFUSAL.is_match(text) || LEADING_REFUSAL.is_match(text) || text.starts_with(HTTP_STATUS)
}

pub fn speaks_of_success(text: &str) -> bool {
    SUCCESS.is_match(text) && !REFUSAL.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FieldKind;

    #[test]
    fn a_refusal_is_known_by_the_apps_words_and_not_by_the_users() {
        let mut redactor = Redactor::default();
        redactor.learn(Some("title"), "Login failed", FieldKind::Text);
        let errors_of = |text: &str| {
            let after = Scene { nodes: vec![Node::new("text", text)], ..Scene::default() };
            errors(&Scene::default(), &after, &redactor).len()
        };
        assert_eq!(
            ["Error: heron already exists", "That name is taken", "Your note was not saved"].map(errors_of),
            [1; 3]
        );
        assert_eq!(["Issue Login failed was created", "This cannot be undone"].map(errors_of), [0; 2]);
    }
}
