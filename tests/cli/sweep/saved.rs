//! Files and records as people and their programs save them.

use serde_json::Value;
use wb_test_support::{Home, Run, stand_in};

use crate::releases::Release;

type Save = fn(&str) -> Vec<u8>;

const FORMS: [(&str, Save); 6] = [
    ("a BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("UTF-16 from PowerShell", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("big-endian UTF-16", |text| utf16(text, u16::to_be_bytes)),
    ("blank lines", |text| format!("\n{} \n\n", text.replace('\n', "\n\n")).into()),
    ("no final newline", |text| text.trim_end().into()),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
}

const FLOW: &str = r#"{
  "title": "潮位 report",
  "steps": [{"type": "navigate", "url": "https://app.test/"}, {"type": "click", "selectors": [["aria/导出"]]}]
}
"#;
const MEMMY: &str = r#"{"recordType":"human_history_metadata","schemaVersion":1,"title":"潮位 mail"}
{"recordType":"human_event","sequence":1,"timestamp":"2026-03-10T09:00:01Z","eventType":"mouse_click","application":{"name":"Mail"},"details":{"accessibility":{"role":"AXButton","title":"发送"}}}
{"recordType":"human_event","sequence":2,"timestamp":"2026-03-10T09:00:02Z","eventType":"recording_stopped","details":{"reason":"user_stop"}}
"#;

/// A file or folder in the home, a command that reads it, a field of its records, and some of what that field holds.
const FILES: [(&str, &str, &str, &str); 14] = [
    ("sample-overlay", "GOV_OVERLAY=~/sample-overlay wb observe overlay --bodies", "text", "核对春分大潮的时区"),
    (".local/state/wb/threads/work/threads/tides/THREAD.yaml", "wb thread show tides", "name", "潮位"),
    (".local/state/wb/threads/work/threads/tides/BRIEF.md", "wb thread show tides", "text", "Print tide tables 潮位"),
    (".config/wb/config.toml", "wb observe overlay machine", "foundBy", "config"),
    ("project/tide.rs", "wb observe files tide.rs", "text", "const DATUM"),
    ("project/list.txt", "wb packet freeze listed --files-from list.txt", "items/1/title", "notes 潮位.md"),
    ("project/tides.lock", "wb packet check tides.lock", "title", "tides.lock"),
    ("project/bundle.json", "WB_STATE_DIR=~/fresh wb profile import bundle.json", "additions", "next"),
    ("project/workflow.json", "wb record replay workflow.json --dry-run", "text", "March 潮位"),
    ("project/flow.json", "wb record import flow.json | wb record workflow -", "gates", "导出"),
    ("project/flow.json", "wb record import - < flow.json | wb record workflow -", "gates", "导出"),
    ("project/memmy.jsonl", "wb record import memmy.jsonl | wb record workflow -", "gates", "发送"),
    (".claude/settings.json", "wb setup --harness claude --remove --dry-run", "path", "settings.json"),
    (".codex/config.toml", "wb setup --harness codex --remove --dry-run", "path", "config.toml"),
];

