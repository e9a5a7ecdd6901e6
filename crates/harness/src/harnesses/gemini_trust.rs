//! Gemini CLI trusts folders by their paths alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use wb_store::read;

/// Whether the rules in `trustedFolders.json` trust `dir`. The longest that covers it decides.
pub fn is_trusted(rules_file: &Path, dir: &Path) -> bool {
    let text = read::text(rules_file, 1 << 20).unwrap_or_default();
    let rules: BTreeMap<PathBuf, String> = serde_json::from_str(&text).unwrap_or_default();
    let covers = |(path, level): &(&PathBuf, &String)| {
        let folder = if *level == "TRUST_PARENT" { path.parent() } else { Some(path.as_path()) };
        folder.and_then(|folder| folder.canonicalize().ok()).is_some_and(|folder| dir.starts_with(folder))
    };
    let deciding = rules.iter().filter(covers).max_by_key(|(path, _)| path.as_os_str().len());
    deciding.is_some_and(|(_, level)| matches!(level.as_str(), "TRUST_FOLDER" | "TRUST_PARENT"))
}
