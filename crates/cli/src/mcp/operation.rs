use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Config, Places};

use super::reply::Reply;

/// What an operation works with.
#[derive(Clone, Debug)]
pub struct Call {
    pub places: Places,
    pub config: Config,
    /// Where the harness started the server, or `-C`'s folder.
    pub dir: PathBuf,
    /// Where to go on from: 0, or what an earlier reply gave as its [continuation](Reply::continuation).
    pub portion: usize,
}

type Handler = Box<dyn Fn(&Call, Map<String, Value>) -> Result<Reply> + Send + Sync>;

/// One MCP tool.
pub struct Operation {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Map<String, Value>,
    pub effect: Effect,
    handler: Handler,
}

/// What a call does. Codex asks no approval for an operation that changes nothing, so this must be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It reads our stores, and can be repeated for the next page.
    Reads,
    /// It looks at a device and changes nothing on it.
    Looks,
    /// It adds to our own state.
    Stores,
    /// It acts on a phone, a browser or the desktop.
    Acts,
}

impl Operation {
    pub fn new(
        name: &'static str,
        effect: Effect,
        description: &'static str,
        mut input_schema: Map<String, Value>,
        handler: impl Fn(&Call, Map<String, Value>) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        if effect == Effect::Reads {
            let description = "From the end of a reply that was cut: its next page.";
            input_schema.entry("properties").or_insert(Value::Null)["cursor"] =
                json!({ "type": "integer", "minimum": 0, "description": description });
        }
        Self { name, description, input_schema, effect, handler: Box::new(handler) }
    }

    /// An operation whose arguments and their schema come from a type.
    pub fn typed<A: DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        effect: Effect,
        description: &'static str,
        run: fn(&Call, A) -> Result<Reply>,
    ) -> Self {
        Self::new(name, effect, description, schema_of::<A>(), move |call, arguments| {
            run(call, serde_json::from_value(arguments.into()).map_err(bad_arguments)?)
        })
    }

    pub fn reading<A: DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        description: &'static str,
        run: fn(&Call, A) -> Result<Reply>,
    ) -> Self {
        Self::typed(name, Effect::Reads, description, run)
    }

    /// Runs it, and gives the whole reply. It may block.
    pub fn call(&self, call: &Call, arguments: Map<String, Value>) -> Result<Reply> {
        (self.handler)(call, arguments)
    }
}

pub fn bad_arguments(error: serde_json::Error) -> Error {
    Error::new(ErrorCode::InvalidArguments, error).with_hint("see the tool's input schema")
}

/// A schema that stands alone and has one type for each field, which is all that some clients understand.
fn schema_of<A: JsonSchema>() -> Map<String, Value> {
    let settings =
        schemars::generate::SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(Plain).into_generator().into_root_schema_for::<A>();
    let root = schema.ensure_object();
    root.retain(|key, _| !matches!(key.as_str(), "$schema" | "title" | "description"));
    root.entry("properties").or_insert_with(|| json!({}));
    std::mem::take(root)
}

/// Drops `null` from optional fields, and the integer formats that JSON Schema does not define.
#[derive(Clone)]
struct Plain;

impl schemars::transform::Transform for Plain {
    fn transform(&mut self, schema: &mut schemars::Schema) {
        schemars::transform::transform_subschemas(self, schema);
        let Some(keywords) = schema.as_object_mut() else { return };
        keywords.retain(|key, value| key != "format" && !(key == "default" && value.is_null()));
        for key in ["type", "enum", "anyOf"] {
            let Some(Value::Array(choices)) = keywords.get_mut(key) else { continue };
            choices.retain(|choice| !choice.is_null() && choice != "null" && choice["type"] != "null");
            match (key, choices.clone().as_slice()) {
                ("type", [only]) => keywords[key] = only.clone(),
                ("anyOf", [Value::Object(only)]) => {
                    keywords.shift_remove(key);
                    for (key, value) in only {
                        keywords.entry(key).or_insert_with(|| value.clone());
                    }
                }
                _ => {}
            }
        }
    }
}
