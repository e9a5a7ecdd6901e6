//! Edits to JSON text that leave every other byte alone: order, spacing, comments, escapes and the spelling of numbers.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;
use std::ops::Range;

use json_comments::CommentSettings;
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use wb_core::{Error, ErrorCode, Result};
use wb_harness::installation::Syntax;

/// One step of the way to a value.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A JSON object, as its file spells it.
#[derive(Debug)]
pub struct JsonText {
    /// As it will be saved.
    saved: String,
    /// The same with spaces in place of any comments, so that an offset in one holds in the other.
    text: String,
    /// One level of indentation. `None` if the document is on one line.
    indent: Option<String>,
    /// The containers that stay even when they become empty, by their dotted paths.
    kept: BTreeSet<String>,
}

/// A member of an object or an element of an array.
struct Child {
    key: Option<String>,
    /// Where its key starts, or else its value.
    start: usize,
    value: Range<usize>,
}

impl JsonText {
    /// A text that is blank, or has only comments, is an empty object.
    pub fn parse(syntax: Syntax, saved: &str) -> Result<Self> {
        let mut saved = if saved.trim().is_empty() { String::new() } else { saved.to_owned() };
        let mut text = if syntax == Syntax::JsonWithComments { blank_comments(&saved)? } else { saved.clone() };
        if text.trim().is_empty() {
            let object = if saved.is_empty() || saved.ends_with('\n') { "{}\n" } else { "\n{}\n" };
            saved += object;
            text += object;
        }
        let root: &RawValue =
            serde_json::from_str(&text).map_err(|error| malformed(format!("it is not JSON: {error}")))?;
        if !root.get().starts_with('{') {
            return Err(malformed("it is not a JSON object".to_owned()));
        }
        let mut document = Self { saved, text, indent: Some("  ".to_owned()), kept: BTreeSet::new() };
        if let Some(first) = document.children(&document.root()).first() {
            document.indent = document.indent_before(first.start).map(str::to_owned);
        }
        Ok(document)
    }

    pub fn keep(&mut self, containers: &BTreeSet<String>) {
        self.kept.clone_from(containers);
    }

    /// The dotted paths of the empty objects and lists in the top two levels, which is as deep as [`Self::remove`]
    /// may find one of the user's.
    pub fn empty_containers(&self) -> BTreeSet<String> {
        let is_empty = |child: &Child| {
            let text = &self.text[child.value.clone()];
            text.starts_with(['{', '[']) && text[1..text.len() - 1].trim().is_empty()
        };
        let mut found = BTreeSet::new();
        for outer in self.children(&self.root()) {
            let name = outer.key.as_deref().unwrap_or_default();
            found.extend(is_empty(&outer).then(|| name.to_owned()));
            let inner = self.children(&outer.value).into_iter().filter(is_empty);
            found.extend(inner.filter_map(|inner| Some(format!("{name}.{}", inner.key?))));
        }
        found
    }

    pub fn into_text(self) -> String {
        self.saved
    }

    /// `None` if nothing is there, or something of another type.
    pub fn get<T: DeserializeOwned>(&self, path: &[Step]) -> Option<T> {
        serde_json::from_str(&self.text[self.find(path)?]).ok()
    }

    pub fn contains(&self, path: &[Step]) -> bool {
        self.find(path).is_some()
    }

    /// How many members or elements are there.
    pub fn count(&self, path: &[Step]) -> usize {
        self.find(path).map_or(0, |span| self.children(&span).len())
    }

    pub fn keys(&self, path: &[Step]) -> Vec<String> {
        self.find(path).iter().flat_map(|span| self.children(span)).filter_map(|child| child.key).collect()
    }

