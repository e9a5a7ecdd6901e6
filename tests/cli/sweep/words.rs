//! The whole story on a terminal, with odd words in every text and in the name of every folder.

use std::ffi::{OsStr, OsString};
#[cfg(target_os = "linux")]
use std::os::unix::ffi::OsStrExt;

use wb_phone_sim::{Phone, server};
use wb_test_support::Home;

use super::screen::Screen;
use super::{CONTROLS, MARKUP, assert_nothing_was_run};
use crate::story;

/// Lives the story with `words` for text, and `name` for the home and the project. Gives all that was shown.
fn live(home: &mut Home, words: &str, name: &OsStr) -> String {
    let (root, phones) = (home.path(name), [Phone::new("sim-1")]);
    let project = root.join(name);
    fs_err::create_dir_all(&project).unwrap();
    home.set_env("HOME", &root).set_env("ADB", "no-adb").set_env("TMUX_PANE", name);
    home.set_env("ANDROID_ADB_SERVER_PORT", server::listen(&phones).to_string());

    let readings = story::readings().into_iter().map(|line| vec!["-c".into(), line.into()]);
    let show = |arguments: Vec<OsString>| {
        let mut bash = home.command("bash");
        bash.args(&arguments).current_dir(&project);
        let screen = Screen::of(bash);
        assert_eq!(screen.faults(), [""; 0], "{arguments:?}");
        screen.text
    };
    let shown = std::iter::once(vec![story::script().into(), words.into()]).chain(readings).map(show).collect();
    assert_nothing_was_run(home);
    shown
}

fn lines_starting<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.starts_with(start)).collect()
}

#[test]
fn every_tool_shows_odd_words_and_nothing_obeys_them() {
    let (mut home, words) = (Home::new(), format!("{CONTROLS}{MARKUP}"));
    let shown = live(&mut home, &words, words.as_ref());
    assert_eq!([lines_starting(&shown, "error:"), lines_starting(&shown, "live.sh:")].concat(), [""; 0]);
    assert!(shown.matches("␛]0;x␇").count() > 100, "the words were not shown:\n{shown}");

    let drawn = |file: &str| home.read(format!("{words}/drawn/{file}"));
    assert!(drawn("page.html").contains("&lt;img src=x&gt;") && !drawn("page.html").contains("<img"));
    for graph in [drawn("graph.mmd"), drawn("graph.dot").replace(r"\\", "").replace(r#"\""#, "")] {
        assert!(graph.contains("touch"), "{graph}");
        assert!(graph.lines().all(|line| matches!(line.matches('"').count(), 0 | 2)), "a label ends early:\n{graph}");
    }
}

/// Runs and harness settings need the path as JSON, and so does an import's journal.
#[test]
#[cfg(target_os = "linux")]
fn in_folders_whose_names_are_not_utf8_a_command_works_or_says_why_not() {
    let shown = live(&mut Home::new(), "two words", OsStr::from_bytes(b"caf\xff \xe6\xbd\xae"));
    let mut errors = lines_starting(&shown, "error:");
    let follows_a_refusal = ["no run ``", "no record that names a run", "no project `"];
    errors.retain(|error| !error.contains("UTF-8") && !follows_a_refusal.iter().any(|words| error.contains(words)));
    assert_eq!(errors, [""; 0]);
    assert!(shown.contains("Heights are in metres two words") && shown.contains("evidence holds"), "{shown}");
}
