//! What macOS calls roles and keys, in our words.

#[cfg(any(target_os = "macos", test))]
use crate::desktop::key::{Key, Modifiers};
use crate::desktop::platform::Role;

pub fn role(role: &str, subrole: &str) -> Role {
    match (role, subrole) {
        ("AXSearchField", _) | (_, "AXSearchField") => Role::Searchbox,
        ("AXSheet", _) | (_, "AXDialog" | "AXSystemDialog") => Role::Dialog,
        ("AXWindow", _) => Role::Window,
        ("AXScrollArea" | "AXWebArea", _) => Role::Viewport,
        ("AXGroup" | "AXToolbar" | "AXRadioGroup", _) => Role::Group,
        ("AXMenuBar", _) => Role::MenuBar,
        ("AXMenuItem" | "AXMenuBarItem", _) => Role::MenuItem,
        ("AXTextField" | "AXTextArea", _) => Role::Textbox,
        ("AXComboBox" | "AXPopUpButton", _) => Role::Combobox,
        (_, "AXTabButton") => Role::Tab,
        ("AXCheckBox", _) => Role::Checkbox,
        ("AXRadioButton", _) => Role::Radio,
        ("AXLink", _) => Role::Link,
        ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle" | "AXDockItem", _) => Role::Button,
        ("AXScrollBar", _) => Role::Scrollbar,
        ("AXTable" | "AXOutline" | "AXList", _) => Role::Table,
        ("AXRow", _) => Role::Row,
        ("AXCell", _) => Role::Cell,
        ("AXStaticText" | "AXHeading", _) => Role::Text,
        ("AXImage", _) => Role::Image,
        ("AXSlider" | "AXColorWell" | "AXIncrementor" | "AXLayoutArea", _) => Role::Opaque,
        _ => Role::Pane,
    }
}

/// The key with this virtual key code, which typed this text.
#[cfg(any(target_os = "macos", test))]
pub fn key(code: i64, typed: &str, mut held: Modifiers) -> Key {
    const FUNCTION_KEYS: [i64; 12] = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111];
    let name = match code {
        36 | 76 => "Enter",
        48 => "Tab",
        51 => "Backspace",
        53 => "Escape",
        115 => "Home",
        116 => "PageUp",
        117 => "Delete",
        119 => "End",
        121 => "PageDown",
        123 => "ArrowLeft",
        124 => "ArrowRight",
        125 => "ArrowDown",
        126 => "ArrowUp",
        _ if let Some(index) = FUNCTION_KEYS.iter().position(|known| *known == code) => &format!("F{}", index + 1),
        _ => {
            // Option alone picks another character, which is text like any other.
            held.alt &= held.control || held.meta;
            // With Control, a letter comes as its control character.
            let letter = |c: char| if ('\x01'..='\x1a').contains(&c) { char::from(c as u8 + 0x60) } else { c };
            &typed.chars().take(1).map(letter).collect::<String>()
        }
    };
    Key { name: name.to_owned(), held }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desktop::key::KeyMeaning;

    #[test]
    fn option_with_a_letter_is_text_and_not_a_shortcut() {
        let meaning = |code, typed, held| key(code, typed, Key::parse(held).held).meaning(None);
        assert_eq!(meaning(1, "ß", "Alt+"), KeyMeaning::Text(Some('ß')));
        assert_eq!(meaning(1, "\x13", "Control+"), KeyMeaning::Command("Control+s".into()));
        assert_eq!(meaning(111, "\u{f70f}", "Alt+"), KeyMeaning::Command("Alt+F12".into()));
    }
}
