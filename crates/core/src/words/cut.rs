//! Cuts text into the words that an index holds and a query asks for.
//!
//! A word is a run of letters and digits, in lower case. In scripts written without spaces each character is a word,
//! so any longer word is found as a phrase. The parts of a camelCase name share the whole name's position, which keeps
//! a phrase such as `on github today` true to `on GitHub today`.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are cut to this many bytes, in the index and in queries alike. A SHA-256 in hexadecimal just fits.
const WORD_LIMIT: usize = 64;

/// A run of base64 characters this long, with as many capitals as chance gives, is data and not text.
const BLOB_LENGTH: usize = 60;

/// Where a word lies. Its text is passed beside it, folded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub range: Range<usize>,
    pub position: usize,
    /// It is a part of the last word that was not one.
    pub is_part: bool,
}

const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 4;
/// Needs a closer look: not ASCII, or the start of a terminal escape.
const RARE: u8 = 8;
const ALPHANUMERIC: u8 = LOWER | UPPER | DIGIT;

const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            0x1b | 0x80.. => RARE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

/// How many of the first 16 bytes are `a` to `z`, before any other. It is 0 if there are fewer than 16.
///
/// Most words are just that. Finding their end by arithmetic saves the processor a wrong guess for each.
#[inline]
fn count_lower_case(bytes: &[u8]) -> usize {
    const ONES: u128 = u128::MAX / 0xff;
    const TOP_BITS: u128 = ONES * 0x80;
    let Some(chunk) = bytes.first_chunk().copied().map(u128::from_le_bytes) else { return 0 };
    // Each sum sets the top bit of the bytes that reach its bound.
    let from_a = (chunk & !TOP_BITS) + ONES * u128::from(0x80 - b'a');
    let past_z = (chunk & !TOP_BITS) + ONES * u128::from(0x7f - b'z');
    ((!from_a | past_z | chunk) & TOP_BITS).trailing_zeros() as usize / 8
}

/// Calls `visit` with each word and its folded text.
pub fn for_each(text: &str, visit: impl FnMut(&Word, &str)) {
    let mut cutter = Cutter { text, visit, folded: String::new(), position: 0, last_character: None };
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(gap) = bytes[at..].iter().position(|byte| class(*byte) != 0) {
        let start = at + gap;
        let mut end = start + count_lower_case(&bytes[start..]);
        let mut seen = if end > start { LOWER } else { 0 };
        while let Some(found) = bytes.get(end).map(|byte| class(*byte)).filter(|found| found & ALPHANUMERIC != 0) {
            seen |= found;
            end += 1;
        }
        at = match bytes.get(end) {
            Some(0x1b) if end == start => start + escape_length(&bytes[start..]),
            Some(0x80..) if end == start || text[end..].starts_with(is_in_word) => cutter.beyond_ascii(start),
            _ => cutter.ascii(start..end, seen),
        };
    }
}

struct Cutter<'a, F> {
    text: &'a str,
    visit: F,
    folded: String,
    position: usize,
    /// The end and position of the last character that was a word by itself.
    last_character: Option<(usize, usize)>,
}

