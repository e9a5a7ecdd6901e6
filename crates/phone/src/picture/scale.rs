//! Making a picture and a thumbnail of a frame band by band, while the rest of it is still on its way.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{Filter, FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::jpeg;
use super::{BYTE_LIMIT, Frame, LONG_EDGES, Picture, Pixels, PooledBuffer, Result, Size, Thumbnail};

/// Small enough to stay in the cache. It is fixed, so that the same screen always gives the same bytes.
pub(super) const BAND_ROWS: usize = 128;

/// Hermite's curve keeps text about as sharp as a bicubic filter does, and reads half as many pixels.
fn sharp_filter() -> Result<FilterType> {
    let weight = |distance: f64| {
        let distance = distance.abs().min(1.0);
        (2.0 * distance - 3.0) * distance * distance + 1.0
    };
    Ok(FilterType::Custom(Filter::new("Hermite", weight, 1.0)?))
}

impl Frame {
    /// `read` fills its buffer with the frame's next band, at four bytes a pixel.
    pub(super) fn from_rows(size: Size, read: impl FnMut(&mut [u8]) -> Result<()>) -> Result<Self> {
        let largest = size.within(LONG_EDGES[0]);
        let mut small = Downscaler::new(largest, Thumbnail::size_for(largest), FilterType::Box);
        let (mut picture, large) = jpeg::encode_while(largest, |show| {
            shrink(size, largest, read, |ready| {
                show(ready);
                small.advance(ready, 0).map(drop)
            })
        })?;
        for edge in &LONG_EDGES[1..] {
            if picture.jpeg.len() > BYTE_LIMIT {
                picture = large.picture_at(size.within(*edge))?;
            }
        }
        Ok(Self { size, picture, thumbnail: Thumbnail(small.target) })
    }
}

