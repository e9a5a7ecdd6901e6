//! From the texts of a brief to the files that it would write.

use std::path::PathBuf;

use serde::Serialize;
use wb_core::{Error, ErrorCode, Fingerprint, Grade, Observed, Record, RecordPath, Result, Scheme, SourceRef, text};
use wb_source::secrets::purged;
use wb_store::read;

use crate::local_time::LocalTime;
use crate::thread::{PROSE_LIMIT, markdown};
use crate::{SessionName, Slug, Workspace};

/// A page to write: an episode or a finding for the inbox.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub title: String,
    pub body: String,
}

#[derive(Clone, Debug)]
pub(super) struct Revision {
    pub text: String,
    /// The brief that its author started from: `None` if there was none.
    pub base: Option<Fingerprint>,
}

/// What a session changed in one thread.
#[derive(Clone, Debug)]
pub(super) struct Update {
    pub thread: Slug,
    pub episode: Page,
    /// Without one, the episode joins the brief's list and its prose stays.
    pub revision: Option<Revision>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Proposal {
    pub updates: Vec<Update>,
    pub inbox: Vec<Page>,
}

wb_core::string_enum! {
    pub enum ChangeKind {
        Episode = "episode",
        Brief = "brief",
        Inbox = "inbox",
    }
}

/// One file to write.
#[derive(Clone, Debug)]
pub(super) struct Write {
    pub kind: ChangeKind,
    pub thread: Option<Slug>,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub replaces: Option<Earlier>,
}

#[derive(Clone, Debug)]
pub(super) struct Earlier {
    pub bytes: Vec<u8>,
    /// Where it will be kept.
    pub copy: PathBuf,
}

/// A file that `brief` wrote, or with `--dry-run` would write.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// The path below the workspace's `work`.
    pub id: String,
    pub kind: ChangeKind,
    pub thread: Option<Slug>,
    pub path: RecordPath,
    /// The file that keeps the brief that this one replaces.
    pub earlier: Option<RecordPath>,
    /// A unified diff.
    pub text: String,
    pub written: bool,
    pub observed: Observed,
}

impl Record for Change {
    const TYPE: &'static str = "thread.change";
}

impl Change {
    pub(super) fn of(workspace: &Workspace, session: &SessionName, write: &Write, written: bool) -> Self {
        let id = write.path.strip_prefix(workspace.work()).unwrap_or(&write.path).display().to_string();
        let decoded = |bytes: &[u8]| text::decode(bytes.to_vec()).unwrap_or_default();
        let before = write.replaces.as_ref().map(|earlier| decoded(&earlier.bytes));
        let old_name = if before.is_some() { &id } else { "/dev/null" };
        let after = decoded(&write.bytes);
        let before = before.unwrap_or_default();
        let text = similar::TextDiff::from_lines(&before, &after).unified_diff().header(old_name, &id).to_string();
        let source = SourceRef::new(Scheme::Event, format!("thread/{session}/{id}"));
        Self {
            kind: write.kind,
            thread: write.thread.clone(),
            path: RecordPath::lossy(&write.path),
            earlier: write.replaces.as_ref().map(|earlier| RecordPath::lossy(&earlier.copy)),
            written,
            observed: Observed::process(Grade::Observed, source, wb_store::now()).of_text(&text),
            text,
            id,
        }
    }
}

