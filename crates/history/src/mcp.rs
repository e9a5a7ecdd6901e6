//! What agents may ask of this tool over MCP.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use wb_cli::mcp::{Call, Continuation, Operation, Reply};
use wb_core::history::{Answered, Kind, Message, Role};
use wb_core::{Error, ErrorCode, Result, text};
use wb_source::secrets;

use crate::{Blame, FileLines, Filter, Freshness, History, Hit, Search};

/// Of messages that were not asked for by id, this many characters of tool traffic are shown.
const FOLDED: usize = 600;

/// A session is read this many messages at a time, which is about a page.
const PORTION: usize = 40;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(
            "history_ask",
            "Ask a question of all this user's past coding-agent sessions, in plain words: prompts, replies, tool calls \
             and their output. Use it first, before redoing work or when the user refers to something earlier. Gives \
             the likeliest excerpts, each with the words that it is `missing`; pass a hit's id to history_read.",
            ask,
        ),
        Operation::reading(
            "history_search",
            "Find past messages that have all of some exact words, such as a name, a path or an error. For a question, \
             use history_ask. Gives ranked excerpts; pass a hit's id to history_read.",
            search,
        ),
        Operation::reading(
            "history_read",
            "Read one past message in full with its neighbours, or a session from start to end. Long tool output is \
             cut short and marked truncated, except in the message whose id you give.",
            read,
        ),
        Operation::reading(
            "history_blame",
            "Why is this code like this? For lines of a file, gives the past session that wrote them, the user's prompt \
             and the reason that the model gave. It is inferred from the text; lines without a session are of unknown \
             origin. Pass an `edit` id to history_read for the conversation round it.",
            blame,
        ),
    ]
}

fn open(call: &Call) -> Result<History<'_>> {
    Ok(History::open(&call.places, &call.config, Freshness::Current)?.in_dir(&call.dir))
}

/// Declares the arguments of a search, which differ only in their first.
macro_rules! search_arguments {
    ($name:ident { #[$doc:meta] $text:ident }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        struct $name {
            #[$doc]
            $text: String,
            /// How many hits; 10 if left out.
            #[schemars(range(min = 1, max = 200))]
            limit: Option<usize>,
            /// Only sessions that worked in the current project.
            #[serde(default)]
            here: bool,
            /// Only from then on: 3d, yesterday, last week or 2026-03-10.
            since: Option<String>,
            /// Only what this role said.
            role: Option<Role>,
            /// Only this session.
            session: Option<String>,
        }

        impl $name {
            fn into_search(self, call: &Call, history: &mut History<'_>) -> Result<Search> {
                let filter = Filter {
                    session: self.session.map(|id| history.find_session(&id)).transpose()?,
                    folders: if self.here { Filter::project_folders(&call.dir) } else { Vec::new() },
                    project: self.here.then(|| crate::ProjectMarks::around(&call.dir)).flatten(),
                    since: self.since.as_deref().map(wb_cli::when::since).transpose()?,
                    roles: self.role.into_iter().collect(),
                    ..Filter::default()
                };
                // An excerpt may hold half of a secret, which only the whole message shows to be one.
                let limit = Some(self.limit.unwrap_or(10).clamp(1, 200));
                Ok(Search { filter, limit, whole: true, ..Search::new(self.$text) })
            }
        }
    };
}

search_arguments!(AskArgs {
    /// The question, as you would put it to a person. It may name a time, such as "last week".
    question
});

search_arguments!(SearchArgs {
    /// A few distinctive words, all of which must match. "Quotes" make a phrase, and word* a prefix.
    query
});

fn ask(call: &Call, args: AskArgs) -> Result<Reply> {
    let mut history = open(call)?;
    let search = args.into_search(call, &mut history)?;
    let answer = history.ask(&search)?;
    let notes: Vec<_> = answer.notes().collect();
    let if_empty = if search.filter.is_narrowing() {
        "None of the question's words occurs in what the filters leave. Other messages may have them."
    } else {
        "None of the question's words occurs in any session."
    };
    let reply = hits_reply(answer.hits, &mut history)?.or(if_empty);
    Ok(reply.and_warnings(notes).and_warnings(&history.warnings))
}

fn search(call: &Call, args: SearchArgs) -> Result<Reply> {
    let mut history = open(call)?;
    let search = args.into_search(call, &mut history)?;
    let hits = history.search(&search)?;
    let if_empty = if search.filter.is_narrowing() {
        "No message matches all of these words in what the filters leave. Try without them, or history_ask."
    } else {
        "No message matches all of these words. Try history_ask, where any word may match."
    };
    Ok(hits_reply(hits, &mut history)?.or(if_empty).and_warnings(&history.warnings))
}

fn hits_reply(mut hits: Vec<Hit>, history: &mut History<'_>) -> Result<Reply> {
    // This very call is in the caller's transcript already, and matches its own words.
    hits.retain(|hit| !is_our_search(&hit.message));
    let sessions = history.sessions_by_id(hits.iter().map(|hit| &hit.message.session))?;
    let mut reply = Reply::default();
    for Hit { mut message, passage, .. } in hits {
        message.truncated = passage.len() < message.text.len();
        message.text = secrets::mask_part(&message.text, passage);
        let mut line = line_of(&message);
        if let Some(session) = sessions.get(&message.session) {
            line["project"] = json!(session.cwd);
            line["title"] = json!(session.title);
            line["branch"] = json!(session.branch);
        }
        if let Some(Answered { missing, .. }) = message.answered {
            line["missing"] = json!(missing);
        }
        reply = reply.and_json(line);
    }
    Ok(reply)
}

