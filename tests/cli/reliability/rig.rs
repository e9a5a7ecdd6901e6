//! Adversities that the kernel supplies, and the proof that injection reaches every write.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::LazyLock;

use regex::Regex;
use wb_test_support::Home;

use super::injected::{FULL, READ_ONLY};
use super::trial::{NEVER, Trial, is_foreign, is_unfinished};
use super::{Scenario, report};

/// A mount namespace. Nothing outside it sees its mounts, and they end with it.
struct Mounts(Child);

impl Mounts {
    /// Runs `enter` in a new one, and `leave` there when this is dropped.
    fn new(home: &Home, enter: &str, leave: &str) -> Self {
        let script = format!("state=$WB_STATE_DIR; mkdir -p $state\n{enter}\necho ready; cat\n{leave}");
        let mut unshare = home.command("unshare");
        unshare.args(["--mount", "bash", "--norc", "-ec", &script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut holder, mut line) = (unshare.spawn().unwrap(), String::new());
        BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "ready\n", "mounting failed");
        Self(holder)
    }

    fn wrapper(&self) -> String {
        format!("nsenter --target {} --mount env --chdir ~/project", self.0.id())
    }
}

impl Drop for Mounts {
    fn drop(&mut self) {
        // Waiting closes its stdin.
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

/// The state lies on a tmpfs with no free page, then with one, and so on until there is room for everything.
pub fn full_disk<S: Scenario>() {
    for (refused, pages) in (0..8).chain((2..10).map(|power| 4_u64.pow(power))).enumerate() {
        let mut trial = Trial::<S>::new();
        // A size of 0 means no limit, hence the ballast.
        let enter = format!(
            "mkdir ~/tmp/disk && mount -t tmpfs tmpfs ~/tmp/disk && cd ~/tmp/disk
            echo > ballast; cp -a $state state; mount --bind state $state
            mount -o remount,size=$(($(df -B1 --output=used . | tail -1) + {pages} * $(getconf PAGESIZE))) ."
        );
        let mounts = Mounts::new(&trial.home, &enter, "umount $state; rm -r $state; cp -a state $state");
        let run = trial.run_on_bad_disk(&mounts.wrapper(), FULL);
        drop(mounts);
        if trial.judge(&run) && run.status == 0 && !run.stderr.contains(FULL) {
            assert!(refused > 0, "the disk was never full");
            return report::<S>(format_args!("{refused} sizes of tmpfs were too small"));
        }
    }
    panic!("there was never room");
}

pub fn read_only_folder<S: Scenario>() {
    let mut trial = Trial::<S>::new();
    let mounts = Mounts::new(&trial.home, "mount --bind -o ro $state $state", "");
    let run = trial.run_on_bad_disk(&mounts.wrapper(), READ_ONLY);
    drop(mounts);
    assert!(!trial.judge(&run));
}

/// By strace, each thread takes a step between any two changes that others could see, and before the first.
pub fn every_write_is_a_step<S: Scenario>() {
    const CALLS: &str =
        "/^(p?write|open|creat|mkdir|rename|link|symlink|unlink|rmdir|f?truncate|f?chmod|utime|copy_file|sendfile)";
    let mut trial = Trial::<S>::new();
    let strace = format!("strace -f -qq -z -y -e signal=none -e 'trace={CALLS}' -o ~/tmp/trace");
    trial.run(&format!("{strace} {}", trial.inject("full", NEVER))).ok();

    let (trace, mut stepped, mut changes) = (trial.home.read("tmp/trace"), HashSet::new(), 0);
    for line in trace.lines() {
        let Some(Change { thread, call, target }) = Change::parse(line) else { continue };
        if target == trial.tally() && call == "write" {
            stepped.insert(thread);
        } else if target.starts_with(trial.home.root()) && !is_unfinished(&target) && !is_foreign(&trial.home, &target)
        {
            // A folder is made on the way to a file, in that file's step.
            let has_stepped = if call.starts_with("mkdir") { stepped.contains(thread) } else { stepped.remove(thread) };
            assert!(has_stepped, "no step comes before {line}");
            changes += 1;
        }
    }
    assert!(changes > 0, "strace saw no write");
    report::<S>(format_args!("{changes} changes in {} steps", trial.steps_taken));
}

/// A system call that changes a file.
struct Change<'a> {
    thread: &'a str,
    call: &'a str,
    target: PathBuf,
}

impl<'a> Change<'a> {
    /// From a line of `strace -f -y`, which writes a descriptor as `3</its/path>`.
    fn parse(line: &'a str) -> Option<Self> {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"^(\d+) +(\w+)\((.*)\) += ", "<([^>]*)>", r#"(?:<([^>]*)>, )?"([^"]*)""#]
                .map(|text| Regex::new(text).unwrap())
        });
        let [whole, descriptor, name] = &*PATTERNS;
        let (_, [thread, call, arguments]) = whole.captures(line)?.extract();
        if call.starts_with("open") && !arguments.contains("O_CREAT") && !arguments.contains("O_TRUNC") {
            return None;
        }
        let target = match name.captures_iter(arguments).last().filter(|_| !call.contains("write")) {
            Some(found) => Path::new(found.get(1).map_or("", |folder| folder.as_str())).join(&found[2]),
            None => descriptor.captures_iter(arguments).nth(usize::from(call == "copy_file_range"))?[1].into(),
        };
        Some(Self { thread, call, target })
    }
}
