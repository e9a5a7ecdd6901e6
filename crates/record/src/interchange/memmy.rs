//! Memmy's events.jsonl, from macOS. Its coordinates and the values of clicked fields are left behind.

use serde_json::Value;
use wb_core::{Error, Result, Time};

use super::{Import, malformed, require_room};
use crate::capture::Signal;
use crate::desktop::key::{Held, Key};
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
    // A line that tells no time has that of the line before it.
    let (mut place, mut focus, mut time) = (Place::default(), None::<Node>, now);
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
            (place, focus) = (Place { app: app.to_owned(), ..Place::default() }, None);
        }
        time = string("/timestamp").parse().or_else(|_| string("/createdAt").parse()).unwrap_or(time);
        let act = |action, node| Signal::Act { place: place.clone(), action, node };
        let signal = match string("/eventType") {
            "page_context" => {
                (place.url, place.title) = (string("/details/url").to_owned(), string("/details/title").to_owned());
                continue;
            }
            "mouse_click" => {
                let of = |key: &str| string(&format!("/details/accessibility/{key}"));
                let name =
                    [of("title"), of("description")].into_iter().find(|name| !name.is_empty()).unwrap_or_default();
                // Memmy saw no effects, and a click on mere text that has none would be dropped as noise.
                let role =
                    names::role(of("role"), of("subrole")).aria().filter(|role| !matches!(*role, "text" | "image"));
                let node = Node {
                    handle: number.to_string(),
                    group: of("ancestors/0/title").to_owned(),
                    ..Node::new(role.unwrap_or("element"), name)
                };
                let field = Field { concealed: of("subrole") == "AXSecureTextField", ..Field::default() };
                focus = matches!(node.role.as_str(), "textbox" | "searchbox" | "combobox")
                    .then(|| Node { field: Some(field), ..node.clone() });
                match (string("/details/button"), event["details"]["clickCount"].as_u64()) {
                    _ if name.is_empty() && focus.is_none() => {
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
    let (control, meta) = (held(["ctrl", "control"]), held(["cmd", "command"]));
    if name == last && !control && !meta {
        return None;
    }
    let held = Held { control, alt: held(["option", "alt"]), shift: keys.contains(&"shift"), meta };
    Some(Key { name, held }.chord())
}
