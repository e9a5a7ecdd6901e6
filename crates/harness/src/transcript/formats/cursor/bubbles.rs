//! A message of Cursor's editor, which calls it a bubble: what is exported of one, and how that is read.

use serde_json::{Value, json};
use wb_core::Time;
use wb_core::history::{Kind, Role, Usage};

use super::missing_turns::{self, KnownTexts};
use super::reader::Turn;
use crate::tool::{self, Outcome};
use crate::transcript::export::pick;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{text_of, tool_call_with, tool_result};
use crate::transcript::formats::editing::{call_with_input, edit_between, path_of_uri, readable};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// A bubble has some seventy more, which hold the editor's state.
const MEMBERS: &[&str] = &[
    "type",
    "text",
    "rawText",
    "thinking",
    "allThinkingBlocks",
    "toolFormerData",
    "tokenCount",
    "modelInfo",
    "isSimulatedMsg",
    "workspaceUris",
    "workspaceProjectDir",
];

/// Parameters of a call that say how the editor ran it, not what the model asked for.
const EDITOR_PARAMETERS: &[&str] = &[
    "parsingResult",
    "requestedSandboxPolicy",
    "options",
    "charsLimit",
    "effectiveUri",
    "noCodeblock",
    "cloudAgentEdit",
];

/// Gives the text that the database has under a key.
type FileText<'a> = dyn Fn(&str) -> Option<Vec<u8>> + 'a;

/// One line of an export.
pub struct Bubble {
    pub time: Option<Time>,
    pub row: Value,
    pub data: Vec<u8>,
}

impl Bubble {
    /// `stored` is `None` if the row is not JSON.
    pub fn new(id: &str, stored: Option<Json<'_>>, file_text: &FileText<'_>, known: &mut KnownTexts) -> Self {
        let Some(stored) = stored else {
            return Self { time: None, row: json!({ "id": id, "isDamaged": true }), data: b"null".to_vec() };
        };
        known.add(&text_in(stored));
        known.add(&thinking_in(stored));
        let sent = stored.get("timingInfo").get("clientRpcSendTime");
        let time = stored.get("createdAt").or(stored.get("timestamp")).or(sent).time();
        let edit = edit_in(stored.get("toolFormerData"), file_text);
        Self { time, row: json!({ "id": id, "time": time, "edit": edit }), data: pick(stored, MEMBERS) }
    }
}

fn text_in(bubble: Json<'_>) -> String {
    bubble.get("text").string().or(bubble.get("rawText").string()).unwrap_or_default()
}

