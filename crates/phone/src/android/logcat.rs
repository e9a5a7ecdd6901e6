//! Reads `logcat -v threadtime`, and picks out an app's crashes. All that it gives is masked, and then cut.

use std::collections::HashMap;

use wb_core::text::head;

/// Together these fit in one MCP reply.
const LOG_BYTES: usize = 10_000;
const CRASH_BYTES: usize = 5000;
const MOST_CRASHES: usize = 2;
const LINE_CHARACTERS: usize = 1000;

/// What the first line of a Java crash and of a native one holds.
const CRASH_STARTS: [&str; 2] = ["FATAL EXCEPTION", "*** *** ***"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub truncated: bool,
}

struct Line<'a> {
    /// Time, process, thread, level and tag. The lines of one message share it.
    header: &'a str,
    process: &'a str,
    message: &'a str,
}

impl<'a> Line<'a> {
    /// A line of another form is kept whole, without a header.
    fn parse(line: &'a str) -> Self {
        let with_header = || {
            let (header, message) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
            let process = header.split_whitespace().nth(2).filter(|word| word.parse::<u32>().is_ok())?;
            Some(Self { header, process, message })
        };
        with_header().unwrap_or(Self { header: "", process: "", message: line })
    }

    /// The package whose crash this line reports. Its other processes are named `package:name`.
    fn crashed_package(&self) -> Option<&'a str> {
        let rest = self.message.strip_prefix("Process: ").or_else(|| Some(self.message.split_once(">>> ")?.1))?;
        rest.split([',', ':', ' ']).next()
    }
}

fn lines(output: &str) -> impl Iterator<Item = Line<'_>> {
    output.lines().filter(|line| !line.starts_with("--------- ")).map(Line::parse)
}

/// A message's header is written once. A secret of several lines, such as a key, is then in one piece for the scan.
fn masked<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Vec<String> {
    let mut text = String::new();
    let mut last_header = "";
    for Line { header, message, .. } in lines {
        if header != last_header && !header.is_empty() {
            text.extend([header, ": "]);
        }
        text.extend([message, "\n"]);
        last_header = header;
    }
    let cut = |line: &str| match head(line, LINE_CHARACTERS) {
        start if start.len() < line.len() => format!("{start}…\n"),
        whole => format!("{whole}\n"),
    };
    wb_secrets::mask(&text).lines().map(cut).collect()
}

/// The first lines that fit in `bytes`.
fn within<'a>(lines: impl Iterator<Item = &'a String>, mut bytes: usize) -> Vec<&'a str> {
    let fitting = |line: &'a String| {
        bytes = bytes.checked_sub(line.len())?;
        Some(line.as_str())
    };
    lines.map_while(fitting).collect()
}

/// The end of a log.
pub(crate) fn recent(output: &str, most_lines: usize) -> Excerpt {
    let all = masked(lines(output));
    let kept = within(all.iter().rev().take(most_lines), LOG_BYTES);
    Excerpt { truncated: kept.len() < all.len(), text: kept.into_iter().rev().collect() }
}

/// The newest crashes of these packages, newest first, each with its package.
pub(crate) fn crashes(output: &str, packages: &[&str]) -> Vec<(String, Excerpt)> {
    let mut reports: Vec<Vec<Line>> = Vec::new();
    // Two processes can write at once.
    let mut report_of_process = HashMap::new();
    for line in lines(output) {
        if CRASH_STARTS.iter().any(|start| line.message.contains(start)) {
            report_of_process.remove(line.process);
        }
        let at = *report_of_process.entry(line.process).or_insert_with(|| {
            reports.push(Vec::new());
            reports.len() - 1
        });
        reports[at].push(line);
    }
    let of_packages = reports.into_iter().rev().filter_map(|report| {
        let package = report.iter().find_map(Line::crashed_package).filter(|name| packages.contains(name))?;
        Some((package.to_owned(), shortened(&masked(report))))
    });
    of_packages.take(MOST_CRASHES).collect()
}

/// A long trace keeps its start, and its last cause, which is the root of it.
fn shortened(report: &[String]) -> Excerpt {
    if within(report.iter(), CRASH_BYTES).len() == report.len() {
        return Excerpt { text: report.concat(), truncated: false };
    }
    let start = within(report.iter(), CRASH_BYTES / 2);
    let rest = &report[start.len()..];
    let cause = rest.iter().rposition(|line| line.contains("Caused by: ")).unwrap_or(0);
    let gap = if cause > 0 { "…\n" } else { "" };
    Excerpt { text: start.concat() + gap + &within(rest[cause..].iter(), CRASH_BYTES / 2).concat(), truncated: true }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged(process: u32, message: &str) -> String {
        message.lines().map(|line| format!("01-02 03:04:05.678  {process}  {process} E Tag     : {line}\n")).collect()
    }

    #[test]
    fn a_crash_belongs_to_the_package_that_it_names() {
        let output = logged(1, "FATAL EXCEPTION: main\nProcess: org.shop:sync, PID: 1")
            + &logged(2, "FATAL EXCEPTION: main\nProcess: org.shopping, PID: 2\nother")
            + &logged(1, "java.lang.Error")
            + &logged(2, "*** *** *** ***\npid: 7, tid: 7, name: x  >>> org.shop <<<\nsignal 11");
        let found = crashes(&output, &["org.shop"]);
        let ends: Vec<_> = found.iter().map(|(_, crash)| crash.text.lines().last().unwrap()).collect();
        assert_eq!(ends, ["signal 11", "java.lang.Error"]);
    }

    #[test]
    fn a_long_trace_keeps_its_root_cause() {
        let frames = "\tat org.shop.Cart.total(Cart.java:1)\n".repeat(500);
        let trace = format!("FATAL EXCEPTION: main\nProcess: org.shop, PID: 1\n{frames}Caused by: Root\n{frames}");
        let (_, crash) = crashes(&logged(1, &trace), &["org.shop"]).remove(0);
        assert!(crash.truncated && crash.text.contains("…\nCaused by: Root") && crash.text.len() < CRASH_BYTES + 9);
    }

    #[test]
    fn a_key_is_masked_even_where_the_cut_would_part_it() {
        let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n".repeat(9);
        let key = format!("-----BEGIN {0}-----\n{body}-----END {0}-----\ndone", "PRIVATE KEY");
        let text = recent(&logged(1, &key), 4).text;
        assert!(!text.contains("MIIE") && text.ends_with("done\n"), "{text}");
    }
}
