//! Fault injection for tests. Release builds contain none of it.
//!
//! `WB_FAULT=kill:3` kills the process at its third write step, and `full:3` or `read-only:3` fails that step and all
//! later ones. `WB_FAULT_CLOCK=-3600` shifts the clock by that many seconds.

use std::io;

use wb_core::Time;

/// Marks a moment at which a write could fail, or the process could die.
#[cfg(debug_assertions)]
pub fn step() -> io::Result<()> {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicU64, Ordering};

    static PLAN: LazyLock<Option<(String, u64)>> = LazyLock::new(|| {
        let plan = std::env::var("WB_FAULT").ok()?;
        let (kind, step) = plan.split_once(':')?;
        Some((kind.to_owned(), step.parse().ok()?))
    });
    static STEPS: AtomicU64 = AtomicU64::new(1);

    match &*PLAN {
        Some((kind, at)) if STEPS.fetch_add(1, Ordering::Relaxed) >= *at => match kind.as_str() {
            "kill" => Ok(rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)?),
            "read-only" => Err(rustix::io::Errno::ROFS.into()),
            _ => Err(rustix::io::Errno::NOSPC.into()),
        },
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
#[inline]
pub fn step() -> io::Result<()> {
    Ok(())
}

#[cfg(debug_assertions)]
pub(crate) fn shift_clock(now: Time) -> Time {
    let seconds = std::env::var("WB_FAULT_CLOCK").ok().and_then(|seconds| seconds.parse::<i64>().ok());
    seconds.and_then(|seconds| Time::from_millis(now.millis() + seconds * 1000)).unwrap_or(now)
}

#[cfg(not(debug_assertions))]
pub(crate) fn shift_clock(now: Time) -> Time {
    now
}
