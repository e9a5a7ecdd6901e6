use std::sync::Arc;

use wb_core::text::NotText;
use wb_core::{Error, ErrorCode, Exit, Fingerprint, LineRange, Observed, Scheme, SourceRef, Time, Validity};
use wb_store::{Config, Places};

use crate::cache::InTree;
use crate::{MessageShortcut, Project, ReadCache, Wanted, file, git, noted_facts, overlay};

/// What a sourceRef names, now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    /// The ref, with a line range moved to where its text now lies.
    pub source_ref: SourceRef,
    pub body: Body,
    pub fingerprint: Fingerprint,
    /// Of a range of lines. Whatever cites the range keeps them.
    pub surroundings: Option<String>,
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
        Self { source_ref, fingerprint: Fingerprint::of_text(&text), body: Body::Text(text), surroundings: None }
    }

    /// All that is needed to check it again.
    pub fn observed(&self, at: Time) -> Observed {
        let mut observed = Observed::file(self.source_ref.clone(), at).with_fingerprint(self.fingerprint);
        observed.surroundings.clone_from(&self.surroundings);
        observed
    }

    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Text(text) => Some(text),
            Body::Opaque { .. } => None,
        }
    }
}

/// Why a source can't be read.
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
    /// The file is there, but no lines in it are known to be the cited ones. These ranges have the same text.
    #[error("{}", describe_lost(.0))]
    LinesLost(Vec<LineRange>),
}

fn describe_lost(copies: &[LineRange]) -> String {
    if copies.is_empty() {
        return "these lines are no longer in the file".to_owned();
    }
    let copies: Vec<_> = copies.iter().map(LineRange::to_string).collect();
    format!("the same text is at {}, but that may be another copy of these lines", copies.join(", "))
}

impl Unavailable {
    /// What it makes of whatever depends on the source.
    pub fn validity(&self) -> Validity {
        if matches!(self, Self::LinesLost(_)) { Validity::Stale } else { Validity::Invalid }
    }

    /// As the error of a command that needed the source.
    pub fn into_error(self, source: &SourceRef) -> Error {
        let (code, exit, hint) = match self {
            Self::LinesLost(_) => (ErrorCode::SourceChanged, Exit::No, "make the record again"),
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
    /// Without one, a message is found by reading its whole transcript.
    pub message_shortcut: Option<MessageShortcut>,
    /// The facts whose evidence this resolver is checking, outermost first. Facts may cite each other in a circle.
    pub facts_being_read: Vec<String>,
}

impl<'a> Resolver<'a> {
    pub fn new(places: &'a Places, config: &'a Config, project: Project) -> Self {
        Self {
            places,
            config,
            project,
            outside: false,
            shared_cache: None,
            message_shortcut: None,
            facts_being_read: Vec::new(),
        }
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

    /// What a ref names now.
    pub fn read(&self, source: &SourceRef) -> Result<Content, Unavailable> {
        self.read_wanted(&Wanted::new(source, None))
    }

    /// What a citation names now. Lines are followed to their new place, and of a message's copies the expected one is
    /// preferred.
    pub fn read_wanted(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let source = wanted.source;
        match source.scheme() {
            Some(Scheme::File) => self.read_file(wanted),
            Some(Scheme::Glob) => self.list(source).map(|listing| listing.content()),
            Some(Scheme::State) => self.read_state(wanted),
            Some(Scheme::Git) => git::read(&self.project, source, wanted.expected),
            Some(Scheme::Overlay) => overlay::read(self, wanted),
            Some(Scheme::History) => self.read_each(&[*wanted], |_, read| read).remove(0),
            Some(scheme) if scheme.stands_alone() => {
                Err(Unavailable::Unreadable("its text is only in its record".into()))
            }
            _ => Err(Unavailable::UnknownScheme(source.scheme_name().to_owned())),
        }
    }

    /// `state:threads/…` lies in the thread workspace, which the user may keep outside the state folder.
    fn read_state(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let source = wanted.source;
        let Some(below) = source.as_str().strip_prefix("state:threads/") else {
            let content = file::read_wanted(&self.places.state.canonicalize()?, wanted, false)?;
            return match noted_facts::fact_named_by(source) {
                Some(fact) => self.with_warning(fact, content),
                None => Ok(content),
            };
        };
        let below = format!("state:{below}").parse()?;
        let content =
            file::read_wanted(&self.places.threads.canonicalize()?, &Wanted { source: &below, ..*wanted }, false)?;
        let source_ref = content.source_ref.fragment().map_or_else(|| source.clone(), |at| source.with_fragment(at));
        Ok(Content { source_ref, ..content })
    }
}
