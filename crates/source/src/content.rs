//! What reading a source gives: its content, or why there is none.

use wb_core::text::NotText;
use wb_core::{Error, ErrorCode, Exit, Fingerprint, LineRange, Observed, SourceRef, Time, Validity};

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
    #[error("files have changed since the command began")]
    TreeChanged,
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
        if matches!(self, Self::LinesLost(_) | Self::TreeChanged) { Validity::Stale } else { Validity::Invalid }
    }

    /// As the error of a command that needed the source.
    pub fn into_error(self, source: &SourceRef) -> Error {
        let (code, exit, hint) = match self {
            Self::LinesLost(_) => (ErrorCode::SourceChanged, Exit::No, "make the record again"),
            Self::TreeChanged => (ErrorCode::SourceChanged, Exit::No, "run the command again"),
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
