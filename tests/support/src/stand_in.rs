//! A bash script that passes for Claude Code, for tests that need a run but not the real program.

use serde_json::Value;

use crate::Home;

/// Puts it on the PATH as `claude`. Once it has read the prompt it runs `turn`, which is bash with these functions:
/// `accept`, `say TEXT`, `ask COMMAND`, `hear` (waits for wb's next message), `finish TEXT` and `fail TEXT`.
pub fn install(home: &Home, turn: &str) {
    home.write("stand-in/script", format!("{}{turn}\n", include_str!("stand_in.sh")));
    home.install_script("claude", r#"exec bash ~/stand-in/script "$@""#);
}

/// Every prompt that it was given, oldest first.
pub fn prompts(home: &Home) -> Vec<String> {
    let text = |message: &Value| message["message"]["content"].as_str().unwrap().to_owned();
    messages(home, "prompts").iter().map(text).collect()
}

/// The messages that `hear` took.
pub fn heard(home: &Home) -> Vec<Value> {
    messages(home, "heard")
}

/// Its latest command line.
pub fn arguments(home: &Home) -> Vec<String> {
    home.read("stand-in/arguments").lines().map(str::to_owned).collect()
}

fn messages(home: &Home, name: &str) -> Vec<Value> {
    let lines = fs_err::read_to_string(home.path("stand-in").join(name)).unwrap_or_default();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
