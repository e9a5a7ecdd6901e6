use serde_json::json;
use wb_test_support::Home;

use super::{Transcript, captured};

const BY_HAND: &str = "fn datum() -> Level {\n    chart_datum(HARBOUR)\n}\n";
const HEIGHT: &str = "fn height(at: Time) -> Level {\n    harmonics(at, 'semidiurnal').sum() + datum()\n}\n";

/// Commits all at noon of a day in the transcripts' month. Their sessions run at nine.
fn commit(home: &Home, day: u8) {
    let date = format!("2020-03-{day:02}T12:00:00Z");
    home.run(&format!("git add -A && GIT_AUTHOR_DATE={date} GIT_COMMITTER_DATE={date} git commit -q -m 'Day {day}'"))
        .ok();
}

/// A project whose `tide.rs` somebody typed on the first of the month.
fn project() -> Home {
    let home = Home::new();
    home.git_init();
    home.write("project/src/tide.rs", BY_HAND);
    commit(&home, 1);
    home
}

/// Adds `HEIGHT` to the end of `tide.rs`.
fn add_height(session: &mut Transcript) {
    session.user("Predict the height").reply("Two tides a day are enough here.");
    session.edit("src/tide.rs", "(HARBOUR)\n}\n", &format!("(HARBOUR)\n}}\n{HEIGHT}"));
}

/// Each line's session, by the last character of its id, or `-`.
#[track_caller]
fn authors(home: &Home, path: &str) -> String {
    let runs = home.run(&format!("wb-history blame {path}")).ok().records();
    let marks = runs.iter().map(|run| {
        let mark = run["session"].as_str().map_or("-", |id| &id[id.len() - 1..]);
        mark.repeat((run["endLine"].as_u64().unwrap() + 1 - run["startLine"].as_u64().unwrap()) as usize)
    });
    marks.collect()
}

#[test]
fn a_line_has_its_session_prompt_and_reason_before_and_after_its_commit() {
    let home = project();
    add_height(&mut Transcript::new(&home, "s1"));
    home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
    let run = home.run("wb-history blame src/tide.rs:5").ok().record();
    let fields =
        ["path", "startLine", "endLine", "session", "edit", "prompt", "reason", "time", "commit"].map(|key| &run[key]);
    let expected = json!([
        "src/tide.rs",
        5,
        5,
        "claude:s1",
        "claude:s1#s1-2.0",
        "Predict the height",
        "Two tides a day are enough here.",
        "2020-03-10T09:02:00.000Z",
        null
    ]);
    assert_eq!((json!(fields), &run["observed"]["verification"]), (expected, &json!("INFERRED")));

    commit(&home, 10);
    let commits = home.run("git log -2 --format=%H").stdout;
    assert_eq!(home.run("wb-history blame src/tide.rs").field("commit"), commits.lines().rev().collect::<Vec<_>>());
    let screen = home.run("wb-history blame src/tide.rs:3-6 --format text").ok().stdout;
    let screen = commits.lines().fold(screen, |screen, id| screen.replace(&id[..8], "[commit]"));
    assert_eq!(
        screen,
        "[commit] -         2020-03-01 3) }
    you: Predict the height
  agent: Two tides a day are enough here.
[commit] claude:s1 2020-03-10 4) fn height(at: Time) -> Level {
[commit] claude:s1 2020-03-10 5)     harmonics(at, 'semidiurnal').sum() + datum()
[commit] claude:s1 2020-03-10 6) }
"
    );
    assert_eq!(home.run("wb-history blame src/tide.rs:5 | wb-history show").ok().field("tool"), ["Edit"]);
}

#[test]
fn it_survives_a_formatter_a_rename_and_a_rebase_and_needs_no_worktree() {
    for cwd in ["/Users/ann/tides", "C:\\work\\tides", "HOME/project/.worktrees/gone"] {
        let home = project();
        let cwd = cwd.replace("HOME", &home.root().display().to_string());
        add_height(&mut Transcript { cwd, ..Transcript::new(&home, "s1") });
        home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
        commit(&home, 10);
        let wrapped = HEIGHT.replace("(at, 'semidiurnal')", "(\n\tat,\n\t\"semidiurnal\",\n)");
        home.write("project/src/tide.rs", format!("{BY_HAND}{wrapped}"));
        commit(&home, 11);
        home.run("git mv src/tide.rs src/level.rs").ok();
        commit(&home, 12);
        home.run("git rebase -q --force-rebase HEAD~3").ok();
        assert_eq!(authors(&home, "src/level.rs"), "---111111");
    }
}

