//! The bundle's format.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wb_core::{Error, ErrorCode, Fingerprint, Record, Result, Scheme, Time};
use wb_memory::Portable;
use wb_packet::{Entry, Name};

use super::marks::Marks;
use super::{portable, settings};

/// Of projects, and of drafts in all.
const COUNT_LIMIT: usize = 10_000;

/// The kinds of data that no bundle holds.
pub const NEVER: &[&str] = &[
    "transcripts",
    "indexes",
    "activity",
    "runs",
    "frozen packets",
    "threads",
    "recordings",
    "secrets",
    "commands",
    "trust settings",
];

/// A user's drafts, notes, pins, settings and project locators. Its file also has a `digest` of all the rest.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bundle {
    pub created_at: Time,
    pub producer: String,
    /// The kinds of data that no bundle holds.
    pub excluded: Vec<String>,
    /// What was left out of this one, and why.
    pub left_out: Vec<String>,
    pub projects: Vec<Project>,
    pub memory: Portable,
    /// Values by `table.key`.
    pub settings: BTreeMap<String, Value>,
}

impl Record for Bundle {
    const TYPE: &'static str = "profile.bundle";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub id: String,
    /// Where it was. This is a hint for people, and is never used as a path.
    pub locator: Option<String>,
    pub marks: Marks,
    pub drafts: Vec<Draft>,
}

/// A packet's draft, apart from any machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    pub name: Name,
    pub task: Option<String>,
    pub entries: Vec<Entry>,
}

impl Bundle {
    pub fn empty(created_at: Time, producer: &str) -> Self {
        Self {
            created_at,
            producer: producer.to_owned(),
            excluded: NEVER.iter().map(|kind| (*kind).to_owned()).collect(),
            left_out: Vec::new(),
            projects: Vec::new(),
            memory: Portable::default(),
            settings: BTreeMap::new(),
        }
    }

    /// What its file holds, and the digest in that.
    pub fn sealed(&self) -> Result<(Value, Fingerprint)> {
        let mut document =
            serde_json::to_value(self.tagged()).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
        let digest = digest_of(document.clone());
        document["digest"] = digest.to_string().into();
        Ok((document, digest))
    }

    pub fn unseal(mut document: Value) -> Result<(Self, Fingerprint)> {
        if document["type"] != Self::TYPE {
            return Err(bad("it is not a profile bundle"));
        }
        if let Some(version) = document["v"].as_u64().filter(|version| *version > Self::VERSION.into()) {
            return Err(Error::too_new("the bundle", version, Self::VERSION));
        }
        let claimed = document.as_object_mut().and_then(|fields| fields.shift_remove("digest"));
        let digest = digest_of(document.clone());
        if claimed != Some(digest.to_string().into()) {
            return Err(altered());
        }
        Ok((serde_json::from_value(document).map_err(bad)?, digest))
    }

    pub fn check(&self) -> Result<()> {
        if self.projects.len().max(self.drafts()) > COUNT_LIMIT {
            return Err(bad(format!("it has more than {COUNT_LIMIT} projects or drafts")));
        }
        if portable::holds_secret(self) {
            return Err(bad("it holds what looks like a secret"));
        }
        if let Some(key) = self.settings.iter().find(|(key, value)| !settings::is_portable(key, value)) {
            return Err(bad(format!("the setting `{}` can't be imported", key.0)));
        }
        let mut ids = BTreeSet::new();
        let mut names = BTreeSet::new();
        for project in &self.projects {
            if project.id.is_empty() || !ids.insert(&project.id) {
                return Err(bad(format!("the project id `{}` is empty or repeated", project.id)));
            }
            for draft in &project.drafts {
                if !names.insert((&project.id, &draft.name)) {
                    return Err(bad(format!("{} has two drafts named {}", project.id, draft.name)));
                }
                if let Some((entry, why)) =
                    draft.entries.iter().find_map(|entry| Some((entry, portable::obstacle(entry)?)))
                {
                    return Err(bad(format!("the draft {} holds {}, and {why}", draft.name, entry.source_ref)));
                }
            }
        }
        Ok(())
    }

    pub fn drafts(&self) -> usize {
        self.projects.iter().map(|project| project.drafts.len()).sum()
    }
}

/// Of the compact JSON with sorted keys, so that reformatting the file changes nothing.
fn digest_of(mut document: Value) -> Fingerprint {
    document.sort_all_objects();
    Fingerprint::of_bytes(document.to_string().as_bytes())
}

/// A draft without what can't travel. That is named in `left_out` by its number, because a title may be the secret.
pub fn portable_part(draft: &wb_packet::Draft, left_out: &mut Vec<String>) -> Draft {
    let mut part = Draft { name: draft.name.clone(), task: draft.task.clone(), entries: Vec::new() };
    if part.task.take_if(|task| portable::holds_secret(task)).is_some() {
        left_out.push(format!("the task of the draft {}: it looks like a secret", draft.name));
    }
    for (index, entry) in draft.entries.iter().enumerate() {
        let mut entry = entry.clone();
        // A session's title is its first prompt.
        entry.title.take_if(|_| entry.source_ref.scheme() == Some(Scheme::History));
        match portable::obstacle(&entry) {
            Some(why) => left_out.push(format!("item {} of the draft {}: {why}", index + 1, draft.name)),
            None => part.entries.push(entry),
        }
    }
    part
}

pub fn bad(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadBundle, wb_source::secrets::mask(&cause.to_string())).with_hint("export the profile again")
}

pub fn altered() -> Error {
    bad("its digest does not match, so it was changed after it was exported")
}
