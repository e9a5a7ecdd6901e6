use serde_json::json;
use wb_test_support::Home;

use super::{Transcript, found};

/// The text of each hit, in order.
#[track_caller]
fn answers(home: &Home, arguments: &str) -> Vec<String> {
    let run = home.run(&format!("wb-history ask {arguments}"));
    let texts = run.field("text");
    run.exits(texts.is_empty().into());
    texts
}

#[test]
fn any_word_matches_in_any_form_and_each_hit_says_what_it_lacks() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Tidy the build").reply("We chose to raise the cap.");
    Transcript::new(&home, "s2").reply("The cap is on the bottle.");
    let hits = home.run("wb-history ask 'Why did we choose raising the Cap to 64?'").ok().records();
    let said: Vec<_> = hits.iter().map(|hit| json!([hit["session"], hit["missing"]])).collect();
    assert_eq!(said, [json!(["claude:s1", ["64"]]), json!(["claude:s2", ["choose", "raising", "64"]])]);
    assert_eq!(
        [&hits[0]["title"], &hits[0]["branch"], &hits[0]["project"]],
        [&json!("Tidy the build"), &json!("main"), &json!(home.project())]
    );
    assert!(answers(&home, "what is the xylophone").is_empty());
    assert!(found(&home, "raising cap").is_empty());
    assert!(home.run("wb-history search cap -n 1").record().get("missing").is_none());
}

#[test]
fn an_unknown_word_is_corrected_at_one_edit_and_that_is_said() {
    let home = Home::new();
    Transcript::new(&home, "s1").reply("The comparator sorts E0502 first.").shell("wb-history ask sotrs", "");
    for (typed, taken) in [("comparaters", "comparator"), ("sotrs", "sorts"), ("Frst", "first")] {
        let run = home.run(&format!("wb-history ask {typed} -n 1")).ok();
        assert_eq!([&run.record()["corrected"], &run.record()["missing"]], [&json!({ typed: taken }), &json!([])]);
        assert!(
            run.stderr.contains(&format!("`{typed}` was not found, so it was read as `{taken}`")),
            "{}",
            run.stderr
        );
    }
    assert!(answers(&home, "E0503").is_empty() && answers(&home, "cmoparatro").is_empty());
}

#[test]
fn words_in_neighbouring_messages_count_across_tool_calls_and_index_updates() {
    let home = Home::new();
    let mut near = Transcript::new(&home, "near");
    near.user("Prune the quince").shell("ls", "a").shell("ls", "b").shell("ls", "c");
    home.run("wb-history index").ok();
    near.reply("The ladder is broken");
    let mut apart = Transcript::new(&home, "apart");
    apart.day = 11;
    apart.user("The quince").reply("One").reply("Two").reply("Three").reply("Four").reply("Five").reply("The ladder");
    assert_eq!(home.run("wb-history ask quince ladder -n 1").ok().field("session"), ["claude:near"]);
}

#[test]
fn an_error_that_is_only_in_long_tool_output_comes_first() {
    let home = Home::new();
    let log = format!("{0}error: ECONNRESET\n{0}", "compiling another crate\n".repeat(2000));
    Transcript::new(&home, "s1").user("Build it").shell("make", &log).shell("ls", "a");
    Transcript::new(&home, "s2").user("Look at the error").reply("That error is an upload error.");
    let first = home.run("wb-history ask what was that ECONNRESET error in the upload -n 1").ok().record();
    assert_eq!([&first["kind"], &first["missing"]], [&json!("tool-result"), &json!(["upload"])]);
}

#[test]
fn the_reply_to_a_question_goes_before_the_question() {
    let home = Home::new();
    let (question, reply) = ("Why did we choose vite?", "It starts ten times faster.");
    Transcript::new(&home, "s1").user(question).reply("Let me look.").shell("ls", "a").reply(reply).user("Thanks");
    assert_eq!(answers(&home, "why did we choose vite"), [reply, question]);
    assert_eq!(answers(&home, "why did we choose vite --role user"), [question]);

    // The agent that is asked it now has no answer yet.
    Transcript::new(&home, "now")
        .user(question)
        .reply("I will search.")
        .shell("wb history ask why did we choose vite", "");
    assert_eq!(answers(&home, "why did we choose vite -n 1"), [reply]);
}

