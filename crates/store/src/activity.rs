use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use wb_core::activity::Activity;
use wb_core::{Error, ErrorCode, ProblemKind, Record, Result};

use crate::{Damage, Durability, Lock, Log, LogReader, Places, ResumableLog, Resumed, atomic, read};

const SEGMENT_BYTES: u64 = 8 << 20;

/// When a segment fills, those beyond this count or age are deleted.
const KEPT_SEGMENTS: usize = 128;
const KEPT_AGE: Duration = Duration::from_secs(90 * 24 * 3600);

/// A bookmark remembers this many damaged lines, the latest. Of those, this many count as recent.
const KEPT_DAMAGE: usize = 100;
const RECENT_DAMAGE: usize = 5;

/// A place in the activity log, written `segment:byte`. The default is its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Cursor {
    pub segment: u64,
    pub offset: u64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.segment, self.offset)
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split_once(':')
            .and_then(|(segment, offset)| Some(Self { segment: segment.parse().ok()?, offset: offset.parse().ok()? }))
            .ok_or_else(|| {
                Error::new(ErrorCode::BadCursor, format!("`{text}` is not a cursor, which looks like 3:4096"))
            })
    }
}

/// The one log of all activity, in numbered segments. Its order is the order of events, whatever their clocks say.
#[derive(Clone, Debug)]
pub struct ActivityLog {
    folder: PathBuf,
    segment_bytes: u64,
}

impl ActivityLog {
    pub fn new(places: &Places) -> Self {
        Self { folder: places.state.join("activity"), segment_bytes: SEGMENT_BYTES }
    }

    /// Appends the events together, and gives a cursor from which reading finds them.
    pub fn append(&self, events: &[Activity], durability: Durability) -> Result<Cursor> {
        let lines = events.iter().map(masked_line).collect::<Result<Vec<_>>>()?.concat();
        // Held so that nothing is added to a segment once the next exists, which readers rely on.
        let _lock = Lock::acquire(&self.folder.join("lock"))?;
        let mut end = self.end()?;
        if end.offset >= self.segment_bytes {
            self.expire()?;
            end = Cursor { segment: end.segment + 1, offset: 0 };
        }
        self.segment(end.segment).append_lines(&lines, durability)?;
        Ok(end)
    }

    /// Where the next event will go.
    pub fn end(&self) -> Result<Cursor> {
        let segment = self.segments()?.pop().unwrap_or(1);
        let metadata = read::if_exists(fs_err::metadata(self.segment(segment).path()))?;
        Ok(Cursor { segment, offset: metadata.map_or(0, |metadata| metadata.len()) })
    }

    /// Reads from `cursor`, or from the oldest event kept if that part has expired.
    pub fn read_from(&self, cursor: Cursor) -> Result<ActivityReader> {
        let oldest = self.segments()?.first().copied().unwrap_or(1);
        let cursor = cursor.max(Cursor { segment: oldest, offset: 0 });
        let events = self.segment(cursor.segment).read_from(cursor.offset)?;
        Ok(ActivityReader { log: self.clone(), segment: cursor.segment, events })
    }

    /// The numbers of the segments that exist, oldest first.
    pub fn segments(&self) -> Result<Vec<u64>> {
        Ok(read::names_in(&self.folder)?.iter().filter_map(|name| name.strip_suffix(".jsonl")?.parse().ok()).collect())
    }

    pub fn segment(&self, number: u64) -> Log {
        Log::new(self.folder.join(format!("{number:010}.jsonl")))
    }

    /// Deletes old segments, but never the newest: its number must not be used again.
    fn expire(&self) -> Result<()> {
        let segments = self.segments()?;
        for (newer, number) in segments.iter().rev().enumerate().skip(1) {
            let log = self.segment(*number);
            let age = fs_err::metadata(log.path())?.modified()?.elapsed().unwrap_or_default();
            if newer + 1 >= KEPT_SEGMENTS || age > KEPT_AGE {
                atomic::remove(log.path())?;
            }
        }
        Ok(())
    }
}

/// Notifications and models repeat what the log says, so no secret of any kind gets into it.
fn masked_line(event: &Activity) -> Result<Vec<u8>> {
    let mut record =
        serde_json::to_value(event.tagged()).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
    wb_secrets::mask_record(&mut record);
    Ok(format!("{record}\n").into_bytes())
}

/// Yields events across segments. After the end it yields what is appended later, so it can follow.
#[derive(Debug)]
pub struct ActivityReader {
    log: ActivityLog,
    segment: u64,
    events: LogReader<Activity>,
}

impl ActivityReader {
    /// Where the next event starts.
    pub fn cursor(&self) -> Cursor {
        Cursor { segment: self.segment, offset: self.events.offset() }
    }
}

