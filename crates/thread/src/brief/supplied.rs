//! An episode and a brief that somebody wrote into files.

use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Result};
use wb_store::read;

use super::plan::{Page, Proposal, Revision, Update};
use crate::digest::Digest;
use crate::session::Session;
use crate::thread::PROSE_LIMIT;
use crate::{Slug, Workspace};

#[derive(Clone, Debug)]
pub struct Supplied {
    /// The primary thread, if none is given.
    pub thread: Option<Slug>,
    /// The digest stands in for a missing episode.
    pub episode: Option<PathBuf>,
    pub brief: Option<PathBuf>,
    /// The start of the fingerprint of the BRIEF.md that `brief` was written from, or `none`. Without it, that is
    /// taken to be the one that the session last saw.
    pub base: Option<String>,
}

impl Supplied {
    pub(super) fn proposal(&self, workspace: &Workspace, session: &Session) -> Result<Proposal> {
        let thread = self.thread.clone().or_else(|| session.state.primary.clone());
        let thread = thread.ok_or_else(|| {
            Error::new(ErrorCode::Usage, "the session has no primary thread").with_hint("give --thread")
        })?;
        let digest = Digest::of(workspace, session)?;
        let episode = match self.episode.as_deref().map(page_text).transpose()? {
            None => Page { title: digest.title(session), body: digest.body(workspace, session) },
            Some(text) => titled_page(&text).unwrap_or_else(|| Page { title: digest.title(session), body: text }),
        };
        let present = workspace.read_thread(&thread).brief_fingerprint();
        let base_is_the_present_brief = self.base.as_deref().is_some_and(|base| match present {
            Some(present) => base.len() >= 4 && present.hex().starts_with(base.trim_start_matches("sha256:")),
            None => base == "none",
        });
        let base = if base_is_the_present_brief {
            present
        } else {
            session.state.briefs.get(&thread).copied().unwrap_or(present)
        };
        let revision = self.brief.as_deref().map(page_text).transpose()?.map(|text| Revision { text, base });
        Ok(Proposal { updates: vec![Update { thread, episode, revision }], inbox: Vec::new() })
    }
}

/// The page that a text makes if it begins with a `# ` heading.
fn titled_page(text: &str) -> Option<Page> {
    let rest = text.trim_start().strip_prefix("# ")?;
    let (title, body) = rest.split_once('\n').unwrap_or((rest, ""));
    (!title.trim().is_empty()).then(|| Page { title: title.trim().to_owned(), body: body.to_owned() })
}

fn page_text(file: &Path) -> Result<String> {
    let text = read::text(file, PROSE_LIMIT)?;
    if text.trim().is_empty() {
        return Err(Error::new(ErrorCode::EmptyFile, format!("{} is empty", file.display()))
            .with_hint("write the text, and save it"));
    }
    Ok(text)
}
