//! A Workflow as Chrome DevTools Recorder JSON. Its players take the first element that fits and check nothing, so a
//! step is written only if its selector and its value mean what ours do.

use serde_json::{Value, json};
use wb_core::Result;

use super::exportable::{refusal, values_for};
use crate::library::Workflow;
use crate::model::{Action, Effect, Part, Step, Target, Template, Values};
use crate::rules::proof::Proof;
use crate::rules::{address, query};

/// What a step has that the format lacks.
type Lack = &'static str;

/// A variable with neither a value nor a default stays as `{{name}}`. The format has no guards.
pub fn export(workflow: &Workflow, values: Values) -> Result<Value> {
    let values = values_for(workflow, values)?;
    let mut steps = Vec::new();
    for (index, step) in workflow.gates.iter().enumerate() {
        let refuse = |what| refusal("Recorder JSON", index, step, what).with_hint("try --to playwright");
        steps.extend(items(step, &values).map_err(refuse)?);
    }
    Ok(json!({ "title": workflow.title, "steps": steps }))
}

/// The Recorder's steps for one of ours.
fn items(step: &Step, values: &Values) -> Result<Vec<Value>, Lack> {
    if step.location.tab != 0 || step.target.as_ref().is_some_and(|target| !target.frame.is_empty()) {
        return Err("another tab or a frame");
    }
    if step.optional || !step.reads.is_empty() {
        return Err("a condition or a value to read");
    }
    let on = |kind: &str, target: &Target| Ok(json!({ "type": kind, "selectors": [[selector(target, values)?]] }));
    let mut items = step.pointed_at.iter().map(|menu| on("hover", menu)).collect::<Result<Vec<_>, Lack>>()?;
    let with = |kind, more: Value| -> Result<Value, Lack> {
        let mut item = on(kind, step.target.as_ref().ok_or("no target")?)?;
        item.as_object_mut().into_iter().for_each(|item| item.extend(more.as_object().cloned().unwrap_or_default()));
        Ok(item)
    };
    let click = |kind, button| with(kind, json!({ "button": button, "offsetX": 4, "offsetY": 4 }));
    let own = items.len();
    match &step.action {
        Action::Open => {
            let url = address::fill(&step.location.url, values) + &query::fill(&step.location.query, values);
            items.push(json!({ "type": "navigate", "url": url }));
        }
        Action::Click => items.push(click("click", "primary")?),
        Action::RightClick => items.push(click("click", "secondary")?),
        Action::DoubleClick => items.push(click("doubleClick", "primary")?),
        Action::Hover => items.push(with("hover", json!({}))?),
        Action::Wait => items.push(with("waitForElement", json!({}))?),
        Action::Type { editor: true, .. } => return Err("a rich-text or code editor"),
        Action::Type { separator: Some(_), .. } => return Err("text to add to what a field holds"),
        Action::Type { .. } if step.target.as_ref().is_some_and(|target| target.role == "dialog") => {
            return Err("a dialog");
        }
        Action::Type { variable, .. } => {
            items.push(with("change", json!({ "value": Template::variable(variable).fill(values) }))?)
        }
        Action::Select { option, sent } => {
            items.push(with("change", json!({ "value": value_of(step, option, sent.as_ref(), values)? }))?)
        }
        Action::Key { key } => {
            items.extend(key.split('+').map(|key| json!({ "type": "keyDown", "key": key })));
            items.extend(key.rsplit('+').map(|key| json!({ "type": "keyUp", "key": key })));
        }
        Action::Answer { .. } => return Err("a dialog"),
        Action::PickDate { .. } => return Err("a calendar"),
        Action::Upload { .. } => return Err("a file"),
        Action::Drag { .. } => return Err("a drag"),
        Action::Gap { .. } | Action::Visit | Action::Scroll => return Err("something that was not captured"),
    }
    if let Some(url) = step.page_reached() {
        items[own]["assertedEvents"] = json!([{ "type": "navigation", "url": address::fill(url, values) }]);
    }
    items.extend(
        awaited_texts(step, values)?
            .map(|text| json!({ "type": "waitForElement", "selectors": [[format!("text/{text}")]] })),
    );
    Ok(items)
}

/// The format names an option by what the form sends, which is known only of the recorded one, unless it is the label.
fn value_of(step: &Step, option: &Template, sent: Option<&Template>, values: &Values) -> Result<String, Lack> {
    let label = option.fill(values);

    let is_recorded = step.introduces.iter().any(|variable| variable.default.as_ref() == Some(&label));
    match sent {
        Some(sent) if (sent == option || is_recorded) && !label.contains('\n') => Ok(sent.fill(values)),
        _ => Err("an option whose value in the form is not known"),
    }
}

