//! Times and durations, as people type and read them.

mod period;

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, ZonedDateTime, civil};
use serde::{Deserialize, Deserializer};
use wb_core::{Error, ErrorCode, Result, Time};

/// For `--since`: `3d`, `2 days ago`, an RFC 3339 time, or the start of a [`period`].
pub fn since(text: &str) -> Result<Time> {
    Ok(moment_or_period(text, &local(wb_store::now()))?.start)
}

/// For `--until`: the same, but a period counts to its end.
pub fn until(text: &str) -> Result<Time> {
    Ok(moment_or_period(text, &local(wb_store::now()))?.end)
}

/// Whole days in local time, by their name: `yesterday`, `monday`, `last week`, `this month`, `May 2026` or a date.
pub fn period(text: &str, now: Time) -> Option<Range<Time>> {
    period_from(text, &local(now))
}

fn period_from(text: &str, now: &ZonedDateTime) -> Option<Range<Time>> {
    let days = period::days(text, now.date())?;
    let start_of = |day: civil::Date| Some(day.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp().into());
    Some(start_of(days.start)?..start_of(days.end)?)
}

/// A moment is a period that ends as it starts.
fn moment_or_period(text: &str, now: &ZonedDateTime) -> Result<Range<Time>> {
    let so_long_ago = || now.checked_sub(text.parse::<Span>().ok()?.abs()).ok();
    let local_time = || text.parse::<civil::DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok();
    let moment = |zoned: ZonedDateTime| zoned.timestamp().into()..zoned.timestamp().into();
    let found = so_long_ago()
        .map(moment)
        .or_else(|| period_from(text, now))
        .or_else(|| text.parse::<Time>().ok().map(|time| time..time))
        .or_else(|| local_time().map(moment));
    found.ok_or_else(|| {
        Error::new(
            ErrorCode::Usage,
            format!("`{text}` is not a time; try 3d, 12h, yesterday, monday, 'last week' or 2026-03-10"),
        )
    })
}

/// For `--timeout` and the like: `90`, `1.5s`, `10m`, `2h`, `3d`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration> {
    let seconds = text.parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let span =
        || text.parse::<Span>().ok()?.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    // Longer than this overflows an `Instant`, and means "for ever" anyway.
    let century = Duration::from_secs(100 * 365 * 24 * 3600);
    let duration = seconds.or_else(span).map(|duration| duration.min(century));
    duration.ok_or_else(|| Error::new(ErrorCode::Usage, format!("`{text}` is not a duration; try 90s, 10m or 2h")))
}

/// This machine's time zone.
pub fn zone() -> &'static TimeZone {
    // `TimeZone::system` first lists the whole zone database, which would be a large share of a hook's time.
    static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
        let from_file = || TimeZone::tzif("Local", &std::fs::read("/etc/localtime").ok()?).ok();
        std::env::var_os("TZ").is_none().then(from_file).flatten().unwrap_or_else(TimeZone::system)
    });
    &ZONE
}

pub fn local(time: Time) -> ZonedDateTime {
    time.timestamp().to_zoned_datetime(zone().clone())
}

/// `2026-03-10 09:00`, in local time.
pub fn minute(time: Time) -> String {
    local(time).strftime("%Y-%m-%d %H:%M").to_string()
}

/// `just now`, `5m ago`, `3d ago`, and the date once it is a month old.
pub fn ago(time: Time, now: Time) -> String {
    match now.since(time).as_secs() {
        0..60 => "just now".to_owned(),
        seconds @ 60..3600 => format!("{}m ago", seconds / 60),
        seconds @ 3600..86_400 => format!("{}h ago", seconds / 3600),
        seconds @ 86_400..2_592_000 => format!("{}d ago", seconds / 86_400),
        _ => local(time).date().to_string(),
    }
}

/// A [`duration`] in the config file, for `deserialize_with`.
pub fn duration_setting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    duration(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_mean_them() {
        let zone = TimeZone::fixed(jiff::tz::offset(8));
        let now = civil::date(2026, 3, 10).at(9, 0, 0, 0).to_zoned_datetime(zone).unwrap();
        let since = |text| moment_or_period(text, &now).unwrap().start.to_string();
        let until = |text| moment_or_period(text, &now).unwrap().end.to_string();
        assert_eq!(since("3d"), "2026-03-07T01:00:00.000Z");
        assert_eq!(since("3 days ago"), "2026-03-07T01:00:00.000Z");
        assert_eq!(since("yesterday"), "2026-03-08T16:00:00.000Z");
        assert_eq!(until("last week"), "2026-03-08T16:00:00.000Z");
        assert_eq!(until("2026-03-01"), "2026-03-01T16:00:00.000Z");
        assert_eq!(until("2026-03-01 12:30"), "2026-03-01T04:30:00.000Z");
        assert_eq!(until("2026-03-01T12:30:00Z"), "2026-03-01T12:30:00.000Z");
        assert!(moment_or_period("01/02/2026", &now).is_err());
    }

    #[test]
    fn durations_take_a_unit_or_mean_seconds() {
        assert_eq!(["90", "1.5s", "2d"].map(|text| duration(text).unwrap().as_millis()), [90_000, 1500, 172_800_000]);
        assert!(duration("-1").is_err() && duration("soon").is_err());
    }
}
