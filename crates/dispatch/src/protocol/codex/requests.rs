//! What Codex asks of the user, and the responses that it takes.

use serde_json::{Map, Value, json};

use super::items;
use crate::Decision;
use crate::protocol::{HarnessRequest, LenientJson, form, questions};

const COMMAND: &str = "item/commandExecution/requestApproval";
const FILE_CHANGE: &str = "item/fileChange/requestApproval";
const PERMISSIONS: &str = "item/permissions/requestApproval";
const USER_INPUT: &str = "item/tool/requestUserInput";
const ELICITATION: &str = "mcpServer/elicitation/request";

/// `change` is the item that the request names, if that is a file change. `None` for a request that is not for a person.
pub fn ask(message: &Value, change: Option<&Value>) -> Option<HarnessRequest> {
    let params = &message["params"];
    let ask = |tool: &str, text: String, detail: Option<String>| HarnessRequest {
        token: message["id"].clone(),
        message: message.clone(),
        tool: tool.to_owned(),
        text,
        detail,
        ..HarnessRequest::default()
    };
    let reason = params["reason"].owned();
    Some(match message["method"].text() {
        COMMAND => {
            let text = params["command"].owned().unwrap_or_else(|| params["networkApprovalContext"].to_string());
            ask("shell", text, reason)
        }
        FILE_CHANGE => {
            let change = change.unwrap_or(&Value::Null);
            let diff = change["changes"].items().iter().map(|file| file["diff"].text()).collect();
            let approval = ask("apply_patch", items::changed_paths(change).join(", "), Some(diff));
            HarnessRequest { edits: items::edits(change), ..approval }
        }
        PERMISSIONS => ask("request_permissions", params["permissions"].to_string(), reason),
        USER_INPUT => ask("request_user_input", String::new(), None).with_questions(questions(&params["questions"])),
        ELICITATION => {
            let meta = &params["_meta"];
            let text = params["message"].text();
            let tool = format!("mcp__{}__{}", params["serverName"].text(), meta["tool_name"].as_str().unwrap_or("ask"));
            let fields = form::questions(text, &params["requestedSchema"]);
            let detail = meta.get("tool_params").map(Value::to_string).or_else(|| params["url"].owned());
            let approval = ask(&tool, text.to_owned(), detail);
            if fields.is_empty() { approval } else { approval.with_questions(fields) }
        }
        _ => return None,
    })
}

pub fn response(request: &Value, decision: &Decision) -> Value {
    let params = &request["params"];
    let granted = !matches!(decision, Decision::Deny { .. });
    let verdict = if granted { "accept" } else { "decline" };
    let answers = match decision {
        Decision::Text { answers } => answers.as_slice(),
        _ => &[],
    };
    match request["method"].text() {
        PERMISSIONS if granted => json!({"permissions": params["permissions"], "scope": "turn"}),
        PERMISSIONS => json!({"permissions": {}}),
        USER_INPUT => {
            let ids = params["questions"].items().iter().map(|question| question["id"].text().to_owned());
            json!({"answers": ids.zip(answers).map(|(id, text)| (id, json!({"answers": [text]}))).collect::<Map<_, _>>()})
        }
        ELICITATION => form::response(&params["requestedSchema"], decision),
        _ => json!({"decision": verdict}),
    }
}

/// A question in a message, which the turn does not wait on. Its answer is the user's next message.
pub fn async_question(item: &Value) -> Option<HarnessRequest> {
    let questions = Some(questions(&item["questions"])).filter(|questions| !questions.is_empty())?;
    let ask = HarnessRequest {
        token: item["id"].clone(),
        tool: "request_user_input".to_owned(),
        ..HarnessRequest::default()
    };
    Some(ask.with_questions(questions))
}

pub fn is_async_question(ask: &HarnessRequest) -> bool {
    ask.message.is_null()
}
