//! Sessions that lie in another program's SQLite database, which that program may be writing.
//!
//! A format lists the sessions with [`Found::add_database`], each with a stamp that changes when its rows do. When one
//! is wanted, the format's `export` copies its rows into an [`Export`](super::export::Export). Only that is ever read,
//! indexed or archived: these databases hold credentials too, so a format names each column that it takes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Params, Result, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Found, Root, Stamp, Transcript};

/// Each session's id, with its stamp.
pub(super) type Sessions = BTreeMap<String, Stamp>;

/// One snapshot of a database.
pub(super) struct Database {
    connection: Connection,
}

impl Database {
    /// Runs `queries` on one snapshot, perhaps twice. Nothing is written, in the database or beside it.
    pub fn read<T>(path: &Path, queries: impl Fn(&Self) -> Result<T>) -> io::Result<T> {
        // SQLite keeps its side files beside the real file, not beside a link to it.
        let path = path.canonicalize()?;
        // Even a read-only connection would create a write-ahead log, or fail where it can't. So a database that nobody
        // is writing is read as immutable, and read again if somebody turns out to have begun.
        let before = FileStamps::of(&path);
        if before.is_at_rest() {
            let outcome = Self::open(&path, "immutable=1").and_then(|database| queries(&database));
            if FileStamps::of(&path) == before {
                return outcome.map_err(io::Error::other);
            }
        }
        Self::open(&path, "mode=ro").and_then(|database| queries(&database)).map_err(io::Error::other)
    }

    fn open(path: &Path, option: &str) -> Result<Self> {
        let address =
            format!("file:{}?{option}", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(address, flags)?;
        connection.busy_timeout(Duration::from_secs(2))?;
        connection.execute_batch("BEGIN")?;
        Ok(Self { connection })
    }

    pub fn has_table(&self, table: &str) -> Result<bool> {
        self.has_row("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", table)
    }

    /// Whether a query with one parameter selects anything.
    pub fn has_row(&self, query: &str, parameter: &str) -> Result<bool> {
        self.connection.prepare(query)?.exists([parameter])
    }

    /// In bytes.
    pub fn size(&self) -> Result<u64> {
        let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        self.connection.query_row(query, [], |row| row.get(0)).map(i64::unsigned_abs)
    }

    /// Gives `consumer` each row that a query selects.
    pub fn each_row(
        &self,
        query: &str,
        parameters: impl Params,
        mut consumer: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.connection.prepare(query)?;
        let mut rows = statement.query(parameters)?;
        while let Some(row) = rows.next()? {
            consumer(row)?;
        }
        Ok(())
    }

    /// Adds the sessions that a query selects. Its columns are a session's id, a size in bytes, and then any values
    /// that change when the session does. `octet_length` is cheap: it comes from a row's header, not from its text.
    pub fn list(&self, query: &str, sessions: &mut Sessions) -> Result<()> {
        self.each_row(query, [], |row| {
            if let Some(id) = text(row, 0) {
                add_to_stamp(row, sessions.entry(id).or_default());
            }
            Ok(())
        })
    }

    /// The same, for a table of messages: it changes the stamps of listed sessions, and adds none.
    pub fn refine(&self, query: &str, sessions: &mut Sessions) -> Result<()> {
        self.each_row(query, [], |row| {
            if let Some(stamp) = text(row, 0).and_then(|id| sessions.get_mut(&id)) {
                add_to_stamp(row, stamp);
            }
            Ok(())
        })
    }
}

/// Takes a row whose columns are as for [`Database::list`].
pub(super) fn add_to_stamp(row: &Row<'_>, stamp: &mut Stamp) {
    stamp.size = stamp.size.saturating_add(row.get::<_, i64>(1).unwrap_or(0).unsigned_abs());
    for value in (1..).map_while(|column| row.get_ref(column).ok()) {
        let mix = |bytes: &[u8]| xxh3_64_with_seed(bytes, stamp.version);
        stamp.version = match value {
            ValueRef::Null => mix(&[]),
            ValueRef::Integer(number) => mix(&number.to_le_bytes()),
            ValueRef::Real(number) => mix(&number.to_le_bytes()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => mix(bytes),
        };
    }
}

/// A column that is a text or a blob. `None` for anything else, and where there is no such column.
pub(super) fn bytes<'a>(row: &'a Row<'_>, column: impl rusqlite::RowIndex) -> Option<&'a [u8]> {
    row.get_ref(column).ok()?.as_bytes().ok()
}

pub(super) fn text(row: &Row<'_>, column: impl rusqlite::RowIndex) -> Option<String> {
    bytes(row, column).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

/// These columns of a row, as an object. Those that are null, or that this version of the table lacks, are left out.
pub(super) fn columns(row: &Row<'_>, names: &[&str]) -> Value {
    let member = |name: &&str| {
        let value = match row.get_ref(*name).ok()? {
            ValueRef::Null => return None,
            ValueRef::Integer(number) => Value::from(number),
            ValueRef::Real(number) => Value::from(number),
            ValueRef::Text(text) | ValueRef::Blob(text) => Value::from(String::from_utf8_lossy(text)),
        };
        Some(((*name).to_owned(), value))
    };
    Value::Object(names.iter().filter_map(member).collect())
}

/// The state of a database's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct FileStamps {
    main: Option<Stamp>,
    log: Option<Stamp>,
    journal: Option<Stamp>,
}

impl FileStamps {
    fn of(path: &Path) -> Self {
        let [main, log, journal] = files_of(path).map(|file| file.metadata().ok().map(|found| Stamp::of(&found)));
        Self { main, log, journal }
    }

    fn is_at_rest(&self) -> bool {
        self.log.is_none() && self.journal.is_none()
    }
}

fn files_of(database: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-journal"].map(|suffix| {
        let mut name = database.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// The sessions that databases held at the last look. One whose files have not changed need not be opened.
#[derive(Debug, Default)]
pub struct Listings {
    before: BTreeMap<PathBuf, Listing>,
    now: BTreeMap<PathBuf, Listing>,
    has_news: bool,
}

type Listing = (FileStamps, Sessions);

impl Listings {
    /// Less than this is listed in a few milliseconds. Opening a database costs as much as [`Self::LEAST_BYTES`] of it.
    const WORTHWHILE_BYTES: u64 = 4 << 20;
    const LEAST_BYTES: u64 = 256 << 10;

    /// A commit becomes visible a moment after its last write, and two writes in one tick of the clock look like one.
    const SETTLING_TIME: Duration = Duration::from_secs(3);

    /// Bytes that can't be decoded count as no listing.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { before: postcard::from_bytes(bytes).unwrap_or_default(), ..Self::default() }
    }

    /// What to keep for the next look. `None` if this one learnt nothing that is worth a file.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let sizes = self.now.values().filter_map(|(files, _)| Some(files.main?.size.max(Self::LEAST_BYTES)));
        (self.has_news && sizes.sum::<u64>() >= Self::WORTHWHILE_BYTES).then(|| postcard::to_stdvec(&self.now).ok())?
    }

    fn sessions(&mut self, path: &Path, list: impl Fn(&Database) -> Result<Sessions>) -> io::Result<Sessions> {
        let path = path.canonicalize()?;
        let files = FileStamps::of(&path);
        if let Some((_, sessions)) = self.before.remove(&path).filter(|(known, _)| *known == files) {
            self.now.insert(path, (files, sessions.clone()));
            return Ok(sessions);
        }
        let is_worth_keeping = has_settled(&path);
        let sessions = Database::read(&path, list)?;
        if is_worth_keeping {
            self.now.insert(path, (files, sessions.clone()));
            self.has_news = true;
        }
        Ok(sessions)
    }
}

fn has_settled(database: &Path) -> bool {
    let mut last_writes = files_of(database).into_iter().filter_map(|file| file.metadata().ok()?.modified().ok());
    last_writes.all(|time| time.elapsed().is_ok_and(|age| age >= Listings::SETTLING_TIME))
}

impl Found {
    /// Adds a transcript for each session that `list` finds in a database, and returns those. Its `part` is the
    /// session's id, and its name `<id>.jsonl`. A database that does not exist has none.
    pub(super) fn add_database(
        &mut self,
        root: &Root,
        path: &Path,
        list: impl Fn(&Database) -> Result<Sessions>,
    ) -> &mut [Transcript] {
        let first = self.transcripts.len();
        let sessions = self.list_database(path, list);
        self.transcripts.extend(sessions.into_iter().map(|(id, stamp)| Transcript::exported(root, path, id, stamp)));
        &mut self.transcripts[first..]
    }

