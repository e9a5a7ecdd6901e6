use wb_test_support::Home;

use super::{assistant, found, tool_output, transcript, user};

fn home_with_history() -> Home {
    let home = Home::new();
    let lines = [
        user("Fix the build. Always use pnpm here."),
        assistant("Never run that as root."),
        tool_output("Do not edit this generated file."),
        user("不对，单位是厘米。以后都用中文写提交信息。"),
        user("always use pnpm here"),
        user("Why does it always fail?"),
    ];
    transcript(&home, "s1", &lines);
    home
}

#[test]
fn the_users_own_instructions_and_corrections_are_suggested_and_nothing_is_stored() {
    let home = home_with_history();
    let run = home.run("wb-memory candidates").ok();
    assert_eq!(run.field("observed/verification"), ["INFERRED"; 3]);
    insta::assert_snapshot!(home.run("wb-memory candidates --format text").stdout, @r#"
    6b88d00c  always use pnpm here
              instruction · said 2 times · 2026-03-01
    77906997  以后都用中文写提交信息。
              instruction · 2026-03-01
    dd2b97e8  不对，单位是厘米。
              correction · 2026-03-01
    These are guesses. Keep one with `wb-memory candidates --id ID | wb-memory note -`.
    "#);
    assert!(found(&home, "").is_empty());
    home.run("wb-memory candidates --since 2026-04-01").exits(1);
    home.run("mkdir ~/other && wb-memory -C ~/other candidates --here").exits(1);
    assert_eq!(home.run("wb-memory candidates --here 厘米").field("cue"), ["correction"]);
}

#[test]
fn a_candidate_pipes_into_note_with_its_message_as_evidence() {
    let home = home_with_history();
    let id = home.run("wb-memory candidates pnpm").field("id").remove(0);
    let fact = home.run(&format!("wb-memory candidates --id {} | wb-memory note -", &id[..6])).ok().record();
    assert_eq!([&fact["id"], &fact["verification"]], [&id, "OBSERVED"]);
    assert_eq!(fact["evidence"][0]["sourceRef"], "history:claude:s1#s1-4.0");
    home.run("wb-memory candidates pnpm").exits(1);

    let reworded = home.run("wb-memory candidates 厘米 | wb-memory note 单位是厘米 - | wb-memory show --evidence").ok();
    assert_eq!(reworded.field("text"), ["单位是厘米", "不对，单位是厘米。以后都用中文写提交信息。"]);
}
