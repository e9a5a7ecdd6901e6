//! The rows of the page: each kind of tool call in the form that suits it.

use wb_cli::markup::{escape_html, to_html};
use wb_core::history::{Kind, Message};
use wb_core::text;
use wb_harness::tool::{
    Action, DiffLine, EditKind, FileEdit, FileRead, Outcome, Plan, Question, Step, StepStatus, ToolCall,
};

use crate::view::{body, speaker};

const SUMMARY_CHARACTERS: usize = 200;

/// A longer diff starts folded, so that the conversation round it stays in sight.
const OPEN_DIFF_LINES: usize = 40;

/// What a row shows, as HTML.
pub struct RowView {
    /// A class for the style sheet.
    pub class: &'static str,
    pub label: String,
    pub subject: String,
    pub badges: String,
    pub content: String,
    pub starts_open: bool,
}

/// Thinking, injected text, or a result without its call.
pub fn of_text(message: &Message) -> RowView {
    let text = body(message);
    RowView {
        class: "aside",
        label: escape_html(&speaker(message)),
        subject: one_line(text),
        badges: String::new(),
        content: if message.kind == Kind::Thinking { prose(text) } else { preformatted(text) },
        starts_open: false,
    }
}

/// A tool call. Paths below `cwd` are shown relative to it.
pub fn of_call(message: &Message, call: &ToolCall, outcome: Outcome, cwd: Option<&str>) -> RowView {
    let mut view = RowView {
        class: "call",
        label: escape_html(message.tool.as_deref().unwrap_or("tool")),
        subject: one_line(call.subject().map_or(body(message), |subject| relative(subject, cwd))),
        badges: String::new(),
        content: String::new(),
        starts_open: false,
    };
    match &call.action {
        Action::Command(command) => view.content = format!("<pre class=\"command\">{}</pre>", escape_html(command)),
        Action::Edit(edits) => show_edits(edits, cwd, &mut view),
        Action::Read(read) => view.subject += &line_range(read),
        Action::Plan(plan) => show_plan(plan, &mut view),
        Action::Ask { questions, .. } if !questions.is_empty() => show_questions(questions, &mut view),
        Action::Ask { .. } | Action::Other => view.content = preformatted(body(message)),
    }
    // An edit that failed must not look like one that was made.
    if outcome.failed() && matches!(call.action, Action::Edit(_)) {
        view.class = "call not-made";
        view.badges.clear();
        view.starts_open = false;
    }
    view.badges += &outcome_badge(outcome, matches!(call.action, Action::Command(_)));
    view
}

/// Whether a call that succeeds gets a result that only says so.
pub fn has_routine_result(call: &ToolCall) -> bool {
    matches!(call.action, Action::Edit(_) | Action::Plan(_))
}

/// Success is the usual case, and is marked only for a command.
fn outcome_badge(outcome: Outcome, is_command: bool) -> String {
    match outcome {
        Outcome::Unknown => badge("unknown", "outcome unknown"),
        Outcome::Failed => badge("bad", "failed"),
        Outcome::Exited(0) if is_command => badge("good", "exit 0"),
        Outcome::Succeeded if is_command => badge("good", "ok"),
        Outcome::Exited(0) | Outcome::Succeeded => String::new(),
        Outcome::Exited(status) => badge("bad", &format!("exit {status}")),
    }
}

fn badge(class: &str, label: &str) -> String {
    format!(" <span class=\"badge {class}\">{label}</span>")
}

fn show_edits(edits: &[FileEdit], cwd: Option<&str>, view: &mut RowView) {
    let mut all_lines = Vec::new();
    for edit in edits {
        if let Some(caption) = caption(edit, edits.len() > 1, cwd) {
            view.content += &format!("<p class=\"caption\">{}</p>", escape_html(&caption));
        }
        for replacement in &edit.replacements {
            let lines = replacement.diff();
            view.content += &format!("<pre class=\"diff\">{}</pre>", lines.iter().map(diff_line).collect::<String>());
            all_lines.extend(lines);
        }
    }
    let paths: Vec<_> = edits.iter().map(|edit| relative(&edit.path, cwd)).collect();
    view.subject = one_line(&paths.join(", "));
    view.starts_open = all_lines.len() <= OPEN_DIFF_LINES;
    let added = all_lines.iter().filter(|line| matches!(line, DiffLine::Added(_))).count();
    let removed = all_lines.iter().filter(|line| matches!(line, DiffLine::Removed(_))).count();
    for (class, sign, count) in [("added", '+', added), ("removed", '−', removed)] {
        if count > 0 {
            view.badges += &badge(class, &format!("{sign}{count}"));
        }
    }
}

