//! What a word is, for every search in every tool.
//!
//! [`for_each`] cuts text into words, and [`Forms`] knows which of them are forms of one word. The history index is
//! built on those two. [`Keywords`] uses them to search short texts that have no index, such as facts.

mod cut;
mod forms;
mod keywords;

pub use cut::{Word, for_each, is_unspaced};
pub use forms::{Forms, is_stop_word};
pub use keywords::{Fragments, Keyword, Keywords, Searchable};
