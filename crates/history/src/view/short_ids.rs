use wb_core::{SessionId, text};

/// Session ids, cut to the shortest form that tells each from all the others.
pub struct ShortIds(Vec<String>);

impl ShortIds {
    pub fn among<'a>(ids: impl IntoIterator<Item = &'a SessionId>) -> Self {
        let mut all: Vec<_> = ids.into_iter().map(SessionId::to_string).collect();
        all.sort();
        all.dedup();
        Self(all)
    }

    pub fn of(&self, id: &SessionId) -> String {
        let whole = id.to_string();
        if id.native.contains('/') {
            return whole;
        }
        // A time-ordered UUID's first eight digits are shared by every session of the same minute.
        let least = id.harness.as_str().len() + 1 + if id.native.get(13..15) == Some("-7") { 13 } else { 8 };
        let others = self.0.iter().filter(|other| !other.starts_with(&whole));
        let shared = others.map(|other| other.chars().zip(whole.chars()).take_while(|(a, b)| a == b).count()).max();
        text::head(&whole, least.max(shared.unwrap_or(0) + 1)).to_owned()
    }
}
