//! The JSON-RPC that Codex and ACP share.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{LenientJson, Step};

/// Our requests that await a response, each remembered by its purpose.
pub struct Rpc<Purpose> {
    pending: HashMap<u64, Purpose>,
    sent: u64,
}

pub enum Received<'a, Purpose> {
    Response(Purpose, Result<&'a Value, String>),
    Request(&'a str),
    Notification(&'a str),
    Unexpected,
}

impl<Purpose> Rpc<Purpose> {
    pub fn new() -> Self {
        Self { pending: HashMap::new(), sent: 0 }
    }

    pub fn request(&mut self, purpose: Purpose, method: &str, params: Value) -> Value {
        self.sent += 1;
        self.pending.insert(self.sent, purpose);
        json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params})
    }

    /// Both sides count their ids from the start, so only `method` tells a request from a response.
    pub fn classify<'a>(&mut self, message: &'a Value) -> Received<'a, Purpose> {
        match (message["method"].as_str(), &message["id"]) {
            (Some(method), Value::Null) => Received::Notification(method),
            (Some(method), _) => Received::Request(method),
            (None, id) => match (id.as_u64().and_then(|id| self.pending.remove(&id)), &message["error"]) {
                (Some(purpose), Value::Null) => Received::Response(purpose, Ok(&message["result"])),
                (Some(purpose), error) => Received::Response(purpose, Err(describe(error))),
                (None, _) => Received::Unexpected,
            },
        }
    }
}

fn describe(error: &Value) -> String {
    let data = &error["data"];
    match data.as_str().or(data["details"].as_str()).or(data["message"].as_str()) {
        Some(details) => format!("{}: {details}", error["message"].text()),
        None => error["message"].text().to_owned(),
    }
}

pub fn notify(method: &str, params: Value) -> Step {
    Step::Write(json!({"jsonrpc": "2.0", "method": method, "params": params}))
}

pub fn respond(id: &Value, result: Value) -> Step {
    Step::Write(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

/// Answers a request that we don't know, so that the harness does not wait on it for ever.
pub fn unsupported(id: &Value, method: &str) -> Step {
    let error = json!({"code": -32601, "message": format!("wb does not handle {method}")});
    Step::Write(json!({"jsonrpc": "2.0", "id": id, "error": error}))
}

pub fn client_info() -> Value {
    json!({"name": "wb", "version": env!("CARGO_PKG_VERSION")})
}