impl<F: FnMut(&Word, &str)> Cutter<'_, F> {
    /// Gives an ASCII word and its parts, and returns where to go on.
    #[inline]
    fn ascii(&mut self, range: Range<usize>, seen: u8) -> usize {
        let bytes = self.text.as_bytes();
        let Range { start, end } = range;
        let is_camel = seen & UPPER != 0 && seen != UPPER && bytes[start + 1..end].iter().any(u8::is_ascii_uppercase);
        if is_camel && let Some(length) = blob_length(&bytes[start..]) {
            return start + length;
        }
        // C++, C# and F# would otherwise be one letter.
        let signs = match bytes[start..] {
            [b'c' | b'C' | b'g' | b'G', b'+', b'+', ..] => 2,
            [b'c' | b'C' | b'f' | b'F', b'#', ..] => 1,
            _ => 0,
        };
        self.give_ascii(start..end + signs, seen, false);
        if signs > 0 {
            self.give_ascii(start..end, seen, true);
        } else if is_camel {
            self.parts(start..end);
        }
        // `sqlite3` and `OAuth2` are also known without their number.
        if seen & DIGIT != 0 && seen != DIGIT {
            let letters = bytes[start..end].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            let number = &bytes[start + letters..end];
            if letters >= 3 && number.len() <= 3 && number.iter().all(u8::is_ascii_digit) {
                self.give_ascii(start..start + letters, seen, true);
            }
        }
        // In JSON that a tool printed, the `n` of `\n` is glued to the next word.
        if start > 0 && bytes[start - 1] == b'\\' && end - start > 2 && matches!(bytes[start], b'n' | b't' | b'r') {
            self.give_ascii(start + 1..end, seen, true);
        }
        self.position += 1;
        end + signs
    }

    /// `parseHTTPConfig` has the parts `parse`, `http` and `config`. A random id has none worth keeping.
    fn parts(&mut self, range: Range<usize>) {
        let word = &self.text.as_bytes()[range.clone()];
        let starts_part = |index: &usize| {
            word[*index].is_ascii_uppercase()
                && (!word[index - 1].is_ascii_uppercase()
                    || matches!(word[index + 1..], [b'a'..=b'z', b'a'..=b'z', ..]))
        };
        let starts = (1..word.len()).filter(starts_part);
        let count = starts.clone().count();
        let is_choppy = count > 3 && word.len() < (count + 1) * 7 / 2;
        if count == 0 || (is_choppy && word.iter().filter(|byte| byte.is_ascii_digit()).count() > 1) {
            return;
        }
        let mut from = 0;
        for to in starts.chain([word.len()]) {
            self.give_ascii(range.start + from..range.start + to, UPPER, true);
            from = to;
        }
    }

    #[inline]
    fn give_ascii(&mut self, range: Range<usize>, seen: u8, is_part: bool) {
        let mut word = &self.text[range.start..range.end.min(range.start + WORD_LIMIT)];
        if seen & UPPER != 0 {
            word.clone_into(&mut self.folded);
            self.folded.make_ascii_lowercase();
            word = &self.folded;
        }
        (self.visit)(&Word { range, position: self.position, is_part }, word);
    }

    /// Gives the word at `start`, which is not all ASCII, and returns where to go on.
    fn beyond_ascii(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let Some(first) = rest.chars().next() else { return start };
        let end = if is_unspaced(first) {
            // A gap keeps a word from matching across punctuation: 系。果 does not hold 系果.
            let follows_after_gap =
                self.last_character.is_some_and(|(end, position)| position + 1 == self.position && end < start);
            self.position += usize::from(follows_after_gap);
            self.last_character = Some((start + first.len_utf8(), self.position));
            start + first.len_utf8()
        } else if is_in_word(first) && !is_combining_mark(first) {
            start + rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())
        } else {
            return start + first.len_utf8();
        };
        let (word, buffer) = (&self.text[start..end], &mut self.folded);
        buffer.clear();
        if matches!(first, '\u{4e00}'..='\u{9fff}') {
            buffer.push(first);
        } else {
            buffer.extend(word.chars().take(WORD_LIMIT * 2).nfkc().flat_map(char::to_lowercase));
            buffer.truncate(buffer.floor_char_boundary(WORD_LIMIT));
        }
        (self.visit)(&Word { range: start..end, position: self.position, is_part: false }, buffer);
        self.position += 1;
        end
    }
}

/// Chinese, Japanese, Korean, and the scripts of Southeast Asia that have no spaces either.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}'
        | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | '\u{30fc}' | '\u{ff66}'..='\u{ff9d}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{0e01}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17d3}')
}

fn is_in_word(character: char) -> bool {
    // Arrows, box drawing and CJK punctuation fill tool output, and the Unicode tables are slow to ask.
    let is_sign = matches!(character, '\u{2190}'..='\u{245f}' | '\u{2500}'..='\u{2775}' | '\u{3000}'..='\u{3004}');
    !is_sign && !is_unspaced(character) && (character.is_alphanumeric() || is_combining_mark(character))
}

