//! The pieces of a working set, gathered from the files as they are now.

use std::collections::BTreeMap;
use std::path::Path;

use wb_core::{Fingerprint, Observed, text};
use wb_source::secrets;
use wb_store::read;

use crate::settings::Settings;
use crate::thread::PROSE_LIMIT;
use crate::{Slug, Workspace};

wb_core::string_enum! {
    pub enum ContextKind {
        /// What THREAD.yaml says.
        Goal = "goal",
        Brief = "brief",
        /// The workspace's system/MEMORY.md.
        Memory = "memory",
        /// A fact pinned with `wb-memory pin`.
        Fact = "fact",
        /// The title of a recent episode.
        Episode = "episode",
        /// The text of a thread's newest episode.
        LatestEpisode = "latest-episode",
        /// What happened in a session that is still open.
        Digest = "digest",
    }
}

impl ContextKind {
    /// A page can be cut short. The rest are items of a list, which go in whole or not at all.
    pub(super) fn is_page(self) -> bool {
        matches!(self, Self::Goal | Self::Brief | Self::Memory | Self::LatestEpisode | Self::Digest)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub id: String,
    pub kind: ContextKind,
    pub thread: Option<Slug>,
    pub title: String,
    /// What stands above it in the injection. Items of one list share theirs.
    pub heading: String,
    pub text: String,
    pub truncated: bool,
    pub observed: Observed,
}

impl Part {
    /// The part as a model may see it.
    pub fn masked(&self) -> Self {
        let text = secrets::mask(&self.text).into_owned();
        let title = match self.kind {
            // A model is shown no ids, so a fact that is withdrawn must be named by its words.
            ContextKind::Fact => {
                let statement = text.lines().next().unwrap_or_default();
                format!("Pinned fact: {}", text::summary(statement, 60))
            }
            _ => self.title.clone(),
        };
        Self { text, title, ..self.clone() }
    }
}

/// Everything that could go into a working set, most needed first.
#[derive(Debug)]
pub(crate) struct Sources {
    pub parts: Vec<Part>,
    pub briefs: BTreeMap<Slug, Option<Fingerprint>>,
}

impl Sources {
    /// Reads a few small files and counts no tokens, because a hook does this for every prompt.
    ///
    /// `dir` is where the agent works, if that is known.
    pub fn gather(workspace: &Workspace, scope: &[Slug], dir: Option<&Path>, settings: Settings) -> Self {
        let now = wb_store::now();
        let observe = |path: &Path| Observed::file(workspace.source_ref(path), now);
        let page = |kind, thread: Option<&Slug>, title: String, path: &Path, text, whole| Part {
            id: thread.map_or_else(|| format!("{kind}"), |slug| format!("{kind}:{slug}")),
            kind,
            thread: thread.cloned(),
            heading: format!("{title} ({}):", path.display()),
            title,
            text,
            truncated: false,
            observed: observe(path).with_fingerprint(whole),
        };

        let mut parts = Vec::new();
        let mut briefs = BTreeMap::new();
        for slug in scope {
            let thread = workspace.read_thread(slug);
            if !workspace.has_thread(slug) {
                workspace.report(wb_core::ProblemKind::Missing, &thread.dir, "this mounted thread is gone");
            }
            if let Some(whole) = thread.fingerprint {
                let title = format!("Goal of {slug}");
                let file = thread.definition_file();
                parts.push(page(ContextKind::Goal, Some(slug), title, &file, thread.charter(), whole));
            }
            let file = thread.brief_file();
            let whole = thread.brief_fingerprint();
            briefs.insert(slug.clone(), whole);
            if let Some((brief, whole)) = thread.brief.zip(whole) {
                parts.push(page(ContextKind::Brief, Some(slug), format!("Brief of {slug}"), &file, brief, whole));
            }
        }

        let file = workspace.root().join("system/MEMORY.md");
        if let Some(memory) = workspace.or_report(&file, read::text_if_exists(&file, PROSE_LIMIT)) {
            let whole = Fingerprint::of_text(&memory);
            parts.push(page(ContextKind::Memory, None, "Memory".to_owned(), &file, memory, whole));
        }
        parts.extend(pinned_facts(workspace, scope, dir));
        let mut latest_episodes = Vec::new();
        for slug in scope {
            let folder = workspace.thread_dir(slug).join("episodes");
            let episodes = workspace.episodes(slug, settings.recent_episodes);
            // An episode that is only a title is in the list already.
            if let Some(latest) = episodes.first().filter(|latest| latest.text.trim().contains('\n')) {
                let title = format!("Latest episode of {slug}");
                let whole = Fingerprint::of_text(&latest.text);
                let text = latest.text.clone();
                latest_episodes.push(page(ContextKind::LatestEpisode, Some(slug), title, &latest.path, text, whole));
            }
            for episode in episodes {
                let name = episode.path.file_name().unwrap_or_default().display();
                let (number, line) = episode.heading;
                let source = workspace.source_ref(&episode.path).with_fragment(format_args!("L{number}"));
                parts.push(Part {
                    id: format!("episode:{slug}/{name}"),
                    kind: ContextKind::Episode,
                    thread: Some(slug.clone()),
                    title: format!("Episode of {slug}"),
                    heading: format!("Recent episodes of {slug} (in {}):", folder.display()),
                    text: format!("{} ({name})", episode.title),
                    truncated: false,
                    observed: Observed::file(source, now).of_text(&line),
                });
            }
        }
        parts.append(&mut latest_episodes);
        parts.retain(|part| !part.text.trim().is_empty());
        Self { parts, briefs }
    }
}

fn pinned_facts(workspace: &Workspace, scope: &[Slug], dir: Option<&Path>) -> impl Iterator<Item = Part> {
    let slugs: Vec<String> = scope.iter().map(Slug::to_string).collect();
    let facts = workspace.or_report(&workspace.places.state, wb_memory::pinned(&workspace.places, &slugs, dir));
    facts.into_iter().map(|fact| Part {
        id: format!("fact:{}", fact.id),
        kind: ContextKind::Fact,
        thread: None,
        title: fact.title,
        heading: "Pinned facts:".to_owned(),
        text: fact.text,
        truncated: false,
        observed: fact.observed,
    })
}
