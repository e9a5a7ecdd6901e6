//! Ugly input, through every tool at once.

mod arguments;
mod saved;
pub mod screen;
mod shells;
mod words;

/// What a shell, a browser or a Markdown reader would act on. It can be a file's name.
const MARKUP: &str = r#"it's "$(touch pwned)" `touch pwned` \'; touch pwned; ' <img src=x>  潮位"#;

/// What a terminal would act on: a title, concealed text, C1, a bidi override, a bell, a return, a backspace and DEL.
const CONTROLS: &str = "\x1b]0;x\x07\x1b[8m\u{9b}2J\u{202e}\u{2066}\r\x08\x7f";

/// Fails if a command that hid in [`MARKUP`] was run.
#[track_caller]
fn assert_nothing_was_run(home: &wb_test_support::Home) {
    assert_eq!(home.files_under("").into_keys().find(|path| path.ends_with("pwned")), None);
}
