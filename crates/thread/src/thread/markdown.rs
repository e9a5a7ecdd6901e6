//! The little that we read from, and add to, a brief or an episode.

use wb_cli::markup::{self, Escape, SourceLine, lines_outside_fences as lines};
use wb_core::text;

const EPISODES: &str = "Recent Episodes";

/// The level and title of a line that is a heading.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    (level > 0 && title.starts_with([' ', '\t'])).then(|| (level, title.trim()))
}

fn opens_section(line: &str, name: &str) -> bool {
    heading(line).is_some_and(|(_, title)| title.trim_end_matches([':', '#', ' ']).eq_ignore_ascii_case(name))
}

fn field_on<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (key, value) = line.split_once(':')?;
    key.trim_matches([' ', '*']).eq_ignore_ascii_case(name).then(|| value.trim_matches([' ', '*']))
}

/// Each `# ` heading: the line's number, the whole line and the title in it.
pub fn titles(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    lines(text).filter_map(|line| match heading(line.text)? {
        (1, title) if !title.is_empty() => Some((line.number, line.text, title)),
        _ => None,
    })
}

/// The value of a line such as `Status: active`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    lines(text).find_map(|line| field_on(line.text, name))
}

/// The first line under `## Goal`, or else the first line of prose.
pub(super) fn goal(text: &str) -> Option<&str> {
    let is_prose = |line: &SourceLine| {
        let is_field = ["Status", "Pinned"].iter().any(|name| field_on(line.text, name).is_some());
        !line.text.trim().is_empty() && heading(line.text).is_none() && !is_field && !line.text.starts_with("<!--")
    };
    let under_heading = lines(text).skip_while(|line| !opens_section(line.text, "Goal")).find(is_prose);
    under_heading.or_else(|| lines(text).find(is_prose)).map(|line| line.text.trim())
}

/// The brief with an episode at the end of its list. Nothing else in it changes.
pub fn with_episode(brief: &str, title: &str, file: &str) -> String {
    let target: String = file
        .chars()
        .map(|c| if " ()<>#%?\\".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() })
        .collect();
    if brief.contains(&format!("](episodes/{target})")) {
        return brief.to_owned();
    }
    let link = format!("- [{}](episodes/{target})", escape(title));
    let mut section = lines(brief).skip_while(|line| !opens_section(line.text, EPISODES));
    let Some(opening) = section.next() else { return format!("{}## {EPISODES}\n{link}\n", ending_in_a_gap(brief)) };
    let filled = section.take_while(|line| heading(line.text).is_none()).filter(|line| !line.text.trim().is_empty());
    let last = filled.last().unwrap_or(opening);
    let (before, after) = brief.split_at(last.start + last.text.len());
    format!("{before}\n{link}{}", if after.is_empty() { "\n" } else { after })
}

/// The brief with a one-line note after its prose, which is before its list of episodes.
pub fn with_note(brief: &str, note: &str) -> String {
    let end = lines(brief).find(|line| opens_section(line.text, EPISODES)).map_or(brief.len(), |line| line.start);
    let (prose, list) = brief.split_at(end);
    format!("{}{note}\n{}{list}", ending_in_a_gap(prose), if list.is_empty() { "" } else { "\n" })
}

fn ending_in_a_gap(text: &str) -> String {
    let newlines = text.len() - text.trim_end_matches('\n').len();
    let missing = if text.is_empty() { 0 } else { 2_usize.saturating_sub(newlines) };
    format!("{text}{}", "\n".repeat(missing))
}

/// One line that can make no link, picture, code span or HTML. What is escaped already stays so.
pub fn escape(text: &str) -> String {
    markup::escape_markdown(&text::summary(text, usize::MAX), Escape::LinkText)
}

/// The text in a code fence that nothing in it can close, without the empty lines at its end.
pub fn fenced(text: &str) -> String {
    markup::fenced(&format!("{}\n", text.trim_end_matches('\n')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_episode_joins_the_list_wherever_that_is() {
        let add = |brief| with_episode(brief, "a [b]", "c d.md");
        let link = "- [a \\[b\\]](episodes/c%20d.md)";
        assert_eq!(add("# T"), format!("# T\n\n## Recent Episodes\n{link}\n"));
        assert_eq!(
            add("## recent episodes:\n- x\n\n## Next\ny"),
            format!("## recent episodes:\n- x\n{link}\n\n## Next\ny")
        );
        assert_eq!(
            add("```\n## Recent Episodes\n```\n"),
            format!("```\n## Recent Episodes\n```\n\n## Recent Episodes\n{link}\n")
        );
        assert_eq!(add(link), link);
    }

    #[test]
    fn a_brief_alone_describes_its_thread() {
        let brief = "# One\n**Status:** Active\n\nIntro.\n```sh\n# a comment\n```\n## Goal\n\nShip it.\n";
        assert_eq!(titles(brief).last(), Some((1, "# One", "One")));
        assert_eq!((field(brief, "status"), goal(brief)), (Some("Active"), Some("Ship it.")));
        assert_eq!(goal("# One\nStatus: active\nIntro."), Some("Intro."));
    }

    proptest::proptest! {
        #[test]
        fn adding_an_episode_removes_nothing(brief in "(## Recent Episodes|```|[#潮 \\-a]|\n){0,20}") {
            let longer = with_episode(&brief, "t", "f.md");
            let mut rest = longer.chars();
            proptest::prop_assert!(brief.chars().all(|kept| rest.any(|found| found == kept)));
        }

        #[test]
        fn escaping_twice_changes_nothing_more(text in "[\\\\\\[\\]<`a ]{0,10}") {
            proptest::prop_assert_eq!(escape(&escape(&text)), escape(&text));
        }

        #[test]
        fn nothing_leaves_a_fence(text in "(```|`|~~~|# a|\n){0,12}") {
            proptest::prop_assert_eq!(lines(&fenced(&text)).count(), 0);
        }
    }
}
