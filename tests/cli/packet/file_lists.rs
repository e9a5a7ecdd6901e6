//! In a subfolder, a name in a list may start there or at the root.

use wb_test_support::Home;

fn monorepo() -> Home {
    let home = Home::new();
    home.run("mkdir app; echo 1 | tee Makefile LICENSE app/{Makefile,main.c}").ok();
    home.git_init();
    home
}

/// The titles of the items that a list gives in `app`, and the warnings.
fn frozen_from(home: &Home, list: &str) -> (Vec<String>, String) {
    let run = home.run(&format!("cd app; {list} | wb-packet freeze p --files-from -")).ok();
    let items = run.record()["items"].as_array().unwrap().clone();
    (items.iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect(), run.stderr)
}

#[test]
fn the_other_names_settle_it() {
    let home = monorepo();
    home.run("echo 2 | tee Makefile app/main.c").ok();
    for (list, titles) in [
        ("git diff --name-only", vec!["Makefile", "app/main.c"]),
        ("ls", vec!["app/Makefile", "app/main.c"]),
        ("find . -name Makefile", vec!["app/Makefile"]),
        ("grep -Hn 1 Makefile", vec!["app/Makefile"]),
    ] {
        let (ours, warnings) = frozen_from(&home, list);
        assert_eq!(ours, titles, "{list}");
        assert_eq!(warnings, "", "{list}");
    }
}

#[test]
fn a_name_that_fits_two_files_is_never_taken_silently() {
    let home = monorepo();
    for (change, rev) in [("echo 2 > Makefile", ""), ("rm Makefile", ""), ("git commit -qam Gone", "HEAD~1")] {
        home.run(change).ok();
        let (_, warnings) = frozen_from(&home, &format!("git diff --name-only {rev}"));
        assert!(warnings.contains("took Makefile from this folder"), "{change}: {warnings}");
    }
    home.run("echo 2 > LICENSE").ok();
    let (titles, warnings) = frozen_from(&home, "git diff --name-only HEAD~1");
    assert_eq!(titles, ["LICENSE"]);
    assert!(warnings.contains("passed over Makefile"), "{warnings}");
}