/// After each band, `pass_on` gets the result from its top, as far as it is ready.
fn shrink(
    size: Size,
    target: Size,
    mut read: impl FnMut(&mut [u8]) -> Result<()>,
    mut pass_on: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Pixels> {
    let mut downscaler = Downscaler::new(size, target, sharp_filter()?);
    let row_bytes = size.width as usize * 4;
    let height = size.height as usize;
    // The window holds the frame's rows from `top` to `bottom`: a band, and what is still needed of the last.
    let mut window = PooledBuffer::new(height.min(BAND_ROWS + downscaler.most_rows_retained()) * row_bytes);
    let mut top = 0;
    let mut bottom = 0;
    while bottom < height {
        let held = (bottom - top) * row_bytes;
        bottom = height.min(bottom + BAND_ROWS);
        let end = (bottom - top) * row_bytes;
        read(&mut window[held..end])?;
        let needed = downscaler.advance(&window[..end], top)?;
        pass_on(&downscaler.target.bytes[..downscaler.rows_done * target.width as usize * 4])?;
        window.copy_within((needed - top) * row_bytes..end, 0);
        top = needed;
    }
    Ok(downscaler.target)
}

impl Pixels {
    fn picture_at(&self, size: Size) -> Result<Picture> {
        let mut downscaler = Downscaler::new(self.size, size, sharp_filter()?);
        let draw =
            |show: &mut dyn FnMut(&[u8])| downscaler.advance(&self.bytes, 0).map(|_| show(&downscaler.target.bytes));
        Ok(jpeg::encode_while(size, draw)?.0)
    }
}

/// Makes a smaller copy of a picture from the top down, as the source's rows arrive.
struct Downscaler {
    source: Size,
    target: Pixels,
    rows_done: usize,
    options: ResizeOptions,
    resizer: Resizer,
}

impl Downscaler {
    fn new(source: Size, size: Size, filter: FilterType) -> Self {
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        let target = Pixels { size, bytes: PooledBuffer::new(size.area() * 4) };
        Self { source, target, rows_done: 0, options, resizer: Resizer::new() }
    }

    /// The source's rows for each of the target's.
    fn step(&self) -> f64 {
        f64::from(self.source.height) / f64::from(self.target.size.height)
    }

    /// How many source rows the filter reads to either side of a target row.
    fn filter_radius(&self) -> f64 {
        self.step() + 1.0
    }

    /// The most source rows that may still be needed after a call of [`Self::advance`].
    fn most_rows_retained(&self) -> usize {
        (2.0 * self.filter_radius() + self.step()) as usize + 2
    }

    /// Scales as much as the source's `rows` allow, which begin at row `top`. Returns the first row that it still needs.
    fn advance(&mut self, rows: &[u8], top: usize) -> Result<usize> {
        let Size { width, height } = self.target.size;
        let step = self.step();
        let filter_radius = self.filter_radius();
        // In 65,536ths of a row, which add up exactly, so the last strip can't end past the frame.
        let in_source = |row: usize| (row as f64 * step * 65_536.0).round() / 65_536.0;
        let count = (rows.len() / 4 / self.source.width as usize) as u32;
        let bottom = top as u32 + count;
        let ready = if bottom == self.source.height {
            height as usize
        } else {
            ((f64::from(bottom) - filter_radius) / step) as usize
        };
        if ready > self.rows_done {
            let bytes = &mut self.target.bytes[self.rows_done * width as usize * 4..ready * width as usize * 4];
            let mut strip = Image::from_slice_u8(width, (ready - self.rows_done) as u32, bytes, PixelType::U8x4)?;
            let (from, to) = (in_source(self.rows_done), in_source(ready));
            let options = self.options.crop(0.0, from - top as f64, self.source.width.into(), to - from);
            self.resizer.resize(
                &ImageRef::new(self.source.width, count, rows, PixelType::U8x4)?,
                &mut strip,
                &options,
            )?;
            self.rows_done = ready;
        }
        Ok((in_source(self.rows_done) - filter_radius) as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn noise(size: Size) -> Vec<u8> {
        let next = |seed: &u32| Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
        std::iter::successors(Some(1), next).map(|seed| (seed >> 24) as u8).take(size.area() * 4).collect()
    }

    fn frame_of(size: Size, mut bytes: &[u8]) -> Frame {
        Frame::from_rows(size, |rows| Ok(bytes.read_exact(rows)?)).unwrap()
    }

    #[track_caller]
    fn assert_as_if_at_once(banded: &Pixels, (size, bytes): (Size, &[u8]), filter: FilterType) {
        let whole = ImageRef::new(size.width, size.height, bytes, PixelType::U8x4).unwrap();
        let mut at_once = Image::new(banded.size.width, banded.size.height, PixelType::U8x4);
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        Resizer::new().resize(&whole, &mut at_once, &options).unwrap();
        let worst = banded.bytes.iter().zip(at_once.buffer()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst <= Some(1), "{size:?}: {worst:?}");
    }

    #[test]
    fn bands_leave_no_seams() {
        for (width, height) in [(540, 2400), (61, 1171), (3000, 2), (3, 1281), (2001, 385), (9, 16_384), (4000, 300)] {
            let size = Size { width, height };
            let bytes = noise(size);
            let mut rest = bytes.as_slice();
            let large = shrink(size, size.within(1280), |rows| Ok(rest.read_exact(rows)?), |_| Ok(())).unwrap();
            assert_as_if_at_once(&large, (size, &bytes), sharp_filter().unwrap());
            assert_as_if_at_once(&frame_of(size, &bytes).thumbnail.0, (large.size, &large.bytes), FilterType::Box);
        }
    }

    #[test]
    fn a_picture_of_too_many_bytes_is_made_smaller() {
        let size = Size { width: 800, height: 1280 };
        let picture = frame_of(size, &noise(size)).picture;
        assert_eq!(picture.size, Size { width: 640, height: 1024 });
        assert!(picture.jpeg.len() <= BYTE_LIMIT);
    }
}
