//! Approvals and questions. Each is a file while it is open, and its answer is a file that only one process can create.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Exit, Grade, Observed, Record, Result, RunId, Time, by_prefix, text};
use wb_source::secrets::Prompt;
use wb_store::{Config, atomic, document, now, read};

use super::{Run, poll};

wb_core::string_enum! {
    pub enum RequestKind {
        Approval = "approval",
        Question = "question",
    }
}

/// Something that a run waits for a person to decide.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: String,
    pub run: RunId,
    pub kind: RequestKind,
    /// The subagent that asks.
    pub agent: Option<String>,
    pub tool: String,
    pub text: String,
    /// The call's whole input, its diff or its reason.
    pub detail: Option<String>,
    /// For an edit: what it would change, as a unified diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    pub questions: Vec<Question>,
    /// When it will be denied.
    pub deadline: Time,
    pub observed: Observed,
}

impl Record for Request {
    const TYPE: &'static str = "dispatch.request";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub text: String,
    /// Suggested answers.
    pub options: Vec<String>,
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if self.options.is_empty() { Ok(()) } else { write!(f, " ({})", self.options.join(" / ")) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "decision", rename_all = "kebab-case")]
pub enum Decision {
    Allow,
    /// Denies a call, or declines to answer a question.
    Deny {
        reason: String,
    },
    /// One answer for each question.
    Text {
        answers: Vec<String>,
    },
}

impl Decision {
    const NO_REASON: &str = "The user said no.";

    /// A person's denial. Its reason, if there is one, reaches the agent.
    pub fn deny(reason: Option<String>) -> Self {
        let reason = reason.filter(|reason| !reason.trim().is_empty());
        Self::Deny { reason: reason.unwrap_or_else(|| Self::NO_REASON.to_owned()) }
    }

    /// The reason for a denial, unless none was given.
    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Deny { reason } if reason != Self::NO_REASON && !reason.trim().is_empty() => Some(reason),
            _ => None,
        }
    }

    /// As the model may hear it.
    fn masked(self, allow_secrets: bool) -> Result<Self> {
        let mask = |text: &String| Ok(Prompt::new(text, |_| allow_secrets)?.as_str().to_owned());
        Ok(match self {
            Self::Allow => Self::Allow,
            Self::Deny { reason } => Self::Deny { reason: mask(&reason)? },
            Self::Text { answers } => Self::Text { answers: answers.iter().map(mask).collect::<Result<_>>()? },
        })
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allow => f.write_str("allowed"),
            Self::Deny { reason } => write!(f, "denied: {reason}"),
            Self::Text { answers } => write!(f, "answered: {}", answers.join("; ")),
        }
    }
}

/// The one decision on a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The request's id.
    pub id: String,
    pub run: RunId,
    #[serde(flatten)]
    pub decision: Decision,
    pub observed: Observed,
}

impl Record for Answer {
    const TYPE: &'static str = "dispatch.answer";
}

impl Request {
    fn require_matching(&self, decision: &Decision) -> Result<()> {
        let id = &self.id;
        let (cause, hint) = match (self.kind, decision) {
            (RequestKind::Approval, Decision::Text { .. }) => {
                (format!("request {id} is an approval"), "give --allow or --deny")
            }
            (RequestKind::Question, Decision::Allow) => {
                (format!("request {id} is a question: {}", self.text), "give --text ANSWER, or --deny")
            }
            (RequestKind::Question, Decision::Text { answers }) if answers.len() != self.questions.len() => {
                let questions = wb_cli::table::count(self.questions.len(), "question");
                (format!("request {id} asks {questions}: {}", self.text), "give one --text for each, in order")
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::WrongAnswer, cause).with_hint(hint))
    }
}

