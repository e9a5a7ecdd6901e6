//! Restoring what only repeats the logs: manifests, refs and bindings.

use std::path::PathBuf;

use serde::Serialize;
use wb_core::{Error, Grade, Observed, Record, RecordPath, Result, Scheme, SourceRef};
use wb_store::{Durability, atomic, read};

use super::{Manifest, Writer, checkpoint, refs};
use crate::{SessionName, Workspace, binding};

/// A file that `rebuild` wrote.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Restored {
    pub id: String,
    /// The session whose log it was restored from.
    pub session: SessionName,
    pub path: RecordPath,
    pub observed: Observed,
}

impl Record for Restored {
    const TYPE: &'static str = "thread.restored";
}

impl Workspace {
    /// Mends what is missing or behind, and removes nothing. One session's failure stops no other's repair,
    /// and the first comes back beside the files that were written.
    pub fn rebuild(&self) -> Result<(Vec<Restored>, Option<Error>)> {
        let mut restored = Vec::new();
        let mut failure = None;
        for name in self.session_names()? {
            let written = self.restore(&name).unwrap_or_else(|error| {
                failure.get_or_insert(error.within(&name));
                Vec::new()
            });
            for path in written {
                let id = format!("{name}:{}", path.strip_prefix(self.root()).unwrap_or(&path).display());
                let source = SourceRef::new(Scheme::Event, format!("thread/rebuild/{id}"));
                let observed = Observed::process(Grade::Observed, source, wb_store::now());
                restored.push(Restored { id, session: name.clone(), path: RecordPath::lossy(&path), observed });
            }
        }
        Ok((restored, failure))
    }

    /// Gives the files that it wrote.
    pub(crate) fn restore(&self, name: &SessionName) -> Result<Vec<PathBuf>> {
        let mut writer = Writer::lock(self, name)?;
        writer.session = self.with_manifest(name, checkpoint::fold_afresh(self, name)?);
        let file = Manifest::file(self, name);
        let session = &mut writer.session;
        // HaL may be writing the manifest of a session that it has open, so only a missing one is made again.
        let may_write = !session.is_open_in_hal() || session.manifest.as_ref().is_some_and(Manifest::is_empty);
        let mut written = Vec::new();
        if may_write && session.manifest.is_none() {
            let copy = file.with_extension(format!("damaged-{}", &wb_store::random_id()[..8]));
            atomic::write(&copy, &read::bytes(&file, 64 << 20)?)?;
            written.push(copy);
            session.manifest = Some(Manifest::default());
        }
        if may_write && writer.write_manifest(Durability::Synced)? {
            written.push(file);
        }
        written.extend(refs::add_missing(self, &writer.session)?);
        if writer.session.is_writable() {
            for conversation in writer.state().conversations.keys() {
                written.extend(binding::restore(self, conversation, name)?);
            }
        }
        Ok(written)
    }
}
