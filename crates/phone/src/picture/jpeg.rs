//! Encoding a picture strip by strip, as its rows arrive. Restart markers make the strips independent, so they join
//! into one JPEG.

use std::sync::mpsc;

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::{Picture, Result, Size};
use crate::in_parallel;

const QUALITY: u8 = 72;

/// The side of JPEG's minimum coded unit in pixels, when colour has half the resolution.
const UNIT: u32 = 16;

const STRIP_ROWS: u32 = 4 * UNIT;

const START_OF_FRAME: u8 = 0xc0;
const START_OF_SCAN: u8 = 0xda;
const FIRST_RESTART: u8 = 0xd0;
const END: [u8; 2] = [0xff, 0xd9];

/// Encodes a picture on another thread while `draw` makes it. `draw` calls its argument with all the rows that are
/// ready so far, as often as it likes, and last with the whole picture.
pub(super) fn encode_while<T>(
    size: Size,
    draw: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<T>,
) -> Result<(Picture, T)> {
    let (sender, strips) = mpsc::channel::<Vec<u8>>();
    let join_strips = move || -> Result<Picture> {
        let mut jpeg = Vec::new();
        for (number, pixels) in strips.iter().enumerate() {
            append(&mut jpeg, number, &encode(&pixels, size.width)?, size).ok_or("the picture can't be encoded")?;
        }
        jpeg.extend(END);
        Ok(Picture { size, jpeg })
    };
    let cut_strips = move || {
        let offset = |strips: u32| size.height.min(strips * STRIP_ROWS) as usize * size.width as usize * 4;
        let mut sent = 0;
        draw(&mut |rows| {
            while let Some(pixels @ [_, ..]) = rows.get(offset(sent)..offset(sent + 1)) {
                // This fails only if the encoder has, which reports its own error.
                let _ = sender.send(pixels.to_vec());
                sent += 1;
            }
        })
    };
    let (picture, drawn) = in_parallel(join_strips, cut_strips);
    drawn.and_then(|drawn| Ok((picture?, drawn)))
}

/// The first strip gives the header, and the others only their data.
fn append(jpeg: &mut Vec<u8>, number: usize, strip: &[u8], whole: Size) -> Option<()> {
    let strip = strip.strip_suffix(&END)?;
    if let Some(restarts) = number.checked_sub(1) {
        jpeg.extend([0xff, FIRST_RESTART + (restarts % 8) as u8]);
        jpeg.extend(strip.get(segment(strip, START_OF_SCAN)?.1..)?);
    } else {
        jpeg.extend(strip);
        // The height follows the marker, the length and the precision.
        let (frame, _) = segment(strip, START_OF_FRAME)?;
        jpeg.get_mut(frame + 5..frame + 7)?.copy_from_slice(&(whole.height as u16).to_be_bytes());
    }
    Some(())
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
            let (picture, ()) = encode_while(size, |show| {
                let ends = (0..height).step_by(50).chain([height, height]);
                ends.for_each(|rows| show(&pixels[..(rows * width * 4) as usize]));
                Ok(())
            })
            .unwrap();
            assert!(picture.jpeg == encode(&pixels, width).unwrap(), "{size:?}");
        }
    }
}