/// What stands above a file's diff, where the row's own line does not say it all.
fn caption(edit: &FileEdit, is_one_of_many: bool, cwd: Option<&str>) -> Option<String> {
    let path = relative(&edit.path, cwd);
    if let Some(new_path) = &edit.moved_to {
        Some(format!("{path} → {}", relative(new_path, cwd)))
    } else if edit.kind == EditKind::Delete {
        Some(format!("{path} (deleted)"))
    } else if edit.replacements.iter().any(|replacement| replacement.everywhere) {
        Some(format!("{path} (every occurrence)"))
    } else {
        is_one_of_many.then(|| path.to_owned())
    }
}

/// The style sheet adds the `+` and `-`, so that code can be copied without them.
fn diff_line(line: &DiffLine<'_>) -> String {
    let (tag, text) = match line {
        DiffLine::Kept(text) => ("span", text),
        DiffLine::Removed(text) => ("del", text),
        DiffLine::Added(text) => ("ins", text),
    };
    format!("<{tag}>{}\n</{tag}>", escape_html(text))
}

fn line_range(read: &FileRead) -> String {
    match (read.first_line, read.last_line) {
        (None, None) => String::new(),
        (Some(first), None) => format!(":{first}–"),
        (first, Some(last)) => format!(":{}–{last}", first.unwrap_or(1)),
    }
}

fn show_plan(plan: &Plan, view: &mut RowView) {
    view.class = "call words";
    match plan {
        Plan::Prose(markdown) => {
            view.subject = one_line(markdown.lines().next().unwrap_or_default().trim_start_matches('#'));
            view.content = prose(markdown);
        }
        Plan::List(steps) => {
            let has_status = |step: &&Step, status| step.status == Some(status);
            let done = steps.iter().filter(|step| has_status(step, StepStatus::Completed)).count();
            let current = steps.iter().find(|step| has_status(step, StepStatus::InProgress));
            view.subject = current.map(step_in_words).unwrap_or_default();
            view.badges = badge("count", &format!("{done} of {} done", steps.len()));
            view.content = step_list(steps);
        }
        Plan::Changes(steps) => {
            view.subject = steps.iter().map(step_in_words).collect::<Vec<_>>().join(", ");
            view.content = step_list(steps);
        }
    }
}

fn step_list(steps: &[Step]) -> String {
    let items: String = steps.iter().map(|step| format!("<li>{}</li>", step_in_words(step))).collect();
    format!("<ul class=\"steps\">{items}</ul>")
}

fn step_in_words(step: &Step) -> String {
    let mark = match step.status {
        Some(StepStatus::Completed) => "☑",
        Some(StepStatus::InProgress) => "▶",
        Some(StepStatus::Cancelled) => "☒",
        Some(StepStatus::Pending) | None => "☐",
    };
    let text = step.text.clone().unwrap_or_else(|| format!("step {}", step.id.as_deref().unwrap_or("?")));
    format!("{mark} {}", escape_html(&text))
}

fn show_questions(questions: &[Question], view: &mut RowView) {
    view.class = "call words";
    view.subject = questions.first().map(|question| one_line(&question.text)).unwrap_or_default();
    view.starts_open = true;
    for question in questions {
        let options: String =
            question.options.iter().map(|option| format!("<li>{}</li>", escape_html(option))).collect();
        view.content += &format!("<div class=\"prose\"><p>{}</p><ul>{options}</ul></div>", escape_html(&question.text));
    }
}

fn relative<'a>(path: &'a str, cwd: Option<&str>) -> &'a str {
    cwd.and_then(|cwd| path.strip_prefix(cwd)?.strip_prefix('/')).unwrap_or(path)
}

pub fn one_line(text: &str) -> String {
    escape_html(&text::summary(text, SUMMARY_CHARACTERS))
}

fn prose(markdown: &str) -> String {
    format!("<div class=\"prose\">{}</div>", to_html(markdown))
}

fn preformatted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<pre>{}</pre>", escape_html(text)) }
}
