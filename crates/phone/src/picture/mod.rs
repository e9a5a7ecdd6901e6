//! Frames as the phone sends them, the pictures that a model sees, and whether two screens differ. It does no I/O of its own.

mod buffer;
mod compare;
mod decode;
mod geometry;
mod jpeg;
mod scale;

use buffer::PooledBuffer;
pub(crate) use compare::{ChangeRegion, Thumbnail};
pub(crate) use decode::Format;
pub(crate) use geometry::{Geometry, Size};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The lengths to try for a picture's long edge, until its JPEG is within the byte limit.
const LONG_EDGES: [u32; 4] = [1280, 1024, 800, 640];
const BYTE_LIMIT: usize = 400_000;

/// A capture. It is shrunk and encoded as it arrives, so its own megabytes are never held, and little is left to do
/// after its last byte.
#[derive(Debug)]
pub(crate) struct Frame {
    pub size: Size,
    /// The largest that is within the byte limit, or else the smallest. It is never enlarged.
    pub picture: Picture,
    pub thumbnail: Thumbnail,
}

/// Four bytes a pixel: red, green, blue and one that is ignored.
#[derive(Debug)]
struct Pixels {
    size: Size,
    bytes: PooledBuffer,
}

#[derive(Debug)]
pub(crate) struct Picture {
    pub size: Size,
    pub jpeg: Vec<u8>,
}
