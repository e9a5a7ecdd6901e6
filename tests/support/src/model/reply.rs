use std::path::Path;

use serde_json::{Value, json};

use super::Request;

/// What the model answers to one request.
#[derive(Clone, Debug)]
pub struct Reply {
    pub(super) body: Body,
    pub(super) held: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Blocks(Vec<Block>),
    Error(u16),
}

/// A part of a reply, in terms that fit any harness.
#[derive(Clone, Debug)]
pub(super) enum Block {
    Exact(Output),
    Shell { command: String, asks: bool },
    Write { path: String, content: String },
    Question { text: String, options: Vec<String> },
    Subagent(String),
    Mcp { server: String, tool: String, input: Value },
}

/// A part of a reply, in the terms of the harness that asked.
#[derive(Clone, Debug)]
pub(super) enum Output {
    Text(String),
    /// An `input` that is a string is free text, as Codex's `exec` takes.
    Call {
        namespace: Option<String>,
        name: String,
        input: Value,
    },
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Block::Exact(Output::Text(text.into())).into()
    }

    /// A call of a tool by its exact name.
    pub fn call(name: &str, input: Value) -> Self {
        Block::Exact(call(name, input)).into()
    }

    /// JavaScript for Codex's `exec` tool, through which it calls most others.
    pub fn script(code: &str) -> Self {
        Self::call("exec", code.into())
    }

    /// A call of the harness's shell tool. It runs in the harness's sandbox, if there is one.
    pub fn shell(command: &str) -> Self {
        Block::Shell { command: command.to_owned(), asks: false }.into()
    }

    /// A shell call that needs approval. Claude Code asks only if the command writes.
    pub fn shell_with_approval(command: &str) -> Self {
        Block::Shell { command: command.to_owned(), asks: true }.into()
    }

    /// Creates a file with the harness's editing tool.
    pub fn write(path: impl AsRef<Path>, content: &str) -> Self {
        Block::Write { path: path.as_ref().display().to_string(), content: content.to_owned() }.into()
    }

    /// Asks the user. In code mode, Codex does not wait for the answer.
    pub fn question(text: &str, options: &[&str]) -> Self {
        Block::Question { text: text.to_owned(), options: options.iter().map(ToString::to_string).collect() }.into()
    }

    /// Starts a subagent. Script it with [`Model::when`](super::Model::when) and a word of the prompt.
    pub fn subagent(prompt: &str) -> Self {
        Block::Subagent(prompt.to_owned()).into()
    }

    pub fn mcp(server: &str, tool: &str, input: Value) -> Self {
        Block::Mcp { server: server.to_owned(), tool: tool.to_owned(), input }.into()
    }

    pub fn http_error(status: u16) -> Self {
        Self { body: Body::Error(status), held: false }
    }

    /// No answer comes, unless the test calls [`Model::release`](super::Model::release).
    pub fn hang() -> Self {
        Self::text("Late.").held()
    }

    /// Keeps this reply back until [`Model::release`](super::Model::release).
    #[must_use]
    pub fn held(self) -> Self {
        Self { held: true, ..self }
    }

    /// Both in one message, such as a text and a call.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        let (Body::Blocks(blocks), Body::Blocks(more)) = (&mut self.body, other.body) else {
            panic!("an HTTP error is a whole reply");
        };
        blocks.extend(more);
        self
    }
}

impl From<Block> for Reply {
    fn from(block: Block) -> Self {
        Self { body: Body::Blocks(vec![block]), held: false }
    }
}

fn call(name: &str, input: Value) -> Output {
    Output::Call { namespace: None, name: name.to_owned(), input }
}

impl Block {
    pub(super) fn for_harness(self, request: &Request) -> Output {
        let is_codex = request.format == super::Format::Responses;
        let namespaced = |namespace: String, name: &str, input| Output::Call {
            namespace: Some(namespace),
            name: name.to_owned(),
            input,
        };
        match self {
            Self::Exact(output) => output,
            block if is_codex && request.tool_names().contains(&"exec") => block.in_code_mode(),
            Self::Shell { command, asks } => shell(request, &command, asks),
            Self::Write { path, content } if is_codex => {
                let patch = patch(&path, &content);
                shell(request, &format!("apply_patch <<'EOF'\n{patch}\nEOF"), false)
            }
            Self::Write { path, content } => {
                let name = request.first_tool(&["Write", "write_file", "write"]);
                let key = if request.tool_takes(name, "filePath") { "filePath" } else { "file_path" };
                call(name, json!({key: path, "content": content}))
            }
            Self::Question { text, options } => {
                let options: Vec<_> =
                    options.iter().map(|label| json!({"label": label, "description": label})).collect();
                let (name, key, value) = match is_codex {
                    true => ("request_user_input", "id", json!("choice")),
                    false => ("AskUserQuestion", "multiSelect", json!(false)),
                };
                call(
                    name,
                    json!({"questions": [{"question": text, "header": "Choice", "options": options, key: value}]}),
                )
            }
            Self::Subagent(prompt) if is_codex => {
                namespaced("multi_agent_v1".to_owned(), "spawn_agent", json!({"message": prompt}))
            }
            Self::Subagent(prompt) => {
                call("Agent", json!({"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}))
            }
            Self::Mcp { server, tool, input } if is_codex => namespaced(format!("mcp__{server}"), &tool, input),
            Self::Mcp { server, tool, input } => call(&format!("mcp__{server}__{tool}"), input),
        }
    }

    fn in_code_mode(self) -> Output {
        let script = |tool: &str, input: Value| call("exec", format!("text(await tools.{tool}({input}))").into());
        match self {
            Self::Exact(output) => output,
            Self::Shell { command, asks: false } => script("exec_command", json!({"cmd": command})),
            Self::Shell { command, asks: true } => script(
                "exec_command",
                json!({"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Needs to write."}),
            ),
            Self::Write { path, content } => script("apply_patch", patch(&path, &content).into()),
            Self::Question { text, options } => {
                call("request_user_input_async", json!({"questions": [{"title": text, "options": options}]}))
            }
            Self::Subagent(prompt) => Output::Call {
                namespace: Some("collaboration".to_owned()),
                name: "spawn_agent".to_owned(),
                input: json!({"message": prompt, "task_name": "help", "fork_turns": "none"}),
            },
            Self::Mcp { server, tool, input } => {
                let show = "part.type == 'image' ? image(part) : text(part.text)";
                call(
                    "exec",
                    format!("for (const part of (await tools.mcp__{server}__{tool}({input})).content) {show}").into(),
                )
            }
        }
    }
}

fn patch(path: &str, content: &str) -> String {
    let lines: String = content.lines().map(|line| format!("+{line}\n")).collect();
    format!("*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch")
}

fn shell(request: &Request, command: &str, asks: bool) -> Output {
    let name = request.first_tool(&["Bash", "exec_command", "run_shell_command", "bash"]);
    let (mut input, escalation) = match name {
        "exec_command" => (json!({"cmd": command}), "require_escalated"),
        _ => (json!({"command": command, "description": "Run a command"}), "workspace-write"),
    };
    if asks && request.tool_takes(name, "sandbox_permissions") {
        input["sandbox_permissions"] = escalation.into();
        input["justification"] = "Needs to write.".into();
    }
    call(name, input)
}
