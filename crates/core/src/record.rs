use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A line of output, or a stored document. It is written with `type` and `v` before its own fields.
pub trait Record: Serialize + JsonSchema {
    const TYPE: &'static str;
    const VERSION: u32 = 1;

    fn tagged(&self) -> Tagged<'_, Self>
    where
        Self: Sized,
    {
        Tagged { kind: Self::TYPE, v: Self::VERSION, record: self }
    }
}

/// A record as it is written.
#[derive(Serialize)]
pub struct Tagged<'a, R> {
    #[serde(rename = "type")]
    kind: &'static str,
    v: u32,
    #[serde(flatten)]
    record: &'a R,
}

/// The JSON Schema of one record type.
#[derive(Clone, Debug)]
pub struct Schema {
    pub name: &'static str,
    pub version: u32,
    pub document: Value,
}

impl Schema {
    pub fn of<R: Record>() -> Self {
        let generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
        let mut schema = generator.into_root_schema_for::<R>();
        let root = schema.ensure_object();
        root.insert("title".into(), R::TYPE.into());

        let mut properties = Map::new();
        properties.insert("type".into(), json!({ "const": R::TYPE }));
        properties.insert("v".into(), json!({ "type": "integer", "minimum": 1, "maximum": R::VERSION }));
        if let Some(Value::Object(own)) = root.get_mut("properties") {
            properties.append(own);
        }
        root.insert("properties".into(), properties.into());

        let mut required = vec![json!("type"), json!("v")];
        if let Some(Value::Array(own)) = root.get_mut("required") {
            required.append(own);
        }
        root.insert("required".into(), required.into());
        Self { name: R::TYPE, version: R::VERSION, document: schema.to_value() }
    }
}

/// For `skip_serializing_if`, on flags that are written only when set.
pub fn is_false(flag: &bool) -> bool {
    !flag
}
