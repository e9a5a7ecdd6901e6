//! The shapes of content that several harnesses share.

use std::borrow::Cow;

use wb_core::history::{Kind, Role};

use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::Block;

/// The numbered blocks of content that is a string or an array.
pub fn parts(content: Json<'_>) -> impl Iterator<Item = (usize, Json<'_>)> {
    content.is_string().then_some(content).into_iter().chain(content.items()).enumerate()
}

/// The text of a value that is a string, or blocks of which some hold text. Images and encrypted blocks give none.
pub fn text_of(content: Json<'_>) -> Cow<'_, str> {
    if let Some(text) = content.text().or_else(|| content.get("text").text()) {
        return text;
    }
    let mut texts = content.items().map(text_of).filter(|text| !text.is_empty());
    let first = texts.next().unwrap_or_default();
    texts.fold(first, |mut all, text| {
        all.to_mut().extend(["\n", &text]);
        all
    })
}

/// Any value as readable lines of `key: value`, with strings decoded, so that a search sees them as they were meant.
pub fn flatten(value: Json<'_>, into: &mut String) {
    if value.is_object() {
        for (key, member) in value.members().filter(|(_, member)| member.exists()) {
            if !into.is_empty() && !into.ends_with('\n') {
                into.push('\n');
            }
            into.extend([&key.text().unwrap_or_default(), ":"]);
            flatten(member, into);
        }
    } else if value.is_array() {
        value.items().for_each(|item| flatten(item, into));
    } else if value.exists() {
        let text = value.text().unwrap_or_else(|| String::from_utf8_lossy(value.raw()));
        if !into.is_empty() && !into.ends_with('\n') {
            into.push(if text.contains('\n') { '\n' } else { ' ' });
        }
        into.push_str(&text);
    }
}

/// A tool call, whose text is the tool's name and then its input.
pub fn tool_call<'a>(index: usize, tool: &'a str, call: Option<&'a str>, input: Json<'a>) -> Block<'a> {
    let mut text = format!("{tool}\n");
    flatten(input, &mut text);
    text.truncate(text.trim_end().len());
    Block {
        tool: Some(tool),
        call,
        arguments: Some(input.raw()),
        ..Block::new(Role::Assistant, Kind::ToolCall, index, text)
    }
}

/// The same, where the input is a string that holds JSON or free text.
pub fn tool_call_from_text<'a>(index: usize, tool: &'a str, call: Option<&'a str>, input: &'a str) -> Block<'a> {
    let text = match Parser::default().whole(input.as_bytes()).filter(|json| json.is_object()) {
        Some(json) => tool_call(index, tool, call, json).text.into_owned(),
        None => format!("{tool}\n{input}"),
    };
    Block {
        tool: Some(tool),
        call,
        arguments: Some(input.as_bytes()),
        ..Block::new(Role::Assistant, Kind::ToolCall, index, text)
    }
}

pub fn tool_result<'a>(index: usize, call: Option<&'a str>, text: impl Into<Cow<'a, str>>, failed: bool) -> Block<'a> {
    Block { call, failed, ..Block::new(Role::Tool, Kind::ToolResult, index, text) }
}

/// What stands between `<tag>` and `</tag>`.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    rest.split_once(&format!("</{tag}>")).map(|(inside, _)| inside)
}

/// The name of the tag that a text opens with.
pub fn opening_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').map(|end| &rest[..end])
}

/// Added to a block's index for context that an editor put before the typed text of that same block.
pub const PREAMBLE: usize = 1000;
