//! What we need to know of a tool call, from its input.

use std::path::Path;

use wb_core::{Fingerprint, RecordPath};
use wb_harness::hook::Payload;
use wb_harness::tool::{Action, ToolCall};

#[derive(Debug)]
pub struct Call<'a> {
    pub tool: &'a str,
    payload: &'a Payload,
    call: ToolCall,
}

impl<'a> Call<'a> {
    pub fn of(payload: &'a Payload) -> Self {
        Self { tool: payload.tool_name.as_deref().unwrap_or("a tool"), payload, call: payload.tool_call() }
    }

    /// The same in every hook about this call. A permission request has no call id, and the rest of the input differs
    /// from hook to hook: Codex adds its reason, and Claude Code the user's answers.
    pub fn name(&self) -> String {
        let agent = self.payload.agent_id.as_deref().unwrap_or_default();
        let subject = match self.call.subject() {
            // Nothing else tells two calls of one MCP tool apart.
            None if self.tool.starts_with("mcp__") => &self.arguments(),
            subject => subject.unwrap_or_default(),
        };
        Fingerprint::of_bytes(format!("{agent}\n{}\n{subject}", self.tool).as_bytes()).short()
    }

    pub fn asks_user(&self) -> bool {
        matches!(self.call.action, Action::Ask { waits: true, .. })
    }

    pub fn questions(&self) -> String {
        let questions = if let Action::Ask { questions, .. } = &self.call.action { questions.as_slice() } else { &[] };
        let asked: Vec<_> = questions.iter().map(|question| question.text.as_str()).collect();
        if asked.is_empty() { "it has a question".to_owned() } else { asked.join(" ") }
    }

    /// `Bash: cargo publish`. The content of a file or a patch is left out.
    pub fn describe(&self) -> String {
        match (self.call.edited_paths().collect::<Vec<_>>(), self.call.subject()) {
            (paths, _) if !paths.is_empty() => format!("{}: {}", self.tool, paths.join(", ")),
            (_, Some(subject)) => format!("{}: {subject}", self.tool),
            (_, None) => self.tool.to_owned(),
        }
    }

    /// The files that an editing tool wrote, as absolute paths. What a shell command writes can't be known.
    pub fn written_paths(&self) -> Vec<RecordPath> {
        let cwd = Path::new(self.payload.cwd.as_deref().unwrap_or("/"));
        let absolute = |path| RecordPath::lossy(cwd.join(path).components().collect::<std::path::PathBuf>());
        self.call.edited_paths().map(absolute).collect()
    }

    /// Without what wb-phone never stores: its hook's token, and typed text, which a hash would give away if it is a PIN.
    fn arguments(&self) -> String {
        let mut input = self.payload.tool_input.clone();
        if let Some(arguments) = input.as_object_mut().filter(|_| self.tool.starts_with("mcp__wb__phone_")) {
            arguments.retain(|name, _| name != "text" && name != "hostContext");
        }
        input.to_string()
    }
}
