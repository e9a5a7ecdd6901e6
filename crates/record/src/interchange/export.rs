//! A Workflow as Chrome DevTools Recorder JSON.

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Result};

use crate::library::Workflow;
use crate::model::{Action, Effect, Part, Step, Surface, Target, Template, Values};
use crate::rules::address;

/// A variable with neither a value nor a default stays as `{{name}}`. The format has no guards.
pub fn export(workflow: &Workflow, mut values: Values) -> Result<Value> {
    if workflow.surface != Surface::Browser {
        return Err(Error::refused(
            ErrorCode::NotABrowserWorkflow,
            format!("{} is of a desktop, and Recorder JSON is for pages", workflow.id),
        ));
    }
    for variable in &workflow.variables {
        if let Some(default) = &variable.default {
            values.entry(variable.name.clone()).or_insert_with(|| default.clone());
        }
    }
    let steps: Vec<Value> = workflow.gates.iter().flat_map(|step| items(step, &values)).collect();
    Ok(json!({ "title": workflow.title, "steps": steps }))
}

/// The Recorder's steps for one of ours. It has none for other tabs, frames or dialogs, which are left to do by hand.
fn items(step: &Step, values: &Values) -> Vec<Value> {
    let selectors = json!([[step.target.as_ref().map(|target| selector(target, values))]]);
    let click =
        |kind, button| json!({ "type": kind, "selectors": selectors, "button": button, "offsetX": 4, "offsetY": 4 });
    let change = |value| json!({ "type": "change", "selectors": selectors, "value": value });
    let is_in_main_page = step.location.tab == 0
        && step.target.as_ref().is_none_or(|target| target.frame.is_empty() && target.role != "dialog");
    let mut items = match &step.action {
        Action::Open if is_in_main_page => {
            vec![json!({ "type": "navigate", "url": address::fill(&step.location.url, values) })]
        }
        Action::Click if is_in_main_page => vec![click("click", "primary")],
        Action::RightClick if is_in_main_page => vec![click("click", "secondary")],
        Action::DoubleClick if is_in_main_page => vec![click("doubleClick", "primary")],
        Action::Hover if is_in_main_page => vec![json!({ "type": "hover", "selectors": selectors })],
        Action::Wait if is_in_main_page => vec![json!({ "type": "waitForElement", "selectors": selectors })],
        Action::Type { variable, .. } if is_in_main_page => {
            vec![change(values.get(variable).cloned().unwrap_or_else(|| format!("{{{{{variable}}}}}")))]
        }
        Action::Select { option } if is_in_main_page => vec![change(option.fill(values))],
        Action::Key { key } if is_in_main_page => {
            let down = key.split('+').map(|key| json!({ "type": "keyDown", "key": key }));
            down.chain(key.rsplit('+').map(|key| json!({ "type": "keyUp", "key": key }))).collect()
        }
        _ => {
            return vec![
                json!({ "type": "customStep", "name": "by-hand", "parameters": { "text": step.to_string() } }),
            ];
        }
    };
    if let Some(url) = step.effects.iter().find(|effect| matches!(effect, Effect::Page { .. })).and_then(Effect::text) {
        items[0]["assertedEvents"] = json!([{ "type": "navigation", "url": address::fill(url, values) }]);
    }
    items
}

/// The Recorder takes the first match, so a target that needs its row or its heading must carry it in the selector.
fn selector(target: &Target, values: &Values) -> String {
    let name = target.name.fill(values);
    let element = match name.as_str() {
        "" => format!("*[@type={0} or @role={0} or local-name()={0}]", quote(&target.role)),
        name => format!("*[text()[normalize-space()={0}] or @aria-label={0}]", quote(name)),
    };
    let exact = |texts| target.distinguishing(texts).filter(|text| !text.parts().contains(&Part::Anything));
    let text_equals = |text: &Template| format!("text()[normalize-space()={}]", quote(&text.fill(values)));
    let near = target.near.as_deref().and_then(|texts| exact(texts).next());
    let scope = match (&target.selector, near) {
        (Some(selector), _) => return selector.fill(values),
        _ if !target.row.is_empty() => {
            let cells: String = exact(&target.row).map(|text| format!("[.//{}]", text_equals(text))).collect();
            format!("//*[self::li or self::tr or self::article or @role='row' or @role='listitem']{cells}/descendant::")
        }
        (_, Some(text)) if target.has_lookalikes => {
            format!("//{}/ancestor::*[.//{element}][1]/descendant::", text_equals(text))
        }
        _ if target.has_lookalikes => {
            format!(
                "//*[{} or @aria-label={}]/following::",
                text_equals(&target.group),
                quote(&target.group.fill(values))
            )
        }
        _ if target.role == "text" => return format!("text/{name}"),
        _ if target.role.is_empty() => return format!("aria/{name}"),
        _ => return format!("aria/{name}[role=\"{}\"]", target.role),
    };
    format!("xpath/{scope}{element}[1]")
}

/// XPath has no escapes.
fn quote(text: &str) -> String {
    if text.contains('"') { format!("concat(\"{}\")", text.replace('"', "\",'\"',\"")) } else { format!("\"{text}\"") }
}
