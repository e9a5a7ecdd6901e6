//! The secrets that `wb purge` removed. The harnesses' own files still hold them, so they would come back.
//!
//! A process serves one state folder, and names it here as it starts. From then on whatever opens a transcript, stores a
//! record or prints finds the list by itself, and no caller has to hand it along or can forget to.

mod blocklist;
mod stream;

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use wb_core::{Error, ErrorCode, Record, Result};

pub use self::blocklist::Blocklist;

/// A process that lives long, such as the MCP server, notices a purge within this time.
pub const NOTICED_WITHIN: Duration = Duration::from_millis(50);

static WATCHED: Mutex<Option<WatchedFile>> = Mutex::new(None);

thread_local! {
    static REPLACEMENT: RefCell<Option<Arc<Blocklist>>> = const { RefCell::new(None) };
}

struct WatchedFile {
    path: PathBuf,
    looked_at: Option<Instant>,
    /// The length and time of the file that `list` came from.
    stamp: Option<(u64, SystemTime)>,
    list: Arc<Blocklist>,
    /// Why `list` may be out of date.
    failure: Option<Error>,
}

/// Where the list lies in a state folder.
pub fn file_in(state: &Path) -> PathBuf {
    state.join("purged.json")
}

/// Names this process's state folder. It reads nothing yet.
pub fn watch(state: &Path) {
    let file = WatchedFile { path: file_in(state), looked_at: None, stamp: None, list: Arc::default(), failure: None };
    *WATCHED.lock().unwrap_or_else(PoisonError::into_inner) = Some(file);
}

/// The list as it is now. Whatever reads a transcript or talks to a model uses this, and stops if the file is damaged.
pub fn list() -> Result<Arc<Blocklist>> {
    let (list, failure) = look();
    failure.map_or(Ok(list), Err)
}

/// The list, or the last that could be read. It is for logs and messages, which must go on to report the damage.
pub fn last_known() -> Arc<Blocklist> {
    look().0
}

/// The stream with each purged secret overwritten by as many asterisks.
pub fn masking(source: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let list = list().map_err(|error| io::Error::other(error.message))?;
    Ok(if list.is_empty() { source } else { Box::new(stream::Masking::new(list, source)) })
}

/// Runs `work` on this thread as if this were the list.
///
/// It is for `wb purge`, which must see what the harnesses' files really hold, and for comparing a message with a
/// fingerprint from before a purge. No text that is read this way may be kept or shown.
pub fn with_list<T>(list: Arc<Blocklist>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<Blocklist>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            REPLACEMENT.set(self.0.take());
        }
    }
    let _restore = Restore(REPLACEMENT.replace(Some(list)));
    work()
}

fn look() -> (Arc<Blocklist>, Option<Error>) {
    if let Some(list) = REPLACEMENT.with_borrow(Clone::clone) {
        return (list, None);
    }
    let mut watched = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(file) = watched.as_mut() else { return (Arc::default(), None) };
    if file.looked_at.is_none_or(|then| then.elapsed() >= NOTICED_WITHIN) {
        file.looked_at = Some(Instant::now());
        file.failure = file.read_if_changed().err().map(|error| error.within(file.path.display()));
    }
    (file.list.clone(), file.failure.clone())
}

impl WatchedFile {
    fn read_if_changed(&mut self) -> Result<()> {
        let metadata = match self.path.metadata() {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                self.stamp = None;
                self.list = Arc::default();
                return Ok(());
            }
            metadata => metadata?,
        };
        // Reading a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(damaged("it is not a regular file"));
        }
        let stamp = Some((metadata.len(), metadata.modified()?));
        if stamp != self.stamp {
            self.list = Arc::new(parse(&std::fs::read(&self.path)?)?);
            self.stamp = stamp;
        }
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<Blocklist> {
    let record: serde_json::Value = serde_json::from_slice(bytes).map_err(damaged)?;
    if let Some(version) = record["v"].as_u64().filter(|version| *version > Blocklist::VERSION.into()) {
        return Err(Error::too_new("the list of purged secrets", version, Blocklist::VERSION));
    }
    serde_json::from_value(record).map(Blocklist::sorted).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::CorruptState, cause)
        .with_hint("restore the file, or move it away and purge each secret again")
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::Secret;

    pub(crate) fn blocklist_of(secret: &str) -> Blocklist {
        let mut list = Blocklist::default();
        list.add(Secret::new(secret).unwrap().usual_spellings(), "salt");
        list
    }

    fn masked_stream(secret: &str, text: &str) -> String {
        let source = Box::new(io::Cursor::new(text.to_owned()));
        io::read_to_string(with_list(Arc::new(blocklist_of(secret)), || masking(source)).unwrap()).unwrap()
    }

    #[test]
    fn a_secret_is_masked_wherever_it_lies_and_is_not_stored() {
        assert_eq!(masked_stream("hunter2hunter", &"x hunter2hunter".repeat(20_000)), "x *************".repeat(20_000));
        assert!(!serde_json::to_string(&blocklist_of("hunter2hunter")).unwrap().contains("hunter"));
    }

    #[test]
    fn masking_leaves_json_whole() {
        assert_eq!(
            masked_stream("12345678", r#"{"at":1712345678,"pin":"12345678"}"#),
            r#"{"at":1799999999,"pin":"********"}"#
        );
        assert_eq!(masked_stream("nightowl", r#"["a\nightowl"]"#), r#"["a\n*******"]"#);
        assert_eq!(masked_stream(r"hunter22\", r#"["hunter22\\"]"#), r#"["**********"]"#);
    }
}
