//! `diff`.

use super::*;

#[test]
fn the_diff_since_a_freeze_is_a_patch_that_git_applies() {
    let home = project();
    home.run("wb-packet freeze p src").ok();
    assert_eq!(home.run("wb-packet diff p").ok().stdout, "");
    home.write("project/src/auth.rs", numbered(1..=20).replace("line 9\n", "nine\n") + "no newline");
    home.write("project/src/潮 \"new\".rs", "new\n");
    assert_eq!(home.run("wb-packet diff p").exits(1).field("kind"), ["changed", "added"]);

    let patch = home.run("rm src/main.rs && wb-packet diff p --format text").exits(3).stdout;
    home.run_with_input("git apply -R", &patch).ok();
    home.run("wb-packet check p").ok();
}

#[test]
fn edited_lines_are_compared_where_they_now_are() {
    let home = project();
    home.run("wb-packet freeze p src/auth.rs:10-12").ok();
    home.write("project/src/auth.rs", numbered(5..=20).replace("line 11", "eleven"));
    let expected = "--- a/src/auth.rs\n+++ b/src/auth.rs\n@@ -10,3 +6,3 @@\n line 10\n-line 11\n+eleven\n line 12\n";
    assert_eq!(home.run("wb-packet diff p --format text").exits(1).stdout, expected);
}

#[test]
fn two_versions_differ_by_task_text_and_items() {
    let home = project();
    home.run("wb-packet freeze p src/auth.rs src/main.rs --task One && echo more >> src/auth.rs").ok();
    home.run("wb-packet freeze p src/auth.rs --text note --task Two").ok();
    let diff = home.run("wb-packet diff p@1 p@2").exits(1);
    assert_eq!(diff.field("kind"), ["changed", "changed", "added", "removed"]);
    for (text, line) in diff.field("text").iter().zip(["-One\n+Two\n", "+more\n", "+note\n", "-fn main() {}\n"]) {
        assert!(text.ends_with(line), "{text}");
    }
    home.run("wb-packet diff p@2 p").ok();
    let next = home.run_with_input("wb-packet freeze catch-up -", diff.stdout).ok().record();
    assert_eq!(of_items(&next, "title")[1], "Diff of src/auth.rs");
}
