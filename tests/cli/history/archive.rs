use wb_test_support::Home;

use super::{Transcript, found};

#[test]
fn a_session_outlives_its_original_until_it_is_forgotten() {
    let home = Home::new();
    home.write(".claude/projects/p/s1/tool-results/b1.txt", "the whole damson log");
    Transcript::new(&home, "s1").user("quince").shell("make", "<persisted-output>\nFull output saved to: /x/b1.txt\n");
    let before = home.run("wb-history search damson").record();
    assert_eq!(home.run("wb-history archive").ok().field("action"), ["added", "added"]);
    assert_eq!(home.run("wb-history archive").ok().stdout, "");
    assert_eq!(home.run("wb-history list").field("archived"), ["false"]);

    home.run("rm -r ~/.claude").ok();
    let after = home.run("wb-history search damson").record();
    assert_eq!((&after["id"], &after["observed"]["fingerprint"]), (&before["id"], &before["observed"]["fingerprint"]));
    assert_eq!(after["archived"], true);
    assert_eq!(home.run("wb-history list").field("archived"), ["true"]);

    assert_eq!(home.run("wb-history archive --forget s1").ok().field("action"), ["forgotten", "forgotten"]);
    assert!(found(&home, "quince").is_empty());
}

#[test]
fn a_copy_is_replaced_only_by_a_file_that_begins_with_it() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    let archive = || home.run("wb-history archive").ok().field("action");
    transcript.user("quince");
    assert_eq!(archive(), ["added"]);
    transcript.reply("medlar");
    assert_eq!(archive(), ["extended"]);
    home.run("sed -i 2d ~/.claude/projects/p/s1.jsonl").ok();
    assert!(archive().is_empty());
    transcript.reply("damson");
    assert_eq!(archive(), ["kept-both"]);
    for _ in ["with the original", "without it"] {
        assert_eq!(["quince", "medlar", "damson"].map(|word| found(&home, word).len()), [1, 1, 1]);
        home.run("rm -rf ~/.claude").ok();
    }
}

#[test]
fn every_harness_reads_the_same_from_its_copy_and_no_credential_is_copied() {
    let home = super::captured();
    for case in [
        "opencode-two-schemas",
        "gemini-jsonl-upserts",
        "pi-torn-append",
        "copilot-damaged-events",
        "claude-subagent-files",
    ] {
        home.copy_fixture(&format!("history/cases/{case}/home"), "");
    }
    let database = rusqlite::Connection::open(home.path(".local/share/opencode/opencode.db")).unwrap();
    database.execute_batch("CREATE TABLE account(token); INSERT INTO account VALUES ('canary'); ALTER TABLE session ADD share_url DEFAULT 'canary'").unwrap();
    let everything = || {
        let (messages, sessions) = (home.run("wb-history export").ok(), home.run("wb-history list --all").ok());
        let mut all = [
            messages.field("id"),
            messages.field("observed/fingerprint"),
            sessions.field("cwd"),
            sessions.field("parent"),
        ]
        .concat();
        all.sort();
        all
    };
    let before = everything();
    home.run("wb-history archive && cd && rm -r .claude .codex .dsh .gemini .pi .copilot .local/share").ok();
    assert_eq!(everything(), before);
    for (path, bytes) in home.files_under(".local/state/wb/archive").iter().filter(|(_, bytes)| !bytes.is_empty()) {
        assert!(!String::from_utf8_lossy(&zstd::decode_all(bytes.as_slice()).unwrap()).contains("canary"), "{path:?}");
    }
}

#[test]
fn a_purged_secret_stays_out_of_the_index_and_the_archive() {
    let (home, secret) = (Home::new(), "zq7canary\"word9");
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user(&format!("The quince key is {secret}"));
    home.run("wb-history index && wb-history archive").ok();
    let stores = |flags: &str| home.run_with_input(&format!("wb purge {flags}"), secret).ok().field("store");

    assert_eq!(stores(""), ["archive", "foreign", "index"]);
    assert_eq!(stores("--apply"), ["archive", "foreign", "index"]);
    transcript.reply("More");
    assert_eq!(home.run("wb-history archive").field("action"), ["extended"]);
    assert_eq!([found(&home, "zq7canary").len(), found(&home, "quince").len()], [0, 1]);
    assert_eq!(stores(""), ["foreign"]);
    for (path, bytes) in home.files_under(".cache").into_iter().chain(home.files_under(".local")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("canary"), "{path:?}");
    }
}
