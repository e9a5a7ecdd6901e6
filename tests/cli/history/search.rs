use serde_json::json;
use wb_core::Fingerprint;
use wb_test_support::Home;

use super::{Transcript, captured, found};

#[test]
fn nothing_that_a_person_types_is_a_syntax_error() {
    let home = Home::new();
    let (code, path, prose) =
        ("In C++, getRefreshToken(user) fails.", "See src/auth/refresh_token.rs", "The token will refresh in C.");
    Transcript::new(&home, "s1").user(code).reply(path).reply(prose);
    let sorted = |arguments: &str| found(&home, &format!("--sort time {arguments}"));
    assert_eq!(sorted("C++"), [code]);
    assert_eq!(sorted("'getrefreshtoken('"), [code]);
    assert_eq!(sorted("refreshToken"), [path, code]);
    assert_eq!(sorted("auth/refresh_token.rs"), [path]);
    assert_eq!(sorted("token refresh"), [prose, path, code]);
    assert_eq!(sorted(r#"'"will refresh"'"#), [prose]);
    assert_eq!(sorted(r#"'"refresh will'"#), [prose]);
    assert_eq!(sorted("'fai*'"), [code]);
    assert_eq!(sorted("'src/au*'"), [path]);
    assert_eq!(sorted("token --not fails --not auth/refresh"), [prose]);
    assert!(sorted("fai").is_empty() && sorted(r#"'"'"#).is_empty() && sorted("'AND NOT ('").is_empty());
}

#[test]
fn what_was_said_outranks_tools_and_our_own_echo_comes_last() {
    let home = Home::new();
    let said = format!("The quince {}", "and other fruit ".repeat(10));
    Transcript::new(&home, "s1")
        .shell("wb-history search quince | jq .text", "quince quince quince")
        .shell("cat list", "quince quince")
        .reply(&said)
        .user("<system-reminder>quince</system-reminder>");
    let run = home.run("wb-history search quince").ok();
    assert_eq!(run.field("text")[..2], [said.as_str(), "quince quince"]);
    let scores: Vec<f64> = run.field("score").iter().map(|score| score.parse().unwrap()).collect();
    assert!(scores.is_sorted_by(|a, b| a >= b) && scores.len() == 5 && scores[2] < 1.0, "{scores:?}");
}

#[test]
fn words_in_a_row_outrank_the_same_words_apart() {
    let home = Home::new();
    Transcript::new(&home, "s1").reply("we must refresh token caches every so often").reply("token then refresh");
    assert_eq!(found(&home, "refresh token -n 1"), ["we must refresh token caches every so often"]);
}

#[test]
fn a_hit_is_an_excerpt_with_the_fingerprint_of_the_whole() {
    let home = Home::new();
    let whole = format!("{0}the medlar is here\n{0}", "a line of the build log\n".repeat(5000));
    Transcript::new(&home, "s1").shell("make", &whole);
    let hit = home.run("wb-history search medlar").ok().record();
    assert!(hit["text"].as_str().unwrap().starts_with("the medlar is here\na line"));
    assert_eq!(
        [&hit["truncated"], &hit["tool"], &hit["id"]],
        [&json!(true), &json!("Bash"), &json!("claude:s1#s1-1.0")]
    );
    assert_eq!(hit["observed"]["fingerprint"], Fingerprint::of_text(&whole).to_string());
    assert_eq!(found(&home, "medlar --full"), [whole]);
}

#[test]
fn filters_narrow_searches_lists_and_exports_alike() {
    let home = Home::new();
    home.git_init();
    home.run("git worktree add -q ../second").ok();
    Transcript::new(&home, "here").user("fig one").shell("ls", "fig two");
    Transcript {
        cwd: home.path("second/src").display().to_string(),
        branch: "fix",
        day: 12,
        ..Transcript::new(&home, "linked")
    }
    .reply("fig three");
    Transcript { cwd: format!("{}-other", home.project().display()), day: 14, ..Transcript::new(&home, "away") }
        .reply("fig four");
    for (flags, texts, sessions) in [
        ("--here", "one two three", 2),
        ("--project ../second", "one two three", 2),
        ("--branch fix", "three", 1),
        ("--since 2020-03-12", "three four", 2),
        ("--until 2020-03-12", "one two three", 2),
        ("--session aw", "four", 1),
        ("--harness codex,pi", "", 0),
        ("--role user,tool", "one two", 3),
        ("--kind tool-result --tool bash", "two", 3),
        ("--not two --not four", "one three", 3),
    ] {
        let words =
            |all: Vec<String>| all.iter().filter_map(|text| text.strip_prefix("fig ")).collect::<Vec<_>>().join(" ");
        for search in ["fig", "--regex ^fig"] {
            assert_eq!(
                words(found(&home, &format!("{search} --sort time {flags}")).into_iter().rev().collect()),
                texts,
                "{flags}"
            );
        }
        assert_eq!(words(home.run(&format!("wb-history export {flags}")).field("text")), texts, "{flags}");
        if sessions < 3 {
            assert_eq!(home.run(&format!("wb-history list {flags}")).records().len(), sessions, "{flags}");
        }
    }
}

#[test]
fn a_regular_expression_sees_decoded_text() {
    let home = Home::new();
    Transcript::new(&home, "s1").shell("cargo build", "warning\nerror[E0432]: \"x\" => y");
    assert_eq!(found(&home, r#"--regex '^error\[E0\d+\]: "x" =>'"#).len(), 1);
    assert_eq!(home.run("wb-history search --regex 'a('").exits(2).error()["code"], "bad-regex");
}

#[test]
fn text_that_a_fork_inherited_shows_once_where_it_was_first_said() {
    let home = captured();
    for (word, original, fork) in [
        ("bergamot", "claude:c1a0de00-0000-4000-8000-000000000001", "claude:c1a0de00-0000-4000-8000-000000000005"),
        ("yarrow", "codex:01a2ab78-76fd-7d53-9f13-6e434419d1e7", "codex:01a2ab78-79cb-7dd0-a3dd-9b35947767d4"),
        ("stoat", "codex:01a2ab7a-b7ff-7381-9fad-26711b0cab1a", "codex:01a2ab7a-b8ce-7d73-96f6-3ae9f63f13f4"),
    ] {
        assert_eq!(home.run(&format!("wb-history search {word}")).field("session"), [original]);
        assert_eq!(home.run(&format!("wb-history search --regex {word}")).field("session"), [original]);
        assert_eq!(home.run(&format!("wb-history search {word} --session {fork}")).field("session"), [fork]);
        assert_eq!(home.run("wb-history export").stdout.matches(word).count(), 1);
    }
}

#[test]
fn the_terminal_view_groups_hits_and_is_safe_to_print() {
    let home = Home::new();
    Transcript::new(&home, "5b1e0000-aaaa")
        .user("Why is the 果园 pump slow?")
        .shell("cat log", "pump \x1b]0;owned\x07stalled\n  twice");
    Transcript { cwd: "/srv/it's here".into(), ..Transcript::new(&home, "77aa0000-bbbb") }
        .user("Plan")
        .reply("Replace the pump and the long hose.");
    insta::assert_snapshot!(home.run("wb-history search pump --format text"), @r"
    $ wb-history search pump --format text
    Plan
    claude:77aa0000  /srv/it's here · main · 2020-03-10
      assistant  Replace the pump and the long hose.

    Why is the 果园 pump slow?
    claude:5b1e0000  ~/project · main · 2020-03-10
            you  Why is the 果园 pump slow?
         ← Bash  pump ␛]0;owned␇stalled twice
      $ cd ~/project && claude --resume 5b1e0000-aaaa
    ");
}
