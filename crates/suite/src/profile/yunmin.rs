//! Yunmin Workbench's bundle, version 1, read into ours.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use wb_core::{Error, Fingerprint, Result, Scheme, SourceRef, Time};
use wb_packet::{Entry, Name, State};
use wb_source::overlay::Overlay;

use super::bundle::{self, Bundle, bad};
use super::marks::Marks;

pub const PRODUCER: &str = "Yunmin Workbench";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Document {
    created_at: Time,
    profile: Profile,
    #[serde(rename = "schemaVersion")]
    _version: IgnoredAny,
    #[serde(rename = "bundleId")]
    _id: IgnoredAny,
    #[serde(rename = "producer")]
    _producer: IgnoredAny,
    #[serde(rename = "manifest")]
    _manifest: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Profile {
    workspace_session: Option<IgnoredAny>,
    drafts: Vec<Draft>,
    project_bindings: Vec<Binding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Binding {
    project_id: String,
    locator: Locator,
}

#[derive(Deserialize)]
struct Locator {
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Draft {
    scope: Scope,
    task_summary: String,
    manual_contexts: Vec<Staged<Manual>>,
    project_files: Vec<Staged<File>>,
    projected_decisions: Vec<Staged<Projected>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Scope {
    project_id: String,
    /// `<project>::<platform>::<role>`.
    conversation_key: String,
}

#[derive(Deserialize)]
struct Staged<T> {
    state: State,
    pinned: bool,
    order: i64,
    #[serde(flatten)]
    item: T,
}

#[derive(Deserialize)]
struct Manual {
    title: String,
    body: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    relative_path: String,
    as_reference: bool,
    last_known_sha256: Option<String>,
}

/// A decision about something in the overlay.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Projected {
    item_id: String,
}

impl<T> Staged<T> {
    fn decide(&self, entry: Entry) -> (i64, Entry) {
        (self.order, Entry { state: self.state, pinned: self.pinned && self.state == State::Included, ..entry })
    }
}

pub fn open(mut document: Value, overlay: Option<&Overlay>) -> Result<(Bundle, Fingerprint)> {
    match document["schemaVersion"].as_u64() {
        Some(1) => {}
        Some(version @ 2..) => return Err(Error::too_new("the bundle", version, 1)),
        _ => return Err(bad("its schemaVersion is not 1")),
    }
    let claimed = document.as_object_mut().and_then(|fields| fields.shift_remove("digest"));
    let digest = Fingerprint::of_bytes(sorted(&document).to_string().as_bytes());
    if claimed != Some(digest.hex().into()) {
        return Err(bundle::altered());
    }
    let Document { created_at, profile, .. } = serde_json::from_value(document).map_err(bad)?;

    let mut bundle = Bundle::empty(created_at, PRODUCER);
    bundle.left_out.extend(profile.workspace_session.map(|_| "the workspace session: wb has no windows".to_owned()));
    let new =
        |id: &String| bundle::Project { id: id.clone(), locator: None, marks: Marks::default(), drafts: Vec::new() };
    let mut projects = BTreeMap::new();
    for Binding { project_id, locator } in profile.project_bindings {
        let project = bundle::Project { locator: Some(locator.value), ..new(&project_id) };
        if projects.insert(project_id.clone(), project).is_some() {
            return Err(bad(format!("the project {project_id} is bound twice")));
        }
    }
    for draft in &profile.drafts {
        let project = projects.entry(draft.scope.project_id.clone()).or_insert_with_key(new);
        let files = draft.project_files.iter().map(|file| &file.item);
        project.marks.files.extend(files.filter_map(|file| {
            Some((file.relative_path.clone(), format!("sha256:{}", file.last_known_sha256.as_ref()?).parse().ok()?))
        }));
        project.drafts.push(convert(draft, overlay, &mut bundle.left_out)?);
    }
    bundle.projects = projects.into_values().collect();
    Ok((bundle, digest))
}

fn convert(draft: &Draft, overlay: Option<&Overlay>, left_out: &mut Vec<String>) -> Result<bundle::Draft> {
    let name = name_of(&draft.scope)?;
    let manual =
        draft.manual_contexts.iter().map(|text| text.decide(Entry::typed(Some(&text.item.title), &text.item.body)));
    let files = draft.project_files.iter().map(|file| {
        let source = SourceRef::new(Scheme::File, file.item.relative_path.replace('\\', "/"));
        file.decide(Entry { reference: file.item.as_reference, ..Entry::of(source) })
    });
    let mut entries: Vec<_> = manual.chain(files).collect();
    for decision in &draft.projected_decisions {
        let id = &decision.item.item_id;
        match overlay.and_then(|overlay| overlay_entry(overlay, id)) {
            Some(entry) => entries.push(decision.decide(entry)),
            None => left_out.push(format!("`{id}` of the draft {name}: no overlay here has it; GOV_OVERLAY names one")),
        }
    }
    entries.sort_by_key(|(order, _)| *order);
    let task = Some(draft.task_summary.clone()).filter(|task| !task.trim().is_empty());
    Ok(bundle::Draft { name, task, entries: entries.into_iter().map(|(_, entry)| entry).collect() })
}

fn overlay_entry(overlay: &Overlay, id: &str) -> Option<Entry> {
    let gates = overlay.projects.iter().flat_map(|project| &project.gates);
    let sources = overlay.projects.iter().flat_map(|project| &project.canonical_source);
    let (_, title, source) = (gates.map(|fact| (&fact.id, &fact.title, fact.source_ref())))
        .chain(sources.map(|fact| (&fact.id, &fact.title, fact.source_ref())))
        .chain(overlay.memory.iter().map(|fact| (&fact.id, &fact.title, fact.source_ref())))
        .chain(overlay.inbox.iter().map(|fact| (&fact.id, &fact.title, fact.source_ref())))
        .find(|(known, ..)| *known == id)?;
    let governance = id.starts_with("gate:") || id.starts_with("canon:");
    Some(Entry { title: Some(title.clone()), governance, ..Entry::of(source.clone()) })
}

/// `tidepool::claude::lead` becomes `claude-lead`.
fn name_of(scope: &Scope) -> Result<Name> {
    let key = &scope.conversation_key;
    let rest = key.strip_prefix(&format!("{}::", scope.project_id)).unwrap_or(key);
    let words: Vec<_> = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").parse().or_else(|_| format!("draft-{}", Fingerprint::of_text(key).short()).parse())
}

/// Its digest sorts keys as a locale does, which for these keys is the order of their lower case.
fn sorted(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(sorted).collect(),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().map(|(key, value)| (key.clone(), sorted(value))).collect();
            fields.sort_by_cached_key(|(key, _)| key.to_lowercase());
            fields.into_iter().collect()
        }
        other => other.clone(),
    }
}
