//! Bad transcripts, a bad index and a bad disk.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use wb_test_support::Home;

use super::{Transcript, found};

#[test]
fn an_image_is_not_text_and_a_line_past_the_limit_is_one_problem() {
    let home = Home::new();
    let image = json!({ "type": "image", "source": { "type": "base64", "data": "QUJD".repeat(300_000) } });
    Transcript::new(&home, "s1")
        .message("user", json!([image, { "type": "text", "text": "quince before" }]))
        .raw(format!("{{\"type\":\"user\",\"message\":{{\"content\":\"{}\"}}}}\n", "x".repeat(33 << 20)))
        .reply("quince after");
    assert_eq!(found(&home, "quince --sort time"), ["quince after", "quince before"]);
    assert!(found(&home, "'QUJD*'").is_empty());
    let problem = home.run("wb-history problems").ok().record();
    assert_eq!(problem["kind"], "too-large");
    assert!(problem["sourceRef"].as_str().unwrap().ends_with("s1.jsonl#L2"));
}

#[test]
fn what_cannot_be_read_is_a_problem_and_stops_nothing() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    home.write(".codex/sessions/rollout-bad.jsonl.zst", "not zstd");
    home.write(".local/share/opencode/opencode.db", "not a database, and long enough to be taken for one");
    home.run("cd ~/.claude/projects && ln -s loop.jsonl loop.jsonl && ln -s .. p/up && mkfifo p/pipe.jsonl && touch ~/.codex/archived_sessions").ok();
    assert_eq!(found(&home, "quince"), ["quince"]);
    assert_eq!(home.run("wb-history problems").field("kind"), ["unreadable"; 4]);
}

#[test]
fn a_damaged_index_or_one_of_another_version_is_built_again() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    let spoilers: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0),
        |bytes| bytes.iter_mut().skip(60).for_each(|byte| *byte ^= 0x55),
    ];
    for (kind, spoil) in
        ["catalogue", ".segment", ".bookmarks"].into_iter().flat_map(|kind| spoilers.map(|spoil| (kind, spoil)))
    {
        home.run("wb-history index --rebuild").ok();
        for (path, mut bytes) in
            home.files_under(".cache/wb").into_iter().filter(|(path, _)| path.to_str().unwrap().ends_with(kind))
        {
            spoil(&mut bytes);
            home.write(path, bytes);
        }
        assert_eq!(found(&home, "quince --no-refresh"), ["quince"], "{kind}");
        assert_eq!(home.run("wb-history list").ok().field("title"), ["quince"], "{kind}");
    }
}

#[test]
fn a_search_works_without_a_writable_cache() {
    let mut home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    let file = home.write("file", "");
    let run = home.set_env("WB_CACHE_DIR", file.join("cache")).run("wb-history search quince").ok();
    assert!(run.stderr.contains("built for this answer alone"), "{run}");
}

#[test]
fn the_index_is_private_and_the_transcripts_are_left_alone() {
    let home = super::captured();
    let before = [".claude", ".codex"].map(|folder| home.files_under(folder));
    home.run("wb-history index && wb-history archive && wb-history export").ok();
    assert!(before == [".claude", ".codex"].map(|folder| home.files_under(folder)));
    for entry in
        [".cache/wb", ".local/state/wb"].into_iter().flat_map(|folder| walkdir::WalkDir::new(home.path(folder)))
    {
        let entry = entry.unwrap();
        assert_eq!(entry.path().metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let home = Home::new();
    Transcript::new(&home, "s1").reply(&"quince ".repeat(100_000)).reply("more");
    assert_eq!(home.run("wb-history export | head -c 1").ok().stderr, "");
}
