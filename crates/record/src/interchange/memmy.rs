//! Memmy's events.jsonl, from macOS. Its coordinates and the values of clicked fields are left behind.

use serde_json::Value;
use wb_core::{Error, Result, Time};

use super::{Import, malformed, require_room};
use crate::backend::Signal;
use crate::desktop::key::{Key, Modifiers};
use crate::desktop::macos::names;
use crate::library::Status;
use crate::model::{Action, Field, Node, Place, Surface};

pub(super) fn read(text: &str, now: Time) -> Result<Import> {
    let mut import = Import {
        title: "Imported from Memmy".to_owned(),
        surface: Surface::Macos,
        status: Status::Interrupted,
        signals: Vec::new(),
    };
    let mut place = Place::default();
    let mut focus: Option<Node> = None;
    // A line without a time has that of the line before it.
    let mut time = now;
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        require_room(import.signals.len())?;
        wb_store::read::check_json_size(line.as_bytes())
            .map_err(|error| error.within(format_args!("line {number}")))?;
        let Ok(event) = serde_json::from_str::<Value>(line) else {
            if import.signals.is_empty() && line.contains("human_history_metadata") {
                return Err(malformed(number));
            }
            import.signals.push((time, Signal::gap(place.clone(), &format!("line {number} of the file is damaged"))));
            continue;
        };
        let string = |pointer: &str| event.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        if let Some(version) = event["schemaVersion"].as_u64().filter(|version| *version > 1) {
            return Err(Error::too_new("Memmy's file", version, 1));
        }
        if !string("/title").is_empty() {
            string("/title").clone_into(&mut import.title);
        }
        let app = string("/application/name");
        if !app.is_empty() && app != place.app {
            place = Place { app: app.to_owned(), ..Place::default() };
            focus = None;
        }
        time = string("/timestamp").parse().or_else(|_| string("/createdAt").parse()).unwrap_or(time);
        let act = |action, node| Signal::Act { place: place.clone(), action, node };
        let signal = match string("/eventType") {
            "page_context" => {
                place.url = string("/details/url").to_owned();
                place.title = string("/details/title").to_owned();
                continue;
            }
            "mouse_click" => {
                let node = clicked_node(&event, number);
                focus = as_field(&node, &event);
                match (string("/details/button"), event["details"]["clickCount"].as_u64()) {
                    _ if node.name.is_empty() && focus.is_none() => {
                        Signal::gap(place.clone(), "a click on something with no name")
                    }
                    ("right", _) => act(Action::RightClick, Some(node)),
                    (_, Some(2)) => act(Action::DoubleClick, Some(node)),
                    _ => act(Action::Click, Some(focus.clone().unwrap_or(node))),
                }
            }
            "text_input" => {
                let unknown =
                    || Node { handle: number.to_string(), ..Node::new("textbox", string("/details/input/label")) };
                let node = focus.get_or_insert_with(unknown);
                let field = node.field.get_or_insert_default();
                if event["details"]["redacted"] != true {
                    field.value += string("/details/text");
                }
                Signal::Typed { place: place.clone(), node: node.clone(), before: String::new(), newline: false }
            }
            "key_press" => {
                for key in
                    event["details"]["keys"].as_array().into_iter().flatten().filter_map(|key| chord(key.as_str()?))
                {
                    require_room(import.signals.len())?;
                    import.signals.push((time, act(Action::Key { key }, focus.take())));
                }
                continue;
            }
            "scroll" => act(Action::Scroll, None),
            "recording_stopped" if !string("/details/reason").starts_with("helper_exit") => {
                import.status = Status::Completed;
                continue;
            }
            _ => continue,
        };
        import.signals.push((time, signal));
    }
    Ok(import)
}

fn accessibility<'a>(event: &'a Value, key: &str) -> &'a str {
    event.pointer(&format!("/details/accessibility/{key}")).and_then(Value::as_str).unwrap_or_default()
}

fn clicked_node(event: &Value, line_number: usize) -> Node {
    let names = [accessibility(event, "title"), accessibility(event, "description")];
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
    // Memmy records no effects, and a click on plain text without one would be dropped as noise.
    let role = names::role(accessibility(event, "role"), accessibility(event, "subrole")).aria();
    let role = role.filter(|role| !matches!(*role, "text" | "image")).unwrap_or("element");
    Node {
        handle: line_number.to_string(),
        group: accessibility(event, "ancestors/0/title").to_owned(),
        ..Node::new(role, name)
    }
}

/// The clicked node as an empty field, if it takes text.
fn as_field(node: &Node, event: &Value) -> Option<Node> {
    let field = Field { concealed: accessibility(event, "subrole") == "AXSecureTextField", ..Field::default() };
    matches!(node.role.as_str(), "textbox" | "searchbox" | "combobox")
        .then(|| Node { field: Some(field), ..node.clone() })
}

/// `cmd+s` as `Meta+s`. Option with a letter types a character, and so is dropped like any other.
fn chord(keys: &str) -> Option<String> {
    let keys: Vec<_> = keys.split('+').collect();
    let held = |names: [&str; 2]| keys.iter().any(|key| names.contains(key));
    let named = [
        ("return", "Enter"),
        ("enter", "Enter"),
        ("tab", "Tab"),
        ("escape", "Escape"),
        ("up", "ArrowUp"),
        ("down", "ArrowDown"),
    ];
    let last = *keys.last()?;
    let name = named.iter().find(|(name, _)| *name == last).map_or(last, |(_, key)| key).to_owned();
    let control = held(["ctrl", "control"]);
    let meta = held(["cmd", "command"]);
    if name == last && !control && !meta {
        return None;
    }
    let held = Modifiers { control, alt: held(["option", "alt"]), shift: keys.contains(&"shift"), meta };
    Some(Key { name, held }.chord())
}
