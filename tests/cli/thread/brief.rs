use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn the_digest_adds_an_episode_and_leaves_the_prose_alone() {
    let home = workspace();
    let prose = "\u{feff}# Tides\r\n\r\nMy  own   words.  \r\n";
    home.write(BRIEF, prose);
    start(&home, "tides --mount boats");
    let (session, boats) = (work_a_turn(&home), home.read("hal/work/threads/boats/BRIEF.md"));
    let yaml = home.read("hal/work/threads/tides/THREAD.yaml");

    let run = home.run("wb-thread brief tides").ok();
    assert_eq!(
        (run.field("kind"), &run.field("status")[2]),
        (vec!["episode".to_owned(), "brief".into(), "null".into()], &"ended".to_owned())
    );
    let episode = PathBuf::from(&run.field("path")[0]);
    let file = episode.file_name().unwrap().to_str().unwrap();
    let date = file.strip_suffix(&format!("-tides-{session}.md")).unwrap();
    insta::assert_snapshot!(home.read(&episode).replace(date, "DATE").replace(&session, "SESSION"));
    let list = format!("\r\n## Recent Episodes\r\n- [{date}: Are eight terms enough?](episodes/{file})\r\n");
    assert_eq!(home.read(BRIEF), format!("{prose}{list}"));

    let earlier = home.run("wb-thread show tides").ok().field("earlierBriefs/0").remove(0);
    assert_eq!(home.read(earlier), prose);
    assert_eq!(
        (home.read("hal/work/threads/boats/BRIEF.md"), home.read("hal/work/threads/tides/THREAD.yaml")),
        (boats, yaml)
    );
    assert!(home.read("hal/work/threads/boats/refs/sessions.jsonl").contains(r#""role":"mounted""#));
    assert_eq!(home.run("wb-thread rebuild").ok().stdout, "");
}

#[test]
fn a_session_with_no_turn_changes_no_thread() {
    let home = workspace();
    start(&home, "tides");
    assert_eq!(home.run("wb-thread brief tides").ok().field("type"), ["thread.session"]);
}

#[test]
fn a_thread_whose_files_the_agent_edited_gets_the_episode_too() {
    let home = workspace();
    work_a_turn(&home);
    let patch = format!(
        "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch",
        home.path("hal/work/threads/boats/n.md").display()
    );
    call_hook(&home, "", "PostToolUse", json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } }));
    assert_eq!(home.run("wb-thread brief tides").ok().field("thread")[..4], ["tides", "tides", "boats", "boats"]);
}

#[test]
fn text_from_the_log_stays_text() {
    let home = workspace();
    let key = format!("ghp_{}", "a1B2c3".repeat(6));
    prompt(&home, &format!("](x) <b>\0\n# Not a heading {key}"));
    call_hook(&home, "", "Stop", json!({ "last_assistant_message": format!("```\n# Inside\0 {key}") }));
    home.run("wb-thread brief tides").ok();
    let page = home.run("wb-thread show tides").ok();
    assert!(page.field("text")[0].contains(r"\](x) \<b>␀ # Not a heading"), "{page}");
    assert!(
        page.field("text")[1].contains("````\n```\n# Inside␀") && !page.field("text").concat().contains(&key),
        "{page}"
    );
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let home = workspace();
    work_a_turn(&home);
    home.write("project/new.md", "# Tides\nEight terms.\n");
    let before = work_files(&home);
    let diff = home.run("wb-thread brief tides --brief new.md --dry-run --format text").ok().stdout;
    assert!(
        diff.contains("\n-Print tide tables\n") && diff.contains("\n+Eight terms.\n") && diff.contains("--- /dev/null"),
        "{diff}"
    );
    assert_eq!(work_files(&home), before);
}

