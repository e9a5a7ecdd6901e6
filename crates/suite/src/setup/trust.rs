//! Whether the user has told Codex to trust our hooks. This is only ever read: the trust is theirs to give.

use serde_json::{Value, json};
use wb_core::{Fingerprint, Result};

use super::hooks::{self, Registered};
use super::json_text::JsonText;
use super::json_text::Step::Key;
use super::{Target, server};
use crate::foreign_file::ForeignFile;

pub const HOW_TO_TRUST: &str = "start `codex`, type /hooks, and trust the hooks that run wb";

/// How many of our hooks Codex passes over.
pub fn skipped_hooks(codex: &Target) -> Result<usize> {
    let document = JsonText::parse(&ForeignFile::read(&codex.hooks_file)?.text)?;
    let config = server::parse_toml(&ForeignFile::read(&codex.servers_file)?.text)?;
    // Codex resolves the links in CODEX_HOME, but not those in the default folder.
    let files = [Some(codex.hooks_file.clone()), codex.folder.canonicalize().ok().map(|real| real.join("hooks.json"))];
    let runs = |hook: &Registered| {
        files.iter().flatten().any(|file| {
            let key = format!("{}:{}:{}:{}", file.display(), snake_case(&hook.event), hook.group, hook.index);
            let state = |name: &str| config.get("hooks")?.get("state")?.get(&key)?.get(name);
            state("enabled").and_then(toml_edit::Item::as_bool) != Some(false)
                && state("trusted_hash").and_then(toml_edit::Item::as_str) == Some(&hash(&document, hook).to_string())
        })
    };
    Ok(hooks::registered(&document).iter().filter(|hook| !runs(hook)).count())
}

/// What Codex hashes: the event, the matcher and the handler with its defaults, as JSON with sorted keys.
fn hash(document: &JsonText, hook: &Registered) -> Fingerprint {
    let mut handler = json!({ "async": false, "timeout": 600 });
    for (key, value) in document.get::<serde_json::Map<_, _>>(&hook.path()).unwrap_or_default() {
        handler[key] = value;
    }
    let mut identity = json!({ "event_name": snake_case(&hook.event), "hooks": [handler] });
    if let Some(matcher) = document.get::<Value>(&[&hook.group_path()[..], &[Key("matcher")]].concat()) {
        identity["matcher"] = matcher;
    }
    identity.sort_all_objects();
    Fingerprint::of_bytes(identity.to_string().as_bytes())
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
