//! Machine profiles: which machine this is, and where its projects lie.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wb_core::SourceRef;

use super::reader::{Reader, entries, items, string};
use crate::fact::labelled;
use crate::{Detail, Fact};

/// The profile of the machine that holds this copy of the overlay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub device_id: String,
    pub retirement_status: Option<String>,
    /// Where the profile says that the overlay lies.
    pub overlay: Option<String>,
    pub tools: BTreeMap<String, String>,
    /// Each project's folder, by its id.
    pub project_roots: BTreeMap<String, String>,
}

impl Detail for Machine {
    const TYPE: &'static str = "overlay.machine";
}

pub(super) fn read(reader: &mut Reader, source: &SourceRef) -> Option<Fact<Machine>> {
    let document = reader.yaml(source).filter(|document| document["profile_type"] == "machine")?;
    let id = string(&document["device_id"]).filter(|_| reader.has_version(source, &document, 2))?;
    let listed =
        items(&document["project_roots"]).filter_map(|root| string(&root["id"]).zip(string(&root["local_path"])));
    let bound = entries(&document["project_bindings"])
        .filter_map(|(id, root)| Some((id.clone(), string(&root["local_root"])?)));
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let machine = Machine {
        device_id: id.clone(),
        retirement_status: string(&document["retirement_status"]),
        overlay: string(&document["paths"]["governance_repo"]),
        tools: entries(&document["available_tools"]).map(|(name, value)| (name.clone(), as_text(value))).collect(),
        project_roots: listed.chain(bound).collect(),
    };
    let name = string(&document["display_name"]).unwrap_or_else(|| id.clone());
    let mut text = labelled([
        ("Machine", Some(id.as_str())),
        ("Name", Some(&name)),
        ("Status", machine.retirement_status.as_deref()),
        ("Overlay", machine.overlay.as_deref()),
    ]);
    text.extend(machine.tools.iter().map(|(tool, version)| format!("\nTool {tool}: {version}")));
    text.extend(machine.project_roots.iter().map(|(project, folder)| format!("\nProject {project}: {folder}")));
    Some(Fact::new(format!("machine:{id}"), name, source.with_fragment("machine"), &text, machine))
}
