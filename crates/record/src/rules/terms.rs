//! Search terms, in any script.

use unicode_normalization::UnicodeNormalization;

const STOP_WORDS: &[&str] = &["a", "an", "and", "did", "do", "for", "how", "i", "in", "my", "of", "on", "the", "to"];

pub fn fold(text: &str) -> String {
    text.nfkc().collect::<String>().to_lowercase()
}

/// Scripts that put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2ffff}')
}

/// A word, or a run of Chinese or Japanese.
#[derive(Debug)]
pub struct Term(String);

pub fn of_query(query: &str) -> Vec<Term> {
    let characters: Vec<char> = fold(query).chars().collect();
    let runs =
        characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric() && is_unspaced(*a) == is_unspaced(*b));
    let mut words: Vec<String> = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect();
    if words.iter().any(|word| !STOP_WORDS.contains(&word.as_str())) {
        words.retain(|word| !STOP_WORDS.contains(&word.as_str()));
    }
    words.into_iter().map(Term).collect()
}

impl Term {
    /// A word must begin a word of the folded text. A run must be covered by pairs of characters that the text has, so
    /// that 导出报表 finds 导出月度报表.
    pub fn is_in(&self, text: &str) -> bool {
        let characters: Vec<char> = self.0.chars().collect();
        if !self.0.starts_with(is_unspaced) {
            let continues = |c: char| c.is_alphanumeric() && !is_unspaced(c);
            return text.match_indices(&self.0).any(|(at, _)| !text[..at].ends_with(continues));
        }
        let found: Vec<bool> = characters.windows(2).map(|pair| text.contains(&String::from_iter(pair))).collect();
        let is_covered = |index: usize| found.get(index) == Some(&true) || (index > 0 && found[index - 1]);
        text.contains(&self.0) || (0..characters.len()).all(is_covered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_from_their_start_and_chinese_by_pairs() {
        let finds = |query, text| of_query(query).iter().all(|term| term.is_in(&fold(text)));
        assert!(finds("how to export ＲＥＰＯＲＴ", "Exported the reports") && !finds("port", "Export"));
        assert!(finds("导出报表 csv", "导出月度报表CSV") && !finds("导出发票", "导出月度报表"));
    }
}
