//! The blocks of one request.

use wb_core::history::{Kind, Role};

use crate::transcript::sink::{Block, Envelope, Sink};

/// Numbers the blocks of one request as it passes them on.
pub struct Output<'a, 's, 'c> {
    envelope: Envelope<'a>,
    sink: &'s mut Sink<'c>,
    blocks: usize,
}

impl<'a, 's, 'c> Output<'a, 's, 'c> {
    pub fn new(envelope: Envelope<'a>, sink: &'s mut Sink<'c>) -> Self {
        Self { envelope, sink, blocks: 0 }
    }

    pub fn add(&mut self, block: Block<'_>) {
        self.sink.block(&self.envelope, Block { index: self.blocks, ..block });
        self.blocks += 1;
    }

    /// Passes on the pieces of a reply that have gathered, and empties it.
    pub fn add_reply(&mut self, reply: &mut String) {
        if !reply.trim().is_empty() {
            self.add(Block::new(Role::Assistant, Kind::Text, 0, reply.trim()));
        }
        reply.clear();
    }
}
