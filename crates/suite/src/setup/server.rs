//! The entry named `wb` in a harness's list of MCP servers. Keys that the user added to it stay.

use std::collections::BTreeSet;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table};
use wb_core::{Error, ErrorCode, Result};
use wb_harness::hook::SERVER_NAME;
use wb_harness::installation::{ServersFile, Syntax};

use super::json_text::Step::{self, Key};
use super::json_text::{JsonText, malformed};
use super::{Extra, offer, program};

/// A harness's file of MCP servers.
#[derive(Debug)]
pub struct Servers {
    layout: ServersFile,
    document: Document,
}

#[derive(Debug)]
enum Document {
    Json(JsonText),
    Toml(DocumentMut),
}

impl Servers {
    pub fn parse(layout: &ServersFile, text: &str) -> Result<Self> {
        let document = match layout.file.syntax {
            Syntax::Toml => Document::Toml(parse_toml(text)?),
            syntax => Document::Json(JsonText::parse(syntax, text)?),
        };
        Ok(Self { layout: *layout, document })
    }

    /// These containers stay when our entry leaves them empty. In TOML all that the user wrote do.
    pub fn keep(&mut self, containers: &BTreeSet<String>) {
        if let Document::Json(document) = &mut self.document {
            document.keep(containers);
        }
    }

    pub fn into_text(self) -> String {
        match self.document {
            Document::Json(document) => document.into_text(),
            Document::Toml(document) => document.to_string(),
        }
    }

    /// The extras that our entry serves.
    pub fn extras(&self) -> BTreeSet<Extra> {
        let arguments = if self.is_ours() { self.arguments() } else { Vec::new() };
        let lists = arguments.windows(2).filter(|pair| pair[0] == "--with");
        lists.flat_map(|pair| pair[1].split(',')).filter_map(|name| name.parse().ok()).collect()
    }

    pub fn register(&mut self, program: &str, extras: &BTreeSet<Extra>) -> Result<()> {
        let is_new = !self.has_entry();
        if !is_new && !self.is_ours() {
            return Err(Error::refused(
                ErrorCode::NameTaken,
                "it has an MCP server named `wb` that set-up did not write",
            )
            .with_hint("rename or remove that server, then run `wb setup` again"));
        }
        let arguments = with_extras(self.arguments(), extras);
        let layout = &self.layout;
        match &mut self.document {
            Document::Json(document) if is_new => {
                document.set(&entry_path(layout), &(layout.new_entry)(program, &arguments))
            }
            Document::Json(document) if layout.command_is_list => {
                document.set(&member_path(layout, "command"), &[vec![program.to_owned()], arguments].concat().into())
            }
            Document::Json(document) => {
                document.set(&member_path(layout, "command"), &program.into())?;
                document.set(&member_path(layout, "args"), &arguments.into())
            }
            Document::Toml(document) => {
                let entry = toml_entry_or_new(document, layout.table)?;
                set_toml_command(entry, program, arguments);
                layout.variables_key.map_or(Ok(()), |key| list_variables(entry, layout.table, key, extras))
            }
        }
    }

    /// Only for an entry that [is ours](Self::is_ours).
    pub fn unregister(&mut self) {
        match &mut self.document {
            Document::Json(document) => document.remove(&entry_path(&self.layout)),
            Document::Toml(document) => remove_toml_entry(document, self.layout.table),
        }
    }

    pub fn is_ours(&self) -> bool {
        let command = match &self.document {
            Document::Json(_) if self.layout.command_is_list => self.command_list().into_iter().next(),
            Document::Json(document) => document.get::<String>(&member_path(&self.layout, "command")),
            Document::Toml(document) => {
                toml_entry(document, self.layout.table).and_then(|entry| entry.get("command")?.as_str()).map(Into::into)
            }
        };
        command.is_some_and(|command| program::is_ours(&command))
    }

    fn has_entry(&self) -> bool {
        match &self.document {
            Document::Json(document) => document.contains(&entry_path(&self.layout)),
            Document::Toml(document) => toml_entry(document, self.layout.table).is_some(),
        }
    }

    fn command_list(&self) -> Vec<String> {
        let Document::Json(document) = &self.document else { return Vec::new() };
        document.get(&member_path(&self.layout, "command")).unwrap_or_default()
    }

    fn arguments(&self) -> Vec<String> {
        match &self.document {
            Document::Json(_) if self.layout.command_is_list => self.command_list().into_iter().skip(1).collect(),
            Document::Json(document) => document.get(&member_path(&self.layout, "args")).unwrap_or_default(),
            Document::Toml(document) => {
                strings(toml_entry(document, self.layout.table).and_then(|entry| entry.get("args")))
            }
        }
    }
}

fn entry_path(layout: &ServersFile) -> [Step<'static>; 2] {
    [Key(layout.table), Key(SERVER_NAME)]
}

fn member_path(layout: &ServersFile, member: &'static str) -> [Step<'static>; 3] {
    [Key(layout.table), Key(SERVER_NAME), Key(member)]
}

