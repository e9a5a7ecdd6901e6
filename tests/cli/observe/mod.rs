mod activity;
mod check;
mod collisions;
mod files;
mod git;
mod git_matrix;
mod graph;
mod overlay;
mod rig;
mod run;
mod watch;

use serde_json::Value;
use wb_test_support::Home;

/// The sample overlay at `~/overlay`, with its project `tidepool` at `~/project`.
fn with_overlay() -> Home {
    let mut home = Home::new();
    home.copy_fixture("observe/overlay", "overlay");
    home.copy_fixture("observe/overlay/project-roots/tidepool", "project");
    let (profile, root) = ("overlay/profiles/machines/instances/dock-laptop.yaml", home.path("overlay"));
    edit(&home, profile, "@OVERLAY_ROOT@/project-roots/tidepool", home.project().to_str().unwrap());
    edit(&home, profile, "@OVERLAY_ROOT@", root.to_str().unwrap());
    home.set_env("GOV_OVERLAY", root);
    home
}

#[track_caller]
fn edit(home: &Home, file: &str, old: &str, new: &str) {
    let text = home.read(file);
    assert!(text.contains(old), "{file} has no {old}");
    home.write(file, text.replace(old, new));
}

/// What `check` makes of saved records: `subject VALIDITY` for each that is not current.
#[track_caller]
fn not_current(home: &Home, records: &str) -> Vec<String> {
    let run = home.run_with_input("wb-observe check -", records);
    assert!(!run.stdout.is_empty(), "{run}");
    let checks = run.records().into_iter().filter(|check| check["validity"] != "CURRENT");
    checks.map(|check| words(&check, &["subject", "validity"])).collect()
}

/// Some string fields of a record, on one line.
fn words(record: &Value, keys: &[&str]) -> String {
    keys.iter().map(|key| record[key].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
}

#[test]
fn schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_observe::TOOL.schemas)());
}

#[test]
fn nothing_changes_the_project_its_git_folder_or_the_overlay() {
    let home = with_overlay();
    home.write("project/a.rs", "one\n");
    home.git_init();
    // A file with a new time and its old content is what makes `git status` rewrite the index.
    home.run("touch -d '1 hour ago' CLAUDE.md && echo two >> a.rs && echo new > b.rs").ok();
    let snapshot = || {
        let listing = home.run("find ~/project ~/overlay | sort").ok().stdout;
        (listing, home.files_under("project"), home.files_under("overlay"))
    };
    let before = snapshot();
    home.run("{ wb-observe git && wb-observe git --diff --untracked --log 3 && wb-observe files --lists && wb-observe overlay --bodies; } > ~/seen").ok();
    home.run("wb-observe check ~/seen").ok();
    home.run("wb-observe watch . - --timeout 0.3 < ~/seen").exits(4);
    assert_eq!(home.run("wb-observe collisions").ok().stdout, "");
    home.run("wb-observe graph").exits(1);
    assert!(before == snapshot());
}
