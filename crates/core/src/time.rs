use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;

use crate::{Error, ErrorCode};

/// An instant, to the millisecond, written as RFC 3339 in UTC. The fixed width makes times sort as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(Timestamp);

/// 9999-12-30, a day before RFC 3339 runs out of digits.
const LAST_MILLISECOND: i64 = 253_402_128_000_000;

impl Time {
    pub const EPOCH: Self = Self(Timestamp::UNIX_EPOCH);

    /// `None` outside the years 1970 to 9999.
    pub fn from_millis(millis: i64) -> Option<Self> {
        (0..=LAST_MILLISECOND).contains(&millis).then(|| Timestamp::from_millisecond(millis).ok().map(Self))?
    }

    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }

    pub fn timestamp(self) -> Timestamp {
        self.0
    }

    /// Zero if `earlier` is in fact later, as it is when a clock steps back.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(u64::try_from(self.millis() - earlier.millis()).unwrap_or(0))
    }

    #[must_use]
    pub fn plus(self, duration: Duration) -> Self {
        Self::clamped(self.millis().saturating_add(i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)))
    }

    #[must_use]
    pub fn minus(self, duration: Duration) -> Self {
        Self::clamped(self.millis().saturating_sub(i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)))
    }

    fn clamped(millis: i64) -> Self {
        Self::from_millis(millis.clamp(0, LAST_MILLISECOND)).unwrap_or(Self::EPOCH)
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self::clamped(timestamp.as_millisecond())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.0)
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse::<Timestamp>().map(Self::from).map_err(|error| Error::new(ErrorCode::BadTime, error))
    }
}

crate::serde_as_string!(Time, { "format": "date-time" });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_written_in_utc_with_three_decimals() {
        let time: Time = "2026-03-10T10:00:02+01:00".parse().unwrap();
        assert_eq!(time.to_string(), "2026-03-10T09:00:02.000Z");
        assert_eq!(time.since(time.plus(Duration::MAX)), Duration::ZERO);
    }
}
