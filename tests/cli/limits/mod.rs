//! Past a limit of doc/limits.md, the refusal is quick and clear, and takes less than 1 GB. macOS can't cap memory.

#![cfg(target_os = "linux")]

mod files;
mod phone;
mod streams;
mod transcripts;

use std::path::Path;

use wb_test_support::{Home, Run};

/// Runs a line with 1 GB of address space. Quickness is a cap on processor time, which a busy machine does not use up.
#[track_caller]
fn capped(home: &Home, line: &str) -> Run {
    home.run(&format!("ulimit -v 1000000 -t 20 -c 0 || exit 99\n{line}"))
}

#[track_caller]
fn assert_refused(home: &Home, line: &str, status: i32, cause: &str) {
    let run = capped(home, line).exits(status);
    assert!(run.error()["message"].as_str().unwrap().contains(cause) && run.stderr.len() < 10_000, "{run}");
}

/// A file of a terabyte that takes no room.
fn sparse(home: &Home, path: impl AsRef<Path>) {
    fs_err::File::create(home.write(path, "")).unwrap().set_len(1 << 40).unwrap();
}

/// 30 MB of JSON that would take over 1 GB if it were parsed.
fn wide_json() -> String {
    format!("[{}0]", "0,".repeat(15_000_000))
}

fn deep(opening: &str, closing: &str) -> String {
    format!("{}0{}", opening.repeat(100_000), closing.repeat(100_000))
}

#[test]
fn the_cap_is_real() {
    let home = Home::new();
    capped(&home, "dd if=/dev/zero of=/dev/null bs=500M count=1").ok();
    assert!(capped(&home, "dd if=/dev/zero of=/dev/null bs=1100M count=1").exits(1).stderr.contains("memory"));
}
