//! Whether a short text holds a query's words. Facts are few and brief, so this needs no index.

use unicode_normalization::UnicodeNormalization;

/// A whole word counts for more than the pairs of characters that stand in for one.
const WORD_WEIGHT: u64 = 100;

#[derive(Debug)]
pub struct Words(Vec<String>);

impl Words {
    pub fn of(query: &str) -> Self {
        // Chinese puts no space round the English words in it.
        let folded: Vec<char> = fold(query).chars().map(|c| if "、。,;?!\"“”".contains(c) { ' ' } else { c }).collect();
        let runs = folded.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)).map(String::from_iter);
        Self(runs.collect::<Vec<_>>().join(" ").split_whitespace().map(str::to_owned).collect())
    }

    /// `None` unless every word is in the text, in any case and anywhere. With no words, every text matches.
    pub fn score(&self, text: &str) -> Option<u64> {
        let text = fold(text);
        self.0.iter().map(|word| score_word(word, &text)).sum()
    }
}

fn score_word(word: &str, text: &str) -> Option<u64> {
    let whole = text.matches(word).count() as u64;
    if whole > 0 {
        return Some(whole * WORD_WEIGHT);
    }
    // A run of Chinese is several words, which the text may have in another order. Most are two characters long.
    let characters: Vec<char> = word.chars().filter(|c| is_unspaced(*c)).collect();
    let mut covered = vec![false; characters.len()];
    for (at, pair) in characters.windows(2).enumerate() {
        if text.contains(&String::from_iter(pair)) {
            covered[at..at + 2].fill(true);
        }
    }
    let count = covered.iter().filter(|covered| **covered).count();
    (count > 0 && count * 4 >= characters.len() * 3).then_some(count as u64)
}

fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Kana and Chinese characters.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_needs_no_spaces_and_no_fixed_order() {
        let finds = |query| Words::of(query).score("所有服务都把时区设置为 UTC").is_some();
        assert!(["时区", "区", "设置时区", "时区的设置", "时区ｕｔｃ", "服务，时区"].into_iter().all(finds));
        assert!(!["时间", "设置语言", "时区 GMT"].into_iter().any(finds));
    }
}