/// The texts to wait for, without which a player would end before a save does, and call a refusal a success.
fn awaited_texts(step: &Step, values: &Values) -> Result<impl Iterator<Item = String>, Lack> {
    if !step.expects.iter().all(Template::is_exact) {
        return Err("an expectation with a wildcard");
    }
    let longest_words = |text: &Template| {
        // The words between a message's values and numbers are sure to be one element's own text.
        let fixed = text
            .parts()
            .into_iter()
            .filter_map(|part| if let Part::Literal(words) = part { Some(words) } else { None });
        fixed
            .flat_map(|words| words.split(|c: char| c.is_ascii_digit() || "“”\"".contains(c)))
            .map(str::trim)
            .max_by_key(|words| words.len())
            .map(str::to_owned)
    };
    let proof = Proof::of(step);
    let message = proof.any.first().filter(|effect| {
        step.has_consequences() && (proof.any.len() == 1 || matches!(effect, Effect::Appeared { message: true, .. }))
    });
    let message = message
        .filter(|effect| matches!(effect, Effect::Appeared { .. }))
        .and_then(|effect| longest_words(effect.text()?));
    let expected: Vec<_> = step.expects.iter().map(|text| text.fill(values)).collect();
    Ok(message.into_iter().filter(|words| words.len() > 2).chain(expected))
}

/// A target that needs its row or its heading must carry it in the selector.
fn selector(target: &Target, values: &Values) -> Result<String, Lack> {
    if let Some(selector) = &target.selector {
        return Ok(selector.fill(values));
    }
    let is_told_by_key = target.marks.iter().any(|mark| mark.as_str() == target.key) && !target.name.has_variable();
    let has_no_text = target.name.is_empty() || !target.name.is_exact();
    if target.key.starts_with('[')
        && (is_told_by_key || (has_no_text && !target.has_lookalikes && target.row.is_empty()))
    {
        return Ok(target.key.clone());
    }
    if target.shows_value || !target.marks.is_empty() || !target.name.is_exact() {
        return Err("a target that no selector describes");
    }
    let name = target.name.fill(values);
    let element = match name.as_str() {
        "" => format!("*[@type={0} or @role={0} or local-name()={0}]", quote(&target.role)),
        name => format!("*[text()[normalize-space()={0}] or @aria-label={0} or @value={0}]", quote(name)),
    };
    let exact = |texts| target.distinguishing(texts).filter(|text| text.is_exact());
    let text_equals = |text: &Template| format!("text()[normalize-space()={}]", quote(&text.fill(values)));
    let near = target.near.as_deref().and_then(|texts| exact(texts).next());
    let scope = match near {
        _ if exact(&target.row).next().is_some() => {
            let cells: String = exact(&target.row).map(|text| format!("[.//{}]", text_equals(text))).collect();
            format!(
                "//*[self::li or self::tr or self::article or @role='row' or @role='listitem']{cells}[not(.//tr)]/descendant::"
            )
        }
        _ if target.distinguishing(&target.row).next().is_some() => return Err("a row that no selector describes"),
        Some(text) if target.has_lookalikes && target.role == "link" && text.as_str().contains('/') => {
            return Ok(format!("xpath///a[@href={}]", quote(&text.fill(values))));
        }
        Some(text) if target.has_lookalikes => {
            format!("//{}/ancestor::*[.//{element}][1]/descendant::", text_equals(text))
        }
        _ if target.has_lookalikes && !target.group.is_empty() && target.group.is_exact() => {
            format!(
                "//*[{} or @aria-label={}]/following::",
                text_equals(&target.group),
                quote(&target.group.fill(values))
            )
        }
        _ if target.has_lookalikes && !target.key.starts_with('[') => {
            return Err("a twin that no selector tells apart");
        }
        _ if target.has_lookalikes => return Ok(target.key.clone()),
        _ if target.role == "text" || target.pick => "//body/descendant::".to_owned(),
        _ if target.role.is_empty() => return Ok(format!("aria/{name}")),
        _ => return Ok(format!("aria/{name}[role=\"{}\"]", target.role)),
    };
    // The last, because a list of options comes after the field that shows one of them.
    Ok(format!("xpath/{scope}{element}[{}]", if target.pick { "last()" } else { "1" }))
}

/// XPath has no escapes.
fn quote(text: &str) -> String {
    if text.contains('"') { format!("concat(\"{}\")", text.replace('"', "\",'\"',\"")) } else { format!("\"{text}\"") }
}
