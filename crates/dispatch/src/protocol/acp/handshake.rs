//! What an ACP agent says that it can do.

use serde_json::{Value, json};

use crate::protocol::{LenientJson, rpc};

/// We offer no file system and no terminal, so the agent uses its own tools and its own permission rules.
pub fn initialize_params() -> Value {
    json!({"protocolVersion": 1, "clientCapabilities": {}, "clientInfo": rpc::client_info()})
}

/// The response to `initialize`.
#[derive(Debug, Default)]
pub struct AgentCapabilities {
    pub protocol: u64,
    pub version: Option<String>,
    pub resumes: bool,
    /// It resumes by replaying the whole history.
    pub loads: bool,
    pub forks: bool,
    auth_methods: Vec<Value>,
}

impl AgentCapabilities {
    pub fn of(result: &Value) -> Self {
        let capabilities = &result["agentCapabilities"];
        Self {
            protocol: result["protocolVersion"].count(),
            version: result["agentInfo"]["version"].owned(),
            resumes: capabilities["sessionCapabilities"]["resume"].is_object(),
            loads: capabilities["loadSession"] == true,
            forks: capabilities["sessionCapabilities"]["fork"].is_object(),
            auth_methods: result["authMethods"].items().to_vec(),
        }
    }

    /// The way to sign in that the user chose, or the only one. Among several, each may be another account.
    pub fn auth_method(&self, chosen: Option<&str>) -> Option<&str> {
        // A method of this type is a command for the user to run.
        let mut usable =
            self.auth_methods.iter().filter(|method| method["type"] != "terminal").map(|method| method["id"].text());
        match chosen {
            Some(chosen) => usable.find(|id| *id == chosen),
            None => usable.next().filter(|_| self.auth_methods.len() == 1),
        }
    }

    /// For a person: `oauth (Log in with Google), api-key (Use a key)`.
    pub fn describe_auth_methods(&self) -> String {
        let describe = |method: &Value| {
            format!("{} ({})", method["id"].text(), method["description"].as_str().unwrap_or(method["name"].text()))
        };
        let methods: Vec<_> = self.auth_methods.iter().map(describe).collect();
        if methods.is_empty() { "no method".to_owned() } else { methods.join(", ") }
    }
}

/// The setting's choices, which may come in groups.
fn model_choices(setting: &Value) -> Vec<&Value> {
    let mut choices = Vec::new();
    for entry in setting["options"].items() {
        match entry.get("options") {
            Some(group) => choices.extend(group.items()),
            None => choices.push(entry),
        }
    }
    choices
}

/// The request that chooses a model, given the response that opened the session. The error completes "it can't …".
pub fn choose_model(opened: &Value, session: &str, model: &str) -> Result<(&'static str, Value), String> {
    let Some(setting) = opened["configOptions"].items().iter().find(|option| option["category"] == "model") else {
        return match opened["models"] {
            Value::Object(_) => Ok(("session/set_model", json!({"sessionId": session, "modelId": model}))),
            _ => Err("choose a model".to_owned()),
        };
    };
    let choices = model_choices(setting);
    let by_value = choices.iter().find(|choice| choice["value"] == model);
    let by_name = choices.iter().find(|choice| choice["name"].text().eq_ignore_ascii_case(model));
    match by_value.or(by_name) {
        Some(choice) => Ok((
            "session/set_config_option",
            json!({"sessionId": session, "configId": setting["id"], "value": choice["value"]}),
        )),
        None => {
            let names: Vec<_> = choices.iter().map(|choice| choice["name"].text()).collect();
            Err(format!("use the model `{model}`; it offers {}", names.join(", ")))
        }
    }
}
