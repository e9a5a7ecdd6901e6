use std::sync::Arc;

use wb_core::text::NotText;
use wb_core::{Error, ErrorCode, Exit, Fingerprint, Reason, Scheme, SourceRef};
use wb_store::{Config, Places};

use crate::cache::InTree;
use crate::{Project, ReadCache, Wanted, file, git, overlay};

/// What a sourceRef names, now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    /// The ref, with a line range moved to where its text now lies.
    pub source_ref: SourceRef,
    pub body: Body,
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// UTF-8 with no BOM and LF endings.
    Text(String),
    /// Only its bytes can be fingerprinted.
    Opaque { bytes: u64, why: NotText },
}

impl Content {
    pub fn of_text(source_ref: SourceRef, text: String) -> Self {
        Self { source_ref, fingerprint: Fingerprint::of_text(&text), body: Body::Text(text) }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Text(text) => Some(text),
            Body::Opaque { .. } => None,
        }
    }
}

/// Why a source can't be read. Each makes whatever depends on it `INVALID`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("it is gone")]
    Gone,
    #[error("it leads outside the project")]
    Outside,
    #[error("the scheme `{0}:` is unknown")]
    UnknownScheme(String),
    #[error("it can't be read: {0}")]
    Unreadable(String),
}

impl Unavailable {
    /// As the error of a command that needed the source.
    pub fn into_error(self, source: &SourceRef) -> Error {
        let (code, exit, hint) = match self {
            Self::Outside => (ErrorCode::OutsideProject, Exit::No, "pass --outside if you mean it"),
            _ => (ErrorCode::SourceUnavailable, Exit::Invalid, "make the record again, or leave it out"),
        };
        Error::new(code, self).within(source).with_exit(exit).with_hint(hint)
    }
}

impl From<Error> for Unavailable {
    fn from(error: Error) -> Self {
        if error.code == ErrorCode::NotFound { Self::Gone } else { Self::Unreadable(error.message) }
    }
}

impl From<std::io::Error> for Unavailable {
    fn from(error: std::io::Error) -> Self {
        Error::from(error).into()
    }
}

/// Reads and checks sourceRefs for one tree.
#[derive(Clone, Debug)]
pub struct Resolver<'a> {
    pub places: &'a Places,
    pub config: &'a Config,
    pub project: Project,
    /// This user allowed files outside the project.
    pub outside: bool,
    /// Without one, every call reads its sources anew.
    pub shared_cache: Option<Arc<ReadCache>>,
}

impl<'a> Resolver<'a> {
    pub fn new(places: &'a Places, config: &'a Config, project: Project) -> Self {
        Self { places, config, project, outside: false, shared_cache: None }
    }

    /// From here on, this resolver and its clones read each source once.
    #[must_use]
    pub fn caching(self) -> Self {
        Self { shared_cache: Some(Arc::default()), ..self }
    }

    pub(crate) fn cache(&self) -> Arc<ReadCache> {
        self.shared_cache.clone().unwrap_or_default()
    }

    pub(crate) fn in_this_tree<K>(&self, key: K) -> InTree<K> {
        InTree { root: self.project.root().to_owned(), outside: self.outside, key }
    }

    /// What a ref names now. Where it could mean several texts, as a line range can, one that has the `expected`
    /// fingerprint is preferred.
    pub fn read(&self, source: &SourceRef, expected: Option<Fingerprint>) -> Result<Content, Unavailable> {
        self.read_wanted(&Wanted { source, expected, probe: None })
    }

    /// Like [`Self::read`], and quicker for lines that have moved or changed.
    pub fn read_wanted(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let Wanted { source, expected, .. } = *wanted;
        match source.scheme() {
            Some(Scheme::File) => self.read_file(wanted),
            Some(Scheme::Glob) => self.list(source).map(|listing| listing.content()),
            Some(Scheme::State) => self.read_state(source, expected),
            Some(Scheme::Git) => git::read(&self.project, source),
            Some(Scheme::Overlay) => overlay::read(self, source, expected),
            Some(Scheme::History) => self.read_each(&[*wanted], |_, read| read).remove(0),
            Some(scheme) if scheme.stands_alone() => {
                Err(Unavailable::Unreadable("its text is only in its record".into()))
            }
            _ => Err(Unavailable::UnknownScheme(source.scheme_name().to_owned())),
        }
    }

    /// `state:threads/…` lies in the thread workspace, which the user may keep outside the state folder.
    fn read_state(&self, source: &SourceRef, expected: Option<Fingerprint>) -> Result<Content, Unavailable> {
        let Some(below) = source.as_str().strip_prefix("state:threads/") else {
            return file::read(&self.places.state.canonicalize()?, source, expected, false);
        };
        let below = format!("state:{below}").parse()?;
        let content = file::read(&self.places.threads.canonicalize()?, &below, expected, false)?;
        let source_ref = content.source_ref.fragment().map_or_else(|| source.clone(), |at| source.with_fragment(at));
        Ok(Content { source_ref, ..content })
    }

    /// Compares a source with the fingerprint that it had. `None` if it is current.
    pub fn check(&self, source: &SourceRef, expected: Fingerprint) -> Option<Reason> {
        if source.stands_alone() {
            return None;
        }
        Wanted { source, expected: Some(expected), probe: None }.judge(self.read(source, Some(expected)))
    }
}
