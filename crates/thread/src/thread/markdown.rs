//! The little that we read from, and add to, a brief or an episode.

use wb_core::text;

const EPISODES: &str = "Recent Episodes";

/// A line outside any code fence.
struct Line<'a> {
    /// Counted from 1.
    number: usize,
    start: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn heading(&self) -> Option<(usize, &'a str)> {
        let title = self.text.trim_start_matches('#');
        let level = self.text.len() - title.len();
        (level > 0 && title.starts_with([' ', '\t'])).then(|| (level, title.trim()))
    }

    fn is_section(&self, name: &str) -> bool {
        self.heading().is_some_and(|(_, title)| title.trim_end_matches([':', '#', ' ']).eq_ignore_ascii_case(name))
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        let (key, value) = self.text.split_once(':')?;
        key.trim_matches([' ', '*']).eq_ignore_ascii_case(name).then(|| value.trim_matches([' ', '*']))
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut next_start, mut fence) = (0, None::<&str>);
    text.split_inclusive('\n').zip(1..).filter_map(move |(line, number)| {
        let start = next_start;
        next_start += line.len();
        let bare = line.trim();
        let marks = ['`', '~'].map(|mark| &bare[..bare.len() - bare.trim_start_matches(mark).len()]);
        match (fence, marks.into_iter().find(|marks| marks.len() >= 3)) {
            (None, None) => return Some(Line { number, start, text: line.trim_end_matches('\n') }),
            (None, opening) => fence = opening,
            (Some(open), Some(marks)) if marks == bare && marks.starts_with(open) => fence = None,
            (Some(_), _) => {}
        }
        None
    })
}

/// Each `# ` heading: the line's number, the whole line and the title in it.
pub fn titles(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    lines(text).filter_map(|line| match line.heading()? {
        (1, title) if !title.is_empty() => Some((line.number, line.text, title)),
        _ => None,
    })
}

/// The value of a line such as `Status: active`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    lines(text).find_map(|line| line.field(name))
}

/// The first line under `## Goal`, or else the first line of prose.
pub(super) fn goal(text: &str) -> Option<&str> {
    let is_prose = |line: &Line| {
        let is_field = ["Status", "Pinned"].iter().any(|name| line.field(name).is_some());
        !line.text.trim().is_empty() && line.heading().is_none() && !is_field && !line.text.starts_with("<!--")
    };
    let under_heading = lines(text).skip_while(|line| !line.is_section("Goal")).find(is_prose);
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
    let mut section = lines(brief).skip_while(|line| !line.is_section(EPISODES));
    let Some(heading) = section.next() else { return format!("{}## {EPISODES}\n{link}\n", ending_in_a_gap(brief)) };
    let filled = section.take_while(|line| line.heading().is_none()).filter(|line| !line.text.trim().is_empty());
    let last = filled.last().unwrap_or(heading);
    let (before, after) = brief.split_at(last.start + last.text.len());
    format!("{before}\n{link}{}", if after.is_empty() { "\n" } else { after })
}

/// The brief with a one-line note after its prose, which is before its list of episodes.
pub fn with_note(brief: &str, note: &str) -> String {
    let end = lines(brief).find(|line| line.is_section(EPISODES)).map_or(brief.len(), |line| line.start);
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
    let special = |c: char| "\\[]<`".contains(c);
    let line = text::summary(text, usize::MAX);
    let (mut escaped, mut rest) = (String::new(), line.chars().peekable());
    while let Some(character) = rest.next() {
        if special(character) {
            escaped.push('\\');
        }
        escaped.push(rest.next_if(|next| character == '\\' && special(*next)).unwrap_or(character));
    }
    escaped
}

/// The text in a code fence that nothing in it can close.
pub fn fenced(text: &str) -> String {
    let fence = wb_core::text::fence(text);
    format!("{fence}\n{}\n{fence}\n", text.trim_end_matches('\n'))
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
