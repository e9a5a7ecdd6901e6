use serde::Deserialize;
use wb_core::{Error, ErrorCode, Result};
use wb_store::Config;

/// The config file's `[thread]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The most tokens that a working set may take.
    pub budget: usize,
    /// How many episode titles of each thread it holds.
    pub recent_episodes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { budget: 4000, recent_episodes: 5 }
    }
}

impl Settings {
    /// Less would not hold the headings.
    const LEAST_BUDGET: usize = 200;

    /// `budget` is the flag's value, which beats the file's.
    pub fn load(config: &Config, budget: Option<usize>) -> Result<Self> {
        let from_file: Self = config.section("thread")?;
        let budget = budget.unwrap_or(from_file.budget);
        if budget < Self::LEAST_BUDGET {
            return Err(Error::new(ErrorCode::Usage, format!("a budget of {budget} tokens holds nothing"))
                .with_hint(format!("give --budget, or `budget` in [thread], at least {}", Self::LEAST_BUDGET)));
        }
        Ok(Self { budget, ..from_file })
    }
}
