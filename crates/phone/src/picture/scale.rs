//! Shrinking a frame band by band, while the rest of it is still on its way.

use std::error::Error;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{Filter, FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::{Buffer, Frame, LONG_EDGES, Pixels, Size, Thumbnail};

pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Small enough to stay in the cache. It is fixed, so that the same screen always gives the same bytes.
const BAND_ROWS: usize = 128;

/// Hermite's curve keeps text about as sharp as a bicubic filter does, and reads half as many pixels.
pub(super) fn sharp() -> Result<FilterType> {
    let weight = |distance: f64| {
        let distance = distance.abs().min(1.0);
        (2.0 * distance - 3.0) * distance * distance + 1.0
    };
    Ok(FilterType::Custom(Filter::new("Hermite", weight, 1.0)?))
}

impl Frame {
    /// `read` fills its buffer with the frame's next rows, at four bytes a pixel.
    pub(super) fn from_rows(size: Size, mut read: impl FnMut(&mut [u8]) -> Result<()>) -> Result<Self> {
        let mut large = Shrinking::new(size, size.within(LONG_EDGES[0]), sharp()?);
        let (row_bytes, height) = (size.width as usize * 4, size.height as usize);
        // The window holds the frame's rows from `top` to `bottom`: a band, and what is still needed of the last.
        let mut window = Buffer::new(height.min(BAND_ROWS + large.most_held_back()) * row_bytes);
        let (mut top, mut bottom) = (0, 0);
        while bottom < height {
            let held = (bottom - top) * row_bytes;
            bottom = height.min(top + window.len() / row_bytes);
            let end = (bottom - top) * row_bytes;
            read(&mut window[held..end])?;
            let rows = ImageRef::new(size.width, (bottom - top) as u32, &window[..end], PixelType::U8x4)?;
            let needed = large.advance(&rows, top)?;
            window.copy_within((needed - top) * row_bytes..end, 0);
            top = needed;
        }
        Ok(Self { size, thumbnail: Thumbnail::of(&large.target)?, large: large.target })
    }
}

impl Pixels {
    pub(super) fn scaled(&self, size: Size, filter: FilterType) -> Result<Self> {
        let whole = ImageRef::new(self.size.width, self.size.height, &self.bytes, PixelType::U8x4)?;
        let mut shrinking = Shrinking::new(self.size, size, filter);
        shrinking.advance(&whole, 0)?;
        Ok(shrinking.target)
    }
}

/// A smaller copy, of which the first rows are done.
struct Shrinking {
    source: Size,
    target: Pixels,
    done: usize,
    options: ResizeOptions,
    resizer: Resizer,
}

impl Shrinking {
    fn new(source: Size, size: Size, filter: FilterType) -> Self {
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        let target = Pixels { size, bytes: Buffer::new(size.area() * 4) };
        Self { source, target, done: 0, options, resizer: Resizer::new() }
    }

    /// The source's rows for each of the target's.
    fn step(&self) -> f64 {
        f64::from(self.source.height) / f64::from(self.target.size.height)
    }

    /// The filters read one of the target's rows to either side.
    fn reach(&self) -> f64 {
        self.step() + 1.0
    }

    fn most_held_back(&self) -> usize {
        (2.0 * self.reach() + self.step()) as usize + 2
    }

    /// Makes what it can of the source's `rows`, which begin at `top`. Gives the first row that it still needs.
    fn advance(&mut self, rows: &ImageRef, top: usize) -> Result<usize> {
        let (Size { width, height }, step, reach) = (self.target.size, self.step(), self.reach());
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
            self.resizer.resize(rows, &mut strip, &options)?;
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
        for (width, height) in [(540, 2400), (61, 1171), (3000, 2), (3, 1281), (2001, 385), (9, 16_384), (4000, 300)] {
            let size = Size { width, height };
            let bytes: Vec<u8> = (0..size.area() * 4).map(|at| (at * at % 251) as u8).collect();
            let mut rest = bytes.as_slice();
            let frame = Frame::from_rows(size, |rows| Ok(rest.read_exact(rows)?)).unwrap();
            let whole = ImageRef::new(width, height, &bytes, PixelType::U8x4).unwrap();
            let banded = frame.large;
            let mut at_once = Image::new(banded.size.width, banded.size.height, PixelType::U8x4);
            let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(sharp().unwrap())).use_alpha(false);
            Resizer::new().resize(&whole, &mut at_once, &options).unwrap();
            let worst = banded.bytes.iter().zip(at_once.buffer()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(1), "{size:?}: {worst:?}");
        }
    }
}
