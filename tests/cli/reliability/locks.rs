//! Each command that rewrites a shared file waits for that file's lock. A crowd would show a missing lock only by chance.

use std::os::unix::fs::MetadataExt;

use wb_store::Lock;
use wb_test_support::{Home, eventually};

use super::cleanly;

/// Holds the one lock that the pattern names until the kernel lists a waiter for it, and then lets the command finish.
#[track_caller]
fn assert_waits(home: &Home, lock: &str, line: &str) {
    let file = home.state().join(cleanly(home, &format!("cd {:?} && ls {lock}", home.state())).stdout.trim());
    let (held, inode) = (Lock::acquire(&file).unwrap(), format!(":{} ", fs_err::metadata(&file).unwrap().ino()));
    std::thread::scope(|scope| {
        let command = scope.spawn(|| home.run(line));
        let has_waited = eventually(line, || {
            let locks = fs_err::read_to_string("/proc/locks").unwrap();
            let is_waiting = locks.lines().any(|entry| entry.contains("->") && entry.contains(&inode));
            (is_waiting || command.is_finished()).then_some(is_waiting)
        });
        drop(held);
        command.join().unwrap().ok();
        assert!(has_waited, "`{line}` did not wait for {lock}");
    });
}

#[test]
fn every_writer_of_memory_waits_for_its_lock() {
    let home = Home::new();
    let fact = cleanly(&home, "wb-memory note 'We use UTC'").field("id").remove(0);
    for change in ["note 'We use tabs'", &format!("pin {fact}"), &format!("use {fact}"), &format!("rm {fact}")] {
        assert_waits(&home, "memory/lock", &format!("wb-memory {change}"));
    }
}

#[test]
fn an_import_waits_for_the_locks_of_the_notes_and_drafts_that_it_writes() {
    let home = Home::new();
    home.write("project/auth.rs", "fn refresh() {}\n");
    cleanly(&home, "wb packet add auth auth.rs && wb packet add other auth.rs && wb memory note 'We use UTC'");
    home.run("wb profile export > ~/bundle.json").ok();
    for lock in ["memory/lock", "drafts/*/.lock"] {
        assert_waits(&home, "drafts/*/.lock", "wb packet draft auth --clear");
        let digest = cleanly(&home, "wb profile import ~/bundle.json").field("digest").remove(0);
        assert_waits(&home, lock, &format!("wb profile import ~/bundle.json --apply {digest}"));
        assert_waits(&home, "drafts/*/.lock", "wb packet drop auth 1");
    }
}
