//! A run of typing in one field, and the variable that it becomes.

use crate::model::{Action, FieldKind, Node};
use crate::rules::redact::Redactor;
use crate::rules::{address, field};

use super::KeptText;

pub struct Typing {
    pub handle: String,
    variable: String,
    kind: FieldKind,
    /// What the field held before the first key.
    initial: String,
    value: String,
    multiline: bool,
}

/// `stem`, or else `stem_2`, `stem_3` and so on.
fn unused_name(stem: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

impl Typing {
    /// Names the variable after the field, and adds the name to `taken`.
    pub fn begin(node: &Node, initial: String, redactor: &Redactor, taken: &mut Vec<String>) -> Self {
        let kind = field::kind(node, "");
        let beside = node.row.iter().chain(node.near.iter().flatten()).next().map_or("", String::as_str);
        let label = if node.name.is_empty() { beside } else { &node.name };
        let stem = field::variable_name(&redactor.text(label).fixed_text(), kind);
        let variable = unused_name(&stem, taken);
        taken.push(variable.clone());
        let multiline = node.field.as_ref().is_some_and(|field| field.multiline);
        Self { handle: node.handle.clone(), variable, kind, initial, value: String::new(), multiline }
    }

    pub fn update(&mut self, node: &Node, redactor: &mut Redactor) {
        node.value().clone_into(&mut self.value);
        let typed = self.typed().unwrap_or_else(|edit| edit).to_owned();
        self.kind = self.kind.max(field::kind(node, &typed));
        if redactor.secret_variable(&typed).is_some() {
            self.kind = self.kind.max(FieldKind::Password);
        }
        redactor.learn(Some(&self.variable), &typed, self.kind.is_secret());
    }

    fn appends(&self) -> bool {
        self.multiline && self.value.starts_with(&self.initial)
    }

    /// The variable's value. An edit in the middle of a document has none: the error is then the text that was inserted.
    fn typed(&self) -> Result<&str, &str> {
        if self.appends() {
            return Ok(&self.value[self.initial.len()..]);
        }
        let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let head: usize = self.value.chars().zip(self.initial.chars()).map_while(shared).sum();
        let tail: usize =
            self.value[head..].chars().rev().zip(self.initial[head..].chars().rev()).map_while(shared).sum();
        if self.multiline && head + tail > 8 {
            Err(&self.value[head..self.value.len() - tail])
        } else {
            Ok(&self.value)
        }
    }

    pub fn action(&self, keep: KeptText) -> Action {
        let Ok(typed) = self.typed() else {
            return Action::Gap { reason: "an edit in the middle of a text that was already there".to_owned() };
        };
        let is_kept = match keep {
            KeptText::Nothing => false,
            KeptText::Searches => self.kind == FieldKind::Search,
            KeptText::Values => !self.kind.is_secret(),
        };
        // An address box may hold a URL, which loses the same parts as any other.
        let kept =
            address::clean_typed(typed).filter(|_| is_kept && !typed.is_empty() && !field::looks_like_code(typed));
        Action::Type { variable: self.variable.clone(), field: self.kind, kept, append: self.appends() }
    }
}
