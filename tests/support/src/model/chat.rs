//! Replies in the format of OpenAI's Chat Completions API.

use serde_json::{Value, json};

use super::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Output, Request};

pub(super) fn completion(request: &Request, id: &str, outputs: &[Output]) -> Value {
    let mut message = json!({"role": "assistant"});
    let mut calls = Vec::new();
    for output in outputs {
        match output {
            Output::Text(text) => message["content"] = text.as_str().into(),
            Output::Call { name, input, .. } => calls.push(json!({
                "index": calls.len(), "id": format!("call{id}b{}", calls.len()), "type": "function",
                "function": {"name": name, "arguments": input.to_string()},
            })),
        }
    }
    let finish_reason = if calls.is_empty() { "stop" } else { "tool_calls" };
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    json!({
        "id": format!("chatcmpl-{id}"), "object": "chat.completion", "created": 1, "model": request.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS + CACHED_TOKENS, "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "completion_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
        },
    })
}

/// The whole message in one chunk, and then how it ended.
pub(super) fn chunks(request: &Request, id: &str, outputs: &[Output]) -> [Value; 2] {
    let mut last = completion(request, id, outputs);
    last["object"] = "chat.completion.chunk".into();
    let mut choice = last["choices"][0].take();
    let mut first = last.clone();
    first["choices"][0] = json!({"index": 0, "delta": choice["message"].take()});
    first["usage"].take();
    last["choices"][0] = json!({"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]});
    [first, last]
}
