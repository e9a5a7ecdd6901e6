//! What changed since a freeze, or between two versions.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};
use wb_core::{Exit, Fingerprint, Grade, Observed, Record, Result, Scheme, SourceRef};
use wb_source::{Body, Content, Unavailable, Wanted, secrets};

use crate::relocation::edited_lines;
use crate::sources::{Dependency, Tree};
use crate::{Item, Packet, Packets, entry};

/// Past this the diff is still right, though no longer the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

wb_core::string_enum! {
    pub enum Change {
        Added = "added",
        Changed = "changed",
        /// The later version does not have it.
        Removed = "removed",
        /// Its source is gone, or can't be read.
        Unavailable = "unavailable",
    }
}

/// How one item differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub id: String,
    pub title: String,
    /// Absent for the task.
    pub source_ref: Option<SourceRef>,
    pub kind: Change,
    /// A unified diff, with secrets masked. Where there is no text to compare, a line above its header says so.
    pub text: String,
    pub observed: Observed,
}

impl Record for Difference {
    const TYPE: &'static str = "packet.diff";
}

/// One side of a comparison.
#[derive(Clone, Copy)]
struct Side<'a> {
    source: Option<&'a SourceRef>,
    /// `None` for a reference or a binary file.
    text: Option<&'a str>,
}

impl<'a> Side<'a> {
    fn of(item: &'a Item, text: Option<&'a str>) -> Self {
        Self { source: Some(&item.source_ref), text }
    }

    fn now(content: &'a Content) -> Self {
        Self { source: Some(&content.source_ref), text: content.text() }
    }

    /// As Git writes it, so that `git apply` and `patch` find the file.
    fn name(self, side: char) -> String {
        let name = match self.source {
            Some(source) if source.scheme() == Some(Scheme::File) => source.path(),
            Some(source) => source.as_str().into(),
            None => "task".into(),
        };
        let needs_quotes = |c: char| c.is_control() || matches!(c, '"' | '\\');
        match str::from_utf8(&name) {
            Ok(plain) if !plain.contains(needs_quotes) => format!("{side}/{plain}"),
            _ => {
                let escaped = name.iter().map(|byte| match char::from(*byte) {
                    plain if plain.is_ascii() && !needs_quotes(plain) => plain.to_string(),
                    _ => format!("\\{byte:03o}"),
                });
                format!("\"{side}/{}\"", escaped.collect::<String>())
            }
        }
    }

    /// The text as whole lines, and how many lines of its file come before it.
    fn lines(self) -> (String, usize) {
        let whole = self.text.unwrap_or_default();
        let lean = self.source.and_then(|source| crate::notebook::without_images(source, whole));
        let text = secrets::mask(lean.as_ref().map_or(whole, |lean| &lean.text)).into_owned();
        let is_file = self.source.is_some_and(|source| source.scheme() == Some(Scheme::File));
        match self.source.filter(|_| is_file).and_then(|source| source.lines().ok()?) {
            Some(range) if !text.is_empty() => (text + "\n", range.first() - 1),
            _ if is_file || text.is_empty() || text.ends_with('\n') => (text, 0),
            _ => (text + "\n", 0),
        }
    }
}

impl Difference {
    fn new(kind: Change, title: &str, old: Option<Side>, new: Option<Side>, remark: Option<String>) -> Self {
        let name = |side: Option<Side>, mark| side.map_or("/dev/null".to_owned(), |side| side.name(mark));
        let mut text = format!("--- {}\n+++ {}\n", name(old, 'a'), name(new, 'b'));
        let comparable = [old, new].iter().flatten().all(|side| side.text.is_some());
        let lines = |side: Option<Side>| side.map(Side::lines).unwrap_or_default();
        let hunks = if comparable { hunks(&lines(old), &lines(new)) } else { String::new() };
        let unseen = if comparable {
            "no line differs that can be shown"
        } else {
            "only a reference or binary: no lines to show"
        };
        if let Some(remark) = remark.or_else(|| hunks.is_empty().then(|| unseen.to_owned())) {
            text = format!("# {}: {remark}\n{text}", title.escape_debug());
        }
        text.push_str(&hunks);
        let digits = Fingerprint::of_text(&text).short();
        let event = SourceRef::new(Scheme::Event, format!("diff/{digits}"));
        Self {
            id: format!("diff:{digits}"),
            title: format!("Diff of {title}"),
            source_ref: new.or(old).and_then(|side| side.source.cloned()),
            kind,
            observed: Observed::process(Grade::Observed, event, wb_store::now()).of_text(&text),
            text,
        }
    }

