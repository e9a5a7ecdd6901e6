//! The hook knows who is calling, and the MCP server doesn't. A token carries that across, once, for one exact call.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wb_core::{Fingerprint, Record, Time};
use wb_store::{atomic, document, now};

use crate::Owner;
use crate::failure::{Code, Failure, Result};
use crate::task::{Ledger, remove_older};

/// The argument in which the token travels.
pub(crate) const TOKEN_KEY: &str = "hostContext";

const LIFETIME: Duration = Duration::from_secs(60);

/// What a token stands for. Its file is named by the token's hash.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ticket {
    pub owner: Owner,
    /// Where that agent's interrupts are noted, if no hook tells of them.
    pub transcript: Option<PathBuf>,
    /// The hash of the tool's name and arguments. The token salts it, so that typed text can't be guessed from it.
    call: Fingerprint,
    issued_at: Time,
}

impl Record for Ticket {
    const TYPE: &'static str = "phone.ticket";
}

impl Ticket {
    pub fn issue(
        ledger: &Ledger,
        owner: Owner,
        transcript: Option<PathBuf>,
        tool: &str,
        arguments: &Map<String, Value>,
    ) -> wb_core::Result<String> {
        let token = crate::random_token(32)?;
        remove_older(&ledger.root.join("tickets"), 10 * LIFETIME)?;
        let ticket = Self { owner, transcript, call: fingerprint(&token, tool, arguments), issued_at: now() };
        atomic::write_cache(&file(ledger, &token), &document::to_line(&ticket)?)?;
        Ok(token)
    }

    pub fn redeem(ledger: &Ledger, token: &str, tool: &str, arguments: &Map<String, Value>) -> Result<Self> {
        let invalid = |why| {
            Failure::new(Code::InvalidHostContext, format!("the call's {TOKEN_KEY} {why}"))
                .with_hint(format!("make the call again without {TOKEN_KEY}: the host's hook adds it"))
        };
        let path = file(ledger, token);
        // Of several who present it at once, only one removes the file.
        let ticket = match document::read::<Self>(&path) {
            Ok(Some(ticket)) if atomic::remove(&path)? => ticket,
            _ => return Err(invalid("was not issued by the hook, or is used")),
        };
        if now().since(ticket.issued_at).max(ticket.issued_at.since(now())) > LIFETIME {
            return Err(invalid("is over a minute old"));
        }
        if ticket.call != fingerprint(token, tool, arguments) {
            return Err(invalid("was issued for another call"));
        }
        Ok(ticket)
    }
}

fn file(ledger: &Ledger, token: &str) -> PathBuf {
    ledger.root.join("tickets").join(format!("{}.json", Fingerprint::of_bytes(token.as_bytes()).hex()))
}

fn fingerprint(token: &str, tool: &str, arguments: &Map<String, Value>) -> Fingerprint {
    let mut arguments = arguments.clone();
    arguments.remove(TOKEN_KEY);
    let mut arguments = Value::Object(arguments);
    arguments.sort_all_objects();
    Fingerprint::of_bytes(format!("{token} {tool} {arguments}").as_bytes())
}
