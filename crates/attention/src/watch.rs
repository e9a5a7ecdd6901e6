use std::collections::HashSet;
use std::time::{Duration, Instant};

use wb_core::{Partial, Result};
use wb_store::{Config, Places};

use crate::operations::BoardReader;
use crate::{Filter, Item, Kind};

/// A script's session ends a moment after its turn, and a hook may send an agent back to work. Neither is waiting.
const SETTLING: Duration = Duration::from_secs(2);

/// Packets are checked at most this often, and take at most a twentieth of the time.
const CHECK_INTERVAL: Duration = Duration::from_secs(3);
const CHECK_SHARE: u32 = 20;

/// Gives each item once, when it is new.
#[derive(Debug)]
pub struct Watcher<'a> {
    reader: BoardReader<'a>,
    filter: Filter,
    announced: HashSet<Occurrence>,
    /// The `waiting` items that are not announced yet, and when each was first seen.
    settling: Vec<(Occurrence, Instant)>,
    warned: HashSet<String>,
    next_check: Instant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Occurrence {
    item: String,
    raised_by: String,
}

impl Occurrence {
    fn of(item: &Item) -> Self {
        Self { item: item.id.clone(), raised_by: item.occurrence.first.clone() }
    }
}

impl<'a> Watcher<'a> {
    pub fn new(places: &'a Places, config: &'a Config, filter: Filter) -> Result<Self> {
        Ok(Self {
            reader: BoardReader::open(places, config)?,
            filter,
            announced: HashSet::new(),
            settling: Vec::new(),
            warned: HashSet::new(),
            next_check: Instant::now(),
        })
    }

    /// Takes what is open now as known.
    pub fn skip_open(&mut self) -> Result<()> {
        self.announced = self.open_items()?.value.iter().map(Occurrence::of).collect();
        Ok(())
    }

    /// The items and warnings that are new since the last call.
    pub fn poll(&mut self) -> Result<Partial<Vec<Item>>> {
        let mut listing = self.open_items()?;
        let open: HashSet<_> = listing.value.iter().map(Occurrence::of).collect();
        self.announced.retain(|occurrence| open.contains(occurrence));
        self.settling.retain(|(occurrence, _)| open.contains(occurrence));
        listing.value.retain(|item| self.has_settled(item) && self.announced.insert(Occurrence::of(item)));
        listing.warnings.retain(|warning| self.warned.insert(warning.clone()));
        Ok(listing)
    }

    fn open_items(&mut self) -> Result<Partial<Vec<Item>>> {
        let start = Instant::now();
        if start >= self.next_check {
            self.reader.check_packets()?;
            self.next_check = start + CHECK_INTERVAL.max(start.elapsed() * CHECK_SHARE);
        }
        self.reader.list(&self.filter)
    }

    fn has_settled(&mut self, item: &Item) -> bool {
        if item.kind != Kind::Waiting || wb_store::now().since(item.time) >= SETTLING {
            return true;
        }
        // The event's own time is not enough, because the clock may have stepped back since.
        let occurrence = Occurrence::of(item);
        let seen = self.settling.iter().find(|(other, _)| *other == occurrence).map(|(_, seen)| *seen);
        if seen.is_none() {
            self.settling.push((occurrence, Instant::now()));
        }
        seen.is_some_and(|seen| seen.elapsed() >= SETTLING)
    }
}
