//! Tells which archived copies add nothing to their originals, without reading either.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use wb_harness::transcript::Transcript;
use wb_store::{Places, atomic, read, unix};

/// For each copy that held the same as its original when they were last compared, the original's size then.
pub struct CopySizes {
    path: PathBuf,
    /// By a hash of the copy's path.
    sizes: HashMap<u64, u64>,
}

impl CopySizes {
    pub fn load(places: &Places) -> Self {
        let path = places.cache.join("history-archive-sizes");
        let bytes = read::bytes(&path, 1 << 30).unwrap_or_default();
        Self { path, sizes: postcard::from_bytes(&bytes).unwrap_or_default() }
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn note_equal(&mut self, copy: &Path, original: &Transcript) {
        self.sizes.insert(key(copy), original.stamp.size);
    }

    pub fn forget(&mut self, copy: &Path) {
        self.sizes.remove(&key(copy));
    }

    /// Losing it only has some copies indexed beside their originals.
    pub fn save(&self) {
        let _ = atomic::write_cache(&self.path, &postcard::to_stdvec(&self.sizes).unwrap_or_default());
    }

    /// Leaves out each copy whose original still has its text. One that was emptied or cut short has not.
    pub fn drop_needless_copies(&self, transcripts: &mut Vec<Transcript>) {
        let originals = transcripts.iter().filter(|found| !found.archived);
        let originals: HashMap<_, _> = originals.map(|it| ((it.format.harness(), it.name.as_path()), it)).collect();
        let mut generations = HashMap::<_, usize>::new();
        for copy in transcripts.iter().filter(|found| found.archived) {
            *generations.entry((copy.format.harness(), copy.name.as_path())).or_default() += 1;
        }
        let is_needless = |copy: &Transcript| {
            let identity = (copy.format.harness(), copy.name.as_path());
            let Some(original) = originals.get(&identity).filter(|_| copy.archived) else { return false };
            match self.sizes.get(&key(&copy.path)) {
                Some(size) => original.stamp.size >= *size,
                None => generations.get(&identity) == Some(&1) && is_unchanged_since(original, copy),
            }
        };
        let mut verdicts = transcripts.iter().map(is_needless).collect::<Vec<_>>().into_iter();
        transcripts.retain(|_| verdicts.next() != Some(true));
    }
}

fn key(copy: &Path) -> u64 {
    xxhash_rust::xxh3::xxh3_64(copy.as_os_str().as_encoded_bytes())
}

fn is_unchanged_since(original: &Transcript, copy: &Transcript) -> bool {
    let (Ok(original), Ok(copy)) = (original.path.metadata(), copy.path.metadata()) else { return false };
    let changed = unix::Timestamp::changed(&original);
    let copied = unix::Timestamp::modified(&copy);
    original.len() > 0 && (changed.seconds, changed.nanoseconds) < (copied.seconds, copied.nanoseconds)
}
