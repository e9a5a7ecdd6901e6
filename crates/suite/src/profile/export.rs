use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Fingerprint, Observed, Record, RecordPath, Result};
use wb_memory::Portable;
use wb_store::{Config, Places};

use super::bundle::{Bundle, Project, portable_part};
use super::marks::Marks;
use super::projects::{KnownProjects, Waiting};
use super::{portable, settings};

/// What an export wrote.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Exported {
    /// The bundle's digest.
    pub id: Fingerprint,
    pub path: RecordPath,
    pub projects: usize,
    pub drafts: usize,
    pub notes: usize,
    pub pins: usize,
    pub settings: usize,
    /// The kinds of data that no bundle holds.
    pub excluded: Vec<String>,
    /// What was left out of this one, and why.
    pub left_out: Vec<String>,
    pub observed: Observed,
}

impl Record for Exported {
    const TYPE: &'static str = "profile.export";
}

impl Exported {
    pub fn new(bundle: Bundle, digest: Fingerprint, path: &Path) -> Self {
        Self {
            id: digest,
            path: RecordPath::lossy(path),
            projects: bundle.projects.len(),
            drafts: bundle.drafts(),
            notes: bundle.memory.notes.len(),
            pins: bundle.memory.pins.len(),
            settings: bundle.settings.len(),
            excluded: bundle.excluded,
            left_out: bundle.left_out,
            observed: crate::observed_now(&format!("export:{digest}")),
        }
    }
}

pub fn export(places: &Places, config: &Config) -> Result<Bundle> {
    let mut bundle = Bundle::empty(wb_store::now(), concat!("wb ", env!("CARGO_PKG_VERSION")));
    let noted = wb_memory::export(places)?;
    bundle.projects = projects(places, &KnownProjects::load(places, config)?, &noted, &mut bundle.left_out)?;
    bundle.memory = memory(noted, &mut bundle.left_out);
    for (key, value) in settings::all(config) {
        if settings::is_portable(&key, &value) && !portable::holds_secret(&value) {
            bundle.settings.insert(key, value);
        } else {
            bundle
                .left_out
                .push(format!("the setting `{key}`: commands, trust, guards and paths stay on their machine"));
        }
    }
    bundle.check()?;
    Ok(bundle)
}

fn memory(Portable { mut notes, mut pins }: Portable, left_out: &mut Vec<String>) -> Portable {
    notes.retain_mut(|note| {
        // Such text may be a run's reply, or a piece of a transcript that was changed on the way.
        if note.evidence.extract_if(.., |evidence| evidence.text.is_some()).count() > 0 {
            left_out.push(format!("some evidence of the note {}: it is copied text", note.id));
        }
        let is_secret = portable::holds_secret(note);
        left_out.extend(is_secret.then(|| format!("the note {}: it looks like a secret", note.id)));
        !is_secret
    });
    let facts: BTreeSet<_> = notes.iter().map(|note| note.fact.clone()).collect();
    pins.retain(|pin| facts.contains(&pin.fact));
    Portable { notes, pins }
}

fn projects(
    places: &Places,
    known: &KnownProjects,
    noted: &Portable,
    left_out: &mut Vec<String>,
) -> Result<Vec<Project>> {
    let waiting = Waiting::all(places)?.into_iter().map(|waiting| (waiting.project.id.clone(), waiting.project));
    let mut projects: BTreeMap<_, _> = waiting.collect();
    let at = |id: &str, root: &Path| Project {
        id: id.to_owned(),
        locator: Some(root.display().to_string()),
        marks: Marks::of(root),
        drafts: Vec::new(),
    };
    for (id, root) in known.bound.iter().filter(|(_, root)| root.is_dir()) {
        let drafts = projects.remove(id).map(|project| project.drafts).unwrap_or_default();
        projects.insert(id.clone(), Project { drafts, ..at(id, root) });
    }
    for draft in wb_packet::Draft::all(places)? {
        let draft = match draft {
            Ok(draft) => draft,
            Err(error) => {
                left_out.push(format!("a damaged draft: {}", wb_source::secrets::mask(&error.message)));
                continue;
            }
        };
        let root = draft.root.as_std_path();
        let project = projects.entry(known.id_of(root)).or_insert_with_key(|id| at(id, root));
        // A draft on this machine is newer than an imported one that still waits for a folder.
        project.drafts.retain(|waiting| waiting.name != draft.name);
        project.drafts.push(portable_part(&draft, left_out));
    }
    for root in repositories_of(noted) {
        projects.entry(known.id_of(root)).or_insert_with_key(|id| at(id, root));
    }
    Ok(projects.into_values().collect())
}

/// The repositories that notes cite or are tied to. Rebinding one takes its facts along.
fn repositories_of(noted: &Portable) -> BTreeSet<&Path> {
    let cited = noted.notes.iter().flat_map(|note| &note.evidence).flat_map(|evidence| &evidence.root);
    let tied = noted.notes.iter().flat_map(|note| &note.details.projects);
    let mut roots: BTreeSet<_> = cited.chain(tied).map(|root| root.as_std_path()).collect();
    roots.retain(|root| root.join(".git").exists());
    roots
}
