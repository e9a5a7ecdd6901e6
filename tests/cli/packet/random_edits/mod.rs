//! Seeded random edits to real source files: a range that was touched is never `CURRENT`, and one that was only
//! shifted always is.

mod trial;

use std::collections::HashSet;

use serde_json::Value;
use wb_test_support::{Home, repo_path};

use self::trial::Trial;

const TRIALS: u64 = 400;

fn check_random_edits(fixture: &str) {
    let text = fs_err::read_to_string(repo_path("fixtures/ranges").join(fixture)).unwrap();
    let original: Vec<&str> = text.lines().collect();
    let trials: Vec<_> = (0..TRIALS).map(|seed| Trial::new(&original, seed)).collect();

    // Each trial has a file of its own, named by its seed, so that one command can check them all.
    let home = Home::new();
    let mut operands = String::new();
    for (seed, trial) in trials.iter().enumerate() {
        home.write(format!("project/{seed}"), &text);
        operands += &format!(" {seed}:{}-{}", trial.cited.start + 1, trial.cited.end);
    }
    home.run(&format!(
        "wb-observe files {operands} > ../seen && wb-packet freeze p - --lock ../project/p.lock < ../seen"
    ))
    .ok();
    for (seed, trial) in trials.iter().enumerate() {
        home.write(format!("project/{seed}"), trial.edited_text());
    }
    let stale = stale_seeds(&home.run("wb-observe check ../seen").records());
    for target in ["p", "p.lock"] {
        assert_eq!(stale_seeds(&home.run(&format!("wb-packet check {target}")).records()), stale);
    }

    let mut touched = 0;
    for (seed, trial) in trials.iter().enumerate() {
        let was_touched = trial.new_start().is_none();
        touched += usize::from(was_touched);
        // Once a copy is pasted, it may rightly be in doubt which of the two is cited.
        let is_excused = || trial.may_be_moved() || (trial.pasted && !was_touched) || !trial.is_decidable();
        assert!(
            stale.contains(&seed) == was_touched || is_excused(),
            "{fixture}, seed {seed}: touched is {was_touched}"
        );
    }
    assert!((80..320).contains(&touched) && stale.len().abs_diff(touched) < 30, "{touched} and {}", stale.len());
}

fn stale_seeds(checks: &[Value]) -> HashSet<usize> {
    let reasons = checks.iter().flat_map(|check| check["reasons"].as_array().unwrap());
    let seed_of = |reason: &Value| {
        assert_eq!(reason["validity"], "STALE");
        reason["sourceRef"].as_str().unwrap().split([':', '#']).nth(1).unwrap().parse().unwrap()
    };
    reasons.map(seed_of).collect()
}

#[test]
fn in_rust() {
    check_random_edits("rust.txt");
}

#[test]
fn in_python() {
    check_random_edits("python.txt");
}