#[test]
fn what_a_session_did_not_write_there_is_given_to_nobody() {
    type Story = fn(&Home);
    let stories: [(&str, Story); 6] = [
        ("denied", |home| _ = Transcript::new(home, "s1").try_edit("src/tide.rs", "x", HEIGHT).result("No.", true)),
        ("after the commit", |home| add_height(&mut Transcript { day: 11, ..Transcript::new(home, "s1") })),
        ("only repeated", |home| _ = Transcript::new(home, "s1").edit("src/tide.rs", &format!("x\n{HEIGHT}"), HEIGHT)),
        ("copied from a file that still has it", |home| {
            home.write("project/src/other.rs", HEIGHT);
            Transcript::new(home, "s1").write("src/other.rs", HEIGHT);
        }),
        ("in another project here", |home| {
            home.write("other/src/tide.rs", HEIGHT);
            home.run("cd ../other && git init -q && git add -A && git commit -qm Other").ok();
            add_height(&mut Transcript {
                cwd: home.path("other").display().to_string(),
                ..Transcript::new(home, "s1")
            });
        }),
        ("in another project elsewhere", |home| {
            let mut session = Transcript { cwd: "/Users/ann/shop".to_owned(), ..Transcript::new(home, "s1") };
            add_height(session.write("cart.rs", "a").write("till.rs", "b").write("stock.rs", "c"));
        }),
    ];
    for (name, story) in stories {
        let home = project();
        story(&home);
        home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
        commit(&home, 10);
        assert_eq!(authors(&home, "src/tide.rs"), "------", "{name}");
        home.run("wb-history blame --commit HEAD src/tide.rs").exits(1);
    }
}

#[test]
fn a_whole_file_is_credited_only_with_what_it_changed() {
    let typed = format!("{BY_HAND}const HARBOUR: &str = \"typed and not committed\";\n");
    let whole = format!("{typed}{HEIGHT}");
    for keeps_the_file in [true, false] {
        let home = project();
        let mut session = Transcript::new(&home, "s1");
        if keeps_the_file {
            session.call("Write", json!({ "file_path": "src/tide.rs", "content": whole })).result_over(&typed);
        } else {
            session.read("src/tide.rs", &typed, None).write("src/tide.rs", &whole);
        }
        Transcript { day: 11, ..Transcript::new(&home, "s2") }.edit("src/tide.rs", "", "// a later note on top\n");
        home.write("project/src/tide.rs", format!("// a later note on top\n{whole}"));
        assert_eq!(authors(&home, "src/tide.rs"), "2----111");
    }
}

#[test]
fn a_part_of_a_line_counts_only_if_it_made_the_change() {
    let home = project();
    Transcript::new(&home, "s1").edit("src/tide.rs", "HARBOUR", "PORT");
    home.write("project/src/tide.rs", format!("{}const PORT: u8 = 1;\n", BY_HAND.replace("HARBOUR", "PORT")));
    assert_eq!(authors(&home, "src/tide.rs"), "-1--");
    home.write("project/src/tide.rs", BY_HAND.replace("HARBOUR", "PORT + 1"));
    assert_eq!(authors(&home, "src/tide.rs"), "---");
}

#[test]
fn a_line_that_somebody_went_on_to_change_is_not_the_sessions() {
    let home = Home::new();
    Transcript::new(&home, "s1").edit("a.rs", "const TIMEOUT_SECONDS: u32 = 5", "const TIMEOUT_SECONDS: u32 = 30");
    for (text, expected) in [("const TIMEOUT_SECONDS: u32 = 30;\n", "1"), ("const TIMEOUT_SECONDS: u32 = 300;\n", "-")]
    {
        home.write("project/a.rs", text);
        assert_eq!(authors(&home, "a.rs"), expected);
    }
}

#[test]
fn of_several_tries_at_one_task_only_the_one_that_was_kept_counts() {
    let home = project();
    let try_in = |session: &str, text: &str| {
        let cwd = home.path(format!("tries/{session}")).display().to_string();
        home.write(format!("tries/{session}/target/left-behind"), "");
        Transcript { cwd, ..Transcript::new(&home, session) }.write("src/height.rs", text);
    };
    try_in("s1", &format!("{HEIGHT}fn not_kept() {{}}\n"));
    try_in("s2", HEIGHT);
    home.write("project/src/height.rs", HEIGHT);
    assert_eq!(authors(&home, "src/height.rs"), "222");
    try_in("s3", HEIGHT);
    assert_eq!(authors(&home, "src/height.rs"), "---");
}

#[test]
fn a_file_that_is_written_again_keeps_the_authors_of_its_old_lines() {
    let home = project();
    Transcript::new(&home, "s1").write("height.rs", HEIGHT);
    let longer = format!("{HEIGHT}fn range() {{}}\n");
    Transcript { day: 11, ..Transcript::new(&home, "s2") }.write("height.rs", &longer);
    home.write("project/height.rs", longer);
    assert_eq!(authors(&home, "height.rs"), "1112");
}

