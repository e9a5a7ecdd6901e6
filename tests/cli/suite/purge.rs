use std::path::Path;

use serde_json::json;
use wb_test_support::Home;

use super::write_session;

/// It has no known shape, so nothing kept it out, and JSON must escape it.
const SECRET: &str = r#"zq7wombat"41\kx"#;
const WORD: &str = "zq7wombat";

fn leaky_home() -> Home {
    let mut home = Home::new();
    let workspace = home.path(".hal");
    home.set_env("SECRET", SECRET).set_env("WB_THREAD_ROOT", workspace);
    write_session(&home, "leak", &[&format!("log in with {SECRET} please"), "Done."]);
    write_session(&home, "gone", &[&format!("an old copy of {SECRET}")]);
    home.write(".claude/history.jsonl", json!({ "display": SECRET }).to_string());
    home.write(".hal/system/secrets.yaml", SECRET);
    home.write("project/clean.txt", "nothing here\n");
    home.write(home.state().join("later-store/notes.txt"), format!("a {SECRET} b"));
    home.write(".cache/wb/later-cache", SECRET);
    home.write(home.state().join("state/theirs.json"), json!([SECRET]).to_string());
    let request = json!({
        "hook_event_name": "PermissionRequest", "session_id": "leak", "tool_name": "Bash",
        "tool_input": { "command": format!("login {SECRET}") },
    });
    home.run_with_input("wb attention hook --harness claude", request.to_string()).ok();
    home.run(
        r#"set -e
        wb history archive && rm ~/.claude/projects/p/gone.jsonl
        wb history search please | wb packet freeze leaky -
        wb packet freeze clean clean.txt
        wb packet add draft --text "$SECRET"
        wb memory note "The password is $SECRET"
        wb thread new login --goal "Use $SECRET"
        wb attention list"#,
    )
    .ok();
    home
}

/// Our files that hold the secret's first word, compressed or not.
fn holders(home: &Home) -> Vec<String> {
    let files = [".local/state/wb", ".cache/wb", ".hal/work"].into_iter().flat_map(|folder| home.files_under(folder));
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(WORD);
    let found =
        files.filter(|(_, bytes)| holds(bytes) || zstd::decode_all(bytes.as_slice()).is_ok_and(|plain| holds(&plain)));
    found.map(|(path, _)| path.display().to_string()).filter(|path| !path.ends_with("theirs.json")).collect()
}

#[test]
fn a_preview_shows_every_place_and_changes_nothing() {
    let home = leaky_home();
    let before = home.files_under("");
    let preview = home.run("printenv SECRET | wb purge").ok();
    let (paths, mut stores) = (preview.field("path"), preview.field("store"));
    for holder in holders(&home) {
        assert!(paths.iter().any(|path| Path::new(&holder).starts_with(path)), "{holder} is not in\n{preview}");
    }
    stores.sort();
    stores.dedup();
    assert_eq!(stores, ["archive", "cache", "foreign", "index", "state"]);
    assert!(!preview.to_string().contains(WORD) && !preview.field("removed").contains(&"true".to_owned()));
    assert_eq!(home.files_under(""), before);
}