    pub fn exit(&self) -> Exit {
        if self.kind == Change::Unavailable { Exit::Invalid } else { Exit::No }
    }
}

fn hunks((old, old_start): &(String, usize), (new, new_start): &(String, usize)) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(&old, &new);
    let span = |start: usize, end: usize, before: usize| {
        format!("{},{}", before + start + usize::from(end > start), end - start)
    };
    let mut out = String::new();
    for group in diff.grouped_ops(3) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let old_span = span(first.old_range().start, last.old_range().end, *old_start);
        let _ = writeln!(out, "@@ -{old_span} +{} @@", span(first.new_range().start, last.new_range().end, *new_start));
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            out.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            out.push_str(change.value());
            if !change.value().ends_with('\n') {
                out.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    out
}

impl Packets<'_> {
    /// From a packet to its sources as they are now. It is empty if the packet is current.
    pub fn diff(&self, packet: &Packet) -> Result<Vec<Difference>> {
        let tree = self.tree_of(&packet.located, &packet.manifest)?;
        let sourced: Vec<_> = packet.items().filter(|(item, _)| !item.stands_alone()).collect();
        let dependencies: Vec<_> = sourced.iter().map(|(item, _)| Dependency::of(item)).collect();
        let changed =
            tree.read_each(&dependencies, |index, read| since(&tree, sourced[index].0, sourced[index].1, read));
        let mut differences: Vec<_> = changed.into_iter().flatten().collect();

        let mut known: HashSet<_> = sourced.iter().map(|(item, _)| item.source_ref.clone()).collect();
        for glob in &packet.manifest.globs {
            let title = glob.source_ref.path_text();
            let root = glob.root.as_ref();
            let itself = Some(Side { source: Some(&glob.source_ref), text: None });
            let listing = match tree.changed_listing(glob, &packet.manifest.excluded, &dependencies) {
                Ok(None) => continue,
                Ok(Some(listing)) => listing,
                Err(cause) => {
                    differences.push(Difference::new(
                        Change::Unavailable,
                        &title,
                        itself,
                        None,
                        Some(cause.to_string()),
                    ));
                    continue;
                }
            };
            let new: Vec<_> = listing.files.iter().filter(|file| known.insert((*file).clone())).collect();
            let dependencies: Vec<_> =
                new.iter().map(|file| Dependency { wanted: Wanted::new(file, None), root }).collect();
            differences.extend(tree.read_each(&dependencies, |index, read| {
                let side = Side { source: Some(new[index]), text: read.as_ref().ok().and_then(Content::text) };
                Difference::new(Change::Added, &new[index].path_text(), None, Some(side), None)
            }));
            if differences.is_empty() {
                let remark = Some("a file no longer matches".to_owned());
                differences.push(Difference::new(Change::Changed, &title, itself, itself, remark));
            }
        }
        Ok(differences)
    }
}

fn since(tree: &Tree, item: &Item, old: Option<&str>, read: Result<Content, Unavailable>) -> Option<Difference> {
    // What was left out of a shortened text would show as new.
    let old = old.filter(|_| !item.shortened);
    let was = Some(Side::of(item, old));
    if read.as_ref().is_ok_and(|now| now.fingerprint == item.fingerprint) {
        return None;
    }
    let now = match old.and_then(|old| edited_lines(tree, item, old)).map_or(read, Ok) {
        Ok(now) => now,
        Err(cause @ Unavailable::LinesLost(_)) => {
            let nothing = Some(Side::of(item, Some("")));
            return Some(Difference::new(Change::Changed, &item.title, was, nothing, Some(cause.to_string())));
        }
        Err(cause @ Unavailable::TreeChanged) => {
            return Some(Difference::new(
                Change::Changed,
                &item.title,
                was,
                Some(Side::of(item, old)),
                Some(cause.to_string()),
            ));
        }
        Err(cause) => {
            return Some(Difference::new(Change::Unavailable, &item.title, was, None, Some(cause.to_string())));
        }
    };
    let remark = matches!(now.body, Body::Opaque { .. }).then(|| "it has changed, and is not text".to_owned());
    Some(Difference::new(Change::Changed, &item.title, was, Some(Side::now(&now)), remark))
}

