//! A command walks each folder once and reads each source once. Linux can count a file's openings, so nothing is timed.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use serde_json::json;
use wb_test_support::Home;

use super::project;

const TRANSCRIPTS: &str = ".claude/projects/-project";

/// Runs a command, and gives how often it opened each file in a folder. The folder itself has the name `.`.
fn openings(home: &Home, folder: &str, line: &str, exit: i32) -> BTreeMap<String, usize> {
    let watcher = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).unwrap();
    // Equal events in a row are merged, so the closings must come between the openings.
    inotify::add_watch(&watcher, home.path(folder), WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE).unwrap();
    home.run(line).exits(exit);
    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut events = inotify::Reader::new(&watcher, &mut buffer);
    let mut counts = BTreeMap::new();
    while let Ok(event) = events.next() {
        if event.events().contains(ReadFlags::OPEN) {
            let name = event.file_name().map_or(".".into(), |name| name.to_string_lossy().into_owned());
            *counts.entry(name).or_default() += 1;
        }
    }
    counts
}

/// Six sessions of three prompts, whose search hits are saved in `hits`.
fn with_sessions() -> Home {
    let home = project();
    for session in 0..6 {
        let prompt = |turn| {
            let message = json!({ "role": "user", "content": format!("medlar {session} {turn}") });
            let (id, session) = (format!("u{session}{turn}"), format!("s{session}"));
            format!("{}\n", json!({ "type": "user", "uuid": id, "sessionId": session, "message": message }))
        };
        home.write(format!("{TRANSCRIPTS}/s{session}.jsonl"), (0..3).map(prompt).collect::<String>());
    }
    home.run("wb-history search medlar -n 0 | sort > ../hits").ok();
    home
}

#[test]
fn transcripts_are_walked_and_read_once_however_many_cite_them() {
    let home = with_sessions();
    for turn in 0..3 {
        home.run(&format!("grep 'medlar . {turn}' ../hits | wb-packet freeze turn{turn} -")).ok();
    }
    home.run("wb-packet list | cat - ../hits > ../both").ok();
    for line in [
        "wb-packet check --all",
        "wb-packet refresh turn0 turn1 turn2",
        "wb-packet freeze all - src < ../hits",
        "wb-observe check ../both",
        "wb-attention list",
    ] {
        let opened = openings(&home, TRANSCRIPTS, line, 0);
        assert!(opened.values().all(|count| *count == 1), "{line}: {opened:?}");
    }
}

#[test]
fn transcripts_are_read_once_however_many_facts_rest_on_them() {
    let home = with_sessions();
    home.run("n=0; while read -r hit; do wb-memory note \"Fact $((n += 1))\" - <<< \"$hit\"; done < ../hits").ok();
    home.run("wb-memory search -n 0 | tee ../facts | wb-memory pin - && wb-thread new t --goal Prune").ok();
    home.run("wb-packet freeze facts - < ../facts").ok();
    for line in ["wb-memory search -n 0", "wb-thread context t", "wb-packet check facts", "wb-observe check ../facts"] {
        let mut opened = openings(&home, TRANSCRIPTS, line, 0);
        // A memory command also brings the index up to date, which lists the folder.
        assert!(opened.remove(".").unwrap_or(0) <= 3, "{line}");
        assert_eq!(opened.len(), 6, "{line}");
        assert!(opened.values().all(|count| *count == 1), "{line}: {opened:?}");
    }
}

#[test]
fn a_file_is_read_once_for_all_its_ranges_and_packets() {
    let home = project();
    home.run("for n in 1 2 3 4; do wb-packet freeze p$n src/auth.rs:$n src/auth.rs:1$n src/main.rs; done").ok();
    let opened = openings(&home, "project/src", "wb-packet check --all", 0);
    assert_eq!(opened, BTreeMap::from([("auth.rs".into(), 1), ("main.rs".into(), 1)]));
    let opened = openings(&home, "project/src", "wb-packet freeze all src/auth.rs:2 src/auth.rs:4 src/auth.rs:6", 0);
    assert_eq!(opened["auth.rs"], 1);
}

#[test]
fn the_record_of_failed_checks_is_not_read_for_each_packet() {
    let home = project();
    home.run("for n in $(seq 12); do wb-packet freeze p$n src/main.rs; done").ok();
    home.write("project/src/main.rs", "changed\n");
    home.run("wb-packet check --all > ../checks").exits(1);
    for (line, exit) in [("wb-packet check --all", 1), ("wb-packet refresh - < ../checks", 0)] {
        assert!(openings(&home, ".cache/wb/packets", line, exit)["lapses.json"] <= 2, "{line}");
    }
}
