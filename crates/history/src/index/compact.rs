//! Merges segments, since a query pays for each, and drops the entries of transcripts that are gone. A search never
//! does this itself.

use std::path::Path;

use rayon::prelude::*;
use tantivy::SegmentReader;
use tantivy::directory::OwnedBytes;
use tantivy::fastfield::AliveBitSet;
use wb_core::Result;
use wb_store::Lock;
use wb_store::atomic::Staged;

use super::fields::text_field;
use super::mount::Mount;
use super::segment::{self, Contents, Segment, SegmentInfo};
use super::{Catalogue, Run, Tier, corrupt, folder};

/// Segments are merged only with others of their class, so that a small update never rewrites a large segment.
struct SizeClass {
    bytes: std::ops::Range<usize>,
    /// `wb-history index` merges them when there are more than this.
    tidy_count: usize,
    /// A search starts a merge behind itself when there are more than this.
    tolerable_count: usize,
}

const CLASSES: [SizeClass; 2] = [
    // What searches leave as they take in a few new lines.
    SizeClass { bytes: 0..4 << 20, tidy_count: 4, tolerable_count: 24 },
    // What the first indexing of a large history leaves.
    SizeClass { bytes: 4 << 20..128 << 20, tidy_count: 12, tolerable_count: 12 },
];

/// The most that one merge takes in. More is shared out among several, which run side by side.
const MERGE_BYTES: usize = 400 << 20;
const PARALLEL_MERGES: usize = 2;

pub fn wants_compaction(catalogue: &Catalogue) -> bool {
    let is_crowded = |class: &SizeClass| {
        let members = catalogue.segments.iter().filter(|segment| class.bytes.contains(&segment.info.bytes()));
        members.count() > class.tolerable_count
    };
    let is_largely_dead = |segment: &Segment| {
        segment.info.max_doc() > 10_000 && Liveness::of(catalogue, segment).is_ok_and(|it| it.living_share() < 0.5)
    };
    CLASSES.iter().any(is_crowded) || catalogue.segments.iter().any(is_largely_dead)
}

/// It takes the write lock only to commit, so searches go on refreshing the index meanwhile.
pub fn compact(folder: &Path) -> Result<()> {
    let Some(_merging) = Lock::try_acquire(&folder.join("merge.lock"))? else { return Ok(()) };
    let Some(catalogue) = Catalogue::open(folder)? else { return Ok(()) };
    let segments = catalogue.segments.iter().map(|segment| Liveness::of(&catalogue, segment));
    for groups in plan(segments.collect::<Result<_>>()?).chunks(PARALLEL_MERGES) {
        groups.par_iter().try_for_each(|group| commit(folder, group, merge(folder, group)?))?;
    }
    Ok(())
}

/// What of a segment is still wanted.
struct Liveness {
    segment: Segment,
    /// Those of files that are still in the catalogue.
    living_runs: Vec<Run>,
}

impl Liveness {
    fn of(catalogue: &Catalogue, segment: &Segment) -> Result<Self> {
        let living_runs = segment.runs()?.iter().filter(|run| catalogue.contains(run.file)).collect();
        Ok(Self { segment: segment.clone(), living_runs })
    }

    fn living_docs(&self) -> impl Iterator<Item = u32> {
        self.living_runs.iter().flat_map(|run| run.start..run.start + run.length)
    }

    fn living_share(&self) -> f64 {
        let living: f64 = self.living_runs.iter().map(|run| f64::from(run.length)).sum();
        living / f64::from(self.segment.info.max_doc().max(1))
    }

    fn living_bytes(&self) -> usize {
        (self.segment.info.bytes() as f64 * self.living_share()) as usize
    }

    fn wastes_room(&self) -> bool {
        self.living_share() < 0.75
    }

    /// In tantivy's form: the number of bits, then the bits in 64-bit words.
    fn living_bits(&self) -> AliveBitSet {
        let length = self.segment.info.max_doc();
        let mut bits = vec![0_u8; (length as usize).div_ceil(64) * 8];
        self.living_docs().for_each(|doc| bits[doc as usize / 8] |= 1 << (doc % 8));
        AliveBitSet::open(OwnedBytes::new([&length.to_le_bytes()[..], &bits].concat()))
    }

