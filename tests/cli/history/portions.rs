//! Parts of a session, which the index leads to, and the sessions that `last` and `resume` mean.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{Transcript, captured};

fn without_observed(mut records: Vec<Value>) -> Vec<Value> {
    records.iter_mut().for_each(|record| record["observed"]["observedAt"] = Value::Null);
    records
}

#[test]
fn a_tail_or_a_context_is_what_the_whole_session_has_there_for_every_harness() {
    let home = captured();
    let sessions = home.run("wb-history list --all").ok().field("id");
    assert!(sessions.len() > 5);
    for session in sessions {
        let show = |arguments: &str| without_observed(home.run(&format!("wb-history show {arguments}")).ok().records());
        let whole = show(&format!("'{session}'"));
        assert_eq!(show(&format!("'{session}' --tail 1000")), whole);
        assert_eq!(show(&format!("'{session}' --tail 2")), whole[whole.len().saturating_sub(2)..]);
        let middle = whole.len() / 2;
        let around = show(&format!("'{}' --context 1", whole[middle]["id"].as_str().unwrap()));
        assert_eq!(around, whole[middle.saturating_sub(1)..whole.len().min(middle + 2)]);
    }
}

#[test]
fn a_tail_is_the_transcripts_own_even_where_the_index_is_behind() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user("one").reply("two");
    home.run("wb-history index").ok();
    transcript.reply("three").reply("four");
    assert_eq!(home.run("wb-history show s1 --tail 1 --no-refresh").ok().field("text"), ["four"]);
    assert_eq!(home.run("wb-history show s1 --tail 2 --not four").ok().field("text"), ["two", "three"]);
    assert_eq!(home.run("wb-history show 's1#s1-2' --context 1 --role user").ok().field("text"), ["one", "three"]);
}

#[test]
fn a_short_list_counts_a_forks_tokens_as_the_whole_list_does() {
    let home = Home::new();
    let response = |id: &str, day: u8| {
        let message = json!({ "id": id, "role": "assistant", "content": id, "usage": { "output_tokens": 10 } });
        format!(
            "{}\n",
            json!({ "type": "assistant", "uuid": id, "timestamp": format!("2020-03-0{day}T09:00:00Z"), "message": message })
        )
    };
    Transcript::new(&home, "parent").raw(response("a", 1)).raw(response("b", 2));
    Transcript::new(&home, "fork").raw(response("b", 2)).raw(response("c", 3));
    let newest = home.run("wb-history list -n 1").ok().record();
    assert_eq!([&newest["id"], &newest["usage"]["output"]], [&json!("claude:fork"), &json!(10)]);
}

#[test]
fn last_is_this_projects_latest_session() {
    let home = Home::new();
    home.run("wb-history show last").exits(2);
    Transcript::new(&home, "older").user("older");
    let mut newer = Transcript::new(&home, "newer");
    newer.day = 11;
    newer.user("newer");
    let mut elsewhere = Transcript::new(&home, "elsewhere");
    (elsewhere.day, elsewhere.cwd) = (12, home.write("other/file", "").parent().unwrap().display().to_string());
    elsewhere.user("elsewhere");
    assert_eq!(home.run("wb-history show last").ok().field("text"), ["newer"]);
    assert_eq!(home.run("wb-history export --session last").ok().field("text"), ["newer"]);
    assert_eq!(home.run("wb-history -C ~/other show last").ok().field("text"), ["elsewhere"]);
}

#[test]
fn resume_starts_the_harness_in_the_sessions_folder() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1 $(id)");
    transcript.cwd = home.write("project/a b/file", "").parent().unwrap().display().to_string();
    transcript.user("quince");
    assert_eq!(home.run("wb-history resume").exits(2).error()["code"], "not-installed");

    home.install_script("claude", "printf '%s|' \"$PWD\" \"$@\"; exit 7");
    for line in ["wb-history resume", "cd / && wb-history resume s1", "wb-history ask quince | wb-history resume -"] {
        assert_eq!(home.run(line).exits(7).stdout, format!("{}|--resume|s1 $(id)|", transcript.cwd));
    }
    assert_eq!(home.run("wb-history resume --dry-run").ok().field("id"), ["claude:s1 $(id)"]);

    fs_err::remove_dir_all(&transcript.cwd).unwrap();
    assert_eq!(home.run("wb-history resume s1").exits(1).error()["code"], "not-resumable");
}

#[test]
fn another_formats_index_is_left_alone_until_a_secret_is_purged() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    let old = home.write(".cache/wb/history/catalogue", "wb history index 1, release 0.1.0\n");
    home.run("wb-history index --rebuild").ok();
    assert!(old.exists());
    home.run_with_input("wb purge --apply", "hunter2-hunter2");
    assert!(!old.exists());
}
