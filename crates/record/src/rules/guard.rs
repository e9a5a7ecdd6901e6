//! Which steps have consequences.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Action, FieldKind, Guard, Node, Scene};

static LABELS: LazyLock<[(Guard, Regex); 6]> = LazyLock::new(|| {
    [
        (Guard::Send, "send|submit|post|publish|share|reply|forward|invite|upload|confirm|approve|merge|deploy|apply now|sign up|register|subscribe|unsubscribe", "发送|發送|提交|发布|發佈|发表|分享|回复|转发|邀请|上传|确认|批准|注册|订阅"),
        (Guard::Save, "save|update|overwrite|replace|apply|create|rename", "保存|儲存|存储|另存|更新|覆盖|替换|创建|重命名"),
        (Guard::Delete, "delete|remove|discard|erase|destroy|trash|clear (all|completed|history|data)|archive|revoke|uninstall|deactivate|don.t save|cancel (my |the )?(order|subscription|booking|account)", "删除|刪除|移除|清空|丢弃|销毁|注销|卸载|不保存|取消订单"),
        (Guard::Buy, "buy|purchase|check ?out|add to (cart|bag|basket)|(place|confirm|submit|complete) (your |my |the )?order|order now|book now|reserve", "购买|購買|下单|结算|结账|加入购物[车袋]|提交订单|预订"),
        (Guard::Login, "log ?(in|on)|sign ?(in|on)|authori[sz]e|authenticate|continue with (google|apple|github|microsoft|facebook|sso)", "登录|登入|登陆|授权"),
        (Guard::Pay, "pay|payment|paypal|donate|transfer|withdraw|top up", "支付|付款|转账|充值|提现|捐款"),
    ]
    .map(|(guard, english, chinese)| (guard, crate::pattern(&format!(r"(?-u:\b)({english})(?-u:\b)|{chinese}"))))
});

static CREATING: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"^\W*(create|add|new)\b"));
static JOINED: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"\b(and|then)\b|[&,/]"));
/// A button with such a label does whatever the page has asked.
static AGREEING: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(
        r"(?i)^\W*(yes|ok(ay)?|sure|confirm|continue|proceed|accept|agree|do it|go( ahead)?|i.?(m| am) sure|i understand)\b|^(确定|确认|是|继续)",
    )
});
/// These only show something, as surely as a button with that label does. An arrow may vote or send.
static SHOWING_ICON: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(concat!(
        r"^(filter|funnel|sort|search|magnif\w*|menu|bars|more|dots|three dots|ellipsis|kebab|chevron|caret|angle|triangle",
        r"|expand|collapse|tree|calendar|edit|pencil|settings|gear|cog)\b"
    ))
});
static ASKING: LazyLock<Regex> =
    LazyLock::new(|| crate::pattern(r"(?i)\?|？|are you sure|about to|will be|permanently|confirm|be undone"));

fn of_label(label: &str) -> impl Iterator<Item = Guard> + use<> {
    let label = label.to_lowercase().replace(['-', '_'], " ");
    // “Create archive” deletes nothing.
    let only_creates = CREATING.is_match(&label) && !JOINED.is_match(&label);
    let guards = LABELS.iter().filter(move |(_, words)| words.is_match(&label)).map(|(guard, _)| *guard);
    guards.filter(move |guard| !(only_creates && *guard == Guard::Delete))
}

/// An option or a box that begins with such a verb makes the next button delete or buy. Others only name a value.
pub fn of_choice(label: &str) -> impl Iterator<Item = Guard> + use<> {
    let mut words = label.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let verb = words.find(|word| !matches!(word.to_lowercase().as_str(), "permanently" | "bulk" | "also" | "yes,"));
    let phrase = [verb, words.next()].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let is_phrase = ["clear ", "cancel ", "move to"].iter().any(|start| phrase.to_lowercase().starts_with(start));
    of_label(if is_phrase { label } else { verb.unwrap_or_default() }).filter(|guard| can_be_chosen(*guard))
}

pub fn can_be_chosen(guard: Guard) -> bool {
    matches!(guard, Guard::Delete | Guard::Buy)
}

