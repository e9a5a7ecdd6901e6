use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Anthropic,
    /// OpenAI's Responses API.
    Responses,
    /// OpenAI's Chat Completions API.
    Chat,
    Gemini,
}

impl Format {
    pub(super) fn of(url: &str) -> Option<Self> {
        match url.split('?').next()? {
            path if path.ends_with("/messages") => Some(Self::Anthropic),
            path if path.ends_with("/responses") => Some(Self::Responses),
            path if path.ends_with("/chat/completions") => Some(Self::Chat),
            path if path.to_lowercase().ends_with("generatecontent") => Some(Self::Gemini),
            _ => None,
        }
    }
}

/// What a harness sent to the model.
#[derive(Clone, Debug)]
pub struct Request {
    pub format: Format,
    pub path: String,
    pub body: Value,
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Request {
    /// Whether any string in the request holds `text`: prompts, tool results and instructions alike.
    pub fn contains(&self, text: &str) -> bool {
        fn holds(value: &Value, text: &str) -> bool {
            match value {
                Value::String(string) => string.contains(text),
                Value::Array(values) => values.iter().any(|value| holds(value, text)),
                Value::Object(members) => members.values().any(|value| holds(value, text)),
                _ => false,
            }
        }
        holds(&self.body, text)
    }

    /// The text blocks of the user's messages, oldest first, with those that the harness put in. A subagent's task counts.
    pub fn user_texts(&self) -> Vec<&str> {
        let messages = self.conversation().iter().filter(|message| message["role"] == "user");
        let blocks = messages.flat_map(|message| match message.get("content").unwrap_or(&message["parts"]) {
            Value::Array(blocks) => blocks.iter().map(|block| &block["text"]).collect(),
            text => vec![text],
        });
        blocks.filter_map(Value::as_str).chain(self.tasks()).collect()
    }

    /// The tasks that Codex has given to the subagent whose request this is.
    fn tasks(&self) -> impl Iterator<Item = &str> {
        let messages = self.conversation().iter().filter(|message| message["type"] == "agent_message");
        let to_subagent = messages.filter(|message| message["author"] == "/root");
        to_subagent
            .flat_map(|message| items(&message["content"]))
            .filter_map(|block| block["encrypted_content"].as_str())
    }

    /// What the tools gave back, oldest first, each as the harness wrote it.
    pub fn tool_results(&self) -> Vec<&Value> {
        let entries = self.conversation().iter();
        let parts =
            entries.flat_map(|entry| [entry].into_iter().chain(items(&entry["content"])).chain(items(&entry["parts"])));
        parts
            .filter_map(|part| match part["type"].as_str() {
                Some("tool_result") => Some(&part["content"]),
                Some("function_call_output" | "custom_tool_call_output") => Some(&part["output"]),
                _ if part["role"] == "tool" => Some(&part["content"]),
                _ => part.get("functionResponse"),
            })
            .collect()
    }

    pub fn tool_names(&self) -> Vec<&str> {
        self.tools().filter_map(|tool| tool["name"].as_str()).collect()
    }

    pub fn is_errand(&self) -> bool {
        // Codex's interface asks for a title beside the first turn, and offers tools even then.
        self.tools().next().is_none() || self.contains("Generate a concise, single-line task title")
    }

    fn conversation(&self) -> &[Value] {
        items(match self.format {
            Format::Anthropic | Format::Chat => &self.body["messages"],
            Format::Responses => &self.body["input"],
            Format::Gemini => &self.body["contents"],
        })
    }

    fn tools(&self) -> impl Iterator<Item = &Value> {
        let in_conversation = self.conversation().iter().flat_map(|entry| items(&entry["tools"]));
        let offered = items(&self.body["tools"]).iter().chain(in_conversation);
        let offered = offered.map(|tool| tool.get("function").unwrap_or(tool));
        let offered =
            offered.flat_map(|tool| tool.get("functionDeclarations").map_or(std::slice::from_ref(tool), items));
        offered.flat_map(|tool| std::iter::once(tool).chain(items(&tool["tools"])))
    }

    /// The first of these tools that is offered. A model may call one that isn't, so that falls to the first name.
    pub(super) fn first_tool(&self, names: &[&'static str]) -> &'static str {
        let offered = self.tool_names();
        names.iter().find(|name| offered.contains(name)).unwrap_or(&names[0])
    }

    pub(super) fn tool_takes(&self, name: &str, parameter: &str) -> bool {
        self.tools().any(|tool| tool["name"] == name && tool.to_string().contains(&format!("\"{parameter}\":")))
    }
}
