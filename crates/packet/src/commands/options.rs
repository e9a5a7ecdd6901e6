//! The flags that `freeze` and `refresh` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wb_cli::grant;
use wb_cli::value::amount;
use wb_core::Result;
use wb_store::Config;

use crate::{Overrides, Secrets, Trim};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// What the agent is to do
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub task: Option<String>,
    /// Turn unpinned items into references until it fits this many tokens, such as 8000 or 50k
    #[arg(long, value_name = "TOKENS", value_parser = amount)]
    budget: Option<usize>,
    /// Which items a budget takes first [default: last]
    #[arg(long, value_name = "END", value_parser = PossibleValuesParser::new(["last", "oldest"]).try_map(|word| word.parse::<Trim>()))]
    trim: Option<Trim>,
    /// Refuse a packet larger than this, such as 20M [default: 5M]
    #[arg(long, value_name = "N", value_parser = |text: &str| amount(text.trim_end_matches('B')).map(|bytes| bytes as u64))]
    max_bytes: Option<u64>,
    /// Mask secrets
    #[arg(long, conflicts_with = "allow_secrets")]
    redact: bool,
    /// Let secrets through as they are
    #[arg(long)]
    allow_secrets: bool,
    /// Make history items stand alone, so that the packet outlives their transcripts
    #[arg(long)]
    snapshot: bool,
    /// Leave out sources that are gone
    #[arg(long)]
    prune: bool,
    /// Mark it as a standing packet, which asks for attention whenever it goes stale
    #[arg(long, conflicts_with = "no_keep")]
    keep: bool,
    /// Take that mark away
    #[arg(long)]
    no_keep: bool,
}

impl Options {
    pub fn overrides(self, config: &Config) -> Result<Overrides> {
        if self.allow_secrets {
            grant::require_person(config, "--allow-secrets")?;
        }
        let Self { task, budget, trim, max_bytes, redact, snapshot, prune, .. } = self;
        let secrets = if self.allow_secrets { Secrets::Allow } else { Secrets::Refuse };
        let keep = (self.keep || self.no_keep).then_some(self.keep);
        Ok(Overrides { task, budget, trim, max_bytes, redact, secrets, snapshot, prune, keep, relocations: Vec::new() })
    }
}
