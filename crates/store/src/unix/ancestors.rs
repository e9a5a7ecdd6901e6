//! The processes that started this one, and whether a process that was noted earlier has ended.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use wb_core::ProcessRef;

/// No real chain is this long, but ids that are used again while we read could make a loop.
const DEPTH_LIMIT: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ancestor {
    pub process: ProcessRef,
    pub parent: u32,
    /// The program, then its arguments. Where there is no `/proc`, they are split at every space.
    pub arguments: Vec<String>,
}

/// Our parent, then its parent, and so on as far as they can be read.
pub fn ancestors() -> &'static [Ancestor] {
    static ALL: LazyLock<Vec<Ancestor>> = LazyLock::new(|| {
        if cfg!(target_os = "linux") {
            return chain(from_proc);
        }
        let table = from_ps(&["-A"]);
        chain(|pid| table.get(&pid).cloned())
    });
    &ALL
}

/// The program and the arguments of a process that is running.
pub fn arguments_of(pid: u32) -> Option<Vec<String>> {
    let found =
        if cfg!(target_os = "linux") { from_proc(pid) } else { from_ps(&["-p", &pid.to_string()]).remove(&pid) };
    found.map(|found| found.arguments)
}

/// Whether a process of this machine has certainly ended. One in another container may not be seen from here.
pub fn has_ended(process: &ProcessRef) -> bool {
    let here = &*ID_SCOPE;
    if process.boot != here.boot {
        return process.boot.is_some() && here.boot.is_some();
    }
    if process.namespace != here.namespace {
        return false;
    }
    let Some(pid) = i32::try_from(process.pid).ok().and_then(Pid::from_raw) else { return false };
    if test_kill_process(pid) == Err(Errno::SRCH) {
        return true;
    }
    let Some(stat) = Stat::read(process.pid) else { return false };
    stat.is_zombie || process.started.is_some_and(|started| started != stat.started)
}

/// A process id means something only until the machine restarts, and only in its own container.
#[derive(Debug)]
struct IdScope {
    boot: Option<String>,
    namespace: Option<u64>,
    /// A sandbox may give us new ids and leave the old `/proc` in place.
    matches_proc: bool,
}

static ID_SCOPE: LazyLock<IdScope> = LazyLock::new(|| IdScope {
    boot: std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok().map(|id| id.chars().take(8).collect()),
    namespace: std::fs::metadata("/proc/self/ns/pid").ok().map(|namespace| namespace.ino()),
    matches_proc: std::fs::read_link("/proc/self").is_ok_and(|pid| *pid == *std::process::id().to_string()),
});

fn chain(find: impl Fn(u32) -> Option<Ancestor>) -> Vec<Ancestor> {
    let parent = find(std::os::unix::process::parent_id());
    std::iter::successors(parent, |child| find(child.parent)).take(DEPTH_LIMIT).collect()
}

#[derive(Debug)]
struct Stat {
    is_zombie: bool,
    parent: u32,
    started: u64,
}

impl Stat {
    fn read(pid: u32) -> Option<Self> {
        if !ID_SCOPE.matches_proc {
            return None;
        }
        let line = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        // The program's name comes before these fields, and may itself hold spaces and brackets.
        let fields: Vec<_> = line.rsplit_once(')')?.1.split_whitespace().collect();
        Some(Self {
            is_zombie: *fields.first()? == "Z",
            parent: fields.get(1)?.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }
}

fn from_proc(pid: u32) -> Option<Ancestor> {
    let stat = Stat::read(pid)?;
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let arguments = String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect();
    let process =
        ProcessRef { pid, started: Some(stat.started), boot: ID_SCOPE.boot.clone(), namespace: ID_SCOPE.namespace };
    Some(Ancestor { process, parent: stat.parent, arguments })
}

fn from_ps(selection: &[&str]) -> HashMap<u32, Ancestor> {
    let mut ps = Command::new("/bin/ps");
    ps.args(selection).args(["-ww", "-o", "pid=", "-o", "ppid=", "-o", "args="]).stdin(Stdio::null());
    let table = ps.output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&table).lines().filter_map(parse_ps_line).map(|one| (one.process.pid, one)).collect()
}

fn parse_ps_line(line: &str) -> Option<Ancestor> {
    let mut words = line.split_whitespace();
    let process = ProcessRef { pid: words.next()?.parse().ok()?, started: None, boot: None, namespace: None };
    Some(Ancestor { process, parent: words.next()?.parse().ok()?, arguments: words.map(str::to_owned).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_ps_is_read() {
        let found = parse_ps_line("  412     1 /opt/bin/codex app-server").unwrap();
        assert_eq!((found.process.pid, found.parent), (412, 1));
        assert_eq!(found.arguments, ["/opt/bin/codex", "app-server"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_what_is_certain_counts_as_an_end() {
        let running = ancestors()[0].process.clone();
        assert!(!has_ended(&running));
        let same_id_earlier = ProcessRef { started: running.started.map(|started| started + 1), ..running.clone() };
        assert!(has_ended(&same_id_earlier));
        assert!(has_ended(&ProcessRef { boot: Some("earlier".into()), ..running }));
        assert!(!has_ended(&ProcessRef { namespace: Some(1), ..same_id_earlier }));
    }
}
