//! What a check of a session found, and how that is put to scripts, people and agents.

use std::path::PathBuf;

use serde::Deserialize;
use wb_cli::table::count;
use wb_core::{
    Check, Grade, LineRange, MessageId, Observed, Reason, Result, Scheme, SessionId, SourceRef, UncheckedSource,
    Validity,
};
use wb_store::Config;

/// How many files the notice for people names, and the note for an agent.
const NAMED_IN_NOTICE: usize = 3;
const NAMED_IN_NOTE: usize = 50;
const RANGES_NAMED: usize = 5;

#[derive(Clone, Debug)]
pub struct SessionCheck {
    pub session: SessionId,
    /// The tree in which its files were looked for.
    pub root: PathBuf,
    /// `root` is the session's own folder, which is not on this machine.
    pub is_tree_missing: bool,
    /// What a command showed it can't be compared, and need not name a file.
    pub has_run_commands: bool,
    /// The one that it used last comes first.
    pub files: Vec<ReliedFile>,
}

/// A file that a session read or wrote.
#[derive(Clone, Debug)]
pub struct ReliedFile {
    /// From the root, or absolute if it lies outside.
    pub path: PathBuf,
    pub edited: bool,
    /// The last call that concerned it.
    pub last_seen: MessageId,
    pub state: FileState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileState {
    /// As much of it as the session saw is the same.
    Unchanged,
    Changed {
        /// Unified hunks, from what the session saw to what is there.
        diff: String,
        /// The present lines that differ.
        lines: Vec<LineRange>,
    },
    Gone,
    /// It can't be compared, for this reason.
    Unchecked(&'static str),
}

impl FileState {
    pub fn has_changed(&self) -> bool {
        matches!(self, Self::Changed { .. } | Self::Gone)
    }
}

impl ReliedFile {
    pub fn has_changed(&self) -> bool {
        self.state.has_changed()
    }

    pub fn source_ref(&self) -> SourceRef {
        SourceRef::new(Scheme::File, self.path.as_os_str().as_encoded_bytes())
    }

    /// `None` unless it has changed.
    pub fn reason(&self) -> Option<Reason> {
        let verb = if self.edited { "wrote" } else { "read" };
        let (validity, message) = match &self.state {
            FileState::Gone => (Validity::Invalid, format!("gone since the session {verb} it")),
            FileState::Changed { lines, .. } => {
                let mut ranges: Vec<String> = lines.iter().take(RANGES_NAMED).map(LineRange::to_string).collect();
                ranges.extend((lines.len() > RANGES_NAMED).then(|| "…".to_owned()));
                let place = if ranges.is_empty() { String::new() } else { format!(", at {}", ranges.join(", ")) };
                (Validity::Stale, format!("changed since the session {verb} it{place}"))
            }
            FileState::Unchanged | FileState::Unchecked(_) => return None,
        };
        Some(Reason::new(&self.source_ref(), validity, message))
    }
}

impl SessionCheck {
    pub fn changed(&self) -> impl Iterator<Item = &ReliedFile> {
        self.files.iter().filter(|file| file.has_changed())
    }

    pub fn to_record(&self) -> Check {
        let mut reasons: Vec<Reason> = self.files.iter().filter_map(ReliedFile::reason).collect();
        if self.is_tree_missing {
            let message = format!("its folder {} is not on this machine; name a clone with -C", self.root.display());
            reasons.push(Reason::new(&self.session.source_ref(), Validity::Invalid, message));
        }
        let has_compared = self.files.iter().any(|file| !matches!(file.state, FileState::Unchecked(_)));
        let is_unchecked = !has_compared && !self.is_tree_missing;
        if is_unchecked && (self.has_run_commands || !self.files.is_empty()) {
            let message = "nothing that it saw can be compared";
            reasons.push(Reason::new(&self.session.source_ref(), Validity::Invalid, message));
        }
        let mut check = Check::new(self.session.to_string(), reasons, wb_store::now());
        for file in &self.files {
            if let FileState::Unchecked(why) = file.state {
                check.unchecked.push(UncheckedSource { source_ref: file.source_ref(), message: why.to_owned() });
            }
        }
        if is_unchecked {
            check.observed = Observed::process(Grade::Unknown, check.observed.source_ref, check.observed.observed_at);
        }
        check
    }

    /// One line for people. `None` if no file is known to have changed.
    pub fn notice(&self) -> Option<String> {
        self.notice_naming(&self.session.to_string())
    }

    pub(crate) fn notice_naming(&self, session: &str) -> Option<String> {
        let total = self.changed().count();
        let mut names: Vec<_> =
            self.changed().take(NAMED_IN_NOTICE).map(|file| file.path.display().to_string()).collect();
        names.extend((total > NAMED_IN_NOTICE).then(|| "…".to_owned()));
        let (files, them) = (count(total, "file"), if total == 1 { "it" } else { "them" });
        (total > 0).then(|| {
            format!("{files} changed since the session saw {them}: {} (wb-history check {session})", names.join(", "))
        })
    }

    /// What the session's agent is told when it is resumed. It holds names and line numbers, and none of the files' text.
    pub fn note_for_agent(&self) -> Option<String> {
        let line_of = |file: &ReliedFile| Some(format!("- {}: {}", file.path.display(), file.reason()?.message));
        let mut lines: Vec<String> = self.changed().take(NAMED_IN_NOTE).filter_map(line_of).collect();
        let more = self.changed().count() - lines.len();
        lines.extend((more > 0).then(|| format!("- and {}", count(more, "more file"))));
        (!lines.is_empty()).then(|| {
            format!(
                "These files differ from what this session saw. Read them again before relying on them.\n{}",
                lines.join("\n")
            )
        })
    }
}

/// Whether the user wants a resumed agent to get [`SessionCheck::note_for_agent`].
pub fn tells_resumed_agent(config: &Config) -> Result<bool> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Settings {
        tell_changes: bool,
    }
    Ok(config.section::<Settings>("history")?.tell_changes)
}
