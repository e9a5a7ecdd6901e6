//! The harness manifest: how the user means each harness to be set up.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wb_core::SourceRef;
use wb_harness::overlay::Platform;

use super::reader::{Reader, entries, items, string};
use crate::fact::labelled;
use crate::{Detail, Fact};

/// What the manifest says of one harness. It is not compared with the harness's own settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HarnessSetup {
    pub harness: &'static str,
    pub model: Option<String>,
    pub plugins_enabled: usize,
    pub hooks: Vec<Hook>,
}

impl Detail for HarnessSetup {
    const TYPE: &'static str = "overlay.harness";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Hook {
    pub id: String,
    pub event: Option<String>,
    pub enforcement: Option<String>,
}

pub(super) fn read(reader: &mut Reader, source: &SourceRef) -> Vec<Fact<HarnessSetup>> {
    let document = reader.yaml(source).unwrap_or_default();
    let is_named =
        |name: &&str| ["harness", "hooks", "render", "plugins"].iter().any(|part| document[part].get(name).is_some());
    let fact = |name| {
        let setup = setup(&document, name);
        let plugins = setup.plugins_enabled.to_string();
        let mut text =
            labelled([("Harness", Some(name)), ("Model", setup.model.as_deref()), ("Plugins enabled", Some(&plugins))]);
        for hook in &setup.hooks {
            text.push_str("\nHook:");
            text.extend(
                [Some(&hook.id), hook.event.as_ref(), hook.enforcement.as_ref()]
                    .into_iter()
                    .flatten()
                    .flat_map(|word| [" ", word]),
            );
        }
        let source = source.with_fragment(format!("harness/{name}"));
        Fact::new(format!("harness:{name}"), format!("Harness: {name}"), source, &text, setup)
    };
    let harnesses = Platform::ALL.iter().filter(|platform| **platform != Platform::Other);
    harnesses.map(|platform| platform.as_str()).filter(is_named).map(fact).collect()
}

fn setup(document: &Value, name: &'static str) -> HarnessSetup {
    let legacy = Some(&document["hooks"][name]).filter(|hooks| !hooks.is_null());
    let hooks = legacy.unwrap_or(&document["harness"][name]["hooks"]);
    let hooks = items(hooks).chain(entries(hooks).flat_map(|(_, list)| items(list)));
    let hook = |hook: &Value| {
        Some(Hook {
            id: string(&hook["id"])?,
            event: string(&hook["event"]),
            enforcement: string(&hook["enforcement"]),
        })
    };
    let plugins = &document["plugins"][name];
    HarnessSetup {
        harness: name,
        model: string(&document["render"][name]["model"]),
        plugins_enabled: items(plugins).filter(|plugin| plugin["enabled"] != false).count()
            + items(&plugins["enabled"]).count(),
        hooks: hooks.filter_map(hook).collect(),
    }
}
