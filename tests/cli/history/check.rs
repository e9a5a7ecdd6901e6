use serde_json::json;
use wb_test_support::Home;

use super::Transcript;

const TIDE: &str = "fn datum() {\n    chart();\n}\n\nfn height() {\n    measure(32);\n}\n";

impl Transcript {
    /// Reads lines `first` to `last` of `text`, or all of them, as Claude Code shows them.
    pub(super) fn read(&mut self, name: &str, text: &str, part: Option<(usize, usize)>) -> &mut Self {
        let (first, last) = part.unwrap_or((1, usize::MAX));
        let numbered = text.split('\n').zip(1..).take(last).skip(first - 1);
        let shown: String = numbered.map(|(line, number)| format!("{number:6}→{line}\n")).collect();
        let mut input = json!({ "file_path": format!("{}/{name}", self.cwd) });
        if part.is_some() {
            input["offset"] = first.into();
            input["limit"] = (last - first + 1).into();
        }
        self.call("Read", input).result(&format!("{shown}\n<system-reminder>\nTake care.\n</system-reminder>"), false)
    }

    pub(super) fn try_edit(&mut self, name: &str, old: &str, new: &str) -> &mut Self {
        self.call("Edit", json!({ "file_path": format!("{}/{name}", self.cwd), "old_string": old, "new_string": new }))
    }

    pub(super) fn edit(&mut self, name: &str, old: &str, new: &str) -> &mut Self {
        self.try_edit(name, old, new).result("Done.", false)
    }

    /// The result of the last call, which edited a file that held `before`.
    pub(super) fn result_over(&mut self, before: &str) -> &mut Self {
        let content =
            json!([{ "type": "tool_result", "tool_use_id": format!("call{}", self.lines - 1), "content": "Done." }]);
        let line =
            json!({ "type": "user", "message": { "content": content }, "toolUseResult": { "originalFile": before } });
        self.raw(format!("{line}\n"))
    }

    pub(super) fn write(&mut self, name: &str, text: &str) -> &mut Self {
        self.call("Write", json!({ "file_path": format!("{}/{name}", self.cwd), "content": text }))
            .result("Done.", false)
    }
}

/// What the check says of `a.rs` when that holds `text`.
#[track_caller]
fn verdict(home: &Home, text: &str) -> &'static str {
    home.write("project/a.rs", text);
    let run = home.run("wb-history check s1");
    let check = run.record();
    let (word, status) = match check["validity"].as_str() {
        Some("INVALID") if check["unchecked"][0]["sourceRef"] == "file:a.rs" => ("unchecked", 3),
        Some("CURRENT") => ("unchanged", 0),
        _ => ("changed", 1),
    };
    run.exits(status);
    word
}

