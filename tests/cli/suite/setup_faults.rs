//! Set-up among other writers, and its first run. `reliability` has the kills at every step.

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
fn a_first_run_that_is_killed_while_copying_the_program_leaves_no_part_of_it() {
    let home = home_with_harnesses();
    let is_copying = |step: &u32| {
        home.run(&format!("WB_FAULT=kill:{step} {SETUP}; exit")).exits(137);
        home.state().join("setup/versions").exists()
    };
    (1..).find(is_copying);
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
