//! `wb mcp`: the tools' own operations, served to an agent over stdio.
//!
//! Each tool lists its [`Operation`]s. `page` masks and pages what they return, and `server` is the only code that
//! knows the protocol or is async.

mod page;
mod server;

pub use server::serve;
use wb_cli::mcp::Operation;

wb_core::string_enum! {
    /// The operations of one tool.
    #[derive(clap::ValueEnum)]
    pub enum Group {
        History = "history",
        Memory = "memory",
        Packet = "packet",
        Thread = "thread",
        Attention = "attention",
        Phone = "phone",
        Record = "record",
    }
}

impl Group {
    pub fn operations(self) -> Vec<Operation> {
        match self {
            Self::History => wb_history::mcp::operations(),
            Self::Memory => wb_memory::mcp::operations(),
            Self::Packet => wb_packet::mcp::operations(),
            Self::Thread => wb_thread::mcp::operations(),
            Self::Attention => wb_attention::mcp::operations(),
            Self::Phone => wb_phone::mcp::operations(),
            Self::Record => wb_record::mcp::operations(),
        }
    }
}
