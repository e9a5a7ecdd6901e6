//! How much room a part of a packet takes.

use std::iter::Sum;

use crate::tokens;

/// Of some Markdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub tokens: usize,
    pub bytes: u64,
}

impl Size {
    pub fn of(markdown: &str) -> Self {
        Self { tokens: tokens::count(markdown), bytes: markdown.len() as u64 }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |a, b| Self { tokens: a.tokens + b.tokens, bytes: a.bytes + b.bytes })
    }
}
