//! A run of typing in one field, and the variable that it becomes.

use crate::model::{Action, FieldKind, Node};
use crate::rules::naming::Names;
use crate::rules::redact::Redactor;
use crate::rules::{caret, field, naming};

use super::KeptText;

pub struct Typing {
    pub handle: String,
    pub variable: String,
    kind: FieldKind,
    /// What the field held before the first key.
    initial: String,
    value: String,
    /// The old text is gone, whatever the new one shares with it.
    pub replaces: bool,
    editor: bool,
    ending: Vec<String>,
}

/// With no more than this left of a text, what the field holds is a new one.
const LEFT_BY_CHANCE: usize = 8;

impl Typing {
    /// `stem` is what the page calls the field, if anything.
    pub fn begin(node: &Node, initial: String, stem: Option<String>, names: &mut Names) -> Self {
        let kind = field::kind(node, "");
        let variable = names.take(&stem.unwrap_or_else(|| naming::of_kind(kind)));
        let editor = node.field.as_ref().is_some_and(|field| field.editor);
        let replaces = !node.is_multiline();
        Self {
            handle: node.handle.clone(),
            variable,
            kind,
            initial,
            value: String::new(),
            replaces,
            editor,
            ending: Vec::new(),
        }
    }

    /// `key` is the one that has made a new line or an indent.
    pub fn update(&mut self, node: &Node, key: Option<String>, redactor: &mut Redactor) {
        self.note_ending(node.value(), key);
        node.value().clone_into(&mut self.value);
        self.replaces |= self.value.trim().chars().count() <= 1 && !self.value.starts_with(&self.initial);
        let typed = self.typed().unwrap_or_else(|edit| edit).to_owned();
        self.kind = self.kind.max(field::kind(node, &typed));
        if redactor.secret_variable(&typed).is_some() {
            self.kind = self.kind.max(FieldKind::Password);
        }
        redactor.learn(Some(&self.variable), &typed, self.kind);
    }

    fn appends(&self) -> bool {
        !self.replaces && self.value.starts_with(&self.initial)
    }

    /// The white space between the text that was there and the new one.
    fn separator(&self) -> Option<&str> {
        let added =
            self.value.strip_prefix(&self.initial).filter(|_| self.appends() && !self.initial.trim().is_empty())?;
        Some(&added[..added.len() - added.trim_start().len()])
    }

    /// Keeps the keys of the empty lines at the end. A code editor's Enter is not reported as a key.
    fn note_ending(&mut self, new: &str, key: Option<String>) {
        let lines = |text: &str| text.matches('\n').count();
        if new.trim_end() != self.value.trim_end() || new.trim().is_empty() {
            self.ending.clear();
        } else if lines(new) > lines(&self.value) {
            self.ending.push(key.unwrap_or_else(|| "Enter".to_owned()));
        } else if lines(new) < lines(&self.value) {
            self.ending.pop();
        }
    }

    /// The variable's value. An edit in the middle of a document has none: the error is then the text that was inserted.
    fn typed(&self) -> Result<&str, &str> {
        if self.appends() {
            return Ok(&self.value[self.initial.len() + self.separator().map_or(0, str::len)..]);
        }
        let (head, tail) = caret::shared_ends(&self.initial, &self.value);
        if !self.replaces && head + tail > LEFT_BY_CHANCE {
            Err(&self.value[head..self.value.len() - tail])
        } else {
            Ok(&self.value)
        }
    }

    pub fn action(&self, keep: KeptText) -> Action {
        let Ok(typed) = self.typed() else {
            return Action::Gap { reason: "an edit in the middle of a text that was already there".to_owned() };
        };
        Action::Type {
            variable: self.variable.clone(),
            field: self.kind,
            kept: keep.default_for(self.kind, typed),
            append: self.appends(),
            separator: self.separator().map(str::to_owned),
            ending: self.ending.clone(),
            editor: self.editor,
        }
    }
}
