//! The names and times in a workspace's files.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil;
use jiff::tz::TimeZone;
use wb_core::{Error, Result, Time};

/// Defines the name of one folder. Names come from logs and hand-written files too, so none may lead elsewhere.
macro_rules! folder_name {
    ($(#[$meta:meta])* $type:ident, $what:literal) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $type(String);

        impl $type {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                if text.is_empty() || text.starts_with('.') || text.contains(|c: char| c == '/' || c.is_control()) {
                    return Err(Error::new("bad-id", format!("`{text}` is not {}", $what))
                        .with_hint("it names one folder, so it holds no `/` and does not start with `.`"));
                }
                Ok(Self(text.to_owned()))
            }
        }

        wb_core::serde_as_string!($type, { "pattern": "^[^./][^/]*$" });
    };
}

folder_name!(
    /// A thread, by the name of its folder.
    Slug,
    "a thread's slug"
);

folder_name!(
    /// A session of a workspace: `s_<local time>_<8 hex digits>`. A harness's conversation is a `SessionId`.
    SessionName,
    "a session id"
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
        Err(Error::new("bad-id", format!("`{text}` can't be a thread's slug")).with_hint(format!(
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
        Self(format!("s_{}_{}", now.0.strftime("%Y%m%d%H%M%S"), &wb_store::random_id()[..8]))
    }
}

/// `TimeZone::system` first lists the whole zone database, which would be a large share of a hook's time.
static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
    let from_file = || TimeZone::tzif("Local", &std::fs::read("/etc/localtime").ok()?).ok();
    std::env::var_os("TZ").is_none().then(from_file).flatten().unwrap_or_else(TimeZone::system)
});

/// A time as HaL writes it: local, with microseconds and no offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LocalTime(civil::DateTime);

impl LocalTime {
    pub fn now() -> Self {
        Self(ZONE.to_datetime(wb_store::now().timestamp()))
    }

    pub fn date(self) -> civil::Date {
        self.0.date()
    }

    /// The instant, supposing that it was written in this machine's time zone.
    pub fn instant(self) -> Time {
        self.0.to_zoned_datetime(ZONE.clone()).map_or(Time::EPOCH, |zoned| zoned.timestamp().into())
    }
}

impl fmt::Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.6}", self.0)
    }
}

impl FromStr for LocalTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let with_offset = || text.parse::<Time>().map(|time| ZONE.to_datetime(time.timestamp()));
        text.parse::<civil::DateTime>().or_else(|_| with_offset()).map(Self)
    }
}

wb_core::serde_as_string!(LocalTime, { "description": "Local time, without an offset." });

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
            _ => Err(Error::new("usage", "a channel is NAME:CHAT, such as telegram:4200117")),
        }
    }
}

wb_core::serde_as_string!(Channel, { "pattern": "^[^:]+:." });
