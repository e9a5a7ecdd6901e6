//! One run of a scenario's command, and the invariants that hold for every command.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use wb_store::Lock;
use wb_store::atomic::Staged;
use wb_test_support::{Home, Run, eventually, schemas};

use super::Scenario;

/// A step that no command reaches, for counting steps without a fault.
pub const NEVER: u64 = u64::MAX;

/// A home in which all that wb writes for itself, the cache too, lies in the state folder.
pub fn home() -> Home {
    let mut home = Home::new();
    let state = home.state();
    home.set_env("WB_STATE_DIR", state);
    home
}

pub struct Trial<S> {
    pub home: Home,
    scenario: S,
    /// How many write steps the command and its children came to.
    pub steps_taken: u64,
    /// What is printed if a check fails.
    story: String,
}

/// The command, and all that it starts.
pub struct Family {
    pub command: Child,
    gone: Receiver<()>,
}

impl Family {
    pub fn ends_within(&self, patience: Duration) -> bool {
        self.gone.recv_timeout(patience) != Err(mpsc::RecvTimeoutError::Timeout)
    }
}

impl<S: Scenario> Trial<S> {
    pub fn new() -> Self {
        let mut home = home();
        Self { scenario: S::set_up(&mut home), home, steps_taken: 0, story: String::new() }
    }

    /// The wrapper that injects a fault, counting the steps of the whole family.
    pub fn inject(&self, fault: &str, step: u64) -> String {
        format!("env WB_FAULT={fault}:{step} WB_FAULT_TALLY={}", self.tally().display())
    }

    pub fn tally(&self) -> PathBuf {
        self.home.path("tmp/tally")
    }

    pub fn tell(&mut self, line: impl std::fmt::Display) {
        self.story += &format!("{line}\n");
    }

    /// Starts the command below a wrapper such as `env` or `strace`.
    pub fn start(&self, wrapper: &str) -> Family {
        // Detached children inherit descriptor 9, so that pipe ends when the last of them does.
        let line = format!("exec {wrapper} {} 9>&1 >~/tmp/stdout 2>~/tmp/stderr", self.scenario.command());
        let mut shell = self.home.command("bash");
        let mut command =
            shell.args(["--norc", "-c", &line]).stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut pipe, (alive, gone)) = (command.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || (pipe.read_to_end(&mut Vec::new()), drop(alive)));
        Family { command, gone }
    }

    pub fn finish(&mut self, mut family: Family) -> Run {
        // The deadline only stops a hung test.
        if !family.ends_within(Duration::from_secs(300)) {
            family.command.kill().unwrap();
            panic!("the command, or a child of it, hangs");
        }
        let status = family.command.wait().unwrap();
        self.steps_taken = self.tally().metadata().map_or(0, |tally| tally.len());
        let [stdout, stderr] =
            ["tmp/stdout", "tmp/stderr"].map(|name| fs_err::read(self.home.path(name)).unwrap_or_default());
        let run = Run::new(self.scenario.command(), self.home.root(), Output { status, stdout, stderr });
        self.tell(&run);
        run
    }

    pub fn run(&mut self, wrapper: &str) -> Run {
        self.tell(format_args!("below `{wrapper}`:"));
        self.finish(self.start(wrapper))
    }

    /// Runs the command on a disk that may refuse. It must succeed or name the cause, and reading must go on working.
    pub fn run_on_bad_disk(&mut self, wrapper: &str, cause: &str) -> Run {
        let run = self.run(wrapper);
        let hook_failures = || self.home.run(&format!("{wrapper} cat $WB_STATE_DIR/hook-failures.jsonl")).stdout;
        let is_explained = || run.to_string().contains(cause) || hook_failures().contains(cause);
        assert!(self.is_acknowledged(&run) || is_explained(), "it hides the cause");
        assert!(run.status == 0 || !self.scenario.command().contains(" hook "), "a hook always exits 0");
        let look = self.home.run(&format!("{wrapper} {}", S::LOOK));
        assert_eq!(look.status, 0, "\n{look}");
        run
    }

    pub fn is_acknowledged(&self, run: &Run) -> bool {
        S::is_acknowledged(&self.home, run)
    }

    /// Checks every invariant, and says whether the command was acknowledged.
    pub fn judge(self, run: &Run) -> bool {
        let acknowledged = self.is_acknowledged(run);
        assert_no_lock_is_held(&self.home);
        assert_files_are_whole(&self.home);
        self.scenario.check(&self.home, run, acknowledged);
        self.scenario.carry_on(&self.home);
        assert_files_are_whole(&self.home);
        let is_abandoned =
            |path: &PathBuf| S::ABANDONS.is_some_and(|folder| path.starts_with(self.home.state().join(folder)));
        let litter: Vec<_> = files(&self.home).filter(|path| is_unfinished(path) && !is_abandoned(path)).collect();
        assert!(litter.is_empty(), "the next command left {litter:?}");
        acknowledged
    }
}

impl<S> Drop for Trial<S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The trial was:\n{}", self.story);
        }
    }
}

fn files(home: &Home) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(home.root()).into_iter().filter_entry(|entry| !is_foreign(home, entry.path()));
    entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.path().to_owned())
}

/// The test's own files, and Chromium's.
pub fn is_foreign(home: &Home, path: &Path) -> bool {
    const FOLDERS: &[&str] =
        &["tmp", "stand-in", ".local/state/wb/record/browsers", ".config/chromium", ".cache", ".pki", ".local/share"];
    FOLDERS.iter().any(|folder| path.starts_with(home.path(folder)))
}

pub fn is_unfinished(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(Staged::PREFIX))
}

pub fn assert_no_lock_is_held(home: &Home) {
    let is_held = |path: &PathBuf| !path.is_symlink() && Lock::is_held(path).unwrap();
    eventually("every lock to be free", || (!files(home).any(|path| is_held(&path))).then_some(()));
}

/// Reads the files as another program would. Of a log, that is the lines that have their newline.
pub fn assert_files_are_whole(home: &Home) {
    for path in files(home) {
        let assert_json = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            assert!(serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok(), "{path:?} holds {text:?}");
            schemas::assert_lines_valid(&text);
        };
        let bytes = || fs_err::read(&path).unwrap();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("json") => assert_json(&bytes()),
            Some("jsonl") => (bytes().split_inclusive(|byte| *byte == b'\n'))
                .filter(|line| line.ends_with(b"\n") && !line.trim_ascii().is_empty())
                .for_each(assert_json),
            Some("zst") => assert!(zstd::decode_all(bytes().as_slice()).is_ok(), "{path:?} is cut short"),
            _ => {}
        }
    }
}
