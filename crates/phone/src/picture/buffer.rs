//! Memory for pixels. Fresh pages cost as much as scaling does, so each capture reuses those of the last.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

/// What a PNG's capture holds at once, and the thumbnail that it is compared with.
const MOST_SPARE: usize = 8;

static SPARE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// Bytes that mean nothing until they are written.
#[derive(Debug)]
pub(super) struct Buffer(Vec<u8>);

impl Buffer {
    pub fn new(length: usize) -> Self {
        let reused = SPARE.lock().ok().and_then(|mut spare| {
            let at = spare.iter().position(|bytes| bytes.len() == length)?;
            Some(spare.remove(at))
        });
        Self(reused.unwrap_or_else(|| vec![0; length]))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Ok(mut spare) = SPARE.lock() else { return };
        if spare.len() == MOST_SPARE {
            spare.remove(0);
        }
        spare.push(std::mem::take(&mut self.0));
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
