//! The tasks of the extensions that descend from Cline's: a folder for each, with what was sent to the model in one
//! file, and what the panel showed in another. The second has the times and the tokens.

use std::io::{self, Read};
use std::path::Path;

use serde_json::{Value, json};
use wb_core::Harness;

use super::task_reader::TaskReader;
use crate::transcript::export::{self, Export, pick};
use crate::transcript::formats::{Format, Reader};
use crate::transcript::json::{Json, Parser};
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

const MESSAGES: &str = "api_conversation_history.json";
const PANEL: &str = "ui_messages.json";
const DESCRIPTION: &str = "history_item.json";

#[derive(Debug)]
pub struct Tasks {
    pub harness: &'static Harness,
    pub store: Option<&'static str>,
}

impl Format for Tasks {
    fn harness(&self) -> Harness {
        self.harness.clone()
    }

    fn store(&self) -> Option<&'static str> {
        self.store
    }

    /// A root is the extension's folder, or its `tasks`.
    fn discover(&self, root: &Root, found: &mut Found) {
        let path = if root.path.ends_with("tasks") { root.path.clone() } else { root.path.join("tasks") };
        if root.path.is_file() {
            return;
        }
        for file in found.walk_apart(&Root { path, ..root.clone() }, &["checkpoints"], &|name| name.ends_with(MESSAGES))
        {
            let beside = [PANEL, DESCRIPTION].map(|name| file.path.with_file_name(name));
            let stamp = beside.iter().fold(file.stamp, |stamp, path| stamp.with_file(path));
            found.transcripts.push(Transcript::exported(root, &file.path, super::folder_name(&file.path), stamp));
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(TaskReader::new(self.harness))
    }

    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, 0)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let id = transcript.part.as_deref().unwrap_or_default();
        let mut export = Export::default();
        export.add("session", &json!({ "id": id }), Some(&description(&transcript.path, id)));

        let bytes = export::read_file(&transcript.path)?;
        let mut parser = Parser::default();
        let mut requests = requests(&transcript.path).into_iter();
        for message in export::messages(export::document(&bytes, &mut parser)?)? {
            // Each message of the user's role began one request, unless Roo Code put it in later.
            let began_request = message.get("role").word() == "user" && !message.get("isSummary").is_true();
            if let Some(request) = began_request.then(|| requests.next()).flatten() {
                export.add("request", &request, None);
            }
            export.add("message", &Value::Null, Some(message.raw()));
        }
        requests.for_each(|request| export.add("request", &request, None));
        export.finish()
    }
}

/// Roo Code describes a task in its folder, and Cline in one list of them all.
fn description(messages: &Path, id: &str) -> Vec<u8> {
    const MEMBERS: &[&str] = &["workspace", "cwdOnTaskInitialization", "parentTaskId", "modelId"];
    let list = messages.ancestors().nth(3).unwrap_or(messages).join("state/taskHistory.json");
    let bytes = export::read_file(&messages.with_file_name(DESCRIPTION)).or_else(|_| export::read_file(&list));
    let bytes = bytes.unwrap_or_default();
    let mut parser = Parser::default();
    let stored = parser.whole(&bytes).unwrap_or(Json::ABSENT);
    pick(stored.items().find(|task| task.get("id").word() == id).unwrap_or(stored), MEMBERS)
}

/// The time, model and tokens of each request to the model.
fn requests(messages: &Path) -> Vec<Value> {
    let metadata = export::pick_from_file(&messages.with_file_name("task_metadata.json"), &["model_usage"]);
    let mut metadata_parser = Parser::default();
    let models = metadata_parser.whole(&metadata).unwrap_or(Json::ABSENT).get("model_usage");
    let model_at = |time| {
        let chosen_before = models.items().filter(|choice| choice.get("ts").number() <= time).last();
        chosen_before.or(models.items().next()).and_then(|choice| choice.get("model_id").string())
    };

    let bytes = export::read_file(&messages.with_file_name(PANEL)).unwrap_or_default();
    let mut parser = Parser::default();
    let shown = parser.whole(&bytes).unwrap_or(Json::ABSENT).items();
    let request = |item: Json<'_>| {
        let time = item.get("ts").number();
        let text = item.get("text").text().unwrap_or_default();
        let mut parser = Parser::default();
        let counts = parser.whole(text.as_bytes()).unwrap_or(Json::ABSENT);
        let mut request = json!({
            "time": time,
            "model": item.get("modelInfo").get("modelId").string().or_else(|| model_at(time)),
        });
        for key in ["tokensIn", "tokensOut", "cacheReads", "cacheWrites", "apiProtocol"] {
            request[key] = counts.get(key).to_value();
        }
        request
    };
    shown.filter(|item| item.get("say").word() == "api_req_started").map(request).collect()
}
