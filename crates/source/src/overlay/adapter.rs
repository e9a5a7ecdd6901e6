//! Project adapters: a project, its gates and its canonical source.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wb_core::{ProblemKind, Scheme, SourceRef};

use super::reader::{Reader, entries, items, string};
use crate::fact::labelled;
use crate::{Detail, Fact, Unavailable, file, git};

pub(super) const CANONICAL: &str = "canonical-source";

/// All that the overlay says of one project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    pub project: Fact<ProjectEntry>,
    pub canonical_source: Option<Fact<CanonicalSource>>,
    pub gates: Vec<Fact<Gate>>,
}

/// A project that the overlay knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectEntry {
    pub project: String,
    pub status: String,
    /// What the file claims. It is not our grade.
    pub trust: Trust,
    pub last_verified_at: Option<String>,
    pub roles: Vec<Role>,
    /// Where the project lies on this machine. The folder may be gone.
    pub folder: Option<PathBuf>,
    /// The folder was set with `wb profile rebind`, and not by the machine's profile.
    pub rebound: bool,
}

wb_core::string_enum! {
    pub enum Trust {
        Discovered = "DISCOVERED",
        Registered = "REGISTERED",
        Verified = "VERIFIED",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Role {
    pub name: String,
    pub responsibility: Option<String>,
}

/// One rule of a project, such as who may push. Gates are shown and sent, never enforced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Gate {
    pub project: String,
    pub key: String,
}

/// The file that governs a project, and the repository that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CanonicalSource {
    pub project: String,
    /// Relative to the project's folder.
    pub path: Option<String>,
    pub repository: Option<String>,
    /// Without credentials.
    pub remote: Option<String>,
    pub default_branch: Option<String>,
    pub commit: Option<String>,
    /// What the file claims. It is not our grade.
    pub claimed_verification: Option<String>,
}

impl Detail for ProjectEntry {
    const TYPE: &'static str = "overlay.project";
}

impl Detail for Gate {
    const TYPE: &'static str = "overlay.gate";
}

impl Detail for CanonicalSource {
    const TYPE: &'static str = "overlay.canonical-source";
}

impl Adapter {
    pub fn id(&self) -> &str {
        &self.project.detail.project
    }

    pub fn folder(&self) -> Option<&Path> {
        self.project.detail.folder.as_deref()
    }
}

pub(super) fn read(reader: &mut Reader, source: &SourceRef) -> Option<Adapter> {
    let document = reader.yaml(source).filter(|document| reader.has_version(source, document, 2))?;
    let Some(id) = string(&document["project_id"]) else {
        reader.report(ProblemKind::MissingIdentity, source, "it has no `project_id` that is text");
        return None;
    };
    let gates = entries(&document["project_gates"]).filter_map(|(key, _)| {
        let text = reader.quoted(source, &document["project_gates"], key)?;
        let name = format!("gate:{id}:{key}");
        let gate = Gate { project: id.clone(), key: key.clone() };
        Some(Fact::new(name, format!("Gate: {key}"), source.with_fragment(format!("gate/{key}")), &text, gate))
    });
    Some(Adapter {
        gates: gates.collect(),
        canonical_source: canonical_source(reader, source, &id, &document["canonical_source"]),
        project: project(source, &id, &document),
    })
}

fn project(source: &SourceRef, id: &str, document: &Value) -> Fact<ProjectEntry> {
    let status = string(&document["status"]);
    let role = |role: &Value| {
        Some(Role { name: string(&role["name"])?, responsibility: string(&role["primary_responsibility"]) })
    };
    let entry = ProjectEntry {
        project: id.to_owned(),
        trust: match status {
            _ if document["canonical_source"]["verification"] == "VERIFIED" => Trust::Verified,
            Some(_) => Trust::Registered,
            None => Trust::Discovered,
        },
        status: status.unwrap_or_else(|| "UNKNOWN".to_owned()),
        last_verified_at: string(&document["last_verified_at"]),
        roles: items(&document["roles"]).filter_map(role).collect(),
        folder: None,
        rebound: false,
    };
    let name = string(&document["display_name"]).unwrap_or_else(|| id.to_owned());
    let roles: Vec<_> = (entry.roles.iter())
        .map(|role| role.responsibility.as_ref().map_or(role.name.clone(), |duty| format!("{} ({duty})", role.name)))
        .collect();
    let fields = [
        ("Project", Some(id)),
        ("Name", Some(&name)),
        ("Status", Some(&entry.status)),
        ("Claimed trust", Some(entry.trust.as_str())),
        ("Last verified", entry.last_verified_at.as_deref()),
    ];
    let text = labelled(fields.into_iter().chain(roles.iter().map(|role| ("Role", Some(role.as_str())))));
    Fact::new(format!("project:{id}"), name, source.with_fragment("project"), &text, entry)
}

fn canonical_source(
    reader: &mut Reader,
    source: &SourceRef,
    id: &str,
    fields: &Value,
) -> Option<Fact<CanonicalSource>> {
    let detail = CanonicalSource {
        project: id.to_owned(),
        path: string(&fields["path"]),
        repository: string(&fields["repository"]),
        remote: string(&fields["remote"]).map(|url| git::without_credentials(&url)),
        default_branch: string(&fields["default_branch"]),
        commit: reader.quoted(source, fields, "commit"),
        claimed_verification: string(&fields["verification"]),
    };
    let title = format!(
        "Canonical source: {}",
        [&detail.path, &detail.remote, &detail.repository].into_iter().flatten().next()?
    );
    let text = labelled([
        ("Path", detail.path.as_deref()),
        ("Repository", detail.repository.as_deref()),
        ("Remote", detail.remote.as_deref()),
        ("Default branch", detail.default_branch.as_deref()),
        ("Commit", detail.commit.as_deref()),
    ]);
    Some(Fact::new(format!("canon:{id}"), title, source.with_fragment(CANONICAL), &text, detail))
}

/// Puts the canonical file's fingerprint into the text, so that a change to either it or the adapter shows.
///
/// `folder` is the project's place in `tree`, and is empty unless the project is part of a larger repository.
pub(super) fn with_file(
    declared: &Fact<CanonicalSource>,
    tree: &Path,
    folder: &str,
) -> Result<Fact<CanonicalSource>, Unavailable> {
    let path = Path::new(folder).join(declared.detail.path.as_ref().ok_or(Unavailable::Gone)?);
    let content = file::read(tree, &SourceRef::new(Scheme::File, path.as_os_str().as_encoded_bytes()), None, false)?;
    let source =
        declared.source_ref().with_fragment(format!("{CANONICAL}/{}", if folder.is_empty() { "." } else { folder }));
    let text = format!("{}\nContent: {}", declared.text, content.fingerprint);
    Ok(Fact::new(&declared.id, &declared.title, source, &text, declared.detail.clone()).in_tree(tree))
}
