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
    assert_eq!(names, ["history.jsonl", "leak.jsonl", "theirs.json", "secrets.yaml"]);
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

fn home_with_secret() -> Home {
    let mut home = Home::new();
    home.set_env("SECRET", SECRET);
    home
}

#[test]
fn every_harnesses_folder_is_searched() {
    let home = home_with_secret();
    let folders = wb_harness::folders(&wb_store::Places::in_home(home.root()));
    let files: Vec<_> =
        folders.iter().filter(|folder| folder.extension().is_none()).map(|folder| folder.join("auth")).collect();
    files.iter().for_each(|file| drop(home.write(file, SECRET)));
    let listed = home.run("printenv SECRET | wb purge").ok().field("path");
    assert!(files.iter().any(|file| file.starts_with(home.path(".gemini"))));
    assert!(files.iter().all(|file| listed.contains(&file.display().to_string())), "{listed:?}");
}

#[test]
fn a_store_behind_a_link_is_cleaned_and_a_users_file_behind_one_is_only_listed() {
    let home = home_with_secret();
    let own = home.write("project/own.txt", SECRET);
    home.run(
        r#"set -e
        wb memory note "It is $SECRET" && wb thread new login --goal Login
        cd ~/.local/state/wb && mkdir ~/moved && mv memory ~/moved && ln -s ~/moved/memory memory
        ln -s ~/project threads/work/threads/login/repo && ln -s .. memory/loop && ln -s missing dangling"#,
    )
    .ok();
    let purged = home.run("printenv SECRET | wb purge --apply").ok();
    for place in purged.records() {
        let path = place["path"].as_str().unwrap();
        assert_eq!(place["removed"], !path.ends_with("repo/own.txt"), "{place}");
    }
    assert!(purged.stdout.contains("repo/own.txt") && home.state().join("memory").is_symlink());
    assert_eq!(home.read(own), SECRET);
    assert!(home.files_under("moved").values().all(|bytes| !String::from_utf8_lossy(bytes).contains(WORD)));
}

#[test]
fn it_is_never_nowhere_while_something_was_not_searched() {
    let home = home_with_secret();
    home.write(".claude/backup.gz", b"\x1f\x8b\x08\0");
    let said = home.run("printenv SECRET | wb purge --format text").exits(4).stdout;
    assert!(said.contains("~/.claude/backup.gz") && !said.contains("in none of"), "{said}");
    assert!(home.run("printenv SECRET | wb purge").exits(4).stderr.contains("backup.gz was not searched"));

    let whole = zstd::encode_all(SECRET.as_bytes(), 0).unwrap();
    home.write(".claude/backup.gz", &whole[..8]);
    assert!(home.run("printenv SECRET | wb purge").exits(4).stderr.contains("cut short"));

    home.write(".claude/backup.gz", [&whole[..4], &[0xff; 40]].concat());
    let failed = home.run("printenv SECRET | wb purge --format text").exits(2);
    assert!(failed.stderr.contains("backup.gz") && !failed.stdout.contains("in none of"), "{failed}");
}

#[test]
fn the_index_is_found_to_hold_it_after_its_transcript_is_gone() {
    let home = home_with_secret();
    let transcript = write_session(&home, "leak", &["Hello", &format!("it is {SECRET}")]);
    home.run("wb history index").ok();
    fs_err::remove_file(transcript).unwrap();
    assert_eq!(home.run("printenv SECRET | wb purge").ok().field("store"), ["index"]);
    home.run("printenv SECRET | wb purge --apply").ok();
    home.run("printenv SECRET | wb purge").exits(1);
}

