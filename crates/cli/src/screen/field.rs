//! One line of text that the user types.

use super::input::Input;

#[derive(Clone, Debug, Default)]
pub struct TextField {
    pub text: String,
}

impl TextField {
    /// Applies an input, and tells whether it was one that edits.
    pub fn edit(&mut self, input: &Input) -> bool {
        match input {
            Input::Char(character) => self.text.push(*character),
            Input::Paste(text) => self.text.extend(text.trim_end_matches(['\r', '\n']).chars().map(on_one_line)),
            Input::Backspace => drop(self.text.pop()),
            Input::Control('u') => self.text.clear(),
            Input::Control('w') => self.text.truncate(self.text.trim_end().rfind(' ').map_or(0, |space| space + 1)),
            _ => return false,
        }
        true
    }
}

fn on_one_line(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}
