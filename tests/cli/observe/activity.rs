//! Writes the activity log as a supervisor or a hook does.

use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Binding, Harness, Observed, RecordPath, Scheme, SourceRef};
use wb_store::{ActivityLog, Durability, Lock, Places};
use wb_test_support::Home;

/// Logs an event of a run, or of a session if the name has a colon.
pub fn log(home: &Home, who: &str, kind: ActivityKind, fill: impl FnOnce(&mut Activity)) {
    let id = wb_store::random_id();
    let observed = Observed::hook(SourceRef::new(Scheme::Event, &id), wb_store::now());
    let mut event = Activity::new(id, kind, "", observed);
    (event.run, event.session) = (who.parse().ok(), who.parse().ok());
    fill(&mut event);
    ActivityLog::new(&Places::in_home(home.root())).append(&[event], Durability::Unsynced).unwrap();
}

pub fn binding(home: &Home, folder: &str) -> Option<Binding> {
    Some(Binding { cwd: RecordPath::lossy(home.path(folder)), ..Binding::default() })
}

/// Starts a run, which lives for as long as the lock is kept.
pub fn dispatch(home: &Home, run: &str, folder: &str, fill: impl FnOnce(&mut Activity)) -> Lock {
    let name = format!("locks/{run}");
    let lock = Lock::acquire(&home.state().join(&name)).unwrap();
    log(home, run, ActivityKind::HandoffDispatched { lock: Some(name) }, |event| {
        (event.binding, event.harness) = (binding(home, folder), Some(Harness::CLAUDE));
        fill(event);
    });
    lock
}

/// Lets go of a lock even if another test's child, between its fork and its exec, still has the file open.
pub fn kill(lock: Lock) {
    lock.into_file().unlock().unwrap();
}

pub fn write(home: &Home, who: &str, file: &str) {
    log(home, who, change_of(home, file), |_| {});
}

pub fn change_of(home: &Home, file: &str) -> ActivityKind {
    ActivityKind::FileChange { tool: None, paths: vec![RecordPath::lossy(home.path(file))] }
}
