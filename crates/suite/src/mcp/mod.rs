//! `wb mcp`: the tools' own operations, served to an agent over stdio.
//!
//! Each file named after a tool lists its [`Operation`]s. `reply` masks and pages what they return, and `server` is the
//! only code that knows the protocol or is async.

mod attention;
mod history;
mod memory;
mod operation;
mod packet;
mod phone;
mod record;
mod reply;
mod server;
mod thread;

pub use operation::Operation;
pub use server::serve;

wb_core::words! {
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
            Self::History => history::operations(),
            Self::Memory => memory::operations(),
            Self::Packet => packet::operations(),
            Self::Thread => thread::operations(),
            Self::Attention => attention::operations(),
            Self::Phone => phone::operations(),
            Self::Record => record::operations(),
        }
    }
}
