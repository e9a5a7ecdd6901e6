use serde_json::json;
use wb_test_support::Home;

use super::{assistant, found, note, note_from, show, transcript, transcript_path, user};

#[test]
fn a_note_keeps_its_evidence_and_says_whether_that_still_holds() {
    let home = Home::new();
    let long = format!("{} Store every time as UTC. {}", "before ".repeat(200), "after ".repeat(200));
    transcript(&home, "s1", &[user("Which zone?"), assistant(&long)]);
    let id = note_from(&home, "wb-history search UTC", "We use UTC everywhere");
    let opened = home.run(&format!("wb-memory show --evidence {}", &id[..4])).ok();
    assert_eq!(opened.field("text"), ["We use UTC everywhere", &long]);
    home.run("grep -r before ~/.local/state").exits(1);

    let currentness = || home.run("wb-memory search utc").ok().field("currentness");
    assert_eq!(currentness(), ["CURRENT"]);
    transcript(&home, "s1", &[user("Which zone?"), assistant("Local time.")]);
    assert_eq!(currentness(), ["STALE"]);
    assert_eq!(home.run(&format!("wb-memory show --evidence {id}")).field("text")[1], "null");
    fs_err::remove_file(home.path(transcript_path("s1"))).unwrap();
    assert_eq!(currentness(), ["INVALID"]);

    note(&home, "we use  UTC everywhere", "");
    assert_eq!(currentness(), ["INVALID"]);
    transcript(&home, "s2", &[user("UTC it is")]);
    assert_eq!(note_from(&home, "wb-history search UTC", "We use UTC everywhere"), id);
    assert_eq!(currentness(), ["CURRENT"]);
}

#[test]
fn text_from_other_programs_and_edited_text_stand_alone() {
    let home = Home::new();
    transcript(&home, "s1", &[user("The password is quince")]);
    let source = r#"{ wb-history search password | sed s/quince/XXX/; echo '{"text":"from a ticket"}'; }"#;
    let id = note_from(&home, source, "There is a password");
    assert_eq!(
        home.run(&format!("wb-memory show {id} --evidence")).field("text")[1..],
        ["The password is XXX", "from a ticket"]
    );
    assert_eq!(show(&home, &id)["verification"], "UNKNOWN");
}

#[test]
fn bad_input_is_refused_and_stores_nothing() {
    let home = Home::new();
    transcript(&home, "s1", &[user("one thing")]);
    home.run("wb-history search thing > hit").ok();
    transcript(&home, "s1", &[user("another thing")]);
    let long = format!("wb-memory note {}", "x".repeat(2001));
    for (line, status, code) in [
        ("true | wb-memory note Fact -", 1, "no-input"),
        ("echo nonsense | wb-memory note Fact -", 2, "malformed-input"),
        ("wb-memory note Fact - < hit", 1, "source-changed"),
        ("wb-memory note - < hit", 1, "no-input"),
        ("wb-memory note ' '", 2, "usage"),
        ("wb-memory note two words", 2, "usage"),
        ("wb-memory note Fact --supersedes 123", 2, "not-found"),
        (&long, 2, "too-large"),
    ] {
        assert_eq!(home.run(line).exits(status).error()["code"], code, "{line}");
    }
    assert!(found(&home, "--all").is_empty());
}

#[test]
fn search_hides_what_is_superseded_and_shows_conflicts() {
    let home = Home::new();
    let metres = note(&home, "Heights are in metres", "");
    let centimetres = note(&home, "Heights are in centimetres", &format!("--supersedes {metres}"));
    assert_eq!(found(&home, "HEIGHT metre"), ["Heights are in centimetres"]);
    note(&home, "Heights are in feet: 潮位\u{1b}[2J", &format!("--conflicts {centimetres}"));
    insta::assert_snapshot!(home.run("wb-memory search heights --all --format text").stdout, @r#"
    4b40cdf9  Heights are in feet: 潮位␛[2J
              conflicts with c0a09cef: Heights are in centimetres
              no evidence · just now
    c0a09cef  Heights are in centimetres
              conflicts with 4b40cdf9: Heights are in feet: 潮位␛[2J
              no evidence · just now
    58fb53d9  Heights are in metres
              superseded by c0a09cef: Heights are in centimetres
              no evidence · just now
    "#);

    note(&home, "Heights are in fathoms", &format!("--supersedes {centimetres}"));
    assert_eq!(home.run("wb-memory search heights").field("status"), ["ACTIVE", "ACTIVE"]);
}

#[test]
fn search_finds_chinese_and_tags_and_ranks_by_occurrences() {
    let home = Home::new();
    note(&home, "所有服务都把时区设置为UTC", "--tag clock");
    note(&home, "UTC is UTC", "");
    note(&home, "Logs are in UTC", "");
    assert_eq!(found(&home, "设置时区"), ["所有服务都把时区设置为UTC"]);
    assert_eq!(found(&home, "clock"), found(&home, "时区"));
    assert_eq!(found(&home, "utc -n 2"), ["UTC is UTC", "Logs are in UTC"]);
    assert!(found(&home, "utc absent").is_empty());
}

#[test]
fn search_knows_the_forms_of_words() {
    let home = Home::new();
    note(&home, "Comparator cap is 64", "");
    assert_eq!(found(&home, "the comparators capped"), ["Comparator cap is 64"]);
    assert_eq!(found(&home, "parator"), ["Comparator cap is 64"]);
}

#[test]
fn a_mind_can_be_changed_back_even_if_the_clock_steps_back() {
    let mut home = Home::new();
    let tabs = note(&home, "Tabs", "");
    let spaces = note(&home, "Spaces", &format!("--supersedes {tabs}"));
    assert!(home.run("wb-memory note Tabs").ok().stderr.contains("still superseded"));
    home.set_env("WB_FAULT_CLOCK", "-3600");
    note(&home, "Tabs", &format!("--supersedes {spaces}"));
    assert_eq!(found(&home, ""), ["Tabs"]);
    note(&home, "Spaces", &format!("--supersedes {tabs}"));
    assert_eq!(found(&home, ""), ["Spaces"]);
    home.run(&format!("wb-memory note spaces --supersedes {spaces}")).exits(2);
}

#[test]
fn rm_leaves_no_trace_of_the_text_and_what_it_superseded_holds_again() {
    let home = Home::new();
    let old = note(&home, "Port 80", "");
    let new = note(&home, "Port quince", &format!("--supersedes {old}"));
    home.run(&format!("wb-memory pin {new}")).ok();
    assert!(home.run("wb-memory search quince | wb-memory rm").ok().stderr.contains("no longer superseded"));
    assert_eq!(show(&home, &old)["supersededBy"], json!([]));
    home.run("grep -r quince ~/.local ~/.cache").exits(1);
}
