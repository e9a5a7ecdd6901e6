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

/// Gives a type that has `Display` and `FromStr` its JSON form, a string, so that deserialising checks it too.
#[macro_export]
macro_rules! serde_as_string {
    ($type:ident, $schema:tt) => {
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> ::std::result::Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> ::std::result::Result<Self, D::Error> {
                <String as ::serde::Deserialize>::deserialize(deserializer)?.parse().map_err(::serde::de::Error::custom)
            }
        }

        impl ::schemars::JsonSchema for $type {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut ::schemars::SchemaGenerator) -> ::schemars::Schema {
                let mut schema = ::schemars::json_schema!($schema);
                schema.insert("type".into(), "string".into());
                schema
            }
        }
    };
}

/// Defines an enum whose variants are fixed words, the same in JSON, on the command line and on a terminal.
#[macro_export]
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        $(#[$meta])*
        $vis enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> ::std::result::Result<Self, $crate::Error> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::Error::new("usage", format!("`{word}` is not one of {}", [$($word),+].join(", ")))),
                }
            }
        }
    };
}
