use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wb_core::{Partial, Result, Time, by_prefix};
use wb_memory::StalePin;
use wb_packet::{FailedCheck, Packets};
use wb_source::{Project, git, secrets};
use wb_store::{Config, Places};

use crate::board::Board;
use crate::dismissals::Dismissals;
use crate::settings::Settings;
use crate::snapshot::{self, Snapshot};
use crate::view::View;
use crate::{Item, Kind, Level, Place, Session, Status};
use crate::{facts, gone, packets};

/// Which items are wanted. The default is all that are not dismissed.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Only this level and the more urgent ones.
    pub level: Option<Level>,
    /// Only what comes from the project round this folder, in any of its worktrees.
    pub project: Option<PathBuf>,
    pub dismissed: bool,
}

/// What needs a person now, most urgent first. Packets are checked again.
pub fn list(places: &Places, config: &Config, filter: &Filter) -> Result<Partial<Vec<Item>>> {
    let mut reader = BoardReader::open(places, config)?;
    reader.check_packets()?;
    reader.list(filter)
}

/// The items in one line, by the packet checks that were last recorded.
pub fn status(places: &Places, config: &Config) -> Result<Status> {
    let mut reader = BoardReader::open(places, config)?;
    let mut items = reader.everything()?.value;
    items.retain(|item| !item.dismissed);
    Ok(Status::of(&items, reader.is_recording(), wb_store::now()))
}

/// The runs and sessions that are running or ask for something, and those heard from at `since` or later.
/// Running ones come first, then the latest.
pub fn sessions(
    places: &Places,
    config: &Config,
    since: Time,
    project: Option<&Path>,
) -> Result<Partial<Vec<Session>>> {
    let mut reader = BoardReader::open(places, config)?;
    let is_wanted = |session: &Session| {
        session.running || session.attention != wb_core::AttentionState::None || session.updated_at >= since
    };
    let mut sessions = reader.sessions(project, is_wanted)?;
    sessions.sort_by_key(|session| Reverse((session.running, session.updated_at)));
    Ok(Partial { value: sessions, warnings: snapshot::warnings(&reader.snapshot) })
}

/// Hides the items with these ids, or with `None` all, until something newer happens to them. It gives those items.
///
/// If an id fits no item, nothing is dismissed.
pub fn dismiss(places: &Places, config: &Config, ids: Option<&[String]>) -> Result<Vec<Item>> {
    let _lock = Dismissals::lock(places)?;
    let mut items = BoardReader::open(places, config)?.everything()?.value;
    let find = |id: &String| {
        let found = by_prefix(id, "item", &items, |item| item.id.clone());
        found
            .map(|item| item.id.clone())
            .map_err(|error| error.or_hint("it may have cleared by itself; `wb-attention list` shows what is open"))
    };
    let chosen: BTreeSet<String> = match ids {
        Some(ids) => ids.iter().map(find).collect::<Result<_>>()?,
        None => items.iter().filter(|item| !item.dismissed).map(|item| item.id.clone()).collect(),
    };
    for item in &mut items {
        item.dismissed |= chosen.contains(&item.id);
    }
    Dismissals::save(places, &items)?;
    items.retain(|item| chosen.contains(&item.id));
    present(&mut items);
    Ok(items)
}

/// Hides an item as it was shown. If something newer has happened to it since, it stays.
pub(crate) fn dismiss_occurrence(places: &Places, config: &Config, shown: &Item) -> Result<()> {
    let _lock = Dismissals::lock(places)?;
    let mut items = BoardReader::open(places, config)?.everything()?.value;
    for item in &mut items {
        item.dismissed |= item.id == shown.id && item.occurrence == shown.occurrence;
    }
    Dismissals::save(places, &items)
}

/// Reads what the pure rules need: the log, the locks, the clock and the packet checks. Each call reads only what is new.
#[derive(Debug)]
pub(crate) struct BoardReader<'a> {
    places: &'a Places,
    config: &'a Config,
    settings: Settings,
    snapshot: Snapshot,
    failed_checks: Vec<FailedCheck>,
    stale_pins: Vec<StalePin>,
}

impl<'a> BoardReader<'a> {
    pub fn open(places: &'a Places, config: &'a Config) -> Result<Self> {
        let snapshot = snapshot::load(places);
        let failed_checks = wb_packet::failed_checks(places);
        Ok(Self {
            places,
            config,
            settings: Settings::load(config)?,
            snapshot,
            failed_checks,
            stale_pins: wb_memory::recorded_stale_pins(places),
        })
    }

    /// Replaces the recorded checks of packets and pinned facts with new ones.
    pub fn check_packets(&mut self) -> Result<()> {
        self.snapshot.catch_up()?;
        self.failed_checks = packets::check(self.places, self.config, self.snapshot.state())?;
        // Damaged pins reach no thread, and `wb-memory` names the damage.
        self.stale_pins = wb_memory::check_pins(self.places).unwrap_or_default();
        Ok(())
    }

    /// Takes in the checks that others have recorded since.
    pub fn reload_checks(&mut self) {
        self.failed_checks = wb_packet::failed_checks(self.places);
        self.stale_pins = wb_memory::recorded_stale_pins(self.places);
    }

