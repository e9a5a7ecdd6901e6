//! Token counts, and `--budget`.

use super::*;

fn three_files() -> Home {
    let home = Home::new();
    for name in ["a", "b", "c"] {
        home.write(format!("project/{name}"), numbered(1..=100));
    }
    home
}

#[test]
fn items_become_references_from_one_end_until_it_fits() {
    let home = three_files();
    for (flags, references, said) in [
        ("--budget 2k", ["null", "null", "null"], ""),
        ("--budget 1000", ["null", "null", "budget"], ": c\n"),
        ("--budget 600", ["null", "budget", "budget"], ": c, b\n"),
        ("--budget 600 --trim oldest", ["budget", "budget", "null"], ": a, b\n"),
    ] {
        let run = home.run(&format!("wb-packet freeze p a b c --task 'Fix it' {flags}")).ok();
        assert_eq!(of_items(&run.record(), "reference"), references, "{flags}");
        assert!(run.stderr.ends_with(said), "{run}");
        assert_eq!(run.record()["tokens"], wb_packet::tokens::count(&render(&home, "p")));
    }
    home.run("echo x >> a && wb-packet check p").exits(1);
    assert_eq!(of_items(&home.run("wb-packet refresh p").ok().record(), "reference"), ["budget", "budget", "null"]);
    assert_eq!(of_items(&home.run("wb-packet refresh p --budget 9k").ok().record(), "reference"), ["null"; 3]);
}

#[test]
fn pinned_items_stay_whole_or_the_freeze_fails() {
    let home = three_files();
    home.run("wb-packet add p a b && wb-packet add p c --pin").ok();
    assert_eq!(home.run("wb-packet freeze p --budget 300").exits(1).error()["code"], "over-budget");
    let packet = home.run("wb-packet freeze p --budget 600").ok().record();
    assert_eq!(
        (of_items(&packet, "reference").join(" "), &packet["version"]),
        ("budget budget null".into(), &json!(1))
    );
}

#[test]
fn trimmed_text_that_is_nowhere_else_can_come_back() {
    let home = three_files();
    home.run("wb-packet freeze p --stdin-text Log --budget 100 < a").ok();
    assert!(!render(&home, "p").contains("line 50"));
    home.run("wb-packet refresh p --budget 1000").ok();
    assert!(render(&home, "p").contains("line 50"));
}