impl Packet {
    /// From this version to another.
    pub fn diff_to(&self, later: &Self) -> Vec<Difference> {
        let mut differences = Vec::new();
        let old_task = self.manifest.task.as_deref();
        let new_task = later.manifest.task.as_deref();
        if old_task != new_task {
            let side = |task| Some(Side { source: None, text: Some(Option::unwrap_or_default(task)) });
            differences.push(Difference::new(Change::Changed, "the task", side(old_task), side(new_task), None));
        }
        let mut unpaired = Unpaired::of(self);
        // Lines move, so the ranges of one file are paired by their content first, and then in order.
        let with_same_content: Vec<_> = later.items().map(|(item, _)| unpaired.take_same_content(item)).collect();
        for (same, (item, text)) in with_same_content.into_iter().zip(later.items()) {
            let new = Some(Side::of(item, text));
            let Some(old) = same.or_else(|| unpaired.take_next(item)) else {
                differences.push(Difference::new(Change::Added, &item.title, None, new, None));
                continue;
            };
            let remark = remark_on(old.item, item);
            if remark.is_some() || old.item.fingerprint != item.fingerprint || old.text != text {
                differences.push(Difference::new(Change::Changed, &item.title, Some(old.side()), new, remark));
            }
        }
        let removed = |old: OldItem| Difference::new(Change::Removed, &old.item.title, Some(old.side()), None, None);
        differences.extend(unpaired.into_rest().into_iter().map(removed));
        differences
    }
}

struct OldItem<'a> {
    index: usize,
    item: &'a Item,
    text: Option<&'a str>,
}

impl<'a> OldItem<'a> {
    fn side(&self) -> Side<'a> {
        Side::of(self.item, self.text)
    }
}

/// The items of the earlier version that have no counterpart yet, by their source.
struct Unpaired<'a>(HashMap<SourceRef, VecDeque<OldItem<'a>>>);

impl<'a> Unpaired<'a> {
    fn of(packet: &'a Packet) -> Self {
        let mut by_source = HashMap::<_, VecDeque<_>>::new();
        for (index, (item, text)) in packet.items().enumerate() {
            by_source.entry(Self::key(item)).or_default().push_back(OldItem { index, item, text });
        }
        Self(by_source)
    }

    /// All the ranges of one file share a key.
    fn key(item: &Item) -> SourceRef {
        if entry::has_lines(&item.source_ref) { item.source_ref.with_fragment("L") } else { item.source_ref.clone() }
    }

    fn take_same_content(&mut self, new: &Item) -> Option<OldItem<'a>> {
        let candidates = self.0.get_mut(&Self::key(new))?;
        candidates.remove(candidates.iter().position(|old| old.item.fingerprint == new.fingerprint)?)
    }

    fn take_next(&mut self, new: &Item) -> Option<OldItem<'a>> {
        self.0.get_mut(&Self::key(new))?.pop_front()
    }

    fn into_rest(self) -> Vec<OldItem<'a>> {
        let mut rest: Vec<_> = self.0.into_values().flatten().collect();
        rest.sort_by_key(|old| old.index);
        rest
    }
}

/// A change that the lines don't show.
fn remark_on(old: &Item, new: &Item) -> Option<String> {
    match (old.reference, new.reference) {
        (None, Some(_)) => Some("it became a reference".to_owned()),
        (Some(_), None) => Some("it is no longer just a reference".to_owned()),
        _ if old.provenance != new.provenance => Some(format!("it was {}, and is {}", old.provenance, new.provenance)),
        _ if old.source_ref != new.source_ref => Some(format!("it was at {}", old.title.escape_debug())),
        _ if old.pinned != new.pinned => Some(if new.pinned { "it was pinned" } else { "it was unpinned" }.to_owned()),
        _ => None,
    }
}
