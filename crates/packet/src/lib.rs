//! Packets: context for an agent, frozen so that it can be checked, compared and refreshed.
//!
//! [`Packets`] holds the operations for one folder. A [`Draft`] is a list of [`Entry`]s, which are locators and
//! decisions; freezing reads them into the [`Item`]s of a [`Packet`], whose [`Manifest`] can be read without the
//! bodies. A name, an id, a path or a piped record leads to a [`Located`] packet, which can be loaded or checked even
//! when it is damaged. [`stored`] lists every project's versions from file names alone, [`failed_checks()`] gives the last
//! recorded checks, and a [`Lockfile`] is the part of a packet that can be committed. [`tokens`] counts tokens.

mod blame;
mod check;
mod commands;
mod diff;
mod draft;
mod entry;
mod failed_checks;
mod file_list;
mod find;
mod follow;
mod freeze;
mod frozen_file;
mod intake;
mod left_behind;
mod lockfile;
pub mod mcp;
mod model;
mod name;
mod notebook;
mod refresh;
mod relocation;
mod render;
mod sources;
mod store;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wb_core::{Result, Schema};
use wb_source::{Project, ReadCache, Resolver};
use wb_store::{Config, Places};

pub use commands::print_frozen;
pub use diff::{Change, Difference};
pub use draft::{Draft, DraftItem, DraftRecord};
pub use entry::{Entry, Held, State};
pub use failed_checks::{FailedCheck, failed_checks};
pub use find::{Located, Target};
pub use freeze::{Frozen, Notice, Request, Secrets, count_up_to};
pub use lockfile::Lockfile;
pub use model::{Cause, Glob, Item, Manifest, Packet, PacketRecord, Provenance, Rules, Trim};
pub use name::Name;
pub use refresh::Overrides;
pub use relocation::Relocation;
pub use render::Markup;
pub use sources::glob_fingerprint;
pub use store::{Stored, newest, stored};
pub use wb_tokens as tokens;

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "packet",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |_| Ok(()),
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<PacketRecord>(),
        Schema::of::<commands::Rendered>(),
        Schema::of::<commands::Removed>(),
        Schema::of::<Difference>(),
        Schema::of::<DraftRecord>(),
        Schema::of::<Draft>(),
        Schema::of::<Lockfile>(),
        Schema::of::<Manifest>(),
        Schema::of::<frozen_file::Seal>(),
        Schema::of::<frozen_file::Body>(),
        Schema::of::<store::Series>(),
        Schema::of::<failed_checks::FailedChecks>(),
    ]
}

/// The operations on packets, as seen from one folder. It reads each source once, so make a new one to look again.
#[derive(Clone, Debug)]
pub struct Packets<'a> {
    places: &'a Places,
    config: &'a Config,
    /// Names belong to the project round this folder, and relative paths start here.
    dir: PathBuf,
    /// `-C` chose `dir`, so packets are checked there and not where they were made.
    chosen: bool,
    /// The user said `--outside` on this command line.
    outside: bool,
    cache: Arc<ReadCache>,
    /// Every project's versions by the digits of their ids, listed when the first id is looked up.
    stored_by_id: OnceLock<Result<BTreeMap<String, Stored>>>,
}

impl<'a> Packets<'a> {
    pub fn new(places: &'a Places, config: &'a Config, dir: &Path) -> Self {
        Self {
            places,
            config,
            dir: dir.to_owned(),
            chosen: false,
            outside: false,
            cache: Arc::default(),
            stored_by_id: OnceLock::new(),
        }
    }

    /// Takes `-C`'s folder, if one was given. It overrides the root that a packet or a record carries.
    #[must_use]
    pub fn in_tree(self, chosen: Option<&Path>) -> Self {
        match chosen {
            Some(dir) => Self { dir: dir.to_owned(), chosen: true, ..self },
            None => self,
        }
    }

    /// Takes `--outside`.
    #[must_use]
    pub fn outside(self, outside: bool) -> Self {
        Self { outside, ..self }
    }

    /// Takes a resolver's cache, if it has one, so that neither reads what the other has.
    #[must_use]
    pub fn sharing_reads_with(self, resolver: &Resolver) -> Self {
        Self { cache: resolver.shared_cache.clone().unwrap_or(self.cache), ..self }
    }

    fn project(&self) -> Result<Project> {
        Project::around(&self.dir)
    }

    fn resolver(&self, project: Project) -> Resolver<'a> {
        let mut resolver = Resolver::new(self.places, self.config, project);
        resolver.outside = self.outside;
        resolver.shared_cache = Some(self.cache.clone());
        resolver.message_shortcut = Some(wb_history::texts_by_index);
        resolver
    }
}

/// For `tests/fuzz`. This is no part of the interface.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::notebook::without_images;
}
