//! What a model response costs at the API's prices.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::Regex;
use serde::{Deserialize, Deserializer};
use wb_core::{Error, ErrorCode, Result, Time};
use wb_harness::transcript::ResponseUsage;
use wb_store::Config;

const TOKENS_PER_RATE: f64 = 1e6;
const DOLLARS_PER_WEB_SEARCH: f64 = 0.01;

/// What it costs more to have a request served in one region.
const REGIONAL_FACTOR: f64 = 1.1;

/// Our table, with the config file's rows.
#[derive(Debug)]
pub struct Prices {
    /// When our table was last compared with the vendors' prices.
    pub as_of: Date,
    /// For each [`plain_name`], the rows in the order in which they are tried.
    rows: HashMap<String, Vec<Row>>,
}

#[derive(Deserialize)]
struct Table {
    as_of: Date,
    prices: Vec<Row>,
}

/// Our part of the config file's `[history]`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    prices: Vec<Row>,
}

/// The rates of some models from one day on, in dollars for a million tokens.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    models: Vec<String>,
    #[serde(default, deserialize_with = "day")]
    from: Option<Date>,
    input: Amount,
    output: Amount,
    cache_read: Option<Amount>,
    cache_write: Option<Amount>,
    cache_write_1h: Option<Amount>,
    long: Option<LongContext>,
    /// The factor of the fast or priority tier.
    fast: Option<Amount>,
    peak: Option<Peak>,
}

/// The rates for all of a request whose input is over a size. Those of the cache rise as the input's does.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct LongContext {
    above: u64,
    input: Amount,
    output: Amount,
}

/// The dearer hours of the day, in UTC.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Peak {
    hours: Vec<i8>,
    factor: Amount,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Amount(f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if (0.0..=1e9).contains(&number) { Ok(Self(number)) } else { Err("a price must be from 0 to 1000000000") }
    }
}

/// TOML has dates, but people quote them too.
fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Prices {
    pub fn load(config: &Config) -> Result<Self> {
        let table: Table = toml::from_str(include_str!("prices.toml"))
            .map_err(|error| Error::new(ErrorCode::BadConfig, format!("the built-in prices: {error}")))?;
        let mut rows = HashMap::<_, Vec<_>>::new();
        for mut source in [config.section::<Settings>("history")?.prices, table.prices] {
            source.sort_by_key(|row| row.from);
            for row in source.iter().rev() {
                row.models.iter().for_each(|model| rows.entry(model_key(model)).or_default().push(row.clone()));
            }
        }
        Ok(Self { as_of: table.as_of, rows })
    }

    /// The prices of a model, under any of the names that it goes by.
    pub fn of_model(&self, model: &str) -> ModelPrices<'_> {
        let names = [model_key(model), plain_name(model), vendors_name(model)];
        ModelPrices { rows: names.iter().filter_map(|name| self.rows.get(name)).flatten().collect() }
    }
}

/// The rows that name one model, in the order in which they are tried.
pub struct ModelPrices<'a> {
    rows: Vec<&'a Row>,
}

/// Why a response has no price.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unpriced {
    Model,
    FastTier,
}

impl ModelPrices<'_> {
    /// In dollars. A response that has no time is taken to be from `otherwise`.
    pub fn cost(&self, response: &ResponseUsage, otherwise: Time) -> Result<f64, Unpriced> {
        let time = response.time.and_then(Time::from_millis).unwrap_or(otherwise);
        let utc = TimeZone::UTC.to_datetime(time.timestamp());
        let row = self.rows.iter().find(|row| row.from <= Some(utc.date())).ok_or(Unpriced::Model)?;

        let mut dollars = row.cost_of_tokens(response);
        if response.is_fast {
            dollars *= row.fast.ok_or(Unpriced::FastTier)?.0;
        }
        if response.is_regional {
            dollars *= REGIONAL_FACTOR;
        }
        if let Some(peak) = row.peak.as_ref().filter(|peak| peak.hours.contains(&utc.hour())) {
            dollars *= peak.factor.0;
        }
        Ok(dollars + response.web_searches as f64 * DOLLARS_PER_WEB_SEARCH)
    }
}

