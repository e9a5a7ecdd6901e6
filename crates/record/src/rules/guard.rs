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

fn of_label(label: &str) -> impl Iterator<Item = Guard> + use<> {
    let label = label.to_lowercase().replace(['-', '_'], " ");
    LABELS.iter().filter(move |(_, words)| words.is_match(&label)).map(|(guard, _)| *guard)
}

/// The guards of an action on this node, as far as labels tell.
pub fn of(action: &Action, node: Option<&Node>) -> BTreeSet<Guard> {
    let blank = Node::default();
    let node = node.unwrap_or(&blank);
    let mut guards = BTreeSet::new();
    match action {
        Action::Type { field, .. } if field.is_secret() => {
            guards.insert(Guard::Credentials);
            guards.extend((*field == FieldKind::Card).then_some(Guard::Pay));
        }
        Action::Click | Action::DoubleClick if node.field.is_none() && !is_choice(&node.role) => {
            guards.extend(of_label(&node.name));
            guards.extend(node.login.then_some(Guard::Login));
            // An icon font's glyph is no name.
            let is_named = node.name.chars().any(|c| c.is_alphanumeric() || "+-−*/=.,%()÷±√".contains(c));
            let is_button = matches!(node.role.as_str(), "button" | "link" | "menuitem" | "generic" | "image");
            guards.extend((is_button && !is_named).then_some(Guard::Unnamed));
        }
        Action::Answer { accept: true } => guards.extend(of_label(&node.name)),
        Action::Key { key } => match key.as_str() {
            "Control+s" | "Meta+s" | "Control+Shift+s" | "Shift+Meta+s" => guards.extend([Guard::Save]),
            "Control+Enter" | "Meta+Enter" => guards.extend([Guard::Send]),
            "Delete" | "Shift+Delete" | "Meta+Backspace" if node.field.is_none() => guards.extend([Guard::Delete]),
            "Enter" if node.field.is_none() && node.role == "button" => return of(&Action::Click, Some(node)),
            "Enter" => {
                guards.extend(of_label(&node.submits));
                guards.extend(of_enter_in(node));
            }
            _ => {}
        },
        _ => {}
    }
    guards
}

/// What Enter does in a field or a login form, whatever the label of the button that it presses.
fn of_enter_in(node: &Node) -> Option<Guard> {
    match node.field.as_ref().map(|_| super::field::kind(node, "")) {
        Some(FieldKind::Card) => Some(Guard::Pay),
        Some(FieldKind::Password | FieldKind::Code) => Some(Guard::Login),
        _ if node.login => Some(Guard::Login),
        // A new line is recorded as typing, so this Enter made none: in a box of many lines, it sent a message.
        Some(FieldKind::Text) if node.field.as_ref().is_some_and(|field| field.multiline) => Some(Guard::Send),
        _ => None,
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
        .flat_map(|button| of(&Action::Click, Some(button)))
        .collect()
}

/// Adds what a writing request shows and the label did not.
pub fn add_request(guards: &mut BTreeSet<Guard>, deletes: bool) {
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
        let click = |name| list(&of(&Action::Click, Some(&Node::new("button", name))), " ");
        let labels = ["Sign-in", "立即支付", "Save and send", "删除Order", "", "\u{e001}", "Sender", "Display", "="];
        assert_eq!(labels.map(click), ["login", "pay", "send save", "delete", "unnamed", "unnamed", "", "", ""]);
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
