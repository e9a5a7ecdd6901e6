//! A thread's folder: THREAD.yaml, which people write, BRIEF.md and the episodes.

mod definition;
pub(crate) mod markdown;

use std::path::PathBuf;

use wb_core::{Error, ErrorCode, Fingerprint, ProblemKind, Result};
use wb_source::secrets;
use wb_source::threads;
use wb_store::{atomic, read};

use self::definition::Definition;
use crate::{Slug, Workspace};

const DEFINITION_LIMIT: u64 = 1 << 20;

/// For a brief, an episode or MEMORY.md.
pub(crate) const PROSE_LIMIT: u64 = 4 << 20;

/// A thread as its files are now.
#[derive(Clone, Debug)]
pub(crate) struct Thread {
    pub slug: Slug,
    pub dir: PathBuf,
    pub definition: Definition,
    /// Of THREAD.yaml, if there is one.
    pub fingerprint: Option<Fingerprint>,
    pub brief: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Episode {
    pub path: PathBuf,
    pub title: String,
    pub text: String,
    /// The line that holds the title, and its number.
    pub heading: (usize, String),
}

/// What `new` writes into THREAD.yaml.
#[derive(Clone, Debug, serde::Serialize)]
pub struct NewThread {
    pub name: String,
    pub goal: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related_threads: Vec<Slug>,
}

impl Thread {
    pub fn definition_file(&self) -> PathBuf {
        self.dir.join("THREAD.yaml")
    }

    pub fn brief_file(&self) -> PathBuf {
        self.dir.join("BRIEF.md")
    }

    pub fn brief_fingerprint(&self) -> Option<Fingerprint> {
        self.brief.as_deref().map(Fingerprint::of_text)
    }

    pub fn name(&self) -> &str {
        let from_brief = || markdown::titles(self.brief.as_deref()?).last().map(|(_, _, title)| title);
        self.definition.name.as_deref().or_else(from_brief).unwrap_or(self.slug.as_str())
    }

    pub fn status(&self) -> String {
        self.definition.status.as_deref().or_else(|| self.brief_field("Status")).unwrap_or("inactive").to_lowercase()
    }

    pub fn is_pinned(&self) -> bool {
        self.definition.pinned.unwrap_or_else(|| self.brief_field("Pinned").is_some_and(definition::means_yes))
    }

    pub fn goal(&self) -> &str {
        self.definition.goal.as_deref().or_else(|| markdown::goal(self.brief.as_deref()?)).unwrap_or_default()
    }

    fn brief_field(&self, name: &str) -> Option<&str> {
        markdown::field(self.brief.as_deref()?, name)
    }

    /// What THREAD.yaml says that a model should know, one labelled line for each thing.
    pub fn charter(&self) -> String {
        let Definition { scope, core_question, related, .. } = &self.definition;
        let related = crate::names::listed(related);
        let lines = [
            ("Name", self.name()),
            ("Goal", self.goal()),
            ("Scope", scope.as_deref().unwrap_or_default()),
            ("Core question", core_question.as_deref().unwrap_or_default()),
            ("Related threads", &related),
        ];
        lines
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(label, value)| format!("{label}: {value}\n"))
            .collect()
    }

    /// The brief of a thread that has none yet.
    pub fn first_brief(&self) -> String {
        let scope = self.definition.scope.as_ref().map(|scope| format!("\n## Scope\n{scope}\n")).unwrap_or_default();
        format!("# {}\nStatus: {}\n\n## Purpose\n{}\n{scope}", self.name(), self.status(), self.goal())
    }
}

impl Workspace {
    pub(crate) fn has_thread(&self, slug: &Slug) -> bool {
        threads::exists(&self.places, slug.as_str())
    }

    pub(crate) fn slugs(&self) -> Result<Vec<Slug>> {
        Ok(self.names("threads")?.into_iter().filter(|slug| self.has_thread(slug)).collect())
    }

    /// The thread with this slug, or with the only slug that starts so.
    pub fn find_thread(&self, wanted: &str) -> Result<Slug> {
        if let Some(slug) = wanted.parse().ok().filter(|slug| self.has_thread(slug)) {
            return Ok(slug);
        }
        threads::find(&self.places, wanted)?.parse()
    }

    /// A file that can't be read is reported, and left out.
    pub(crate) fn read_thread(&self, slug: &Slug) -> Thread {
        let (slug, dir) = (slug.clone(), self.thread_dir(slug));
        let mut thread = Thread { slug, dir, definition: Definition::default(), fingerprint: None, brief: None };
        let yaml = thread.definition_file();
        let brief = thread.brief_file();
        if let Some(text) = self.or_report(&yaml, read::text_if_exists(&yaml, DEFINITION_LIMIT)) {
            let (definition, flaw) = Definition::parse(&text);
            (thread.definition, thread.fingerprint) = (definition, Some(Fingerprint::of_text(&text)));
            if let Some(flaw) = flaw {
                let message = format!("it is not valid YAML, so it was read line by line ({flaw})");
                self.report(ProblemKind::Malformed, &yaml, message);
            }
        }
        thread.brief = self.or_report(&brief, read::text_if_exists(&brief, PROSE_LIMIT));
        thread
    }

    /// The Markdown files in one of a thread's folders, sorted by name.
    pub(crate) fn pages(&self, slug: &Slug, folder: &str) -> Vec<PathBuf> {
        let dir = self.thread_dir(slug).join(folder);
        let names = self.or_report(&dir, read::names_in(&dir));
        names.iter().filter(|name| name.ends_with(".md")).map(|name| dir.join(name)).collect()
    }

    /// The newest episodes, newest first. Their names start with the date.
    pub(crate) fn episodes(&self, slug: &Slug, count: usize) -> Vec<Episode> {
        let read_one = |path: PathBuf| {
            let text = self.or_report(&path, read::text_if_exists(&path, PROSE_LIMIT))?;
            let first_line = || text.lines().zip(1..).find(|(line, _)| !line.trim().is_empty());
            let (number, line, title) =
                markdown::titles(&text).next().or_else(|| first_line().map(|(line, number)| (number, line, line)))?;
            Some(Episode { path, title: secrets::summary(title, 200), heading: (number, line.to_owned()), text })
        };
        self.pages(slug, "episodes").into_iter().rev().filter_map(read_one).take(count).collect()
    }

    /// Writes a new thread's THREAD.yaml, which is never rewritten, and its first brief.
    pub fn create_thread(&self, slug: &Slug, new: &NewThread) -> Result<()> {
        if new.goal.trim().is_empty() {
            return Err(Error::new(ErrorCode::Usage, "the goal is empty").with_hint("say what can be finished"));
        }
        // Masked before it is YAML, in which a `*` must be quoted.
        let mut new = serde_json::to_value(new).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
        secrets::purged::list()?.mask_record(&mut new);
        let yaml = serde_saphyr::to_string(&new).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
        let dir = self.thread_dir(slug);
        if self.has_thread(slug)
            || !atomic::create(&dir.join("THREAD.yaml"), format!("status: active\n{yaml}").as_bytes())?
        {
            return Err(Error::refused(ErrorCode::ThreadExists, format!("the thread `{slug}` exists already"))
                .with_hint(format!("edit its files in {}, or choose another slug", dir.display())));
        }
        // The thread exists from here on, with or without a brief.
        let thread = self.read_thread(slug);
        let written = atomic::create(&thread.brief_file(), thread.first_brief().as_bytes());
        self.or_report(&thread.brief_file(), written.map_err(Error::from));
        Ok(())
    }
}