impl Row {
    fn cost_of_tokens(&self, response: &ResponseUsage) -> f64 {
        let usage = response.usage;
        let context = usage.total().saturating_sub(usage.output);
        let long = self.long.filter(|long| context > long.above && !response.is_sum);
        let (input, output) = long.map_or((self.input, self.output), |long| (long.input, long.output));
        let rise = if self.input.0 > 0.0 { input.0 / self.input.0 } else { 1.0 };
        let cache_rate = |rate: Option<Amount>| rate.map_or(input.0, |rate| rate.0 * rise);

        let written_for_an_hour = response.cache_write_hour.min(usage.cache_write);
        let charges = [
            (usage.input, input.0),
            (usage.output, output.0),
            (usage.cache_read, cache_rate(self.cache_read)),
            (usage.cache_write - written_for_an_hour, cache_rate(self.cache_write)),
            (written_for_an_hour, cache_rate(self.cache_write_1h.or(self.cache_write))),
        ];
        charges.into_iter().map(|(tokens, rate)| tokens as f64 * rate).sum::<f64>() / TOKENS_PER_RATE
    }
}

/// One model is `claude-sonnet-4.5` in one harness and `claude-sonnet-4-5` in another.
fn model_key(model: &str) -> String {
    model.to_lowercase().replace('.', "-")
}

/// A model's name without its reseller, region and date of release.
///
/// Nothing else is taken off. To match by a prefix would give a new model the price of an old one.
pub fn plain_name(model: &str) -> String {
    const RESELLER: &str = r"^(.*/)?(([a-z-]+\.)?(anthropic|openai)\.)?";
    const RELEASE: &str =
        r"([-@][0-9]{8}|-[0-9]{4}-[0-9]{2}-[0-9]{2}|-latest|@default)?(-v[0-9]:[0-9]|-v1)?(\[[0-9]+[km]\])?$";
    static DECORATION: LazyLock<Result<Regex, regex::Error>> =
        LazyLock::new(|| Regex::new(&[RESELLER, RELEASE].join("|")));
    let model = model.to_lowercase();
    model_key(&DECORATION.as_ref().map_or(model.as_str().into(), |pattern| pattern.replace_all(&model, "")))
}

/// The vendor's name for what an editor's menu calls `claude-4.5-sonnet-thinking` or `gpt-5-high`. How hard a model is
/// asked to think does not change its rates.
fn vendors_name(model: &str) -> String {
    const EFFORTS: [&str; 6] = ["thinking", "minimal", "low", "medium", "high", "xhigh"];
    let plain = plain_name(model);
    let mut words: Vec<&str> = plain.split('-').collect();
    while words.pop_if(|last| EFFORTS.contains(last)).is_some() {}
    // From version 4 on, Anthropic puts the family before the version.
    if let [_, version_and_family @ ..] = &mut words[..]
        && let [major, .., "opus" | "sonnet" | "haiku"] = version_and_family
        && major.parse().is_ok_and(|major: u8| major >= 4)
    {
        version_and_family.rotate_right(1);
    }
    words.join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_name_for_a_model_leads_to_the_vendors() {
        for (name, expected) in [
            ("claude-4.5-sonnet", "claude-sonnet-4-5"),
            ("claude-4.5-opus-high-thinking", "claude-opus-4-5"),
            ("claude-sonnet-4-thinking-latest", "claude-sonnet-4"),
            ("claude-3.7-sonnet-thinking", "claude-3-7-sonnet"),
            ("gpt-5-high", "gpt-5"),
            ("gpt-5-high-fast", "gpt-5-high-fast"),
        ] {
            assert_eq!(vendors_name(name), expected);
        }
    }

    #[test]
    fn a_name_loses_its_reseller_and_date_but_nothing_else() {
        for name in [
            "claude-opus-4-5-20251101",
            "anthropic/Claude-Opus-4.5",
            "us.anthropic.claude-opus-4-5-20251101-v1:0",
            "claude-opus-4-5@20251101",
            "claude-opus-4-5[1m]",
        ] {
            assert_eq!(plain_name(name), "claude-opus-4-5", "{name}");
        }
        assert_eq!(plain_name("gpt-5-2025-08-07"), "gpt-5");
        assert_eq!(plain_name("gpt-5-pro"), "gpt-5-pro");
        assert_eq!(plain_name("deepseek-v3"), "deepseek-v3");
    }
}
