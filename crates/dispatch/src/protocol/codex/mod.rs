//! Codex's app-server. Subagents are other threads on the same connection.

mod items;
mod requests;

use std::collections::HashMap;

use serde_json::{Value, json};
use wb_core::history::Usage;

use super::rpc::{self, Received, Rpc};
use super::{Awaiting, HarnessRequest, Job, LenientJson, Protocol, Step, Steps, push_message, with_status};
use crate::runs::{Ending, Plan};
use crate::{Decision, Start, trust};

enum Purpose {
    Initialize,
    ReadConfig,
    OpenThread,
    StartTurn,
    /// Adds this text to a turn that is under way.
    Steer(String),
    Interrupt,
}

pub struct Codex<'a> {
    plan: &'a Plan,
    prompt: &'a str,
    rpc: Rpc<Purpose>,
    trusted: bool,
    thread: String,
    /// Each thread's turn. A subagent that was just spawned has one whose id is not known yet.
    turns: HashMap<String, Turn>,
    /// File changes under way, because an approval names one only by its id.
    changes: HashMap<String, Value>,
    /// Questions that the agent asked without waiting. The run stays open for their answers.
    async_questions: usize,
    /// Answers to those. They wait for the next turn, because Codex drops input that arrives just as a turn ends.
    async_answers: Vec<String>,
    /// The commands that have not ended. One may outlast its turn, and Codex does not wake the agent for it.
    commands: Vec<Job>,
    goal: Option<Goal>,
    prompt_entered: bool,
    hook_feedback: Option<String>,
}

/// A goal that the agent has pursued in this run. While it is active, Codex starts turn after turn by itself.
struct Goal {
    objective: String,
    status: String,
}

impl Goal {
    /// How the run ends if no further turn comes.
    fn ending(&self) -> Ending {
        let state = match self.status.as_str() {
            "complete" => return Ending::Completed,
            "active" => "is still open, but Codex did not go on",
            "usageLimited" => "met the usage limit",
            "budgetLimited" => "used up its token budget",
            other => &format!("is {other}"),
        };
        Ending::Refused(format!("the agent's goal {state}: {}", self.objective))
    }
}

#[derive(PartialEq)]
enum Turn {
    Starting,
    Running(String),
    Ended,
}

impl<'a> Codex<'a> {
    pub fn new(plan: &'a Plan, prompt: &'a str) -> Self {
        Self {
            plan,
            prompt,
            rpc: Rpc::new(),
            trusted: plan.trust_project,
            thread: String::new(),
            turns: HashMap::new(),
            changes: HashMap::new(),
            async_questions: 0,
            async_answers: Vec::new(),
            commands: Vec::new(),
            goal: None,
            prompt_entered: false,
            hook_feedback: None,
        }
    }

    fn agent(&self, params: &Value) -> Option<String> {
        params["threadId"].owned().filter(|thread| *thread != self.thread)
    }

    fn on_response(&mut self, purpose: Purpose, result: &Value, steps: &mut Steps) {
        match purpose {
            Purpose::Initialize => {
                steps.push(rpc::notify("initialized", json!({})));
                steps.push(Step::Write(self.rpc.request(Purpose::ReadConfig, "config/read", json!({}))));
            }
            Purpose::ReadConfig => {
                let projects = &result["config"]["projects"];
                self.trusted |=
                    self.plan.trust_paths.iter().any(|path| projects[path.as_str()]["trust_level"] == "trusted");
                steps.push(Step::Write(self.open_thread()));
            }
            Purpose::OpenThread if !self.trusted && result["sandbox"]["type"] != "readOnly" => {
                let risk = "Codex is set to a writable sandbox, which would mark this project as trusted";
                steps.push(Step::rejected(trust::refusal(risk, &self.plan.intent.harness)));
            }
            Purpose::OpenThread => {
                self.thread = result["thread"]["id"].text().to_owned();
                steps.push(Step::Prompt { message: self.start_turn(self.prompt), session: self.thread.clone() });
            }
            Purpose::StartTurn | Purpose::Steer(_) | Purpose::Interrupt => {}
        }
    }

    fn open_thread(&mut self) -> Value {
        let (method, mut params) = match &self.plan.start {
            Start::New => ("thread/start", json!({})),
            Start::Resume(thread) => ("thread/resume", json!({"threadId": thread, "excludeTurns": true})),
            Start::Fork(thread) => ("thread/fork", json!({"threadId": thread, "excludeTurns": true})),
        };
        params["model"] = json!(self.plan.model);
        // Naming the folder is what makes Codex trust it. Without that, the response shows which sandbox it would use.
        if self.trusted {
            params["cwd"] = json!(self.plan.binding.cwd);
        }
        if self.plan.read_only {
            params["sandbox"] = json!("read-only");
        }
        self.rpc.request(Purpose::OpenThread, method, params)
    }

