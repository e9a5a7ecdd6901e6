//! The chats of Cursor's editor, in the key-value table of `state.vscdb`.
//!
//! `composerData:<id>` describes a chat and orders its messages, which are the rows `bubbleId:<id>:<bubble>`. The same
//! database has the account's token, and a chat's own row has encryption keys, so only named members are exported.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::{Result, params};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wb_core::Harness;

use super::bubbles::{Bubble, BubbleReader};
use super::missing_turns::{self, KnownTexts};
use super::project;
use super::reader::parent_of;
use crate::transcript::database::{self, Database, Sessions, add_to_stamp};
use crate::transcript::export::Export;
use crate::transcript::formats::editing::{path_of_uri, workspace_folder};
use crate::transcript::formats::{Format, Reader};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::hash;
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Stamp, Transcript};

const DATABASE: &str = "state.vscdb";

#[derive(Debug)]
pub struct CursorEditor;

/// What a listing tells of a chat, and an export could only learn by reading about every other one. As JSON it is the
/// transcript's `part`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Chat {
    id: String,
    folder: Option<String>,
    /// The name of its window's folder in `workspaceStorage`.
    workspace: Option<String>,
    parent: Option<String>,
    /// The agent's transcript of it.
    other_copy: Option<PathBuf>,
}

impl Format for CursorEditor {
    fn harness(&self) -> Harness {
        Harness::CURSOR
    }

    fn store(&self) -> Option<&'static str> {
        Some("editor")
    }

    /// A root is the editor's `User` folder, its `globalStorage`, or one database.
    fn discover(&self, root: &Root, found: &mut Found) {
        let workspaces = root.path.join("workspaceStorage");
        let workspace_names = wb_store::read::names_in(&workspaces).unwrap_or_default();
        let mut databases: Vec<_> =
            workspace_names.into_iter().map(|name| (workspaces.join(&name).join(DATABASE), Some(name))).collect();
        databases.extend([root.path.join("globalStorage"), root.path.clone()].map(|it| (it.join(DATABASE), None)));
        databases.extend(root.path.extension().filter(|it| *it == "vscdb").map(|_| (root.path.clone(), None)));

        let mut workspace_of = HashMap::new();
        let mut chats = BTreeMap::new();
        for (path, workspace) in databases {
            for (key, stamp) in found.list_database(&path, list) {
                let Ok(chat) = serde_json::from_str::<Chat>(&key) else { continue };
                workspace_of.extend(workspace.clone().map(|workspace| (chat.id.clone(), workspace)));
                // The global database comes last, and wins: chats were moved there.
                if stamp != Stamp::default() {
                    chats.insert(chat.id.clone(), (chat, path.clone(), stamp));
                }
            }
        }

        let mut agent_transcripts = missing_turns::transcripts_in(found);
        for (id, (mut chat, path, stamp)) in chats {
            chat.workspace = chat.workspace.or(workspace_of.remove(&id));
            chat.other_copy = agent_transcripts.remove(&id).filter(|path| path.to_str().is_some());
            let stamp = chat.other_copy.as_ref().map_or(stamp, |other| stamp.with_file(other));
            let part = serde_json::to_string(&chat).ok();
            found.transcripts.push(Transcript { part, ..Transcript::exported(root, &path, id, stamp) });
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(BubbleReader::default())
    }

    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, 3)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let mut chat: Chat = serde_json::from_str(transcript.part.as_deref().unwrap_or_default())?;
        let user_folder = transcript.path.ancestors().find(|folder| folder.join("workspaceStorage").is_dir());
        if let (None, Some(user_folder), Some(workspace)) = (&chat.folder, user_folder, &chat.workspace) {
            chat.folder = workspace_folder(&user_folder.join("workspaceStorage").join(workspace));
        }
        let (mut export, known) = Database::read(&transcript.path, |database| export_chat(database, &chat))?;
        if let Some(other_copy) = &chat.other_copy {
            known.export_others(other_copy, &mut export);
        }
        export.finish()
    }
}

/// How much of each chat a listing reads. Cursor adds a row for each message and notes the time in the chat's header,
/// so in a large database the keys, that header and the newest rows are enough to show a change.
#[derive(Clone, Copy)]
struct Depth {
    newest_bubbles: i64,
    description_bytes: i64,
}

impl Depth {
    fn for_size(bytes: u64) -> Self {
        if bytes < 32 << 20 {
            Self { newest_bubbles: i64::MAX, description_bytes: i64::MAX }
        } else {
            Self { newest_bubbles: 2, description_bytes: 16 << 10 }
        }
    }
}