    /// Adds its living messages to what the merged segment will hold.
    fn add_to(&self, contents: &mut Contents, mounted: &tantivy::Segment) -> tantivy::Result<()> {
        let reader = SegmentReader::open(mounted)?;
        let mut without_words = self.living_docs().count() as u32;
        for tier in Tier::BEST_FIRST {
            let lengths = reader.get_fieldnorms_reader(text_field(tier))?;
            let living = self.living_docs().filter(|doc| lengths.fieldnorm_id(*doc) > 0).count() as u32;
            let info = &self.segment.info;
            let index = tier as usize;
            contents.messages[index] += living;
            contents.words[index] += info.words[index] * u64::from(living) / u64::from(info.messages[index].max(1));
            without_words -= living;
        }
        // Messages without a word belong to no field, but must be counted somewhere.
        contents.messages[Tier::Echo as usize] += without_words;
        self.living_runs.iter().for_each(|run| contents.runs.add(run.file, run.sequence, run.length));
        Ok(())
    }
}

/// The groups of segments that are to become one each.
fn plan(mut segments: Vec<Liveness>) -> Vec<Vec<Liveness>> {
    let mut groups = Vec::new();
    for class in &CLASSES {
        let is_member = |segment: &Liveness| class.bytes.contains(&segment.living_bytes());
        let count = segments.iter().filter(|segment| is_member(segment)).count();
        let is_chosen =
            |segment: &mut Liveness| is_member(segment) && (count > class.tidy_count || segment.wastes_room());
        groups.extend(share_out(segments.extract_if(.., is_chosen).collect()));
    }
    groups.extend(segments.into_iter().filter(Liveness::wastes_room).map(|segment| vec![segment]));
    groups
}

/// As few groups as [`MERGE_BYTES`] allows, of about the same size.
fn share_out(mut segments: Vec<Liveness>) -> Vec<Vec<Liveness>> {
    let total: usize = segments.iter().map(Liveness::living_bytes).sum();
    let mut groups: Vec<Vec<Liveness>> = (0..=total / MERGE_BYTES).map(|_| Vec::new()).collect();
    segments.sort_by_key(Liveness::living_bytes);
    for (segment, group) in segments.into_iter().zip((0..groups.len()).cycle()) {
        groups[group].push(segment);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// `None` if nothing in the group is still wanted.
fn merge(folder: &Path, group: &[Liveness]) -> Result<Option<(SegmentInfo, Staged)>> {
    let living: Vec<_> = group.iter().filter(|member| !member.living_runs.is_empty()).collect();
    if living.is_empty() {
        return Ok(None);
    }
    let (_, mounted) = segment::mount(&living.iter().map(|member| member.segment.clone()).collect::<Vec<_>>())?;
    let mut contents = Contents::default();
    for (member, mounted) in living.iter().zip(&mounted) {
        member.add_to(&mut contents, mounted).map_err(corrupt)?;
    }
    let filters = living.iter().map(|member| (member.living_share() < 1.0).then(|| member.living_bits())).collect();
    let output = Mount::spilling_into(folder);
    let merged = tantivy::indexer::merge_filtered_segments(&mounted, segment::settings(), filters, output.clone())
        .map_err(merge_failure)?;
    segment::stage(folder, &merged, &output, contents).map(Some)
}

/// A full disk is no damage, and building the index again would not cure it.
fn merge_failure(error: tantivy::TantivyError) -> wb_core::Error {
    match error {
        tantivy::TantivyError::IoError(error) if error.raw_os_error().is_some() => {
            std::io::Error::new(error.kind(), format!("the history index can't be merged: {error}")).into()
        }
        other => corrupt(other),
    }
}

fn commit(folder: &Path, group: &[Liveness], merged: Option<(SegmentInfo, Staged)>) -> Result<()> {
    let _lock = folder::lock_for_writing(folder, true)?;
    let Some(latest) = Catalogue::open(folder)? else { return Ok(()) };
    let mut header = latest.header.clone();
    header.segments.retain(|info| group.iter().all(|member| member.segment.info != *info));
    // If the index was rebuilt meanwhile, the merge is of no use.
    if header.segments.len() + group.len() != latest.header.segments.len() {
        return Ok(());
    }
    if let Some((info, file)) = merged {
        file.replace_cache()?;
        header.segments.push(info);
    }
    Catalogue::commit(folder, &header, latest.rows().collect(), latest.responses())
}
