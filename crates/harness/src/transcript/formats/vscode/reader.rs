//! Reads an exported chat. A request is one prompt with all that was done for it.

use wb_core::ProblemKind;
use wb_core::history::{Kind, Role, Usage};

use super::output::Output;
use super::tools::Calls;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::text_of;
use crate::transcript::formats::editing::path_of_uri;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};

pub struct ChatReader;

impl Reader for ChatReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        if line.get("table").word() == "request" {
            return request(data, sink);
        }
        sink.facts().native_id = row.get("id").string();
        sink.name_session(data.get("customTitle").or(data.get("computedTitle")).string());
        sink.cwd(row.get("folder").text());
        sink.time(data.get("creationDate").time());
        let own_line = sink.line;
        for line in row.get("damagedLines").items().filter_map(Json::number) {
            sink.line = line.saturating_sub(1);
            sink.damage(ProblemKind::Malformed, "the line is not a change that fits the chat");
        }
        sink.line = own_line;
    }
}

fn request(data: Json<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let request = data.get("request");
    let id = request.get("requestId").id();
    let envelope = Envelope { id, time: request.get("timestamp").time(), ..Envelope::default() };
    count_response(data, &envelope, sink);
    let mut output = Output::new(envelope, sink);

    // A press of a button such as Continue is sent as a prompt.
    let is_typed = !request.get("confirmation").exists() && !request.get("isSystemInitiated").is_true();
    let kind = if is_typed { Kind::Text } else { Kind::Injected };
    output.add(Block::new(Role::User, kind, 0, text_of(request.get("message"))));
    response(&request.get("response").items().collect::<Vec<_>>(), data.get("metadata"), &mut output);
    let error = text_of(data.get("result").get("errorDetails").get("message"));
    output.add(Block::new(Role::System, Kind::Injected, 0, error));
}

/// The items are what the panel showed: a reply in pieces, with everything else between them.
fn response(items: &[Json<'_>], metadata: Json<'_>, output: &mut Output<'_, '_, '_>) {
    let mut calls = Calls::new(items, metadata);
    let mut reply = String::new();
    for (place, item) in items.iter().copied().enumerate() {
        match item.get("kind").word() {
            "" if is_frame_of_edit(items, place) => {}
            "" => reply.push_str(&text_of(item.get("value").or(item))),
            "markdownContent" | "markdownVuln" => reply.push_str(&text_of(item.get("content").get("value"))),
            "inlineReference" => reply.push_str(&name_of_reference(item)),
            "thinking" if !text_of(item.get("value")).trim().is_empty() => {
                output.add_reply(&mut reply);
                output.add(Block::new(Role::Assistant, Kind::Thinking, 0, text_of(item.get("value"))));
            }
            "toolInvocationSerialized" => {
                output.add_reply(&mut reply);
                calls.invocation(item, output);
            }
            "textEditGroup" => {
                output.add_reply(&mut reply);
                calls.applied_edits(item, output);
            }
            _ => {}
        }
    }
    calls.finish(output);
    output.add_reply(&mut reply);
}

/// The panel shows an edit inside an empty block of code.
fn is_frame_of_edit(items: &[Json<'_>], place: usize) -> bool {
    let is_of_edit = |item: &Json<'_>| {
        item.get("isEdit").is_true()
            || matches!(item.get("kind").word(), "undoStop" | "textEditGroup" | "notebookEditGroup")
    };
    let is_fence = text_of(items[place].get("value")).trim().bytes().all(|byte| byte == b'`');
    is_fence && items[place.saturating_sub(1)..].iter().take(3).any(is_of_edit)
}

/// A link to a file or a symbol, which stands in a sentence.
fn name_of_reference(item: Json<'_>) -> String {
    let target = item.get("inlineReference");
    let file_name = || Some(path_of_uri(target.get("uri").or(target))?.rsplit('/').next()?.to_owned());
    item.get("name").or(target.get("name")).string().or_else(file_name).unwrap_or_default()
}

/// Where the counts stand has changed between releases. None tells cached input from the rest.
fn count_response(data: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let request = data.get("request");
    let metadata = data.get("metadata");
    let places = [request, data.get("result").get("usage"), metadata];
    let count = |key| places.iter().find_map(|place| place.get(key).number());
    let input = count("promptTokens").unwrap_or(0);
    let output = count("completionTokens").or(count("outputTokens")).unwrap_or(0);
    let model = metadata.get("resolvedModel").or(request.get("modelId")).id();
    let model = model.map(|model| model.strip_prefix("copilot/").unwrap_or(model)).filter(|model| *model != "auto");
    let session = sink.facts().native_id.clone().unwrap_or_default();
    let key = hash(&format!("{session} {}", envelope.id.map_or(sink.ordinal.to_string(), str::to_owned)));
    sink.count_response(key, envelope.time, model, Usage { input, output, ..Usage::default() });
}
