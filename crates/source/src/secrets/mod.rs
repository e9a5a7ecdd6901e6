//! Secrets, for the tools: all of [`wb_secrets`], and what a purge means for the messages that records cite.

mod masked_messages;

pub use wb_secrets::*;

pub use self::masked_messages::MaskedMessages;
pub(crate) use self::masked_messages::PurgeChanges;