    /// Just the listing, for a format that makes its own transcripts of it.
    pub(super) fn list_database(&mut self, path: &Path, list: impl Fn(&Database) -> Result<Sessions>) -> Sessions {
        if !self.is_new(path) {
            return Sessions::new();
        }
        self.listings.sessions(path, list).unwrap_or_else(|error| {
            self.note(path.to_owned(), error);
            Sessions::new()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chats(database: &Database) -> Result<Sessions> {
        let mut sessions = Sessions::new();
        database.list("SELECT id, octet_length(text), text FROM chat", &mut sessions)?;
        Ok(sessions)
    }

    fn create(path: &Path) -> Connection {
        let writer = Connection::open(path).unwrap();
        writer.pragma_update(None, "journal_mode", "wal").unwrap();
        writer.execute_batch("CREATE TABLE chat(id, text); INSERT INTO chat VALUES ('a', 'quince')").unwrap();
        writer
    }

    #[test]
    fn a_reader_sees_what_is_committed_and_leaves_no_file_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("odd ?name#%41.db");
        let writer = create(&path);
        writer.execute_batch("BEGIN; INSERT INTO chat VALUES ('b', 'medlar')").unwrap();
        assert_eq!(Database::read(&path, chats).unwrap().len(), 1);
        writer.execute_batch("COMMIT").unwrap();
        drop(writer);
        assert_eq!(Database::read(&path, chats).unwrap().len(), 2);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_large_database_is_listed_again_only_once_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("chats.db");
        create(&path).execute_batch("INSERT INTO chat VALUES ('b', zeroblob(5000000))").unwrap();
        let long_ago = std::time::SystemTime::now() - Duration::from_secs(60);
        std::fs::File::open(&path).unwrap().set_modified(long_ago).unwrap();

        let mut listings = Listings::default();
        let listed = listings.sessions(&path, chats).unwrap();
        let kept = listings.to_bytes().unwrap();
        assert_eq!(Listings::from_bytes(&kept).sessions(&path, |_| panic!("it was opened")).unwrap(), listed);

        let writer = Connection::open(&path).unwrap();
        writer.execute_batch("UPDATE chat SET text = 'medlar' WHERE id = 'a'").unwrap();
        let later = Listings::from_bytes(&kept).sessions(&path, chats).unwrap();
        assert_ne!(later["a"], listed["a"]);
        assert_eq!(later["b"], listed["b"]);
    }
}
