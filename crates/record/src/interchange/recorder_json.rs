//! Chrome DevTools Recorder JSON. Scripts in it are never run.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;
use wb_core::{Result, Time};

use super::{Import, malformed, require_room};
use crate::backend::Signal;
use crate::library::Status;
use crate::model::{Action, Effect, Field, Node, Place, Surface};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];

#[derive(Deserialize)]
struct Flow {
    title: String,
    steps: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    r#type: String,
    url: String,
    value: String,
    key: String,
    button: String,
    target: String,
    selectors: Vec<Value>,
    asserted_events: Vec<Item>,
    visible: Option<bool>,
    count: Option<u64>,
}

pub(super) fn read(text: &str, now: Time) -> Result<Import> {
    wb_store::read::check_json_size(text.as_bytes())?;
    let flow: Flow = serde_json::from_str(text).map_err(|error| malformed(error.line()))?;
    let mut signals = Vec::new();
    let mut held = HashSet::new();
    let mut focus = None;
    let mut last_changed = None;
    // Each tab's number by the Recorder's name for it, and its URL by that number.
    let mut tabs = HashMap::from([("main".to_owned(), 0)]);
    let mut urls = HashMap::new();
    for item in flow.steps {
        let opened = tabs.len();
        let tab = if item.target.is_empty() { 0 } else { *tabs.entry(item.target.clone()).or_insert(opened) };
        if item.r#type == "navigate" {
            urls.insert(tab, item.url.clone());
        }
        let place = Place { tab, url: urls.get(&tab).cloned().unwrap_or_default(), ..Place::default() };
        let node = node_of(&item.selectors);
        let act = |action, node| Signal::Act { place: place.clone(), action, node };
        let changed = Signal::Caused(Effect::Changed);
        match (item.r#type.as_str(), node.clone()) {
            ("navigate", _) if crate::rules::address::origin(&item.url).is_some() => {
                signals.push(act(Action::Open, None))
            }
            ("click", Some(_)) if item.button == "secondary" => signals.push(act(Action::RightClick, node.clone())),
            ("click", Some(_)) if matches!(item.button.as_str(), "" | "primary") => {
                signals.extend([act(Action::Click, node.clone()), changed])
            }
            ("doubleClick", Some(_)) => signals.extend([act(Action::DoubleClick, node.clone()), changed]),
            ("hover", Some(_)) => signals.push(act(Action::Hover, node.clone())),
            ("waitForElement", Some(_)) if item.visible != Some(false) && matches!(item.count, None | Some(1)) => {
                signals.push(act(Action::Wait, node.clone()))
            }
            ("change", Some(node)) => {
                let hints = Value::from(item.selectors.clone()).to_string();
                // The Recorder writes a new line as Enter, between two changes of one field.
                let newline = item.value.contains('\n') && last_changed.as_ref() == Some(&node.handle);
                last_changed = Some(node.handle.clone());
                let node = Node { field: Some(Field { value: item.value, hints, ..Field::default() }), ..node };
                focus = Some(node.clone());
                signals.push(Signal::Typed { place: place.clone(), node, before: String::new(), newline });
            }
            ("keyDown", _) if MODIFIERS.contains(&item.key.as_str()) => drop(held.insert(item.key)),
            ("keyUp", _) => drop(held.remove(&item.key)),
            // A plain character is part of a value, which a `change` step has whole.
            ("keyDown", _) if item.key.chars().count() == 1 && !held.contains("Control") && !held.contains("Meta") => {}
            ("keyDown", _) => {
                let chord = MODIFIERS.iter().copied().filter(|name| held.contains(*name)).chain([item.key.as_str()]);
                signals.push(act(Action::Key { key: chord.collect::<Vec<_>>().join("+") }, focus.take()));
                signals.extend((item.key == "Enter").then_some(changed));
            }
            ("scroll", _) => signals.push(act(Action::Scroll, None)),
            ("setViewport" | "close" | "emulateNetworkConditions", _) => {}
            _ => signals.push(Signal::gap(place.clone(), "a script, or a step that can't be done by its selector")),
        }
        if matches!(item.r#type.as_str(), "click" | "doubleClick") {
            focus = None;
        }
        for event in item.asserted_events.into_iter().filter(|event| !event.url.is_empty()) {
            urls.insert(tab, event.url.clone());
            signals.push(Signal::Reached(event.url));
        }
        require_room(signals.len())?;
    }
    let signals = signals.into_iter().map(|signal| (now, signal)).collect();
    Ok(Import { title: flow.title, surface: Surface::Browser, status: Status::Completed, signals })
}

/// By role and name if the file has them, else by a selector, else by text, else by role alone.
fn node_of(selectors: &[Value]) -> Option<Node> {
    let last_links: Vec<&str> = selectors
        .iter()
        .filter_map(|chain| chain.as_array().map_or(Some(chain), |chain| chain.last())?.as_str())
        .collect();
    let mut by_role = last_links.iter().filter_map(|selector| selector.strip_prefix("aria/")).map(|aria| {
        let (name, role) = aria.strip_suffix("\"]").and_then(|rest| rest.rsplit_once("[role=\"")).unwrap_or((aria, ""));
        Node::new(role, name)
    });
    let aria = by_role.clone().find(|node| !node.name.is_empty());
    let selector = last_links.iter().find(|selector| !selector.starts_with("aria/") && !selector.starts_with("text/"));
    let by_selector = selector
        .map(|selector| Node { selector: Some(selector.trim_start_matches("pierce/").to_owned()), ..Node::default() });
    let by_text =
        || last_links.iter().find_map(|selector| selector.strip_prefix("text/")).map(|text| Node::new("", text));
    // A chain of names means that the last was not the only one of its kind.
    let is_aria = |link: &Value| link.as_str().is_some_and(|link| link.starts_with("aria/"));
    let has_lookalikes =
        selectors.iter().filter_map(Value::as_array).any(|chain| chain.len() > 1 && chain.iter().all(is_aria));
    let node = match (aria, by_selector) {
        (Some(named), Some(found)) if has_lookalikes => Node { selector: found.selector, ..named },
        (aria, by_selector) => {
            aria.or(by_selector).or_else(by_text).or_else(|| by_role.find(|node| !node.role.is_empty()))?
        }
    };
    Some(Node { handle: format!("{}{:?}", node.name, node.selector), ..node })
}
