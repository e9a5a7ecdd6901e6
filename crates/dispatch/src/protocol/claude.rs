//! Claude Code's stream-json.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};
use uuid::Uuid;
use wb_core::handoff::Denial;
use wb_core::history::Usage;
use wb_harness::tool::{Action, ToolCall};

use super::{
    Call, HarnessRequest, LenientJson, Protocol, Step, Steps, push_message, questions, summarize_input, with_status,
};
use crate::runs::{Ending, Plan};
use crate::{Decision, Start};

const HEADLESS: &str =
    "-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";

const HANDSHAKE: &str = "wb-initialize";

pub struct Claude<'a> {
    plan: &'a Plan,
    prompt: &'a str,
    prompt_id: String,
    session: String,
    calls: HashMap<String, Call>,
    /// The calls that we were asked to approve. Their denials are counted already, so the result must not add them.
    asked: HashSet<String>,
    /// How the latest turn ended. Background subagents may yet start another.
    ending: Option<Ending>,
    reports_state: bool,
}

impl<'a> Claude<'a> {
    pub fn new(plan: &'a Plan, prompt: &'a str) -> Self {
        Self {
            plan,
            prompt,
            prompt_id: Uuid::new_v4().to_string(),
            session: match &plan.start {
                Start::Resume(session) => session.clone(),
                Start::New | Start::Fork(_) => Uuid::new_v4().to_string(),
            },
            calls: HashMap::new(),
            asked: HashSet::new(),
            ending: None,
            reports_state: false,
        }
    }

    fn prompt(&self) -> Step {
        // `client_composed` keeps `@path` and a leading `/` from being expanded.
        let message = json!({
            "type": "user", "uuid": self.prompt_id, "client_composed": true,
            "message": {"role": "user", "content": self.prompt},
        });
        Step::Prompt { session: self.session.clone(), message }
    }

    fn accepted(&self, message: &Value, evidence: &'static str) -> Step {
        Step::Accepted { session: message["session_id"].owned().unwrap_or_else(|| self.session.clone()), evidence }
    }

    fn on_system(&mut self, message: &Value, steps: &mut Steps) {
        match message["subtype"].text() {
            "api_retry" => {
                steps.push(Step::Retrying(with_status(message["error_status"].as_u64(), message["error"].text())));
            }
            "session_state_changed" => {
                self.reports_state = true;
                steps.extend(self.ending.take_if(|_| message["state"] == "idle").map(Step::End));
            }
            _ => {}
        }
    }

    fn on_assistant(&mut self, message: &Value, steps: &mut Steps) {
        // An API error arrives as a message of the model's. The result repeats it, so it is skipped here.
        if message["is_api_error_message"] == true || message["error"].is_string() {
            return;
        }
        steps.push(self.accepted(message, "the model answered"));
        let agent = message["agent_id"].owned().or_else(|| message["parent_tool_use_id"].owned());
        for block in message["message"]["content"].items() {
            match block["type"].text() {
                "text" => push_message(agent.clone(), block["text"].text(), steps),
                "tool_use" => {
                    let tool = block["name"].text();
                    let input = &block["input"];
                    let paths = ToolCall::new(tool, input).edited_paths().map(str::to_owned).collect();
                    let call =
                        Call { agent: agent.clone(), tool: tool.to_owned(), text: summarize_input(tool, input), paths };
                    steps.push(call.started());
                    self.calls.insert(block["id"].text().to_owned(), call);
                }
                _ => {}
            }
        }
    }

    fn on_request(&mut self, message: &Value, steps: &mut Steps) {
        let token = &message["request_id"];
        let request = &message["request"];
        if request["subtype"] != "can_use_tool" {
            let error = format!("wb does not handle {}", request["subtype"]);
            return steps.push(control_response(json!({"subtype": "error", "request_id": token, "error": error})));
        }
        self.asked.insert(request["tool_use_id"].text().to_owned());
        let (tool, input) = (request["tool_name"].text(), &request["input"]);
        let ask = HarnessRequest {
            token: token.clone(),
            message: input.clone(),
            agent: request["agent_id"].owned(),
            tool: tool.to_owned(),
            text: summarize_input(tool, input),
            detail: Some(input.to_string()),
            questions: Vec::new(),
        };
        let is_question = matches!(ToolCall::new(tool, input).action, Action::Ask { .. });
        steps.push(Step::Ask(if is_question { ask.with_questions(questions(&input["questions"])) } else { ask }));
    }

