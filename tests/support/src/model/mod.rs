//! A scripted model server on loopback. It speaks the formats of Anthropic, OpenAI and Google, so one script drives
//! any harness.
//!
//! A request gets the next reply of the first [`Model::when`] script that matches it, else of [`Model::script`], else
//! the one from [`Model::always`]. Requests that offer no tools are a harness's own errands, such as naming the
//! session: they use up no script.

mod anthropic;
mod chat;
mod gemini;
mod openai;
mod reply;
mod request;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use serde_json::{Value, json};

use crate::eventually;
pub use reply::Reply;
use reply::{Body, Output};
pub use request::{Format, Request};

/// Every reply reports this usage. The input excludes the cached tokens.
pub const INPUT_TOKENS: u64 = 120;
pub const CACHED_TOKENS: u64 = 40;
pub const OUTPUT_TOKENS: u64 = 25;

/// The server. It stops when this is dropped.
pub struct Model {
    server: Arc<tiny_http::Server>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

type Responder = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

#[derive(Default)]
struct State {
    responder: Option<Responder>,
    keyed: Vec<(String, VecDeque<Reply>)>,
    script: VecDeque<Reply>,
    fallback: Option<Reply>,
    requests: Vec<Request>,
    released: bool,
    stopped: bool,
}

impl Model {
    pub fn start() -> Self {
        let model = Self { server: Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap()), shared: Arc::default() };
        let (server, shared) = (Arc::clone(&model.server), Arc::clone(&model.shared));
        thread::spawn(move || {
            for incoming in server.incoming_requests() {
                let shared = Arc::clone(&shared);
                thread::spawn(move || shared.serve(incoming));
            }
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Queues replies, one for each request.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.shared.state().script.extend(replies);
        self
    }

    /// Drops what is left of [`Self::script`].
    pub fn clear_script(&self) {
        self.shared.state().script.clear();
    }

    /// Queues replies for the conversation in which a user's message holds `word`: for subagents and parallel runs.
    pub fn when(&self, word: &str, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.shared.state().keyed.push((word.to_owned(), replies.into_iter().collect()));
        self
    }

    /// The reply once the scripts have run out, in place of the text `Done.`. Harnesses retry, so errors go here.
    pub fn always(&self, reply: Reply) -> &Self {
        self.shared.state().fallback = Some(reply);
        self
    }

    /// Computes replies, for errands too. It is asked before any script, and `None` leaves the request to those.
    pub fn respond_with(&self, responder: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> &Self {
        self.shared.state().responder = Some(Box::new(responder));
        self
    }

    /// Lets every [`Reply::held`] go, now and from now on.
    pub fn release(&self) {
        self.shared.state().released = true;
        self.shared.changed.notify_all();
    }

    /// The conversation requests so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.all_requests().into_iter().filter(|request| !request.is_errand()).collect()
    }

    /// The requests so far, with errands.
    pub fn all_requests(&self) -> Vec<Request> {
        self.shared.state().requests.clone()
    }

    /// The conversation requests, once there are `count` of them.
    #[track_caller]
    pub fn wait_for_requests(&self, count: usize) -> Vec<Request> {
        eventually(&format!("{count} model requests"), || Some(self.requests()).filter(|seen| seen.len() >= count))
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        if let Ok(mut state) = self.shared.state.lock() {
            state.stopped = true;
        }
        self.shared.changed.notify_all();
        self.server.unblock();
    }
}

impl State {
    fn reply_to(&mut self, request: &Request) -> Reply {
        if let Some(reply) = self.responder.as_mut().and_then(|respond| respond(request)) {
            return reply;
        }
        if request.is_errand() {
            return Reply::text("Errand");
        }
        let said = request.user_texts().join("\n");
        let mut matching = self.keyed.iter_mut().filter(|(word, _)| said.contains(word));
        let scripted = matching.find_map(|(_, replies)| replies.pop_front()).or_else(|| self.script.pop_front());
        scripted.or_else(|| self.fallback.clone()).unwrap_or_else(|| Reply::text("Done."))
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn serve(&self, mut incoming: tiny_http::Request) {
        let body = serde_json::from_reader(std::io::BufReader::new(incoming.as_reader())).unwrap_or(Value::Null);
        let path = incoming.url().to_owned();
        let (status, content_type, content) = match Format::of(&path) {
            Some(format) => self.answer(Request { format, path, body }),
            None if path.to_lowercase().replace('_', "").contains("counttokens") => {
                (200, JSON, json!({"input_tokens": INPUT_TOKENS, "totalTokens": INPUT_TOKENS}).to_string())
            }
            None => (404, JSON, "{}".to_owned()),
        };
        let header = |name: &str, value: &str| tiny_http::Header::from_bytes(name, value).unwrap();
        let response = tiny_http::Response::from_string(content).with_status_code(status);
        // The harness may have hung up, as it does when a turn is cancelled.
        let _ = incoming.respond(response.with_header(header("Content-Type", content_type)));
    }

    fn answer(&self, request: Request) -> (u16, &'static str, String) {
        let mut state = self.state();
        let reply = state.reply_to(&request);
        state.requests.push(request.clone());
        // Unique across servers too, because readers of transcripts count usage once for each message id.
        let id = format!("{:x}n{}", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos(), state.requests.len());
        drop(self.changed.wait_while(state, |state| reply.held && !state.released && !state.stopped));
        match reply.body {
            Body::Error(status) => (status, JSON, error_body(status).to_string()),
            Body::Blocks(blocks) => {
                let outputs: Vec<Output> = blocks.into_iter().map(|block| block.for_harness(&request)).collect();
                match request.format {
                    Format::Anthropic if request.body["stream"] != true => {
                        (200, JSON, anthropic::message(&request, &id, &outputs).to_string())
                    }
                    Format::Gemini if !request.path.contains("stream") => {
                        (200, JSON, gemini::response(&id, &outputs).to_string())
                    }
                    Format::Chat if request.body["stream"] != true => {
                        (200, JSON, chat::completion(&request, &id, &outputs).to_string())
                    }
                    Format::Chat => {
                        (200, EVENTS, event_stream(&chat::chunks(&request, &id, &outputs)) + "data: [DONE]\n\n")
                    }
                    Format::Anthropic => (200, EVENTS, event_stream(&anthropic::events(&request, &id, &outputs))),
                    Format::Responses => (200, EVENTS, event_stream(&openai::events(&id, &outputs))),
                    Format::Gemini => (200, EVENTS, event_stream(&[gemini::response(&id, &outputs)])),
                }
            }
        }
    }
}

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

fn event_stream(events: &[Value]) -> String {
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    events.iter().map(frame).collect()
}

fn error_body(status: u16) -> Value {
    let (kind, message) = match status {
        401 => ("authentication_error", "invalid API key"),
        429 => ("rate_limit_error", "too many requests"),
        400..500 => ("invalid_request_error", "bad request"),
        _ => ("api_error", "server error"),
    };
    json!({"type": "error", "error": {"type": kind, "message": message}})
}
