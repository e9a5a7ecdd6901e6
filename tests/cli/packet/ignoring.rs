//! What ignore rules may and may not keep from a check.

use wb_test_support::Home;

fn titles(home: &Home, line: &str) -> Vec<String> {
    let packet = home.run(line).ok().record();
    packet["items"].as_array().unwrap().iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_tracked_file_is_checked_though_a_rule_matches_it() {
    let home = Home::new();
    home.run("mkdir -p src/gen; echo 1 | tee src/{main.c,table.out,gen/rules.c}").ok();
    home.git_init();
    home.run("printf 'gen/\\n*.out\\n' > .gitignore; touch src/{a.out,gen/made.c}").ok();
    assert_eq!(titles(&home, "wb-packet freeze all src"), ["src/gen/rules.c", "src/main.c", "src/table.out"]);
    assert_eq!(titles(&home, "wb-packet freeze some '**/*.c'"), ["src/gen/rules.c", "src/main.c"]);
    home.run("touch src/gen/more.c && wb-packet check all some").ok();
    home.run("git add -f src/gen/more.c && wb-packet check some").exits(1);
    home.run("git rm -qf src/gen/more.c && echo 2 > src/table.out && wb-packet check all").exits(1);
}

#[test]
fn a_folder_that_is_named_is_listed_though_it_is_ignored() {
    let home = Home::new();
    home.write("project/.gitignore", "out/\n*.o\n");
    home.git_init();
    home.run("mkdir out; touch out/{report,a.o}").ok();
    assert_eq!(titles(&home, "wb-packet freeze p out"), ["out/report"]);
}

#[test]
fn a_committed_dot_ignore_says_what_it_leaves_out() {
    let home = Home::new();
    home.run("mkdir vendor; echo 1 | tee main.c vendor/lib.c; echo vendor > .ignore").ok();
    home.git_init();
    let run = home.run("wb-packet freeze p .").ok();
    assert!(run.stderr.contains("never checked") && run.stderr.contains("vendor"), "{run}");
    assert!(!run.stdout.contains("lib.c"));
}

#[test]
fn a_lock_is_the_same_whatever_its_author_ignores() {
    let home = Home::new();
    home.run("mkdir src; echo 1 | tee src/{a.sql,b.md,c.txt,d.rs,e.rs}").ok();
    home.git_init();
    home.run("wb-packet freeze p src --lock p.lock && mv p.lock ../plain.lock").ok();
    home.write(".config/git/ignore", "*.sql\n*.swp\n");
    home.write("project/.git/info/exclude", "*.md\n");
    home.write("project/.ignore", "*.txt\n");
    home.write(".ignore", "d.rs\n");
    home.run("touch src/.e.rs.swp; wb-packet freeze p src --lock p.lock; git add p.lock; git commit -qm Lock").ok();
    assert_eq!(home.read("project/p.lock"), home.read("plain.lock"));
    home.run("git clone -q . ../clone && cd ../clone && HOME=~/tmp wb-packet check p.lock").ok();
}

#[test]
fn a_lock_gets_its_folder_unless_the_freeze_is_refused() {
    let home = Home::new();
    home.write("project/a.rs", "one\n");
    home.git_init();
    home.run("wb-packet freeze p . --max-bytes 1 --lock docs/locks/p.lock").exits(1);
    assert!(!home.path("project/docs").exists());
    home.run("umask 022; wb-packet freeze p . --lock docs/locks/p.lock && wb-packet check p docs/locks/p.lock").ok();
    assert_eq!(home.run("find docs -type d -perm 755").ok().stdout, "docs\ndocs/locks\n");
}
