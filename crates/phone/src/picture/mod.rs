//! Frames as the phone sends them, the pictures that a model sees, and whether two screens differ. It does no I/O of its own.

mod buffer;
mod compare;
mod decode;
mod geometry;
mod jpeg;
mod scale;

use buffer::Buffer;
pub(crate) use compare::{Focus, Thumbnail};
pub(crate) use decode::Format;
pub(crate) use geometry::{Geometry, Size};

const LONG_EDGES: [u32; 4] = [1280, 1024, 800, 640];
const BYTE_LIMIT: usize = 400_000;

/// A capture. It is shrunk as it arrives, so its own megabytes are never held.
#[derive(Debug)]
pub(crate) struct Frame {
    pub size: Size,
    /// At the size of the largest picture.
    large: Pixels,
    pub thumbnail: Thumbnail,
}

/// Four bytes a pixel. The fourth means nothing.
#[derive(Debug)]
struct Pixels {
    size: Size,
    bytes: Buffer,
}

#[derive(Debug)]
pub(crate) struct Picture {
    pub size: Size,
    pub jpeg: Vec<u8>,
}

impl Frame {
    /// The largest picture that is within the byte limit, or else the smallest. It is never enlarged.
    pub fn picture(&self) -> Result<Picture, String> {
        let [larger @ .., smallest] = LONG_EDGES;
        for edge in larger {
            let picture = self.picture_within(edge)?;
            if picture.jpeg.len() <= BYTE_LIMIT {
                return Ok(picture);
            }
        }
        self.picture_within(smallest)
    }

    pub fn picture_within(&self, long_edge: u32) -> Result<Picture, String> {
        let size = self.size.within(long_edge.min(LONG_EDGES[0]));
        let smaller = (size != self.large.size).then(|| self.large.scaled(size, scale::sharp()?));
        let smaller = smaller.transpose().map_err(|error| error.to_string())?;
        Ok(Picture { size, jpeg: jpeg::encode(&smaller.as_ref().unwrap_or(&self.large).bytes, size)? })
    }
}