impl Run {
    /// What the run waits on, oldest first.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let mut open: Vec<Request> = Vec::new();
        if self.is_alive() {
            for name in read::names_in(&self.path("requests"))? {
                open.extend(document::read(&self.path("requests").join(name))?);
            }
        }
        open.retain(|request| !self.answer_path(&request.id).exists());
        open.sort_by_key(|request| request.deadline);
        Ok(open)
    }

    /// Decides a request, and returns once the harness has been told. It need not be named if it is the only one.
    pub fn answer(
        &self,
        config: &Config,
        request: Option<&str>,
        decision: Decision,
        allow_secrets: bool,
    ) -> Result<Answer> {
        const TIMEOUT: Duration = Duration::from_mins(1);
        if decision == Decision::Allow {
            wb_cli::grant::require_person(config, "--allow")?;
        }
        if allow_secrets {
            wb_cli::grant::require_person(config, "--allow-secrets")?;
        }
        let decision = decision.masked(allow_secrets)?;
        let request = self.choose_request(request)?;
        request.require_matching(&decision)?;
        let answer = self.decide(&request.id, decision)?.ok_or_else(|| self.no_such_request(Some(&request.id)))?;
        let is_delivered = || !self.request_path(&request.id).exists();
        poll(Some(TIMEOUT), || Ok((is_delivered() || !self.is_alive()).then_some(())))?;
        if is_delivered() {
            return Ok(answer);
        }
        Err(Error::new(ErrorCode::NotDelivered, format!("run {} has not confirmed that it got the answer", self.id()))
            .with_hint(format!("wb-dispatch show {}", self.id()))
            .with_exit(Exit::Unknown))
    }

    fn choose_request(&self, wanted: Option<&str>) -> Result<Request> {
        let mut open = self.requests()?;
        if let Some(wanted) = wanted {
            return by_prefix(wanted, "request", open, |request| request.id.clone()).map_err(|error| {
                if error.code == ErrorCode::NotFound { self.no_such_request(Some(wanted)) } else { error }
            });
        }
        if open.len() > 1 {
            let listed: Vec<_> =
                open.iter().map(|one| format!("{} ({})", one.id, text::summary(&one.text, 40))).collect();
            let cause = format!("run {} waits on {} requests: {}", self.id(), open.len(), listed.join(", "));
            return Err(Error::new(ErrorCode::AmbiguousRequest, cause).with_hint("choose one with --request ID"));
        }
        open.pop().ok_or_else(|| self.no_such_request(None))
    }

    fn no_such_request(&self, request: Option<&str>) -> Error {
        let cause = match request {
            Some(request) => format!("run {} does not wait on request {request}; it may have been settled", self.id()),
            None => format!("run {} does not wait for an answer", self.id()),
        };
        Error::refused(ErrorCode::NoRequest, cause).with_hint(format!("wb-dispatch show {}", self.id()))
    }

    pub(crate) fn post_request(&self, request: &Request) -> Result<()> {
        document::write(&self.request_path(&request.id), request)
    }

    /// Removes the request's file, which tells whoever answered that the harness has the answer.
    pub(crate) fn retire_request(&self, request: &str) -> Result<()> {
        Ok(atomic::remove(&self.request_path(request)).map(drop)?)
    }

    /// `None` if somebody else decided first.
    pub(crate) fn decide(&self, request: &str, decision: Decision) -> Result<Option<Answer>> {
        let source = self.plan.intent.source_ref().with_fragment(format_args!("answer/{request}"));
        let observed = Observed::process(Grade::Verified, source, now());
        let answer = Answer { id: request.to_owned(), run: self.id().clone(), decision, observed };
        Ok(document::create(&self.answer_path(request), &answer)?.then_some(answer))
    }

    pub(crate) fn decision_on(&self, request: &str) -> Result<Option<Decision>> {
        Ok(document::read::<Answer>(&self.answer_path(request))?.map(|answer| answer.decision))
    }

    fn request_path(&self, request: &str) -> PathBuf {
        self.path(format!("requests/{request}.json"))
    }

    fn answer_path(&self, request: &str) -> PathBuf {
        self.path(format!("answers/{request}.json"))
    }
}
