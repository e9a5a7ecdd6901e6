use std::fmt;

use wb_cli::table::count;
use wb_core::SourceRef;
use wb_core::text::NotText;

use super::listed;
use crate::render::title_of;

/// Something that the user should know, and that did not stop the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A source is no longer what it was when it was selected, and was taken as it is now.
    Changed(SourceRef),
    /// Lines were edited, so their new place is a guess.
    Guessed {
        was: SourceRef,
        now: SourceRef,
    },
    /// These items became references to fit the budget.
    Trimmed(Vec<String>),
    /// A file in a folder could not be read as text, and became a reference.
    Undecodable(SourceRef, NotText),
    /// A glob matched these, which are not regular files.
    Skipped(Vec<String>),
    /// A committed `.ignore` file leaves out these tracked files and folders.
    Withheld(Vec<String>),
    /// A line of a file list names no file.
    NotListed(String),
    /// These names in a file list could start at the current folder or at the root. The former was taken.
    Ambiguous(Vec<String>),
    /// So many images were left out of this item.
    ImagesLeftOut(String, usize),
    Pruned(SourceRef),
    Redacted(String),
    SecretsAllowed(String),
    /// Values that only their labels mark as secrets.
    LikelySecrets(String),
    /// These sources can't be checked in another clone.
    NotLocked(usize),
    EmptyLock,
    /// This packet was frozen anew along with its lock file.
    RefreshedWithLock(String),
    /// This packet could not be, for this reason.
    NotRefreshedWithLock(String, String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(source) => {
                write!(f, "{} has changed since it was selected, and is taken as it is now", title_of(source))
            }
            Self::Guessed { was, now } => {
                let was = title_of(was);
                let now = title_of(now);
                write!(f, "{was} was edited; taking {now}, so see that these are the lines you mean")
            }
            Self::Trimmed(titles) => {
                write!(f, "the budget leaves only a reference to {}: {}", count(titles.len(), "item"), listed(titles))
            }
            Self::Undecodable(source, why) => write!(f, "{} is only a reference: {why}", title_of(source)),
            Self::Skipped(names) => write!(f, "passed over what is not a regular file: {}", listed(names)),
            Self::Withheld(names) => {
                write!(f, "left out, and so never checked, because a .ignore file says so: {}", listed(names))
            }
            Self::NotListed(name) => write!(f, "passed over {name}, which is not a file"),
            Self::Ambiguous(names) => write!(
                f,
                "took {} from this folder, though the list may mean the project's root; \
                 for `git diff --name-only`, add --relative or run it at the root",
                listed(names)
            ),
            Self::ImagesLeftOut(title, images) => write!(f, "left out {} in {title}", count(*images, "image")),
            Self::Pruned(source) => write!(f, "left out {}, which is gone", title_of(source)),
            Self::Redacted(title) => write!(f, "masked a secret in {title}"),
            Self::SecretsAllowed(places) => write!(f, "the packet holds secrets: {places}"),
            Self::RefreshedWithLock(title) => {
                write!(f, "also froze {title}, as the lock file was made with that packet")
            }
            Self::NotRefreshedWithLock(title, why) => {
                write!(f, "the lock file's packet {title} is not refreshed: {why}")
            }
            Self::LikelySecrets(places) => write!(f, "the packet may hold secrets, which --redact masks: {places}"),
            Self::EmptyLock => f.write_str("the lock file names no file of the repository, so it can never go stale"),
            Self::NotLocked(items) => {
                write!(f, "the lock file leaves out {} that another clone can't check", count(*items, "item"))
            }
        }
    }
}
