//! The Agent Client Protocol, version 1. It has no event for acceptance, so the agent's first work stands for that.

mod handshake;
mod updates;

use agent_client_protocol_schema::v1::{PermissionOptionKind, RequestPermissionRequest, SessionUpdate};
use serde::Deserialize;
use serde_json::{Value, json};
use wb_core::handoff::Denial;
use wb_core::history::Usage;

use super::rpc::{self, Received, Rpc};
use super::{HarnessRequest, LenientJson, Protocol, Step, Steps};
use crate::runs::{Ending, Plan};
use crate::{Decision, Start};
pub use handshake::{AgentCapabilities, initialize_params};
use updates::Turn;

/// The error with which an agent asks for `authenticate`.
const AUTH_REQUIRED: i64 = -32000;

enum Purpose {
    Initialize,
    Authenticate,
    OpenSession,
    ChooseModel,
    Prompt,
}

pub struct Acp<'a> {
    plan: &'a Plan,
    prompt: &'a str,
    rpc: Rpc<Purpose>,
    capabilities: AgentCapabilities,
    has_authenticated: bool,
    session: String,
    /// `None` until the prompt is sent: loading a session replays its history as updates.
    turn: Option<Turn>,
    /// The permission requests that we have not answered.
    open: Vec<Value>,
    /// Reasons for denials. ACP can add nothing to a turn, so they make the next prompt.
    reasons: Vec<String>,
    interrupted: bool,
}

impl<'a> Acp<'a> {
    pub fn new(plan: &'a Plan, prompt: &'a str) -> Self {
        Self {
            plan,
            prompt,
            rpc: Rpc::new(),
            capabilities: AgentCapabilities::default(),
            has_authenticated: false,
            session: String::new(),
            turn: None,
            open: Vec::new(),
            reasons: Vec::new(),
            interrupted: false,
        }
    }

    fn accepted(&self) -> Step {
        Step::Accepted { session: self.session.clone(), evidence: "the agent began to work" }
    }

    fn cannot(&self, what: &str) -> Step {
        Step::rejected(format!("{} can't {what}", self.plan.intent.harness))
    }

    fn authenticate(&mut self, cause: &str) -> Step {
        let method = self.capabilities.auth_method(self.plan.auth_method.as_deref());
        let Some(method) = method.filter(|_| !self.has_authenticated) else { return self.not_signed_in(cause) };
        self.has_authenticated = true;
        Step::Write(self.rpc.request(Purpose::Authenticate, "authenticate", json!({"methodId": method})))
    }

    fn not_signed_in(&self, cause: &str) -> Step {
        let harness = &self.plan.intent.harness;
        Step::failed(format!(
            "{harness} needs to authenticate ({cause}); sign in there, or set `auth_method` under \
             [dispatch.agents.{harness}] in the config file. It offers {}",
            self.capabilities.describe_auth_methods()
        ))
    }

    fn open_session(&mut self) -> Step {
        let capabilities = &self.capabilities;
        let (method, session) = match &self.plan.start {
            _ if capabilities.protocol != 1 => return self.cannot("speak version 1 of ACP"),
            Start::New => ("session/new", None),
            Start::Resume(session) if capabilities.resumes => ("session/resume", Some(session)),
            Start::Resume(session) if capabilities.loads => ("session/load", Some(session)),
            Start::Resume(_) => return self.cannot("resume a session"),
            Start::Fork(session) if capabilities.forks => ("session/fork", Some(session)),
            Start::Fork(_) => return self.cannot("fork a session"),
        };
        let mut params = json!({"cwd": self.plan.binding.cwd, "mcpServers": []});
        if let Some(session) = session {
            params["sessionId"] = json!(session);
        }
        Step::Write(self.rpc.request(Purpose::OpenSession, method, params))
    }

    fn on_session(&mut self, result: &Value) -> Step {
        self.session = match (result["sessionId"].owned(), &self.plan.start) {
            (Some(session), _) if !session.is_empty() => session,
            (_, Start::Resume(session)) => session.clone(),
            _ => return Step::failed("the agent gave its session no id"),
        };
        match self.plan.model.as_deref().map(|model| handshake::choose_model(result, &self.session, model)) {
            None => self.send_prompt(),
            Some(Ok((method, params))) => Step::Write(self.rpc.request(Purpose::ChooseModel, method, params)),
            Some(Err(what)) => self.cannot(&what),
        }
    }

    fn send_prompt(&mut self) -> Step {
        Step::Prompt { session: self.session.clone(), message: self.start_turn(self.prompt) }
    }

    fn start_turn(&mut self, text: &str) -> Value {
        self.turn = Some(Turn::default());
        let params = json!({"sessionId": self.session, "prompt": [{"type": "text", "text": text}]});
        self.rpc.request(Purpose::Prompt, "session/prompt", params)
    }

    fn on_turn_end(&mut self, outcome: Result<&Value, String>, steps: &mut Steps) {
        if let Some(turn) = &mut self.turn {
            turn.end_message(steps);
        }
        let result = match outcome {
            Ok(result) => result,
            Err(cause) => return steps.push(Step::failed(cause)),
        };
        steps.extend(result.get("usage").filter(|usage| usage.is_object()).map(|usage| {
            Step::Usage(Usage {
                input: usage["inputTokens"].count(),
                output: usage["outputTokens"].count(),
                cache_read: usage["cachedReadTokens"].count(),
                cache_write: usage["cachedWriteTokens"].count(),
            })
        }));
        match result["stopReason"].text() {
            // An agent that is interrupted while it waits for an approval may report an ordinary end.
            reason if reason == "cancelled" || self.interrupted => steps.push(Step::End(Ending::Cancelled)),
            "end_turn" if !self.reasons.is_empty() => {
                let reasons = std::mem::take(&mut self.reasons).join("\n");
                steps.push(Step::Write(self.start_turn(&reasons)));
            }
            "end_turn" => steps.extend([self.accepted(), Step::End(Ending::Completed)]),
            "refusal" => steps.push(Step::failed("the agent refused to go on")),
            reason => steps.extend([self.accepted(), Step::failed(format!("the agent stopped early: {reason}"))]),
        }
    }