/// The error gives the line's number and not its text, which may hold a key.
fn parse_toml(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        malformed(format!("it is not TOML: {} at line {}", error.message().trim(), before.matches('\n').count() + 1))
    })
}

/// Only `--with` is ours to change: the user may have chosen `--tools`.
fn with_extras(mut arguments: Vec<String>, extras: &BTreeSet<Extra>) -> Vec<String> {
    while let Some(at) = arguments.iter().position(|argument| argument == "--with") {
        arguments.drain(at..arguments.len().min(at + 2));
    }
    if arguments.is_empty() {
        arguments.push("mcp".to_owned());
    }
    if !extras.is_empty() {
        let names: Vec<_> = extras.iter().map(|extra| extra.as_str()).collect();
        arguments.extend(["--with".to_owned(), names.join(",")]);
    }
    arguments
}

fn toml_entry<'a>(document: &'a DocumentMut, table: &str) -> Option<&'a Item> {
    document.get(table)?.get(SERVER_NAME)
}

fn strings(list: Option<&Item>) -> Vec<String> {
    list.and_then(Item::as_array).into_iter().flatten().filter_map(|word| word.as_str().map(str::to_owned)).collect()
}

/// A new entry is written as the file writes its other servers: under a header of its own, or inline.
fn toml_entry_or_new<'a>(document: &'a mut DocumentMut, table: &str) -> Result<&'a mut Item> {
    let has_headers = document.get(table).is_none_or(|servers| servers.as_table().is_some_and(|it| !it.is_dotted()));
    let new_entry = if has_headers && toml_entry(document, table).is_none() {
        table_at_end(document).into()
    } else {
        toml_edit::value(InlineTable::new())
    };
    let servers = document.entry(table).or_insert_with(|| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        implicit.into()
    });
    let servers = servers.as_table_like_mut().ok_or_else(|| malformed(format!("`{table}` is not a table")))?;
    Ok(servers.entry(SERVER_NAME).or_insert(new_entry))
}

/// Comments at the end of the file belong to what stands above them, so a new table goes after them.
fn table_at_end(document: &mut DocumentMut) -> Table {
    let last_comments = document.trailing().as_str().unwrap_or_default();
    let mut table = Table::new();
    table.set_position(Some(isize::MAX));
    table.decor_mut().set_prefix(format!("{last_comments}\n"));
    document.set_trailing("");
    table
}

/// A value that is right already keeps its spelling.
fn set_toml_command(entry: &mut Item, program: &str, arguments: Vec<String>) {
    if entry.get("command").and_then(Item::as_str) != Some(program) {
        entry["command"] = toml_edit::value(program);
    }
    if strings(entry.get("args")) != arguments {
        entry["args"] = toml_edit::value(Array::from_iter(arguments));
    }
}

/// Makes the entry's list name the variables that the server needs. Those that the user added stay.
fn list_variables(entry: &mut Item, table: &str, key: &str, extras: &BTreeSet<Extra>) -> Result<()> {
    let listed = entry[key].or_insert(toml_edit::value(Array::new())).as_array_mut();
    let listed = listed.ok_or_else(|| malformed(format!("`{table}.{SERVER_NAME}.{key}` is not a list")))?;
    let needed = offer::variables(extras);
    let ours = offer::variables(&Extra::ALL.iter().copied().collect());
    listed.retain(|name| name.as_str().is_none_or(|name| needed.contains(&name) || !ours.contains(&name)));
    for name in needed {
        if !listed.iter().any(|other| other.as_str() == Some(name)) {
            listed.push(name);
        }
    }
    Ok(())
}

fn remove_toml_entry(document: &mut DocumentMut, table: &str) {
    let Some(servers) = document.get_mut(table).and_then(Item::as_table_like_mut) else { return };
    let Some(Item::Table(entry)) = servers.remove(SERVER_NAME) else { return };
    // Comments above our table's header are the user's.
    let above = entry.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
    let above = above.strip_suffix('\n').filter(|rest| rest.is_empty() || rest.ends_with('\n')).unwrap_or(above);
    let trailing = format!("{above}{}", document.trailing().as_str().unwrap_or_default());
    document.set_trailing(trailing);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_toml_servers_survives_a_round_trip() {
        let codex = wb_harness::describe(&wb_core::Harness::CODEX).unwrap().installations[0].servers.unwrap();
        for original in [
            "",
            "# only a comment\n",
            "model = 'x' # why\n\n[mcp_servers.a]\ncommand = 'a'\n\n[other]\nb = 1\n# c = 2\n",
            "mcp_servers.a.command = 'a'\nz = 1\n",
            "mcp_servers = {a = { command = 'a' }}\n",
            "[mcp_servers]\na = { command = 'a' }\n",
        ] {
            let mut servers = Servers::parse(&codex, original).unwrap();
            servers.register("/it's \"here\"/setup/current/wb", &[Extra::Phone].into()).unwrap();
            let mut servers = Servers::parse(&codex, &servers.into_text()).unwrap();
            assert_eq!(servers.extras(), [Extra::Phone].into());
            servers.unregister();
            assert_eq!(servers.into_text(), original);
        }
    }
}
