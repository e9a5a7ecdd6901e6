//! From entries to the next immutable version: expand, read, fit the budget, refuse what must not go, store.

mod budget;
mod expand;
mod headings;
mod leaks;
mod notice;
mod pending_item;
mod read;
mod scanned_files;
mod size;
mod unavailable;

use wb_cli::table;
use wb_core::{Error, ErrorCode, Fingerprint, Result, Scheme, SourceRef, text};
use wb_source::secrets;

pub(crate) use self::expand::{Chosen, Expanded, expand};
use self::leaks::Leak;
pub use self::notice::Notice;
use self::pending_item::PendingItem;
pub use self::pending_item::count_up_to;
pub(crate) use self::unavailable::unavailable_error;
use crate::sources::{Tree, can_keep_surroundings};
use crate::store::VersionDir;
use crate::{Entry, Located, Manifest, Name, PacketRecord, Packets, Rules, failed_checks, frozen_file, tokens};

const DEFAULT_MAX_BYTES: u64 = 5_000_000;

/// How many places an error names.
const NAMED: usize = 10;

/// What a secret does to a freeze, where `redact` has not masked it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    #[default]
    Refuse,
    Allow,
}

/// What to freeze, and how.
#[derive(Clone, Debug)]
pub struct Request {
    pub name: Name,
    pub task: Option<String>,
    pub entries: Vec<Entry>,
    pub rules: Rules,
    pub secrets: Secrets,
    /// History items stand alone.
    pub snapshot: bool,
    /// Sources that are gone are left out, and don't stop the freeze.
    pub prune: bool,
    /// Sets or clears the mark of a standing packet.
    pub keep: Option<bool>,
}

impl Request {
    pub fn new(name: Name, task: Option<String>, entries: Vec<Entry>) -> Self {
        let (rules, secrets) = Default::default();
        Self { name, task, entries, rules, secrets, snapshot: false, prune: false, keep: None }
    }
}

/// The outcome of a freeze.
#[derive(Clone, Debug)]
pub struct Frozen {
    pub manifest: Manifest,
    pub located: Located,
    /// `false` if the content equals the newest version, which this then is.
    pub is_new: bool,
    pub notices: Vec<Notice>,
}

impl Frozen {
    pub fn record(&self) -> PacketRecord {
        self.located.record(self.manifest.clone())
    }
}

