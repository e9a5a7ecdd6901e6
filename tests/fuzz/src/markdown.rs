//! Files that people and other programs write: briefs, memory files and Histories, and the YAML beside them.

use serde_json::Value;
use wb_core::{Observed, Partial, text};
use wb_record::Library;
use wb_source::overlay::{self, Overlay};
use wb_source::{Project, Resolver};
use wb_thread::fuzzing::{escape, fenced, titles, with_episode, with_note};
use wb_thread::{NewThread, Workspace};

use crate::scratch::Scratch;
use crate::{fixtures, pick, picking, text_of};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum File {
    Brief,
    Definition,
    /// The name and goal that `wb-thread new` writes into both of those.
    Goal,
    History,
    Overlay(&'static str),
}

const FILES: &[File] = &[
    File::Brief,
    File::Definition,
    File::Goal,
    File::History,
    File::Overlay("INBOX.md"),
    File::Overlay("memory/MEMORY.md"),
    File::Overlay("harness/manifest.yaml"),
    File::Overlay("profiles/machines/instances/dock-laptop-dialogues.yaml"),
    File::Overlay("projects/instances/tidepool.adapter.yaml"),
];

pub fn check(input: &[u8]) {
    let Some((file, bytes)) = pick(FILES, input) else { return };
    let text = text_of(bytes);
    match file {
        File::Brief => {
            brief(&text);
            thread_file("BRIEF.md", bytes);
        }
        File::Definition => thread_file("THREAD.yaml", bytes),
        File::Goal => goal(&text),
        File::History => history(&text),
        File::Overlay(name) => overlay_file(name, bytes),
    }
}

fn brief(brief: &str) {
    let headings = |text: &str| titles(text).map(|(_, _, title)| title.to_owned()).collect::<Vec<_>>();
    assert!(titles(brief).all(|(number, line, _)| brief.split('\n').nth(number - 1) == Some(line)));
    assert_eq!(headings(&format!("{}# After", fenced(brief))), ["After"], "text left its fence");
    let escaped = escape(brief);
    assert!(!escaped.contains('\n') && escape(&escaped) == escaped);

    let listed = with_episode(brief, brief, "a (1).md");
    assert_eq!(with_episode(&listed, brief, "a (1).md"), listed);
    for longer in [listed, with_note(brief, "A note.")] {
        let mut lines = longer.split('\n');
        assert!(brief.split_terminator('\n').all(|kept| lines.any(|line| line == kept)), "a line was lost");
        assert_eq!(headings(&longer), headings(brief));
    }
}

/// Whatever one file holds, its thread and the next are listed, and get a context within the budget.
fn thread_file(name: &str, bytes: &[u8]) {
    let scratch = Scratch::new();
    let folder = scratch.places.threads.join("work/threads");
    scratch.write(folder.join("a").join(name), bytes);
    scratch.write(folder.join("b/THREAD.yaml"), "goal: Intact\n");
    let Partial { value: threads, warnings: problems } = wb_thread::list(&scratch.places).unwrap();
    assert_eq!(threads.len(), 2);
    assert!(threads.iter().any(|thread| thread.id.as_str() == "b" && thread.goal == "Intact"));
    assert!(problems.len() <= 1);
    let context =
        wb_thread::context(&scratch.places, &scratch.config(), &scratch.places.home, "a", Some(400)).unwrap().value;
    assert!(context.items.iter().map(|item| item.tokens).sum::<usize>() <= 400);
}

fn goal(text: &str) {
    let scratch = Scratch::new();
    let (name, goal) = text.split_once('\n').unwrap_or(("Tides", text));
    let new = NewThread { name: name.to_owned(), goal: goal.to_owned(), scope: None, related_threads: Vec::new() };
    if Workspace::open(&scratch.places).create_thread(&"a".parse().unwrap(), &new).is_err() {
        return assert_eq!(goal.trim(), "");
    }
    let Partial { value: threads, warnings: problems } = wb_thread::list(&scratch.places).unwrap();
    assert_eq!((threads[0].goal.as_str(), problems), (goal.trim(), Vec::new()));
    assert!(name.trim().is_empty() || threads[0].name == name.trim(), "{:?}", threads[0].name);
}

fn history(text: &str) {
    let scratch = Scratch::new();
    let read = |content: &str| {
        scratch.write(".memmy/computer-history/histories/h.md", content);
        Library::new(&scratch.places).recording("memmy:h").unwrap()
    };
    let recording = read(text);
    assert!(!recording.title.is_empty() && recording.text == text::normalise(text));
    assert!(recording.observed.vouches_for(text));
    if !text.is_empty() {
        assert_eq!(read(&format!("---\ntitle: {}\n---\ntitle: body", Value::from(text))).title, text);
    }
}

/// Every fact can be checked again by its sourceRef, and a neighbouring file is read as if nothing were wrong.
fn overlay_file(name: &str, bytes: &[u8]) {
    let scratch = Scratch::new();
    scratch.write(format!("overlay/{name}"), bytes);
    scratch.write("overlay/projects/instances/lantern.adapter.yaml", "project_id: lantern\n");
    scratch.write(&scratch.places.config_file, "[observe]\noverlay = \"~/overlay\"\n");
    let (places, config) = (&scratch.places, scratch.config());
    let overlay = Overlay::load(places, overlay::discover(places, &config).unwrap().unwrap());
    assert!(overlay.projects.iter().any(|project| project.id() == "lantern"));

    let mut claims: Vec<&Observed> = Vec::new();
    claims.extend(overlay.inbox.iter().map(|fact| &fact.observed));
    claims.extend(overlay.memory.iter().map(|fact| &fact.observed));
    claims.extend(overlay.dialogues.iter().map(|fact| &fact.observed));
    claims.extend(overlay.harnesses.iter().map(|fact| &fact.observed));
    for adapter in &overlay.projects {
        claims.push(&adapter.project.observed);
        claims.extend(adapter.gates.iter().map(|fact| &fact.observed));
    }
    let resolver = Resolver::new(places, &config, Project::at(&places.home));
    for claim in claims.iter().filter(|claim| claim.source_ref.path_text() == name).take(12) {
        assert_eq!(resolver.check_observed(claim), None);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        input(File::Brief, "# One\n**Status:** Active\n```sh\n# no\n```\n## Goal\nShip\n## Recent Episodes:\n- x\n"),
        input(
            File::Definition,
            "name: &n 1.10\ngoal: [*n, {a: b}]\npinned: yes\nscope: |\n  one\nrelated_threads: [b]",
        ),
        input(File::Goal, "No: 潮\nFix: the #race\n  - 'twice'"),
        input(File::History, "---\ntitle: Mail: a reply\nstatus: interrupted\n---\n# Mail\n"),
    ];
    for path in fixtures::files_below(&fixtures::path("thread")) {
        let named = [("BRIEF.md", File::Brief), ("THREAD.yaml", File::Definition)].into_iter();
        seeds.extend(
            named.filter(|(name, _)| path.ends_with(name)).map(|(_, file)| input(file, fs_err::read(&path).unwrap())),
        );
    }
    for file in FILES {
        if let File::Overlay(name) = file {
            seeds.push(input(*file, fixtures::read(&format!("observe/overlay/{name}"))));
        }
    }
    seeds
}

pub(crate) fn input(file: File, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    picking(FILES, file, bytes)
}
