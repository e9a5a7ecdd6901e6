use std::fmt;
use std::str::FromStr;

use jiff::civil;
use wb_cli::when;
use wb_core::{Error, Result, Time};

/// A time as HaL writes it: local, with microseconds and no offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LocalTime(civil::DateTime);

impl LocalTime {
    pub fn now() -> Self {
        Self(when::zone().to_datetime(wb_store::now().timestamp()))
    }

    pub fn date(self) -> civil::Date {
        self.0.date()
    }

    /// Its digits, down to the second.
    pub fn digits(self) -> impl fmt::Display {
        self.0.strftime("%Y%m%d%H%M%S")
    }

    /// The instant, supposing that it was written in this machine's time zone.
    pub fn instant(self) -> Time {
        self.0.to_zoned_datetime(when::zone().clone()).map_or(Time::EPOCH, |zoned| zoned.timestamp().into())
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
        let with_offset = || text.parse::<Time>().map(|time| when::zone().to_datetime(time.timestamp()));
        text.parse::<civil::DateTime>().or_else(|_| with_offset()).map(Self)
    }
}

wb_core::serde_as_string!(LocalTime, { "description": "Local time, without an offset." });
