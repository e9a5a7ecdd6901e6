//! manifest.json: a summary of the log, and a few fields that only it holds.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wb_core::{Error, ErrorCode, Result};
use wb_store::read;

use super::{SessionStatus, State};
use crate::{SessionName, Slug, Workspace};

const LIMIT: u64 = 1 << 20;

/// The file's keys in their order, known or not. It is empty if there is no file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Manifest(Map<String, Value>);

impl Manifest {
    pub fn file(workspace: &Workspace, name: &SessionName) -> PathBuf {
        workspace.session_dir(name).join("manifest.json")
    }

    pub fn read(workspace: &Workspace, name: &SessionName) -> Result<Self> {
        let file = Self::file(workspace, name);
        let Some(text) = read::text_if_exists(&file, LIMIT)? else { return Ok(Self::default()) };
        serde_json::from_str(&text).map(Self).map_err(|error| {
            Error::new(ErrorCode::CorruptState, error)
                .within(file.display())
                .with_hint("`wb-thread rebuild` restores it")
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_archived(&self) -> bool {
        self.0.get("archived_at").is_some_and(|time| !time.is_null())
    }

    pub fn says_closed(&self) -> bool {
        self.get::<SessionStatus>("status").is_some_and(|status| !status.is_open())
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.0.get(key)?).ok()
    }

    /// Adds what only the manifest knows to what the log says.
    pub fn complete(&self, state: &mut State) {
        if state.last_seq == 0 {
            state.primary = self.get("primary_thread");
            state.mounted = self.get("mounted_threads").unwrap_or_default();
            state.turn_count = self.get("turn_count").unwrap_or_default();
        }
        if !state.is_ours && state.status.is_open() && self.says_closed() {
            state.status = self.get("status").unwrap_or_default();
        }
        if !state.status.is_open() {
            state.ended_at = self.get("ended_at").or(state.ended_at);
        }
        state.created_at = self.get("created_at").or(state.created_at);
        state.title = self.get("title").or(state.title.take());
        state.channel = state.channel.take().or(self.get("channel"));
        state.chat_id = state.chat_id.take().or(self.get("chat_id"));
        state.touched.extend(self.get::<BTreeSet<Slug>>("touched_threads").unwrap_or_default());
        state.last_seq = state.last_seq.max(self.get("last_event_seq").unwrap_or_default());
    }

    /// The manifest for this state. Whatever else it held stays.
    #[must_use]
    pub fn updated(&self, name: &SessionName, state: &State) -> Self {
        let unless_held = |key, value| self.0.get(key).filter(|held| !held.is_null()).cloned().unwrap_or(value);
        let fields = [
            ("session_id", json!(name)),
            ("status", json!(state.status)),
            ("created_at", unless_held("created_at", json!(state.created_at))),
            ("ended_at", unless_held("ended_at", json!(state.ended_at))),
            ("archived_at", unless_held("archived_at", Value::Null)),
            ("channel", unless_held("channel", json!(state.channel))),
            ("chat_id", unless_held("chat_id", json!(state.chat_id))),
            ("primary_thread", json!(state.primary)),
            ("title", unless_held("title", json!(state.title))),
            ("mounted_threads", json!(state.mounted)),
            ("touched_threads", json!(state.touched)),
            ("turn_count", json!(state.turn_count)),
            ("last_event_seq", json!(state.last_seq)),
            ("brief_prompt", unless_held("brief_prompt", Value::Null)),
        ];
        let mut all = self.0.clone();
        all.extend(fields.map(|(key, value)| (key.to_owned(), value)));
        Self(all)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}\n", Value::Object(self.0.clone())).into_bytes()
    }
}
