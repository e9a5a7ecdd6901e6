use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorCode, Scheme, SourceRef};

/// Refuses what is not safe as a file name and inside other ids.
fn check_plain(text: &str, what: &str) -> Result<(), Error> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(allowed) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::BadId, format!("`{text}` is not {what}"))
        .with_hint("it holds only letters, digits, `-`, `_` and `.`"))
}

crate::name!(
    /// A harness's short name. The set is open, because the config file can name more agents.
    Harness,
    |text| check_plain(text, "a harness name"),
    { "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*$" }
);

impl Harness {
    pub const ANTIGRAVITY: Self = Self::known("antigravity");
    pub const CLAUDE: Self = Self::known("claude");
    pub const CLINE: Self = Self::known("cline");
    pub const CODEX: Self = Self::known("codex");
    pub const COPILOT: Self = Self::known("copilot");
    pub const CURSOR: Self = Self::known("cursor");
    pub const DEEPSEEK: Self = Self::known("deepseek");
    pub const GEMINI: Self = Self::known("gemini");
    pub const HERMES: Self = Self::known("hermes");
    pub const KILO: Self = Self::known("kilo");
    pub const KIMI: Self = Self::known("kimi");
    pub const KIRO: Self = Self::known("kiro");
    pub const OPENCLAW: Self = Self::known("openclaw");
    pub const OPENCODE: Self = Self::known("opencode");
    pub const PI: Self = Self::known("pi");
    pub const QWEN: Self = Self::known("qwen");
    pub const ROO: Self = Self::known("roo");
    pub const WORKBUDDY: Self = Self::known("workbuddy");
    pub const ZED: Self = Self::known("zed");

    const fn known(name: &'static str) -> Self {
        Self(std::borrow::Cow::Borrowed(name))
    }
}

crate::name!(
    /// One dispatch of one prompt.
    RunId,
    |text| check_plain(text, "a run id"),
    { "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*$" }
);

/// A conversation, by the harness's own id: `<harness>:<nativeId>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    pub harness: Harness,
    /// A Claude Code subagent's is `<parent>/<agent>`.
    pub native: String,
}

impl SessionId {
    pub fn new(harness: Harness, native: impl Into<String>) -> Self {
        Self { harness, native: native.into() }
    }

    pub fn source_ref(&self) -> SourceRef {
        SourceRef::new(Scheme::History, self.to_string())
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.harness, self.native)
    }
}

impl FromStr for SessionId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once(':') {
            Some((harness, native)) if !native.is_empty() => Ok(Self::new(harness.parse()?, native)),
            _ => Err(Error::new(ErrorCode::BadId, format!("`{text}` is not a session id"))
                .with_hint("it looks like claude:5b1e…; `wb-history list` shows them")),
        }
    }
}

crate::serde_as_string!(SessionId, { "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*:." });

/// One content block of one message: `<session>#<local>`. It never depends on the text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId {
    pub session: SessionId,
    /// The message's native id, or else its ordinal, then a dot and the block's index.
    pub local: String,
}

impl MessageId {
    pub fn source_ref(&self) -> SourceRef {
        self.session.source_ref().with_fragment(&self.local)
    }
}

impl fmt::Display for MessageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.session, self.local)
    }
}

impl FromStr for MessageId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('#') {
            Some((session, local)) if !local.is_empty() => Ok(Self { session: session.parse()?, local: local.into() }),
            _ => Err(Error::new(ErrorCode::BadId, format!("`{text}` is not a message id"))
                .with_hint("it looks like claude:5b1e…#9f2c….0; `wb-history search` prints them")),
        }
    }
}

crate::serde_as_string!(MessageId, { "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*:.+#." });

/// Finds the one candidate whose id is `wanted` or starts with it. `noun` names the candidates in errors.
pub fn by_prefix<T, I: AsRef<str>>(
    wanted: &str,
    noun: &str,
    candidates: impl IntoIterator<Item = T>,
    id_of: impl Fn(&T) -> I,
) -> Result<T, Error> {
    let mut matches = Vec::new();
    for candidate in candidates {
        let rest = id_of(&candidate).as_ref().strip_prefix(wanted).map(str::len);
        match rest {
            Some(0) => return Ok(candidate),
            Some(_) if !wanted.is_empty() => matches.push(candidate),
            _ => {}
        }
    }
    if matches.len() > 1 {
        let some: Vec<_> = matches.iter().take(4).map(|found| id_of(found).as_ref().to_owned()).collect();
        let more = if matches.len() > some.len() { ", …" } else { "" };
        let message = format!("`{wanted}` fits {} {noun}s: {}{more}", matches.len(), some.join(", "));
        return Err(Error::new(ErrorCode::AmbiguousId, message).with_hint("give more of the id"));
    }
    matches.pop().ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no {noun} `{wanted}`")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_must_be_unique_unless_it_is_a_whole_id() {
        let find = |wanted| by_prefix(wanted, "run", ["ab1", "ab", "cd"], |id| *id).map_err(|error| error.code);
        assert_eq!(find("c"), Ok("cd"));
        assert_eq!(find("ab"), Ok("ab"));
        assert_eq!(find("a"), Err(ErrorCode::AmbiguousId));
        assert_eq!(find(""), Err(ErrorCode::NotFound));
    }

    #[test]
    fn a_run_id_cannot_name_another_folder() {
        assert!("../x".parse::<RunId>().is_err() && "a/b".parse::<RunId>().is_err());
    }

    #[test]
    fn a_message_id_leads_to_its_source() {
        let id: MessageId = "claude:parent/agent#9f2c.1".parse().unwrap();
        assert_eq!(id.session.native, "parent/agent");
        assert_eq!(id.source_ref().as_str(), "history:claude:parent/agent#9f2c.1");
    }
}
