//! Which sentences of a prompt read like a standing instruction or a correction. This is a heuristic.

use std::sync::LazyLock;

use regex::Regex;
use wb_cli::markup::lines_outside_fences;

use crate::spelling::one_line;

wb_core::string_enum! {
    /// Why a sentence is suggested.
    pub enum Cue {
        /// The user said what to do or not to do from then on.
        Instruction = "instruction",
        /// The user put a model right.
        Correction = "correction",
        /// A model wrote a `[memory …]` marker.
        Marker = "marker",
    }
}

/// A longer message is mostly pasted, or a packet, and its sentences are somebody else's.
const MESSAGE_LIMIT: usize = 4000;
/// In bytes, so that the few characters of a Chinese sentence are enough.
const SENTENCE_BYTES: std::ops::RangeInclusive<usize> = 12..=600;

const LEAD_IN: &str = r"^(?:(?:please|and|also|but|so|oh|ok|okay|no|btw|note|important)[,:]?\s+)*";

static INSTRUCTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        &format!(r"{LEAD_IN}(?:always|never|don['’]?t|do not|avoid|prefer|remember (?:to|that)|stop \w+ing)\b"),
        r"\b(?:from now on|going forward|in (?:the )?future,|as a rule|i prefer)(?:\s|,)",
        r"\b(?:we|you should|you must|make sure (?:to|you)|be sure to) (?:always|never)\b",
        r"(?:以后|以後|今后|今後|往后)[,，]?(?:都|请|請|一律|统一|統一|不要|别|別|就用|记得|記得)",
        r"(?:始终|始終|永远|永遠|总是|總是|每次都?)(?:要|使用|用|先|保持|不要|别|別)",
        r"(?:^|[,，、\s]|请|請|千万|千萬|都|也|绝对|絕對)(?:不要|不许|不許|不准|禁止|别再|別再|别用|別用|别把|別把|记住|記住|务必|務必|一律)",
    ])
});

static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"^(?:no|nope|wrong|actually|correction)[,:!]\s",
        r"\b(?:that['’]?s|that is|this is) (?:wrong|incorrect|not right|not what)\b",
        r"\bi (?:already )?(?:told you|said|asked you)\b",
        r"\buse \S+(?: \S+)?(?: instead of| rather than|, not) \S",
        r"^(?:不对|不對|错了|錯了|不是这样|不是這樣)[,，:：]",
        r"不是.+[,，]?而是|我(?:已经|已經)?(?:说过|說過)|(?:应该|應該)用.+(?:而不是|不是)",
    ])
});

/// Questions, figures of speech, and what holds only for the moment.
static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"[?？]$|[吗嗎呢][。！]?$|要不要|不要紧|不要緊|先不要|暂时|暫時",
        r"\b(?:never ?mind|don['’]?t (?:worry|know|think|care|understand|see|bother)|for now|yet|this time|thanks)\b",
    ])
});

fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?i){}", alternatives.join("|"))).expect("the patterns are tested")
}

/// The sentences worth suggesting, outside code and quotations.
pub fn suggestions(message: &str) -> Vec<(String, Cue)> {
    if message.len() > MESSAGE_LIMIT {
        return Vec::new();
    }
    let sentences = prose_lines(message).flat_map(sentences).map(one_line);
    sentences.filter_map(|sentence| cue(&sentence).map(|cue| (sentence, cue))).collect()
}

/// The lines that are neither code nor quotation, without their bullets.
pub fn prose_lines(message: &str) -> impl Iterator<Item = &str> {
    let lines = lines_outside_fences(message).map(|line| line.text.trim());
    let prose = lines.filter(|line| !line.starts_with(['>', '#', '$']) && !line.starts_with("//"));
    prose.map(|line| ["- ", "* "].iter().find_map(|bullet| line.strip_prefix(bullet)).unwrap_or(line))
}

/// A full stop ends a sentence only before a space, so that `main.rs` stays whole.
fn sentences(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, mark) in line.match_indices(['.', '!', '?', '。', '！', '？']) {
        let end = at + mark.len();
        let is_abbreviation = ["e.g", "i.e", " vs"].iter().any(|short| line[..at].ends_with(short));
        if !mark.is_ascii() || (line[end..].starts_with(' ') && !is_abbreviation) {
            found.push(&line[start..end]);
            start = end;
        }
    }
    found.push(&line[start..]);
    found
}

fn cue(sentence: &str) -> Option<Cue> {
    if !SENTENCE_BYTES.contains(&sentence.len()) {
        return None;
    }
    let cues = [(&INSTRUCTION, Cue::Instruction), (&CORRECTION, Cue::Correction)];
    cues.into_iter().find(|(pattern, _)| pattern.is_match(sentence) && !PASSING.is_match(sentence)).map(|(_, cue)| cue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_and_corrections_are_told_from_other_talk() {
        for said in
            ["Please don’t edit main.rs", "We always squash", "以后都用中文回答", "请不要修改测试文件", "總是使用 UTC"]
        {
            assert_eq!(cue(said), Some(Cue::Instruction), "{said}");
        }
        for said in ["No, the port is 8080.", "Use pnpm, not npm", "不对，单位是厘米", "不是米，而是厘米"]
        {
            assert_eq!(cue(said), Some(Cue::Correction), "{said}");
        }
        for said in
            ["It always crashes", "Never mind the lint", "Don't commit yet", "这个测试总是失败", "我们要不要升级依赖"]
        {
            assert_eq!(cue(said), None, "{said}");
        }
    }

    #[test]
    fn only_the_users_own_sentences_count() {
        let message =
            "Fix it. Always use UTC, e.g. in a.rs. Thanks\n```\nnever do this here\n```\n> Do not quote me here";
        assert_eq!(suggestions(message), [("Always use UTC, e.g. in a.rs.".to_owned(), Cue::Instruction)]);
    }
}
