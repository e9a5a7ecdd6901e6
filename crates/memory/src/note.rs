use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Record, RecordPath, Result, Scheme, SourceRef, Time, is_false};

use crate::Evidence;
use crate::spelling::{folded, one_line};

/// The characters of a statement. A fact is a sentence or two: longer text belongs in its evidence.
pub const STATEMENT_LIMIT: usize = 2000;

wb_core::name!(
    /// Names a fact or a note: twelve hexadecimal digits, which are safe as a file name.
    Id,
    check_id,
    { "pattern": "^[0-9a-f]{12}$" }
);

fn check_id(text: &str) -> Result<()> {
    if text.len() == 12 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::BadId, format!("`{text}` is not twelve hexadecimal digits")))
}

impl Id {
    pub(crate) fn of(content: &str) -> Self {
        Self(Fingerprint::of_bytes(content.as_bytes()).short().into())
    }

    /// The same for all spellings of one statement. A stored fact's id is found with `fact_ids::FactIds`.
    pub(crate) fn of_statement(statement: &str) -> Self {
        Self::of(&folded(statement))
    }

    /// A fact's plain file, relative to the state folder.
    pub(crate) fn file(&self) -> String {
        format!("memory/facts/{self}.md")
    }

    pub(crate) fn source_ref(&self) -> SourceRef {
        SourceRef::new(Scheme::State, self.file())
    }

    /// The fact whose file a ref names.
    pub(crate) fn cited_by(source: &SourceRef) -> Option<Self> {
        source.without_fragment().as_str().strip_prefix("state:memory/facts/")?.strip_suffix(".md")?.parse().ok()
    }
}

wb_core::string_enum! {
    #[derive(Default)]
    pub enum Kind {
        /// Something that holds.
        #[default]
        Fact = "fact",
        /// Something that happened.
        Event = "event",
    }
}

/// What may be said beside a statement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub participants: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub happened_start: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub happened_end: Option<Time>,
    /// The projects that it is tied to, each by its main worktree. With none it holds everywhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<RecordPath>,
}

impl Details {
    /// Adds what a later note says.
    pub(crate) fn absorb(&mut self, later: &Self) {
        for (known, said) in [(&mut self.tags, &later.tags), (&mut self.participants, &later.participants)] {
            for word in said {
                if !known.contains(word) {
                    known.push(word.clone());
                }
            }
        }
        for project in &later.projects {
            if !self.projects.contains(project) {
                self.projects.push(project.clone());
            }
        }
        self.happened_start = later.happened_start.or(self.happened_start);
        self.happened_end = later.happened_end.or(self.happened_end);
    }
}

/// One thing that the user said, and what it rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub id: Id,
    pub kind: Kind,
    pub statement: String,
    /// The fact that it belongs to. It is stored, so that `wb purge` changing the statement breaks no relation or pin.
    pub fact: Id,
    pub time: Time,
    /// It was typed into a conversation as a `[memory …]` marker, which is its evidence.
    #[serde(default, skip_serializing_if = "is_false")]
    pub marker: bool,
    /// Facts, by their ids.
    pub supersedes: Vec<Id>,
    pub conflicts: Vec<Id>,
    #[serde(flatten)]
    pub details: Details,
    pub evidence: Vec<Evidence>,
}

impl Record for Note {
    const TYPE: &'static str = "memory.note";
}

/// A statement as it is stored: on one line, and neither empty nor too long.
pub fn statement(words: &str) -> Result<String> {
    let line = one_line(words);
    if line.is_empty() {
        return Err(Error::new(ErrorCode::Usage, "the statement is empty").with_hint("say what holds, in a sentence"));
    }
    if line.chars().count() > STATEMENT_LIMIT {
        return Err(Error::new(ErrorCode::TooLarge, format!("a statement has at most {STATEMENT_LIMIT} characters"))
            .with_hint("state it briefly, and pipe the long text in as its evidence"));
    }
    Ok(line)
}