/// Each key is a [`Chat`]. One that this database only mentions, or that is a draft, has the default stamp.
fn list(database: &Database) -> Result<Sessions> {
    let mut chats = BTreeMap::<String, Chat>::new();
    let mut header_hashes = HashMap::new();
    each_header(database, None, |id, header, workspace| {
        let identifier = header.get("workspaceIdentifier");
        let chat = chats.entry(id.to_owned()).or_default();
        chat.folder = path_of_uri(identifier.get("uri"));
        chat.workspace = identifier.get("id").string().or(workspace);
        let state = ["name", "lastUpdatedAt", "conversationCheckpointLastUpdatedAt"].map(|key| header.get(key).raw());
        header_hashes.insert(id.to_owned(), hash(&String::from_utf8_lossy(&state.concat())));
    })?;

    let mut stamps = HashMap::new();
    if database.has_table("cursorDiskKV")? {
        let depth = Depth::for_size(database.size()?);
        let mut parser = Parser::default();
        let descriptions =
            "SELECT substr(key, 14), octet_length(value), rowid, iif(octet_length(value) <= ?, value, NULL)
            FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'";
        database.each_row(descriptions, [depth.description_bytes], |row| {
            let id = database::text(row, 0).unwrap_or_default();
            let mut stamp = Stamp { size: 0, version: header_hashes.get(&id).copied().unwrap_or(0) };
            add_to_stamp(row, &mut stamp);
            if add_bubbles_to_stamp(database, &id, depth, &mut stamp)? || has_inline_bubbles(database, &id)? {
                stamps.insert(id.clone(), stamp);
            }
            let description = database::bytes(row, 3).and_then(|json| parser.whole(json)).unwrap_or(Json::ABSENT);
            for subagent in description.get("subagentComposerIds").items().filter_map(Json::string) {
                chats.entry(subagent).or_default().parent = Some(id.clone());
            }
            chats.entry(id).or_default();
            Ok(())
        })?;
    }
    let listed = chats.into_iter().filter_map(|(id, chat)| {
        let stamp = stamps.get(&id).copied().unwrap_or_default();
        Some((serde_json::to_string(&Chat { id, ..chat }).ok()?, stamp))
    });
    Ok(listed.collect())
}

