//! Odd values for every argument of every command, and for every variable.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;

use wb_cli::clap::{Arg, Command};
use wb_phone_sim::server;
use wb_test_support::Home;

use super::screen::Screen;
use super::{CONTROLS, MARKUP, assert_nothing_was_run};
use crate::story::commands;

/// These take over the terminal, or run until they are stopped.
const ENDLESS: [&str; 5] =
    ["wb history pick", "wb attention top", "wb attention watch", "wb phone wall", "wb record start"];

fn odd_values() -> [OsString; 2] {
    let text = format!("{CONTROLS}{MARKUP}");
    [OsString::from_vec([b"\xff\xfe", text.as_bytes()].concat()), text.into()]
}

fn home() -> Home {
    let mut home = Home::new();
    home.set_env("ADB", "no-adb").set_env("ANDROID_ADB_SERVER_PORT", server::listen(&[]).to_string());
    home
}

/// The command's words, with `odd` for the chosen argument and a plain value for each that must be there.
fn line(all: &[(String, Command)], name: &str, chosen: Option<&Arg>, odd: &OsStr) -> Vec<OsString> {
    let mut words = Vec::new();
    let path = all.iter().skip(1).filter(|(outer, _)| name == outer || name.starts_with(&format!("{outer} ")));
    for (outer, command) in path {
        words.push(command.get_name().into());
        let chosen = chosen.filter(|_| outer == name);
        let comes_before =
            |argument: &Arg| argument.get_index().is_some_and(|at| Some(at) < chosen.and_then(Arg::get_index));
        for argument in command.get_arguments() {
            let is_chosen = chosen.is_some_and(|chosen| chosen.get_id() == argument.get_id());
            if is_chosen || argument.is_required_set() || comes_before(argument) {
                let flag = argument.get_long().map(|long| format!("--{long}"));
                let flag = flag.or(argument.get_short().map(|short| format!("-{short}")));
                words.extend(flag.or(argument.is_last_set().then(|| "--".to_owned())).map(OsString::from));
                let plain = argument.get_possible_values().first().map_or("1".into(), |value| value.get_name().into());
                words.push(if is_chosen { odd.to_owned() } else { plain });
            }
        }
    }
    words
}

fn faults_of(home: &Home, words: &[OsString]) -> Vec<String> {
    let mut wb = home.command("wb");
    wb.args(words);
    Screen::of(wb).faults().iter().map(|fault| format!("{words:?}: {fault}")).collect()
}

#[test]
fn no_argument_crashes_a_command_or_reaches_the_terminal() {
    let (home, all, mut parser) = (home(), commands(), wb_suite::TOOL.full_command());
    let (mut faults, mut refusals, mut tried) = (Vec::new(), std::collections::HashSet::new(), 0);
    for (name, command) in all.iter().filter(|(_, command)| !command.has_subcommands()) {
        for argument in command.get_arguments().filter(|argument| argument.get_action().takes_values()) {
            for odd in odd_values() {
                let words = line(&all, name, Some(argument), &odd);
                let parsed = parser.try_get_matches_from_mut(std::iter::once("wb".into()).chain(words.clone()));
                // What the parser refuses never reaches the command, so one refusal of each kind stands for the rest.
                let is_worth_a_run = match parsed {
                    Ok(_) => !ENDLESS.contains(&name.as_str()),
                    Err(error) => refusals.insert(error.kind()),
                };
                if is_worth_a_run {
                    faults.extend(faults_of(&home, &words));
                    tried += 1;
                }
            }
        }
    }
    for odd in odd_values() {
        let flag = OsString::from_iter(["--".as_ref(), odd.as_os_str()]);
        faults.extend(
            [vec![odd.clone()], vec!["packet".into(), odd], vec![flag]]
                .iter()
                .flat_map(|words| faults_of(&home, words)),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(tried > 300, "only {tried} command lines were run");
    assert_nothing_was_run(&home);
}

#[test]
fn no_variable_crashes_a_command_or_reaches_the_terminal() {
    const FOLDERS: [&str; 13] = [
        "WB_STATE_DIR",
        "WB_CACHE_DIR",
        "WB_CONFIG",
        "WB_THREAD_ROOT",
        "WB_CLAUDE_HISTORY_ROOT",
        "WB_CODEX_HISTORY_ROOT",
        "WB_CODEX_ARCHIVED_HISTORY_ROOT",
        "WB_OVERLAY_SEARCH_ROOT",
        "GOV_OVERLAY",
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "XDG_DATA_HOME",
        "TMPDIR",
    ];
    const OTHERS: [&str; 9] =
        ["WB_RUN", "WB_THREAD", "WB_VAR_X", "CLAUDE_CODE_SESSION_ID", "TMUX_PANE", "ADB", "TZ", "TERM", "COLUMNS"];
    let (all, mut faults) = (commands(), Vec::new());
    for odd in odd_values() {
        let mut home = home();
        for name in FOLDERS {
            let folder = home.path(name).join(&odd);
            home.set_env(name, folder);
        }
        for name in OTHERS {
            home.set_env(name, &odd);
        }
        // No program reads this one, but listing the environment as strings would fail on it.
        home.set_env("UNRELATED", &odd);
        for (name, command) in &all {
            if !command.has_subcommands() && !ENDLESS.contains(&name.as_str()) && name != "wb observe watch" {
                faults.extend(faults_of(&home, &line(&all, name, None, &odd)));
            }
        }
        assert_nothing_was_run(&home);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
