//! Numbers, dates and times of day, in the forms that apps write them in.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use crate::pattern;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more of a name will do.
const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

static DATES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let weekday = r"(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?";
    let day = r"(?<d>[0-9]{1,2})(?:st|nd|rd|th|er)?";
    [
        r"(?<y>[0-9]{4}) ?[-/.年] ?(?<m>[0-9]{1,2}) ?[-/.月] ?(?<d>[0-9]{1,2})日?".to_owned(),
        r"\b(?<y>(?:19|20)[0-9]{2})(?<m>[0-9]{2})(?<d>[0-9]{2})\b".to_owned(),
        r"\b(?<d>[0-9]{1,2})[-/.] ?(?<m>[0-9]{1,2})[-/.] ?(?<y>[0-9]{4}|[0-9]{2})\b".to_owned(),
        r"\b(?<m>[0-9]{1,2})[-/](?<d>[0-9]{1,2})[-/](?<y>[0-9]{4}|[0-9]{2})\b".to_owned(),
        format!(r"\b(?<m>\p{{L}}{{3,10}})\.?[ -]{day}\b(?:,?[ -](?<y>[0-9]{{4}})\b)?"),
        format!(r"\b{day}\.?[ -](?:of |de )?(?<m>\p{{L}}{{3,10}})\b(?:\.?,?[ -](?:de )?(?<y>[0-9]{{4}})\b)?"),
        r"(?<m>[0-9]{1,2})月(?<d>[0-9]{1,2})日".to_owned(),
    ]
    .iter()
    .map(|date| pattern(&format!("{weekday}{date}")))
    .collect()
});
static TIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([0-9]{1,2})(?::([0-9]{2})(?::[0-9]{2})?)?(?: ?([ap])\.?m\b\.?)?"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[ '’][0-9]{3}\b|[.,][0-9]+)*"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Number(f64),
    Day { year: Option<i16>, month: i8, day: i8 },
    Time { hour: u8, minute: u8 },
}

impl Figure {
    /// Whether `shown` is this figure, perhaps rounded or without its year.
    pub fn is_roughly(self, shown: Self) -> bool {
        match (self, shown) {
            (Self::Number(exact), Self::Number(shown)) => {
                let is_rounded = |scale: f64| ((exact * scale).round() - shown * scale).abs() < 1e-6;
                exact == shown || (exact >= 100.0 && is_rounded(1.0)) || is_rounded(100.0)
            }
            (Self::Day { month, day, .. }, Self::Day { year: None, .. }) => {
                shown == Self::Day { year: None, month, day }
            }
            _ => self == shown,
        }
    }
}

/// Each way to read a figure in lower-case text, with its place. `03/04/2026` and `1,250` have two readings each.
pub fn readings(text: &str) -> Vec<(Range<usize>, Figure)> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let dates = DATES.iter().flat_map(|date| date.captures_iter(text)).filter_map(|found| placed(&found, day));
    let mut readings: Vec<_> = dates.collect();
    readings.extend(TIME.captures_iter(text).filter_map(|found| placed(&found, time)));
    let taken: Vec<_> = readings.iter().map(|(range, _)| range.clone()).collect();
    // The parts of a date are no numbers, and a date without its year is no second date.
    let is_part = |part: &Range<usize>| {
        taken.iter().any(|whole| whole != part && whole.start <= part.start && part.end <= whole.end)
    };
    for token in NUMBER.find_iter(text) {
        let numbers = ['.', ','].into_iter().filter_map(|point| number(token.as_str(), point));
        readings.extend(numbers.map(|number| (token.range(), Figure::Number(number))));
    }
    readings.retain(|(range, _)| !is_part(range));
    readings.dedup();
    readings
}

/// The readings of a text that is one figure and nothing else, but for a currency or a percent sign.
pub fn whole(text: &str) -> Vec<Figure> {
    let text = text.to_lowercase();
    let text = text.trim_matches(|c: char| c.is_whitespace() || "$€£¥₹%".contains(c));
    readings(text).into_iter().filter(|(range, _)| range.len() == text.len()).map(|(_, figure)| figure).collect()
}

/// The day that a text names, if it can be read in only one way.
pub fn date(text: &str) -> Option<Date> {
    let mut days = whole(text).into_iter().filter_map(|figure| match figure {
        Figure::Day { year, month, day } => Date::new(year?, month, day).ok(),
        _ => None,
    });
    let first = days.next()?;
    days.all(|other| other == first).then_some(first)
}

fn placed(found: &Captures, read: fn(&Captures) -> Option<Figure>) -> Option<(Range<usize>, Figure)> {
    Some((found.get(0)?.range(), read(found)?))
}

fn day(found: &Captures) -> Option<Figure> {
    let is_named = |names: &&str| names.split(' ').any(|name| name.starts_with(&found["m"]));
    let month = found["m"].parse().ok().or_else(|| Some(MONTHS.iter().position(is_named)? as i8 + 1))?;
    let year = found.name("y").and_then(|year| year.as_str().parse::<i16>().ok());
    let year = year.map(|year| if year < 100 { year + 2000 } else { year });
    let day = found["d"].parse().ok()?;
    // Without a year, a leap year lets every day through that there is.
    Date::new(year.unwrap_or(2000), month, day).ok().map(|_| Figure::Day { year, month, day })
}

fn time(found: &Captures) -> Option<Figure> {
    let hour: u8 = found[1].parse().ok()?;
    let minute = found.get(2).map(|minute| minute.as_str().parse().unwrap_or(u8::MAX));
    let hour = match found.get(3).map(|half| half.as_str()) {
        Some("p") => hour % 12 + 12,
        Some(_) => hour % 12,
        None => minute.and(Some(hour))?,
    };
    let minute = minute.unwrap_or(0);
    (hour < 24 && minute < 60).then_some(Figure::Time { hour, minute })
}

/// The number if `point` is its decimal point, and any other mark groups its thousands.
fn number(token: &str, point: char) -> Option<f64> {
    let (whole, fraction) = token.split_once(point).unwrap_or((token, "0"));
    let groups: Vec<_> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    let is_grouped = match groups[..] {
        [_] => true,
        // In India, the groups before the last have two digits.
        [first, ref middle @ .., last] => {
            first.len() <= 3
                && !first.starts_with('0')
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        [] => false,
    };
    let digits = groups.concat();
    // Longer numbers are ids, which a float would confuse.
    format!("{digits}.{fraction}").parse().ok().filter(|_| is_grouped && digits.len() <= 15)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_the_usual_forms() {
        let forms = [
            "2026-03-05",
            "20260305",
            "5.3.2026",
            "March 5, 2026",
            "Thursday, March 5th, 2026",
            "5 Mar 2026",
            "5. März 2026",
            "5 de marzo de 2026",
            "2026年3月5日",
        ];
        assert_eq!(forms.map(date), [Date::new(2026, 3, 5).ok(); 9]);
        assert_eq!(["05/03/2026", "2026-02-30", "March 5"].map(date), [None; 3]);
    }

    #[test]
    fn a_number_is_read_with_either_decimal_point() {
        for form in ["1250.5", "1,250.50", "1.250,50", "1 250,50 €", "$1'250.50"] {
            assert_eq!(whole(form), [Figure::Number(1250.5)], "{form}");
        }
        assert_eq!(whole("12,50"), [Figure::Number(12.5)]);
        assert_eq!(whole("1,250"), [Figure::Number(1250.0), Figure::Number(1.25)]);
        assert_eq!(whole("2:30 p.m."), whole("14:30"));
    }
}