#[test]
fn one_session_cannot_fill_the_page_unless_it_is_the_only_one() {
    let home = Home::new();
    let mut long = Transcript::new(&home, "long");
    for number in 0..200 {
        long.reply(&format!("quince medlar {number}"));
    }
    for session in ["a", "b", "c"] {
        Transcript::new(&home, session).reply("a quince and many other words that make this a poor match");
    }
    let run = home.run("wb-history ask quince medlar -n 6").ok();
    assert_eq!(run.field("session").iter().filter(|session| *session == "claude:long").count(), 3);
    let scores: Vec<f64> = run.field("score").iter().map(|score| score.parse().unwrap()).collect();
    assert!(scores.is_sorted_by(|a, b| a >= b), "{scores:?}");
    assert_eq!(answers(&home, "medlar -n 6").len(), 6);
    assert_eq!(answers(&home, "quince -n 0").len(), 203);
}

#[test]
fn a_date_is_a_boost_and_never_a_filter() {
    let mut home = Home::new();
    for day in [2, 11, 24] {
        let mut transcript = Transcript::new(&home, &format!("day{day}"));
        transcript.day = day;
        transcript.reply("The deploy failed.");
    }
    let wednesday_the_18th = 1_584_532_800;
    home.set_env("WB_FAULT_CLOCK", (wednesday_the_18th - wb_store::now().millis() / 1000).to_string());
    let sessions = |arguments: &str| home.run(&format!("wb-history {arguments}")).ok().field("session");
    assert_eq!(sessions("ask why did the deploy fail last week"), ["claude:day11", "claude:day2", "claude:day24"]);
    assert_eq!(sessions("ask the deploy on 2 March 2020 -n 1"), ["claude:day2"]);
    assert_eq!(sessions("ask what did we do last week"), ["claude:day11"]);
    assert_eq!(sessions("ask what did we do on 2020-03-24"), ["claude:day24"]);
    assert_eq!(sessions("ask deploy --since 'last week' --until 'last week'"), ["claude:day11"]);
    assert_eq!(sessions("search deploy --since monday"), ["claude:day24"]);
    assert_eq!(sessions("search deploy --since 'this month' --until '8 days ago'"), ["claude:day2"]);
}

#[test]
fn a_session_is_found_by_its_name() {
    let home = Home::new();
    Transcript::new(&home, "s1")
        .user("Start here")
        .reply("Done")
        .raw("{\"type\":\"custom-title\",\"customTitle\":\"Espalier plans\"}\n");
    let hit = home.run("wb-history ask the espalier plan").ok().record();
    assert_eq!(
        [&hit["text"], &hit["title"], &hit["missing"]],
        [&json!("Start here"), &json!("Espalier plans"), &json!(["espalier", "plan"])]
    );
}

#[test]
fn a_chinese_question_is_cut_into_pairs() {
    let home = Home::new();
    Transcript::new(&home, "s1").reply("果园的灌溉泵坏了，所以改用滴灌。");
    Transcript::new(&home, "s2").reply("溉字和灌字都不常用。");
    assert_eq!(home.run("wb-history ask 为什么果园灌溉失败").ok().field("session"), ["claude:s1"]);
}

#[test]
fn the_filters_and_flags_are_those_of_search() {
    let home = Home::new();
    Transcript::new(&home, "s1").reply("quince jam and quince jelly").reply("quince tart").shell("ls", "quince");
    Transcript::new(&home, "s2").reply("medlar");
    assert_eq!(answers(&home, "quince medlar --session s1 --kind text --not jam"), ["quince tart"]);
    assert_eq!(answers(&home, "quince medlar --tool Bash"), ["quince"]);
    assert_eq!(answers(&home, "quince jam --sort time --kind text"), ["quince tart", "quince jam and quince jelly"]);
    assert_eq!(answers(&home, "--regex 'm.dlar'"), ["medlar"]);
    assert!(answers(&home, "quince --harness codex").is_empty());
    assert_eq!(home.run("echo medlars | wb-history ask").ok().field("text"), ["medlar"]);
}

#[test]
fn hits_go_into_a_packet_that_notices_a_change() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.reply("We stopped using shadow branches because they leaked.");
    home.run("wb history ask why did we stop using shadow branches | wb packet freeze why - --task 'Go back?'").ok();
    assert!(home.run("wb packet render why").ok().stdout.contains("because they leaked"));
    home.run("wb packet check why").ok();

    // The index has not seen this, and must not vouch for the old text.
    let edited = fs_err::read_to_string(&transcript.path).unwrap().replace("leaked", "lagged");
    fs_err::write(&transcript.path, edited).unwrap();
    home.run("wb packet check why").exits(1);
    home.run("wb history index").ok();
    home.run("wb packet check why").exits(1);
}