fn thinking_in(bubble: Json<'_>) -> std::borrow::Cow<'_, str> {
    text_of(bubble.get("thinking").or(bubble.get("allThinkingBlocks")))
}

/// A member that is JSON, or JSON in a string.
fn embedded(member: Json<'_>) -> Vec<u8> {
    member.text().map_or_else(|| member.raw().to_vec(), |text| text.into_owned().into_bytes())
}

/// A newer edit has only its file in its parameters. Its result names the rows that hold the file before and after.
fn edit_in(call: Json<'_>, file_text: &FileText<'_>) -> Option<Value> {
    call.get("name").id().filter(|name| name.starts_with("edit_file"))?;
    let parameters = embedded(call.get("params"));
    let path = Parser::default().whole(&parameters)?.get("relativeWorkspacePath").string()?;
    let result = embedded(call.get("result"));
    let mut parser = Parser::default();
    let result = parser.whole(&result).unwrap_or(Json::ABSENT);
    let text_at = |member| {
        let key = result.get(member).id().filter(|key| key.starts_with("composer.content."))?;
        file_text(key).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    if let (Some(before), Some(after)) = (text_at("beforeContentId"), text_at("afterContentId")) {
        return Some(edit_between(&path, &before, &after));
    }
    let diff = Some(call.get("additionalData").get("precomputedDiff").get("lines")).filter(|lines| lines.is_array())?;
    let without = |kind: &str| -> String {
        let lines = diff.items().filter(|line| line.get("type").word() != kind);
        lines.map(|line| format!("{}\n", line.get("content").text().unwrap_or_default())).collect()
    };
    Some(json!({ "path": path, "old_string": without("added"), "new_string": without("removed") }))
}

#[derive(Default)]
pub struct BubbleReader {
    turn: Turn,
    model: Option<String>,
}

impl Reader for BubbleReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        match line.get("table").word() {
            "session" => {
                sink.facts().native_id = row.get("id").string();
                sink.facts().parent = row.get("parent").string();
                sink.name_session(row.get("name").string());
                sink.cwd(row.get("folder").text());
                sink.branch(row.get("branch").text());
                sink.time(row.get("updated").time());
                self.turn = Turn { time: row.get("created").time(), slug: row.get("slug").string() };
                self.model = row.get("model").string();
            }
            missing_turns::TABLE => missing_turns::read(line, &mut self.turn, sink),
            _ if row.get("isDamaged").is_true() => {
                sink.damage(wb_core::ProblemKind::Malformed, format!("message {} is not JSON", row.get("id").word()));
            }
            _ => self.bubble(row, line.get("data"), sink),
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.turn.find_folder_on_disk(sink);
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

impl BubbleReader {
    fn bubble(&mut self, row: Json<'_>, bubble: Json<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let id = row.get("id").id();
        self.turn.time = row.get("time").time().or(self.turn.time);
        let lineage = id.zip(row.get("time").id()).map(|(id, time)| format!("{id} {time}"));
        let envelope = &Envelope { id, time: self.turn.time, lineage: lineage.as_deref(), inherited: false };
        self.model = bubble.get("modelInfo").get("modelName").string().or(self.model.take());
        if sink.facts().cwds.is_empty() {
            let folder = bubble.get("workspaceUris").items().next().unwrap_or(bubble.get("workspaceProjectDir"));
            sink.cwd(path_of_uri(folder).map(Into::into));
        }

        let (role, kind) = match bubble.get("type").number() {
            Some(1) if bubble.get("isSimulatedMsg").is_true() => (Role::User, Kind::Injected),
            Some(1) => (Role::User, Kind::Text),
            _ => (Role::Assistant, Kind::Text),
        };
        sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, 1, thinking_in(bubble)));
        sink.block(envelope, Block::new(role, kind, 0, text_in(bubble)));
        tool_use(bubble.get("toolFormerData"), row.get("edit"), envelope, sink);

        let tokens = |key| bubble.get("tokenCount").get(key).number().unwrap_or(0);
        let usage = Usage { input: tokens("inputTokens"), output: tokens("outputTokens"), ..Usage::default() };
        let session = sink.facts().native_id.clone().unwrap_or_default();
        let key = hash(&format!("{} {} {usage:?}", envelope.lineage.unwrap_or(&session), id.unwrap_or_default()));
        // With `default`, Cursor chooses a model and does not say which.
        sink.count_response(key, envelope.time, self.model.as_deref().filter(|model| *model != "default"), usage);
    }
}

/// One bubble has both the call and its result.
fn tool_use(data: Json<'_>, edit: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let Some(tool) = data.get("name").id() else { return };
    let call = data.get("toolCallId").id().or(envelope.id);
    let models_input = embedded(data.get("rawArgs"));
    let block = if edit.exists() {
        tool_call_with(2, tool, call, edit.raw().into())
    } else if !matches!(models_input.trim_ascii(), b"" | b"{}" | b"null") {
        tool_call_with(2, tool, call, models_input.into())
    } else {
        let mut parameters = Parser::default().whole(&embedded(data.get("params"))).map(Json::to_value);
        if let Some(Value::Object(members)) = &mut parameters {
            members.retain(|key, _| !EDITOR_PARAMETERS.contains(&key.as_str()));
        }
        call_with_input(2, tool, call, &parameters.unwrap_or_default())
    };
    sink.block(envelope, block);

    let written = embedded(data.get("result").or(data.get("error")));
    let mut parser = Parser::default();
    let parsed = parser.whole(&written);
    let result = parsed.unwrap_or(Json::ABSENT);
    let text = match parsed {
        None => String::from_utf8_lossy(&written).into_owned(),
        Some(_) if result.get("afterContentId").exists() => String::new(),
        Some(_) if tool::is_shell(tool) && data.get("result").exists() => readable(result.get("output")),
        Some(_) => readable(result.get("contents").or(result.get("modelVisibleErrorMessage")).or(result)),
    };
    let outcome = outcome_of(data, result, tool::is_shell(tool));
    sink.block(envelope, Block { outcome, ..tool_result(3, call, text, outcome == Outcome::Failed) });
}

fn outcome_of(data: Json<'_>, result: Json<'_>, is_command: bool) -> Outcome {
    let progress = data.get("additionalData").get("status").word();
    let was_refused = result.get("rejected").is_true() || data.get("userDecision").word() == "rejected";
    match (data.get("status").word(), result.get("exitCodeV2").or(result.get("exitCode")).integer()) {
        _ if was_refused => Outcome::Failed,
        ("completed" | "error", Some(status)) if is_command => Outcome::Exited(status),
        ("error" | "cancelled", _) => Outcome::Failed,
        _ if matches!(progress, "error" | "cancelled") => Outcome::Failed,
        // A status of zero is left out.
        ("completed", _) if is_command && progress == "success" && result.get("notInterrupted").is_true() => {
            Outcome::Exited(0)
        }
        ("completed", _) if !is_command && progress != "pending" => Outcome::Succeeded,
        ("", _) if !is_command && data.get("result").exists() => Outcome::Succeeded,
        _ => Outcome::Unknown,
    }
}
