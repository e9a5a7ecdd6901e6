//! Claude Code's stream-json.

mod background;
mod usage;

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};
use uuid::Uuid;
use wb_core::handoff::Denial;
use wb_harness::tool::{Action, ToolCall};

use self::background::Background;
use self::usage::Totals;
use super::{
    Call, HarnessRequest, LenientJson, Protocol, Step, Steps, form, push_message, questions, summarize_input,
    with_status,
};
use crate::proposed_edit::ProposedEdit;
use crate::runs::{Ending, Plan};
use crate::{Decision, Start};

const HEADLESS: &str =
    "-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";

const ELICITATION: &str = "elicitation";

const HANDSHAKE: &str = "wb-initialize";
const EARLIER_USAGE: &str = "wb-usage";

pub struct Claude<'a> {
    plan: &'a Plan,
    prompt: &'a str,
    prompt_id: String,
    session: String,
    calls: HashMap<String, Call>,
    /// The calls that we were asked to approve. Their denials are counted already, so the result must not add them.
    asked: HashSet<String>,
    /// The prompt is no longer only queued.
    has_started: bool,
    /// A turn has completed since then. Background tasks may yet start another.
    has_completed: bool,
    is_idle: bool,
    reports_state: bool,
    background: Background,
    /// `None` while it is not known what a continued session had used before.
    counted: Option<Totals>,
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
            has_started: false,
            has_completed: false,
            is_idle: false,
            reports_state: false,
            background: Background::default(),
            counted: (plan.start == Start::New).then(Totals::default),
        }
    }

    fn prompt(&self) -> Step {
        Step::Prompt { session: self.session.clone(), message: user_message(&self.prompt_id, self.prompt) }
    }

    fn on_response(&mut self, response: &Value, steps: &mut Steps) {
        match response["request_id"].text() {
            // A program that tells nothing of itself is not asked about its usage, since it might never answer.
            HANDSHAKE if self.counted.is_none() && response["response"].is_object() => {
                steps.push(control_request(EARLIER_USAGE, json!({"subtype": "get_usage", "skip_behaviors": true})));
            }
            HANDSHAKE => steps.push(self.prompt()),
            EARLIER_USAGE => {
                self.counted = Totals::of_session(&response["response"]["session"]);
                steps.push(self.prompt());
            }
            _ => {}
        }
    }

    fn wait_or_end(&self, steps: &mut Steps) {
        if self.is_idle && self.has_completed {
            steps.push(self.background.next_step());
        }
    }

    fn set_idle(&mut self, is_idle: bool, steps: &mut Steps) {
        self.is_idle = is_idle;
        if is_idle { self.wait_or_end(steps) } else { steps.push(Step::Busy) }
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
                self.set_idle(message["state"] == "idle", steps);
            }
            "background_tasks_changed" => {
                self.background.update(message["tasks"].items());
                steps.push(self.background.jobs());
                self.wait_or_end(steps);
            }
            "task_started" => {
                if let Some(call) = self.calls.get(message["tool_use_id"].text()) {
                    self.background.note_command(message["task_id"].text(), &call.text);
                    steps.push(self.background.jobs());
                }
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
        if !self.reports_state {
            self.set_idle(false, steps);
        }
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
        let ask = match request["subtype"].text() {
            "can_use_tool" => {
                self.asked.insert(request["tool_use_id"].text().to_owned());
                tool_request(request)
            }
            ELICITATION => server_request(request),
            _ => {
                let error = format!("wb does not handle {}", request["subtype"]);
                return steps.push(control_response(json!({"subtype": "error", "request_id": token, "error": error})));
            }
        };
        let agent = request["agent_id"].owned();
        steps.push(Step::Ask(HarnessRequest { token: token.clone(), message: request.clone(), agent, ..ask }));
    }

    fn on_result(&mut self, result: &Value, steps: &mut Steps) {
        for denial in result["permission_denials"].items() {
            if self.asked.insert(denial["tool_use_id"].text().to_owned()) {
                let tool = denial["tool_name"].text().to_owned();
                steps.push(Step::Denied(Denial { text: summarize_input(&tool, &denial["tool_input"]), tool }));
            }
        }
        usage::count(result, &mut self.counted, steps);
        self.background.note_turn_end();
        // A resumed session first hears of the jobs that its last process left behind, in a turn of its own.
        if !self.has_started && result["origin"]["kind"] == "task-notification" {
            return;
        }
        self.has_started = true;
        match ending_of(result) {
            Ending::Completed => {
                steps.push(self.accepted(result, "the turn completed"));
                steps.extend(result["result"].owned().filter(|text| !text.is_empty()).map(Step::Reply));
                self.has_completed = true;
                self.set_idle(!self.reports_state, steps);
            }
            ending => steps.push(Step::End(ending)),
        }
    }
}

