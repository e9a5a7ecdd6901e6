//! Asking a harness for a brief. Its model writes no file: we validate its reply, and write them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::Deserialize;
use wb_core::{Error, ErrorCode, Fingerprint, Result, RunId, text};
use wb_source::secrets;
use wb_store::Config;

use super::plan::{Page, Proposal, Revision, Update};
use crate::log::LogEntry;
use crate::session::Session;
use crate::thread::markdown::{self, fenced};
use crate::{Agent, Role, Slug, Workspace};

/// In characters: about 1,500 tokens of an event.
const EVENT_LIMIT: usize = 6000;

/// In bytes: about 100,000 tokens of the log.
const LOG_LIMIT: usize = 300_000;

const INBOX_LIMIT: usize = 20;

const MARK: &str = "Model-written";

/// The threads that the model may revise, each with the brief that it was shown.
type Shown = BTreeMap<Slug, Option<Fingerprint>>;

#[derive(Debug, Deserialize)]
struct Reply {
    threads: Vec<ThreadReply>,
    #[serde(default)]
    inbox: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
struct ThreadReply {
    thread: Slug,
    title: String,
    episode: String,
    brief: String,
}

#[derive(Debug, Deserialize)]
struct Finding {
    title: String,
    text: String,
}

pub(super) fn propose(
    workspace: &Workspace,
    config: &Config,
    session: &Session,
    agent: &Agent,
    guidance: Option<&str>,
) -> Result<(RunId, Proposal)> {
    let (prompt, shown) = write_prompt(workspace, session, guidance)?;

    let title = format!("Brief of session {}", session.name);
    let (run, reply) = agent.ask_read_only(workspace, config, title, secrets::mask(&prompt).into_owned())?;
    let proposal = validate(&reply, &shown, &format!("{MARK} by {}, in run {run}", agent.harness)).map_err(|flaw| {
        Error::new(ErrorCode::BadBriefReply, format!("{}'s reply is no brief: {flaw}", agent.harness)).with_hint(
            format!("nothing was written; run the command again, or read it with `wb-dispatch show {run} --reply`"),
        )
    })?;
    Ok((run, proposal))
}

fn write_prompt(workspace: &Workspace, session: &Session, guidance: Option<&str>) -> Result<(String, Shown)> {
    let mut prompt = include_str!("prompt.txt").to_owned();
    let mut shown = Shown::new();
    if let Some(guidance) = guidance {
        prompt += &format!("\nThe user's guidance for this brief: {guidance}\n");
    }
    for (slug, role) in candidates(workspace, session) {
        let thread = workspace.read_thread(&slug);
        let hints = thread.definition.brief_hints.as_ref().map(|hints| format!("Hints for its brief: {hints}\n"));
        let brief = thread.brief.clone().unwrap_or_else(|| thread.first_brief());
        prompt +=
            &format!("\n# Thread `{slug}` ({role})\n{}", fenced(&(thread.charter() + &hints.unwrap_or_default())));
        prompt += &format!("Its brief:\n{}", fenced(&brief));
        shown.insert(slug, thread.brief_fingerprint());
    }
    prompt += &format!("\n# The session's log\n{}", fenced(&transcript(workspace, session)?));
    Ok((prompt, shown))
}

/// The threads in scope or touched, and those one step from them.
fn candidates(workspace: &Workspace, session: &Session) -> Vec<(Slug, Role)> {
    let state = &session.state;
    let near: BTreeSet<Slug> = state.mounted.union(&state.touched).cloned().collect();
    let related = near.iter().flat_map(|slug| workspace.read_thread(slug).definition.related);
    let all: BTreeSet<Slug> = related.chain(near.clone()).filter(|slug| workspace.has_thread(slug)).collect();
    let mut found: Vec<_> =
        all.iter().map(|slug| (slug.clone(), state.role_of(slug).unwrap_or(Role::Related))).collect();
    found.sort_by_key(|(_, role)| *role);
    found
}

/// The log without our injections. Past the limit, the oldest events give way.
fn transcript(workspace: &Workspace, session: &Session) -> Result<String> {
    let mut lines = VecDeque::new();
    let mut size = 0;
    let mut left_out = 0;
    for entry in workspace.entries(&session.name)? {
        let LogEntry { kind, text: Some(whole), .. } = entry? else { continue };
        if kind != LogEntry::INJECTED {
            // Masked before it is cut, because half a secret is no longer recognised.
            let masked = secrets::mask(&whole);
            let kept = text::head(&masked, EVENT_LIMIT);
            let line = format!("[{kind}] {kept}{}\n", if kept.len() < masked.len() { "… [cut]" } else { "" });
            size += line.len();
            lines.push_back(line);
        }
        while size > LOG_LIMIT {
            size -= lines.pop_front().map_or(0, |line| line.len());
            left_out += 1;
        }
    }
    if left_out > 0 {
        lines.push_front(format!("[{left_out} earlier events are left out]\n"));
    }
    Ok(lines.into_iter().collect())
}

fn validate(reply: &str, shown: &Shown, mark: &str) -> Result<Proposal, String> {
    // Models like to wrap JSON in a code fence, or in a sentence.
    let object = reply.find('{').map(|start| &reply[start..]).ok_or("it holds no JSON object")?;
    let reply =
        Reply::deserialize(&mut serde_json::Deserializer::from_str(object)).map_err(|error| error.to_string())?;
    if reply.inbox.len() > INBOX_LIMIT {
        return Err(format!("it has over {INBOX_LIMIT} findings for the inbox"));
    }
    let mut proposal = Proposal::default();
    for ThreadReply { thread, title, episode, brief } in reply.threads {
        let base = *shown.get(&thread).ok_or_else(|| format!("`{thread}` is not one of the session's threads"))?;
        if proposal.updates.iter().any(|update| update.thread == thread) {
            return Err(format!("it has `{thread}` twice"));
        }
        let revision = Some(Revision { text: marked_brief(&thread, &brief, mark)?, base });
        proposal.updates.push(Update { thread, episode: marked_page(&title, &episode, mark)?, revision });
    }
    proposal.inbox =
        reply.inbox.iter().map(|finding| marked_page(&finding.title, &finding.text, mark)).collect::<Result<_, _>>()?;
    Ok(proposal)
}

/// A text of the model's, without secrets or control characters. `what` names it in the complaint that it is empty.
fn cleaned(what: &str, text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err(format!("{what} is empty")),
        text => Ok(wb_cli::neutralise(&secrets::mask(text)).into_owned()),
    }
}

