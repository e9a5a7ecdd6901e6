//! Keys, and what a press of one means.

/// The modifiers that are held. One that only picks another character, as AltGr and Option do, is not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub control: bool,
    pub alt: bool,
    pub shift: bool,
    pub meta: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// As browsers name it: the character, or a word such as `Enter`. Empty for a key that we can't name.
    pub name: String,
    pub held: Modifiers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyMeaning {
    /// It types, and is never stored.
    Text(Option<char>),
    Erase,
    /// It edits a field in another way, such as by pasting. What counts is the field's value afterwards.
    Edit,
    /// It is for the window system, not for the app.
    Switch,
    /// It is stored, like `Control+s`.
    Command(String),
}

impl Key {
    /// The reverse of [`Self::chord`].
    #[cfg(any(target_os = "linux", test))]
    pub fn parse(chord: &str) -> Self {
        let mut name = chord;
        let mut take = |prefix| name.strip_prefix(prefix).map(|rest| name = rest).is_some();
        let held =
            Modifiers { control: take("Control+"), alt: take("Alt+"), shift: take("Shift+"), meta: take("Meta+") };
        Self { name: name.to_owned(), held }
    }

    pub fn character(&self) -> Option<char> {
        let mut characters = self.name.chars();
        characters.next().filter(|_| characters.next().is_none())
    }

    pub fn chord(&self) -> String {
        let Modifiers { control, alt, shift, meta } = self.held;
        let prefixes = [("Control+", control), ("Alt+", alt), ("Shift+", shift), ("Meta+", meta)];
        let name = if self.character().is_some() { self.name.to_lowercase() } else { self.name.clone() };
        prefixes.into_iter().filter_map(|(prefix, is_held)| is_held.then_some(prefix)).collect::<String>() + &name
    }

    /// What the key does where the focus is. `multiline` describes the focused field, and is `None` outside a field.
    pub fn meaning(&self, multiline: Option<bool>) -> KeyMeaning {
        let Modifiers { control, alt, shift, meta } = self.held;
        let is_shortcut = control || alt || meta;
        let in_field = multiline.is_some();
        match self.name.as_str() {
            "" => KeyMeaning::Text(None),
            "Tab" if alt || meta => KeyMeaning::Switch,
            _ if !is_shortcut && self.character().is_some() => KeyMeaning::Text(self.character()),
            "Backspace" if in_field && !is_shortcut => KeyMeaning::Erase,
            "Backspace" | "Delete" | "Insert" | "Home" | "End" | "ArrowLeft" | "ArrowRight" if in_field => {
                KeyMeaning::Edit
            }
            "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown" if multiline == Some(true) => KeyMeaning::Edit,
            "a" | "x" | "y" if in_field && !alt && !shift => KeyMeaning::Edit,
            // With Shift, they paste as plain text and redo.
            "v" | "z" if in_field && !alt => KeyMeaning::Edit,
            _ => KeyMeaning::Command(self.chord()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_named_key_or_a_shortcut_is_stored() {
        let in_field = |chord| Key::parse(chord).meaning(Some(false));
        assert_eq!(in_field("Shift+P"), KeyMeaning::Text(Some('P')));
        assert_eq!(in_field("Control+Shift+S"), KeyMeaning::Command("Control+Shift+s".into()));
        assert_eq!(in_field("Control++"), KeyMeaning::Command("Control++".into()));
        assert_eq!(["Control+v", "Control+Shift+v"].map(in_field), [KeyMeaning::Edit, KeyMeaning::Edit]);
        assert_eq!(in_field("Alt+Tab"), KeyMeaning::Switch);
        assert_eq!(Key::parse("Delete").meaning(None), KeyMeaning::Command("Delete".into()));
    }
}
