//! Fault injection for tests. Release builds contain none of it.
//!
//! `WB_FAULT=kill:3` kills the process at its third write step, and `full:3` or `read-only:3` fails that step and all
//! later ones. With `WB_FAULT_TALLY=FILE` each step adds a byte to that file, so that a command and its children count
//! together. `WB_FAULT_CLOCK=-3600` shifts the clock by that many seconds.

use std::io::{self, Write};

use wb_core::Time;

/// Marks a moment at which a write could fail, or the process could die.
#[inline]
pub fn step() -> io::Result<()> {
    #[cfg(debug_assertions)]
    if let Some(fault) = plan::next_step() {
        return Err(fault.strike());
    }
    Ok(())
}

/// Marks a moment at which the process could die though nothing can fail, such as just after a write.
#[inline]
pub fn kill_point() {
    #[cfg(debug_assertions)]
    if plan::kills() {
        let _ = step();
    }
}

/// Writes with a step in the middle of each line, because a kill or a full disk can stop one `write` part way.
pub(crate) fn write_lines(file: &mut impl Write, lines: &[u8]) -> io::Result<()> {
    #[cfg(debug_assertions)]
    {
        let mut start = 0;
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            if let Some(fault) = plan::next_step() {
                file.write_all(&lines[..start + line.len() / 2])?;
                return Err(fault.strike());
            }
            start += line.len();
        }
    }
    file.write_all(lines)
}

pub(crate) fn shift_clock(now: Time) -> Time {
    #[cfg(debug_assertions)]
    if let Some(seconds) = std::env::var("WB_FAULT_CLOCK").ok().and_then(|seconds| seconds.parse::<i64>().ok()) {
        return Time::from_millis(now.millis() + seconds * 1000).unwrap_or(now);
    }
    now
}

#[cfg(debug_assertions)]
mod plan {
    use std::fs::File;
    use std::io::{self, Seek, Write};
    use std::sync::{LazyLock, Mutex};

    use rustix::io::Errno;
    use rustix::process::{Signal, getpid, kill_process};

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Fault {
        Kill,
        Fail(Errno),
    }

    impl Fault {
        pub fn strike(self) -> io::Error {
            match self {
                Self::Kill => kill_process(getpid(), Signal::KILL).err().unwrap_or(Errno::INTR).into(),
                Self::Fail(errno) => errno.into(),
            }
        }
    }

    enum Counter {
        Own(u64),
        Shared(File),
    }

    impl Counter {
        fn next(&mut self) -> io::Result<u64> {
            match self {
                Self::Own(steps) => {
                    *steps += 1;
                    Ok(*steps)
                }
                Self::Shared(tally) => tally.write_all(b".").and_then(|()| tally.stream_position()),
            }
        }
    }

    static PLAN: LazyLock<Option<(Fault, u64, Mutex<Counter>)>> = LazyLock::new(|| {
        let plan = std::env::var("WB_FAULT").ok()?;
        let (kind, step) = plan.split_once(':')?;
        let fault = match kind {
            "kill" => Fault::Kill,
            "full" => Fault::Fail(Errno::NOSPC),
            "read-only" => Fault::Fail(Errno::ROFS),
            _ => return None,
        };
        let counter = match std::env::var_os("WB_FAULT_TALLY") {
            Some(path) => Counter::Shared(File::options().append(true).create(true).open(path).ok()?),
            None => Counter::Own(0),
        };
        Some((fault, step.parse().ok()?, Mutex::new(counter)))
    });

    pub fn kills() -> bool {
        matches!(*PLAN, Some((Fault::Kill, ..)))
    }

    /// Counts a step, and gives the fault that is due at it. A disk stays full, but a kill takes one process.
    pub fn next_step() -> Option<Fault> {
        let (fault, at, counter) = PLAN.as_ref()?;
        let step = counter.lock().ok()?.next().ok()?;
        (step == *at || (step > *at && *fault != Fault::Kill)).then_some(*fault)
    }
}
