//! Paths as records hold them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result};

/// A path in a record or a stored file. It is UTF-8, because JSON is.
///
/// A path of the system becomes one here and nowhere else: by [`Self::exact`] if it will be handed to another program,
/// and otherwise by [`Self::lossy`]. Paths compare and sort as their text does, which is what a reader of the JSON sees.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RecordPath(Utf8PathBuf);

impl RecordPath {
    /// Puts U+FFFD for bytes that aren't UTF-8. A project root like that is found again if only one folder fits.
    pub fn lossy(path: impl AsRef<Path>) -> Self {
        path.as_ref().to_string_lossy().into_owned().into()
    }

    /// Refuses a path that isn't UTF-8.
    pub fn exact(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Utf8Path::from_path(path).map(|path| Self(path.to_owned())).ok_or_else(|| {
            let message = format!("{} is not UTF-8, so it can't be named to another program", path.display());
            Error::new(ErrorCode::BadPath, message).with_hint("rename the folder, or use another")
        })
    }
}

impl Deref for RecordPath {
    type Target = Utf8Path;

    fn deref(&self) -> &Utf8Path {
        &self.0
    }
}

impl AsRef<Path> for RecordPath {
    fn as_ref(&self) -> &Path {
        self.as_std_path()
    }
}

impl From<Utf8PathBuf> for RecordPath {
    fn from(path: Utf8PathBuf) -> Self {
        Self(path)
    }
}

impl From<String> for RecordPath {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl From<&str> for RecordPath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl From<RecordPath> for PathBuf {
    fn from(path: RecordPath) -> Self {
        path.0.into()
    }
}

impl fmt::Display for RecordPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl PartialEq for RecordPath {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for RecordPath {}

impl PartialOrd for RecordPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for RecordPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for RecordPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl JsonSchema for RecordPath {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "RecordPath".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_path_that_is_not_utf8_is_marked_or_refused() {
        let path = OsStr::from_bytes(b"/caf\xe9");
        assert_eq!(RecordPath::lossy(path).as_str(), "/caf\u{fffd}");
        assert_eq!(RecordPath::exact(path).unwrap_err().code, ErrorCode::BadPath);
        assert_eq!(RecordPath::exact("/café").unwrap().as_str(), "/café");
    }

    #[test]
    fn paths_sort_as_text() {
        assert!(RecordPath::from("a-b") < RecordPath::from("a/b"));
    }
}
