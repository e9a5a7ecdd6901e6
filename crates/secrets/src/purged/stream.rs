//! Masks a stream as it is read.

use std::io::{self, Read};
use std::sync::Arc;

use super::Blocklist;

/// Small, because a search reads one line of each transcript that has a hit.
const CHUNK: usize = 1 << 15;

/// Gives the same bytes wherever its chunks end, so a transcript and its archived copy are the same.
pub struct Masking {
    list: Arc<Blocklist>,
    source: Box<dyn Read>,
    /// Bytes as they were read. The first `given` of them are masked and handed out already, and a secret may begin there.
    window: Vec<u8>,
    given: usize,
    ready: io::Cursor<Vec<u8>>,
    /// What stopped the source. It is reported after the bytes that came before it.
    failure: Option<io::Error>,
}

impl Masking {
    pub fn new(list: Arc<Blocklist>, source: Box<dyn Read>) -> Self {
        Self { list, source, window: Vec::new(), given: 0, ready: io::Cursor::default(), failure: None }
    }

    fn mask_next_chunk(&mut self) {
        let reach = self.list.reach();
        let wanted = CHUNK + 4 * reach;
        let outcome = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.window);
        let has_more = outcome.as_ref().is_ok_and(|count| *count == wanted);
        self.failure = outcome.err();

        let settled = if has_more { self.window.len() - reach } else { self.window.len() };
        let mut masked = self.window.clone();
        self.list.mask(&mut masked);
        masked.truncate(settled);
        self.ready = io::Cursor::new(masked);
        self.ready.set_position(self.given as u64);

        self.given = settled.min(reach);
        self.window.drain(..settled - self.given);
    }
}

impl Read for Masking {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 && self.failure.is_none() {
            self.mask_next_chunk();
        }
        match self.ready.read(into)? {
            0 if !into.is_empty() => self.failure.take().map_or(Ok(0), Err),
            count => Ok(count),
        }
    }
}
