//! Finds what wb itself put into a prompt: a rendered packet, a thread's context, or a note on changed files.
//!
//! A harness records those as the user's words. They are known by their whole layout and not by a heading alone,
//! because people write `# Context` too. The tests that send each through the real commands keep the two in step.

use super::formats::content::inside;

const THREAD: &str = "[Thread Context]";
const GOVERNANCE: &str = "# Governance";
const TASK: &str = "# Task";
const CONTEXT: &str = "# Context";
const REFERENCES: &str = "# References";
const XML: &str = "<packet>";
const CHANGES: &str = "These files differ from what this session saw. Read them again before relying on them.";
const OPENINGS: [&str; 7] = [CHANGES, THREAD, GOVERNANCE, TASK, CONTEXT, REFERENCES, XML];

/// A hand-off's task, unless the user gives one, has the session's title between these.
pub const HANDOFF_TASK: [&str; 2] = ["Carry on the session “", "” from where it stopped. "];

/// Each attempt may read to the end of the text, so there must be few.
const ATTEMPT_LIMIT: usize = 8;

/// A prompt, taken apart.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Parts {
    /// What wb wrote.
    pub context: String,
    /// A packet's task, and whatever stands before and after our text.
    pub typed: String,
    /// The title of a packet's first item, for want of anything typed.
    pub subject: Option<String>,
}

/// `None` if none of the text is ours.
pub(super) fn split(text: &str) -> Option<Parts> {
    let mut parts = Parts::default();
    let mut taken = 0;
    let line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    let opens_at = |start: &usize| OPENINGS.iter().any(|opening| after_line(&text[*start..], opening).is_some());
    for start in line_starts.filter(opens_at).take(ATTEMPT_LIMIT) {
        let from_here = &text[start..];
        let read = || {
            thread_context(from_here)
                .or_else(|| changed_files(from_here))
                .or_else(|| xml_packet(from_here))
                .or_else(|| packet(from_here, start))
        };
        let Some(own) = (start >= taken).then(read).flatten() else { continue };
        add_paragraph(&mut parts.typed, &text[taken..start]);
        add_paragraph(&mut parts.typed, &own.parts.typed);
        add_paragraph(&mut parts.context, &own.parts.context);
        parts.subject = parts.subject.or(own.parts.subject);
        taken = text.len() - own.rest.len();
    }
    add_paragraph(&mut parts.typed, &text[taken..]);
    (taken > 0).then_some(parts)
}

/// The texts of the messages that a transcript gives for this prompt.
pub fn texts_of_prompt(prompt: &str) -> Vec<String> {
    let prompt = wb_core::text::normalise(prompt);
    match split(&prompt) {
        Some(Parts { context, typed, .. }) if !typed.is_empty() => {
            [context, typed].into_iter().filter(|text| !text.is_empty()).collect()
        }
        _ => vec![prompt.into_owned()],
    }
}

/// Whether a title that a harness made is only the start of one of our texts.
pub(super) fn opens(title: &str) -> bool {
    OPENINGS.iter().any(|opening| title.starts_with(opening))
}

/// One text of ours, and what follows it.
struct OwnText<'a> {
    parts: Parts,
    rest: &'a str,
}

fn thread_context(text: &str) -> Option<OwnText<'_>> {
    let header = after_line(text, THREAD)?.strip_prefix("kind: working_set")?;
    let (_, purpose) = header.split_once("\n\n")?;
    let mut rest = first_line(purpose).1;
    while let Some(section) = rest.strip_prefix('\n') {
        let (heading, body) = first_line(section);
        let names_a_file = heading.ends_with("):") && (heading.contains(" (/") || heading.contains(" (in /"));
        rest = if heading.starts_with("No longer in the context: ") {
            body
        } else if !names_a_file && !heading.starts_with("Pinned facts") {
            break;
        } else if let Some((_, after)) = fenced(body) {
            if after.starts_with("(Cut short to fit.") { first_line(after).1 } else { after }
        } else {
            after_lines(body, |line| line.starts_with("- ") || line.starts_with("  "))
        };
    }
    Some(OwnText { parts: Parts { context: up_to(text, rest).to_owned(), ..Parts::default() }, rest })
}

fn changed_files(text: &str) -> Option<OwnText<'_>> {
    let rest = after_lines(after_line(text, CHANGES)?, |line| line.starts_with("- "));
    Some(OwnText { parts: Parts { context: up_to(text, rest).to_owned(), ..Parts::default() }, rest })
}

fn xml_packet(text: &str) -> Option<OwnText<'_>> {
    let (body, rest) = after_line(text, XML)?.split_once("</packet>")?;
    let task = inside(body, "task");
    let subject = body.split_once("\n<item title=\"").and_then(|(_, item)| item.split('"').next());
    task.or(subject)?;
    let unescape = |text: &str| text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let task = task.unwrap_or_default();
    let context = up_to(text, rest).replacen(&format!("<task>{task}</task>\n"), "", 1);
    Some(OwnText { parts: Parts { context, typed: unescape(task), subject: subject.map(unescape) }, rest })
}