    fn on_update(&mut self, params: &Value, steps: &mut Steps) {
        let accepted = self.accepted();
        if let (Some(turn), Ok(update)) = (&mut self.turn, SessionUpdate::deserialize(&params["update"])) {
            steps.extend(updates::is_work(&update).then_some(accepted));
            turn.update(update, params["sessionId"].owned().filter(|session| *session != self.session), steps);
        }
    }

    fn on_request(&mut self, method: &str, message: &Value, steps: &mut Steps) {
        let token = &message["id"];
        let params = &message["params"];
        let request =
            RequestPermissionRequest::deserialize(params).ok().filter(|_| method == "session/request_permission");
        let Some(request) = request else { return steps.push(rpc::unsupported(token, method)) };
        steps.extend(self.turn.is_some().then(|| self.accepted()));
        let agent = params["sessionId"].owned().filter(|session| *session != self.session);
        let mut ask = self.turn.as_mut().unwrap_or(&mut Turn::default()).ask(request.tool_call, agent, steps);
        let offers = |kind| request.options.iter().any(|option| option.kind == kind);
        if !offers(PermissionOptionKind::AllowOnce) && offers(PermissionOptionKind::AllowAlways) {
            ask.text.push_str(" (the agent offers only allow_always, so allowing this holds for later calls too)");
        }
        self.open.push(token.clone());
        steps.push(Step::Ask(HarnessRequest { token: token.clone(), message: params.clone(), ..ask }));
    }
}

fn cancelled(token: &Value) -> Step {
    rpc::respond(token, json!({"outcome": {"outcome": "cancelled"}}))
}

impl Protocol for Acp<'_> {
    fn open(&mut self, steps: &mut Steps) {
        steps.push(Step::Write(self.rpc.request(Purpose::Initialize, "initialize", initialize_params())));
    }

    fn receive(&mut self, message: &Value, steps: &mut Steps) {
        match self.rpc.classify(message) {
            Received::Response(Purpose::Prompt, outcome) => self.on_turn_end(outcome, steps),
            Received::Response(Purpose::OpenSession, Err(cause)) if message["error"]["code"] == AUTH_REQUIRED => {
                steps.push(self.authenticate(&cause));
            }
            Received::Response(Purpose::Authenticate, Err(cause)) => steps.push(self.not_signed_in(&cause)),
            Received::Response(_, Err(cause)) => steps.push(Step::failed(cause)),
            Received::Response(Purpose::Initialize, Ok(result)) => {
                self.capabilities = AgentCapabilities::of(result);
                steps.push(self.open_session());
            }
            Received::Response(Purpose::Authenticate, Ok(_)) => steps.push(self.open_session()),
            Received::Response(Purpose::OpenSession, Ok(result)) => steps.push(self.on_session(result)),
            Received::Response(Purpose::ChooseModel, Ok(_)) => steps.push(self.send_prompt()),
            Received::Notification("session/update") => self.on_update(&message["params"], steps),
            Received::Request(method) => self.on_request(method, message, steps),
            Received::Notification(_) | Received::Unexpected => {}
        }
    }

    /// "Always allow" is chosen only where the request said that there is no other way, and "always reject" never.
    fn answer(&mut self, ask: &HarnessRequest, decision: &Decision, steps: &mut Steps) {
        self.open.retain(|token| *token != ask.token);
        let wanted: &[_] = match decision {
            Decision::Allow => &[PermissionOptionKind::AllowOnce, PermissionOptionKind::AllowAlways],
            Decision::Deny { .. } | Decision::Text { .. } => &[PermissionOptionKind::RejectOnce],
        };
        let options =
            RequestPermissionRequest::deserialize(&ask.message).map(|request| request.options).unwrap_or_default();
        if let Some(option) = wanted.iter().find_map(|kind| options.iter().find(|option| option.kind == *kind)) {
            let outcome = json!({"outcome": "selected", "optionId": option.option_id});
            return steps.push(rpc::respond(&ask.token, json!({"outcome": outcome})));
        }
        steps.push(cancelled(&ask.token));
        if *decision == Decision::Allow {
            let text = format!("{} (the agent offered no way to allow it)", ask.text);
            steps.push(Step::Denied(Denial { tool: ask.tool.clone(), text }));
        }
    }

    fn explain(&mut self, _: &HarnessRequest, reason: &str, _: &mut Steps) {
        // An agent would run a leading `/word` as a command.
        self.reasons.push(if reason.trim_start().starts_with('/') {
            format!("Denied: {reason}")
        } else {
            reason.to_owned()
        });
    }

    fn follow_up(&mut self, text: &str, steps: &mut Steps) {
        steps.push(Step::Write(self.start_turn(text)));
    }

    fn interrupt(&mut self, steps: &mut Steps) {
        self.interrupted = true;
        steps.push(rpc::notify("session/cancel", json!({"sessionId": self.session})));
        steps.extend(self.open.drain(..).map(|token| cancelled(&token)));
    }
}
