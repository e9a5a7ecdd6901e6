//! What a `history.blame` brings into a packet besides its lines.

use wb_core::{Grade, Incoming, MessageId};

use crate::Entry;

/// The prompt, the reason and the edit behind the lines. Any other record has none.
pub(crate) fn entries_behind(record: &Incoming) -> Vec<Entry> {
    if record.kind() != Some("history.blame") {
        return Vec::new();
    }
    let path = wb_source::secrets::summary(record.string("path").unwrap_or_default(), 150);
    let entry = |(field, title): (&str, &str)| {
        let message: MessageId = record.string(field)?.parse().ok()?;
        Some(Entry {
            title: Some(format!("{title} {path}")),
            verification: Grade::Inferred,
            ..Entry::of(message.source_ref())
        })
    };
    let parts = [("promptId", "Prompt behind"), ("reasonId", "Reason for editing"), ("edit", "Edit of")];
    parts.into_iter().filter_map(entry).collect()
}
