//! The entry named `wb` in a harness's list of MCP servers. Keys that the user added to it stay.

use std::collections::BTreeSet;

use serde_json::json;
use toml_edit::{Array, DocumentMut, Item, Table};
use wb_core::{Error, ErrorCode, Harness, Result};

use super::json_text::Step::{self, Key};
use super::json_text::{JsonText, malformed};
use super::{Extra, offer, program};

const ENTRY: [Step; 2] = [Key("mcpServers"), Key("wb")];

/// A harness's file of MCP servers.
#[derive(Debug)]
pub enum Servers {
    Json(JsonText),
    Toml(DocumentMut),
}

impl Servers {
    pub fn parse(harness: &Harness, text: &str) -> Result<Self> {
        if *harness == Harness::CODEX {
            parse_toml(text).map(Self::Toml)
        } else {
            JsonText::parse(text).map(Self::Json)
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Json(document) => document.into_text(),
            Self::Toml(document) => document.to_string(),
        }
    }

    /// The extras that our entry serves.
    pub fn extras(&self) -> BTreeSet<Extra> {
        let arguments = if self.is_ours() { self.arguments() } else { Vec::new() };
        let lists = arguments.windows(2).filter(|pair| pair[0] == "--with");
        lists.flat_map(|pair| pair[1].split(',')).filter_map(|name| name.parse().ok()).collect()
    }

    pub fn register(&mut self, harness: &Harness, program: &str, extras: &BTreeSet<Extra>) -> Result<()> {
        let is_new = !self.has_entry();
        if !is_new && !self.is_ours() {
            return Err(Error::refused(
                ErrorCode::NameTaken,
                "it has an MCP server named `wb` that set-up did not write",
            )
            .with_hint("rename or remove that server, then run `wb setup` again"));
        }
        let arguments = with_extras(self.arguments(), extras);
        match self {
            Self::Json(document) if is_new => {
                let mut entry = json!({ "type": "stdio", "command": program, "args": arguments });
                if *harness == Harness::WORKBUDDY {
                    (entry["timeout"], entry["disabled"]) = (120_000.into(), false.into());
                }
                document.set(&ENTRY, &entry)
            }
            Self::Json(document) => {
                document.set(&[ENTRY[0], ENTRY[1], Key("command")], &program.into())?;
                document.set(&[ENTRY[0], ENTRY[1], Key("args")], &arguments.into())
            }
            Self::Toml(document) => register_in_toml(document, program, arguments, &offer::variables(extras)),
        }
    }

    pub fn unregister(&mut self) {
        match (self.is_ours(), self) {
            (false, _) => {}
            (true, Self::Json(document)) => document.remove(&ENTRY),
            (true, Self::Toml(document)) => unregister_in_toml(document),
        }
    }

    pub fn is_ours(&self) -> bool {
        let command = match self {
            Self::Json(document) => document.get::<String>(&[ENTRY[0], ENTRY[1], Key("command")]),
            Self::Toml(document) => {
                toml_entry(document).and_then(|entry| entry.get("command")?.as_str()).map(Into::into)
            }
        };
        command.is_some_and(|command| program::is_ours(&command))
    }

    fn has_entry(&self) -> bool {
        match self {
            Self::Json(document) => document.contains(&ENTRY),
            Self::Toml(document) => toml_entry(document).is_some(),
        }
    }

    fn arguments(&self) -> Vec<String> {
        match self {
            Self::Json(document) => document.get(&[ENTRY[0], ENTRY[1], Key("args")]).unwrap_or_default(),
            Self::Toml(document) => strings(toml_entry(document).and_then(|entry| entry.get("args"))),
        }
    }
}

/// The error gives the line's number and not its text, which may hold a key.
pub fn parse_toml(text: &str) -> Result<DocumentMut> {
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

fn toml_entry(document: &DocumentMut) -> Option<&Item> {
    document.get("mcp_servers")?.get("wb")
}

fn strings(list: Option<&Item>) -> Vec<String> {
    list.and_then(Item::as_array).into_iter().flatten().filter_map(|word| word.as_str().map(str::to_owned)).collect()
}

fn register_in_toml(document: &mut DocumentMut, program: &str, arguments: Vec<String>, needed: &[&str]) -> Result<()> {
    // Comments at the end of the file belong to what stands above them, so the new table goes after them.
    let last_comments = document.trailing().as_str().unwrap_or_default().to_owned();
    let is_new = toml_entry(document).is_none();
    let servers = document.entry("mcp_servers").or_insert_with(|| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        implicit.into()
    });
    let gets_header = is_new && servers.as_table().is_some_and(|servers| !servers.is_dotted());
    let mut new = Table::new();
    if gets_header {
        new.set_position(Some(isize::MAX));
        new.decor_mut().set_prefix(format!("{last_comments}\n"));
    }
    let new = if gets_header { new.into() } else { toml_edit::value(new.into_inline_table()) };
    let servers = servers.as_table_like_mut().ok_or_else(|| malformed("`mcp_servers` is not a table".to_owned()))?;
    let entry = servers.entry("wb").or_insert(new);

    if entry.get("command").and_then(Item::as_str) != Some(program) {
        entry["command"] = toml_edit::value(program);
    }
    if strings(entry.get("args")) != arguments {
        entry["args"] = toml_edit::value(Array::from_iter(arguments));
    }
    // Codex gives a server only the variables that its entry names.
    let variables = entry["env_vars"].or_insert(toml_edit::value(Array::new())).as_array_mut();
    let variables = variables.ok_or_else(|| malformed("`mcp_servers.wb.env_vars` is not a list".to_owned()))?;
    let ours = offer::variables(&Extra::ALL.iter().copied().collect());
    variables.retain(|had| had.as_str().is_none_or(|had| needed.contains(&had) || !ours.contains(&had)));
    for name in needed {
        if !variables.iter().any(|had| had.as_str() == Some(name)) {
            variables.push(*name);
        }
    }
    if gets_header {
        document.set_trailing("");
    }
    Ok(())
}

fn unregister_in_toml(document: &mut DocumentMut) {
    let Some(servers) = document.get_mut("mcp_servers").and_then(Item::as_table_like_mut) else { return };
    let Some(Item::Table(entry)) = servers.remove("wb") else { return };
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
        for original in [
            "",
            "# only a comment\n",
            "model = 'x' # why\n\n[mcp_servers.a]\ncommand = 'a'\n\n[other]\nb = 1\n# c = 2\n",
            "mcp_servers.a.command = 'a'\nz = 1\n",
            "mcp_servers = {a = { command = 'a' }}\n",
            "[mcp_servers]\na = { command = 'a' }\n",
        ] {
            let mut servers = Servers::parse(&Harness::CODEX, original).unwrap();
            servers.register(&Harness::CODEX, "/it's \"here\"/setup/current/wb", &[Extra::Phone].into()).unwrap();
            let mut servers = Servers::parse(&Harness::CODEX, &servers.into_text()).unwrap();
            assert_eq!(servers.extras(), [Extra::Phone].into());
            servers.unregister();
            assert_eq!(servers.into_text(), original);
        }
    }
}
