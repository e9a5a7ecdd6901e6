//! What we know of each harness. This crate only reads, and knows nothing of indexes or packets.
//!
//! [`transcript`] finds session files and turns them into messages, [`hook`] reads the payloads that harnesses send to
//! hooks and writes the replies, and [`settings`] says where their own files are.

pub mod hook;
pub mod settings;
pub mod transcript;
