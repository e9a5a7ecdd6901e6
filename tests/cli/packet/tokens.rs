//! Packets store token counts, so the same text must count the same in every release.

use wb_packet::tokens::count;

/// Each alphabet, and what `bpe-openai` 0.3.2, an independent implementation, counts in [`text_from`] it.
const ALPHABETS: &[(&str, usize)] = &[
    ("etaoin shrdlu cmfwyp ETAOIN,.\n", 10_853),
    ("aA1_ {}()[]<>;:=+-*/&|!?\"'`#\\\t\n", 13_588),
    ("aI'’sStTrReEvVmMlLdDſK ", 11_966),
    ("a/; \t\r\n\u{b}\u{c}\u{85}\u{a0}\u{2028}\u{3000}", 18_656),
    ("0123456789٣²½Ⅷ.,- ", 15_854),
    ("的一是不了人我在有他潮位ひらがなカタカナー한국어々。、「」 aA", 18_587),
    ("абвгдеЖЗИαβγΔǅʰéß العربيةहिन्दीไทย", 19_528),
    ("aA \u{301}\u{200d}\u{fe0f}\u{feff}\u{0}\u{1b}\u{fffd}\u{10ffff}👩💻🇳🇿", 27_947),
    ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 13_666),
    ("ab", 6_820),
    ("=", 312),
    (" ", 157),
];

/// The same 20,000 characters every time, drawn from an alphabet.
fn text_from(alphabet: &str) -> String {
    let letters: Vec<char> = alphabet.chars().collect();
    let mut seed: u64 = 1;
    let draw = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        letters[(seed >> 33) as usize % letters.len()]
    };
    std::iter::repeat_with(draw).take(20_000).collect()
}

#[test]
fn varied_text_counts_as_another_implementation_counts_it() {
    for (alphabet, expected) in ALPHABETS {
        assert_eq!(count(&text_from(alphabet)), *expected, "{alphabet:?}");
    }
}

#[test]
fn a_special_tokens_spelling_is_ordinary_text() {
    assert_eq!([count(""), count("hello world"), count("<|endoftext|>")], [0, 2, 7]);
}