#[test]
fn it_goes_from_a_brief_in_utf16_and_from_a_title_that_the_harness_cut() {
    let home = home_with_secret();
    write_session(&home, "cut", &["log in with zq7wombat\"4…"]);
    home.run("wb thread new login --goal Login && wb history archive").ok();
    let brief: Vec<_> = format!("\u{feff}# Use {SECRET}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    home.write(home.state().join("threads/work/threads/login/BRIEF.md"), brief);
    home.run("printenv SECRET | wb purge --apply").ok();
    assert!(home.run("wb thread context login").ok().stdout.contains("# Use PURGED___"));
    assert_eq!(home.run("wb history archive").ok().stdout, "", "the copy is the same as its original");
    assert!(home.run("wb history export").ok().stdout.contains("log in with ****"));
    assert_eq!(holders(&home), [""; 0]);
}

#[test]
fn some_lines_of_a_purged_key_are_masked_however_a_tool_showed_them() {
    let mut home = Home::new();
    let lines = ["one", "two", "six"].map(|name| format!("{WORD}{name}").repeat(5));
    home.set_env("SECRET", lines.join("\n"));
    write_session(&home, "read", &["Show it", &format!("     2\t{}\n     3\t{}", lines[1], lines[2])]);
    home.run("printenv SECRET | wb purge --apply").ok();
    assert!(!home.run("wb history export").ok().stdout.contains(WORD));
}

#[test]
fn what_cites_a_message_with_a_purged_secret_stays_current_when_only_the_archive_is_left() {
    let mut home = home_with_secret();
    home.set_env("TOKEN", super::github_token());
    let transcript = write_session(&home, "leak", &[&format!("the port is 8080, with {}", super::github_token())]);
    write_session(&home, "both", &[&format!("the host is {SECRET} and {}", super::github_token())]);
    home.run(
        r#"set -e
        wb history search 8080 | wb packet freeze before - --redact
        wb history search host > ~/hit.jsonl
        printenv TOKEN | wb purge --apply
        printenv SECRET | wb purge --apply
        wb history search 8080 | wb packet freeze after -
        wb history archive"#,
    )
    .ok();
    let check = "wb packet check before && wb packet check after && wb observe check < ~/hit.jsonl";
    home.run(check).ok();

    // Release 0.1.0 kept no fingerprints of what it purged.
    let noted = home.state().join("purged-messages.json");
    home.run(&format!("mv {0} ~/noted && {check} && mv ~/noted {0}", noted.display())).ok();

    let original = home.read(&transcript);
    home.write(&transcript, original.replace("8080", "8081"));
    home.run("wb packet check before").exits(1);
    home.run("rm ~/.claude/projects/p/*").ok();
    home.run(check).ok();
}

#[test]
fn a_record_that_was_masked_on_its_way_out_is_still_checked_against_its_source() {
    let home = home_with_secret();
    home.write("project/notes.txt", format!("log in with {SECRET}\n"));
    home.run("printenv SECRET | wb purge --apply").exits(1);
    home.run("wb observe files notes.txt | wb packet freeze p - && wb packet check p").ok();
    home.write("project/notes.txt", "changed\n");
    home.run("wb packet check p").exits(1);
}

#[test]
fn a_secret_that_is_wrapped_coloured_or_in_csv_is_purged_and_kept_out() {
    for spelling in [
        r#"printf '%50s%s\n' '' "$SECRET" | base64 | tr -d '\n' | fold -w 76"#,
        "printenv SECRET | grep --color=always Otter",
        r#"printenv SECRET | sed 's/"/""/g; s/.*/a,"&",b/'"#,
    ] {
        let mut home = Home::new();
        home.set_env("SECRET", r#"Plum&Otter/92 "kxq"#);
        home.run(&format!("{spelling} | wb packet freeze before --stdin-text out")).ok();
        assert!(home.run("printenv SECRET | wb purge --apply").ok().stdout.contains("/packets/"), "{spelling}");
        home.run("printenv SECRET | wb purge").exits(1);
        let shifted = spelling.replace("%50s", "%47s");
        let after = home.run(&format!("{shifted} | wb packet freeze after --stdin-text out | wb packet render -")).ok();
        assert!(after.stdout.contains("[REDACTED purged secret]"), "{after}");
    }
}