/// Gives `consumer` each chat's id and header, or just one's. The list has moved from each window's database to one
/// value in the global one, and then to a table, which names the window in a column.
fn each_header(
    database: &Database,
    only: Option<&str>,
    mut consumer: impl FnMut(&str, Json<'_>, Option<String>),
) -> Result<()> {
    let mut parser = Parser::default();
    if database.has_table("ItemTable")? {
        let lists = "SELECT value FROM ItemTable WHERE key IN ('composer.composerData', 'composer.composerHeaders')";
        database.each_row(lists, [], |row| {
            let list = database::bytes(row, 0).and_then(|json| parser.whole(json)).unwrap_or(Json::ABSENT);
            for header in list.get("allComposers").items() {
                if let Some(id) = header.get("composerId").id().filter(|id| only.is_none_or(|only| only == *id)) {
                    consumer(id, header, None);
                }
            }
            Ok(())
        })?;
    }
    if database.has_table("composerHeaders")? {
        database.each_row("SELECT * FROM composerHeaders", [], |row| {
            if let Some(id) = database::text(row, "composerId").filter(|id| only.is_none_or(|only| only == id)) {
                let header = database::bytes(row, "value").and_then(|json| parser.whole(json));
                consumer(&id, header.unwrap_or(Json::ABSENT), database::text(row, "workspaceId"));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Selects the rows of the chat `?1`'s bubbles, by the index of keys.
const OF_CHAT: &str = "FROM cursorDiskKV WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';'";

/// Returns whether there are any.
fn add_bubbles_to_stamp(database: &Database, id: &str, depth: Depth, stamp: &mut Stamp) -> Result<bool> {
    let mut has_any = false;
    database.each_row(&format!("SELECT NULL, 0, count(*), total(rowid) {OF_CHAT}"), [id], |row| {
        add_to_stamp(row, stamp);
        has_any = row.get::<_, i64>(2)? > 0;
        Ok(())
    })?;
    let newest = format!(
        "SELECT NULL, octet_length(value), value FROM cursorDiskKV
        WHERE rowid IN (SELECT rowid {OF_CHAT} ORDER BY +rowid DESC LIMIT ?2)"
    );
    database.each_row(&newest, params![id, depth.newest_bubbles], |row| {
        add_to_stamp(row, stamp);
        Ok(())
    })?;
    Ok(has_any)
}

/// Early releases kept a chat's messages in its own row.
fn has_inline_bubbles(database: &Database, id: &str) -> Result<bool> {
    let json = value_of(database, &format!("composerData:{id}"))?.unwrap_or_default();
    Ok(Parser::default().whole(&json).is_some_and(|chat| chat.get("conversation").items().next().is_some()))
}

fn value_of(database: &Database, key: &str) -> Result<Option<Vec<u8>>> {
    let mut value = None;
    database.each_row("SELECT value FROM cursorDiskKV WHERE key = ?", [key], |row| {
        value = database::bytes(row, 0).map(<[u8]>::to_vec);
        Ok(())
    })?;
    Ok(value)
}

fn export_chat(database: &Database, chat: &Chat) -> Result<(Export, KnownTexts)> {
    let json = value_of(database, &format!("composerData:{}", chat.id))?.unwrap_or_default();
    let mut parser = Parser::default();
    let description = parser.whole(&json).unwrap_or(Json::ABSENT);
    let mut known = KnownTexts::default();
    let bubbles = bubbles_of(database, &chat.id, description, &mut known)?;

    let mut name = description.get("name").string();
    if name.is_none() {
        each_header(database, Some(&chat.id), |_, header, _| name = header.get("name").string())?;
    }
    let other_copy = chat.other_copy.as_deref().unwrap_or(Path::new(""));
    let parent = description.get("subagentInfo").get("parentComposerId").string();
    // While it is left out, a chat that goes on only lengthens its export, and the archive keeps one copy.
    let updated = description.get("lastUpdatedAt").number().filter(|_| bubbles.iter().all(|it| it.time.is_none()));
    let session = json!({
        "id": chat.id,
        "name": name,
        "parent": parent.or(chat.parent.clone()).or(parent_of(other_copy)),
        "folder": chat.folder.clone().or(path_of_uri(description.get("workspaceIdentifier").get("uri"))),
        "slug": project::slug_in(other_copy),
        "branch": description.get("createdOnBranch").string(),
        "model": description.get("modelConfig").get("modelName").string(),
        "created": description.get("createdAt").number(),
        "updated": updated,
    });
    let mut export = Export::default();
    export.add("session", &session, None);
    for bubble in &bubbles {
        export.add("bubble", &bubble.row, Some(&bubble.data));
    }
    Ok((export, known))
}

/// In the order of the chat. A bubble that the chat no longer names, as after a rewind, goes by its time.
fn bubbles_of(database: &Database, id: &str, description: Json<'_>, known: &mut KnownTexts) -> Result<Vec<Bubble>> {
    let file_text = |key: &str| value_of(database, key).ok().flatten();
    let mut stored = Vec::new();
    let mut parser = Parser::default();
    database.each_row(&format!("SELECT key, value {OF_CHAT}"), [id], |row| {
        let key = database::text(row, 0).unwrap_or_default();
        let bubble_id = key.rsplit(':').next().unwrap_or_default();
        if let Some(json) = database::bytes(row, 1).filter(|json| !json.is_empty()) {
            stored.push(Bubble::new(bubble_id, parser.whole(json), &file_text, known));
        }
        Ok(())
    })?;
    if stored.is_empty() {
        let inline = description.get("conversation").items();
        return Ok(inline.map(|it| Bubble::new(it.get("bubbleId").word(), Some(it), &file_text, known)).collect());
    }

    let headers = description.get("fullConversationHeadersOnly").items();
    let places: HashMap<&str, usize> = headers.map(|header| header.get("bubbleId").word()).zip(0..).collect();
    let place_of = |bubble: &Bubble| places.get(bubble.row["id"].as_str().unwrap_or_default()).copied();
    let (mut named, mut others): (Vec<_>, Vec<_>) = stored.into_iter().partition(|bubble| place_of(bubble).is_some());
    named.sort_by_cached_key(place_of);
    others.sort_by_key(|bubble| (bubble.time.is_none(), bubble.time));
    let mut others = others.into_iter().peekable();
    let mut ordered = Vec::new();
    for bubble in named {
        ordered.extend(std::iter::from_fn(|| others.next_if(|other| other.time.is_some() && other.time < bubble.time)));
        ordered.push(bubble);
    }
    ordered.extend(others);
    Ok(ordered)
}
