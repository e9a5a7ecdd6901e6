//! The public interface. Snapshots show each change in review. What a release offered is kept apart from them, where
//! `UPDATE_GENERATED` does not reach, and must still be there.

mod config_page;
mod promises;
mod settings;
mod variables;

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};
use wb_cli::clap::{Arg, ArgAction, Command};
use wb_core::ErrorCode;
use wb_test_support::{Home, generated};

use self::promises::Promises;
use super::mcp::Client;
use crate::harness_names::product_sources;
use crate::releases::Release;
use crate::story::commands;

/// One line for each command and for each of its arguments, without the help, which may be reworded freely.
fn command_line() -> String {
    let describe = |(name, command): (String, Command)| {
        let is_shared = |argument: &Arg| {
            argument.is_global_set() && (argument.get_short() == Some('C') || values(argument) == "jsonl|text")
        };
        let arguments = command.get_arguments().filter(|argument| {
            argument.get_id() != "help" && !argument.is_hide_set() && (name == "wb" || !is_shared(argument))
        });
        let aliases: String = command.get_all_aliases().map(|alias| format!(" (alias {alias})")).collect();
        format!("{name}{aliases}\n{}", arguments.map(argument_line).collect::<String>())
    };
    commands().into_iter().map(describe).collect()
}

fn argument_line(argument: &Arg) -> String {
    let short = argument.get_short().filter(|_| argument.get_long().is_some());
    let mut parts: Vec<_> = short.map(|short| format!("-{short},")).into_iter().chain([argument.to_string()]).collect();
    if argument.get_action().takes_values() {
        parts.extend(Some(values(argument)).filter(|values| !values.is_empty()));
        parts.extend(argument.get_default_values().iter().map(|value| format!("(default {})", value.display())));
    }
    parts.extend(argument.get_all_aliases().into_iter().flatten().map(|alias| format!("(alias --{alias})")));
    parts.extend(argument.get_env().map(|variable| format!("(or ${})", variable.display())));
    let repeats = !argument.is_positional() && matches!(argument.get_action(), ArgAction::Append);
    parts.extend(repeats.then(|| "(repeats)".to_owned()));
    parts.extend(argument.is_required_set().then(|| "(required)".to_owned()));
    format!("    {}\n", parts.join(" "))
}

fn values(argument: &Arg) -> String {
    argument.get_possible_values().iter().map(|value| value.get_name()).collect::<Vec<_>>().join("|")
}

fn mcp_tools() -> Vec<Value> {
    Client::start(&Home::new(), &["--with", "phone,record"]).tools()
}

fn schemas() -> Vec<Value> {
    wb_suite::schemas::all().into_iter().map(|schema| schema.document).collect()
}

