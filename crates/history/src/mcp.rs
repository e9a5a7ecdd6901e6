//! What agents may ask of this tool over MCP.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use wb_cli::mcp::{Call, Operation, Reply};
use wb_core::history::{Kind, Message, Role};
use wb_core::{Result, text};
use wb_source::secrets;

use crate::{Filter, Freshness, History, Search};

/// Of messages that were not asked for by id, this many characters of tool traffic are shown.
const FOLDED: usize = 400;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(
            "history_search",
            "Search all of this user's past coding-agent sessions, in every harness: prompts, replies, \
             tool calls and their output. Use it before redoing work, or when the user refers to something earlier. \
             Gives ranked excerpts; pass a hit's id to history_read.",
            search,
        ),
        Operation::reading(
            "history_read",
            "Read one past message in full with its neighbours, or a session from start to end. Long tool output is \
             cut short and marked truncated, except in the message whose id you give.",
            read,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchArgs {
    /// A few distinctive words, all of which must match. "Quotes" make a phrase, and word* a prefix.
    query: String,
    /// How many hits; 10 if left out.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
    /// Only sessions that worked in the current project.
    #[serde(default)]
    here: bool,
    /// Only from then on: 3d, yesterday or 2026-03-10.
    since: Option<String>,
    /// Only what this role said.
    role: Option<Role>,
    /// Only this session.
    session: Option<String>,
}

fn search(call: &Call, args: SearchArgs) -> Result<Reply> {
    let mut history = History::open(&call.places, &call.config, Freshness::Current)?;
    let filter = Filter {
        session: args.session.map(|id| history.find_session(&id)).transpose()?,
        folders: if args.here { Filter::project_folders(&call.dir) } else { Vec::new() },
        since: args.since.as_deref().map(wb_cli::when::since).transpose()?,
        roles: args.role.into_iter().collect(),
        ..Filter::default()
    };
    let search = Search { filter, limit: Some(args.limit.unwrap_or(10).clamp(1, 200)), ..Search::new(args.query) };
    // An excerpt may hold half of a secret, which only the whole message shows to be one.
    let wholes = history.search(&Search { whole: true, ..search.clone() })?;
    let mut reply = Reply::default();
    for mut hit in history.search(&search)?.into_iter().map(|hit| hit.message) {
        // This very call is in the caller's transcript already, and matches its own words.
        if hit.kind == Kind::ToolCall && hit.tool.as_deref() == Some("mcp__wb__history_search") {
            continue;
        }
        let Some(whole) = wholes.iter().map(|whole| &whole.message).find(|whole| whole.id == hit.id) else { continue };
        let Some(start) = whole.text.find(&hit.text) else { continue };
        hit.text = secrets::mask_part(&whole.text, start..start + hit.text.len());
        reply = and_message(reply, &hit);
    }
    Ok(reply.or("No message matches. Try fewer or other words.").and_warnings(&history.warnings))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadArgs {
    /// A message's id, which has a #, or a session's, which is the part before the #.
    id: String,
    /// For a message: how many to add on each side; 2 if left out.
    #[schemars(range(max = 50))]
    context: Option<usize>,
    /// For a session: only its last messages, this many.
    tail: Option<usize>,
}

fn read(call: &Call, args: ReadArgs) -> Result<Reply> {
    let mut history = History::open(&call.places, &call.config, Freshness::Current)?;
    let mut messages = VecDeque::new();
    if args.id.contains('#') {
        let id = history.find_message(&args.id)?;
        let around = history.around(&id, args.context.unwrap_or(2).min(50), &Filter::default())?;
        messages.extend(around.into_iter().map(|message| if message.id == id { message } else { folded(message) }));
    } else {
        let filter = Filter { session: Some(history.find_session(&args.id)?), ..Filter::default() };
        history.each_message(&filter, |message| {
            messages.push_back(folded(message));
            messages.drain(..messages.len().saturating_sub(args.tail.unwrap_or(usize::MAX)));
            ControlFlow::Continue(())
        })?;
    }
    Ok(messages.iter().fold(Reply::default(), and_message).or("It has no messages.").and_warnings(&history.warnings))
}

fn folded(mut message: Message) -> Message {
    let shown = text::head(&message.text, FOLDED).len();
    if message.kind != Kind::Text && shown < message.text.len() {
        (message.text, message.truncated) = (secrets::mask_part(&message.text, 0..shown), true);
    }
    message
}

/// The id says the session and the source, so they are not repeated.
fn and_message(reply: Reply, message: &Message) -> Reply {
    let Message { id, role, kind, tool, time, text, truncated, .. } = message;
    let truncated = truncated.then_some(true);
    reply.and_json(json!({ "id": id, "role": role, "kind": kind, "tool": tool, "time": time, "text": text, "truncated": truncated }))
}
