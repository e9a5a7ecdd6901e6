//! An outline of the page at the end of each gate, for finding out why a replay stopped.

use std::path::PathBuf;

use wb_core::Result;
use wb_store::atomic;

use super::Gate;
use crate::library::{Library, plain};
use crate::model::{Node, Scene, Template};
use crate::rules::redact::Redactor;

const MOST_NODES: usize = 2000;

/// Writes the outline beside the replay's log, and gives its path. No field's value is in it.
pub(super) fn write(library: Library, gate: &Gate, scene: &Scene, redactor: &Redactor) -> Result<PathBuf> {
    let mut lines = vec![
        format!("# Gate {} of {}: {}\n", gate.gate, gate.of, gate.status),
        format!("{}.\n", plain(&gate.text)),
        format!("In {}:\n", plain(&redactor.location(&scene.place).to_string())),
    ];
    for section in scene.nodes[..scene.nodes.len().min(MOST_NODES)].chunk_by(|a, b| a.group == b.group) {
        let heading = redactor.text(&section[0].group);
        lines.extend((!heading.is_empty()).then(|| format!("- Under “{}”", plain(&heading.readable().to_string()))));
        let indent = if heading.is_empty() { "" } else { "  " };
        lines.extend(section.iter().map(|node| format!("{indent}- {}", plain(&line(node, redactor)))));
    }
    lines.extend(scene.nodes.len().checked_sub(MOST_NODES).map(|more| format!("\nAnd {more} more.")));
    let path = library.path("replays").join(&gate.replay).join(format!("gate-{}.md", gate.gate));
    let text = lines.join("\n") + "\n";
    atomic::write(&path, wb_source::secrets::purged::last_known().masked(&text).as_bytes())?;
    Ok(path)
}

fn line(node: &Node, redactor: &Redactor) -> String {
    let states = [
        node.field.as_ref().map(|field| if field.value.trim().is_empty() { "empty" } else { "filled" }),
        (node.on == Some(true)).then_some("on"),
        node.disabled.then_some("disabled"),
    ];
    let states: String = states.into_iter().flatten().map(|state| format!(", {state}")).collect();
    // Rows and options are the app's data, which has what was typed in earlier runs too.
    let is_data = (node.row.len() > 1 && matches!(node.role.as_str(), "text" | "link")) || !node.choice.is_empty();
    let name = Some(redactor.text(&node.name)).filter(|name| !is_data || name.has_variable());
    format!("{} “{}”{states}", node.role, name.unwrap_or_else(Template::anything).readable())
}
