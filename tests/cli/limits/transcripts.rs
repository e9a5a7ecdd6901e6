//! A transcript past a limit is a problem, and what lies before it and beside it is still found.

use serde_json::json;
use wb_test_support::Home;

use super::{capped, deep, sparse};

fn prompt(text: &str) -> String {
    format!("{}\n", json!({ "type": "user", "message": { "content": text } }))
}

/// A zstd frame that asks for a window of 2 to the power of `window`, and holds blocks of 128 KiB of one byte.
fn frame(window: u8, blocks: usize) -> Vec<u8> {
    const RUN: [u8; 4] = [0x02, 0x00, 0x10, b'x'];
    const EMPTY_LAST_BLOCK: [u8; 3] = [0x01, 0x00, 0x00];
    [&[0x28, 0xb5, 0x2f, 0xfd, 0x00, (window - 10) << 3][..], &RUN.repeat(blocks), &EMPTY_LAST_BLOCK].concat()
}

/// 4 MB that hold 128 GB.
pub fn bomb() -> Vec<u8> {
    frame(17, 1_000_000)
}

/// The message of each problem, once a search has found this many texts.
#[track_caller]
fn problems(home: &Home, texts: usize) -> Vec<String> {
    assert_eq!(capped(home, "wb-history search quince").ok().records().len(), texts);
    capped(home, "wb-history problems").ok().field("message")
}

#[track_caller]
fn assert_each_holds<const N: usize>(problems: &[String], causes: [&str; N]) {
    assert_eq!(problems.len(), N, "{problems:#?}");
    assert!(causes.iter().all(|cause| problems.iter().any(|problem| problem.contains(cause))), "{problems:#?}");
}

#[test]
fn a_zstd_bomb_is_read_up_to_the_limit_in_a_transcript_and_in_the_archive() {
    let home = Home::new();
    let file = |text| [zstd::encode_all(prompt(text).as_bytes(), 1).unwrap(), bomb()].concat();
    home.write(".claude/projects/p/s1.jsonl.zst", file("quince"));
    home.write(home.state().join("archive/claude/1/p/s2.jsonl.zst"), file("archived quince"));
    assert_each_holds(&problems(&home, 2), ["it expands past the limit"; 2]);

    home.write(".claude/projects/p/s3.jsonl", prompt("sloe"));
    let run = capped(&home, "wb-history archive").exits(2);
    assert!(run.stderr.contains("s1.jsonl.zst: it expands past the limit"), "{run}");
    assert!(home.state().join("archive/claude/1/p/s3.jsonl.zst").exists());
}

#[test]
fn the_largest_usual_zstd_window_is_read_and_a_larger_one_is_not() {
    let home = Home::new();
    for (name, window) in [("usual", 27), ("larger", 31)] {
        let file = [frame(window, 0), zstd::encode_all(prompt(&format!("{name} quince")).as_bytes(), 1).unwrap()];
        home.write(format!(".claude/projects/p/{name}.jsonl.zst"), file.concat());
    }
    assert_each_holds(&problems(&home, 1), ["too much memory"]);
}

#[test]
fn a_sparse_transcript_is_not_read() {
    let home = Home::new();
    home.write(".claude/projects/p/s1.jsonl", prompt("quince"));
    sparse(&home, ".claude/projects/p/s2.jsonl");
    assert_each_holds(&problems(&home, 1), ["s2.jsonl is over the limit of 64 GiB"]);
}

#[test]
fn a_line_or_document_that_is_too_deep_or_too_wide_is_one_problem() {
    let home = Home::new();
    let lines = [prompt("quince"), deep(r#"{"a":"#, "}") + "\n", prompt("another quince")];
    home.write(".claude/projects/p/s1.jsonl", lines.concat());
    home.write(".gemini/tmp/p/chats/session-1.json", format!("[{}0]", "0,".repeat(60_000_000)));
    let causes = ["the line is over the limit of 200 levels", "the document is over the limit"];
    assert_each_holds(&problems(&home, 2), causes);
}

#[test]
fn a_line_of_endless_damage_is_given_up() {
    let home = Home::new();
    let lines = ["x\0".repeat(16_000_000), "\n".to_owned(), "{}".repeat(16_000_000), "\n".to_owned(), prompt("quince")];
    home.write(".claude/projects/p/s1.jsonl", lines.concat());
    let problems = problems(&home, 1);
    assert_eq!(problems.len(), 1001);
    assert!(problems[1000].contains("later ones are not listed"));
}
