//! What was selected for a packet: locators and decisions. Pure.

use std::collections::HashMap;
use std::hash::Hash;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Grade, RecordPath, Scheme, SourceRef, is_false, text};
use wb_source::{Content, Probe, Wanted};

use crate::sources::Dependency;
use crate::{Provenance, render};

wb_core::string_enum! {
    #[derive(Default)]
    pub enum State {
        /// Staged, and not chosen yet.
        Available = "available",
        #[default]
        Included = "included",
        /// Left out, even where a glob matches it.
        Excluded = "excluded",
    }
}

/// Text that has no source to be read from again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Held {
    pub text: String,
    pub provenance: Provenance,
}

/// A source, a glob or a text, and what was decided about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub source_ref: SourceRef,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub state: State,
    #[serde(default, skip_serializing_if = "is_false")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub reference: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub governance: bool,
    pub verification: Grade,
    /// Of the text when it was selected. Lines are followed by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<String>,
    /// The tree that its record was made in, where that is not the packet's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Held>,
    /// For a message: who or what speaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// For a message: its session's title and project. A freeze looks them up if they are not given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// A longer text is shortened to this many tokens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_limit: Option<usize>,
    /// It is checked, and only counted in the text.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unlisted: bool,
}

/// A ref, its root, and any held text with its title.
type Key<'a> = (&'a SourceRef, Option<&'a RecordPath>, Option<(&'a str, Option<&'a str>)>);

impl Entry {
    /// A source or a glob, included as content.
    pub fn of(source_ref: SourceRef) -> Self {
        Self {
            source_ref,
            title: None,
            state: State::Included,
            pinned: false,
            reference: false,
            governance: false,
            verification: Grade::Observed,
            fingerprint: None,
            probe: None,
            surroundings: None,
            root: None,
            held: None,
            speaker: None,
            heading: None,
            token_limit: None,
            unlisted: false,
        }
    }

    /// The same decisions about the lines that were just read, which are followed if they move before the freeze.
    #[must_use]
    pub fn citing(self, lines: Content) -> Self {
        Self {
            probe: lines.text().map(|text| Probe::of(text).0),
            fingerprint: Some(lines.fingerprint),
            surroundings: lines.surroundings,
            source_ref: lines.source_ref,
            ..self
        }
    }

    /// Text that the user typed.
    pub fn typed(title: Option<&str>, text: &str) -> Self {
        Self::of_text(Provenance::Typed, title.unwrap_or("Note"), text)
    }

    /// Text that stands alone.
    pub fn of_text(provenance: Provenance, title: &str, text: &str) -> Self {
        let text = text::normalise(text).into_owned();
        let source_ref = SourceRef::new(Scheme::Text, Fingerprint::of_text(&text).short());
        let held = Some(Held { text, provenance });
        Self { title: Some(title.to_owned()), verification: Grade::Unknown, held, ..Self::of(source_ref) }
    }

    pub fn title(&self) -> String {
        self.title.clone().unwrap_or_else(|| render::title_of(&self.source_ref))
    }

    pub(crate) fn is_glob(&self) -> bool {
        self.held.is_none() && self.source_ref.scheme() == Some(Scheme::Glob)
    }

    /// The text of a command's result, which is held though its tree is checked.
    pub(crate) fn command_result(&self) -> Option<&str> {
        let held = self.held.as_ref().filter(|held| held.provenance == Provenance::Source)?;
        self.source_ref.only_vouches().then_some(&held.text)
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.held.is_none() && has_lines(&self.source_ref)
    }

    /// Entries with the same key are one item. Texts that differ, or whose titles do, are two whatever their ref.
    pub(crate) fn key(&self) -> Key<'_> {
        (&self.source_ref, self.root.as_ref(), self.held.as_ref().map(|held| (&*held.text, self.title.as_deref())))
    }

    pub(crate) fn dependency(&self) -> Dependency<'_> {
        let surroundings = self.surroundings.as_deref();
        let wanted =
            Wanted { source: &self.source_ref, expected: self.fingerprint, probe: self.probe.map(Probe), surroundings };
        Dependency { wanted, root: self.root.as_ref() }
    }
}

pub fn has_lines(source: &SourceRef) -> bool {
    source.scheme() == Some(Scheme::File) && source.fragment().is_some()
}

/// Each item once, in its first place and with its last decision. A pin outlasts a later entry without one.
///
/// A range that is selected again replaces the one that had its line numbers.
pub fn merge(entries: Vec<Entry>) -> Vec<Entry> {
    let places = places_by_key(entries.iter().map(Entry::key));
    merge_into(places, entries)
}

/// Like [`merge`], for ranges that were cited at different times. With the same numbers, they may still be other lines.
pub fn merge_citations(entries: Vec<Entry>) -> Vec<Entry> {
    let places =
        places_by_key(entries.iter().map(|entry| {
            (entry.key(), entry.has_lines().then_some((entry.fingerprint, entry.surroundings.as_deref())))
        }));
    merge_into(places, entries)
}

/// For each key, how many distinct keys came before its first occurrence.
fn places_by_key<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut places = HashMap::new();
    let place_of = |key| {
        let next = places.len();
        *places.entry(key).or_insert(next)
    };
    keys.map(place_of).collect()
}

fn merge_into(places: Vec<usize>, entries: Vec<Entry>) -> Vec<Entry> {
    let mut merged: Vec<Entry> = Vec::new();
    for (entry, place) in entries.into_iter().zip(places) {
        match merged.get_mut(place) {
            Some(earlier) => {
                let pinned = entry.state == State::Included && (entry.pinned || earlier.pinned);
                *earlier = Entry { pinned, ..entry };
            }
            None => merged.push(entry),
        }
    }
    merged
}