    /// Replaces a value, or adds it last, with the containers that lead to it. An equal value keeps its spelling.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Result<()> {
        if let Some(span) = self.find(path) {
            if self.get::<Value>(path).as_ref() != Some(value) {
                let written = self.write(value, self.indent_of_line(span.start));
                self.replace(span, &written);
            }
            return Ok(());
        }
        let Some((last, way)) = path.split_last() else { return Ok(()) };
        let (empty, opening, kind) = match last {
            Step::Key(_) => (Value::Object(serde_json::Map::new()), '{', "an object"),
            Step::Index(_) => (Value::Array(Vec::new()), '[', "a list"),
        };
        if !self.contains(way) {
            self.set(way, &empty)?;
        }
        match self.find(way).filter(|span| self.text[span.start..].starts_with(opening)) {
            Some(container) => self.append(container, *last, value),
            None => return Err(malformed(format!("`{}` is not {kind}", dotted(way)))),
        }
        Ok(())
    }

    /// Takes a value out, and then each container that this leaves with neither values nor comments, unless it
    /// is to be kept.
    pub fn remove(&mut self, path: &[Step]) {
        self.remove_only(path);
        if let [way @ .., _] = path
            && !way.is_empty()
            && self.count(way) == 0
            && !self.kept.contains(&dotted(way))
            && self.find(way).is_some_and(|container| !self.has_comments(&container))
        {
            self.remove(way);
        }
    }

    /// The exact reverse of adding the value.
    pub fn remove_only(&mut self, path: &[Step]) {
        let Some((last, way)) = path.split_last() else { return };
        let Some(container) = self.find(way) else { return };
        let children = self.children(&container);
        let Some(index) = position(&children, *last) else { return };
        if self.has_comments(&container) {
            return self.remove_among_comments(&children, index);
        }
        let cut = match (index.checked_sub(1), children.get(index + 1)) {
            (Some(previous), _) => children[previous].value.end..children[index].value.end,
            (None, Some(next)) => children[index].start..next.start,
            (None, None) => container.start + 1..container.end - 1,
        };
        self.replace(cut, "");
    }

    /// Takes out one child and one comma, and leaves the comments round them.
    fn remove_among_comments(&mut self, children: &[Child], index: usize) {
        let child = &children[index];
        let is_last = index + 1 == children.len();
        if !is_last {
            self.remove_comma_after(child);
        }
        // The line break before the child may end a comment, so it can go only if another follows.
        let ends_line = self.saved[child.value.end..].starts_with('\n');
        let start = if ends_line { self.saved[..child.start].trim_end().len() } else { child.start };
        self.replace(start..child.value.end, "");
        if is_last && index > 0 {
            self.remove_comma_after(&children[index - 1]);
        }
    }

    fn remove_comma_after(&mut self, child: &Child) {
        if let Some(distance) = self.text[child.value.end..].find(',') {
            let comma = child.value.end + distance;
            self.replace(comma..comma + 1, "");
        }
    }

    fn append(&mut self, container: Range<usize>, step: Step, value: &Value) {
        let last = self.children(&container).pop();
        let outer = self.indent_of_line(container.start).to_owned();
        let inner = match &last {
            Some(last) => self.indent_before(last.start).map(str::to_owned),
            None => self.indent.as_ref().map(|unit| format!("{outer}{unit}")),
        };
        let key = match step {
            Step::Key(key) => format!("{}:{}", Value::from(key), if inner.is_some() { " " } else { "" }),
            Step::Index(_) => String::new(),
        };
        let (child, closing) = match &inner {
            Some(inner) => (format!("\n{inner}{key}{}", self.write(value, inner)), format!("\n{outer}")),
            None => (format!("{key}{value}"), String::new()),
        };
        let inside = container.start + 1..container.end - 1;
        let last_end = last.as_ref().map_or(inside.start, |last| last.value.end);
        if self.has_comments(&(last_end..inside.end)) {
            // The comments belong to what stands before them, and the last may run to the end of its line.
            let after_comments = self.saved[..inside.end].trim_end().len();
            self.insert(after_comments, &format!("\n{}", child.trim_start_matches('\n')));
        } else if last.is_some() {
            self.insert(last_end, &child);
        } else {
            self.replace(inside, &format!("{child}{closing}"));
        }
        if last.is_some() {
            self.insert(last_end, ",");
        }
    }

    fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    fn replace(&mut self, span: Range<usize>, text: &str) {
        self.saved.replace_range(span.clone(), text);
        self.text.replace_range(span, text);
    }

    fn has_comments(&self, span: &Range<usize>) -> bool {
        self.saved[span.clone()] != self.text[span.clone()]
    }

    fn write(&self, value: &Value, margin: &str) -> String {
        let Some(unit) = &self.indent else { return value.to_string() };
        let mut bytes = Vec::new();
        let formatter = serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes());
        match value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter)) {
            Ok(()) => String::from_utf8_lossy(&bytes).replace('\n', &format!("\n{margin}")),
            Err(_) => value.to_string(),
        }
    }

    fn root(&self) -> Range<usize> {
        self.text.len() - self.text.trim_start().len()..self.text.trim_end().len()
    }

    fn find(&self, path: &[Step]) -> Option<Range<usize>> {
        path.iter().try_fold(self.root(), |span, step| {
            let children = self.children(&span);
            position(&children, *step).map(|index| children[index].value.clone())
        })
    }

    fn children(&self, span: &Range<usize>) -> Vec<Child> {
        let mut parser = serde_json::Deserializer::from_str(&self.text[span.clone()]);
        parser.deserialize_any(Children { text: &self.text }).unwrap_or_default()
    }

    fn indent_of_line(&self, at: usize) -> &str {
        let line = &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The indentation before `at`, if it is the first thing on its line.
    fn indent_before(&self, at: usize) -> Option<&str> {
        Some(&self.text[self.text[..at].rfind('\n')? + 1..at]).filter(|before| before.trim().is_empty())
    }
}