    fn start_turn(&mut self, text: &str) -> Value {
        self.turns.insert(self.thread.clone(), Turn::Starting);
        let mut params =
            json!({"threadId": self.thread, "cwd": self.plan.binding.cwd, "input": [{"type": "text", "text": text}]});
        if self.plan.read_only {
            // An automatic reviewer could let a command out of the sandbox. We deny whatever is put to us.
            params["approvalsReviewer"] = json!("user");
        }
        self.rpc.request(Purpose::StartTurn, "turn/start", params)
    }

    fn on_notification(&mut self, method: &str, params: &Value, steps: &mut Steps) {
        let thread = params["threadId"].text().to_owned();
        match method {
            "turn/started" => {
                self.turns.insert(thread, Turn::Running(params["turn"]["id"].text().to_owned()));
                steps.extend([Step::Busy, Step::Jobs(Vec::new())]);
            }
            "thread/goal/updated" if thread == self.thread => self.on_goal(Some(&params["goal"]), steps),
            "thread/goal/cleared" if thread == self.thread => self.on_goal(None, steps),
            "turn/completed" if thread == self.thread => self.on_turn_completed(&params["turn"], steps),
            "turn/completed" | "thread/closed" if thread != self.thread => {
                self.turns.insert(thread, Turn::Ended);
                self.continue_or_end(steps);
            }
            "item/started" => self.on_item_started(params, steps),
            "item/completed" => self.on_item_completed(params, steps),
            "hook/completed" if params["run"]["status"] == "blocked" => {
                let entries = params["run"]["entries"].items().iter().map(|entry| entry["text"].text());
                self.hook_feedback = Some(entries.collect::<Vec<_>>().join("; "));
            }
            // A resumed thread first repeats the usage of its last turn.
            "thread/tokenUsage/updated"
                if self.turns.get(&thread) == Some(&Turn::Running(params["turnId"].text().into())) =>
            {
                steps.push(Step::Usage(usage(&params["tokenUsage"]["last"])));
            }
            "serverRequest/resolved" => steps.push(Step::Withdrawn(params["requestId"].clone())),
            "error" if params["willRetry"] == true => steps.push(Step::Retrying(describe(&params["error"]))),
            _ => {}
        }
    }

    fn on_goal(&mut self, goal: Option<&Value>, steps: &mut Steps) {
        // A resumed thread first repeats its last goal, which is not this run's unless it is still active.
        let is_ours = |goal: &&Value| self.goal.is_some() || goal["status"] == "active";
        self.goal = goal.filter(is_ours).map(|goal| Goal {
            objective: goal["objective"].text().to_owned(),
            status: goal["status"].text().to_owned(),
        });
        self.continue_or_end(steps);
    }

    fn on_item_started(&mut self, params: &Value, steps: &mut Steps) {
        let item = &params["item"];
        let id = item["id"].text().to_owned();
        steps.extend(items::call(item, self.agent(params)).map(|call| call.started()));
        match item["type"].text() {
            "fileChange" => drop(self.changes.insert(id, item.clone())),
            "commandExecution" => self.commands.push(Job { id, text: item["command"].text().to_owned() }),
            _ => {}
        }
    }

    fn on_item_completed(&mut self, params: &Value, steps: &mut Steps) {
        let item = &params["item"];
        let agent = self.agent(params);
        self.changes.remove(item["id"].text());
        self.commands.retain(|command| item["id"] != *command.id);
        match item["type"].text() {
            // `turn/start` succeeds even if a hook then blocks the prompt. This shows that it entered the history.
            "userMessage" if agent.is_none() => {
                self.prompt_entered = true;
                steps.push(Step::Accepted {
                    session: self.thread.clone(),
                    evidence: "Codex added the prompt to the thread",
                });
            }
            "agentMessage" => {
                push_message(agent.clone(), item["text"].text(), steps);
                if let Some(ask) = requests::async_question(item).filter(|_| agent.is_none()) {
                    self.async_questions += 1;
                    steps.push(Step::Ask(ask));
                }
            }
            _ => {
                for thread in items::spawned(item) {
                    self.turns.entry(thread).or_insert(Turn::Starting);
                }
                if let Some(call) = items::call(item, agent) {
                    call.ended(items::succeeded(item), steps);
                }
            }
        }
    }

    fn on_turn_completed(&mut self, turn: &Value, steps: &mut Steps) {
        self.turns.insert(self.thread.clone(), Turn::Ended);
        match (turn["status"].text(), self.prompt_entered, &self.hook_feedback) {
            ("completed", true, _) => self.continue_or_end(steps),
            ("completed", false, Some(reason)) => {
                steps.push(Step::failed(format!("a hook blocked the prompt: {reason}")))
            }
            ("completed", false, None) => steps.push(Step::failed("Codex ended the turn without taking the prompt")),
            ("interrupted", ..) => steps.push(Step::End(Ending::Cancelled)),
            _ => steps.push(Step::failed(describe(&turn["error"]))),
        }
    }

