//! Templates and targets as JavaScript for Playwright. Text from a page or a user is only ever a string literal in it.

use crate::model::{Part, Target, Template};

/// A longer text in a row is prose, with links in it that were recorded apart, and no locator would find it.
const LONGEST_CELL: usize = 120;

pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn value(name: &str) -> String {
    format!("value({})", string(name))
}

/// An exact template as an expression for a string, with each value put through `wrap`.
pub(super) fn text(template: &Template, wrap: &str) -> String {
    let term = |part: Part| match (part, part.variable()) {
        (_, Some(name)) if wrap.is_empty() => value(name),
        (_, Some(name)) => format!("{wrap}({})", value(name)),
        (Part::Literal(text), _) => string(text),
        _ => string(""),
    };
    let terms: Vec<_> = template.parts().into_iter().map(term).collect();
    if terms.is_empty() { string("") } else { terms.join(" + ") }
}

/// A template as an expression for a regular expression that fits the whole of a text.
pub(super) fn pattern(template: &Template) -> String {
    let term = |part| match part {
        Part::Literal(text) => string(text),
        Part::Whole(name) => value(name),
        Part::Containing(name) => format!("ANY, {}, ANY", value(name)),
        Part::Count => "COUNT".to_owned(),
        Part::Piece(_) | Part::Anything => "ANY".to_owned(),
    };
    format!("whole({})", template.parts().into_iter().map(term).collect::<Vec<_>>().join(", "))
}

/// An expression for the one visible element that is the target, within `scope`. Playwright fails if there are two.
pub(super) fn of(target: &Target, scope: &str) -> Result<String, &'static str> {
    if let Some(selector) = &target.selector {
        let selector = Template::of(selector.parts().into_iter().enumerate().map(|(at, part)| match part {
            Part::Literal(start) if at == 0 => Part::Literal(start.strip_prefix("xpath/").unwrap_or(start)),
            part => part,
        }));
        return Ok(format!("{scope}.locator({})", text(&selector, "")));
    }
    let mut scope = scope.to_owned();
    // In a form that is laid out as a table, the row of a field has only its label and its help.
    let is_in_form = matches!(target.role.as_str(), "textbox" | "combobox")
        && !target.has_lookalikes
        && target.key.starts_with('[')
        && !target.row.iter().any(Template::has_variable);
    let names_row = |text: &&Template| !is_in_form && text.as_str().len() <= LONGEST_CELL;
    let mut row: Vec<_> = target.distinguishing(&target.row).filter(names_row).map(pattern).collect();
    let beside: Vec<_> =
        target.marks.iter().filter_map(|mark| mark.as_str().strip_prefix("beside ")).map(Template::written).collect();
    row.extend(beside.iter().map(pattern));
    if !row.is_empty() {
        scope = format!("rowWith({scope}, {})", row.join(", "));
    }
    let mut found = own(target, &scope);
    for mark in target.marks.iter().map(Template::as_str).filter(|mark| !mark.starts_with("beside ")) {
        found = match mark.split_once(' ').filter(|_| !mark.starts_with('[')) {
            None => format!("{found}.and({scope}.locator({}))", string(mark)),
            Some(("inside", outer)) => format!("{found}.and({scope}.locator({}))", string(&format!("{outer} *"))),
            Some(("icon", icon)) if !icon.contains(['/', '#']) => {
                format!("{found}.filter({{ has: page.locator({}) }})", string(icon))
            }
            Some(("number", place)) => {
                let number: usize =
                    place.split(' ').next().and_then(|number| number.parse().ok()).ok_or("an unreadable mark")?;
                format!("{found}.filter({{ visible: true }}).nth({})", number.saturating_sub(1))
            }
            Some(("column", _)) if !row.is_empty() => {
                format!(
                    "{found}.and((await cell({scope}, {})).locator(\"xpath=descendant-or-self::*\"))",
                    pattern(&target.column)
                )
            }
            Some(("options", labels)) => {
                format!("{found}.filter({{ hasText: {} }})", string(labels.rsplit(',').next().unwrap_or_default()))
            }
            _ => return Err("a control that no locator tells apart"),
        };
    }
    if target.role == "file" {
        return Ok(found);
    }
    found += ".filter({ visible: true })";
    let needs_surroundings = target.has_lookalikes && row.is_empty() && target.marks.is_empty();
    let landmarks = target.distinguishing(target.near.as_deref().unwrap_or_default()).chain([&target.group]);
    let landmarks: Vec<_> = landmarks.filter(|text| !text.is_empty()).map(pattern).collect();
    Ok(if needs_surroundings { format!("(await nearest({found}, {}))", landmarks.join(", ")) } else { found })
}

/// By what it is itself.
fn own(target: &Target, scope: &str) -> String {
    let name = pattern(&target.name);
    let by_key = format!("{scope}.locator({})", string(&target.key));
    let is_plain_field = ["input.", "textarea."].iter().any(|tag| target.key.starts_with(tag));
    match target.role.as_str() {
        _ if target.pick => format!("option({scope}, {name})"),
        _ if target.shows_value && !target.column.is_empty() => {
            format!("(await cell({scope}, {}))", pattern(&target.column))
        }
        "text" if !target.shows_value => format!("{scope}.getByText({name})"),
        "" => format!("named({scope}, {name})"),
        role if is_plain_field && !target.name.is_empty() => format!("control({scope}, {}, {name})", string(role)),
        _ if is_plain_field => by_key,
        // An editor that has no role of its own is a text box only to us.
        "textbox" | "generic" | "file" | "combobox"
            if !target.key.is_empty() && (target.name.is_empty() || target.key.contains('.')) =>
        {
            by_key
        }
        _ if target.shows_value
            || (target.key.starts_with('[') && !target.name.has_variable() && !target.has_lookalikes) =>
        {
            by_key
        }
        role if target.name.is_empty() => format!("{scope}.getByRole({})", string(role)),
        role => format!("control({scope}, {}, {name})", string(role)),
    }
}
