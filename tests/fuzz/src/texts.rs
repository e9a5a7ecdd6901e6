//! The smaller readers of text: Markdown for a page, diffs, notebooks, settings, and the places of lines in a file.

use serde_json::json;
use wb_core::{Scheme, SourceRef};
use wb_harness::installation::Syntax;
use wb_source::{Project, Resolver, Wanted, git};
use wb_suite::fuzzing::{JsonText, Step};

use crate::scratch::Scratch;
use crate::{pick, picking, text_of};

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Page,
    Diff,
    Notebook,
    Settings,
    Range,
}

const READERS: &[Reader] = &[Reader::Page, Reader::Diff, Reader::Notebook, Reader::Settings, Reader::Range];

pub fn check(input: &[u8]) {
    let Some((reader, bytes)) = pick(READERS, input) else { return };
    let text = text_of(bytes);
    match reader {
        Reader::Page => page(&text),
        Reader::Diff => diff(&text),
        Reader::Notebook => notebook(&text),
        Reader::Settings => settings(&text),
        Reader::Range => range(&text),
    }
}

fn page(markdown: &str) {
    let html = wb_cli::markup::to_html(markdown).to_lowercase();
    for live in ["<script", "<img", "<iframe", "<style", "<a href=\"javascript"] {
        assert!(!html.contains(live), "{html}");
    }
}

fn diff(text: &str) {
    let patch = git::Patch::parse(text.to_owned());
    assert!(patch.insertions + patch.deletions + patch.files.len() <= text.lines().count());
    let parts: String = git::split_by_file(text).into_iter().map(|(_, part)| part).collect();
    assert!(text.ends_with(&parts), "a part of the diff belongs to no file");
}

fn notebook(text: &str) {
    let Some(stripped) = wb_packet::fuzzing::without_images(&SourceRef::new(Scheme::File, "a.ipynb"), text) else {
        return;
    };
    assert_eq!(
        stripped.text.matches("[image left out: ").count(),
        stripped.images + text.matches("[image left out: ").count()
    );
    let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    assert!(is_json(&stripped.text) || !is_json(text), "{}", stripped.text);
}

/// Adding an entry and removing it again leaves what the file meant, and its comments.
fn settings(text: &str) {
    let parse = |text: &str| JsonText::parse(Syntax::JsonWithComments, text);
    let Ok(mut document) = parse(text) else { return };
    let path = [Step::Key("hooks"), Step::Key("wb's own")];
    let before = document.get::<serde_json::Value>(&[]);
    let empty = document.empty_containers();
    if document.contains(&path) || document.set(&path, &json!([1])).is_err() {
        return;
    }
    let mut document = parse(&document.into_text()).unwrap();
    assert_eq!(document.get(&path), Some(json!([1])));
    document.keep(&empty);
    document.remove(&path);
    let after = document.into_text();
    assert_eq!(parse(&after).unwrap().get(&[]), before, "{after}");
    assert_eq!(after.matches("//").count(), text.matches("//").count(), "{after}");
}

/// The file before and after, with a form feed between. Its second and third lines are cited.
fn range(text: &str) {
    let (before, after) = text.split_once('\x0c').unwrap_or((text, text));
    let scratch = Scratch::new();
    let config = scratch.config();
    let resolver = || Resolver::new(&scratch.places, &config, Project::at(&scratch.path("project")));
    if before.lines().count() < 2 {
        return;
    }
    scratch.write("project/a.rs", before);
    let cited = resolver().read(&"file:a.rs#L2-3".parse().unwrap()).unwrap();
    let observed = cited.observed(wb_core::Time::EPOCH);
    assert_eq!(resolver().check_observed(&observed), None);

    scratch.write("project/a.rs", after);
    if resolver().check_observed(&observed).is_none() {
        let lines = cited.text().unwrap();
        assert!(
            wb_core::text::normalise(after).contains(lines.trim_end_matches('\n')),
            "lines that are gone are CURRENT"
        );
        assert_eq!(resolver().read_wanted(&Wanted::of_observed(&observed)).unwrap().fingerprint, cited.fingerprint);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let cell = json!({ "source": ["![a](data:image/png;base64,iVBORw0K)"], "outputs": [{ "data": { "image/png": ["iVBO\n", "Rw0K"] } }] });
    let diff = "diff --git a/a b \"b/\\346\\275\\256\"\nrename to \"\\346\\275\\256\"\n--- a/a b\n+++ \"b/\\346\\275\\256\"\n\
        @@ -1,2 +1 @@\n--- a\n+b\ndiff --git a/c b/c\nBinary files differ\n";
    let seeds = [
        (
            Reader::Page,
            "# A\n<script>x</script> [a](javascript:x) ![b](http://c \"d\")\n\n| a |\n|--|\n| <img> |\n```x\"\ny\n```",
        ),
        (Reader::Diff, diff),
        (Reader::Notebook, &format!("{:#}", json!({ "cells": [cell] }))),
        (Reader::Settings, "// mine\n{\n  \"hooks\": { \"Stop\": [] /* a */ },\n  \"url\": \"http://x\" // b\n}\n"),
        (Reader::Settings, "{\"hooks\":{},\"a\":[1.50,{}]}"),
        (Reader::Settings, "/* only this */"),
        (
            Reader::Range,
            "fn a() {\n  x();\n  y();\n}\nfn b() {\n  x();\n  y();\n}\n\x0cuse c;\nfn a() {\n  x();\n  y();\n}\n",
        ),
    ];
    seeds.map(|(reader, text)| picking(READERS, reader, text)).into()
}