impl Packets<'_> {
    /// Writes the next version of a name in this project. Nothing is written if it is refused.
    pub fn freeze(&self, request: Request) -> Result<Frozen> {
        let frozen = self.freeze_in(&Tree { resolver: self.resolver(self.project()?), other_roots: true }, request)?;
        self.record_as_current([&frozen.located]);
        Ok(frozen)
    }

    /// Clears the recorded failures of packets that have just been frozen. It rewrites one file, so do many at once.
    pub(crate) fn record_as_current<'p>(&self, frozen: impl IntoIterator<Item = &'p Located>) {
        let versions: Vec<_> = frozen.into_iter().filter_map(Located::stored).cloned().collect();
        failed_checks::forget(self.places, &versions);
    }

    pub(crate) fn freeze_in(&self, tree: &Tree, mut request: Request) -> Result<Frozen> {
        tokens::prepare();
        let mut notices = Vec::new();
        let rules = Rules { outside: tree.resolver.outside, ..request.rules };
        let max_bytes = rules.max_bytes.unwrap_or(DEFAULT_MAX_BYTES);
        let purged = secrets::purged::list()?;
        let task = request.task.take().and_then(|task| clean_task(&task, rules.redact, &purged, &mut notices));

        let mut expanded = expand(tree, std::mem::take(&mut request.entries), request.prune, &mut notices)?;
        headings::add(&tree.resolver, &mut expanded.chosen);
        let mut pending_items = read::read_all(tree, &expanded.chosen, &request, &purged, max_bytes, &mut notices)?;
        if task.is_none() && pending_items.is_empty() {
            return Err(Error::refused(
                ErrorCode::EmptyPacket,
                format!("there is nothing to freeze as {}", request.name),
            )
            .with_hint("give files, `-` for piped records, --text or --task"));
        }
        let size = budget::fit(&mut pending_items, task.as_deref(), &rules, &mut notices)?;
        if size.bytes > max_bytes {
            return Err(too_large(max_bytes));
        }
        let in_task = secrets::find_all(task.as_deref().unwrap_or_default());
        let mut leaks: Vec<_> = in_task.iter().map(|finding| Leak::new(finding, "in the task")).collect();
        leaks.extend(pending_items.iter().flat_map(PendingItem::leaks));
        leaks::judge(&leaks, request.secrets, &mut notices)?;
        let masked = pending_items.iter().filter(|pending| pending.item.redacted);
        notices.extend(masked.map(|pending| Notice::Redacted(pending.item.title.clone())));

        let (items, texts): (Vec<_>, Vec<_>) =
            pending_items.into_iter().map(|pending| (pending.item, pending.text)).unzip();
        let bodies = frozen_file::encode_bodies(&items, &texts)?;
        let project = &tree.resolver.project;
        let fingerprint = Fingerprint::of_bytes(&bodies);
        // The id and the version are given under the store's lock.
        let mut manifest = Manifest {
            id: String::new(),
            version: 0,
            hash: fingerprint,
            name: request.name,
            frozen_at: wb_store::now(),
            tree: SourceRef::new(Scheme::File, project.root().as_os_str().as_encoded_bytes()),
            task,
            tokens: size.tokens,
            bytes: size.bytes,
            items,
            globs: expanded.globs,
            excluded: expanded.excluded,
            rules,
            bodies: fingerprint,
        };
        manifest.hash = manifest.content_hash();
        let version_dir = VersionDir::of(self.places, project, &manifest.name);
        // The same content may have been laid out at greater length by an earlier release.
        let fits_budget = |old: &Manifest| rules.budget.is_none_or(|budget| old.tokens <= budget);
        let can_stand_in = |old: &Manifest, new: &Manifest| fits_budget(old) && finds_the_same_lines(tree, old, new);
        let (stored, is_new) = version_dir.publish(&mut manifest, &bodies, request.keep, can_stand_in)?;
        Ok(Frozen { manifest, located: stored.into(), is_new, notices })
    }
}

/// Whether an earlier version with the same content still finds each range, and is as sure of it as a new one would be.
/// Its surroundings are outside the hash, and may have been edited away since.
fn finds_the_same_lines(tree: &Tree, old: &Manifest, new: &Manifest) -> bool {
    old.items.iter().zip(&new.items).all(|(old, new)| {
        let found = || tree.resolver_for(old.root.as_ref())?.read_wanted(&old.wanted());
        old.surroundings == new.surroundings
            || (can_keep_surroundings(old.surroundings.as_deref(), new.surroundings.as_deref())
                && found().is_ok_and(|lines| lines.source_ref == new.source_ref))
    })
}

fn clean_task(task: &str, redact: bool, purged: &secrets::Blocklist, notices: &mut Vec<Notice>) -> Option<String> {
    let task = text::normalise(task.trim());
    let purged = purged.findings(&task);
    if !purged.is_empty() {
        notices.push(Notice::Redacted("the task".to_owned()));
    }
    let task = if redact { secrets::mask(&task) } else { secrets::replace_findings(&task, &purged) };
    Some(task.into_owned()).filter(|task| !task.is_empty())
}

fn too_large(max_bytes: u64) -> Error {
    Error::refused(ErrorCode::TooLarge, format!("the packet would be over the limit of {}", table::bytes(max_bytes)))
        .with_hint("select less, set a --budget, or raise --max-bytes")
}

/// The first few, and how many more there are.
pub(crate) fn listed(things: &[String]) -> String {
    wb_core::text::listed(things, NAMED)
}
