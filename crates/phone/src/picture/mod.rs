//! Frames as the phone sends them, the pictures that a model sees, and whether two screens differ. All of it is pure.

mod compare;
mod decode;
mod geometry;

pub(crate) use compare::{Focus, Thumbnail};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
pub(crate) use geometry::{Geometry, Size};

const QUALITY: u8 = 72;
const LONG_EDGES: [u32; 4] = [1280, 1024, 800, 640];
const BYTE_LIMIT: usize = 400_000;

/// A capture, four bytes a pixel. The fourth means nothing.
#[derive(Debug)]
pub(crate) struct Frame {
    pub size: Size,
    /// The pixels are its tail, which saves moving megabytes to drop a header.
    buffer: Vec<u8>,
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
        let size = self.size.within(long_edge);
        let pixels = self.scaled(size, FilterType::CatmullRom)?;
        let mut jpeg = Vec::new();
        jpeg_encoder::Encoder::new(&mut jpeg, QUALITY)
            .encode(&pixels, size.width as u16, size.height as u16, jpeg_encoder::ColorType::Rgba)
            .map_err(|error| error.to_string())?;
        Ok(Picture { size, jpeg })
    }

    fn scaled(&self, size: Size, filter: FilterType) -> Result<Vec<u8>, String> {
        let pixels = &self.buffer[self.buffer.len() - self.size.area() * 4..];
        if size == self.size {
            return Ok(pixels.to_vec());
        }
        let source = ImageRef::new(self.size.width, self.size.height, pixels, PixelType::U8x4);
        let mut target = Image::new(size.width, size.height, PixelType::U8x4);
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        Resizer::new()
            .resize(&source.map_err(|error| error.to_string())?, &mut target, &options)
            .map_err(|error| error.to_string())?;
        Ok(target.into_vec())
    }
}
