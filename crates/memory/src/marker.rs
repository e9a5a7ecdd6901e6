//! `[memory fact] Heights are in metres | tags=units`, as people type it into a conversation.

use wb_core::history::Message;
use wb_core::{Time, text};

use crate::fact_ids::FactIds;
use crate::spelling::one_line;
use crate::{Details, Evidence, Id, Kind, Note};

/// The words that may follow `memory`. All but the first make facts.
pub const KINDS: [&str; 4] = ["event", "fact", "correction", "conflict"];

const SUMMARY_LIMIT: usize = 500;
const LIST_LIMIT: usize = 20;
/// Phones and input methods turn straight quotes into these.
const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marker {
    pub kind: Kind,
    pub statement: String,
    /// Statements, as they were quoted.
    pub supersedes: Vec<String>,
    pub conflicts: Vec<String>,
    pub details: Details,
}

impl Marker {
    /// The marker must be the whole message, so that one inside pasted text makes no fact.
    pub fn parse(message: &str) -> Option<Self> {
        let mut parts = message.split('|').map(str::trim);
        let head = parts.next().filter(|head| !head.contains('\n'))?;
        let rest = strip_word(head, "[memory").filter(|rest| rest.starts_with(char::is_whitespace))?;
        let (word, rest) = KINDS.iter().find_map(|word| Some((*word, strip_word(rest, word)?)))?;
        let mut marker = Self { kind: if word == "event" { Kind::Event } else { Kind::Fact }, ..Self::default() };

        let mut rest = rest.trim_start();
        for (name, targets) in [("supersedes=", &mut marker.supersedes), ("conflicts=", &mut marker.conflicts)] {
            if let Some(quoted) = strip_word(rest, name) {
                // The statement may hold quotes of its own, so it runs to the one before the bracket.
                let quoted = quoted.strip_prefix(QUOTES)?;
                let mut closings =
                    quoted.match_indices(QUOTES).map(|(at, quote)| (at, quoted[at + quote.len()..].trim()));
                let (end, after) = closings.find(|(_, after)| after.starts_with(']'))?;
                targets.push(quoted[..end].to_owned());
                rest = after;
            }
        }
        marker.statement = text::head(&one_line(rest.strip_prefix(']')?), SUMMARY_LIMIT).trim_end().to_owned();
        parts.filter_map(|part| part.split_once('=')).for_each(|(name, value)| marker.add(name.trim(), value.trim()));
        (!marker.statement.is_empty()).then_some(marker)
    }

    fn add(&mut self, name: &str, value: &str) {
        let list = || value.split([',', '，']).map(one_line).filter(|word| !word.is_empty()).take(LIST_LIMIT).collect();
        let time = value.parse::<Time>().ok();
        let details = &mut self.details;
        match name.to_ascii_lowercase().as_str() {
            "tags" => details.tags = list(),
            "participants" => details.participants = list(),
            "happened" => (details.happened_start, details.happened_end) = (time, time),
            "happenedstart" => details.happened_start = time,
            "happenedend" => details.happened_end = time,
            _ => {}
        }
    }

    /// Copies of the message in forked sessions give the same note.
    pub fn into_note(self, message: &Message) -> TypedNote {
        let when = message.time.map_or_else(|| message.id.to_string(), |time| time.to_string());
        let id = Id::of(&format!("marker\n{when}\n{}", message.text));
        let note = Note {
            // The same thing can happen twice, so each event is a fact of its own.
            fact: id.clone(),
            id,
            kind: self.kind,
            statement: self.statement.clone(),
            time: message.time.unwrap_or(message.observed.observed_at),
            marker: true,
            supersedes: Vec::new(),
            conflicts: Vec::new(),
            details: self.details.clone(),
            evidence: vec![Evidence { observed: message.observed.clone(), root: None, text: None }],
        };
        TypedNote { note, marker: self }
    }
}

/// The note of a marker, before the facts that its statements name have been looked up.
#[derive(Clone, Debug)]
pub struct TypedNote {
    pub note: Note,
    marker: Marker,
}

/// Ties each note to its own fact, and to those that it quotes, among the stored notes and these.
pub fn tie_to_facts(mut typed: Vec<TypedNote>, stored: &[Note]) -> Vec<Note> {
    if typed.is_empty() {
        return Vec::new();
    }
    let mut facts = FactIds::of(stored);
    for TypedNote { note, marker } in typed.iter_mut().filter(|typed| typed.note.kind == Kind::Fact) {
        note.fact = facts.assign(&marker.statement);
    }
    let find = |statements: &[String]| statements.iter().map(|statement| facts.quoted(statement)).collect();
    let tie = |TypedNote { note, marker }| Note {
        supersedes: find(&marker.supersedes),
        conflicts: find(&marker.conflicts),
        ..note
    };
    typed.into_iter().map(tie).collect()
}

/// What follows `word`, in any case, after any spaces before it.
fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.trim_start().split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_has_a_kind_a_relation_and_details() {
        let typed = "[Memory CORRECTION supersedes=“Say \"m\" [sic]” ]  潮位 in  cm | tags=a，b, | happened=2026-03-01T09:00:00Z";
        let marker = Marker::parse(typed).unwrap();
        assert_eq!((marker.kind, marker.statement.as_str()), (Kind::Fact, "潮位 in cm"));
        assert_eq!(marker.supersedes, ["Say \"m\" [sic]"]);
        assert_eq!(marker.details.tags, ["a", "b"]);
        assert_eq!(marker.details.happened_end, "2026-03-01T09:00:00Z".parse().ok());
    }

    #[test]
    fn what_only_looks_like_one_is_none() {
        for text in ["[memory fact]", "[memory facts] x", "[memoryfact] x", "see [memory fact] x", "[memory fact] x\ny"]
        {
            assert_eq!(Marker::parse(text), None, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_text_makes_it_panic(rest in r#"( ?(fact|event|supersedes=|conflicts=|"|“|”|\]|\||tags=|潮|\n|\PC)){0,12}"#) {
            if let Some(marker) = Marker::parse(&format!("[memory{rest}")) {
                proptest::prop_assert_eq!(crate::note::statement(&marker.statement), Ok(marker.statement));
            }
        }
    }
}