/// The lists of names that scripts rely on, each with its file. Release 0.1.0 has no such files.
fn name_lists() -> [(&'static str, BTreeSet<String>); 3] {
    let error_codes = ErrorCode::ALL.iter().map(ToString::to_string).collect();
    [("error-codes.txt", error_codes), ("settings.txt", settings::all()), ("variables.txt", variables::all())]
}

#[test]
fn the_snapshots_are_current() {
    for (file, names) in name_lists() {
        let lines: String = names.iter().map(|name| format!("{name}\n")).collect();
        generated::assert_current(&format!("tests/cli/suite/interface/{file}"), &lines);
    }
    generated::assert_current("tests/cli/suite/interface/command-line.txt", &command_line());
    generated::assert_current("tests/cli/suite/interface/mcp-tools.json", &format!("{:#}\n", json!(mcp_tools())));
}

#[test]
fn every_help_has_examples() {
    for (name, command) in commands() {
        assert!(command.get_after_help().or(command.get_after_long_help()).is_some(), "{name} has none");
    }
}

#[test]
fn all_that_a_release_offered_is_still_there() {
    let now = Promises::of(&command_line(), &mcp_tools(), &schemas());
    for release in Release::all() {
        let tools: Vec<Value> = serde_json::from_str(&release.read("mcp-tools.json")).unwrap();
        let then = Promises::of(&release.read("command-line.txt"), &tools, &release.lines("schemas.jsonl"));
        let broken = then.broken_by(&now);
        assert!(broken.is_empty(), "this breaks scripts written for {}:\n{}", release.version, broken.join("\n"));
    }
}

#[test]
fn all_that_a_release_named_is_still_there() {
    for (file, now) in name_lists() {
        for release in Release::all().iter().filter(|release| release.version != "0.1.0") {
            let then = release.read(file);
            let gone: Vec<_> = then.lines().filter(|name| !now.contains(*name)).collect();
            assert!(gone.is_empty(), "this breaks scripts written for {}: {file} lost {gone:?}", release.version);
        }
    }
}

/// A code that stayed in the list while its errors got another would break a script unnoticed.
#[test]
fn every_error_code_is_given_somewhere() {
    let mention = Regex::new(r"ErrorCode::(\w+)").unwrap();
    let names = ErrorCode::ALL.iter().map(|code| format!("{code:?}"));
    // The phone makes its codes from their spellings, which the schema of `phone.error` pins.
    let mut unused: BTreeSet<_> = names.filter(|name| !name.starts_with("Phone")).collect();
    for (_, code) in product_sources() {
        for found in mention.captures_iter(&code) {
            unused.remove(&found[1]);
        }
    }
    assert_eq!(unused, BTreeSet::new());
}

#[test]
fn any_removal_from_the_command_line_breaks_a_promise() {
    let whole = command_line();
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    for line in whole.lines() {
        match blocks.last_mut().filter(|_| line.starts_with(' ')) {
            Some(block) => block.push(line),
            None => blocks.push(vec![line]),
        }
    }
    for block in blocks {
        let of = |lines: &[&str]| Promises::of(&lines.join("\n"), &[], &[]);
        assert!(!of(&block).broken_by(&of(&[])).is_empty());
        for at in 1..block.len() {
            let fewer_values = block[at]
                .split_once('|')
                .map(|(start, rest)| format!("{start}{}", rest.trim_start_matches(|c| !matches!(c, '|' | ' '))));
            for replacement in [Some(vec![]), fewer_values.as_deref().map(|line| vec![line])].into_iter().flatten() {
                let changed = [&block[..at], &replacement, &block[at + 1..]].concat();
                assert!(!of(&block).broken_by(&of(&changed)).is_empty(), "{}: {}", block[0], block[at]);
            }
        }
    }
}

/// The value without one of its properties or one of its enum's words, in every way that there is.
fn removals(whole: &Value, pointer: &str) -> Vec<(String, Value)> {
    let keys: Vec<_> = match whole.pointer(pointer).unwrap() {
        Value::Object(fields) => fields.keys().map(|key| key.replace('~', "~0").replace('/', "~1")).collect(),
        Value::Array(items) => (0..items.len()).map(|at| at.to_string()).collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    // A condition only narrows fields that are described elsewhere.
    for key in keys.into_iter().filter(|key| key != "if" && key != "then") {
        let inner = format!("{pointer}/{key}");
        if ["/properties", "/enum", "/oneOf"].iter().any(|list| pointer.ends_with(list)) {
            let mut less = whole.clone();
            match less.pointer_mut(pointer).unwrap() {
                Value::Array(items) => items.remove(key.parse().unwrap()),
                fields => fields.as_object_mut().unwrap().remove(&key).unwrap(),
            };
            found.push((inner.clone(), less));
        }
        found.extend(removals(whole, &inner));
    }
    found
}

#[test]
fn any_removal_from_a_tool_or_a_schema_breaks_a_promise() {
    let of_tool: fn(&Value) -> Promises = |tool| Promises::of("", std::slice::from_ref(tool), &[]);
    let of_schema: fn(&Value) -> Promises = |schema| Promises::of("", &[], std::slice::from_ref(schema));
    let mut tried = 0;
    for (documents, of) in [(mcp_tools(), of_tool), (schemas(), of_schema)] {
        for document in documents {
            let (promised, name) = (of(&document), document.get("name").unwrap_or(&document["title"]));
            for (place, less) in removals(&document, "") {
                assert!(!promised.broken_by(&of(&less)).is_empty(), "{name} could lose {place}");
                tried += 1;
            }
        }
    }
    assert!(tried > 2000, "only {tried} removals were found");
}

#[test]
fn a_new_demand_breaks_a_promise_and_a_new_offer_does_not() {
    let of = |flag: &str, needed: &[&str], id: Value| {
        let input = json!({ "properties": { "a": {}, "b": {} }, "required": needed });
        let schema = json!({ "title": "r", "properties": { "id": { "type": id } } });
        Promises::of(&format!("wb x\n{flag}"), &[json!({ "name": "t", "inputSchema": input })], &[schema])
    };
    let then = of("", &["a"], json!("string"));
    assert_eq!(then.broken_by(&of("    --new <N>", &[], json!("string"))), [""; 0]);
    assert_eq!(
        then.broken_by(&of("    --new <N> (required)", &["a", "b"], json!(["string", "null"]))),
        ["new: record r.id may be \"null\"", "new: tool t needs \"b\"", "new: wb x needs --new"]
    );
}