/// The length of a colour code such as `ESC [ 31 m`, whose last letter would otherwise start the next word.
fn escape_length(bytes: &[u8]) -> usize {
    let parameters = bytes.iter().skip(2).take_while(|byte| matches!(byte, b'0'..=b'?')).count();
    let is_whole = bytes.get(1) == Some(&b'[') && bytes.get(2 + parameters).is_some_and(u8::is_ascii_alphabetic);
    if is_whole { parameters + 3 } else { 1 }
}

/// The length of the base64 that `bytes` start with, if they do.
fn blob_length(bytes: &[u8]) -> Option<usize> {
    let in_alphabet = |byte: &&u8| class(**byte) & ALPHANUMERIC != 0 || matches!(byte, b'+' | b'/');
    let sample = bytes.get(..BLOB_LENGTH).filter(|sample| sample.iter().all(|byte| in_alphabet(&byte)))?;
    let count = |test: fn(&u8) -> bool| sample.iter().filter(|byte| test(byte)).count();
    // A path of capitalised names has more slashes than chance gives, and fewer digits.
    let is_random = count(u8::is_ascii_uppercase) * 4 > BLOB_LENGTH
        && count(u8::is_ascii_digit) > 1
        && count(|byte| *byte == b'/') < 4;
    is_random.then(|| bytes.iter().take_while(in_alphabet).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        let mut all = Vec::new();
        for_each(text, |word, folded| all.push(format!("{folded}@{}", word.position)));
        all.join(" ")
    }

    #[test]
    fn names_are_cut_into_their_parts() {
        assert_eq!(words("parseHTTPConfig(x)"), "parsehttpconfig@0 parse@0 http@0 config@0 x@1");
        assert_eq!(words("src/load_URLs.rs"), "src@0 load@1 urls@2 rs@3");
        assert_eq!(words("getApiKeyById"), "getapikeybyid@0 get@0 api@0 key@0 by@0 id@0");
        assert_eq!(words("SQLite3"), "sqlite3@0 sq@0 lite3@0 sqlite@0");
        assert!(
            words("MyApp/UI/Views/HTTPClient/OAuthAPI/JSONRPC/URLSessionKit/TLSConfig").ends_with("tls@7 config@7")
        );
        assert_eq!(words("C++ or c"), "c++@0 c@0 or@1 c@2");
    }

    #[test]
    fn unspaced_scripts_are_cut_into_characters() {
        assert_eq!(words("用pumpctl灌溉。果"), "用@0 pumpctl@1 灌@2 溉@3 果@5");
        assert_eq!(words("Cafe\u{301} CAFÉ ＡＢ"), "café@0 café@1 ab@2");
    }

    #[test]
    fn noise_is_not_glued_to_words() {
        assert_eq!(words("\x1b[1;31merror\x1b[0m a\\nline"), "error@0 a@1 nline@2 line@2");
        let blob = "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEk/lEQVR4nGP4z8CAFWEX+HbQSACj";
        assert_eq!(words(&format!("before {blob}== after")), "before@0 after@1");
    }

    proptest::proptest! {
        #[test]
        fn lower_case_letters_are_counted_as_a_loop_would(text in "[a-z]{0,17}[`{@Z0 éá潮][a-z]{16}") {
            let expected = text.bytes().take(16).take_while(u8::is_ascii_lowercase).count();
            proptest::prop_assert_eq!(count_lower_case(text.as_bytes()), expected);
        }

        #[test]
        fn any_text_gives_ordered_words_inside_it(text in "(\\PC|[aZ9\\\\n+#\u{1b}\\[潮\u{301}]){0,40}") {
            let mut last = 0;
            for_each(&text, |word, folded| {
                assert!(text.get(word.range.clone()).is_some() && folded.len() <= WORD_LIMIT && word.position >= last);
                last = word.position;
            });
        }
    }
}