/// Each harness puts something of its own before a tool's name.
fn is_our_search(message: &Message) -> bool {
    let is_ours =
        |tool: &str| tool.contains("wb") && (tool.ends_with("history_search") || tool.ends_with("history_ask"));
    message.kind == Kind::ToolCall && message.tool.as_deref().is_some_and(is_ours)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadArgs {
    /// A message's id, which has a #; a session's, which is the part before the #; or `last`, for this project's latest.
    id: String,
    /// For a message: how many to add on each side; 2 if left out.
    #[schemars(range(max = 50))]
    context: Option<usize>,
    /// For a session: only its last messages, this many.
    tail: Option<usize>,
    /// Also what the harness or a hook put into the conversation, such as reminders and summaries.
    #[serde(default)]
    injected: bool,
}

fn read(call: &Call, args: ReadArgs) -> Result<Reply> {
    let mut history = open(call)?;
    let kinds = Kind::ALL.iter().copied().filter(|kind| args.injected || *kind != Kind::Injected).collect();
    let filter = Filter { kinds, ..Filter::default() };
    let focus = args.id.contains('#').then(|| history.find_message(&args.id)).transpose()?;
    let mut reply = Reply::default();
    let portion = if let Some(focus) = &focus {
        history.around(focus, args.context.unwrap_or(2).min(50), &filter)?
    } else {
        let session = history.find_session(&args.id)?;
        match args.tail {
            Some(count) => history.tail(&session, count, &filter)?,
            None => {
                let mut portion = history.page(&session, call.portion, PORTION + 1, &filter)?;
                let next = portion.split_off(portion.len().min(PORTION)).pop();
                reply.continuation = Some(next.map_or(Continuation::End, |(place, _)| Continuation::At(place)));
                portion
            }
        }
    };
    let mut last_time = None;
    for (_, mut message) in portion {
        let is_focus = focus.as_ref() == Some(&message.id);
        if !is_focus {
            fold(&mut message);
        }
        // Ids and times would be most of the reply, so the time is given only where it has moved on.
        let is_soon_after =
            last_time.zip(message.time).is_some_and(|(last, time): (_, wb_core::Time)| time.since(last).as_secs() < 60);
        if is_soon_after && !is_focus && (message.role, message.kind) != (Role::User, Kind::Text) {
            message.time = None;
        }
        last_time = message.time.or(last_time);
        reply = reply.and_json(line_of(&message));
    }
    Ok(reply.or("It has no messages.").and_warnings(&history.warnings))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BlameArgs {
    /// A file of the project, such as src/parse.rs, or lines of it, such as src/parse.rs:40-90.
    path: Option<String>,
    /// Only these lines: 393 or 40-90.
    lines: Option<String>,
    /// Instead of the file as it is now, what this commit added. It needs no path.
    commit: Option<String>,
}

fn blame(call: &Call, args: BlameArgs) -> Result<Reply> {
    let mut subject = args.path.map(|path| FileLines::parse(call.dir.join(path))).transpose()?;
    if let Some(subject) = &mut subject {
        subject.lines = args.lines.map(|lines| lines.parse()).transpose()?.or(subject.lines);
        subject.confine_to_project_of(&call.dir)?;
    }
    let mut history = open(call)?;
    let blamed = match (args.commit, subject) {
        (Some(commit), only) => history.blame_commit(&commit, only.as_ref())?,
        (None, Some(subject)) => history.blame(&subject)?,
        (None, None) => return Err(Error::new(ErrorCode::Usage, "give a `path` or a `commit`")),
    };
    let mut reply = Reply::default();
    let mut quoted = HashSet::new();
    for run in &blamed.runs {
        let Blame { path, start_line, end_line, session, edit, time, commit, .. } = run;
        let mut line = json!({
            "path": path, "startLine": start_line, "endLine": end_line,
            "session": session, "edit": edit, "time": time, "commit": commit,
        });
        // Many runs have one prompt. Its text comes with the first of them, and the others have its id.
        for (name, id, text) in [("prompt", &run.prompt_id, &run.prompt), ("reason", &run.reason_id, &run.reason)] {
            line[format!("{name}Id")] = json!(id);
            line[name] = json!(text.as_ref().filter(|_| quoted.insert(id)));
        }
        reply = reply.and_json(line);
    }
    Ok(reply.or("No session is known to have written any of it.").and_warnings(&history.warnings))
}

fn fold(message: &mut Message) {
    let shown = text::head(&message.text, FOLDED).len();
    if message.kind != Kind::Text && shown < message.text.len() {
        message.text = secrets::mask_part(&message.text, 0..shown);
        message.truncated = true;
    }
}

/// The id says the session and the source, so they are not repeated. Nulls are dropped on the way out.
fn line_of(message: &Message) -> Value {
    let Message { id, role, kind, tool, time, text, truncated, .. } = message;
    let truncated = truncated.then_some(true);
    json!({ "id": id, "role": role, "kind": kind, "tool": tool, "time": time, "text": text, "truncated": truncated })
}
