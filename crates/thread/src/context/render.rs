//! A working set as the text that a model gets.

use wb_core::text;
use wb_source::secrets;

use super::Part;
use crate::Slug;
use crate::names::listed;
use crate::thread::markdown::fenced;

/// Whether an injection is the whole working set, or what changed in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    Changes,
}

impl Extent {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Whole => "working_set",
            Self::Changes => "working_set_update",
        }
    }
}

/// The opening lines, in the form of HaL's injections. The first thread in `scope` is the primary one.
pub(super) fn header(extent: Extent, scope: &[Slug]) -> String {
    let purpose = match extent {
        Extent::Whole => "The present state of the user's work, from their files. It is background, not a request.",
        Extent::Changes => "This changed since you were last shown it. Pages replace their earlier text; lists grow.",
    };
    format!("[Thread Context]\nkind: {}\nscope: {}\n\n{purpose}\n", extent.kind(), text::summary(&listed(scope), 200))
}

pub(super) fn heading(part: &Part) -> String {
    format!("\n{}\n", part.heading)
}

pub(super) fn body(part: &Part) -> String {
    if !part.kind.is_page() {
        return format!("- {}\n", part.text.trim().replace('\n', "\n  "));
    }
    let note = if part.truncated { "(Cut short to fit. The file has the rest.)\n" } else { "" };
    fenced(&part.text) + note
}

/// `withdrawn` names what the model was shown earlier and should no longer rely on.
pub(super) fn injection(extent: Extent, scope: &[Slug], parts: &[&Part], withdrawn: &[&str]) -> String {
    let mut all = header(extent, scope);
    for run in parts.chunk_by(|a, b| a.heading == b.heading) {
        all.push_str(&heading(run[0]));
        all.extend(run.iter().map(|part| body(part)));
    }
    if !withdrawn.is_empty() {
        all.push_str(&format!("\nNo longer in the context: {}\n", secrets::summary(&withdrawn.join("; "), 200)));
    }
    // Harnesses trim a hook's text, and the log must match what they send on.
    secrets::mask(all.trim_end()).into_owned()
}
