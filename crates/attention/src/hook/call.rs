//! What we need to know of a tool call, from its input.

use std::path::{Path, PathBuf};

use wb_core::{Fingerprint, RecordPath};
use wb_harness::hook::{Dialect, HookCall, ToolUse};
use wb_harness::tool::{Action, ToolCall};

#[derive(Debug)]
pub struct Call<'a> {
    dialect: &'a Dialect,
    hook: &'a HookCall,
    pub tool: &'a ToolUse,
    typed: ToolCall,
}

impl<'a> Call<'a> {
    pub fn new(dialect: &'a Dialect, hook: &'a HookCall, tool: &'a ToolUse) -> Self {
        Self { dialect, hook, tool, typed: tool.typed() }
    }

    /// The same in every hook about this call. A permission request has no call id, and the rest of the input differs
    /// from hook to hook: Codex adds its reason, and Claude Code the user's answers.
    pub fn request_name(&self) -> String {
        let agent = self.hook.agent.as_deref().unwrap_or_default();
        let subject = match self.typed.subject() {
            // Nothing else tells two calls of one MCP tool apart.
            None if self.dialect.mcp.is_mcp(self.tool) => &self.arguments(),
            subject => subject.unwrap_or_default(),
        };
        Fingerprint::of_bytes(format!("{agent}\n{}\n{subject}", self.tool.name).as_bytes()).short()
    }

    /// What the call asks the user, if it is a question.
    pub fn question(&self) -> Option<String> {
        let Action::Ask { questions, .. } = &self.typed.action else { return None };
        let asked: Vec<_> = questions.iter().map(|question| question.text.as_str()).collect();
        Some(if asked.is_empty() { "it has a question".to_owned() } else { asked.join(" ") })
    }

    /// `Bash: cargo publish`. The content of a file or a patch is left out.
    pub fn describe(&self) -> String {
        match (self.typed.edited_paths().collect::<Vec<_>>(), self.typed.subject()) {
            (paths, _) if !paths.is_empty() => format!("{}: {}", self.tool.name, paths.join(", ")),
            (_, Some(subject)) => format!("{}: {subject}", self.tool.name),
            (_, None) => self.tool.name.clone(),
        }
    }

    /// The files that an editing tool names, as absolute paths. What a shell command writes can't be known.
    pub fn edited_paths(&self) -> Vec<RecordPath> {
        let cwd = Path::new(self.hook.cwd.as_deref().unwrap_or("/"));
        let absolute = |path| RecordPath::lossy(cwd.join(path).components().collect::<PathBuf>());
        self.typed.edited_paths().map(absolute).collect()
    }

    /// Without what wb-phone never stores: its hook's token, and typed text, which a hash would give away if it is a PIN.
    fn arguments(&self) -> String {
        let is_phone_call = self.dialect.mcp.our_call(self.tool).is_some_and(|call| call.tool.starts_with("phone_"));
        let mut input = self.tool.input.clone();
        if let Some(arguments) = input.as_object_mut().filter(|_| is_phone_call) {
            arguments.retain(|name, _| !["text", "label", "link", "hostContext"].contains(&name.as_str()));
        }
        input.to_string()
    }
}
