//! Copilot Chat in VS Code: for each chat one JSON object, or a log of the changes that build it.

mod changes;
mod output;
mod reader;
mod tools;

use std::io::{self, Read};

use serde_json::{Value, json};
use wb_core::Harness;
use wb_store::read::names_in;

use super::editing::workspace_folder;
use super::{Format, Reader};
use crate::transcript::export::{self, Export, pick};
use crate::transcript::json::Parser;
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

/// What is exported of a request, and of its result's metadata. The rest describes the agent and repeats its prompt.
const REQUEST: &[&str] = &[
    "requestId",
    "timestamp",
    "modelId",
    "message",
    "response",
    "confirmation",
    "isSystemInitiated",
    "promptTokens",
    "completionTokens",
];
const METADATA: &[&str] =
    &["toolCallRounds", "toolCallResults", "promptTokens", "outputTokens", "completionTokens", "resolvedModel"];

#[derive(Debug)]
pub struct VsCode;

impl Format for VsCode {
    fn harness(&self) -> Harness {
        Harness::COPILOT
    }

    fn store(&self) -> Option<&'static str> {
        Some("vscode")
    }

    /// A root is the editor's `User` folder.
    fn discover(&self, root: &Root, found: &mut Found) {
        let windows = root.path.join("workspaceStorage");
        let of_windows =
            names_in(&windows).unwrap_or_default().into_iter().map(|it| windows.join(it).join("chatSessions"));
        let of_none =
            ["emptyWindowChatSessions", "transferredChatSessions"].map(|it| root.path.join("globalStorage").join(it));
        for path in of_windows.chain(of_none) {
            let is_chat = |name: &std::path::Path| name.extension().is_some_and(|it| it == "jsonl" || it == "json");
            for file in found.walk_apart(&Root { path, ..root.clone() }, &[], &is_chat) {
                // A chat that was opened after an upgrade leaves its older file behind.
                let is_outdated = file.file_name().ends_with(".json") && file.path.with_extension("jsonl").exists();
                if let Some(id) = file.name.file_stem().and_then(|stem| stem.to_str()).filter(|_| !is_outdated) {
                    found.transcripts.push(Transcript::exported(root, &file.path, id.to_owned(), file.stamp));
                }
            }
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::ChatReader)
    }

    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, 1)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let mut bytes = export::read_file(&transcript.path)?;
        let mut damaged_lines = Vec::new();
        if bytes.trim_ascii().is_empty() || transcript.path.extension().is_some_and(|extension| extension == "jsonl") {
            let replayed = changes::replay(&bytes);
            damaged_lines = replayed.damaged_lines;
            bytes = replayed.chat.to_string().into_bytes();
        }
        let mut parser = Parser::default();
        let chat = export::document(&bytes, &mut parser)?;

        let mut export = Export::default();
        let folder = transcript.path.ancestors().nth(2).and_then(workspace_folder);
        let row = json!({ "id": transcript.part, "folder": folder, "damagedLines": damaged_lines });
        export.add("session", &row, Some(&pick(chat, &["creationDate", "customTitle", "computedTitle"])));
        // A log that has only just been created is no chat yet.
        let requests = chat.exists().then(|| export::messages(chat.get("requests"))).transpose()?;
        for request in requests.into_iter().flatten() {
            let result = request.get("result");
            let parts = [
                (&br#"{"request":"#[..], pick(request, REQUEST)),
                (br#","result":"#, pick(result, &["errorDetails", "usage"])),
                (br#","metadata":"#, pick(result.get("metadata"), METADATA)),
            ];
            let mut data: Vec<u8> = parts.iter().flat_map(|(key, value)| [*key, value.as_slice()].concat()).collect();
            data.push(b'}');
            export.add("request", &Value::Null, Some(&data));
        }
        export.finish()
    }
}
