//! The names in a workspace's files.

use std::fmt;
use std::str::FromStr;

use wb_core::{Error, ErrorCode, Result};

use crate::local_time::LocalTime;

/// Refuses what is not the name of one folder. Names come from logs and hand-written files too.
fn check_folder(text: &str, what: &str) -> Result<()> {
    if text.is_empty() || text.starts_with('.') || text.contains(|c: char| c == '/' || c.is_control()) {
        return Err(Error::new(ErrorCode::BadId, format!("`{text}` is not {what}"))
            .with_hint("it names one folder, so it holds no `/` and does not start with `.`"));
    }
    Ok(())
}

wb_core::name!(
    /// A thread, by the name of its folder.
    Slug,
    |text| check_folder(text, "a thread's slug"),
    { "pattern": "^[^./][^/]*$" }
);

wb_core::name!(
    /// A session of a workspace: `s_<local time>_<8 hex digits>`. A harness's conversation is a `SessionId`.
    SessionName,
    |text| check_folder(text, "a session id"),
    { "pattern": "^[^./][^/]*$" }
);

impl Slug {
    /// In bytes. An episode's file name holds the slug, a date and a session id.
    const LIMIT: usize = 128;

    /// A slug for a new thread, which must also be easy to type and to link to.
    pub fn for_new_thread(text: &str) -> Result<Self> {
        let plain = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
        if plain && text.starts_with(char::is_alphanumeric) && !text.starts_with("s_") && text.len() <= Self::LIMIT {
            return text.parse();
        }
        Err(Error::new(ErrorCode::BadId, format!("`{text}` can't be a thread's slug")).with_hint(format!(
            "use up to {} bytes of letters, digits, `-`, `_` and `.`, as in auth-rewrite; `s_` starts session ids",
            Self::LIMIT
        )))
    }

    /// The thread in whose folder a path lies, going by the path's words alone.
    pub(crate) fn in_path(path: &str) -> Option<Self> {
        let mut parts = path.split('/').skip_while(|part| *part != "threads").skip(1);
        parts.next().filter(|_| parts.next().is_some())?.parse().ok()
    }
}

/// `one, two`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl SessionName {
    pub(crate) fn generate(now: LocalTime) -> Self {
        Self(format!("s_{}_{}", now.digits(), &wb_store::random_id()[..8]).into())
    }
}

/// Where a chat bridge routes a session's messages. It is never an identity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Channel {
    pub name: String,
    pub chat: String,
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.chat)
    }
}

impl FromStr for Channel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(':') {
            Some((name, chat)) if !name.is_empty() && !chat.is_empty() => {
                Ok(Self { name: name.to_owned(), chat: chat.to_owned() })
            }
            _ => Err(Error::new(ErrorCode::Usage, "a channel is NAME:CHAT, such as telegram:4200117")),
        }
    }
}

wb_core::serde_as_string!(Channel, { "pattern": "^[^:]+:." });