    fn on_result(&mut self, result: &Value, steps: &mut Steps) {
        for denial in result["permission_denials"].items() {
            if self.asked.insert(denial["tool_use_id"].text().to_owned()) {
                let tool = denial["tool_name"].text().to_owned();
                steps.push(Step::Denied(Denial { text: summarize_input(&tool, &denial["tool_input"]), tool }));
            }
        }
        let usage = &result["usage"];
        steps.push(Step::Usage(Usage {
            input: usage["input_tokens"].count(),
            output: usage["output_tokens"].count(),
            cache_read: usage["cache_read_input_tokens"].count(),
            cache_write: usage["cache_creation_input_tokens"].count(),
        }));
        match ending_of(result) {
            Ending::Completed => {
                steps.push(self.accepted(result, "the turn completed"));
                steps.extend(result["result"].owned().filter(|text| !text.is_empty()).map(Step::Reply));
                self.ending = Some(Ending::Completed);
                steps.extend(self.ending.take_if(|_| !self.reports_state).map(Step::End));
            }
            ending => steps.push(Step::End(ending)),
        }
    }
}

/// `subtype` says `success` for most failures, and `is_error` misses a blocked prompt.
fn ending_of(result: &Value) -> Ending {
    let text = result["result"].text();
    if result["prompt_ending"]["kind"] == "blocked_by_hook" {
        let notice = text.split("\n\nOriginal prompt:").next().unwrap_or_default();
        let reason = notice.split_once('\n').map_or(notice, |(_, reason)| reason);
        return Ending::Refused(format!("a hook blocked the prompt: {reason}"));
    }
    if result["terminal_reason"].text().starts_with("aborted") {
        return Ending::Cancelled;
    }
    if result["is_error"] != true && result["subtype"] == "success" {
        return Ending::Completed;
    }
    let errors = result["errors"].items().iter().map(LenientJson::text).collect::<Vec<_>>().join("; ");
    let cause = [text, &errors, result["subtype"].text()].into_iter().find(|cause| !cause.is_empty());
    Ending::Refused(with_status(result["api_error_status"].as_u64(), cause.unwrap_or("the turn failed")))
}

fn control_request(id: &str, subtype: &str) -> Step {
    Step::Write(json!({"type": "control_request", "request_id": id, "request": {"subtype": subtype}}))
}

fn control_response(response: Value) -> Step {
    Step::Write(json!({"type": "control_response", "response": response}))
}

impl Protocol for Claude<'_> {
    fn arguments(&self) -> Vec<String> {
        HEADLESS
            .split(' ')
            .map(str::to_owned)
            .chain(wb_harness::claude_flags(&self.plan.options(&self.session)))
            .collect()
    }

    fn environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS", "1")]
    }

    /// The handshake is optional, but waiting for it proves that a program which dies at start-up never got the prompt.
    fn open(&mut self, steps: &mut Steps) {
        steps.push(control_request(HANDSHAKE, "initialize"));
    }

    fn receive(&mut self, message: &Value, steps: &mut Steps) {
        match message["type"].text() {
            "control_response" if message["response"]["request_id"] == HANDSHAKE => steps.push(self.prompt()),
            "command_lifecycle" if message["command_uuid"] == *self.prompt_id => {
                if matches!(message["state"].text(), "queued" | "started") {
                    steps.push(self.accepted(message, "Claude Code queued the prompt"));
                }
            }
            "system" => self.on_system(message, steps),
            "assistant" => self.on_assistant(message, steps),
            "user" => {
                for block in message["message"]["content"].items() {
                    if let Some(call) = self.calls.remove(block["tool_use_id"].text()) {
                        call.ended(block["is_error"] != true, steps);
                    }
                }
            }
            "control_request" => self.on_request(message, steps),
            "control_cancel_request" => steps.push(Step::Withdrawn(message["request_id"].clone())),
            "result" => self.on_result(message, steps),
            _ => {}
        }
    }

    fn answer(&mut self, ask: &HarnessRequest, decision: &Decision, steps: &mut Steps) {
        let mut input = ask.message.clone();
        if let (Decision::Text { answers }, Some(input)) = (decision, input.as_object_mut()) {
            let pairs = ask.questions.iter().zip(answers).map(|(question, text)| (question.text.clone(), json!(text)));
            input.insert("answers".to_owned(), pairs.collect::<Map<_, _>>().into());
        }
        let response = match decision {
            Decision::Allow | Decision::Text { .. } => json!({"behavior": "allow", "updatedInput": input}),
            Decision::Deny { reason } => json!({"behavior": "deny", "message": reason}),
        };
        steps.push(control_response(json!({"subtype": "success", "request_id": ask.token, "response": response})));
    }

    fn interrupt(&mut self, steps: &mut Steps) {
        steps.push(control_request("wb-interrupt", "interrupt"));
        // Only background work is left, so no result will confirm the interrupt.
        steps.extend(self.ending.take().map(|_| Step::End(Ending::Cancelled)));
    }
}
