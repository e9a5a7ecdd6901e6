//! Set-up, stopped at each of its writes.

use wb_test_support::Home;

use super::{CLAUDE_SETTINGS, finding, foreign_files, home_with_harnesses};

const SETUP: &str = "wb setup --harness claude";

/// Undoes an unfinished run, and has nothing else to do.
const RECOVER: &str = "wb setup --harness codex --remove";

/// A home that has been set up once, so that the program's copy is there and each further run is quick.
fn warm_home() -> Home {
    let home = home_with_harnesses();
    home.run(&format!("{SETUP} && wb setup --remove")).ok();
    home
}

#[test]
fn a_kill_or_a_full_disk_at_any_step_is_undone_whole() {
    for fault in ["kill", "full"] {
        let home = warm_home();
        let before = foreign_files(&home);
        home.run(SETUP).ok();
        let after = foreign_files(&home);
        home.run("wb setup --remove").ok();

        let mut steps = 0;
        while home.run(&format!("WB_FAULT={fault}:{} {SETUP}", steps + 1)).status != 0 {
            steps += 1;
            for (path, text) in foreign_files(&home) {
                let is_whole = [&before, &after].iter().any(|files| files.get(&path) == Some(&text));
                assert!(is_whole || path.to_string_lossy().contains("/.wb-tmp-"), "{fault}:{steps} spoilt {path:?}");
            }
            home.run(RECOVER).ok();
            assert_eq!(foreign_files(&home), before, "after {fault}:{steps}");
        }
        assert!(steps > 10, "only {steps} steps could fail");
        assert_eq!(foreign_files(&home), after);
    }
}

#[test]
fn a_first_run_that_is_killed_while_copying_the_program_leaves_no_part_of_it() {
    let home = home_with_harnesses();
    home.run(&format!("WB_FAULT=kill:2 {SETUP}; exit")).exits(137);
    home.run(&format!("{SETUP} && ~/.local/state/wb/setup/current/wb --version")).ok();
    assert_eq!(home.run("ls -A ~/.local/state/wb/setup/current/").stdout, "wb\n");
}

#[test]
fn recovery_leaves_a_file_that_someone_has_changed_since() {
    let home = warm_home();
    for step in 1.. {
        assert_ne!(home.run(&format!("WB_FAULT=kill:{step} {SETUP}")).status, 0);
        if home.read(".claude.json").contains("\"wb\"") {
            break;
        }
        home.run(RECOVER).ok();
    }
    assert_eq!(finding(&home, "setup.journal")["status"], "FAIL");
    let edited = home.read(".claude.json").replace("userID", "theirs");
    home.write(".claude.json", &edited);

    let recovery = home.run(RECOVER).ok();
    assert!(recovery.stderr.contains(".claude.json has changed since"), "{recovery}");
    assert_eq!((home.read(".claude.json"), home.read(".claude/settings.json")), (edited, CLAUDE_SETTINGS.into()));
}

#[test]
fn runs_at_the_same_time_register_everything_once() {
    let home = warm_home();
    home.run(SETUP).ok();
    let once = foreign_files(&home);
    home.run("wb setup --remove").ok();
    let runs = home.run(&format!("for n in 1 2 3 4 5 6; do {SETUP} > /dev/null || echo failed & done; wait")).ok();
    assert_eq!((runs.stdout.as_str(), foreign_files(&home)), ("", once));
}
