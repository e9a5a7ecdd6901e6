//! Sleeps until the OS says that a folder changed. This only makes a watch prompt: the scans alone are enough.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

pub struct Waker {
    /// `None` if the OS has no watches left to give.
    watcher: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    signal: Receiver<()>,
    /// Keeps the channel open, so that waiting still takes its time without a watcher.
    _sender: SyncSender<()>,
}

impl Waker {
    pub fn new() -> Self {
        let (sender, signal) = mpsc::sync_channel(1);
        let wake = sender.clone();
        // Reads are left out, or our own would wake us.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let on_event = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| is_from_reading_git(&event)) {
                let _ = wake.try_send(());
            }
        };
        let watcher = RecommendedWatcher::new(on_event, config).ok();
        Self { watcher, folders: HashSet::new(), signal, _sender: sender }
    }

    /// Folders are watched and not files, because an editor that saves by renaming leaves the old file behind.
    pub fn add(&mut self, folder: &Path) {
        if let Some(watcher) = &mut self.watcher
            && self.folders.insert(folder.to_owned())
        {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Whether something happened before the time was up.
    pub fn wait(&self, timeout: Duration) -> bool {
        self.signal.recv_timeout(timeout).is_ok()
    }
}

/// Git renews the time of a split index's shared part whenever it reads it, also for us.
fn is_from_reading_git(event: &Event) -> bool {
    let is_shared_index = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "sharedindex");
    event.paths.first().is_some_and(is_shared_index)
}
