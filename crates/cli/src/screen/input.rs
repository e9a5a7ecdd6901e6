//! What the user did, in the few terms that our views need.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Char(char),
    Control(char),
    /// Pasted text is never taken for keys.
    Paste(String),
    Enter,
    Escape,
    Tab,
    Backspace,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    /// The terminal was resized, or the user pressed Ctrl-L.
    Redraw,
    /// Ctrl-C, or a signal that asks the program to end.
    Quit,
    Other,
}

impl From<Event> for Input {
    fn from(event: Event) -> Self {
        match event {
            Event::Key(key) => of_key(key),
            Event::Paste(text) => Self::Paste(text),
            Event::Resize(..) => Self::Redraw,
            _ => Self::Other,
        }
    }
}

fn of_key(key: KeyEvent) -> Input {
    match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => match letter {
            'c' => Input::Quit,
            'h' => Input::Backspace,
            'l' => Input::Redraw,
            'n' => Input::Down,
            'p' => Input::Up,
            _ => Input::Control(letter),
        },
        // It may be meant for a window manager or for tmux.
        KeyCode::Char(_) if key.modifiers.contains(KeyModifiers::ALT) => Input::Other,
        KeyCode::Char(character) => Input::Char(character),
        KeyCode::Enter => Input::Enter,
        KeyCode::Esc => Input::Escape,
        KeyCode::Tab => Input::Tab,
        KeyCode::Backspace => Input::Backspace,
        KeyCode::Up => Input::Up,
        KeyCode::Down => Input::Down,
        KeyCode::PageUp => Input::PageUp,
        KeyCode::PageDown => Input::PageDown,
        KeyCode::Home => Input::Home,
        KeyCode::End => Input::End,
        _ => Input::Other,
    }
}
