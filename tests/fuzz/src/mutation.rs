//! Each check on its seeds, and on mutations of them that are the same in every run. `PROPTEST_CASES` asks for more.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// What has a meaning to some parser, or is hard on one.
const TOKENS: &[&str] = &[
    "\n",
    "\r\n",
    "\0",
    "\u{feff}",
    "\u{1b}[1m",
    "\u{301}",
    "\u{2028}",
    "潮",
    "İ",
    " ",
    "\"",
    "\\",
    "\\n",
    "\\ud83d",
    "\\u0000",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "#",
    "%",
    "%2e",
    "../",
    "*",
    "&a ",
    "```",
    "---",
    "<",
    "/>",
    "0",
    "-1",
    "1e999",
    "18446744073709551615",
    "null",
];

#[derive(Clone, Debug)]
enum Edit {
    Byte(Index, u8),
    Insert(Index, &'static str),
    /// Replaces the next run of letters and digits, which mostly leaves the syntax whole.
    Word(Index, &'static str),
    Delete(Index, usize),
    Repeat(Index, usize),
    RepeatLine(Index),
    Cut(Index),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        let at = any::<Index>;
        prop_oneof![
            2 => (at(), any::<u8>()).prop_map(|(at, byte)| Self::Byte(at, byte)),
            3 => (at(), select(TOKENS)).prop_map(|(at, token)| Self::Insert(at, token)),
            6 => (at(), select(TOKENS)).prop_map(|(at, token)| Self::Word(at, token)),
            2 => (at(), 1..40_usize).prop_map(|(at, length)| Self::Delete(at, length)),
            2 => (at(), 1..40_usize).prop_map(|(at, length)| Self::Repeat(at, length)),
            2 => at().prop_map(Self::RepeatLine),
            1 => at().prop_map(Self::Cut),
        ]
    }

    fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        let split = |at: &Index| bytes.split_at(at.index(bytes.len() + 1));
        let (Self::Byte(at, _)
        | Self::Insert(at, _)
        | Self::Word(at, _)
        | Self::Delete(at, _)
        | Self::Repeat(at, _)
        | Self::RepeatLine(at)
        | Self::Cut(at)) = self;
        let (before, after) = split(at);
        let run = |bytes: &[u8], test: fn(&u8) -> bool| bytes.iter().take_while(|byte| test(byte)).count();
        match self {
            Self::Byte(_, byte) => [before, &[*byte], after.get(1..).unwrap_or_default()].concat(),
            Self::Insert(_, token) => [before, token.as_bytes(), after].concat(),
            Self::Word(_, token) => {
                let (gap, rest) = after.split_at(run(after, |byte| !byte.is_ascii_alphanumeric()));
                [before, gap, token.as_bytes(), &rest[run(rest, u8::is_ascii_alphanumeric)..]].concat()
            }
            Self::Delete(_, length) => [before, &after[after.len().min(*length)..]].concat(),
            Self::Repeat(_, length) => [before, &after[..after.len().min(*length)], after].concat(),
            Self::RepeatLine(_) => {
                let line = after.split_inclusive(|byte| *byte == b'\n').nth(1).unwrap_or_default();
                [bytes, line].concat()
            }
            Self::Cut(_) => before.to_vec(),
        }
    }
}

fn holds(check: fn(&[u8]), seeds: Vec<Vec<u8>>, cases: u32) {
    seeds.iter().for_each(|seed| check(seed));
    let mutate = |(seed, edits): (Vec<u8>, Vec<Edit>)| edits.iter().fold(seed, |bytes, edit| edit.apply(&bytes));
    let inputs = (select(seeds), vec(Edit::any(), 1..5)).prop_map(mutate);
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        check(&input);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, input)) = &outcome {
        panic!("{why}\non b\"{}\"", input.escape_ascii());
    }
    outcome.unwrap();
}

macro_rules! targets {
    ($($target:ident: $cases:literal,)+) => {$(
        #[test]
        fn $target() {
            holds(crate::$target::check, crate::$target::seeds(), $cases);
        }
    )+};
}

targets! {
    adb: 2000,
    hooks: 200,
    imports: 400,
    markdown: 600,
    queries: 400,
    records: 2000,
    secrets: 150,
    sessions: 100,
    source_refs: 2000,
    stores: 300,
    texts: 1500,
    transcripts: 1000,
}
