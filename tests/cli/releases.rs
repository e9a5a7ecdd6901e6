//! What each release wrote is still read as that release read it. `scripts/pin-release.sh` makes `fixtures/releases`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wb_core::Fingerprint;
use wb_test_support::{Home, repo_path};

use crate::story;

/// Where every release's home was when it was written.
const OLD_HOME: &str = "/home/wb-release";

/// The moment of a reading, and words that may be put better.
const UNPROMISED: [&str; 4] = ["observedAt", "message", "hint", "score"];

/// The types of record of which a pinned home has no sample. Only their schemas are pinned.
const NEED_NO_PINNED_FILE: [&str; 5] = [
    // Printed, and never stored.
    "attention.status collision error file.list memory.pinned packet.rendered phone.error phone.wall schema thread.restored violation",
    "overlay.canonical-source overlay.dialogue overlay.harness overlay.machine overlay.memory",
    // Caches.
    "memory.stale-pins observe.workers thread.checkpoint",
    // Kept only while a write, a request or a window lasts.
    "dispatch.request journal phone.mirror thread.journal",
    // Written only with a browser.
    "record.gate record.ledger-entry record.logins record.row",
];

pub struct Release {
    pub version: String,
}

/// A command, and what it gave.
#[derive(Debug, Serialize, Deserialize)]
struct Reading {
    command: String,
    status: i32,
    /// Each line of stdout: a record, or else a string.
    lines: Vec<Value>,
    warnings: usize,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let versions = wb_store::read::names_in(&repo_path("fixtures/releases")).unwrap();
        assert!(!versions.is_empty(), "no release is pinned");
        versions.into_iter().map(|version| Self { version }).collect()
    }

    /// The one that was pinned last.
    pub fn newest() -> Self {
        Self::all().into_iter().max_by_key(Self::written_at).unwrap()
    }

    fn path(&self, file: &str) -> PathBuf {
        repo_path(&format!("fixtures/releases/{}/{file}", self.version))
    }

    pub fn read(&self, file: &str) -> String {
        fs_err::read_to_string(self.path(file)).unwrap()
    }

    pub fn lines<T: DeserializeOwned>(&self, file: &str) -> Vec<T> {
        self.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn written_at(&self) -> i64 {
        self.read("written-at").trim().parse().unwrap()
    }

    /// A copy of its home, in which it is `days` after the writing, whatever today is.
    ///
    /// Only what is found by its path follows the move: the folders that are named for a project, the roots of notes'
    /// evidence, the harnesses' settings with set-up's records of them, a second account's folder, and a run's worktree.
    /// No other stored byte changes.
    pub fn home(&self, days: i64) -> Home {
        let mut home = Home::new();
        home.copy_fixture(&format!("releases/{}/home", self.version), "");
        let clock = self.written_at() + 60 + days * 86_400 - wb_store::now().millis() / 1000;
        home.set_env("WB_FAULT_CLOCK", clock.to_string());
        home.set_env("ADB", "no-adb").set_env("ANDROID_ADB_SERVER_PORT", wb_phone_sim::server::listen(&[]).to_string());
        // A thread's `updatedAt` is the time of its files, which Git does not keep.
        let written = UNIX_EPOCH + Duration::from_secs(self.written_at().unsigned_abs());
        for path in home.files_under(home.state().join("threads")).keys() {
            std::fs::File::open(path).unwrap().set_modified(written).unwrap();
        }
        for (old, new) in moved_keys(&home) {
            for folder in ["packets", "drafts", "dispatch/keys"].map(|folder| home.state().join(folder)) {
                wb_store::read::if_exists(fs_err::rename(folder.join(&old), folder.join(&new))).unwrap();
            }
        }
        home.run("find ~ -name dot-git -prune -execdir mv dot-git .git \\;").ok();
        let in_state = ["setup", "memory/notes", "history-roots", "dispatch/worktrees"].map(|it| home.state().join(it));
        let in_home = [".claude", ".claude.json", ".codex", "dinghy/.git/worktrees"].map(|it| home.path(it));
        for (path, bytes) in in_state.iter().chain(&in_home).flat_map(|place| home.files_under(place)) {
            if let Ok(text) = String::from_utf8(bytes) {
                home.write(path, text.replace(OLD_HOME, home.root().to_str().unwrap()));
            }
        }
        home
    }

    fn assert_reads_as_it_did(&self, days: i64) {
        let (home, mut faults) = (self.home(days), Vec::new());
        let readings: Vec<Reading> = self.lines("readings.jsonl");
        assert!(!readings.is_empty());
        for then in readings.iter().filter(|reading| days == 0 || !reading.command.ends_with("# expires")) {
            let mut now = Reading::take(&home, &then.command);
            if self.version == "0.1.0" {
                drop_later_parts_of_context(&mut now.lines);
            }
            let mut lost = Vec::new();
            compare(&serde_json::to_value(then).unwrap(), &serde_json::to_value(now).unwrap(), "", &mut lost);
            faults.extend(lost.iter().take(3).map(|fault| format!("{}: {fault}", then.command)));
        }
        assert!(faults.is_empty(), "the files of {} read differently:\n{}", self.version, faults.join("\n"));
    }
}

/// Each project's name in the state folder, before and after the move. The recipe is spelt out, which pins it.
fn moved_keys(home: &Home) -> [(String, String); 3] {
    let key = |path: PathBuf| Fingerprint::of_bytes(path.as_os_str().as_bytes()).hex()[..12].to_owned();
    ["project", "lantern", "buoys"].map(|name| (key(Path::new(OLD_HOME).join(name)), key(home.path(name))))
}