/// `client_composed` keeps `@path` and a leading `/` from being expanded.
fn user_message(id: &str, text: &str) -> Value {
    json!({"type": "user", "uuid": id, "client_composed": true, "message": {"role": "user", "content": text}})
}

fn tool_request(request: &Value) -> HarnessRequest {
    let tool = request["tool_name"].text();
    let input = &request["input"];
    let approval = HarnessRequest {
        tool: tool.to_owned(),
        text: summarize_input(tool, input),
        detail: Some(input.to_string()),
        ..HarnessRequest::default()
    };
    match ToolCall::new(tool, input).action {
        Action::Ask { .. } => approval.with_questions(questions(&input["questions"])),
        // A command that holds a patch may do more besides, which a diff would hide.
        Action::Edit(edits) if input.get("command").is_none() => {
            HarnessRequest { edits: edits.into_iter().map(ProposedEdit::Call).collect(), ..approval }
        }
        _ => approval,
    }
}

/// An MCP server's form, or its wish that the user open an address.
fn server_request(request: &Value) -> HarnessRequest {
    let message = request["message"].text();
    let approval = HarnessRequest {
        tool: format!("mcp__{}__ask", request["mcp_server_name"].text()),
        text: message.to_owned(),
        detail: request["url"].owned(),
        ..HarnessRequest::default()
    };
    let fields = form::questions(message, &request["requested_schema"]);
    if fields.is_empty() { approval } else { approval.with_questions(fields) }
}

fn tool_response(ask: &HarnessRequest, decision: &Decision) -> Value {
    let mut input = ask.message["input"].clone();
    if let (Decision::Text { answers }, Some(input)) = (decision, input.as_object_mut()) {
        let pairs = ask.questions.iter().zip(answers).map(|(question, text)| (question.text.clone(), json!(text)));
        input.insert("answers".to_owned(), pairs.collect::<Map<_, _>>().into());
    }
    match decision {
        Decision::Allow | Decision::Text { .. } => json!({"behavior": "allow", "updatedInput": input}),
        Decision::Deny { reason } => json!({"behavior": "deny", "message": reason}),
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

fn control_request(id: &str, request: Value) -> Step {
    Step::Write(json!({"type": "control_request", "request_id": id, "request": request}))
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
        steps.push(control_request(HANDSHAKE, json!({"subtype": "initialize"})));
    }

    fn receive(&mut self, message: &Value, steps: &mut Steps) {
        match message["type"].text() {
            "control_response" => self.on_response(&message["response"], steps),
            "command_lifecycle" if message["command_uuid"] == *self.prompt_id => {
                self.has_started |= message["state"] != "queued";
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
        let response = match ask.message["subtype"].text() {
            ELICITATION => form::response(&ask.message["requested_schema"], decision),
            _ => tool_response(ask, decision),
        };
        steps.push(control_response(json!({"subtype": "success", "request_id": ask.token, "response": response})));
    }

    fn explain(&mut self, ask: &HarnessRequest, reason: &str, steps: &mut Steps) {
        if ask.message["subtype"] == ELICITATION {
            steps.push(Step::Write(user_message(&Uuid::new_v4().to_string(), reason)));
        }
    }

    fn follow_up(&mut self, text: &str, steps: &mut Steps) {
        self.prompt_id = Uuid::new_v4().to_string();
        self.has_started = false;
        self.has_completed = false;
        steps.push(Step::Write(user_message(&self.prompt_id, text)));
    }

    fn interrupt(&mut self, steps: &mut Steps) {
        steps.push(control_request("wb-interrupt", json!({"subtype": "interrupt"})));
        // Only background work may be left, and then no result will confirm the interrupt.
        steps.extend(self.has_completed.then_some(Step::End(Ending::Cancelled)));
    }
}
