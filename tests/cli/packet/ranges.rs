//! A range of lines is known by its place among its surroundings, wherever it is cited.

use super::*;

const CLOSE: &str = "fn close_gate() {\n    check_tide()?;\n    ring_bell();\n}\n";
const OPEN: &str = "fn open_gate() {\n    check_tide()?;\n    ring_bell();\n}\n";
const UNCHECKED_CLOSE: &str = "fn close_gate() {\n    trust_luck();\n    ring_bell();\n}\n";
const OTHER: &str = "fn paint() {\n    stir();\n    brush();\n}\n";

/// Cites lines of `gate.rs` in a packet, a lock file, a saved record and a fact, and then rewrites the file.
fn cited_then_edited(before: &[&str], lines: &str, after: &[&str]) -> Home {
    let home = project();
    home.write("project/gate.rs", before.concat());
    home.run(&format!(
        "wb-packet freeze p gate.rs:{lines} --lock p.lock && wb-observe files gate.rs:{lines} > ../seen"
    ))
    .ok();
    home.run("wb-memory note 'The tide is checked' - < ../seen").ok();
    home.write("project/gate.rs", after.concat());
    home
}

/// What every kind of citation says. They must agree.
fn verdict(home: &Home) -> String {
    let mut verdicts = home.run("wb-packet check p p.lock; wb-observe check ../seen").field("validity");
    verdicts.extend(home.run("wb-memory search tide").field("currentness"));
    assert_eq!(verdicts, vec![verdicts[0].clone(); 4]);
    verdicts.remove(0)
}

#[test]
fn a_copy_never_passes_for_lines_that_were_edited_or_deleted() {
    let emptied = "fn close_gate() {\n}\n";
    let cases: [(&[&str], &str, &[&str]); 8] = [
        (&[CLOSE, OPEN], "2-3", &[UNCHECKED_CLOSE, OPEN]),
        (&[CLOSE, OPEN], "2-3", &[emptied, OPEN]),
        (&[CLOSE, OPEN], "2-3", &[OPEN]),
        (&[CLOSE, OPEN], "6-7", &[CLOSE]),
        (&[CLOSE, OPEN], "2", &[OPEN, UNCHECKED_CLOSE]),
        (&[CLOSE, OTHER], "2-3", &[UNCHECKED_CLOSE, OPEN, OTHER]),
        (&[CLOSE, OTHER], "2-3", &[emptied, OTHER, OPEN]),
        (&[CLOSE], "2-3", &[CLOSE, CLOSE]),
    ];
    for (before, lines, after) in cases {
        assert_eq!(verdict(&cited_then_edited(before, lines, after)), "STALE", "{lines} of {before:?}, now {after:?}");
    }
}

#[test]
fn a_line_that_went_to_another_block_does_not_hold() {
    // `@` is where the line was, and `%` where it is now.
    for (layout, line) in [
        ("def close():\n    ring()\n@def open():\n%    wait()\n", "    check()\n"),
        ("void close()\n{\n@    ring();\n}\nvoid open()\n{\n%    wait();\n}\n", "    check();\n"),
        ("if high {\n@    ring();\n} else {\n%    wait();\n}\n", "    check();\n"),
        ("{\n  \"east\": {\n@    \"a\": 1\n  },\n  \"west\": {\n%    \"b\": 2\n  }\n}\n", "    \"open\": true,\n"),
        ("[east]\n@a = 1\n[west]\n%b = 2\n", "open = true\n"),
    ] {
        let number = layout.lines().position(|text| text.starts_with('@')).unwrap() + 1;
        let before = layout.replace('@', line).replace('%', "");
        let after = layout.replace('@', "").replace('%', line);
        assert_eq!(verdict(&cited_then_edited(&[&before], &number.to_string(), &[&after])), "STALE", "{layout}");
    }
}

