//! X11's key codes and key symbols.

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{ConnectionExt, KeyButMask};

use crate::desktop::key::{Key, Modifiers};

/// Where a name stands twice, the first is the one that is pressed.
const NAMES: &[(u32, &str)] = &[
    (0xff08, "Backspace"),
    (0xff09, "Tab"),
    (0xfe20, "Tab"),
    (0xff0d, "Enter"),
    (0xff8d, "Enter"),
    (0xff1b, "Escape"),
    (0xff50, "Home"),
    (0xff51, "ArrowLeft"),
    (0xff52, "ArrowUp"),
    (0xff53, "ArrowRight"),
    (0xff54, "ArrowDown"),
    (0xff55, "PageUp"),
    (0xff56, "PageDown"),
    (0xff57, "End"),
    (0xff63, "Insert"),
    (0xff67, "ContextMenu"),
    (0xffff, "Delete"),
];
const BEFORE_F1: u32 = 0xffbd;
const UNICODE: u32 = 0x100_0000;
/// The keypad's symbols are ASCII above this.
const KEYPAD: u32 = 0xff80;
const SHIFT: u32 = 0xffe1;
const CONTROL: u32 = 0xffe3;
const ALT: u32 = 0xffe9;
const SUPER: u32 = 0xffeb;

/// What browsers call the key with this symbol. `None` for one that is neither text nor a command.
fn name_of(symbol: u32) -> Option<String> {
    if let Some((_, name)) = NAMES.iter().find(|(known, _)| *known == symbol) {
        return Some((*name).to_owned());
    }
    Some(match symbol {
        0xffbe..=0xffd5 => format!("F{}", symbol - BEFORE_F1),
        0x20..=0xff => char::from_u32(symbol)?.to_string(),
        0xffaa..=0xffb9 => char::from_u32(symbol - KEYPAD)?.to_string(),
        UNICODE..0x200_0000 => char::from_u32(symbol - UNICODE)?.to_string(),
        // A letter of another script, or a code that was mapped only for a moment.
        0..0xfd00 => String::new(),
        _ => return None,
    })
}

pub struct Keymap {
    first_code: u8,
    /// The symbols of each code: plain and shifted, of two layouts and then with AltGr.
    rows: Vec<Vec<u32>>,
}

impl Keymap {
    pub fn load(connection: &impl Connection) -> Result<Self, ReplyError> {
        let first_code = connection.setup().min_keycode;
        let last_code = connection.setup().max_keycode;
        let map = connection.get_keyboard_mapping(first_code, last_code - first_code + 1)?.reply()?;
        let rows = map.keysyms.chunks(usize::from(map.keysyms_per_keycode).max(1)).map(<[u32]>::to_vec).collect();
        Ok(Self { first_code, rows })
    }

    /// `None` for a modifier, and for a key that no app takes as text or command, such as the volume's.
    pub fn key(&self, code: u8, state: KeyButMask) -> Option<Key> {
        let row = self.rows.get(usize::from(code.checked_sub(self.first_code)?))?;
        let held = Modifiers {
            control: state.contains(KeyButMask::CONTROL),
            alt: state.contains(KeyButMask::MOD1),
            shift: state.contains(KeyButMask::SHIFT),
            meta: state.contains(KeyButMask::MOD4),
        };
        let symbol = |column: usize| row.get(column).copied().filter(|symbol| *symbol != 0);
        let is_shortcut = held.control || held.alt || held.meta;
        let is_second_layout = u16::from(state) >> 13 & 1 == 1 && !is_shortcut;
        let layout = if state.contains(KeyButMask::MOD5) { 4 } else { 2 * usize::from(is_second_layout) };
        let is_digit =
            state.contains(KeyButMask::MOD2) && symbol(1).is_some_and(|key| (KEYPAD..=BEFORE_F1).contains(&key));
        // A shortcut is stored as the plain key with Shift beside it.
        let is_shifted = (held.shift && !is_shortcut) != is_digit;
        let name =
            name_of(symbol(layout + usize::from(is_shifted)).or(symbol(layout)).or(symbol(0)).unwrap_or_default())?;
        let is_capital = state.contains(KeyButMask::LOCK) && !held.shift && name.chars().count() == 1 && !is_shortcut;
        Some(Key { name: if is_capital { name.to_uppercase() } else { name }, held })
    }

    /// The codes to hold down, in order. `None` if this keyboard lacks one.
    pub fn codes(&self, key: &Key) -> Option<Vec<u8>> {
        let named = NAMES.iter().find(|(_, name)| *name == key.name).map(|(symbol, _)| *symbol);
        let function = key.name.strip_prefix('F').and_then(|number| number.parse::<u8>().ok());
        let character = key.character().map(u32::from).map(|code| if code > 0xff { code + UNICODE } else { code });
        let symbol = named.or(function.map(|number| BEFORE_F1 + u32::from(number))).or(character)?;
        let Modifiers { control, alt, shift, meta } = key.held;
        let shift = shift || self.code(symbol, 0).is_none();
        let modifiers = [(CONTROL, control), (ALT, alt), (SHIFT, shift), (SUPER, meta)]
            .into_iter()
            .filter(|(_, is_down)| *is_down)
            .map(|(modifier, _)| self.code(modifier, 0));
        modifiers.chain([self.code(symbol, 0).or(self.code(symbol, 1))]).collect()
    }

    fn code(&self, symbol: u32, column: usize) -> Option<u8> {
        let row = self.rows.iter().position(|row| row.get(column) == Some(&symbol))?;
        self.first_code.checked_add(u8::try_from(row).ok()?)
    }
}
