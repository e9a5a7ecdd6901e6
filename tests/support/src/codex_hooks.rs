//! Codex passes over a hook until its hash is in the config file, and its server has no flag to waive that.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::Home;

/// The hooks as Codex itself lists them.
pub fn list(home: &Home) -> Vec<Value> {
    let mut codex =
        home.command("codex").arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello =
        json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "test", "version": "1" } } });
    let list = json!({ "id": 2, "method": "hooks/list", "params": {} });
    writeln!(codex.stdin.as_mut().unwrap(), "{hello}\n{{\"method\":\"initialized\"}}\n{list}").unwrap();
    let lines = BufReader::new(codex.stdout.take().unwrap()).lines();
    let reply =
        lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()).find(|message| message["id"] == 2);
    codex.wait().unwrap();
    let listed = reply.unwrap()["result"]["data"][0].take();
    assert_eq!((&listed["warnings"], &listed["errors"]), (&json!([]), &json!([])));
    listed["hooks"].as_array().unwrap().clone()
}

/// Trusts them all, as the user does with `/hooks`.
pub fn trust(home: &Home) {
    let entry = |hook: &Value| format!("\n[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
    let granted: String = list(home).iter().map(entry).collect();
    home.write(".codex/config.toml", home.read(".codex/config.toml") + &granted);
}
