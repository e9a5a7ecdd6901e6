//! Encoding a picture's two halves at once. A restart marker makes them independent, so they join into one JPEG.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::Size;
use crate::side_by_side;

const QUALITY: u8 = 72;

/// The side of a coded unit, when colour has half the resolution.
const UNIT: u32 = 16;

const START_OF_FRAME: u8 = 0xc0;
const START_OF_SCAN: u8 = 0xda;
const FIRST_RESTART: [u8; 2] = [0xff, 0xd0];
const END: [u8; 2] = [0xff, 0xd9];

/// For edges up to 4,096, since the units in one half are counted in 16 bits.
pub(super) fn encode(pixels: &[u8], size: Size) -> Result<Vec<u8>, String> {
    let (rows, units) = upper_half(size);
    if rows >= size.height {
        return encode_rows(pixels, size.width, 0);
    }
    let (upper, lower) = pixels.split_at((rows * size.width) as usize * 4);
    let (upper, lower) = side_by_side(|| encode_rows(upper, size.width, units), || encode_rows(lower, size.width, 0));
    join(upper?, &lower?, size.height as u16).ok_or_else(|| "the picture can't be encoded".to_owned())
}

/// Its rows and its coded units. It is never the smaller half, so one restart is enough.
fn upper_half(size: Size) -> (u32, u16) {
    let down = size.height.div_ceil(2 * UNIT);
    (down * UNIT, (down * size.width.div_ceil(UNIT)) as u16)
}

fn encode_rows(pixels: &[u8], width: u32, restart_interval: u16) -> Result<Vec<u8>, String> {
    let mut jpeg = Vec::new();
    let mut encoder = Encoder::new(&mut jpeg, QUALITY);
    encoder.set_sampling_factor(SamplingFactor::F_2_2);
    encoder.set_restart_interval(restart_interval);
    let height = pixels.len() / 4 / width as usize;
    encoder.encode(pixels, width as u16, height as u16, ColorType::Rgba).map_err(|error| error.to_string())?;
    Ok(jpeg)
}

fn join(mut upper: Vec<u8>, lower: &[u8], height: u16) -> Option<Vec<u8>> {
    // The height follows the marker, the length and the precision.
    let (frame, _) = segment(&upper, START_OF_FRAME)?;
    upper.get_mut(frame + 5..frame + 7)?.copy_from_slice(&height.to_be_bytes());
    let (_, scan) = segment(lower, START_OF_SCAN)?;
    Some([upper.strip_suffix(&END)?, &FIRST_RESTART, lower.get(scan..)?].concat())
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
    fn the_halves_join_into_what_one_encoder_would_write() {
        for (width, height) in [(576, 1280), (1280, 575), (1, 17), (33, 32), (17, 33), (5, 49)] {
            let size = Size { width, height };
            let pixels: Vec<u8> = (0..size.area() * 4).map(|at| (at * at % 251) as u8).collect();
            assert!(
                encode(&pixels, size).unwrap() == encode_rows(&pixels, width, upper_half(size).1).unwrap(),
                "{size:?}"
            );
        }
    }
}
