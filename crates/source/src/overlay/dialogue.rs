//! Dialogue registries: the user's own list of their conversations.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{ProblemKind, SourceRef};
use wb_harness::overlay::Platform;

use super::reader::{Reader, items, string};
use crate::fact::labelled;
use crate::{Detail, Fact};

/// A conversation as the user registered it. It says nothing of whether a harness is running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dialogue {
    pub project: String,
    pub platform: Platform,
    pub role: String,
    /// The harness's id for it, or the start of that.
    pub session_id: Option<String>,
    pub status: Lifecycle,
    /// What the file claims. It is not our grade.
    pub claimed_verification: Claim,
    pub level: Option<String>,
    pub git_authority: Option<String>,
    pub note: Option<String>,
}

impl Detail for Dialogue {
    const TYPE: &'static str = "overlay.dialogue";
}

wb_core::string_enum! {
    pub enum Lifecycle {
        Active = "ACTIVE",
        Paused = "PAUSED",
        Frozen = "FROZEN",
        Standby = "STANDBY",
        Unknown = "UNKNOWN",
    }
}

wb_core::string_enum! {
    pub enum Claim {
        Verified = "VERIFIED",
        Unverified = "UNVERIFIED",
        Unknown = "UNKNOWN",
    }
}

pub(super) fn read(reader: &mut Reader, source: &SourceRef) -> Vec<Fact<Dialogue>> {
    let document = reader.yaml(source).filter(|document| reader.has_version(source, document, 1)).unwrap_or_default();
    if !document["dialogues"].is_array() && !document["dialogues"].is_null() {
        reader.report(ProblemKind::InvalidStructure, source, "`dialogues` is not a list");
    }
    let path = source.path_text();
    let machine = path.rsplit('/').next().unwrap_or_default().trim_end_matches(super::DIALOGUES);
    let mut facts = Vec::new();
    let mut uses = HashMap::<String, usize>::new();
    for (index, entry) in items(&document["dialogues"]).enumerate() {
        if !entry.is_object() {
            reader.report(ProblemKind::InvalidStructure, source, format!("dialogue {} is not a mapping", index + 1));
            continue;
        }
        let word = |key: &str| entry[key].as_str().unwrap_or_default();
        let session_id = reader.quoted(source, entry, "session_id").filter(|id| id != "UNVERIFIED");
        let dialogue = Dialogue {
            project: string(&entry["project"]).unwrap_or_else(|| "UNKNOWN".to_owned()),
            platform: word("platform").parse().unwrap_or(Platform::Other),
            role: string(&entry["role"]).unwrap_or_else(|| "UNKNOWN".to_owned()),
            status: word("status").parse().unwrap_or(Lifecycle::Unknown),
            claimed_verification: match session_id {
                Some(_) => word("verification").parse().unwrap_or(Claim::Unknown),
                None => Claim::Unverified,
            },
            session_id,
            level: string(&entry["level"]),
            git_authority: string(&entry["git_authority"]),
            note: string(&entry["note"]),
        };
        // A role may have had several conversations, so its key alone does not tell them apart.
        let key = format!("{}::{}::{}", dialogue.project, dialogue.platform, dialogue.role);
        let key = match *uses.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => key,
            count => format!("{key}::{count}"),
        };
        let title = format!("Dialogue: {} of {}", dialogue.role, dialogue.project);
        let source = source.with_fragment(format!("dialogue/{key}"));
        facts.push(Fact::new(format!("dialogue:{machine}:{key}"), title, source, &describe(&dialogue), dialogue));
    }
    facts
}

fn describe(dialogue: &Dialogue) -> String {
    labelled([
        ("Project", Some(dialogue.project.as_str())),
        ("Role", Some(&dialogue.role)),
        ("Platform", Some(dialogue.platform.as_str())),
        ("Session", dialogue.session_id.as_deref()),
        ("Status", Some(dialogue.status.as_str())),
        ("Claimed verification", Some(dialogue.claimed_verification.as_str())),
        ("Level", dialogue.level.as_deref()),
        ("Git authority", dialogue.git_authority.as_deref()),
        ("Note", dialogue.note.as_deref()),
    ])
}
