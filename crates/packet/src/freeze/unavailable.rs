//! What a user is told when sources can't be read.

use wb_core::{Error, ErrorCode, SourceRef};
use wb_source::Unavailable;

use super::listed;
use crate::render;

/// The error for sources that can't be read. There is at least one.
pub fn unavailable_error(missing: Vec<(SourceRef, Unavailable)>) -> Error {
    if let Some((source, _)) = missing.iter().find(|(_, cause)| *cause == Unavailable::Outside) {
        return Unavailable::Outside.into_error(source);
    }
    if let Some((source, cause)) = missing.iter().find(|(_, cause)| *cause == Unavailable::TreeChanged) {
        let hint = "run the command again and freeze its new result, or pass --prune to leave this one out";
        return cause.clone().into_error(source).with_hint(hint);
    }
    let each: Vec<_> = missing.iter().map(|(source, cause)| format!("{source}: {cause}")).collect();
    let lost_lines = missing.iter().find_map(|(source, cause)| match cause {
        Unavailable::LinesLost(copies) => Some((source, copies)),
        _ => None,
    });
    let hint = lost_lines.map_or("restore it, or pass --prune to leave out what is gone".to_owned(), |(source, _)| {
        let was = render::title_of(source);
        format!("select the lines that you mean, which `refresh` takes as `--lines {was}=FIRST-LAST`; or pass --prune")
    });
    let error = match lost_lines {
        Some((_, copies)) if !copies.is_empty() => Error::refused(ErrorCode::AmbiguousLines, listed(&each)),
        _ => Error::new(ErrorCode::SourceUnavailable, listed(&each)).with_exit(wb_core::Exit::Invalid),
    };
    error.with_hint(hint)
}
