//! One module for each harness.

mod antigravity;
mod claude;
mod cline;
mod codex;
pub(super) mod content;
mod copilot;
mod cursor;
mod deepseek;
mod editing;
mod gemini;
mod hermes;
mod hosted;
mod kimi;
mod kiro;
mod openclaw;
mod opencode;
mod pi;
mod qwen;
mod vscode;
mod workbuddy;
mod zed;

use std::io::{self, Read};
use std::path::Path;

use wb_core::Harness;

use self::hosted::{Host, Hosted};
use super::json::Json;
use super::sink::Sink;
use super::stores::SessionCopy;
use super::{Found, Root, Transcript};

pub const ANTIGRAVITY: &dyn Format = &antigravity::Antigravity;
pub const CLAUDE: &dyn Format = &claude::Claude;
pub const CLAUDE_IN_COWORK: &dyn Format = &Hosted { format: CLAUDE, host: Host::Cowork };
pub const CLAUDE_IN_XCODE: &dyn Format = &Hosted { format: CLAUDE, host: Host::Xcode };
pub const CLINE: &dyn Format = &cline::Cline;
pub const CLINE_TASKS: &dyn Format = &cline::Tasks { harness: &Harness::CLINE, store: Some("tasks") };
pub const CODEX: &dyn Format = &codex::Codex;
pub const CODEX_IN_XCODE: &dyn Format = &Hosted { format: CODEX, host: Host::Xcode };
pub const COPILOT: &dyn Format = &copilot::Copilot;
pub const COPILOT_CHAT: &dyn Format = &vscode::VsCode;
pub const COPILOT_IN_VS_CODE: &dyn Format = &Hosted { format: COPILOT, host: Host::VsCode };
pub const CURSOR: &dyn Format = &cursor::Cursor;
pub const CURSOR_CLI: &dyn Format = &cursor::CursorCli;
pub const CURSOR_EDITOR: &dyn Format = &cursor::CursorEditor;
pub const DEEPSEEK: &dyn Format = &deepseek::DeepSeek;
pub const GEMINI: &dyn Format = &gemini::Gemini;
pub const HERMES: &dyn Format = &hermes::Hermes;
pub const KILO: &dyn Format = &opencode::OpenCode(&Harness::KILO);
pub const KILO_TASKS: &dyn Format = &cline::Tasks { harness: &Harness::KILO, store: Some("tasks") };
pub const KIMI: &dyn Format = &kimi::Kimi;
pub const KIRO: &dyn Format = &kiro::Kiro::Cli;
pub const KIRO_EDITOR: &dyn Format = &kiro::Kiro::Editor;
pub const KIRO_OLDER_CLI: &dyn Format = &kiro::Kiro::OlderCli;
pub const KIRO_OLDER_EDITOR: &dyn Format = &kiro::Kiro::OlderEditor;
pub const OPENCLAW: &dyn Format = &openclaw::OpenClaw;
pub const OPENCODE: &dyn Format = &opencode::OpenCode(&Harness::OPENCODE);
pub const PI: &dyn Format = &pi::Pi;
pub const QWEN: &dyn Format = &qwen::Qwen;
pub const QWEN_EARLY: &dyn Format = &qwen::EarlyQwen;
pub const ROO: &dyn Format = &cline::Tasks { harness: &Harness::ROO, store: None };
pub const WORKBUDDY: &dyn Format = &workbuddy::WorkBuddy(None);
pub const WORKBUDDY_AI: &dyn Format = &workbuddy::WorkBuddy(Some("ai"));
pub const ZED: &dyn Format = &zed::Zed;

/// How one harness stores its sessions.
#[expect(private_interfaces, reason = "readers are an internal matter, which also keeps other crates from adding one")]
pub trait Format: std::fmt::Debug + Sync {
    fn harness(&self) -> Harness;