#[test]
fn a_changed_file_is_named_and_shown_but_the_sessions_own_edits_are_not() {
    let home = Home::new();
    Transcript::new(&home, "s1")
        .user("Raise the tide cap")
        .read("a.rs", TIDE, None)
        .try_edit("a.rs", "chart", "denied")
        .result("The user said no.", true)
        .edit("a.rs", "32", "64")
        .write("b.rs", "fn b() {}\n")
        .write("scratch.rs", "x")
        .shell("cat c.rs && rm scratch.rs", "fn c() {}");
    home.write("project/b.rs", "fn b() {}\r\n");
    home.write("project/c.rs", "fn c() {}\n");
    assert_eq!(verdict(&home, &TIDE.replace("32", "64")), "unchanged");
    assert!(!home.run("wb-history resume --dry-run").ok().stderr.contains("changed"));

    assert_eq!(verdict(&home, &TIDE.replace("32", "128")), "changed");
    let notice = "1 file changed since the session saw it: a.rs (wb-history check claude:s1)";
    assert!(home.run("wb-history resume --dry-run").ok().stderr.contains(notice));
    assert!(home.run("wb-history ask tide cap --format text").ok().stdout.contains(notice));
    assert_eq!(home.run("wb-history list | wb-history check -").exits(1).field("reasons/0/sourceRef"), ["file:a.rs"]);

    fs_err::remove_file(home.path("project/b.rs")).unwrap();
    insta::assert_snapshot!(home.run("wb-history check --format text").exits(3), @r"
    $ wb-history check --format text
    INVALID  b.rs  gone since the session wrote it

    STALE  a.rs  changed since the session wrote it, at L6
      @@ -4,4 +4,4 @@

       fn height() {
      -    measure(64);
      +    measure(128);
       }

    UNCHECKED  c.rs  it was read through the shell

    INVALID  claude:s1  3 files: 1 changed, 1 gone, 1 unchecked
    [exit 3]
    ");
}

#[test]
fn a_part_is_compared_as_a_part() {
    let home = Home::new();
    Transcript::new(&home, "s1").read("a.rs", TIDE, Some((5, 7)));
    assert_eq!(verdict(&home, &TIDE.replace("chart();", "survey();\n    chart();")), "unchanged");
    assert_eq!(verdict(&home, &TIDE.replace("32", "64")), "changed");
    let copy_remains = format!("{}\nfn height() {{\n    measure(32);\n}}\n", TIDE.replace("32", "64"));
    assert_eq!(verdict(&home, &copy_remains), "changed");
}

#[test]
fn parts_that_add_up_to_the_whole_file_are_the_whole_file() {
    let home = Home::new();
    Transcript::new(&home, "s1").read("a.rs", TIDE, Some((1, 4))).read("a.rs", TIDE, Some((5, 50)));
    assert_eq!(verdict(&home, TIDE), "unchanged");
    assert_eq!(verdict(&home, &format!("{TIDE}fn more() {{}}\n")), "changed");
}

#[test]
fn an_own_edit_may_run_over_the_end_of_a_part() {
    let home = Home::new();
    let (old, new) = ("height() {\n    measure(32)", "level() {\n    gauge(32)");
    Transcript::new(&home, "s1").read("a.rs", TIDE, Some((1, 5))).edit("a.rs", old, new);
    assert_eq!(verdict(&home, &TIDE.replace(old, new)), "unchanged");
    assert_eq!(verdict(&home, &TIDE.replace(old, new).replace("chart", "map")), "changed");
    assert_eq!(verdict(&home, TIDE), "changed");
}

#[test]
fn the_last_read_counts() {
    let home = Home::new();
    Transcript::new(&home, "s1").read("a.rs", "old\n", None).read("a.rs", TIDE, None);
    assert_eq!([verdict(&home, TIDE), verdict(&home, "old\n")], ["unchanged", "changed"]);
}

#[test]
fn the_shell_excuses_only_what_it_can_explain() {
    for (command, output, own) in [
        ("sed -i s/32/64/ a.rs", "", TIDE.replace("32", "64")),
        ("cargo fmt", "", TIDE.replace("    ", "\t")),
        ("sed -n 6p a.rs", "    measure(64);", TIDE.replace("32", "64")),
    ] {
        let home = Home::new();
        Transcript::new(&home, "s1").read("a.rs", TIDE, None).shell(command, output);
        assert_eq!(verdict(&home, &own), "unchecked", "{command}");
        assert_eq!(verdict(&home, &own.replace("chart", "map")), "changed", "{command}");
    }
}

#[test]
fn a_session_of_which_nothing_can_be_compared_is_not_vouched_for() {
    let home = Home::new();
    Transcript::new(&home, "s1").shell("cat a.rs", TIDE);
    assert_eq!(verdict(&home, TIDE), "unchecked");
    assert_eq!(home.run("wb-history check").field("observed/verification"), ["UNKNOWN"]);
    assert!(!home.run("wb-history check --format text").stdout.contains("CURRENT"));

    Transcript::new(&home, "s2").shell("git log", "Fix the tide");
    assert_eq!(home.run("wb-history check s2").exits(3).field("validity"), ["INVALID"]);
    Transcript::new(&home, "s3").shell("cat a.rs", TIDE).write("b.rs", "new\n");
    home.write("project/b.rs", "new\n");
    assert_eq!(home.run("wb-history check s3").ok().field("unchecked/0/sourceRef"), ["file:a.rs"]);
}

#[test]
fn an_edit_without_a_result_may_or_may_not_have_been_made() {
    let home = Home::new();
    Transcript::new(&home, "s1").read("a.rs", TIDE, None).try_edit("a.rs", "32", "64");
    let verdicts = ["32", "64", "128"].map(|number| verdict(&home, &TIDE.replace("32", number)));
    assert_eq!(verdicts, ["unchanged", "unchanged", "changed"]);
}

#[test]
fn a_subagents_edits_are_the_sessions_own() {
    let home = Home::new();
    Transcript::new(&home, "s1").read("a.rs", TIDE, None);
    let path = home.write(".claude/projects/p/s1/subagents/agent-a1.jsonl", "");
    let mut subagent = Transcript { path, session: "s1".to_owned(), lines: 10, ..Transcript::new(&home, "empty") };
    subagent.edit("a.rs", "32", "64");
    assert_eq!([verdict(&home, &TIDE.replace("32", "64")), verdict(&home, TIDE)], ["unchanged", "changed"]);
}

#[test]
fn a_session_from_another_machine_is_checked_in_a_clone_and_nowhere_else() {
    let home = Home::new();
    Transcript { cwd: "/Users/ann/tides/src".to_owned(), ..Transcript::new(&home, "s1") }.read("../a.rs", TIDE, None);
    let check = home.run("wb-history check s1").exits(3).record();
    assert!(check["reasons"][0]["message"].as_str().unwrap().contains("not on this machine"), "{check}");
    assert_eq!([verdict(&home, TIDE), verdict(&home, "other\n")], ["unchanged", "changed"]);
    home.write("clone/a.rs", TIDE);
    home.run("wb-history check s1 -C ../clone").ok();
}

#[test]
fn an_edit_that_keeps_the_whole_file_is_compared_whole() {
    let home = Home::new();
    Transcript::new(&home, "s1").try_edit("a.rs", "32", "64").result_over(TIDE);
    let written = TIDE.replace("32", "64");
    assert_eq!([verdict(&home, &written), verdict(&home, &written.replace("chart", "map"))], ["unchanged", "changed"]);
}

#[test]
fn the_resumed_agent_is_told_only_if_the_setting_says_so() {
    let home = Home::new();
    home.install_script("claude", "printf '%s\\n' \"$@\"");
    Transcript::new(&home, "s1").read("a.rs", TIDE, None);
    home.write("project/a.rs", TIDE.replace("32", "64"));
    assert_eq!(home.run("wb-history resume").ok().stdout, "--resume\ns1\n");
    home.write_config("[history]\ntell_changes = true\n");
    let arguments = home.run("wb-history resume").ok().stdout;
    assert!(arguments.ends_with("- a.rs: changed since the session read it, at L6\n"));
    let logged = home.run("cat ~/.local/state/wb/resume-notes.jsonl").ok().record();
    assert!(arguments.ends_with(&format!("\n{}\n", logged["text"].as_str().unwrap())));
    home.write("project/a.rs", TIDE);
    assert_eq!(home.run("wb-history resume").ok().stdout, "--resume\ns1\n");
}
