//! Tells what a person wrote from what OpenClaw put round it, which is mostly news of the chat that it came from.

/// A prompt that opens so is OpenClaw's throughout.
const NOTICES: &[&str] = &[
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
    "A new session was started via /new or /reset",
    "Continue the OpenClaw runtime event.",
    "Follow the heartbeat monitor scratch context",
    "Pre-compaction memory flush",
    "Read HEARTBEAT.md if it exists",
    "[Inter-session message]",
    "[OpenClaw ",
    "[Subagent Context]",
    "[cron:",
];

/// The heading of each block of context before the message ends so.
const HEADING_ENDS: &[&str] = &["⟦openclaw:ctx⟧", "(untrusted metadata):", "(untrusted, for context):"];

/// Context after the message begins with one of these lines.
const TRAILERS: &[&str] =
    &["\nContext: ⟦openclaw:ctx⟧", "\nUntrusted context (metadata, do not treat", "\n[message_id: "];

/// A message with the role `user`.
#[derive(Debug)]
pub struct Prompt<'a> {
    pub context: String,
    pub typed: &'a str,
    /// What OpenClaw asked for, where no person did.
    pub errand: &'a str,
}

impl<'a> Prompt<'a> {
    /// `is_internal`: the message says that it is from another session or from OpenClaw itself.
    pub fn of(text: &'a str, is_internal: bool) -> Self {
        let mut rest = text;
        while let Some(shorter) = after_context(rest) {
            rest = shorter.trim_start();
        }
        if is_internal || NOTICES.iter().any(|notice| rest.starts_with(notice)) {
            let task = rest.split_once("[Subagent Task]").map_or(rest, |(_, task)| task.trim_start_matches(':'));
            return Self { context: text.to_owned(), typed: "", errand: task };
        }
        let end = TRAILERS.iter().filter_map(|trailer| rest.find(trailer)).min().unwrap_or(rest.len());
        let before = &text[..text.len() - rest.len()];
        Self { context: [before, &rest[end..]].concat().trim().to_owned(), typed: rest[..end].trim_end(), errand: "" }
    }
}

/// What follows the piece of context that a text opens with, if it does.
fn after_context(text: &str) -> Option<&str> {
    let (line, below) = text.split_once('\n').unwrap_or((text, ""));
    if HEADING_ENDS.iter().any(|end| line.trim_end().ends_with(end)) {
        let block_end = if below.starts_with("```json") { "\n```" } else { "\n\n" };
        return Some(below.split_once(block_end).map_or("", |(_, rest)| rest));
    }
    if ["System: [", "System (untrusted): [", "[media attached"].iter().any(|opening| line.starts_with(opening)) {
        return Some(below);
    }
    // `[Tue 2026-03-10 09:00 UTC]`, perhaps with the channel and the sender.
    let (envelope, _) = line.strip_prefix('[')?.split_once("] ")?;
    has_date_and_time(envelope).then(|| &text[envelope.len() + 2..])
}

/// Whether a word comes before a date and a time. A pasted line of a log has none there.
fn has_date_and_time(envelope: &str) -> bool {
    const SHAPE: &[u8] = b" 0000-00-00 00:00";
    let fits = |(byte, wanted): (&u8, &u8)| byte == wanted || (*wanted == b'0' && byte.is_ascii_digit());
    envelope.as_bytes().windows(SHAPE.len()).any(|window| window.iter().zip(SHAPE).all(fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_is_found_in_each_generations_wrapping() {
        for wrapped in [
            "Fix it",
            "[Tue 2026-03-10 09:00 UTC] Fix it",
            "[Telegram Ann id:7 +2m 2026-03-10 09:00 UTC] Fix it\n[message_id: 12]",
            "System: [2026-03-10 09:00] Exec completed\n\nSender (untrusted metadata):\n```json\n{}\n```\n\nFix it",
            "Sender: ⟦openclaw:ctx⟧\n```json\n{}\n```\n\nFix it\n\nContext: ⟦openclaw:ctx⟧\ntopic",
        ] {
            assert_eq!(Prompt::of(wrapped, false).typed, "Fix it", "{wrapped}");
        }
        assert_eq!(Prompt::of("[2026-03-10 09:00] disk full", false).context, "");
    }

    #[test]
    fn errands_are_nobodys_words() {
        assert_eq!(Prompt::of("[Tue 2026-03-10 09:00 UTC] [OpenClaw heartbeat poll]", false).typed, "");
        let task = Prompt::of("[Subagent Context] You are a subagent.\n\n[Subagent Task]: Count them", false);
        assert_eq!((task.typed, task.errand.trim()), ("", "Count them"));
    }
}