/// What the page asks a button such as “Yes, I'm sure” to agree to: by its heading, and by the questions on the page.
fn of_question(node: &Node, scene: &Scene) -> BTreeSet<Guard> {
    static PAST: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"(?i)\b(delet|remov|eras)(ed|ion|ing|al)\b"));
    let questions =
        scene.nodes.iter().filter(|other| other.role == "text" && other.row.is_empty() && ASKING.is_match(&other.name));
    let is_same_part = |other: &&Node| {
        other.group == node.group
            || node.near.iter().flatten().any(|near| *near == other.name)
            || other.name.to_lowercase().contains("are you sure")
    };
    let texts = questions.filter(is_same_part).map(|other| &other.name).chain([&node.group]);
    let guards = texts.flat_map(|text| of_label(&PAST.replace_all(text, "${1}e").replace("remove", "delete")));
    guards.filter(|guard| matches!(guard, Guard::Delete | Guard::Buy | Guard::Pay)).collect()
}

/// The guards of an action on this node, as far as the texts of the scene tell.
pub fn of(action: &Action, node: Option<&Node>, scene: &Scene) -> BTreeSet<Guard> {
    let blank = Node::default();
    let node = node.unwrap_or(&blank);
    let mut guards = BTreeSet::new();
    match action {
        Action::Type { field, .. } if field.is_secret() => {
            guards.insert(Guard::Credentials);
            guards.extend((*field == FieldKind::Card).then_some(Guard::Pay));
        }
        Action::Select { .. } => guards.extend(node.value().lines().flat_map(of_choice)),
        Action::Click | Action::DoubleClick if !node.choice.is_empty() => guards.extend(of_choice(&node.choice)),
        Action::Click if matches!(node.role.as_str(), "checkbox" | "radio") => guards.extend(of_choice(&node.name)),
        Action::Click | Action::DoubleClick if node.field.is_none() && !is_choice(&node.role) => {
            return of_button(node, scene);
        }
        Action::Drag { to, .. } => guards.extend(of_choice(&to.name.fixed_text())),
        Action::Answer { accept: true } => guards.extend(of_label(&node.name)),
        Action::Key { key } => match key.as_str() {
            "Control+s" | "Meta+s" | "Control+Shift+s" | "Shift+Meta+s" => guards.extend([Guard::Save]),
            "Control+Enter" | "Meta+Enter" => guards.extend([Guard::Send]),
            "Delete" | "Shift+Delete" | "Meta+Backspace" if node.field.is_none() => guards.extend([Guard::Delete]),
            "Enter" if node.field.is_none() && node.role == "button" => return of_button(node, scene),
            "Enter" => {
                // In a box of many lines, Enter presses no button.
                guards.extend(of_label(&node.submits).filter(|_| !node.is_multiline()));
                guards.extend(of_enter_in(node));
            }
            _ => {}
        },
        _ => {}
    }
    guards
}

fn of_button(node: &Node, scene: &Scene) -> BTreeSet<Guard> {
    let asked = if AGREEING.is_match(&node.name) { of_question(node, scene) } else { BTreeSet::new() };
    // “Confirm” says less than the question does.
    let mut guards: BTreeSet<_> =
        of_label(&node.name).filter(|guard| asked.is_empty() || *guard != Guard::Send).collect();
    guards.extend(asked);
    guards.extend(node.login.then_some(Guard::Login));
    // An icon font's glyph is no name. An empty cell and a page's blank space are no buttons.
    let is_named = node.name.chars().any(|c| c.is_alphanumeric() || "+-−*/=.,%()÷±√".contains(c))
        || (SHOWING_ICON.is_match(&node.icon) && of_label(&node.icon).next().is_none());
    let is_blank_space =
        node.role == "generic" && (node.key == "body" || !node.column.is_empty() && node.key.starts_with("td"));
    let is_button =
        matches!(node.role.as_str(), "button" | "link" | "menuitem" | "generic" | "image") && !is_blank_space;
    guards.extend((is_button && !is_named).then_some(Guard::Unnamed));
    guards
}

/// What Enter does in a field or a login form, whatever the label of the button that it presses.
fn of_enter_in(node: &Node) -> Option<Guard> {
    match node.field.as_ref().map(|_| super::field::kind(node, "")) {
        Some(FieldKind::Card) => Some(Guard::Pay),
        Some(FieldKind::Password | FieldKind::Code) => Some(Guard::Login),
        _ => node.login.then_some(Guard::Login),
    }
}

