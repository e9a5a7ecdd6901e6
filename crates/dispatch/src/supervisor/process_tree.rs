//! A run's own processes. Agents give their commands new groups and sessions, so they are found by ancestry.

use std::collections::HashSet;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

const TERM_GRACE: Duration = Duration::from_secs(3);

/// Whether this process exists for one run alone, so that all its descendants belong to that run.
static IS_SUBREAPER: AtomicBool = AtomicBool::new(false);

/// A process is known by its id and its start, because ids are used again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    pid: u32,
    started: String,
}

struct Process {
    identity: Identity,
    parent: u32,
    is_dead: bool,
}

pub struct ProcessTree {
    harness: u32,
    members: HashSet<Identity>,
    last_reaped: Instant,
}

impl ProcessTree {
    /// `harness` is a child of this process.
    pub fn of(harness: u32) -> Self {
        Self { harness, members: HashSet::new(), last_reaped: Instant::now() }
    }

    /// Adds the processes that descend from the run now, and drops those that have ended.
    pub fn refresh(&mut self) {
        let mut others = processes();
        others.retain(|process| !process.is_dead);
        let is_root = |process: &mut Process| {
            let is_ours = process.identity.pid == self.harness || IS_SUBREAPER.load(Ordering::Relaxed);
            (is_ours && process.parent == std::process::id()) || self.members.contains(&process.identity)
        };
        let mut found: Vec<_> = others.extract_if(.., is_root).collect();
        self.members.clear();
        while let Some(member) = found.pop() {
            found.extend(others.extract_if(.., |process| process.parent == member.identity.pid));
            self.members.insert(member.identity);
        }
    }

    /// Asks them all to end, then kills those that don't.
    pub fn end(&mut self) {
        self.signal_and_wait(Signal::TERM);
        self.signal_and_wait(Signal::KILL);
    }

    /// Signals each process once, also those that appear meanwhile, until all have ended or the grace period is over.
    fn signal_and_wait(&mut self, signal: Signal) {
        let start = Instant::now();
        let mut signalled = HashSet::new();
        loop {
            self.refresh();
            for member in self.members.iter().filter(|member| signalled.insert((*member).clone())) {
                // It may have ended since we looked.
                let _ = pid(member.pid).map(|pid| kill_process(pid, signal));
            }
            if self.members.is_empty() || start.elapsed() > TERM_GRACE {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Now and then, collects the adopted processes that have ended.
    pub fn reap_orphans(&mut self) {
        if !IS_SUBREAPER.load(Ordering::Relaxed) || self.last_reaped.elapsed() < Duration::from_secs(5) {
            return;
        }
        self.last_reaped = Instant::now();
        let is_orphan =
            |process: &Process| process.parent == std::process::id() && process.identity.pid != self.harness;
        for orphan in processes().iter().filter(|process| process.is_dead && is_orphan(process)) {
            let _ = pid(orphan.identity.pid)
                .map(|pid| rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::NOHANG));
        }
    }
}

fn pid(number: u32) -> Option<Pid> {
    Pid::from_raw(number.try_into().ok()?)
}

/// Makes this process the new parent of any descendant whose own parent exits. Only Linux can.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    IS_SUBREAPER
        .store(rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok(), Ordering::Relaxed);
}

/// Tells the child to end if this thread dies, so that no agent works on with nobody keeping its record. Only Linux can.
pub fn terminate_with_parent(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code, reason = "the standard library has no way to set the parent-death signal")]
    // SAFETY: the closure makes one system call, `prctl`, which is safe between fork and exec.
    unsafe {
        use std::os::unix::process::CommandExt;
        command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?));
    }
    command
}

#[cfg(target_os = "linux")]
fn processes() -> Vec<Process> {
    let read = |entry: fs_err::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs_err::read(entry.path().join("stat")).ok()?;
        // The program's name comes before these fields, and may hold any character.
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let identity = Identity { pid, started: (*fields.get(19)?).to_owned() };
        Some(Process { identity, parent: fields[1].parse().ok()?, is_dead: fields[0] == "Z" })
    };
    fs_err::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn processes() -> Vec<Process> {
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        let pid = fields.next()?.parse().ok()?;
        let parent = fields.next()?.parse().ok()?;
        let state = fields.next()?;
        Some(Process { identity: Identity { pid, started: fields.collect() }, parent, is_dead: state.starts_with('Z') })
    };
    let listing = Command::new("/bin/ps").args(["-A", "-o", "pid=,ppid=,state=,lstart="]).output();
    String::from_utf8_lossy(&listing.map(|listing| listing.stdout).unwrap_or_default())
        .lines()
        .filter_map(read)
        .collect()
}