#[test]
fn files_give_the_text_and_a_linked_brief_stays_linked() {
    let home = workspace();
    home.run("mv ~/hal/work/threads/boats/BRIEF.md ~/notes.md && chmod 644 ~/notes.md && ln -s ~/notes.md ~/hal/work/threads/boats/BRIEF.md").ok();
    start(&home, "tides --mount boats");
    home.write("project/e.md", "\u{feff}# Oars\r\n\r\nBought two.");
    home.write("project/b.md", "# Boats\nHas oars.");
    let run = home.run("wb-thread brief tides --thread boats --episode e.md --brief b.md").ok();
    assert!(home.read(&run.field("path")[0]).ends_with(": Oars\n\nBought two.\n"));
    assert!(home.read("notes.md").starts_with("# Boats\nHas oars.\n\n## Recent Episodes\n- ["));
    assert_eq!(home.path("notes.md").metadata().unwrap().permissions().mode() & 0o777, 0o644);
}

#[test]
fn a_brief_that_was_edited_meanwhile_is_a_conflict() {
    let home = workspace();
    work_a_turn(&home);
    home.write("project/new.md", "# Tides\nMine.\n");
    home.write(BRIEF, "# Tides\nTheirs.\n");
    let before = work_files(&home);
    let error = home.run("wb-thread brief tides --brief new.md").exits(1).error();
    assert_eq!(error["code"], "brief-conflict");
    home.run("wb-thread brief tides --brief new.md --base 00000000").exits(1);
    assert_eq!(work_files(&home), before);

    let flag = error["hint"].as_str().unwrap().split('`').nth(1).unwrap().to_owned();
    let run = home.run(&format!("wb-thread brief tides --brief new.md {flag}")).ok();
    assert_eq!(home.read(&run.field("earlier")[1]), "# Tides\nTheirs.\n");
}

#[test]
fn bad_input_leaves_the_session_open_and_the_files_alone() {
    let home = workspace();
    work_a_turn(&home);
    home.write("project/empty.md", "\n");
    home.write(BRIEF, b"# caf\xe9\n");
    let before = work_files(&home);
    for (flags, code) in
        [("--brief empty.md", "empty-file"), ("--episode missing.md", "not-found"), ("", "bad-encoding")]
    {
        assert_eq!(home.run(&format!("wb-thread brief tides {flags}")).exits(2).error()["code"], code);
    }
    assert_eq!(work_files(&home), before);
}

#[test]
fn a_thread_with_no_brief_gets_its_first() {
    let home = workspace();
    fs_err::remove_file(home.path(BRIEF)).unwrap();
    work_a_turn(&home);
    home.run("wb-thread brief tides").ok();
    assert!(
        home.read(BRIEF)
            .starts_with("# tides\nStatus: active\n\n## Purpose\nPrint tide tables\n\n## Recent Episodes\n")
    );
}

#[test]
fn show_tells_an_unreadable_brief_from_a_missing_one() {
    let home = workspace();
    home.write(BRIEF, b"# Mar\xe9es\n");
    assert!(home.run("wb-thread show tides --format text").ok().stdout.contains("Its brief can't be read."));
    assert!(home.run("wb-thread show tides").ok().field("problem")[0].contains("not UTF-8"));
    home.run(&format!("rm ~/{BRIEF}")).ok();
    assert!(home.run("wb-thread show tides --format text").ok().stdout.contains("It has no brief yet."));
}

#[test]
fn ending_a_session_is_no_turn_and_a_limit_of_0_shows_all() {
    let home = workspace();
    for ending in ["brief", "drop"] {
        let session = work_a_turn(&home);
        assert_eq!(home.run(&format!("wb-thread {ending} tides")).ok().records().pop().unwrap()["turns"], 1);
        assert_eq!(manifest(&home, &session)["turn_count"], 2, "HaL numbers its commands too");
    }
    assert_eq!(
        home.run("wb-thread show tides -n 0").ok().field("type"),
        ["thread", "thread.episode", "thread.session", "thread.session"]
    );
    home.run("wb-thread context tides --budget 2k").ok();
}
