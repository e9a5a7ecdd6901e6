//! What comes from the code and is committed, so that a change to the public interface shows in review.

use wb_test_support::{Home, generated, repo_path, schemas};

#[test]
fn schemas_are_current_and_none_is_an_orphan() {
    let all = wb_suite::schemas::all();
    schemas::assert_current(&all);
    for entry in fs_err::read_dir(repo_path("schemas")).unwrap() {
        let path = entry.unwrap().path();
        if !all.iter().any(|schema| path.ends_with(format!("{}.json", schema.name))) {
            assert!(std::env::var_os("UPDATE_GENERATED").is_some(), "no tool lists {}", path.display());
            fs_err::remove_file(path).unwrap();
        }
    }
}

#[test]
fn no_two_tools_give_one_name_to_different_records() {
    let all = wb_suite::schemas::all();
    for schema in wb_suite::TOOLS.iter().chain([&wb_suite::TOOL]).flat_map(|tool| (tool.schemas)()) {
        assert!(all.iter().any(|kept| kept.document == schema.document), "two types are called {}", schema.name);
    }
}

#[test]
fn completions_are_current() {
    let home = Home::new();
    for (shell, file) in [("bash", "wb.bash"), ("zsh", "_wb"), ("fish", "wb.fish")] {
        generated::assert_current(
            &format!("completions/{file}"),
            &home.run(&format!("wb completions {shell}")).ok().stdout,
        );
    }
}

#[test]
fn there_is_a_manual_page_for_every_command() {
    let home = Home::new();
    let page = home.run("wb man profile import").ok().stdout;
    assert!(
        page.contains(".TH wb-profile-import 1") && page.contains("\\-\\-apply") && page.contains(".SH EXAMPLES"),
        "{page}"
    );
    home.run("wb man --out man1").ok();
    assert_eq!(home.read("project/man1/wb-profile-import.1"), page);
    assert!(wb_suite::TOOLS.iter().all(|tool| home.path(format!("project/man1/wb-{}.1", tool.name)).exists()));
    assert_eq!(home.run("wb man nothing").exits(2).error()["code"], "not-found");
}
