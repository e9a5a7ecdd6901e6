//! The packet that `wb handoff` makes. Sending it is tested with the real harnesses, in `dispatch/rig/handoff.rs`.

use super::*;

fn read(session: &mut Transcript, home: &Home, name: &str) {
    let path = home.project().join(name);
    let numbered: Vec<_> =
        (1..).zip(home.read(&path).lines()).map(|(number, line)| format!("{number}\t{line}")).collect();
    session.call("Read", json!({ "file_path": path })).result(&numbered.join("\n"), false);
}

fn project() -> Home {
    let home = Home::new();
    for (name, text) in
        [("steady.rs", "fn steady() {}\n"), ("moving.rs", "fn before() {}\n"), ("gone.rs", "fn gone() {}\n")]
    {
        home.write(format!("project/{name}"), text);
    }
    home.git_init();
    home
}

/// The packet's record and its text.
#[track_caller]
fn hand_off(home: &Home, flags: &str) -> (Value, String) {
    let packet = home.run(&format!("wb handoff --dry-run {flags}")).ok().record();
    let text = home.run(&format!("wb-packet render {}", packet["id"].as_str().unwrap())).ok().stdout;
    assert_eq!(packet["tokens"], wb_packet::tokens::count(&text));
    (packet, text)
}

#[test]
fn it_has_the_work_and_the_present_text_of_what_changed_and_goes_stale_with_the_rest() {
    let home = project();
    let mut session = Transcript::new(&home, "s1");
    session.user("Mend the tide tables");
    ["steady.rs", "moving.rs", "gone.rs"].iter().for_each(|name| read(&mut session, &home, name));
    session.shell("ls", "three files").reply("I have read them.").user("Now the heights");
    home.run("echo 'fn after() {}' > moving.rs && rm gone.rs && git commit -qam Later && echo draft > new.rs").ok();

    let (packet, text) = hand_off(&home, "");
    for expected in [
        "```user\nMend the tide tables\n```",
        "```user\nNow the heights\n```",
        "Unfinished: the last request has no reply.",
        "three files",
        "## moving.rs, changed since the session saw it\nSource: file:moving.rs\n\n```\nfn after() {}\n",
        "Gone since it used them: gone.rs.",
        "+++ b/new.rs",
        "# References\n\n- file:steady.rs (15 B)\n",
    ] {
        assert!(text.contains(expected), "no {expected:?} in\n{text}");
    }
    assert!(!text.contains("fn before") && !text.contains("fn steady"), "old reads stay out:\n{text}");
    assert_eq!(home.run("wb-dispatch list").ok().stdout, "");

    let check = format!("wb-packet check {}", packet["name"].as_str().unwrap());
    home.run(&check).ok();
    home.run("echo more >> steady.rs && git commit -qam More").ok();
    assert_eq!(home.run(&check).exits(1).field("reasons/0/sourceRef"), ["file:steady.rs"]);
}

#[test]
fn it_fits_any_budget_and_keeps_the_opening_and_latest_requests_longest() {
    let home = project();
    let mut session = Transcript::new(&home, "s1");
    session.user(&format!("Opening aim. {}Opening end.", "Much detail follows here. ".repeat(4000)));
    for number in 0..150 {
        let name = format!("module_number_{number}.rs");
        home.write(format!("project/{name}"), "fn f() {}\n");
        session.user(&format!("Request {number} wants a further table for another harbour."));
        read(&mut session, &home, &name);
        session.shell("make", &"compiler noise\n".repeat(200)).reply(&format!("Reply {number}."));
    }
    session.user("Latest wish");
    for budget in [500, 2000, 8000] {
        let (packet, text) = hand_off(&home, &format!("--budget {budget}"));
        assert!(packet["tokens"].as_u64().unwrap() <= budget);
        assert!(text.contains("```user (shortened)\nOpening aim.") && text.contains("Opening end.\n```"), "{text}");
        assert!(text.contains("characters left out") && text.contains("```user\nLatest wish"), "{text}");
        assert!(!text.contains("compiler noise"), "{text}");
        let missing = (0..150).filter(|number| !text.contains(&format!("```user\nRequest {number} "))).count();
        assert!(missing == 0 || text.contains(&format!("({missing} messages, over budget)")), "{text}");
        let files = packet["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["title"].as_str().unwrap().starts_with("module_"));
        assert_eq!(files.count(), 150, "a file that is not named is still checked");
    }
    home.run("wb-packet check handoff-s1 && wb-packet refresh handoff-s1").ok();
    assert!(hand_off(&home, "--budget 90k").1.contains("compiler noise"));
    assert_eq!(home.run("wb handoff --dry-run --budget 20").exits(1).error()["code"], "over-budget");
}

#[test]
fn a_tight_budget_keeps_the_digests_facts_and_the_warning_of_changes() {
    let home = project();
    let mut session = Transcript::new(&home, "s1");
    for number in 0..15 {
        session.user(&format!("Request {number}: {}", "predict the height of the tide ".repeat(8)));
    }
    read(&mut session, &home, "moving.rs");
    session.shell("git commit -am Tides", "[main 1a2b3c4] Tides").shell("cargo test | tail -1", "fine");
    session.reply(&"All is green, and here is why. ".repeat(60));
    home.write("project/moving.rs", "fn after() {}\n");
    let (_, text) = hand_off(&home, "--budget 1500");
    for fact in ["- 1a2b3c4 Tides", "- result unknown: cargo test", "Changed since it saw them: 1 file"] {
        assert!(text.contains(fact), "{fact}\n{text}");
    }
}

#[test]
fn a_secret_that_the_user_typed_stops_it_and_any_other_is_masked() {
    let home = project();
    let key = format!("ghp_{}", "Zq8x".repeat(9));
    let mut session = Transcript::new(&home, "s1");
    session.user("Look").shell("env", &key);
    let run = home.run("wb handoff --dry-run | wb-packet render -").ok();
    assert!(run.stderr.contains("masked a secret in Bash result") && !run.stdout.contains("Zq8"), "{run}");

    session.user(&format!("Log in with {key}"));
    assert_eq!(home.run("wb handoff --dry-run").exits(1).error()["code"], "secret-found");
    let (packet, text) = hand_off(&home, "s1 --redact --task 'Only look'");
    assert!(!text.contains("Zq8") && text.starts_with("# Task\n\nOnly look\n\n"), "{text}");
    assert!(!packet.to_string().contains("Zq8"));
}

#[test]
fn it_works_in_the_sessions_tree_unless_another_is_chosen() {
    let home = project();
    let mut session = Transcript::new(&home, "s1");
    read(session.user("Look"), &home, "steady.rs");
    home.run("git clone -q . ../clone && echo 'fn other() {}' > ../clone/steady.rs").ok();
    let from_afar = home.run("cd ~ && wb handoff s1 --dry-run").ok().record();
    assert_eq!(from_afar["root"], home.project().to_str().unwrap());
    let (packet, text) = hand_off(&home, "s1 -C ../clone");
    assert_eq!(packet["root"], home.path("clone").to_str().unwrap());
    assert!(text.contains("steady.rs, changed since the session saw it"), "{text}");
}

#[test]
fn with_no_harness_or_no_session_nothing_is_frozen() {
    let home = project();
    assert_eq!(home.run("wb handoff --to codex").exits(2).error()["code"], "not-found");
    Transcript::new(&home, "s1").user("Look");
    assert_eq!(home.run("wb handoff").exits(2).error()["code"], "usage");
    assert_eq!(home.run("wb-packet list").ok().stdout, "");
}
