//! Chrome DevTools Recorder JSON. Scripts in it are never run.

use serde::Deserialize;
use serde_json::Value;
use wb_core::{Result, Time};

use super::{Import, malformed};
use crate::capture::Signal;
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
}

pub(super) fn read(text: &str, now: Time) -> Result<Import> {
    let flow: Flow = serde_json::from_str(text).map_err(|error| malformed(error.line()))?;
    let (mut signals, mut held, mut focus) = (Vec::new(), Vec::new(), None);
    let mut tabs = vec!["main".to_owned()];
    let mut urls = std::collections::HashMap::new();
    for item in flow.steps {
        if !item.target.is_empty() && !tabs.contains(&item.target) {
            tabs.push(item.target.clone());
        }
        let tab = tabs.iter().position(|tab| *tab == item.target).unwrap_or(0);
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
            ("click", Some(_)) => signals.extend([act(Action::Click, node.clone()), changed]),
            ("doubleClick", Some(_)) => signals.extend([act(Action::DoubleClick, node.clone()), changed]),
            ("hover", Some(_)) => signals.push(act(Action::Hover, node.clone())),
            ("waitForElement", Some(_)) => signals.push(act(Action::Wait, node.clone())),
            ("change", Some(node)) => {
                let hints = Value::from(item.selectors.clone()).to_string();
                let node = Node { field: Some(Field { value: item.value, hints, ..Field::default() }), ..node };
                focus = Some(node.clone());
                signals.push(Signal::Typed { place: place.clone(), node, before: String::new(), newline: false });
            }
            ("keyDown", _) if MODIFIERS.contains(&item.key.as_str()) => held.push(item.key),
            ("keyUp", _) => held.retain(|key| *key != item.key),
            // A plain character is part of a value, which a `change` step has whole.
            ("keyDown", _)
                if item.key.chars().count() == 1 && !held.iter().any(|key| key == "Control" || key == "Meta") => {}
            ("keyDown", _) => {
                let chord = MODIFIERS
                    .iter()
                    .copied()
                    .filter(|name| held.iter().any(|key| key == name))
                    .chain([item.key.as_str()]);
                signals.push(act(Action::Key { key: chord.collect::<Vec<_>>().join("+") }, focus.take()));
                signals.extend((item.key == "Enter").then_some(changed));
            }
            ("scroll", _) => signals.push(act(Action::Scroll, None)),
            ("setViewport" | "close" | "emulateNetworkConditions", _) => {}
            _ => signals.push(Signal::gap(place.clone(), "a script, or a step with no usable selector")),
        }
        if item.r#type.ends_with("lick") {
            focus = None;
        }
        for event in item.asserted_events.into_iter().filter(|event| !event.url.is_empty()) {
            urls.insert(tab, event.url.clone());
            signals.push(Signal::Reached(event.url));
        }
    }
    let signals = signals.into_iter().map(|signal| (now, signal)).collect();
    Ok(Import { title: flow.title, surface: Surface::Browser, status: Status::Completed, signals })
}

/// By role and name if the file has them, else by text, else by a selector.
fn node_of(selectors: &[Value]) -> Option<Node> {
    let last: Vec<&str> = selectors
        .iter()
        .filter_map(|chain| chain.as_array().map_or(Some(chain), |chain| chain.last())?.as_str())
        .collect();
    let aria = last.iter().filter_map(|selector| selector.strip_prefix("aria/")).find_map(|aria| {
        let (name, role) = aria.strip_suffix("\"]").and_then(|rest| rest.rsplit_once("[role=\"")).unwrap_or((aria, ""));
        (!name.is_empty()).then(|| Node::new(role, name))
    });
    let selector = last.iter().find(|selector| !selector.starts_with("aria/") && !selector.starts_with("text/"));
    let by_selector = selector
        .map(|selector| Node { selector: Some(selector.trim_start_matches("pierce/").to_owned()), ..Node::default() });
    let by_text = || last.iter().find_map(|selector| selector.strip_prefix("text/")).map(|text| Node::new("", text));
    let node = aria.or(by_selector).or_else(by_text)?;
    Some(Node { handle: format!("{}{:?}", node.name, node.selector), ..node })
}
