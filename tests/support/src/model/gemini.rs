//! Replies in the format of Google's Gemini API.

use serde_json::{Value, json};

use super::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Output};

pub(super) fn response(id: &str, outputs: &[Output]) -> Value {
    let part = |output: &Output| match output {
        Output::Text(text) => json!({"text": text}),
        Output::Call { name, input, .. } => json!({"functionCall": {"name": name, "args": input}}),
    };
    let parts: Vec<_> = outputs.iter().map(part).collect();
    json!({
        "responseId": id,
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS + CACHED_TOKENS, "cachedContentTokenCount": CACHED_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS, "totalTokenCount": INPUT_TOKENS + CACHED_TOKENS + OUTPUT_TOKENS,
        },
    })
}
