//! Replies in the format of Anthropic's Messages API.

use serde_json::{Value, json};

use super::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Output, Request};

pub(super) fn message(request: &Request, id: &str, outputs: &[Output]) -> Value {
    let block = |(index, output): (usize, &Output)| match output {
        Output::Text(text) => json!({"type": "text", "text": text}),
        Output::Call { name, input, .. } => {
            json!({"type": "tool_use", "id": format!("toolu_{id}b{index}"), "name": name, "input": input})
        }
    };
    let calls = outputs.iter().any(|output| matches!(output, Output::Call { .. }));
    json!({
        "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": request.body["model"],
        "content": outputs.iter().enumerate().map(block).collect::<Vec<_>>(),
        "stop_reason": if calls { "tool_use" } else { "end_turn" },
        "usage": {
            "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS,
            "cache_read_input_tokens": CACHED_TOKENS, "cache_creation_input_tokens": 0,
        },
    })
}

pub(super) fn events(request: &Request, id: &str, outputs: &[Output]) -> Vec<Value> {
    let mut message = message(request, id, outputs);
    let mut content = std::mem::replace(&mut message["content"], json!([]));
    let end = json!({"type": "message_delta", "delta": {"stop_reason": message["stop_reason"].take()}, "usage": message["usage"]});
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, block) in content.as_array_mut().unwrap().iter_mut().enumerate() {
        let delta = match block.get_mut("input") {
            Some(input) => {
                json!({"type": "input_json_delta", "partial_json": std::mem::replace(input, json!({})).to_string()})
            }
            None => json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))}),
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.extend([end, json!({"type": "message_stop"})]);
    events
}
