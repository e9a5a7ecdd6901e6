//! What `screencap` prints. A phone with several displays prints a warning first, on the same stream.

use std::io::Cursor;

use super::{Frame, Size};

const PIXEL_LIMIT: u64 = 40_000_000;
const EDGE_LIMIT: u32 = 16_384;
const WARNING_LIMIT: usize = 2048;

impl Frame {
    pub fn from_png(bytes: &[u8]) -> Result<Self, String> {
        let head = &bytes[..bytes.len().min(WARNING_LIMIT)];
        let start = memchr::memmem::find(head, b"\x89PNG\r\n\x1a\n").ok_or("it is not a picture")?;
        let mut decoder = png::Decoder::new(Cursor::new(&bytes[start..]));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
        let size = checked(reader.info().width, reader.info().height).ok_or("it is over 40 megapixels")?;
        let mut buffer = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
        if reader.next_frame(&mut buffer).map_err(|error| error.to_string())?.color_type != png::ColorType::Rgba {
            buffer = buffer.as_chunks().0.iter().flat_map(|[grey, _]| [*grey; 4]).collect();
        }
        if buffer.len() == size.area() * 4 { Ok(Self { size, buffer }) } else { Err("its pixels are unusual".into()) }
    }

    /// The header is 12 or 16 bytes, by Android's version. It is found where it accounts for the whole length.
    pub fn from_raw(bytes: Vec<u8>) -> Option<Self> {
        let (size, format, start) = (0..WARNING_LIMIT).find_map(|at| {
            let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(at + 4 * index..)?.first_chunk()?));
            let (size, format) = (checked(word(0)?, word(1)?)?, word(2)?);
            let bytes_per_pixel = match format {
                1 | 2 | 5 => 4,
                3 => 3,
                4 => 2,
                _ => return None,
            };
            let start = bytes.len().checked_sub(size.area() * bytes_per_pixel)?;
            (start == at + 12 || start == at + 16).then_some((size, format, start))
        })?;
        let pixels = &bytes[start..];
        let buffer = match format {
            3 => pixels.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
            4 => pixels.as_chunks().0.iter().flat_map(|pair| from_rgb565(u16::from_le_bytes(*pair))).collect(),
            5 => pixels.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b, 255]).collect(),
            _ => bytes,
        };
        Some(Self { size, buffer })
    }
}

fn checked(width: u32, height: u32) -> Option<Size> {
    let fits = [width, height].iter().all(|edge| (1..=EDGE_LIMIT).contains(edge));
    (fits && u64::from(width) * u64::from(height) <= PIXEL_LIMIT).then_some(Size { width, height })
}

fn from_rgb565(pixel: u16) -> [u8; 4] {
    let widen = |value: u16, max: u16| (value * 255 / max) as u8;
    [widen(pixel >> 11, 31), widen(pixel >> 5 & 63, 63), widen(pixel & 31, 31), 255]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raw(warning: &str, header: &[u32], pixels: &[u8]) -> Option<Frame> {
        let header: Vec<u8> = header.iter().flat_map(|word| word.to_le_bytes()).collect();
        Frame::from_raw([warning.as_bytes(), &header, pixels].concat())
    }

    #[test]
    fn every_raw_form_gives_the_same_red_pixel() {
        let forms: [(u32, &[u8]); 5] =
            [(1, &[255, 0, 0, 255]), (2, &[255, 0, 0, 0]), (3, &[255, 0, 0]), (4, &[0, 0xf8]), (5, &[0, 0, 255, 255])];
        for (format, pixel) in forms {
            for frame in [raw("", &[1, 1, format], pixel), raw("[Warning] Multiple\n", &[1, 1, format, 1], pixel)] {
                assert_eq!(frame.unwrap().buffer.last_chunk::<4>().unwrap()[..3], [255, 0, 0]);
            }
        }
    }

    #[test]
    fn a_short_or_huge_frame_is_no_frame() {
        assert!(raw("", &[2, 2, 1, 0], &[9; 15]).is_none());
        assert!(raw("", &[u32::MAX, u32::MAX, 1], &[9; 4]).is_none());
        let mut huge = Vec::new();
        let mut writer = png::Encoder::new(&mut huge, 10_000, 10_000).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
        drop(writer);
        assert_eq!(Frame::from_png(&huge).unwrap_err(), "it is over 40 megapixels");
    }

    proptest::proptest! {
        #[test]
        fn whatever_decodes_can_be_shown(header in [0..4_u32, 0..4, 0..7], length in 0..40_usize) {
            if let Some(frame) = raw("", &header, &vec![7; length]) {
                proptest::prop_assert!(frame.picture().is_ok() && frame.thumbnail().is_ok());
            }
        }
    }
}