/// Alt with a letter opens a menu, or else presses a button, which may be any that has the letter in its label.
pub fn of_mnemonic(action: &Action, before: &Scene, after: Option<&Scene>) -> BTreeSet<Guard> {
    let Action::Key { key } = action else { return BTreeSet::new() };
    let letter = key.strip_prefix("Alt+").map(|rest| rest.trim_start_matches("Shift+").to_lowercase());
    let entries = |scene: &Scene| scene.nodes.iter().filter(|node| node.role == "menuitem").count();
    let opened_menu = after.is_some_and(|after| entries(after) > entries(before));
    let Some(letter) = letter.filter(|letter| letter.chars().count() == 1 && !opened_menu) else {
        return BTreeSet::new();
    };
    (before.nodes.iter())
        .filter(|node| node.role == "button" && !node.disabled && node.name.to_lowercase().contains(&letter))
        .flat_map(|button| of_button(button, before))
        .collect()
}

/// The writing requests that followed one action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Writes {
    pub stores: bool,
    /// A DELETE of something that the recording had not stored itself.
    pub deletes: bool,
    /// A DELETE of something that it had, such as a draft.
    pub deletes_own: bool,
}

/// Adds what writing requests show and the label did not. `chosen` are the guards of options that were picked for them.
pub fn add_writes(guards: &mut BTreeSet<Guard>, writes: Writes, chosen: &BTreeSet<Guard>) {
    guards.extend(chosen);
    let says_it_stores = guards.contains(&Guard::Save) || guards.contains(&Guard::Send);
    // An app that saves a record may delete its draft along the way.
    let deletes = (writes.deletes && !(writes.stores && says_it_stores))
        || (writes.deletes_own && !writes.stores && !says_it_stores);
    if deletes {
        guards.insert(Guard::Delete);
    } else if guards.iter().all(|guard| matches!(guard, Guard::Unnamed | Guard::Credentials)) {
        guards.insert(Guard::Send);
    }
}

fn is_choice(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "tab" | "textbox" | "searchbox" | "combobox")
}

/// `send, delete`.
pub fn list<'a>(guards: impl IntoIterator<Item = &'a Guard>, separator: &str) -> String {
    guards.into_iter().map(|guard| guard.as_str()).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_in_both_languages() {
        let click = |name| list(&of(&Action::Click, Some(&Node::new("button", name)), &Scene::default()), " ");
        let labels = ["Sign-in", "立即支付", "Save and send", "删除Order", "", "\u{e001}", "Sender", "Display", "="];
        assert_eq!(labels.map(click), ["login", "pay", "send save", "delete", "unnamed", "unnamed", "", "", ""]);
    }

    #[test]
    fn creating_is_not_deleting() {
        let click = |name| list(&of_button(&Node::new("button", name), &Scene::default()), " ");
        assert_eq!(["Create archive", "Add and remove"].map(click), ["save", "delete"]);
        let with = |writes| {
            let mut guards = BTreeSet::from([Guard::Save]);
            add_writes(&mut guards, writes, &BTreeSet::new());
            list(&guards, " ")
        };
        assert_eq!(with(Writes { deletes_own: true, ..Writes::default() }), "save");
        assert_eq!(with(Writes { deletes: true, ..Writes::default() }), "save delete");
    }

    #[test]
    fn an_option_and_a_question_say_what_a_plain_button_does() {
        let chosen = |label| list(&of_choice(label).collect::<Vec<_>>(), " ");
        assert_eq!(
            ["Delete selected invoices", "Move to trash", "Archived", "Stain remover"].map(chosen),
            ["delete", "delete", "", ""]
        );
        let asked = |question: &str, button| {
            let scene = Scene { nodes: vec![Node::new("text", question)], ..Scene::default() };
            list(&of_button(&Node::new("button", button), &scene), " ")
        };
        assert_eq!(asked("These 3 files will be deleted.", "Confirm"), "delete");
        assert_eq!(asked("Do you want to delete it?", "Yes, I’m sure"), "delete");
        assert_eq!(asked("Do you want to delete it?", "No"), "");
    }

    #[test]
    fn a_mnemonic_is_guarded_as_the_buttons_that_it_may_press() {
        let buttons = ["Cancel", "Discard", "发送(S)"].map(|name| Node::new("button", name)).to_vec();
        let dialog = Scene { nodes: buttons.clone(), ..Scene::default() };
        let menu = Scene { nodes: [buttons, vec![Node::new("menuitem", "Find")]].concat(), ..Scene::default() };
        let press = |key: &str, after| list(&of_mnemonic(&Action::Key { key: key.into() }, &dialog, after), " ");
        let keys = ["Alt+d", "Alt+Shift+s", "Alt+n", "Alt+ArrowDown", "Control+d"];
        assert_eq!(keys.map(|key| press(key, None)), ["delete", "send delete", "", "", ""]);
        assert_eq!(press("Alt+s", Some(&menu)), "");
    }
}
