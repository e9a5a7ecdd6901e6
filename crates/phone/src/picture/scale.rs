//! Shrinking a frame band by band, while the rest of it is still on its way.

use std::borrow::Cow;
use std::error::Error;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::compare::thumbnail_size;
use super::{Frame, LONG_EDGES, Pixels, Size};

pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Small enough to stay in the cache. It is fixed, so that the same screen always gives the same bytes.
const BAND_ROWS: usize = 128;

impl Frame {
    /// `read` fills its buffer with the frame's next rows, at four bytes a pixel.
    pub(super) fn from_rows(size: Size, mut read: impl FnMut(&mut [u8]) -> Result<()>) -> Result<Self> {
        let mut large = Shrinking::new(size, size.within(LONG_EDGES[0]), FilterType::CatmullRom);
        let mut small = Shrinking::new(size, thumbnail_size(size), FilterType::Box);
        let (row_bytes, height) = (size.width as usize * 4, size.height as usize);
        // The window holds the frame's rows from `top` to `bottom`.
        let (mut window, mut top, mut bottom, mut resizer) = (Vec::new(), 0, 0, Resizer::new());
        while bottom < height {
            let held = (bottom - top) * row_bytes;
            bottom = height.min(bottom + BAND_ROWS);
            let end = (bottom - top) * row_bytes;
            window.resize(window.len().max(end), 0);
            read(&mut window[held..end])?;
            let rows = ImageRef::new(size.width, (bottom - top) as u32, &window[..end], PixelType::U8x4)?;
            let needed = large.advance(&rows, top, &mut resizer)?.min(small.advance(&rows, top, &mut resizer)?);
            window.copy_within((needed - top) * row_bytes..end, 0);
            top = needed;
        }
        Ok(Self { size, large: large.target, small: small.target })
    }
}

impl Pixels {
    pub(super) fn scaled(&self, size: Size) -> Result<Cow<'_, [u8]>> {
        if size == self.size {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let whole = ImageRef::new(self.size.width, self.size.height, &self.bytes, PixelType::U8x4)?;
        let mut shrinking = Shrinking::new(self.size, size, FilterType::CatmullRom);
        shrinking.advance(&whole, 0, &mut Resizer::new())?;
        Ok(Cow::Owned(shrinking.target.bytes))
    }
}

/// A smaller copy, of which the first rows are done.
struct Shrinking {
    source: Size,
    target: Pixels,
    done: usize,
    options: ResizeOptions,
}

impl Shrinking {
    fn new(source: Size, size: Size, filter: FilterType) -> Self {
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        Self { source, target: Pixels { size, bytes: vec![0; size.area() * 4] }, done: 0, options }
    }

    /// Makes what it can of the source's `rows`, which begin at `top`. Gives the first row that it still needs.
    fn advance(&mut self, rows: &ImageRef, top: usize, resizer: &mut Resizer) -> Result<usize> {
        let Size { width, height } = self.target.size;
        let step = f64::from(self.source.height) / f64::from(height);
        // The filters read two of the target's rows to either side.
        let reach = 2.0 * step + 1.0;
        // In 65,536ths of a row, which add up exactly, so the last strip can't end past the frame.
        let in_source = |row: usize| (row as f64 * step * 65_536.0).round() / 65_536.0;
        let bottom = top as u32 + rows.height();
        let ready =
            if bottom == self.source.height { height as usize } else { ((f64::from(bottom) - reach) / step) as usize };
        if ready > self.done {
            let bytes = &mut self.target.bytes[self.done * width as usize * 4..ready * width as usize * 4];
            let mut strip = Image::from_slice_u8(width, (ready - self.done) as u32, bytes, PixelType::U8x4)?;
            let (from, to) = (in_source(self.done), in_source(ready));
            let options = self.options.crop(0.0, from - top as f64, self.source.width.into(), to - from);
            resizer.resize(rows, &mut strip, &options)?;
            self.done = ready;
        }
        Ok((in_source(self.done) - reach) as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn bands_leave_no_seams() {
        for (width, height) in [(540, 2400), (61, 1171), (3000, 2), (3, 1281), (2001, 385), (9, 16_384)] {
            let size = Size { width, height };
            let bytes: Vec<u8> = (0..size.area() * 4).map(|at| (at * at % 251) as u8).collect();
            let mut rest = bytes.as_slice();
            let frame = Frame::from_rows(size, |rows| Ok(rest.read_exact(rows)?)).unwrap();
            let whole = ImageRef::new(width, height, &bytes, PixelType::U8x4).unwrap();
            for (banded, filter) in [(frame.large, FilterType::CatmullRom), (frame.small, FilterType::Box)] {
                let mut at_once = Image::new(banded.size.width, banded.size.height, PixelType::U8x4);
                let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
                Resizer::new().resize(&whole, &mut at_once, &options).unwrap();
                let worst = banded.bytes.iter().zip(at_once.buffer()).map(|(a, b)| a.abs_diff(*b)).max();
                assert!(worst <= Some(1), "{size:?} {filter:?}: {worst:?}");
            }
        }
    }
}
