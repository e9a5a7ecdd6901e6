use serde_json::json;
use wb_test_support::Home;

use super::{note, note_from, transcript, user};

/// `VERDICT STRATEGY`, having checked that the exit status agrees.
#[track_caller]
fn verdict(home: &Home, line: &str) -> String {
    let run = home.run(line);
    let [verdict, strategy] = ["verdict", "nextStrategy"].map(|field| run.field(field).remove(0));
    run.exits((verdict != "SUFFICIENT").into());
    format!("{verdict} {strategy}")
}

#[test]
fn the_first_rule_that_applies_decides() {
    let home = Home::new();
    transcript(&home, "s1", &[user("zone alpha"), user("zone beta"), user("unrelated")]);
    let id = note_from(&home, "wb-history search zone", "We use UTC");
    let own = || verdict(&home, &format!("wb-memory gate {id}"));
    let given = |source: &str| verdict(&home, &format!("{source} | wb-memory gate {id} -"));

    assert_eq!(own(), "SUFFICIENT NONE");
    assert_eq!(given("wb-history search zone"), "SUFFICIENT NONE");
    assert_eq!(given(&format!("wb-memory show {id} --evidence")), "SUFFICIENT NONE");
    assert_eq!(given(&format!("wb-memory show {id}")), "PARTIAL EXPAND_SOURCE");
    assert_eq!(given("wb-history search unrelated"), "WRONG SEARCH_AGAIN");
    assert_eq!(given("wb-history search zone | sed s/alpha/gamma/"), "WRONG SEARCH_AGAIN");
    assert_eq!(given(r#"seq -f '{"text":"%g"}' 51"#), "PARTIAL SEARCH_AGAIN");
    let half = format!("wb-history search alpha | wb-memory gate {id} -");
    assert_eq!(home.run(&half).record()["missing"], json!(["history:claude:s1#s1-1.0"]));
    insta::assert_snapshot!(home.run(&format!("{half} --format text")).stdout, @r#"
    PARTIAL  the evidence in hand lacks 1 piece
      missing history:claude:s1#s1-1.0
      next: read the evidence
      wb-memory show --evidence d9b3c6a9a696
    "#);

    transcript(&home, "s1", &[user("zone alpha"), user("zone changed")]);
    assert_eq!(own(), "PARTIAL REFRESH_SOURCE");
    note(&home, "We use local time", &format!("--conflicts {id}"));
    assert_eq!(own(), "PARTIAL EXPAND_SOURCE");
    note(&home, "We use TAI", &format!("--supersedes {id}"));
    assert_eq!(own(), "WRONG SEARCH_AGAIN");
    assert_eq!(home.run(&format!("true | wb-memory gate {id} -")).exits(1).error()["code"], "no-input");
}

#[test]
fn lines_of_a_file_are_checked_in_their_own_project_wherever_they_have_moved() {
    let home = Home::new();
    let lines = |range: &str| {
        let observed = json!({"source": "canonical-file", "sourceRef": format!("file:units.rs#{range}"),
            "observedAt": wb_store::now(), "verification": "OBSERVED", "fingerprint": wb_core::Fingerprint::of_text("cm")});
        format!("echo '{}'", json!({"text": "cm", "root": home.project(), "observed": observed}))
    };
    home.write("project/units.rs", "cm\n");
    let id = note_from(&home, &lines("L1"), "Heights are in centimetres");
    home.write("project/units.rs", "new\ncm\n");
    assert_eq!(verdict(&home, &format!("cd / && {} | wb-memory gate {id} -", lines("L2"))), "SUFFICIENT NONE");
    home.write("clone/units.rs", "m\n");
    assert_eq!(verdict(&home, &format!("wb-memory -C ~/clone gate {id}")), "PARTIAL REFRESH_SOURCE");
}

#[test]
fn the_fact_can_come_from_a_search() {
    let home = Home::new();
    note(&home, "Tides turn twice", "");
    note(&home, "Tides follow the moon", "");
    assert_eq!(home.run("wb-memory search moon | wb-memory gate -").ok().field("verdict"), ["SUFFICIENT"]);
    home.run("wb-memory search tides | wb-memory gate -").exits(2);
    home.run("wb-memory search moon | wb-memory gate - -").exits(2);
}
