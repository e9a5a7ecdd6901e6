use super::*;

const YAML: &str = "hal/work/threads/tides/THREAD.yaml";

#[test]
fn any_goal_comes_back_as_it_was_given() {
    let home = empty_workspace();
    for (number, goal) in ["yes", "a: b # c", "- \"潮\" &x *y", "two\nlines", "1.10", "null"].into_iter().enumerate() {
        let run = home.run(&wb_cli::shell_line(["wb-thread", "new", &format!("t{number}"), "--goal", goal])).ok();
        assert_eq!((run.field("goal"), run.stderr.as_str()), (vec![goal.to_owned()], ""));
    }
}

#[test]
fn a_thread_is_never_made_twice_or_outside_the_workspace() {
    let home = workspace();
    let before = work_files(&home);
    assert_eq!(home.run("wb-thread new tides --goal other").exits(1).error()["code"], "thread-exists");
    for slug in ["../out", "a/b", "'a b'", ".hidden", "s_2026", "''"] {
        assert_eq!(home.run(&format!("wb-thread new {slug} --goal x")).exits(2).error()["code"], "bad-id");
    }
    home.run("wb-thread new blank --goal ' '").exits(2);
    assert_eq!(work_files(&home), before);
}

#[test]
fn a_damaged_definition_is_named_and_spoils_nothing_else() {
    let home = workspace();
    let bomb: String = (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}, *k{0}]\n", n - 1)).collect();
    let cases: [(Vec<u8>, &str, &str); 3] = [
        ("status: active\ngoal: Fix: the race\n".into(), "not valid YAML", "Fix: the race"),
        (format!("goal: Bomb\nk0: &k0 x\n{bomb}").into(), "not valid YAML", "Bomb"),
        (b"goal: \xb3\xb1\xce\xbb\n".into(), "not UTF-8", "Print tide tables"),
    ];
    for (yaml, cause, goal) in cases {
        home.write(YAML, &yaml);
        let run = home.run("wb-thread list").ok();
        assert_eq!(run.field("goal"), ["Mend the dinghy", goal]);
        assert!(run.stderr.contains(cause) && run.stderr.contains("tides/THREAD.yaml"), "{run}");
        assert_eq!(fs_err::read(home.path(YAML)).unwrap(), yaml);
    }
}

#[test]
fn control_characters_in_a_brief_never_reach_the_page() {
    let home = workspace();
    home.write(BRIEF, "# T\n\x1b[2Jgone\x07\n");
    assert!(home.run("wb-thread show tides --format text").ok().stdout.contains("␛[2Jgone␇"));
}

#[test]
fn looking_creates_nothing() {
    let home = empty_workspace();
    assert_eq!(home.run("wb-thread list && wb-thread list --sessions && wb-thread rebuild").ok().stdout, "");
    assert_eq!(home.run("wb-thread show nothing").exits(2).error()["code"], "not-found");
    assert!(!home.path("hal").exists() && !home.state().exists());
}