impl Iterator for ActivityReader {
    type Item = Result<Activity, Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.events.next() {
                return Some(item);
            }
            let following = self.log.segments().ok()?.into_iter().find(|number| *number > self.segment)?;
            // This segment may have grown between our reaching its end and the next one's creation.
            if let Some(item) = self.events.next() {
                return Some(item);
            }
            self.segment = following;
            let log = self.log.segment(following);
            if let Err(error) = self.events.continue_in(&log) {
                let path = log.path().to_owned();
                return Some(Err(Damage { kind: ProblemKind::Unreadable, path, offset: 0, cause: error.message }));
            }
        }
    }
}

/// An event as a fold of the activity log gets it.
#[derive(Debug)]
pub struct Logged {
    pub event: Activity,
    /// Where its line ends.
    pub end: Cursor,
}

/// How far a fold has read the activity log, and the damage that it passed over.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct ActivityBookmark {
    /// A cursor from which the last event read is the first, and that event's id. Finding it there again shows that
    /// this is still the same log.
    last: Option<(Cursor, String)>,
    /// The segment in which reading stopped.
    segment: u64,
    /// A message for each damaged line, with its segment.
    damage: Vec<(u64, String)>,
}

impl ActivityBookmark {
    pub fn damage_from(&self, first_segment: u64) -> impl Iterator<Item = &str> {
        self.damage.iter().filter(move |(segment, _)| *segment >= first_segment).map(|(_, message)| message.as_str())
    }

    /// For commands that run all day: the latest damage, and none from a segment that has filled.
    pub fn recent_damage(&self) -> impl Iterator<Item = &str> {
        let older = self.damage_from(self.segment).count().saturating_sub(RECENT_DAMAGE);
        self.damage_from(self.segment).skip(older)
    }

    /// Damage after the last event is met again by every reader, so it may be known already.
    fn note_damage(&mut self, segment: u64, damage: &Damage) {
        let entry = (segment, damage.to_string());
        if !self.damage.contains(&entry) {
            self.damage.drain(..self.damage.len().saturating_sub(KEPT_DAMAGE - 1));
            self.damage.push(entry);
        }
    }
}

impl ResumableLog for ActivityLog {
    type Event = Logged;
    type Bookmark = ActivityBookmark;
    /// In events.
    const WORTH_SAVING: u64 = 32;

    fn resume(&self, bookmark: &mut ActivityBookmark, limit: usize, mut apply: impl FnMut(Logged)) -> Result<Resumed> {
        let mut events = self.read_from(bookmark.last.as_ref().map(|(cursor, _)| *cursor).unwrap_or_default())?;
        if let Some((_, id)) = &bookmark.last
            && !matches!(events.next(), Some(Ok(event)) if event.id == *id)
        {
            return Ok(Resumed::LogChanged);
        }
        let mut count = 0;
        for _ in 0..limit {
            let start = events.cursor();
            match events.next() {
                None => break,
                Some(Ok(event)) => {
                    bookmark.last = Some((start, event.id.clone()));
                    apply(Logged { event, end: events.cursor() });
                    count += 1;
                }
                Some(Err(damage)) => bookmark.note_damage(events.cursor().segment, &damage),
            }
        }
        bookmark.segment = events.cursor().segment;
        Ok(Resumed::Read(count))
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use wb_core::activity::ActivityKind;
    use wb_core::{Observed, Scheme, SourceRef, Time};

    use super::*;

    pub(crate) fn event(id: &str) -> Activity {
        let observed = Observed::hook(SourceRef::new(Scheme::Event, id), Time::EPOCH);
        Activity::new(id.to_owned(), ActivityKind::TurnStarted, "", observed)
    }

    #[test]
    fn a_reader_follows_across_segments_and_old_ones_expire() {
        let root = tempfile::tempdir().unwrap();
        let log = ActivityLog { folder: root.path().into(), segment_bytes: 1 };
        let mut follower = log.read_from(Cursor::default()).unwrap();
        let mut cursors = Vec::new();
        for n in 0..KEPT_SEGMENTS + 2 {
            cursors.push(log.append(&[event(&n.to_string())], Durability::Unsynced).unwrap());
            assert_eq!(follower.by_ref().map(|event| event.unwrap().id).collect::<Vec<_>>(), [n.to_string()]);
        }
        assert_eq!(follower.cursor(), log.end().unwrap());
        assert_eq!(log.segments().unwrap().len(), KEPT_SEGMENTS);
        let first_from = |cursor| log.read_from(cursor).unwrap().next().unwrap().unwrap().id;
        assert_eq!((first_from(cursors[0]), first_from(cursors[9])), ("2".into(), "9".into()));
    }
}
