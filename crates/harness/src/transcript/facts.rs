use serde::{Deserialize, Serialize};
use wb_core::history::Usage;
use wb_core::{ProblemKind, Time};

/// What a transcript says about its session, as far as it has been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub native_id: Option<String>,
    /// The native id of the session that started this subagent.
    pub parent: Option<String>,
    pub forked_from: Option<String>,
    /// It is known to begin with lines copied from another session, even if that one is not named.
    pub has_copies: bool,
    /// The name that the user or the harness gave it.
    pub name: Option<String>,
    pub is_named_by_user: bool,
    pub first_prompt: Option<String>,
    /// What began a session in which nobody typed a prompt, such as a command or a goal.
    pub fallback_title: Option<String>,
    /// Every working directory, the first first.
    pub cwds: Vec<String>,
    /// Every Git branch, the latest last.
    pub branches: Vec<String>,
    /// The [`repository_name`] of its Git remote, which tells the project of a worktree that is gone.
    pub repository: Option<String>,
    pub started: Option<Time>,
    pub updated: Option<Time>,
    pub messages: u64,
    /// Some record should have held a message, or was of an unknown type.
    pub expects_messages: bool,
    /// Line types that this release has never heard of. They are no damage, but may hold text that we miss.
    pub unknown_types: Vec<String>,
    /// The latest reading of each of the subscription's limits.
    pub quotas: Vec<Quota>,
}

impl Facts {
    pub fn title(&self) -> Option<&str> {
        self.name.as_deref().or(self.first_prompt.as_deref()).or(self.fallback_title.as_deref())
    }

    /// It has records and yields no message, which is how a change of format looks.
    pub fn is_not_understood(&self) -> bool {
        self.expects_messages && self.messages == 0
    }
}

/// The tokens of one model response, and what else its price depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResponseUsage {
    /// The same wherever this response is repeated, also in other files.
    pub key: u64,
    /// Milliseconds since the epoch.
    pub time: Option<i64>,
    pub model: Option<String>,
    pub usage: Usage,
    /// The part of `usage.cache_write` that is kept for an hour.
    pub cache_write_hour: u64,
    pub web_searches: u64,
    /// It was served in the dearer fast or priority tier.
    pub is_fast: bool,
    /// It was served in a chosen region.
    pub is_regional: bool,
    /// It adds up several requests, so its size says nothing of their context.
    pub is_sum: bool,
    /// It is a sum that also holds the responses of subagents, which count in their own transcripts.
    pub includes_subagents: bool,
    /// The Git branch at that moment.
    pub branch: Option<String>,
}

impl ResponseUsage {
    pub(super) fn new(key: u64, time: Option<Time>, model: Option<&str>, usage: Usage) -> Self {
        Self { key, time: time.map(Time::millis), model: model.map(str::to_owned), usage, ..Self::default() }
    }

    /// Takes out the tokens of `part`, as far as it has them, and returns what is left of `part`.
    pub fn deduct(&mut self, part: &Self) -> Self {
        let rest = Self {
            usage: beyond(part.usage, self.usage),
            cache_write_hour: part.cache_write_hour.saturating_sub(self.cache_write_hour),
            ..part.clone()
        };
        self.usage = beyond(self.usage, part.usage);
        self.cache_write_hour = self.cache_write_hour.saturating_sub(part.cache_write_hour);
        rest
    }
}

/// What `total` has more than `part`, in each kind of token.
pub(super) fn beyond(total: Usage, part: Usage) -> Usage {
    Usage {
        input: total.input.saturating_sub(part.input),
        output: total.output.saturating_sub(part.output),
        cache_read: total.cache_read.saturating_sub(part.cache_read),
        cache_write: total.cache_write.saturating_sub(part.cache_write),
    }
}

/// How much of one of a subscription's limits was used, as the vendor told the harness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    /// The vendor's name for the limit.
    pub limit: String,
    /// The length of the period that it applies to.
    pub window_minutes: Option<u64>,
    pub used_percent: f64,
    pub resets_at: Option<Time>,
    /// When the harness was told. Later use, also on other machines, is not in it.
    pub recorded_at: Time,
}

/// A Git remote as `host/path`, the same for its SSH and HTTPS addresses, and without any credential.
pub fn repository_name(url: &str) -> String {
    let address = url.trim().split_once("://").map_or(url.trim(), |(_, address)| address);
    let address = address.rsplit_once('@').map_or(address, |(_, host_and_path)| host_and_path);
    address.trim_end_matches('/').trim_end_matches(".git").replacen(':', "/", 1).to_lowercase()
}

/// Something in a transcript that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    pub kind: ProblemKind,
    /// Counted from 1. `None` if it concerns the whole file.
    pub line: Option<u64>,
    pub cause: String,
}