#[test]
fn lines_that_only_moved_hold_and_are_followed_to_the_right_copy() {
    let renamed = CLOSE.replace("close_gate", "shut");
    let cases: [(&[&str], &str, &[&str], &str); 8] = [
        (&[CLOSE, OPEN], "6-7", &[OTHER, CLOSE, OPEN], "10-11"),
        (&[CLOSE, OPEN], "2-3", &[OPEN, CLOSE], "6-7"),
        (&[CLOSE, OPEN], "2-3", &[CLOSE], "2-3"),
        (&[CLOSE, OPEN], "6-7", &[UNCHECKED_CLOSE, OPEN], "6-7"),
        (&[CLOSE, OPEN], "2-3", &["\n", &renamed, OPEN], "3-4"),
        (&[CLOSE, OTHER], "2-3", &[CLOSE, OPEN, OTHER], "2-3"),
        (&[CLOSE, OTHER], "2-3", &[OPEN, CLOSE, OTHER], "6-7"),
        (&["use a;\n", CLOSE, OTHER, "use b;\n"], "2-5", &["use a;\n", OTHER, "use b;\n", CLOSE], "7-10"),
    ];
    for (before, lines, after, now) in cases {
        let home = cited_then_edited(before, lines, after);
        assert_eq!(verdict(&home), "CURRENT", "{lines} of {before:?}, now {after:?}");
        assert_eq!(home.run("wb-packet refresh p").ok().field("items/0/title"), [format!("gate.rs:{now}")]);
    }
}

#[test]
fn a_refresh_takes_edited_lines_where_they_are_and_not_their_copy() {
    let home = cited_then_edited(&[CLOSE, OPEN], "2-3", &[OTHER, UNCHECKED_CLOSE, OPEN]);
    assert!(
        home.run("wb-packet diff p --format text").exits(1).stdout.contains("-    check_tide()?;\n+    trust_luck();")
    );
    assert!(home.run("wb-packet refresh p p.lock").ok().stderr.contains("taking gate.rs:6-7"));
    assert!(render(&home, "p").contains("trust_luck") && home.read("project/p.lock").contains("gate.rs#L6-7"));
}

#[test]
fn a_refresh_asks_which_copy_is_meant() {
    let home = cited_then_edited(&[CLOSE], "2-3", &[CLOSE, CLOSE]);
    let lock = home.read("project/p.lock");
    for target in ["p", "p.lock"] {
        let error = home.run(&format!("wb-packet refresh {target}")).exits(1).error();
        assert_eq!(error["code"], "ambiguous-lines");
        assert!(error["message"].as_str().unwrap().contains("L2-3, L6-7"), "{error}");
    }
    assert_eq!((home.read("project/p.lock"), home.run("wb-packet list").records().len()), (lock, 1));
    assert_eq!(home.run("wb-packet refresh p --lines gate.rs:2-3=60-70").exits(2).error()["code"], "bad-range");
    assert_eq!(home.run("wb-packet refresh p --lines gate.rs:1=2").exits(2).error()["code"], "not-found");

    // The answer may be the same numbers, and so the same content, as the version that can't tell.
    assert_eq!(home.run("wb-packet refresh p --lines gate.rs:2-3=2-3").ok().field("version"), ["2"]);
    home.run("wb-packet refresh p.lock --lines gate.rs:2-3=6-7 && wb-packet check p p.lock").ok();
    assert!(home.read("project/p.lock").contains("gate.rs#L6-7"));
}

#[test]
fn an_edit_elsewhere_makes_no_new_version_and_no_change_to_a_lock_file() {
    let home = cited_then_edited(&[CLOSE, OPEN], "2-3", &[CLOSE, OPEN, OTHER]);
    let lock = home.read("project/p.lock");
    assert_eq!(home.run("wb-packet refresh p p.lock").ok().field("version"), ["1", "null"]);
    assert_eq!(home.read("project/p.lock"), lock);
}

#[test]
fn ranges_that_had_the_same_numbers_at_different_times_stay_two() {
    let home = cited_then_edited(&[CLOSE], "2-3", &[OTHER, CLOSE]);
    let packet = home.run("wb-observe files gate.rs:2-3 | cat ../seen - | wb-packet freeze both -").ok().record();
    assert_eq!(of_items(&packet, "title"), ["gate.rs:6-7", "gate.rs:2-3"]);
}

#[test]
fn dropping_a_copy_leaves_the_range_in_a_draft() {
    let home = project();
    home.write("project/gate.rs", [CLOSE, OPEN].concat());
    home.run("wb-packet add d gate.rs:2-3").ok();
    home.write("project/gate.rs", [OTHER, CLOSE, OPEN].concat());
    let state_after = |lines| {
        home.run(&format!("wb-packet drop d gate.rs:{lines}"));
        home.run("wb-packet draft d").field("items/0/state")
    };
    assert_eq!([state_after("10-11"), state_after("6-7")].concat(), ["included", "excluded"]);
}

