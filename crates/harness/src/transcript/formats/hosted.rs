//! A harness that runs inside another program, and writes its usual transcripts in that program's folders.

use std::path::{Path, PathBuf};

use wb_core::Harness;
use wb_store::read::names_in;

use super::editing::workspace_folder;
use super::{Aside, Format, Layout, Reader};
use crate::transcript::export::pick_from_file;
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::Sink;
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct Hosted {
    /// The harness's usual format.
    pub format: &'static dyn Format,
    pub host: Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Claude's desktop application gives each Cowork session a folder with a `.claude` of its own.
    Cowork,
    Xcode,
    /// Copilot's agent logs its events for each window.
    VsCode,
}

/// Starts the name of a Cowork session's folder, and of the file beside it that describes the session.
const COWORK_PREFIX: &str = "local_";

impl Host {
    /// The folders below a root that are laid out as the harness's own root is.
    fn inner_roots(self, root: &Root) -> Vec<PathBuf> {
        match self {
            // The main store reads a folder that the config file names, and the layout is the same.
            Self::Xcode if root.is_configured => Vec::new(),
            Self::Xcode => vec![root.path.clone()],
            Self::Cowork => cowork_sessions(&root.path, 3).iter().map(|it| it.join(".claude/projects")).collect(),
            Self::VsCode => {
                let windows = children(&root.path.join("workspaceStorage"));
                windows.map(|window| window.join("GitHub.copilot-chat/transcripts")).collect()
            }
        }
    }

    /// The host's file that describes a transcript's session.
    fn description_file(self, transcript: &Path) -> Option<PathBuf> {
        match self {
            Self::Xcode => None,
            Self::Cowork => Some(transcript.ancestors().find(|it| is_cowork_session(it))?.with_extension("json")),
            Self::VsCode => Some(transcript.ancestors().nth(3)?.join("workspace.json")),
        }
    }

    fn describe(self, file: &Path, sink: &mut Sink<'_>) {
        if self == Self::VsCode {
            return sink.cwd(file.parent().and_then(workspace_folder).map(Into::into));
        }
        // The transcript's own folder is one that Cowork made, often inside a virtual machine.
        let json = pick_from_file(file, &["title", "userSelectedFolders"]);
        let mut parser = Parser::default();
        let session = parser.whole(&json).unwrap_or(Json::ABSENT);
        session.get("userSelectedFolders").items().for_each(|folder| sink.cwd(folder.text()));
        sink.name_session(session.get("title").string().filter(|title| title != "New session"));
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = folder.to_owned();
    names_in(&folder).unwrap_or_default().into_iter().map(move |name| folder.join(name))
}

fn is_cowork_session(path: &Path) -> bool {
    path.extension().is_none() && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(COWORK_PREFIX))
}

/// They lie in `<organisation>/<account>`, or in its `agent`. The rest of a session's folder is the user's uploads.
fn cowork_sessions(folder: &Path, levels: usize) -> Vec<PathBuf> {
    let mut sessions = Vec::new();
    for child in children(folder).filter(|child| child.extension().is_none()) {
        if is_cowork_session(&child) {
            sessions.push(child);
        } else if levels > 0 {
            sessions.extend(cowork_sessions(&child, levels - 1));
        }
    }
    sessions
}

impl Format for Hosted {
    fn harness(&self) -> Harness {
        self.format.harness()
    }

    fn store(&self) -> Option<&'static str> {
        Some(match self.host {
            Host::Cowork => "cowork",
            Host::Xcode => "xcode",
            Host::VsCode => "vscode-agent",
        })
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let first = found.transcripts.len();
        for path in self.host.inner_roots(root) {
            self.format.discover(&Root { path, ..root.clone() }, found);
        }
        for transcript in &mut found.transcripts[first..] {
            if let Some(file) = self.host.description_file(&transcript.path) {
                transcript.stamp = transcript.stamp.with_file(&file);
            }
        }
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        let description = self.host.description_file(&transcript.path).filter(|_| !transcript.archived);
        Box::new(HostedReader { inner: self.format.reader(transcript), host: self.host, description })
    }

    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        self.format.part_of_id_in_name(native_id)
    }

    fn is_named_for(&self, transcript: &Transcript, native_id: &str) -> bool {
        self.format.is_named_for(transcript, native_id)
    }

    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        self.format.id_in_header(transcript)
    }

    /// VS Code's own record of the chat has the tools' results too.
    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        (self.host == Host::VsCode).then(|| SessionCopy::by_file_name(transcript, 0)).flatten()
    }

    fn names(&self, root: &Root) -> Vec<(String, String)> {
        if self.host == Host::Xcode && !root.is_configured { self.format.names(root) } else { Vec::new() }
    }

    fn subagent_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        self.format.subagent_files(transcript)
    }

    fn side_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        self.format.side_files(transcript)
    }
}

struct HostedReader {
    inner: Box<dyn Reader>,
    host: Host,
    description: Option<PathBuf>,
}

impl Reader for HostedReader {
    fn layout(&self) -> Layout {
        self.inner.layout()
    }

    fn start(&mut self, sink: &mut Sink<'_>) {
        if let Some(file) = &self.description {
            self.host.describe(file, sink);
        }
        self.inner.start(sink);
    }

    fn record(&mut self, record: Json<'_>, sink: &mut Sink<'_>) {
        self.inner.record(record, sink);
    }

    fn aside<'a>(&self, record: Json<'a>) -> Option<(&'a str, Aside<'a>)> {
        self.inner.aside(record)
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.inner.finish(sink);
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.inner.save()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.inner.restore(saved)
    }
}
