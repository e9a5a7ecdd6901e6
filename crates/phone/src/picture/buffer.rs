//! Memory for pixels. Faulting in fresh pages takes as long as scaling, so each capture reuses the last one's buffers.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

/// Enough for all the buffers of one PNG capture, and the thumbnail that it is compared with.
const MOST_SPARE: usize = 8;

static SPARE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// It may hold an earlier user's bytes, and goes back to the pool when it is dropped.
#[derive(Debug)]
pub(super) struct PooledBuffer(Vec<u8>);

impl PooledBuffer {
    pub fn new(length: usize) -> Self {
        let reused = SPARE.lock().ok().and_then(|mut spare| {
            let at = spare.iter().position(|bytes| bytes.len() == length)?;
            Some(spare.remove(at))
        });
        Self(reused.unwrap_or_else(|| vec![0; length]))
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        let Ok(mut spare) = SPARE.lock() else { return };
        if spare.len() == MOST_SPARE {
            spare.remove(0);
        }
        spare.push(std::mem::take(&mut self.0));
    }
}

impl Deref for PooledBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for PooledBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
