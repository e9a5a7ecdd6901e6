//! The harnesses' protocols, as state machines that do no I/O: messages go in, and [`Step`]s come out.

pub mod acp;
mod claude;
mod codex;
mod form;
mod rpc;

use serde_json::Value;
use wb_core::activity::{ActivityKind, CallRef};
use wb_core::handoff::Denial;
use wb_core::history::Usage;
use wb_harness::launch::ProtocolKind;
use wb_harness::tool::{self, ToolCall};

use crate::proposed_edit::ProposedEdit;
use crate::runs::{Ending, Event, Plan};
use crate::{Decision, Question};

pub trait Protocol {
    /// What the harness's command line needs for this run.
    fn arguments(&self) -> Vec<String> {
        Vec::new()
    }

    fn environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn open(&mut self, steps: &mut Steps);

    fn receive(&mut self, message: &Value, steps: &mut Steps);

    /// Passes on the decision about an earlier [`Step::Ask`].
    fn answer(&mut self, ask: &HarnessRequest, decision: &Decision, steps: &mut Steps);

    /// Tells the agent a person's reason for the denial that follows, if that can't carry it.
    fn explain(&mut self, ask: &HarnessRequest, reason: &str, steps: &mut Steps);

    /// Starts another turn in the same session, after a [`Step::End`] that said `Completed`.
    fn follow_up(&mut self, text: &str, steps: &mut Steps);

    fn interrupt(&mut self, steps: &mut Steps);
}

pub fn start<'a>(plan: &'a Plan, prompt: &'a str) -> Box<dyn Protocol + 'a> {
    match plan.dialect {
        ProtocolKind::StreamJson => Box::new(claude::Claude::new(plan, prompt)),
        ProtocolKind::AppServer => Box::new(codex::Codex::new(plan, prompt)),
        ProtocolKind::Acp => Box::new(acp::Acp::new(plan, prompt)),
    }
}

pub type Steps = Vec<Step>;

/// What the supervisor must do or note next.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Write(Value),
    /// Writes the message that holds the prompt, once the dispatch is on disk. `session` is a native id.
    Prompt {
        session: String,
        message: Value,
    },
    Accepted {
        session: String,
        evidence: &'static str,
    },
    Log(Event),
    /// The harness failed to reach its model, and will try again.
    Retrying(String),
    Ask(HarnessRequest),
    /// The harness no longer waits on the request with this token.
    Withdrawn(Value),
    /// The main agent's latest message. The last one is the run's reply.
    Reply(String),
    /// Tokens that were not counted yet.
    Usage(Usage),
    /// The same in dollars.
    Cost(f64),
    /// All the background jobs that run now.
    Jobs(Vec<Job>),
    /// The agent has ended its turn, but the harness will start another by itself.
    Idle(Awaiting),
    /// It has started that turn.
    Busy,
    /// The harness refused a call by its own rules, without asking.
    Denied(Denial),
    End(Ending),
}

/// A command that runs on while the agent does something else, or nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub id: String,
    pub text: String,
}

/// What an idle agent waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Awaiting {
    /// The end of a job, which may never come.
    Jobs,
    /// A turn that is due at once. If it does not come, the run ends as given.
    Turn(Ending),
}

impl Step {
    fn failed(cause: impl Into<String>) -> Self {
        Self::End(Ending::Refused(cause.into()))
    }

    fn rejected(cause: impl Into<String>) -> Self {
        Self::End(Ending::Rejected(cause.into()))
    }
}

/// An approval, or with `questions` a question, that the harness waits on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HarnessRequest {
    /// The protocol's own id for it.
    pub token: Value,
    /// The message that asked, which the protocol needs again to answer.
    pub message: Value,
    pub agent: Option<String>,
    pub tool: String,
    pub text: String,
    /// The call's input, or its reason.
    pub detail: Option<String>,
    pub edits: Vec<ProposedEdit>,
    pub questions: Vec<Question>,
}

impl HarnessRequest {
    fn with_questions(self, questions: Vec<Question>) -> Self {
        let text = questions.iter().map(Question::to_string).collect::<Vec<_>>().join("\n");
        Self { text, questions, detail: None, ..self }
    }
}

/// A tool call, from its start to its end.
#[derive(Clone, Debug, Default)]
struct Call {
    agent: Option<String>,
    tool: String,
    text: String,
    /// What it changes if it succeeds.
    paths: Vec<String>,
}

impl Call {
    fn started(&self) -> Step {
        Step::Log(self.event(ActivityKind::ToolStarted(self.tool_call()), &self.text))
    }

    fn ended(self, succeeded: bool, steps: &mut Steps) {
        let text = if succeeded { self.text.clone() } else { format!("failed: {}", self.text) };
        steps.push(Step::Log(self.event(ActivityKind::ToolCompleted(self.tool_call()), &text)));
        if succeeded && !self.paths.is_empty() {
            let paths = self.paths.iter().map(|path| path.as_str().into()).collect();
            let change = ActivityKind::FileChange { tool: Some(self.tool.clone()), paths };
            steps.push(Step::Log(self.event(change, &self.paths.join(", "))));
        }
    }

    fn tool_call(&self) -> CallRef {
        CallRef { request: None, tool: Some(self.tool.clone()) }
    }

    fn event(&self, kind: ActivityKind, text: &str) -> Event {
        Event { agent: self.agent.clone(), ..Event::new(kind, text) }
    }
}

/// Logs an agent's message. The main agent's also becomes the run's reply so far.
fn push_message(agent: Option<String>, text: &str, steps: &mut Steps) {
    if text.trim().is_empty() {
        return;
    }
    if agent.is_none() {
        steps.push(Step::Reply(text.to_owned()));
    }
    steps.push(Step::Log(Event { agent, ..Event::new(ActivityKind::AgentResponse, text) }));
}

/// Reads JSON with a default for what is missing, because harnesses add and drop members between releases.
trait LenientJson {
    fn text(&self) -> &str;
    fn owned(&self) -> Option<String>;
    fn items(&self) -> &[Value];
    fn count(&self) -> u64;
}

impl LenientJson for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn owned(&self) -> Option<String> {
        self.as_str().map(str::to_owned)
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or(0)
    }
}

/// Reads a list of questions, in any of the harnesses' spellings.
fn questions(list: &Value) -> Vec<Question> {
    let questions = tool::Question::list(list).into_iter();
    questions.map(|tool::Question { text, options }| Question { text, options }).collect()
}

/// What a call acts on, or else all of its input.
fn summarize_input(tool: &str, input: &Value) -> String {
    ToolCall::new(tool, input).subject().map_or_else(|| input.to_string(), str::to_owned)
}

/// Names an HTTP status's meaning, which a harness's own message may leave out.
fn with_status(status: Option<u64>, message: &str) -> String {
    match status {
        Some(status @ (401 | 403)) => format!("the credentials were refused (HTTP {status}): {message}"),
        Some(429) => format!("rate limited (HTTP 429): {message}"),
        Some(status) => format!("HTTP {status}: {message}"),
        None => message.to_owned(),
    }
}
