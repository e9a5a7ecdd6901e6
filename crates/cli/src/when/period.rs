//! Stretches of the calendar, as people name them: `monday`, `last week`, `May 2026`.

use std::ops::Range;

use jiff::Span;
use jiff::civil::Date;

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The first day, and the day after the last. A name that fits many times means the latest that has begun.
pub fn days(text: &str, today: Date) -> Option<Range<Date>> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["today"] | ["this", "morning" | "afternoon" | "evening"] => Unit::Day.before(today, 0),
        ["yesterday"] | ["last", "night"] => Unit::Day.before(today, 1),
        ["this", name] => Unit::named(name).map_or_else(|| named_days(&[name], today), |unit| unit.before(today, 0)),
        ["last", name] => match (Unit::named(name), month_named(name)) {
            (Some(unit), _) => unit.before(today, 1),
            (None, Some(_)) => named_days(&[name], today.first_of_month().yesterday().ok()?),
            (None, None) => weekday(name, today.yesterday().ok()?),
        },
        [count, unit, "ago"] => Unit::named(unit.trim_end_matches('s'))?.before(today, count_of(count)?),
        _ => named_days(&words, today),
    }
}

#[derive(Clone, Copy)]
enum Unit {
    Day,
    /// From Monday.
    Week,
    Month,
    Year,
}

impl Unit {
    fn named(name: &str) -> Option<Self> {
        match name {
            "day" => Some(Self::Day),
            "week" => Some(Self::Week),
            "month" => Some(Self::Month),
            "year" => Some(Self::Year),
            _ => None,
        }
    }

    fn times(self, count: i64) -> Option<Span> {
        let span = match self {
            Self::Day => Span::new().try_days(count),
            Self::Week => Span::new().try_weeks(count),
            Self::Month => Span::new().try_months(count),
            Self::Year => Span::new().try_years(count),
        };
        span.ok()
    }

    /// The whole unit that lies `count` of them before the one that holds `day`.
    fn before(self, day: Date, count: i64) -> Option<Range<Date>> {
        let first_day = match self {
            Self::Day => day,
            Self::Week => day.checked_sub(Self::Day.times(day.weekday().to_monday_zero_offset().into())?).ok()?,
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        };
        let start = first_day.checked_sub(self.times(count)?).ok()?;
        Some(start..start.checked_add(self.times(1)?).ok()?)
    }
}

/// A weekday, a date, a month or a year.
fn named_days(words: &[&str], today: Date) -> Option<Range<Date>> {
    let (year, words) = match words.split_last() {
        Some((last, rest)) if year_of(last).is_some() => (year_of(last), rest),
        _ => (None, words),
    };
    let (month, day) = match (words, year) {
        ([], Some(year)) => return Unit::Year.before(Date::new(year, 1, 1).ok()?, 0),
        ([name], None) if month_named(name).is_none() => return weekday(name, today).or_else(|| iso_days(name)),
        ([month], _) => (month_named(month)?, None),
        ([month, day], _) if month_named(month).is_some() => (month_named(month)?, Some(day_of(day)?)),
        ([day, month] | [day, "of", month], _) => (month_named(month)?, Some(day_of(day)?)),
        _ => return None,
    };
    let in_year = |year| Date::new(year, month, day.unwrap_or(1)).ok();
    let start = match year {
        Some(year) => in_year(year)?,
        None => in_year(today.year()).filter(|start| *start <= today).or_else(|| in_year(today.year() - 1))?,
    };
    if day.is_some() { Unit::Day } else { Unit::Month }.before(start, 0)
}

/// `2026-03-10` or `2026-03`.
fn iso_days(text: &str) -> Option<Range<Date>> {
    match text.len() {
        10 => Unit::Day.before(text.parse().ok()?, 0),
        7 => Unit::Month.before(format!("{text}-01").parse().ok()?, 0),
        _ => None,
    }
}

/// The latest such day up to `today`.
fn weekday(name: &str, today: Date) -> Option<Range<Date>> {
    let wanted = WEEKDAYS.iter().position(|weekday| *weekday == name)? as i64;
    Unit::Day.before(today, (i64::from(today.weekday().to_monday_zero_offset()) - wanted).rem_euclid(7))
}

fn month_named(name: &str) -> Option<i8> {
    let is_it = |month: &&str| *month == name || month.get(..3) == Some(name);
    MONTHS.iter().position(is_it).map(|index| index as i8 + 1)
}

fn day_of(word: &str) -> Option<i8> {
    ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word).parse().ok()
}

fn year_of(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1970..2100).contains(year))
}

fn count_of(word: &str) -> Option<i64> {
    let spelt = NUMBERS.iter().position(|number| *number == word).map(|index| index as i64 + 1);
    spelt.or((word == "a").then_some(1)).or_else(|| word.parse::<u16>().ok().map(i64::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_mean_the_latest_days_that_fit() {
        let tuesday = jiff::civil::date(2026, 3, 10);
        let read = |text| days(text, tuesday).map(|days| format!("{} {}", days.start, days.end));
        for (text, expected) in [
            ("Monday", "2026-03-09 2026-03-10"),
            ("tuesday", "2026-03-10 2026-03-11"),
            ("last tuesday", "2026-03-03 2026-03-04"),
            ("last week", "2026-03-02 2026-03-09"),
            ("this month", "2026-03-01 2026-04-01"),
            ("last march", "2025-03-01 2025-04-01"),
            ("two days ago", "2026-03-08 2026-03-09"),
            ("june", "2025-06-01 2025-07-01"),
            ("May 3rd, 2023", "2023-05-03 2023-05-04"),
            ("13 October 2023", "2023-10-13 2023-10-14"),
            ("2025-12", "2025-12-01 2026-01-01"),
        ] {
            assert_eq!(read(text).as_deref(), Some(expected), "{text}");
        }
        assert_eq!(["last column", "31 february", "65535 years ago", "8080", ""].map(read), [const { None }; 5]);
    }
}
