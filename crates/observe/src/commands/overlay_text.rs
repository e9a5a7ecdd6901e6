//! The overlay on a terminal.

use wb_cli::table::{Table, count};
use wb_cli::{Line, Output, Tone};
use wb_source::Fact;
use wb_source::overlay::{Adapter, Dialogue, HarnessSetup, InboxItem, Lifecycle, MemoryEntry, Overlay};
use wb_store::Places;

/// An overlay, and which parts of it to print.
pub struct Shown<'a> {
    pub overlay: &'a Overlay,
    pub machine: bool,
    pub projects: bool,
    pub governance: bool,
    pub dialogues: &'a [Fact<Dialogue>],
    pub inbox: &'a [Fact<InboxItem>],
    pub memory: &'a [Fact<MemoryEntry>],
    pub harnesses: &'a [Fact<HarnessSetup>],
}

/// A heading, and the rows below it. Their last column is the one that is cut to fit.
type Section = (Line, Vec<Vec<Line>>);

pub fn print(shown: &Shown, places: &Places, out: &mut Output) {
    let mut sections = Vec::new();
    if shown.machine {
        sections.push(machine(shown.overlay, places));
    }
    if shown.projects || shown.governance {
        sections.extend(shown.overlay.projects.iter().map(|adapter| project(adapter, shown, places)));
    }
    let (bodies, hooks): (Vec<_>, Vec<_>) = shown.memory.iter().partition(|it| it.source_ref().fragment().is_none());
    let lists = [
        ("Dialogues", shown.dialogues.iter().map(dialogue).collect::<Vec<_>>()),
        ("INBOX", shown.inbox.iter().map(inbox_item).collect()),
        ("Memory", hooks.into_iter().map(memory).collect()),
        ("Harnesses", shown.harnesses.iter().map(harness).collect()),
    ];
    let lists = lists.into_iter().filter(|(_, rows)| !rows.is_empty());
    sections.extend(lists.map(|(heading, rows)| (Line::new().strong(heading), rows)));

    let any_section = !sections.is_empty();
    for (index, (heading, rows)) in sections.into_iter().enumerate() {
        if index > 0 {
            out.blank();
        }
        out.line(heading);
        let mut table = Table::new().elastic(rows.first().map_or(0, |row| row.len() - 1));
        for mut row in rows {
            row[0] = Line::new().plain("  ").join(row[0].clone());
            table.row(row);
        }
        table.print(out);
    }
    for (index, body) in bodies.into_iter().enumerate() {
        if any_section || index > 0 {
            out.blank();
        }
        out.line(Line::new().accent(&body.detail.name));
        out.prose(body.text.trim_end());
        out.blank();
    }
}

fn field(label: &str, value: impl std::fmt::Display) -> Vec<Line> {
    vec![Line::new().faint(label), Line::new().plain(value)]
}

fn machine(overlay: &Overlay, places: &Places) -> Section {
    let path = format!("{} (from {})", places.abbreviate(&overlay.location.root), overlay.location.found_by);
    let machine =
        overlay.machine.as_ref().map_or("unknown: no profile's paths.governance_repo is this path", |it| &it.title);
    (Line::new().strong("Overlay"), vec![field("path", path), field("machine", machine)])
}

fn project(adapter: &Adapter, shown: &Shown, places: &Places) -> Section {
    let mut rows = Vec::new();
    if shown.projects {
        rows.push(field("status", &adapter.project.detail.status));
        rows.push(match adapter.folder() {
            Some(folder) if folder.is_dir() => field("folder", places.abbreviate(folder)),
            Some(folder) => field("folder", format!("{} (missing)", places.abbreviate(folder))),
            None => field("folder", "none on this machine"),
        });
        for role in &adapter.project.detail.roles {
            let duty = role.responsibility.as_ref().map(|duty| format!(": {duty}")).unwrap_or_default();
            rows.push(field("role", format!("{}{duty}", role.name)));
        }
    }
    if shown.governance {
        if let Some(Fact { detail, .. }) = &adapter.canonical_source {
            let commit = detail.commit.as_ref().map(|commit| format!("@ {}", wb_core::text::head(commit, 8)));
            let words = [&detail.path, &detail.remote, &commit].into_iter().flatten().map(String::as_str);
            rows.push(field("canonical source", words.collect::<Vec<_>>().join(" ")));
        }
        rows.extend(adapter.gates.iter().map(|gate| field(&gate.detail.key, &gate.text)));
    }
    (Line::new().strong("Project ").accent(adapter.id()), rows)
}

fn dialogue(Fact { detail, .. }: &Fact<Dialogue>) -> Vec<Line> {
    let tone = if detail.status == Lifecycle::Active { Tone::Good } else { Tone::Faint };
    vec![
        Line::new().plain(&detail.project),
        Line::new().plain(&detail.role),
        Line::new().faint(detail.platform),
        Line::new().toned(tone, detail.status),
        Line::new().accent(detail.session_id.as_deref().unwrap_or_default()),
    ]
}

fn inbox_item(Fact { detail, .. }: &Fact<InboxItem>) -> Vec<Line> {
    let (mark, tone) = match (detail.done, detail.attention) {
        (true, _) => (Line::new().faint("done"), Tone::Faint),
        (_, true) => (Line::new().toned(Tone::Warning, "attention"), Tone::Plain),
        _ => (Line::new().faint("open"), Tone::Plain),
    };
    vec![mark, Line::new().toned(tone, &detail.raw)]
}

fn memory(Fact { detail, .. }: &Fact<MemoryEntry>) -> Vec<Line> {
    vec![Line::new().accent(&detail.name), Line::new().plain(&detail.hook)]
}

fn harness(Fact { detail, .. }: &Fact<HarnessSetup>) -> Vec<Line> {
    vec![
        Line::new().plain(detail.harness),
        Line::new().plain(detail.model.as_deref().unwrap_or_default()),
        Line::new().faint(format!(
            "{}, {}",
            count(detail.plugins_enabled, "plugin"),
            count(detail.hooks.len(), "hook")
        )),
    ]
}