    /// A word for the store, if it is one of the harness's [further stores](crate::Transcripts::further_stores). Archived
    /// copies are filed under it, so it can't change.
    fn store(&self) -> Option<&'static str> {
        None
    }

    /// Adds the transcripts under one root.
    fn discover(&self, root: &Root, found: &mut Found);

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader>;

    /// Text that is in the name of every transcript that [`Self::is_named_for`] this session.
    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        native_id
    }

    /// Whether a transcript's name suggests that it holds this session. Reading it then decides.
    fn is_named_for(&self, transcript: &Transcript, native_id: &str) -> bool {
        transcript.name.to_string_lossy().contains(native_id)
    }

    /// The session id inside a transcript whose name does not give it. `None` where the name is enough.
    fn id_in_header(&self, _: &Transcript) -> Option<String> {
        None
    }

    /// Whether a transcript's name says that its session worked in this folder. It is asked where the records don't say.
    fn is_filed_under(&self, _name: &Path, _folder: &Path) -> bool {
        false
    }

    /// The transcripts of a session's subagents, where they can be found without reading any other.
    fn subagent_files(&self, _: &Transcript) -> Vec<Transcript> {
        Vec::new()
    }

    /// Which session a transcript is a copy of, for a harness that writes one session to several stores.
    fn session_copy(&self, _: &Transcript) -> Option<SessionCopy> {
        None
    }

    /// One session as JSONL, where no one file is its transcript. Only needed if `discover` sets [`Transcript::part`].
    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        Err(io::Error::other(format!("{} is not a database of sessions", transcript.path.display())))
    }

    /// The names that the user gave sessions, where they are kept apart from the transcripts: native id, then name.
    fn names(&self, _: &Root) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The words that choose the profile which a transcript with this name is in, for the command that resumes it.
    fn profile_arguments(&self, _name: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Other files that the text of a transcript's messages comes from, each with its name below the root.
    fn side_files(&self, _: &Transcript) -> Vec<Transcript> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// JSONL.
    Lines,
    /// One JSON value, given to the reader as one record.
    Document,
    /// Not JSON at all.
    Text,
}

/// See [`Reader::aside`].
pub(super) enum Aside<'a> {
    /// The whole text of a file, as an edit found it.
    FileBefore(Json<'a>),
    /// A copy of a record from the transcript of the subagent that the call started.
    SubagentRecord(Json<'a>),
}

/// Turns the records of one transcript into blocks and facts.
pub(super) trait Reader {
    fn layout(&self) -> Layout {
        Layout::Lines
    }

    /// Called before each run of records, to say what the transcript's name tells.
    fn start(&mut self, _: &mut Sink<'_>) {}

    fn record(&mut self, record: Json<'_>, sink: &mut Sink<'_>);

    /// What a record holds about a tool call that makes no message, with that call's id.
    fn aside<'a>(&self, _: Json<'a>) -> Option<(&'a str, Aside<'a>)> {
        None
    }

    /// Takes a whole transcript whose layout is [`Layout::Text`].
    fn text(&mut self, _: &str, _: &mut Sink<'_>) {}

    /// Called after each run of records. A format whose later records revise earlier ones gives its blocks here.
    fn finish(&mut self, _: &mut Sink<'_>) {}

    /// The state needed to go on with appended records. `None` if the transcript must always be read whole.
    fn save(&self) -> Option<Vec<u8>> {
        Some(Vec::new())
    }

    fn restore(&mut self, _: &[u8]) -> Option<()> {
        Some(())
    }
}

/// Reads the start of a transcript, for formats that name their session in a header.
fn header_id(transcript: &Transcript, id_of: impl Fn(Json<'_>) -> Option<String>) -> Option<String> {
    let mut start = Vec::new();
    // A torn compressed frame fails after it has given the header.
    let _ = transcript.open_at(0).ok()?.take(1 << 20).read_to_end(&mut start);
    id_of(super::json::Parser::default().prefix(&start).ok()?)
}
