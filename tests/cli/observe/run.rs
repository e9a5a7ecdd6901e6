//! Results that expire.

use wb_test_support::Home;

fn project() -> Home {
    let home = Home::new();
    home.run("mkdir src vendor; echo a > src/a; echo v > vendor/v; echo r > README; echo '*.log' > .gitignore; echo vendor > .ignore").ok();
    home.git_init();
    home
}

#[test]
fn a_result_is_current_until_any_file_that_counts_changes() {
    let home = project();
    let record = home
        .run("wb-observe run -- sh -c 'echo out; echo err >&2; echo x > build.log' | tee saved.jsonl")
        .ok()
        .record();
    assert_eq!((&record["exit"], &record["output"]), (&0.into(), &"out\nerr\n".into()));
    home.run("touch src/a; echo y > build.log; git add -A; git commit -qm Saved; wb-observe check saved.jsonl").ok();
    home.run("git clone -q . ~/clone && wb-observe check saved.jsonl -C ~/clone").ok();
    for edit in [
        "echo b > src/a",
        "touch src/new",
        "rm README",
        "chmod +x src/a",
        "echo w > vendor/v",
        "ln -s src link",
        "mv src/a src/b",
    ] {
        assert_eq!(
            home.run(&format!("{edit}; wb-observe check saved.jsonl")).exits(1).field("validity"),
            ["STALE"],
            "{edit}"
        );
        home.run("git checkout -q . && git clean -qfd && wb-observe check saved.jsonl").ok();
    }
}

#[test]
fn on_narrows_it_also_outside_git() {
    let home = project();
    home.run("rm -rf .git; echo k > key.log; cd src; wb-observe run -C .. --on src key.log -- true > ../out.txt").ok();
    home.run("echo s > README; wb-observe check out.txt").ok();
    home.run("echo l > key.log; wb-observe check out.txt").exits(1);
    home.run("echo k > key.log; wb-observe check out.txt").ok();
    home.run("rm -r src; wb-observe check out.txt").exits(1);
    home.run("wb-observe run --on README:1 -- true").exits(2);
    assert_eq!(home.run("wb-observe run --on absent -- touch ran").error()["code"], "not-found");
    assert!(!home.path("project/ran").exists());
}

#[test]
fn a_failure_is_a_result_and_a_tree_that_changed_meanwhile_vouches_for_none() {
    let home = project();
    assert_eq!(home.run("wb-observe run -- sh -c 'kill $$'").exits(1).field("exit"), ["143"]);
    assert_eq!(home.run("wb-observe run -- no-such-program").exits(2).error()["code"], "exec-failed");
    let changed = home.run("wb-observe run -- sh -c 'echo b > src/a' > ~/saved").ok();
    assert!(changed.stderr.contains("src/a changed while the command ran"), "{changed}");
    home.run("wb-observe check ~/saved").exits(1);
    home.run("git checkout -q .; wb-observe check ~/saved").exits(1);
}

#[test]
fn long_output_keeps_its_ends_and_a_child_that_lives_on_does_not_hold_it() {
    let home = project();
    let record = home
        .run("wb-observe run -- sh -c 'seq 100000; (until [ -e ~/go ]; do sleep 0.1; done) &'; touch ~/go; sleep 0.3")
        .ok()
        .record();
    let output = record["output"].as_str().unwrap();
    assert!(output.starts_with("1\n2\n") && output.ends_with("\n100000\n") && output.len() < 66_000);
    assert!(output.contains("the middle of 588895 bytes is left out"));
}

#[test]
fn it_expires_in_a_packet_a_lock_file_and_a_fact_and_no_refresh_revives_it() {
    let home = project();
    home.run("(wb-observe run -- echo all 12 pass; wb-observe run -- echo no lint) > ~/saved").ok();
    home.run("wb-packet freeze p - README --lock p.lock < ~/saved && wb-memory note 'The tests pass' - < ~/saved").ok();
    let checks = ["wb-packet check p", "wb-packet check p.lock", "wb-memory search tests | wb-observe check"];
    for check in checks.into_iter().chain(["wb-packet refresh p", "wb-packet refresh p.lock"]) {
        home.run(check).ok();
    }
    for reading in ["wb-packet render p", "wb-memory search tests | wb-memory show - --evidence"] {
        let text = home.run(reading).ok().stdout;
        assert!(text.contains("$ echo all 12 pass") && text.contains("$ echo no lint"), "{text}");
    }
    home.run("wb-memory search tests > ~/fact; echo b > src/a").ok();
    for check in [
        "wb-packet check p",
        "wb-packet check p.lock",
        "wb-observe check ~/fact",
        "wb-observe watch - --once < ~/saved",
    ] {
        assert_eq!(home.run(check).field("validity")[0], "STALE", "{check}");
    }
    for again in [
        "wb-packet refresh p",
        "wb-packet refresh p.lock",
        "wb-packet freeze q - < ~/saved",
        "wb-memory note Late - < ~/saved",
    ] {
        assert_eq!(home.run(again).exits(1).error()["code"], "source-changed", "{again}");
    }
    assert!(!home.run("wb-packet refresh p --prune >&2 && wb-packet render p").ok().stdout.contains("pass"));
}

#[test]
fn a_status_goes_stale_when_a_changed_file_changes_again() {
    let home = project();
    home.run(r"echo b > src/a; echo x > $'new\xff'; git init -q inner; echo i > inner/i; wb-observe git > seen.jsonl")
        .ok();
    for (file, was) in [("src/a", "b"), (r"$'new\xff'", "x"), ("inner/i", "i")] {
        home.run("wb-observe check seen.jsonl").ok();
        home.run(&format!("echo again > {file}; wb-observe check seen.jsonl")).exits(1);
        home.run(&format!("echo {was} > {file}")).ok();
    }
}

#[test]
fn a_status_from_the_first_release_is_still_compared_by_its_names() {
    let home = project();
    let mut record = home.run("echo b > src/a; wb-observe git").ok().record();
    let head = record["head"].as_str().unwrap();
    let text = format!("Branch: main\nHEAD: {head}\n M src/a");
    record["observed"]["fingerprint"] = wb_core::Fingerprint::of_text(&text).to_string().into();
    record["text"] = text.into();
    home.run_with_input("wb-observe check -", record.to_string()).ok();
    home.run_with_input("touch new; wb-observe check -", record.to_string()).exits(1);
}

#[test]
fn an_edit_that_is_undone_while_the_command_runs_is_a_doubt() {
    let home = project();
    let run = home.run("wb-observe run -- sh -c 'sleep 0.05; echo b > src/a; echo a > src/a' | tee saved.jsonl");
    assert_eq!(run.ok().record()["doubt"], "src/a changed while the command ran");
    home.run("wb-observe check saved.jsonl").exits(1);
}

#[test]
fn a_failure_that_was_edited_into_a_success_is_not_vouched_for() {
    let home = project();
    let failure = home.run("wb-observe run -- false").exits(1).stdout;
    for edited in [failure.replace(r#""exit":1"#, r#""exit":0"#), failure.replace("false failed", "false passed")] {
        assert_eq!(home.run_with_input("wb-observe check", &edited).field("observed/verification"), ["UNKNOWN"]);
    }
}

#[test]
fn a_status_goes_stale_when_only_the_staged_version_changes() {
    let home = project();
    home.run("echo x > README; git add README; echo y > README; wb-observe git > ~/status.jsonl").ok();
    home.run("wb-observe check ~/status.jsonl").ok();
    home.run("echo z > README; git add README; echo y > README; wb-observe check ~/status.jsonl").exits(1);
}