    /// Reads the log on, and tells whether there was anything.
    pub fn has_news(&mut self) -> Result<bool> {
        let step = self.board().step();
        self.snapshot.catch_up()?;
        Ok(self.board().step() != step)
    }

    pub fn board(&self) -> &Board {
        self.snapshot.state()
    }

    pub fn is_recording(&self) -> bool {
        self.board().recordings.iter().any(|(_, lock)| is_held(self.places, lock))
    }

    pub fn sessions(&mut self, project: Option<&Path>, is_wanted: impl Fn(&Session) -> bool) -> Result<Vec<Session>> {
        let is_inside = inside(self.places, self.config, project)?;
        let mut sessions = self.view()?.sessions();
        sessions.retain(|session| is_wanted(session) && is_inside(&session.place));
        sessions.iter_mut().filter_map(|session| session.place.title.as_mut()).for_each(mask);
        Ok(sessions)
    }

    pub fn list(&mut self, filter: &Filter) -> Result<Partial<Vec<Item>>> {
        let is_inside = inside(self.places, self.config, filter.project.as_deref())?;
        let mut listing = self.everything()?;
        listing.value.retain(|item| {
            (filter.dismissed || !item.dismissed)
                && filter.level.is_none_or(|level| item.level <= level)
                // A pinned fact belongs to no folder, and reaches threads in any.
                && (item.kind == Kind::FactStale || is_inside(&item.place))
        });
        present(&mut listing.value);
        Ok(listing)
    }

    fn everything(&mut self) -> Result<Partial<Vec<Item>>> {
        let mut items = self.view()?.items();
        items.retain(|item| item.kind != Kind::ExecutionReview || !self.is_of_deleted_run(item));
        items.extend(packets::items(&self.failed_checks, self.snapshot.state()));
        items.extend(self.stale_pins.iter().map(facts::item));
        let mut listing = Partial { value: items, warnings: snapshot::warnings(&self.snapshot) };
        // To show too much is the safe way to fail.
        let dismissals = Dismissals::load(self.places).unwrap_or_else(|error| {
            listing.warnings.push(format!("dismissed items are shown again: {error}"));
            Dismissals::default()
        });
        for item in &mut listing.value {
            item.dismissed = dismissals.hides(item);
        }
        Ok(listing)
    }

    /// A run's lock lies in its folder, which `wb-dispatch rm` deletes.
    fn is_of_deleted_run(&self, item: &Item) -> bool {
        let tracked = item.place.run.as_ref().and_then(|run| self.board().sessions.get(run.as_str()));
        let folder = tracked.and_then(|tracked| Path::new(tracked.lock.as_ref()?).parent());
        folder.is_some_and(|folder| !self.places.state.join(folder).exists())
    }

    fn view(&mut self) -> Result<View<'_>> {
        self.snapshot.catch_up()?;
        let unended = self.snapshot.state().sessions.iter().filter(|(_, tracked)| tracked.end.is_none());
        let unlocked: BTreeSet<_> = unended
            .filter(|(_, tracked)| tracked.lock.as_ref().is_some_and(|lock| !is_held(self.places, lock)))
            .map(|(key, _)| key.clone())
            .collect();
        let mut gone = gone::find(self.snapshot.state());
        if !unlocked.is_empty() || !gone.is_empty() {
            // One may have logged its end since we read the log, or have been resumed in another process.
            let step = self.snapshot.state().step();
            self.snapshot.catch_up()?;
            gone.retain(|key, _| self.snapshot.state().sessions.get(key).is_some_and(|tracked| tracked.step <= step));
        }
        let silent_after = self.settings.silent_after;
        Ok(View { board: self.snapshot.state(), now: wb_store::now(), silent_after, unlocked, gone })
    }
}

fn is_held(places: &Places, lock: &str) -> bool {
    wb_store::worker::is_alive(&places.state.join(lock))
}

/// The project's worktrees, and where it was before it was renamed.
fn roots_of(places: &Places, config: &Config, dir: &Path) -> Result<Vec<PathBuf>> {
    let mut roots = Project::around(dir)?.worktrees();
    roots.extend(Packets::new(places, config, dir).former_roots()?);
    Ok(roots)
}

fn inside(places: &Places, config: &Config, project: Option<&Path>) -> Result<impl Fn(&Place) -> bool + use<>> {
    let roots = project.map(|dir| roots_of(places, config, dir)).transpose()?;
    Ok(move |place: &Place| {
        let holds = |root: &PathBuf| place.cwd.as_ref().is_some_and(|cwd| cwd.starts_with(root));
        roots.as_ref().is_none_or(|roots| roots.iter().any(holds))
    })
}

/// Makes items fit to leave the program. They end up in notifications, so secrets are masked.
fn present(items: &mut [Item]) {
    Item::sort(items);
    for item in items {
        if let (Some(_), Some(root)) = (&item.packet, &item.place.cwd) {
            item.place.branch = git::branch(&Project::at(root.as_ref()));
        }
        mask(&mut item.text);
        item.place.title.iter_mut().for_each(mask);
        item.observed = item.observed.clone().of_text(&item.text);
    }
}

fn mask(text: &mut String) {
    if let std::borrow::Cow::Owned(masked) = secrets::mask(text) {
        *text = masked;
    }
}