/// A packet in Markdown, which begins `offset` bytes into its prompt.
fn packet(text: &str, offset: usize) -> Option<OwnText<'_>> {
    let mut parts = Parts::default();
    let mut rest = text;
    for heading in [GOVERNANCE, TASK, CONTEXT, REFERENCES] {
        let Some(body) = after_line(rest, heading).and_then(|body| body.strip_prefix('\n')) else { continue };
        let after = match heading {
            TASK => {
                let (task, after) = task(body)?;
                match title_handed_over(task) {
                    Some(title) => {
                        parts.subject = Some(title.to_owned());
                        add_paragraph(&mut parts.context, up_to(rest, after));
                    }
                    None => parts.typed = task.to_owned(),
                }
                rest = after.trim_start_matches('\n');
                continue;
            }
            REFERENCES => after_lines(body, is_reference),
            _ => after_items(body),
        };
        if after.len() == body.len() {
            return None;
        }
        parts.subject.get_or_insert_with(|| first_line(body).0.trim_start_matches(['#', '-', ' ']).to_owned());
        add_paragraph(&mut parts.context, up_to(rest, after));
        rest = after;
    }
    // A task alone has nothing that marks it as ours, unless it is the whole prompt.
    let is_only_a_task = !parts.typed.is_empty() && offset == 0 && rest.is_empty();
    (parts.subject.is_some() || is_only_a_task).then_some(OwnText { parts, rest })
}

fn title_handed_over(task: &str) -> Option<&str> {
    let [before, after] = HANDOFF_TASK;
    Some(task.strip_prefix(before)?.rsplit_once(after)?.0)
}

/// A task that holds a heading is fenced, so any other runs to the next heading.
fn task(body: &str) -> Option<(&str, &str)> {
    let after = after_lines(body, |line| !line.starts_with('#'));
    fenced(body).or(Some((up_to(body, after), after))).filter(|(task, _)| !task.trim().is_empty())
}

/// Each item is a title, a source, and any number of fenced texts.
fn after_items(mut text: &str) -> &str {
    while text.starts_with("## ")
        && let Some(source) = first_line(text).1.strip_prefix("Source: ").filter(|source| is_source_ref(source))
    {
        text = first_line(source).1.trim_start_matches('\n');
        while let Some((_, after)) = fenced(text) {
            text = after.trim_start_matches('\n');
        }
    }
    text
}

fn is_reference(line: &str) -> bool {
    line.strip_prefix("- ").is_some_and(is_source_ref)
}

fn is_source_ref(text: &str) -> bool {
    let is_scheme = |scheme: &str| wb_core::Scheme::ALL.iter().any(|known| known.as_str() == scheme);
    text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// What a fence at the start of `text` holds, and what follows it.
fn fenced(text: &str) -> Option<(&str, &str)> {
    let (opening, body) = first_line(text);
    let fence = up_to(opening, opening.trim_start_matches('`'));
    if fence.len() < 3 {
        return None;
    }
    let closing = after_lines(body, |line| line != fence);
    Some((up_to(body, closing), after_line(closing, fence)?))
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// What follows the first line, if that is `line`.
fn after_line<'a>(text: &'a str, line: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(line)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('\n') }
}

fn after_lines(mut text: &str, is_passed: impl Fn(&str) -> bool) -> &str {
    while !text.is_empty() && is_passed(first_line(text).0) {
        text = first_line(text).1;
    }
    text
}

/// The start of `text`, without `rest`, which is its end.
fn up_to<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

fn add_paragraph(text: &mut String, paragraph: &str) {
    let paragraph = paragraph.trim();
    if !text.is_empty() && !paragraph.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(paragraph);
}

#[cfg(test)]
mod tests {
    use super::*;

    const ITEM: &str = "## a.md\nSource: file:a.md\n\n````\n# Task\n\n```\n````\n\n";

    fn typed(text: &str) -> Option<String> {
        split(text).map(|parts| parts.typed)
    }

    #[test]
    fn a_packet_leaves_its_task_and_the_words_round_it() {
        let packet =
            format!("# Governance\n\n{ITEM}# Task\n\nFix\n\nit\n\n# Context\n\n{ITEM}# References\n\n- file:b\n");
        assert_eq!(typed(&format!("See:\n{packet}\nThanks")).unwrap(), "See:\n\nFix\n\nit\n\nThanks");
        assert_eq!(typed("# Task\n\n```\n# Fix it\n```\n\n").unwrap(), "# Fix it");
        let parts = split(&format!("# Context\n\n{ITEM}")).unwrap();
        assert_eq!((parts.typed.as_str(), parts.subject.as_deref()), ("", Some("a.md")));
    }

    #[test]
    fn a_hand_offs_own_task_is_nobodys_request_and_passes_the_title_on() {
        let task = HANDOFF_TASK.join("Mend it");
        let parts = split(&format!("# Task\n\n{task}Finish.\n\n# Context\n\n{ITEM}")).unwrap();
        assert_eq!((parts.typed.as_str(), parts.subject.as_deref()), ("", Some("Mend it")));
    }

    #[test]
    fn a_prompt_that_looks_like_a_list_is_no_part_of_the_thread() {
        let context = "[Thread Context]\nkind: working_set\nscope: a\n\nBackground.\n\nPinned facts:\n- One\n  \n  two";
        let parts = split(&format!("{context}\n\nDo these (now):\n- this")).unwrap();
        assert_eq!((parts.context.as_str(), parts.typed.as_str()), (context, "Do these (now):\n- this"));
    }

    #[test]
    fn the_note_on_changed_files_is_ours() {
        assert_eq!(typed(&format!("Go on\n\n{CHANGES}\n- a.rs: it has changed")).unwrap(), "Go on");
    }

    #[test]
    fn a_persons_own_headings_stay_theirs() {
        for text in [
            "# Task\n\nFix it\n\n# Context\n\nIt broke on Monday",
            "# Task\n\nFix it\n\n## Notes\n\nNone",
            "Hello\n# Task\n\nFix it",
            "# References\n\n- https://example.com",
            "[Thread Context]\nwhat is this?",
            "<packet>\n<header/>\n</packet>",
        ] {
            assert_eq!(split(text), None, "{text}");
        }
    }
}