/// Puts a space for each byte of a comment.
fn blank_comments(text: &str) -> Result<String> {
    let mut blanked = String::new();
    match CommentSettings::c_style().strip_comments(text.as_bytes()).read_to_string(&mut blanked) {
        Ok(_) => Ok(blanked),
        Err(_) => Err(malformed("it is not JSON: a string or a comment is not closed".to_owned())),
    }
}

/// Of a repeated key the last counts, as it does for the harnesses.
fn position(children: &[Child], step: Step) -> Option<usize> {
    match step {
        Step::Key(key) => children.iter().rposition(|child| child.key.as_deref() == Some(key)),
        Step::Index(index) => children.get(index).filter(|child| child.key.is_none()).map(|_| index),
    }
}

fn dotted(path: &[Step]) -> String {
    let name = |step: &Step| match step {
        Step::Key(key) => (*key).to_owned(),
        Step::Index(index) => index.to_string(),
    };
    path.iter().map(name).collect::<Vec<_>>().join(".")
}

pub fn malformed(cause: String) -> Error {
    Error::new(ErrorCode::BadSettings, cause).with_hint("correct the file, then run `wb setup` again")
}

/// Finds a container's children, by where the parser's borrowed slices lie in the text.
struct Children<'a> {
    text: &'a str,
}

impl Children<'_> {
    fn span(&self, raw: &RawValue) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + raw.get().len()
    }
}

impl<'a> Visitor<'a> for Children<'a> {
    type Value = Vec<Child>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let name = serde_json::from_str(key.get()).unwrap_or_default();
            children.push(Child { key: Some(name), start: self.span(key).start, value: self.span(value) });
        }
        Ok(children)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some(value) = elements.next_element::<&RawValue>()? {
            children.push(Child { key: None, start: self.span(value).start, value: self.span(value) });
        }
        Ok(children)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Step::{Index, Key};
    use super::*;

    #[test]
    fn adding_and_removing_gives_the_same_bytes_back() {
        let path = [Key("hooks"), Key("Stop"), Index(0)];
        for original in [
            "{}",
            r#"{"n":1.50e3,"cut":"\ud83d","big":123456789012345678901234567890}"#,
            "\n{\n\t\"z\" : [1,2],\n\t\"hooks\": { \"Other\": [] }\n}\n\n",
        ] {
            let mut document = JsonText::parse(Syntax::Json, original).unwrap();
            document.set(&path, &json!({ "a": ["b"] })).unwrap();
            assert_eq!(document.get(&path), Some(json!({ "a": ["b"] })));
            document.remove(&path);
            assert_eq!(document.into_text(), original);
        }
    }

    #[test]
    fn comments_outlast_adding_and_removing() {
        let paths = [[Key("hooks"), Key("Stop")], [Key("servers"), Key("wb")]];
        for original in [
            "{\n  \"a\": 1 // é, \"why\"\n}\n// end",
            "/* a */ {\n  // b\n  \"url\": \"http://x\", /* c */\n  \"servers\": {\n    // \"old\": {}\n  }\n}",
            "{\"a\":1 // one line\n}",
        ] {
            let mut document = JsonText::parse(Syntax::JsonWithComments, original).unwrap();
            paths.iter().for_each(|path| document.set(path, &json!([1])).unwrap());
            let mut document = JsonText::parse(Syntax::JsonWithComments, &document.into_text()).unwrap();
            for path in &paths {
                assert_eq!(document.get(path), Some(json!([1])));
                document.remove(path);
            }
            assert_eq!(document.into_text(), original);
        }
    }

    #[test]
    fn a_file_of_comments_is_an_empty_object() {
        for comments in ["// mine", "/* mine */\n"] {
            let mut document = JsonText::parse(Syntax::JsonWithComments, comments).unwrap();
            document.set(&[Key("a")], &json!(1)).unwrap();
            assert_eq!(document.into_text(), format!("{}\n{{\n  \"a\": 1\n}}\n", comments.trim_end()));
        }
    }

    #[test]
    fn new_values_follow_the_indentation() {
        let mut document = JsonText::parse(Syntax::Json, "{\n    \"a\": 1\n}").unwrap();
        document.set(&[Key("b"), Key("c")], &json!([2])).unwrap();
        let expected = "{\n    \"a\": 1,\n    \"b\": {\n        \"c\": [\n            2\n        ]\n    }\n}";
        assert_eq!(document.into_text(), expected);
    }

    #[test]
    fn a_value_of_another_shape_is_never_overwritten_on_the_way() {
        let mut document = JsonText::parse(Syntax::Json, r#"{"hooks":"none"}"#).unwrap();
        let error = document.set(&[Key("hooks"), Key("Stop")], &json!([])).unwrap_err();
        assert_eq!(error.message, "`hooks` is not an object");
    }
}