pub(super) fn plan(workspace: &Workspace, session: &SessionName, proposal: &Proposal) -> Result<Vec<Write>> {
    let date = LocalTime::now().date();
    let purged = purged::list()?;
    let mut writes = Vec::new();
    let page = |kind, thread, path, title: &str, body: &str| {
        let bytes = purged.masked(&format!("# {title}\n\n{}\n", body.trim_matches('\n'))).as_bytes().to_owned();
        Write { kind, thread, path, bytes, replaces: None }
    };
    for update in &proposal.updates {
        let slug = &update.thread;
        let title = dated(&update.episode.title, date);
        if !workspace.has_thread(slug) {
            return Err(Error::new(ErrorCode::NotFound, format!("the thread `{slug}` is gone"))
                .with_hint("put its folder back, or end the session with `wb-thread drop`"));
        }
        let file = format!("{date}-{slug}-{session}.md");
        let path = workspace.thread_dir(slug).join("episodes").join(&file);
        writes.push(page(ChangeKind::Episode, Some(slug.clone()), path, &title, &update.episode.body));
        writes.push(revised_brief(workspace, session, update, &title, &file)?);
    }
    for finding in &proposal.inbox {
        let stem = format!("{date}-{}", file_stem(&purged.masked(&finding.title)));
        let names = (1..).map(|n| if n == 1 { format!("{stem}.md") } else { format!("{stem}-{n}.md") });
        let is_free = |path: &PathBuf| !path.exists() && writes.iter().all(|write| write.path != *path);
        let path = names.map(|name| workspace.work().join("inbox").join(name)).find(is_free).unwrap_or_default();
        writes.push(page(ChangeKind::Inbox, None, path, &finding.title, &finding.body));
    }
    match writes.iter().find(|write| write.bytes.len() as u64 > PROSE_LIMIT) {
        Some(write) => Err(Error::new(ErrorCode::TooLarge, "it would be over the limit of 4 MiB")
            .within(write.path.display())
            .with_hint("shorten it")),
        None => Ok(writes),
    }
}

fn revised_brief(
    workspace: &Workspace,
    session: &SessionName,
    update: &Update,
    title: &str,
    episode: &str,
) -> Result<Write> {
    let thread = workspace.read_thread(&update.thread);
    let path = thread.brief_file();
    let bytes = read::if_exists(read::bytes(&path, PROSE_LIMIT))?;
    let present =
        bytes.clone().map(text::decode).transpose().map_err(|cause| Error::from(cause).within(path.display()))?;
    let fingerprint = present.as_deref().map(Fingerprint::of_text);
    let prose = match &update.revision {
        Some(Revision { text, base }) if *base == fingerprint || present.as_ref() == Some(text) => text.clone(),
        Some(_) => {
            let base = fingerprint.map_or("none".to_owned(), |fingerprint| fingerprint.short());
            return Err(conflict(&path).with_hint(format!("work that edit into your text, then add `--base {base}`")));
        }
        None => present.unwrap_or_else(|| thread.first_brief()),
    };
    // A person or an agent may have written a purged secret into the brief since the purge.
    let revised = purged::list()?.masked(&markdown::with_episode(&prose, title, episode)).into_owned();
    let copy = thread
        .dir
        .join(format!("briefs/{:04}-before-{session}.md", next_number(&workspace.pages(&thread.slug, "briefs"))));
    Ok(Write {
        kind: ChangeKind::Brief,
        thread: Some(thread.slug),
        path,
        bytes: saved_like(bytes.as_deref().unwrap_or_default(), &revised),
        replaces: bytes.map(|bytes| Earlier { bytes, copy }),
    })
}

pub(super) fn conflict(path: &std::path::Path) -> Error {
    Error::refused(
        ErrorCode::BriefConflict,
        format!("{} was changed meanwhile, so nothing was written", path.display()),
    )
    .with_hint("run the command again")
}

/// Earlier briefs are numbered, so that their order does not hang on a clock.
fn next_number(copies: &[PathBuf]) -> u32 {
    let number = |path: &PathBuf| path.file_name()?.to_str()?.split('-').next()?.parse::<u32>().ok();
    copies.iter().filter_map(number).max().unwrap_or(0).saturating_add(1)
}

/// Keeps a file's CRLF and BOM. UTF-16 becomes UTF-8, which is all that HaL reads.
fn saved_like(original: &[u8], text: &str) -> Vec<u8> {
    let bom = if original.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let ending = if original.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    format!("{bom}{}", text.replace('\n', ending)).into_bytes()
}

fn dated(title: &str, today: jiff::civil::Date) -> String {
    match title.split_once(": ") {
        Some((start, _)) if start.parse::<jiff::civil::Date>().is_ok() => title.to_owned(),
        _ => format!("{today}: {title}"),
    }
}

fn file_stem(title: &str) -> String {
    let lower = text::head(title, 50).to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "finding".to_owned() } else { words.join("-") }
}
