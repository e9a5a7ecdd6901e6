//! OpenCode's oldest layout: `storage/{session/<project>,message/<session>,part/<message>}/<id>.json`.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;
use wb_store::read;

use crate::transcript::export::Export;
use crate::transcript::{LINE_LIMIT, Stamp};

/// The id and path of each object in a folder. Ids sort by time.
fn objects(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let names = read::names_in(folder).unwrap_or_default().into_iter();
    names.filter_map(move |name| Some((name.strip_suffix(".json")?.to_owned(), folder.join(name))))
}

/// Each session's file, id and stamp. OpenCode writes the session's file again after every message.
pub fn sessions(storage: &Path, except: &HashSet<String>) -> Vec<(PathBuf, (String, Stamp))> {
    let mut sessions = Vec::new();
    for project in read::names_in(&storage.join("session")).unwrap_or_default() {
        for (id, path) in objects(&storage.join("session").join(project)).filter(|(id, _)| !except.contains(id)) {
            let own = path.metadata().map(|found| Stamp::of(&found)).unwrap_or_default();
            let stamp = own.with_file(&storage.join("message").join(&id));
            sessions.push((path, (id, stamp)));
        }
    }
    sessions
}

pub fn export(session_file: &Path, id: &str) -> io::Result<Export> {
    let mut export = Export::default();
    let storage = session_file.ancestors().nth(3).unwrap_or(session_file);
    let mut add = |table, id: &str, path: &Path| {
        let object = read::bytes(path, LINE_LIMIT as u64).map_err(io::Error::other)?;
        export.add(table, &json!({ "id": id }), Some(&object));
        io::Result::Ok(())
    };
    add("session", id, session_file)?;
    for (message, path) in objects(&storage.join("message").join(id)) {
        add("message", &message, &path)?;
        objects(&storage.join("part").join(&message)).try_for_each(|(part, path)| add("part", &part, &path))?;
    }
    Ok(export)
}
