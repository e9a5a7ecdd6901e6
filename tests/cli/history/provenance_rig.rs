//! `check` and `blame` on what the real harnesses read and write.

use serde_json::json;
use wb_test_support::model::Reply;
use wb_test_support::{Harness, Home, Model};

/// `read` is the harness's tool for reading, and its key for the path. Without one, the agent reads through the shell.
fn reads_and_writes(harness: Harness, read: Option<(&str, &str)>) {
    let (mut home, model) = (Home::new(), Model::start());
    let notes = home.write("project/notes.txt", "1. high water\n\n\tlow water\n");
    home.git_init();
    harness.install(&mut home, &model);
    harness.trust_project(&home);
    let reading =
        read.map_or_else(|| Reply::shell("cat notes.txt"), |(tool, key)| Reply::call(tool, json!({ key: notes })));
    let writing =
        Reply::text("Eight terms will do.").and(Reply::write(home.path("project/tide.rs"), "const TERMS: u8 = 8;\n"));
    model.script([reading, writing, Reply::text("Written.")]);
    let flags = if harness == Harness::Gemini { "--model gemini-2.5-pro" } else { "" };
    home.run(&format!(
        "wb-dispatch send --to {} {flags} --on-approval allow --wait --text 'Add the terms'",
        harness.name()
    ))
    .ok();

    let run = home.run("wb-history blame tide.rs").ok().record();
    assert!(run["prompt"].to_string().contains("Add the terms") && run["reason"] == "Eight terms will do.", "{run}");
    let unchecked = home.run("wb-history check").ok().record()["unchecked"][0]["sourceRef"].clone();
    assert_eq!(unchecked, if read.is_some() { json!(null) } else { json!("file:notes.txt") });

    home.run("echo slack water | tee -a notes.txt tide.rs").ok();
    let check = home.run("wb-history check").exits(1).record();
    let changed: Vec<_> =
        check["reasons"].as_array().unwrap().iter().map(|reason| reason["sourceRef"].as_str().unwrap()).collect();
    assert_eq!(changed, ["file:tide.rs", "file:notes.txt"][..1 + usize::from(read.is_some())]);
}

#[test]
#[ignore = "rig"]
fn claude() {
    reads_and_writes(Harness::Claude, Some(("Read", "file_path")));
}

#[test]
#[ignore = "rig"]
fn codex() {
    reads_and_writes(Harness::Codex, None);
}

#[test]
#[ignore = "rig"]
fn gemini() {
    reads_and_writes(Harness::Gemini, Some(("read_file", "file_path")));
}

#[test]
#[ignore = "rig"]
fn opencode() {
    reads_and_writes(Harness::OpenCode, Some(("read", "filePath")));
}
