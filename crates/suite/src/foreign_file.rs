//! A file that people and other programs edit too: where it really is, and how it was saved.

use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Result, text};

use crate::transaction::{Change, Content};

const BOM: &str = "\u{feff}";

/// As many links in a row as Linux follows.
const LINK_LIMIT: usize = 40;

#[derive(Debug)]
pub struct ForeignFile {
    /// The name that the harness knows it by.
    pub path: PathBuf,
    real_path: PathBuf,
    content: Content,
    /// With no BOM and LF endings. Empty if there is no file.
    pub text: String,
}

impl ForeignFile {
    pub fn read(path: &Path) -> Result<Self> {
        let real_path = resolve(path, LINK_LIMIT)?;
        let content = Content::at(&real_path)?;
        let bytes = content.bytes().unwrap_or_default();
        let text = text::decode(bytes.to_vec()).map_err(|cause| Error::from(cause).within(path.display()))?;
        if std::str::from_utf8(bytes).is_err() || bytes.contains(&0) {
            let error = Error::new(ErrorCode::BadEncoding, "it is UTF-16, and only UTF-8 can be edited");
            return Err(error.within(path.display()).with_hint("save it as UTF-8, then run the command again"));
        }
        Ok(Self { path: path.to_owned(), real_path, content, text })
    }

    pub fn exists(&self) -> bool {
        self.content != Content::Absent
    }

    /// The change that gives it this text, with the BOM and line endings that it has. `None` deletes it.
    pub fn change(&self, text: Option<&str>) -> Change {
        let old = String::from_utf8_lossy(self.content.bytes().unwrap_or_default());
        let after = match text {
            None => Content::Absent,
            Some(text) if text == self.text => self.content.clone(),
            Some(text) => {
                let text = if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() };
                self.content.replaced_by(format!("{}{text}", if old.starts_with(BOM) { BOM } else { "" }))
            }
        };
        Change { path: self.real_path.clone(), before: self.content.clone(), after }
    }

    /// Refuses a file that its owner made read-only, and one that is reached through a link below `top`.
    pub fn require_writable(&self, top: &Path, follow_symlinks: bool) -> Result<()> {
        let mut below_top = self.path.ancestors().take_while(|path| *path != top);
        if !follow_symlinks && let Some(link) = below_top.find(|path| path.is_symlink()) {
            let message = format!("{} is a symlink to {}", link.display(), resolve(link, LINK_LIMIT)?.display());
            return Err(Error::refused(ErrorCode::Symlink, message).with_hint("pass --follow-symlinks to write there"));
        }
        if matches!(self.content, Content::File { mode, .. } if mode & 0o200 == 0) {
            return Err(Error::refused(
                ErrorCode::ReadOnlySettings,
                format!("{} is read-only", self.real_path.display()),
            )
            .with_hint("make it writable, or add the entries by hand as doc/setup.md shows"));
        }
        Ok(())
    }
}

/// Like `canonicalize`, but the end of the path need not exist, and a link may dangle.
fn resolve(path: &Path, links_left: usize) -> Result<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(path.to_owned()) };
    let folder = resolve(folder, links_left)?;
    match (folder.join(name).read_link(), links_left.checked_sub(1)) {
        (Err(_), _) => Ok(folder.join(name)),
        (Ok(target), Some(left)) => resolve(&folder.join(target), left),
        (Ok(_), None) => Err(Error::new(ErrorCode::Symlink, format!("{} is a loop of symlinks", path.display()))
            .with_hint("mend the link, then run the command again")),
    }
}
