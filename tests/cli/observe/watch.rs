use std::process::{Child, Stdio};

use serde_json::Value;
use wb_test_support::{Home, eventually, schemas};

use super::words;

/// A running watch, whose records go to `~/project/changes` so that it would see its own output if it could.
struct Watcher<'a> {
    home: &'a Home,
    child: Child,
    taken: usize,
}

impl<'a> Watcher<'a> {
    fn start(home: &'a Home, arguments: &str) -> Self {
        home.write("watch.err", "");
        let line = format!("exec wb-observe watch {arguments} > changes 2> ~/watch.err");
        let child = home.command("bash").args(["-c", &line]).stdin(Stdio::null()).spawn().unwrap();
        let watcher = Self { home, child, taken: 0 };
        eventually("the watch to begin", || home.read("watch.err").contains("Watching").then_some(()));
        watcher
    }

    fn next(&mut self) -> Value {
        let line = eventually("a change", || {
            let text = self.home.read("project/changes");
            text.split_inclusive('\n').nth(self.taken).filter(|line| line.ends_with('\n')).map(str::to_owned)
        });
        self.taken += 1;
        schemas::assert_lines_valid(&line);
        serde_json::from_str(&line).unwrap()
    }

    /// Runs a command line, which must give exactly this change next.
    #[track_caller]
    fn after(&mut self, line: &str, expected: &str) {
        self.home.run(&format!("save() {{ printf \"$2\" > ~/tmp/new && mv ~/tmp/new \"$1\"; }}; {line}")).ok();
        assert_eq!(words(&self.next(), &["kind", "sourceRef", "validity"]), expected);
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn saves_by_rename_new_files_and_replaced_folders_are_seen() {
    let home = Home::new();
    home.write("project/src/a", "one");
    home.write("project/.gitignore", "*.log");
    let mut watcher = Watcher::start(&home, "");
    watcher.after("save src/a two", "modified file:src/a STALE");
    watcher.after("touch .gitignore; save x.log ignored; save src/a one", "modified file:src/a CURRENT");
    watcher.after("echo more >> src/a", "modified file:src/a STALE");
    watcher.after("rm -r src", "removed file:src/a INVALID");
    watcher.after("mkdir src; save src/a one", "created file:src/a CURRENT");
    watcher.after("mkdir -p new/deep; save new/deep/b b", "created file:new/deep/b STALE");
    watcher.after("rm new/deep/b", "removed file:new/deep/b INVALID");
}

#[test]
fn records_and_packets_are_watched_by_their_sources() {
    let home = Home::new();
    home.write("project/a", "one\ntwo\n");
    home.write("project/doc/b", "b");
    home.write("project/.gitignore", "/changes\n/a\n/doc");
    home.git_init();
    let packet = home.run("wb-packet freeze notes a:2 doc --task Read | tee ~/seen").ok().record();
    home.run("wb-observe git >> ~/seen; echo early > doc/b").ok();
    let mut watcher = Watcher::start(&home, "- < ~/seen");
    assert_eq!(watcher.next()["subjects"][0], packet["id"]);
    watcher.after("save a 'zero\\none\\ntwo\\n'; save doc/c c", "modified glob:doc/** STALE");
    watcher.after("save a 'one\\nthree\\n'", "modified file:a#L2 STALE");
    watcher.after("git checkout -qb topic", "modified git:status STALE");
}

#[test]
fn a_watch_ends_at_a_change_a_timeout_or_a_closed_pipe() {
    let home = Home::new();
    home.write("project/a", "one");
    home.run("wb-observe watch a --timeout 0.1").exits(4);
    home.run("wb-observe watch a | true").ok();
    let run = home.run("wb-observe files a > ~/seen; echo two > a; wb-observe watch - --once < ~/seen").ok();
    assert_eq!(run.field("subjects/0"), ["file:a"]);
    home.run_with_input("wb-observe watch -", r#"{"text":"stands alone"}"#).exits(1);
}