    /// Starts a turn with the waiting answers, or ends the run if no turn, question or goal is left.
    fn continue_or_end(&mut self, steps: &mut Steps) {
        if !self.async_answers.is_empty() && self.turns.get(&self.thread) == Some(&Turn::Ended) {
            let answers = std::mem::take(&mut self.async_answers).join("\n");
            steps.push(Step::Write(self.start_turn(&answers)));
        } else if self.prompt_entered
            && self.async_questions == 0
            && self.turns.values().all(|turn| *turn == Turn::Ended)
        {
            steps.push(Step::Jobs(self.commands.clone()));
            steps.push(match &self.goal {
                Some(goal) if goal.status == "active" => Step::Idle(Awaiting::Turn(goal.ending())),
                Some(goal) => Step::End(goal.ending()),
                None => Step::End(Ending::Completed),
            });
        }
    }
}

/// Codex counts cached tokens as input too.
fn usage(tokens: &Value) -> Usage {
    let cache_read = tokens["cachedInputTokens"].count();
    let cache_write = tokens["cacheWriteInputTokens"].count();
    let input = tokens["inputTokens"].count().saturating_sub(cache_read).saturating_sub(cache_write);
    Usage { input, output: tokens["outputTokens"].count(), cache_read, cache_write }
}

fn describe(error: &Value) -> String {
    let kinds = error["codexErrorInfo"].as_object();
    let status = kinds.and_then(|kinds| kinds.values().find_map(|kind| kind["httpStatusCode"].as_u64()));
    let message = error["additionalDetails"].as_str().or(error["message"].as_str());
    with_status(status, message.unwrap_or("the turn failed"))
}

impl Protocol for Codex<'_> {
    fn open(&mut self, steps: &mut Steps) {
        let params = json!({"clientInfo": rpc::client_info()});
        steps.push(Step::Write(self.rpc.request(Purpose::Initialize, "initialize", params)));
    }

    fn receive(&mut self, message: &Value, steps: &mut Steps) {
        let params = &message["params"];
        match self.rpc.classify(message) {
            Received::Response(purpose, Ok(result)) => self.on_response(purpose, result, steps),
            Received::Response(Purpose::Interrupt, Err(_)) | Received::Unexpected => {}
            Received::Response(Purpose::Steer(text), Err(_)) => {
                self.async_answers.push(text);
                self.continue_or_end(steps);
            }
            Received::Response(_, Err(cause)) => steps.push(Step::failed(cause)),
            Received::Notification(method) => self.on_notification(method, params, steps),
            Received::Request(method) => {
                steps.push(match requests::ask(message, self.changes.get(params["itemId"].text())) {
                    Some(ask) => Step::Ask(HarnessRequest { agent: self.agent(params), ..ask }),
                    None => rpc::unsupported(&message["id"], method),
                });
            }
        }
    }

    fn answer(&mut self, ask: &HarnessRequest, decision: &Decision, steps: &mut Steps) {
        if !requests::is_async_question(ask) {
            return steps.push(rpc::respond(&ask.token, requests::response(&ask.message, decision)));
        }
        self.async_questions -= 1;
        if let Decision::Text { answers } = decision {
            self.async_answers.extend_from_slice(answers);
        }
        self.continue_or_end(steps);
    }

    fn explain(&mut self, ask: &HarnessRequest, reason: &str, steps: &mut Steps) {
        let thread = ask.agent.as_ref().unwrap_or(&self.thread);
        match self.turns.get(thread) {
            // The turn stands still until the denial comes, and so can't end before it has taken the reason.
            Some(Turn::Running(turn)) if !requests::is_async_question(ask) => {
                let params =
                    json!({"threadId": thread, "expectedTurnId": turn, "input": [{"type": "text", "text": reason}]});
                steps.push(Step::Write(self.rpc.request(Purpose::Steer(reason.to_owned()), "turn/steer", params)));
            }
            _ => self.async_answers.push(reason.to_owned()),
        }
    }

    fn follow_up(&mut self, text: &str, steps: &mut Steps) {
        self.prompt_entered = false;
        steps.push(Step::Write(self.start_turn(text)));
    }

    fn interrupt(&mut self, steps: &mut Steps) {
        for (thread, turn) in &self.turns {
            if let Turn::Running(turn) = turn {
                let params = json!({"threadId": thread, "turnId": turn});
                steps.push(Step::Write(self.rpc.request(Purpose::Interrupt, "turn/interrupt", params)));
            }
        }
        // Without a turn of the main thread's, nothing will confirm the interrupt.
        if !matches!(self.turns.get(&self.thread), Some(Turn::Running(_))) {
            steps.push(Step::End(Ending::Cancelled));
        }
    }
}