#[test]
fn here_documents_subagents_and_files_renamed_before_their_commit_count() {
    let home = project();
    Transcript::new(&home, "s1").shell(&format!("cd src && cat >> tide.rs <<'EOF'\n{HEIGHT}EOF"), "");
    home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
    assert_eq!(authors(&home, "src/tide.rs"), "---111");

    Transcript::new(&home, "s2").write("draft.rs", "fn ebb() -> bool {\n    falling_since_high_water()\n}\n");
    home.write("project/ebb.rs", "fn ebb() -> bool {\n    falling_since_high_water()\n}\n");
    assert_eq!(authors(&home, "ebb.rs"), "222");

    let input = json!({ "file_path": home.path("project/flood.rs"), "content": "fn flood_is_rising() {}\n" });
    let message = json!({ "content": [{ "type": "tool_use", "id": "inner", "name": "Write", "input": input }] });
    let data = json!({ "type": "agent_progress", "message": { "type": "assistant", "message": message } });
    let progress = json!({ "type": "progress", "parentToolUseID": "call0", "data": data });
    Transcript::new(&home, "s3")
        .call("Task", json!({ "prompt": "Write flood.rs" }))
        .raw(format!("{progress}\n"))
        .result("Done.", false);
    home.write("project/flood.rs", "fn flood_is_rising() {}\n");
    assert_eq!(authors(&home, "flood.rs"), "3");
}

#[test]
fn the_real_harnesses_edits_are_found_outside_a_repository_too() {
    let home = captured();
    for (text, harness) in [("jasmine\n", "codex:"), ("juniper\n", "claude:")] {
        home.write("project/new.txt", text);
        let session = home.run("wb-history blame new.txt").ok().field("session").remove(0);
        assert!(session.starts_with(harness), "{session}");
    }
}

#[test]
fn a_commit_names_its_sessions_and_makes_an_agent_trace() {
    let home = project();
    add_height(&mut Transcript::new(&home, "s1"));
    home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
    home.write("project/notes.md", "Typed by hand.\n");
    commit(&home, 10);
    let revision = home.run("git rev-parse HEAD").stdout;
    home.run("git rm -q src/tide.rs").ok();
    commit(&home, 11);

    assert_eq!(home.run("wb-history blame --commit HEAD~").ok().field("session"), ["claude:s1"]);
    insta::assert_snapshot!(home.run("wb-history blame --commit HEAD~ --format text"), @r"
    $ wb-history blame --commit HEAD~ --format text
    claude:s1  Predict the height
      src/tide.rs  3 lines  Predict the height

    A session is known for 3 of the 4 lines that it added.
    ");
    let trace = home.run("wb-history blame --commit HEAD~ --format agent-trace").ok().stdout;
    let trace: serde_json::Value = serde_json::from_str(&trace).unwrap();
    let ranges = json!([{ "start_line": 4, "end_line": 6 }]);
    let conversation = json!({ "url": "history:claude:s1", "contributor": { "type": "ai" }, "ranges": ranges });
    assert_eq!(trace["files"], json!([{ "path": "src/tide.rs", "conversations": [conversation] }]));
    assert_eq!(
        (&trace["version"], &trace["vcs"]),
        (&json!("0.1.0"), &json!({ "type": "git", "revision": revision.trim() }))
    );
}

#[test]
fn a_packet_gets_the_lines_and_their_motive_and_goes_stale_with_them() {
    let home = project();
    add_height(&mut Transcript::new(&home, "s1"));
    home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}"));
    home.run("wb-history blame src/tide.rs:4-6 | wb-packet freeze why -").ok();
    let rendered = home.run("wb-packet render why").ok().stdout;
    for part in [HEIGHT, "Predict the height", "Two tides a day", "old_string"] {
        assert!(rendered.contains(part), "{part} is not in {rendered}");
    }
    home.write("project/src/tide.rs", BY_HAND);
    home.run("wb-packet check why").exits(1);
}

#[test]
fn touched_gives_the_edits_of_some_lines() {
    let home = project();
    add_height(&mut Transcript::new(&home, "s1"));
    Transcript { day: 11, ..Transcript::new(&home, "s2") }.edit("src/tide.rs", "HARBOUR", "PORT");
    home.write("project/src/tide.rs", format!("{BY_HAND}{HEIGHT}").replace("HARBOUR", "PORT"));
    assert_eq!(home.run("wb-history touched src/tide.rs:1-6").ok().field("session"), ["claude:s2", "claude:s1"]);
    assert_eq!(
        home.run("wb-history touched src/tide.rs:1-6 --session s1").ok().field("prompt"),
        ["Predict the height"]
    );
    assert_eq!(home.run("wb-history touched src/tide.rs:2").ok().field("text"), ["@@\n-HARBOUR\n+PORT\n"]);
    home.run("wb-history touched src/tide.rs:1").exits(1);
}

#[test]
fn bad_operands_are_refused_by_name() {
    let home = project();
    home.write("project/picture.png", b"\x89PNG\0");
    for (arguments, code) in [
        ("src/none.rs", "not-found"),
        ("src/tide.rs:9", "bad-range"),
        ("src/tide.rs:3-2", "bad-range"),
        ("src", "usage"),
        ("picture.png", "bad-encoding"),
        ("--commit=--all", "bad-revision"),
    ] {
        assert_eq!(home.run(&format!("wb-history blame {arguments}")).exits(2).error()["code"], code, "{arguments}");
    }
}
