use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Fingerprint, Scheme, SourceRef, Time};

crate::string_enum! {
    /// How well something is known, weakest first. Evidence is graded, never scored.
    pub enum Grade {
        Unknown = "UNKNOWN",
        Inferred = "INFERRED",
        Observed = "OBSERVED",
        Verified = "VERIFIED",
    }
}

crate::string_enum! {
    /// The kind of witness.
    pub enum Origin {
        CanonicalFile = "canonical-file",
        Protocol = "protocol",
        Hook = "hook",
        Process = "process",
        Heuristic = "heuristic",
    }
}

/// Where a record came from, and a fingerprint by which it can be checked again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", remote = "Self")]
#[schemars(extend(
    "if" = { "properties": { "source": { "const": "heuristic" } } },
    "then" = { "properties": { "verification": { "enum": ["INFERRED", "UNKNOWN"] } } },
))]
pub struct Observed {
    source: Origin,
    pub source_ref: SourceRef,
    pub observed_at: Time,
    verification: Grade,
    /// Of the whole referenced text, never of an excerpt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// Of the record's `text` when that is not the whole referenced text. It shows whether anyone changed it since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt_fingerprint: Option<Fingerprint>,
    /// For a range of lines: hashes of lines round it, which tell it from a copy elsewhere in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<String>,
}

impl Observed {
    /// Read from a file that is the truth: a transcript, a project file, the overlay.
    pub fn file(source_ref: SourceRef, at: Time) -> Self {
        Self::graded(Origin::CanonicalFile, Grade::Observed, source_ref, at)
    }

    /// Said by a harness's or a device's protocol.
    pub fn protocol(grade: Grade, source_ref: SourceRef, at: Time) -> Self {
        Self::graded(Origin::Protocol, grade, source_ref, at)
    }

    /// Said by a harness's hook.
    pub fn hook(source_ref: SourceRef, at: Time) -> Self {
        Self::graded(Origin::Hook, Grade::Observed, source_ref, at)
    }

    /// Done or seen by one of our own processes.
    pub fn process(grade: Grade, source_ref: SourceRef, at: Time) -> Self {
        Self::graded(Origin::Process, grade, source_ref, at)
    }

    /// A guess. There is no way to give it a better grade.
    pub fn heuristic(source_ref: SourceRef, at: Time) -> Self {
        Self::graded(Origin::Heuristic, Grade::Inferred, source_ref, at)
    }

    /// Text that nothing vouches for: it stands alone, unchecked.
    pub fn unchecked(text: &str, at: Time) -> Self {
        let fingerprint = Fingerprint::of_text(text);
        Self::process(Grade::Unknown, SourceRef::new(Scheme::Text, fingerprint.short()), at)
            .with_fingerprint(fingerprint)
    }

    fn graded(source: Origin, verification: Grade, source_ref: SourceRef, observed_at: Time) -> Self {
        Self {
            source,
            source_ref,
            observed_at,
            verification,
            fingerprint: None,
            excerpt_fingerprint: None,
            surroundings: None,
        }
    }

    #[must_use]
    pub fn with_fingerprint(self, fingerprint: Fingerprint) -> Self {
        Self { fingerprint: Some(fingerprint), ..self }
    }

    /// Fingerprints the whole referenced text.
    #[must_use]
    pub fn of_text(self, whole: &str) -> Self {
        self.with_fingerprint(Fingerprint::of_text(whole))
    }

    /// Notes that the record's `text` is this, and not the whole referenced text.
    #[must_use]
    pub fn showing(self, shown: &str) -> Self {
        let shown = Fingerprint::of_text(shown);
        Self { excerpt_fingerprint: (self.fingerprint != Some(shown)).then_some(shown), ..self }
    }

    pub fn origin(&self) -> Origin {
        self.source
    }

    pub fn grade(&self) -> Grade {
        self.verification
    }

    /// Only what was really seen may raise an alert.
    pub fn may_alert(&self) -> bool {
        self.verification >= Grade::Observed
    }

    /// Whether `text` is still what the record was printed with.
    pub fn vouches_for(&self, text: &str) -> bool {
        let actual = Some(Fingerprint::of_text(text));
        actual == self.excerpt_fingerprint || actual == self.fingerprint
    }
}

impl Serialize for Observed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Observed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let claim = Self::deserialize(deserializer)?;
        if claim.source == Origin::Heuristic && claim.verification > Grade::Inferred {
            let message = format!("a heuristic can't be graded {}", claim.verification);
            return Err(serde::de::Error::custom(Error::new(ErrorCode::BadGrade, message)));
        }
        Ok(claim)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source() -> SourceRef {
        SourceRef::new(Scheme::File, "a.rs")
    }

    #[test]
    fn a_heuristic_cannot_be_read_with_a_better_grade() {
        let guess = Observed::heuristic(source(), Time::EPOCH);
        let json = serde_json::to_string(&guess).unwrap();
        assert_eq!(serde_json::from_str::<Observed>(&json).unwrap(), guess);
        assert!(!guess.may_alert());
        for grade in ["OBSERVED", "VERIFIED"] {
            let error = serde_json::from_str::<Observed>(&json.replace("INFERRED", grade)).unwrap_err();
            assert!(error.to_string().contains("a heuristic can't be graded"), "{error}");
        }
    }

    #[test]
    fn cutting_an_excerpt_shorter_counts_as_a_change() {
        let observed = Observed::file(source(), Time::EPOCH).of_text("one two three").showing("two three");
        assert!(observed.vouches_for("two three"));
        assert!(!observed.vouches_for("two"));
    }
}