#[test]
fn it_goes_from_every_store_for_good_and_the_rest_still_works() {
    let home = leaky_home();
    let theirs = || [".claude", ".hal/system", ".local/state/wb/state"].map(|folder| home.files_under(folder));
    let before = theirs();
    let purge = home.run("printenv SECRET | wb purge --apply").ok();
    let left: Vec<_> = purge.records().into_iter().filter(|place| place["removed"] == false).collect();
    let names: Vec<_> = left.iter().map(|place| place["path"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
    assert_eq!(names, ["history.jsonl", "leak.jsonl", "theirs.json"]);
    assert_eq!(theirs(), before);

    home.run("wb packet check leaky").exits(3);
    home.run("wb packet check clean && wb packet draft draft && wb thread show login && wb history archive").ok();
    assert!(home.run("wb attention list").ok().stdout.contains("login PURGED"));
    assert!(home.run("wb memory search password").ok().stdout.contains("PURGED"));
    assert_eq!(home.run("wb history search 'old copy'").ok().field("session"), ["claude:gone"]);
    home.run(&format!("wb history search {WORD}")).exits(1);
    assert_eq!(holders(&home), [""; 0], "nothing took it in again from the transcript");
    assert_eq!(super::finding(&home, "state.integrity")["status"], "PASS");
}

#[test]
fn a_killed_purge_spoils_nothing_and_the_next_finishes_it() {
    let home = leaky_home();
    let mut step = 1;
    while home.run(&format!("printenv SECRET | WB_FAULT=kill:{step} wb purge --apply")).status != 0 {
        step += 1;
    }
    assert!(step > 3);
    assert_eq!(holders(&home), [""; 0]);
    home.run("wb packet draft draft && wb packet check clean && wb history search 'old copy'").ok();
}

#[test]
fn a_secret_that_is_nowhere_or_too_short_changes_nothing() {
    let home = Home::new();
    assert_eq!(home.run("echo not-anywhere | wb purge").exits(1).stdout, "");
    assert_eq!(home.run("echo type | wb purge --apply").exits(2).error()["code"], "bad-secret");
    assert_eq!(home.run("wb purge --apply").exits(1).error()["code"], "no-input");
    assert_eq!(home.files_under("").len(), 0);
}

#[test]
fn a_purged_fact_stays_superseded_and_the_workspaces_memory_page_is_cleaned() {
    let mut home = Home::new();
    home.set_env("SECRET", SECRET);
    let page = home.write(home.state().join("threads/system/MEMORY.md"), SECRET);
    let old = home.run(r#"wb memory note "Deploy with $SECRET""#).ok().field("id").remove(0);
    home.run(&format!("wb memory note 'Deploy with the vault' --supersedes {old}")).ok();
    home.run("printenv SECRET | wb purge --apply").ok();
    assert!(!home.read(page).contains(WORD));
    assert_eq!(home.run("wb memory search deploy").ok().records().len(), 1);
    assert_eq!(home.run(&format!("wb memory gate {old}")).exits(1).field("verdict"), ["WRONG"]);
}

#[test]
fn the_start_of_it_goes_from_titles_that_were_cut() {
    let mut home = Home::new();
    let secret = format!("{WORD}{}", "-41kx".repeat(60));
    home.set_env("SECRET", &secret);
    let prompt = format!("log in with {secret} please");
    write_session(&home, "leak", &[&prompt]);
    let submitted = json!({ "hook_event_name": "UserPromptSubmit", "session_id": "leak", "prompt": prompt });
    home.run_with_input("wb attention hook --harness claude", submitted.to_string()).ok();
    home.run("wb history list | wb validate && wb packet freeze other --text 'zq7wombXt is another word'").ok();
    assert!(holders(&home).iter().any(|path| path.contains("/activity/")));

    home.run("printenv SECRET | wb purge --apply && wb packet check other").ok();
    assert!(home.run("wb history list").ok().field("title")[0].starts_with("log in with ****"));
    assert_eq!(holders(&home), [""; 0]);
    assert_eq!(super::finding(&home, "state.integrity")["status"], "PASS");
}

#[test]
fn a_purged_secret_is_not_stored_again_from_the_harnesses_file() {
    let mut home = Home::new();
    home.set_env("SECRET", SECRET);
    let prompts =
        [format!("Always log in with {SECRET} please"), "Done.".into(), format!("[memory fact] It is {SECRET}")];
    write_session(&home, "leak", &prompts.each_ref().map(String::as_str));
    home.run("printenv SECRET | wb purge --apply").ok();

    let frozen =
        home.run(r#"wb history search please | wb packet freeze p - --task "Drop $SECRET" --allow-secrets"#).ok();
    assert!(frozen.stderr.contains("masked a secret") && frozen.record()["items"][0]["redacted"] == true, "{frozen}");
    assert!(
        home.run("wb packet check p && wb packet render p")
            .ok()
            .stdout
            .contains("with [REDACTED purged secret] please")
    );
    assert_eq!(home.run("wb packet refresh p").ok().field("version"), ["1"]);
    home.run("wb history search please | wb packet freeze s - --snapshot && wb memory candidates | wb memory note -")
        .ok();
    assert_eq!(home.run("wb memory search").ok().records().len(), 2);
    assert_eq!(holders(&home), [""; 0]);
}
