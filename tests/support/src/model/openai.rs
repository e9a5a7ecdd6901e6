//! Replies in the format of OpenAI's Responses API.

use serde_json::{Value, json};

use super::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Output};

pub(super) fn events(id: &str, outputs: &[Output]) -> Vec<Value> {
    let item = |(index, output): (usize, &Output)| match output {
        Output::Text(text) => json!({
            "type": "message", "role": "assistant", "id": format!("msg_{id}b{index}"),
            "content": [{"type": "output_text", "text": text}],
        }),
        Output::Call { name, input: Value::String(text), .. } => json!({
            "type": "custom_tool_call", "call_id": format!("call_{id}b{index}"), "name": name, "input": text,
        }),
        Output::Call { namespace, name, input } => json!({
            "type": "function_call", "call_id": format!("call_{id}b{index}"),
            "namespace": namespace, "name": name, "arguments": input.to_string(),
        }),
    };
    let usage = json!({
        "input_tokens": INPUT_TOKENS + CACHED_TOKENS, "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "output_tokens": OUTPUT_TOKENS, "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
    });
    let id = format!("resp_{id}");
    let mut events = vec![json!({"type": "response.created", "response": {"id": id}})];
    let items = outputs.iter().enumerate().map(item);
    events.extend(items.map(|item| json!({"type": "response.output_item.done", "item": item})));
    events.push(json!({"type": "response.completed", "response": {"id": id, "usage": usage}}));
    events
}
