//! From a harness's own id to the session that its conversation belongs to. The logs say the same, slowly.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result, SessionId};
use wb_store::document;

use crate::{SessionName, Workspace};

#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Binding {
    conversation: SessionId,
    session: SessionName,
}

impl Record for Binding {
    const TYPE: &'static str = "thread.binding";
}

/// The name is a hash, because a native id is another program's text.
fn file(workspace: &Workspace, conversation: &SessionId) -> PathBuf {
    workspace.own(format!("bindings/{}.json", Fingerprint::of_text(&conversation.to_string()).hex()))
}

/// A damaged file is reported, and counts as no binding.
pub(crate) fn find(workspace: &Workspace, conversation: &SessionId) -> Option<SessionName> {
    let file = file(workspace, conversation);
    workspace.or_report(&file, document::read::<Binding>(&file)).map(|binding| binding.session)
}

pub(crate) fn set(workspace: &Workspace, conversation: &SessionId, session: &SessionName) -> Result<()> {
    let binding = Binding { conversation: conversation.clone(), session: session.clone() };
    document::write(&file(workspace, conversation), &binding)
}

/// Binds a conversation that has no binding, and gives the file if it did.
pub(crate) fn restore(
    workspace: &Workspace,
    conversation: &SessionId,
    session: &SessionName,
) -> Result<Option<PathBuf>> {
    if find(workspace, conversation).is_some() {
        return Ok(None);
    }
    set(workspace, conversation, session).map(|()| Some(file(workspace, conversation)))
}
