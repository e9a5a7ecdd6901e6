//! The files that a replay downloads. The browser would overwrite a file of the same name, so it writes each under an
//! id, and we name it once it is whole.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::events::Event;

#[derive(Default)]
pub struct Downloads {
    /// `None` while recording, when the browser deals with them as it always does.
    pub folder: Option<PathBuf>,
    /// The names that their sites have suggested, by id.
    under_way: HashMap<String, String>,
    pub done: usize,
}

impl Downloads {
    pub fn apply(&mut self, event: &Event) {
        let Some(folder) = &self.folder else { return };
        match event {
            Event::DownloadBegan { guid, suggested_filename } => {
                self.under_way.insert(guid.clone(), suggested_filename.clone());
            }
            Event::DownloadProgress { guid, state } if state == "completed" => {
                if let Some(name) = self.under_way.remove(guid) {
                    // If it can't be renamed it is there all the same, under its id.
                    let _ = fs_err::rename(folder.join(guid), free_path(folder, Path::new(&name)));
                    self.done += 1;
                }
            }
            _ => {}
        }
    }
}

/// `report.csv`, or else `report (1).csv` and so on.
fn free_path(folder: &Path, name: &Path) -> PathBuf {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let extension = name.extension().map(|extension| format!(".{}", extension.to_string_lossy())).unwrap_or_default();
    let names =
        std::iter::once(format!("{stem}{extension}")).chain((1..).map(|count| format!("{stem} ({count}){extension}")));
    names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