#[test]
fn the_gate_does_not_take_a_copy_for_the_evidence() {
    let home = cited_then_edited(&[CLOSE, OPEN], "2-3", &[OTHER, CLOSE, OPEN]);
    let fact = home.run("wb-memory search tide").field("id").remove(0);
    let gate =
        |lines| home.run(&format!("wb-observe files gate.rs:{lines} | wb-memory gate {fact} -")).field("verdict");
    assert_eq!([gate("6-7"), gate("10-11")].concat(), ["SUFFICIENT", "WRONG"]);
}

/// Release 0.1.0 wrote no surroundings.
#[test]
fn a_citation_without_surroundings_goes_by_git_or_by_what_is_left() {
    let one_line_less = "fn close_gate() {\n    ring_bell();\n}\n";
    type Functions<'a> = &'a [&'a str];
    let cases: [(bool, Functions, &str, Functions, i32); 8] = [
        (false, &[CLOSE, OPEN], "2-3", &[CLOSE, OPEN, OTHER], 0),
        (false, &[CLOSE], "2-3", &[OTHER, CLOSE], 0),
        (false, &[CLOSE, OPEN], "2-3", &[UNCHECKED_CLOSE, OPEN], 1),
        (false, &[CLOSE, OPEN], "2-3", &["\n", CLOSE, OPEN], 1),
        (false, &[CLOSE, OPEN], "2", &[one_line_less, OPEN], 1),
        (true, &[CLOSE, OPEN], "2-3", &["\n", CLOSE, OPEN], 0),
        (true, &[CLOSE], "2", &[OTHER, CLOSE], 0),
        (true, &[CLOSE, OPEN], "2-3", &[OPEN], 1),
    ];
    for (committed, before, lines, after, exit) in cases {
        let home = project();
        home.write("project/gate.rs", before.concat());
        home.run(&format!("wb-packet freeze p gate.rs:{lines} --lock p.lock")).ok();
        let mut lock: Value = serde_json::from_str(&home.read("project/p.lock")).unwrap();
        lock["sources"][0].as_object_mut().unwrap().remove("surroundings").unwrap();
        home.write("project/p.lock", lock.to_string());
        if committed {
            home.run("git add -A && git commit -qm Gates").ok();
        }
        home.write("project/gate.rs", after.concat());
        home.run(&format!("wb-packet check p.lock # {committed} {lines} {after:?}")).exits(exit);
    }
}

#[test]
fn lines_of_a_huge_file_take_little_memory() {
    let home = project();
    home.write("project/blank.txt", "\n".repeat(60_000_000));
    let limit = if cfg!(target_os = "linux") { "ulimit -v 900000; " } else { "" };
    home.run(&format!("{limit}export RAYON_NUM_THREADS=2; wb-packet freeze p blank.txt:1-2 && wb-packet check p")).ok();
}

#[test]
fn lines_hold_when_what_changed_round_them_only_looks_like_a_move() {
    let command = |more_help: &str| {
        format!(
            "func command() {{\n\thelp := `Prints tides\n\nFlags:\n  --metres\n\n{more_help}That is all.`\n\
             \tcheck(help)\n\trun(help)\n}}\n"
        )
    };
    let tide = |comment: &str| format!("type Tide struct {{\n\t// {comment}\n\tTime int\n\tHeight int\n}}\n");
    let (gauge, old_tide) =
        ("type Gauge struct {\n\tTime int\n}\n", "type Old struct {\n\t// When\n\tTime int\n\tA int\n}\n");
    for (before, lines, after) in [
        (command(""), "8-9", command("More flags:\n  --feet\n  --port\n\n")),
        (format!("{}{gauge}", tide("When")), "4", format!("{}{old_tide}{gauge}", tide("When, in UTC"))),
    ] {
        let home = Home::new();
        home.write("project/a.go", before);
        home.run(&format!("wb-packet freeze p a.go:{lines}")).ok();
        home.write("project/a.go", after);
        home.run("wb-packet check p").ok();
    }
}
