//! Reading a payload's JSON, in any dialect.

use serde::de::DeserializeOwned;
use wb_core::{Error, ErrorCode, Harness, Result, SessionId};

use crate::surrogates::without_lone_surrogates;

/// Its texts are copied several times, and a hook that ran out of memory could not exit 0.
const PAYLOAD_LIMIT: usize = 64 << 20;

/// Members that `T` lacks are passed over unread.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if bytes.len() > PAYLOAD_LIMIT {
        let message = format!("the hook's payload is over the limit of {} MiB", PAYLOAD_LIMIT >> 20);
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    wb_store::read::check_json_size(bytes).map_err(|error| error.within("the hook's payload"))?;
    serde_json::from_slice(bytes).or_else(|_| parse_leniently(bytes)).map_err(|error| unreadable(&error.to_string()))
}

/// As JavaScript reads it: half an emoji is no error, and of two members with one name the last counts.
fn parse_leniently<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let mended = without_lone_surrogates(bytes);
    serde_json::from_slice(&mended).or_else(|_| serde_json::from_value(serde_json::from_slice(&mended)?))
}

pub fn session(harness: &Harness, native_id: &str) -> Result<SessionId> {
    if native_id.is_empty() {
        return Err(unreadable("its session_id is empty"));
    }
    Ok(SessionId::new(harness.clone(), native_id))
}

fn unreadable(cause: &str) -> Error {
    Error::new(ErrorCode::BadHookPayload, format!("the hook's payload can't be read: {cause}"))
}
