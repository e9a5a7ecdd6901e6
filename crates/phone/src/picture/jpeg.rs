//! Encoding a picture strip by strip, as its rows arrive. Restart markers make the strips independent, so they join
//! into one JPEG.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::scale::Result;
use super::{Picture, Size};

const QUALITY: u8 = 72;

/// The side of a coded unit, when colour has half the resolution.
const UNIT: u32 = 16;

const STRIP_ROWS: u32 = 4 * UNIT;

const START_OF_FRAME: u8 = 0xc0;
const START_OF_SCAN: u8 = 0xda;
const FIRST_RESTART: u8 = 0xd0;
const END: [u8; 2] = [0xff, 0xd9];

/// A picture of which the first strips are encoded.
pub(super) struct Strips {
    size: Size,
    done: u32,
    /// Without its end marker.
    jpeg: Vec<u8>,
}

impl Strips {
    pub fn new(size: Size) -> Self {
        Self { size, done: 0, jpeg: Vec::new() }
    }

    /// `rows` is the picture from its top, as far as it is ready.
    pub fn advance(&mut self, rows: &[u8]) -> Result<()> {
        let Size { width, height } = self.size;
        let offset = |strips: u32| height.min(strips * STRIP_ROWS) as usize * width as usize * 4;
        while let Some(pixels @ [_, ..]) = rows.get(offset(self.done)..offset(self.done + 1)) {
            self.append(&encode(pixels, width)?).ok_or("the picture can't be encoded")?;
            self.done += 1;
        }
        Ok(())
    }

    /// Once it has been given all the rows.
    pub fn finish(mut self) -> Picture {
        self.jpeg.extend(END);
        Picture { size: self.size, jpeg: self.jpeg }
    }

    /// The first strip gives the header, and the others only their data.
    fn append(&mut self, strip: &[u8]) -> Option<()> {
        let strip = strip.strip_suffix(&END)?;
        if let Some(restarts) = self.done.checked_sub(1) {
            self.jpeg.extend([0xff, FIRST_RESTART + (restarts % 8) as u8]);
            self.jpeg.extend(strip.get(segment(strip, START_OF_SCAN)?.1..)?);
        } else {
            self.jpeg.extend(strip);
            // The height follows the marker, the length and the precision.
            let (frame, _) = segment(strip, START_OF_FRAME)?;
            self.jpeg.get_mut(frame + 5..frame + 7)?.copy_from_slice(&(self.size.height as u16).to_be_bytes());
        }
        Some(())
    }
}

fn encode(pixels: &[u8], width: u32) -> Result<Vec<u8>> {
    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::F_2_2);
    encoder.set_restart_interval((STRIP_ROWS / UNIT * width.div_ceil(UNIT)) as u16);
    encoder.encode(pixels, width as u16, (pixels.len() / 4 / width as usize) as u16, ColorType::Rgba)?;
    Ok(jpeg)
}

/// Where the header's segment with this marker begins and ends.
fn segment(jpeg: &[u8], wanted: u8) -> Option<(usize, usize)> {
    let mut start = 2;
    loop {
        let &[_, marker, high, low] = jpeg.get(start..)?.first_chunk()?;
        let end = start + 2 + usize::from(u16::from_be_bytes([high, low]));
        if marker == wanted {
            return Some((start, end));
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strips_join_into_what_one_encoder_would_write() {
        for (width, height) in [(576, 1280), (1280, 575), (1, 17), (33, 64), (17, 65), (5, 129)] {
            let size = Size { width, height };
            let pixels: Vec<u8> = (0..size.area() * 4).map(|at| (at * at % 251) as u8).collect();
            let mut strips = Strips::new(size);
            for rows in (0..height).step_by(50).chain([height, height]) {
                strips.advance(&pixels[..(rows * width * 4) as usize]).unwrap();
            }
            assert!(strips.finish().jpeg == encode(&pixels, width).unwrap(), "{size:?}");
        }
    }
}
