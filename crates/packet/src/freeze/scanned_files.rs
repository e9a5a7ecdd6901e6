//! Lines from inside a private key, or a value whose name is on the line above, look harmless. Only the file round
//! them shows what they are.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use wb_core::{RecordPath, Scheme, SourceRef};
use wb_source::secrets::{self, Finding};
use wb_source::{Body, git};

use crate::Item;
use crate::sources::Tree;

/// A whole file, and its root where that is not the packet's.
type FileKey = (SourceRef, Option<RecordPath>);

/// The files that lines are cited from, each scanned once.
pub struct ScannedFiles<'a> {
    tree: &'a Tree<'a>,
    files: BTreeMap<FileKey, ScannedFile>,
}

struct ScannedFile {
    text: String,
    /// Where every [`STRIDE`]th line starts. A table of all would be larger than a file of short lines.
    signposts: Vec<usize>,
    findings: Vec<Finding>,
}

const STRIDE: usize = 256;

impl ScannedFile {
    fn new(text: String) -> Self {
        let signposts = line_starts(&text).step_by(STRIDE).collect();
        Self { findings: secrets::find_all(&text), signposts, text }
    }

    /// `index` counts from 0.
    fn start_of_line(&self, index: usize) -> Option<usize> {
        let signpost = *self.signposts.get(index / STRIDE)?;
        Some(signpost + line_starts(&self.text[signpost..]).nth(index % STRIDE)?)
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1))
}

impl<'a> ScannedFiles<'a> {
    pub fn new<'i>(tree: &'a Tree<'a>, items: impl Iterator<Item = &'i Item>) -> Self {
        let scan = |key: FileKey| {
            let text = read(tree, &key.0, key.1.as_ref())?;
            Some((key, ScannedFile::new(text)))
        };
        let cited: BTreeSet<_> = items.filter_map(file_of).collect();
        Self { tree, files: cited.into_par_iter().filter_map(scan).collect() }
    }

    /// The secrets in an item's text.
    pub fn findings(&self, item: &Item, text: &str) -> Vec<Finding> {
        self.in_cited_lines(item, text).unwrap_or_else(|| {
            let mut findings = secrets::find_all(text);
            self.confirm_keys_in_diff(item, text, &mut findings);
            findings
        })
    }

    fn in_cited_lines(&self, item: &Item, text: &str) -> Option<Vec<Finding>> {
        let file = self.files.get(&file_of(item)?)?;
        let first = item.source_ref.lines().ok()??.first();
        let in_place = file.start_of_line(first - 1).filter(|start| file.text[*start..].starts_with(text));
        let start = in_place.or_else(|| file.text.find(text))?;
        Some(secrets::findings_within(&file.text, &file.findings, start..start + text.len()))
    }

    fn confirm_keys_in_diff(&self, item: &Item, text: &str, findings: &mut [Finding]) {
        // The parts follow each other up to the text's end.
        let mut end = text.len();
        for (name, part) in git::split_by_file(text).into_iter().rev() {
            let read_file = || read(self.tree, &SourceRef::new(Scheme::File, name), item.root.as_ref());
            secrets::confirm_keys(findings, end - part.len()..end, read_file);
            end -= part.len();
        }
    }
}

fn file_of(item: &Item) -> Option<FileKey> {
    let source = &item.source_ref;
    let has_lines = item.has_body() && source.scheme() == Some(Scheme::File) && source.fragment().is_some();
    has_lines.then(|| (source.without_fragment(), item.root.clone()))
}

fn read(tree: &Tree, file: &SourceRef, root: Option<&RecordPath>) -> Option<String> {
    match tree.resolver_for(root).ok()?.read(file).ok()?.body {
        Body::Text(text) => Some(text),
        Body::Opaque { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_is_found_from_a_table_of_few() {
        let file = ScannedFile::new("ab\n".repeat(1000));
        assert_eq!(file.signposts.len(), 4);
        let starts = [0, 255, 256, 999, 1001].map(|index| file.start_of_line(index));
        assert_eq!(starts, [Some(0), Some(765), Some(768), Some(2997), None]);
    }
}