#[test]
fn a_file_gives_the_same_however_it_was_saved_or_the_cause_is_named() {
    let (home, mut faults) = (Release::newest().home(0), Vec::new());
    home.copy_fixture("observe/overlay", "sample-overlay");
    home.write("project/list.txt", "tide.rs\nnotes 潮位.md\n");
    home.write("project/flow.json", FLOW);
    home.write("project/memmy.jsonl", MEMMY);
    for (place, command, field, sample) in FILES {
        let originals = home.files_under(place);
        let saved_by = |save: &dyn Fn(&str) -> Vec<u8>| {
            originals.iter().for_each(|(path, bytes)| drop(home.write(path, save(str::from_utf8(bytes).unwrap()))));
            home.run(command)
        };
        let gist =
            |run: &Run| (run.status, run.field(field).join(" ").split_whitespace().collect::<Vec<_>>().join(" "));
        let names = |run: &Run, cause: &str| run.stdout.contains(cause) || run.stderr.contains(cause);

        let plain = home.run(command);
        assert!(gist(&plain).1.contains(sample), "{plain}");
        for (form, save) in FORMS {
            let run = saved_by(&save);
            // Set-up edits a file in place, and no harness reads UTF-16.
            let is_refused = command.starts_with("wb setup") && form.contains("UTF-16");
            if if is_refused { !names(&run, "it is UTF-16") } else { gist(&run) != gist(&plain) } {
                faults.push(format!("{place} with {form}: {:?}, not {:?}\n{}", gist(&run), gist(&plain), run.stderr));
            }
        }
        // A list of files is bytes, as names are.
        let gbk = saved_by(&|text| [text.as_bytes(), b"\xb3\xb1\xce\xbb\n"].concat());
        if !names(&gbk, "not UTF-8") && !place.ends_with("list.txt") {
            faults.push(format!("{place} in GBK: {gbk}"));
        }
        saved_by(&|text| text.into());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A command that prints records, and every command that takes those on stdin.
const PIPES: [(&str, &[&str]); 9] = [
    ("wb history search datum", &["wb history show -", "wb validate -", "wb observe check -", "wb packet add piped -"]),
    (
        "wb observe files tide.rs",
        &["wb memory note Eight -", r#"wb memory gate "$(<~/ids/fact)" -"#, "wb packet freeze piped -"],
    ),
    (
        "wb packet show piped",
        &[
            "wb packet show -",
            "wb packet check -",
            "wb packet diff - --format jsonl",
            "wb packet render - --format jsonl",
            "wb packet refresh -",
            "wb dispatch send - --wait",
        ],
    ),
    (
        r#"wb dispatch wait "$(<~/ids/run)""#,
        &["wb dispatch show -", "wb dispatch events -", "wb dispatch wait -", "wb dispatch cancel -"],
    ),
    ("wb attention list --level action", &["wb attention dismiss -"]),
    ("wb memory candidates", &["wb memory note -"]),
    ("wb memory search quay", &["wb memory show -", "wb memory use -", "wb memory pin -", "wb memory rm -"]),
    ("wb record list", &["wb record workflow -", "wb record show -"]),
    ("cat workflow.json", &["wb record replay - --dry-run"]),
];

/// How each reader ends, and the type and text of what it prints, when its input is laid out and saved so.
fn outcomes(lay_out: fn(Vec<Value>) -> String, save: Save) -> Vec<String> {
    let home: Home = Release::newest().home(0);
    stand_in::install(&home, "accept; finish Done.");
    let mut outcomes = Vec::new();
    for (writer, readers) in PIPES {
        let input = save(&lay_out(home.run(writer).ok().records()));
        for reader in readers {
            let run = home.run_with_input(reader, &input);
            assert!(run.status != 2 && !run.stderr.contains("no-input"), "{run}");
            // Stale packets come in the order in which they were noticed, and two may share a millisecond.
            let mut texts = run.field("text");
            texts.sort_unstable();
            outcomes.push(format!("{reader}: {} {:?} {texts:?}", run.status, run.field("type")));
        }
    }
    outcomes
}

#[test]
fn every_reader_of_records_takes_what_jq_and_powershell_leave() {
    let lines: fn(Vec<Value>) -> String = |records| records.iter().map(|record| format!("{record}\n")).collect();
    let pretty: fn(Vec<Value>) -> String = |records| records.iter().map(|record| format!("{record:#}\n")).collect();
    let array: fn(Vec<Value>) -> String = |records| format!("{:#}\n", Value::from(records));
    let plain = outcomes(lines, |text| text.into());
    for ((form, save), lay_out) in FORMS.into_iter().zip([array, pretty, lines, pretty, lines, array]) {
        for (outcome, plain) in outcomes(lay_out, save).iter().zip(&plain) {
            assert_eq!(outcome, plain, "with {form}");
        }
    }
}