/// An episode or a finding, which begins by saying that a model wrote it.
fn marked_page(title: &str, body: &str, mark: &str) -> Result<Page, String> {
    let title = markdown::escape(&text::summary(&cleaned("a title", title)?, 120));
    Ok(Page { title, body: format!("_{mark}._\n\n{}", cleaned("an episode or a finding", body)?) })
}

/// A brief with this run's mark in place of any earlier one.
fn marked_brief(thread: &Slug, brief: &str, mark: &str) -> Result<String, String> {
    let brief = cleaned("a brief", brief)?;
    if markdown::titles(&brief).next().is_none() {
        return Err(format!("the brief of `{thread}` has no `# ` heading"));
    }
    let earlier_mark = format!("<!-- {MARK}");
    let unmarked: String =
        brief.lines().filter(|line| !line.starts_with(&earlier_mark)).flat_map(|line| [line, "\n"]).collect();
    Ok(markdown::with_note(&unmarked, &format!("<!-- {mark}. -->")))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(reply: &str) -> Result<Proposal, String> {
        validate(reply, &Shown::from([("tides".parse().unwrap(), None)]), "Model-written by x")
    }

    fn thread(slug: &str, brief: &str) -> serde_json::Value {
        json!({ "thread": slug, "title": "T", "episode": "E", "brief": brief })
    }

    #[test]
    fn a_wrapped_reply_is_read_and_marked_once() {
        let reply =
            json!({ "threads": [thread("tides", "# B\n<!-- Model-written by y. -->\n## Recent Episodes\n- a")] });
        let update = check(&format!("Here it is:\n```json\n{reply}\n```")).unwrap().updates.remove(0);
        assert_eq!(update.episode.body, "_Model-written by x._\n\nE");
        assert_eq!(update.revision.unwrap().text, "# B\n\n<!-- Model-written by x. -->\n\n## Recent Episodes\n- a\n");
    }

    #[test]
    fn a_reply_can_reach_only_the_threads_that_were_shown() {
        let flaw = |threads| check(&json!({ "threads": threads }).to_string()).unwrap_err();
        assert!(flaw(vec![thread("other", "# B")]).contains("not one of the session's threads"));
        assert!(flaw(vec![thread("../tides", "# B")]).contains("not a thread's slug"));
        assert!(flaw(vec![thread("tides", "# B"), thread("tides", "# C")]).contains("twice"));
        assert!(flaw(vec![thread("tides", " ")]).contains("empty"));
        assert!(flaw(vec![thread("tides", "unchanged")]).contains("no `# ` heading"));
        assert!(check("{}").is_err() && check("Sorry.").is_err());
    }
}