impl Reading {
    fn take(home: &Home, command: &str) -> Self {
        let run = home.run(command);
        assert!(run.status != 2 && run.status < 5, "{run}");
        let unmoved = run.stdout.replace(home.root().to_str().unwrap(), OLD_HOME);
        let unmoved = moved_keys(home).iter().fold(unmoved, |text, (old, new)| text.replace(new, old));
        let parse = |line: &str| serde_json::from_str(line).map_or_else(|_| line.into(), promised);
        let lines = unmoved.lines().map(parse).collect();
        let warnings = run.stderr.lines().count();
        Self { command: command.to_owned(), status: run.status, lines, warnings }
    }
}

/// A thread's context has two more kinds of part than it had in 0.1.0. They follow the others.
fn drop_later_parts_of_context(lines: &mut Vec<Value>) {
    let is_later = |line: &mut Value| {
        line.get("type").is_some_and(|kind| kind == "thread.context")
            && (line["kind"] == "latest-episode" || line["kind"] == "digest")
    };
    while lines.pop_if(is_later).is_some() {}
}

fn promised(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(key, _)| !UNPROMISED.contains(&key.as_str()));
            kept.map(|(key, value)| (key, promised(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(promised).collect(),
        other => other,
    }
}

/// Notes where `now` differs from `then`. A new field is no difference.
fn compare(then: &Value, now: &Value, place: &str, faults: &mut Vec<String>) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().for_each(|(key, then)| match now.get(key) {
            Some(now) => compare(then, now, &format!("{place}/{key}"), faults),
            None => faults.push(format!("{place}/{key} is gone")),
        }),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).enumerate().for_each(|(at, (a, b))| compare(a, b, &format!("{place}/{at}"), faults));
        }
        _ if then == now => {}
        _ => faults.push(format!("{place} was {then}, and is {now}")),
    }
}

/// The script sets `PIN_RELEASE` for the one run in which a new release's own readings are taken down.
#[test]
fn what_a_release_wrote_reads_as_it_did() {
    if let Ok(version) = std::env::var("PIN_RELEASE") {
        let release = Release { version };
        let home = release.home(0);
        let line = |command: &String| serde_json::to_string(&Reading::take(&home, command)).unwrap() + "\n";
        let lines: String = story::readings().iter().map(line).collect();
        assert!(wb_store::atomic::create(&release.path("readings.jsonl"), lines.as_bytes()).unwrap(), "it is pinned");
    }
    Release::all().iter().for_each(|release| release.assert_reads_as_it_did(0));
}

#[test]
fn what_does_not_expire_reads_the_same_ten_years_on() {
    Release::all().iter().for_each(|release| release.assert_reads_as_it_did(3653));
}

/// The entries of the state folder that the manual lists, but for the one that is another program's.
fn stores_in_the_manual() -> Vec<String> {
    let page = fs_err::read_to_string(repo_path("doc/storage.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("The state folder")).unwrap();
    let cells = table.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |")).map(|(cell, _)| cell);
    let names = cells.flat_map(|cell| cell.split("`, `")).map(|name| name.trim_end_matches('/').to_owned());
    let mut listed: Vec<_> = names.filter(|name| name != "state").collect();
    listed.sort_unstable();
    listed
}

/// The types of record that the story neither leaves in a file nor prints, nor do its readings.
fn types_unseen_in_the_story(home: &Home, printed: &str) -> Vec<String> {
    let stored = home.files_under("").into_iter().filter(|(path, _)| !path.ends_with("wb"));
    let mut seen: String = stored.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect();
    seen.push_str(printed);
    seen.extend(story::readings().iter().map(|command| home.run(command).stdout));
    let is_seen = |name: &str| [":", ": "].iter().any(|colon| seen.contains(&format!("\"type\"{colon}\"{name}\"")));
    wb_suite::schemas::all().into_iter().map(|schema| schema.name.to_string()).filter(|name| !is_seen(name)).collect()
}

/// A release is pinned by living the story, so a store that the story leaves out would be held to no promise.
#[test]
fn the_next_release_holds_all_that_the_manual_lists_and_the_manual_all_that_any_holds() {
    let listed = stores_in_the_manual();
    let mut home = Home::new();
    let phones = [wb_phone_sim::Phone::new("sim-1")];
    let port = wb_phone_sim::server::listen(&phones);
    home.set_env("ADB", "no-adb").set_env("ANDROID_ADB_SERVER_PORT", port.to_string());
    home.set_env("STORY", story::script());
    let printed = home.run(r#"bash "$STORY" tides"#).ok().stdout;
    assert_eq!(wb_store::read::names_in(&home.state()).unwrap(), listed);
    let mut left_out = types_unseen_in_the_story(&home, &printed);
    left_out.retain(|name| !NEED_NO_PINNED_FILE.iter().any(|names| names.split(' ').any(|it| it == name)));
    assert_eq!(left_out, [""; 0], "make tests/story/live.sh store these, if they are ever stored");

    for release in Release::all() {
        let mut unlisted = wb_store::read::names_in(&release.path("home/.local/state/wb")).unwrap();
        unlisted.retain(|name| !listed.contains(name));
        assert_eq!(unlisted, [""; 0], "{}", release.version);
    }
}
