//! What `screencap` prints. A phone with several displays prints a warning first, on the same stream.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::mpsc;

use super::scale::BAND_ROWS;
use super::{Frame, PooledBuffer, Result, Size};
use crate::in_parallel;

const PIXEL_LIMIT: u64 = 40_000_000;
const EDGE_LIMIT: u32 = 16_384;
const WARNING_LIMIT: usize = 2048;

// Android's pixel formats. Number 2, RGBX, reads like RGBA.
const RGBA_8888: u32 = 1;
const RGB_888: u32 = 3;
const RGB_565: u32 = 4;
const BGRA_8888: u32 = 5;

/// How much of a PNG is decoded at a time, while the rest is on its way.
const PNG_STEP: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Raw,
    Png,
}

impl Frame {
    pub fn decode(format: Format, output: &mut dyn Read) -> std::result::Result<Self, String> {
        match format {
            Format::Raw => from_raw(output),
            Format::Png => from_png(output),
        }
        .map_err(|error| error.to_string())
    }
}

fn from_png(output: &mut dyn Read) -> Result<Frame> {
    let head = head_of(output)?;
    let start = memchr::memmem::find(&head, b"\x89PNG\r\n\x1a\n").ok_or("it is not a picture")?;
    let mut decoder = png::Decoder::new(Unseekable(BufReader::with_capacity(PNG_STEP, head[start..].chain(output))));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let reader = decoder.read_info()?;
    let size = size_within_limits(reader.info().width, reader.info().height).ok_or("it is over 40 megapixels")?;
    if reader.info().interlaced {
        return Err("it is interlaced".into());
    }
    let is_grey = match reader.output_color_type() {
        (png::ColorType::Rgba, png::BitDepth::Eight) => false,
        (png::ColorType::GrayscaleAlpha, png::BitDepth::Eight) => true,
        _ => return Err("its pixels are unusual".into()),
    };
    // Inflating is most of the work, so the rest is done beside it.
    let (sender, bands) = mpsc::sync_channel::<PooledBuffer>(1);
    let make_frame = move || {
        Frame::from_rows(size, |rows| Ok(bands.recv().map(|band| rows.copy_from_slice(&band[..rows.len()]))?))
    };
    let (frame, inflated) = in_parallel(make_frame, move || inflate(reader, size, is_grey, &sender));
    inflated.and(frame)
}

/// Sends a PNG's rows in bands, at four bytes a pixel.
fn inflate(
    mut reader: png::Reader<impl BufRead + Seek>,
    size: Size,
    is_grey: bool,
    bands: &mpsc::SyncSender<PooledBuffer>,
) -> Result<()> {
    let row_bytes = size.width as usize * 4;
    let height = size.height as usize;
    for top in (0..height).step_by(BAND_ROWS) {
        let mut band = PooledBuffer::new(BAND_ROWS * row_bytes);
        for row in band.chunks_mut(row_bytes).take(height - top) {
            if is_grey {
                widen(reader.next_row()?.ok_or("it is cut short")?.data(), row, |[grey, _]| [grey; 4]);
            } else {
                reader.read_row(row)?.ok_or("it is cut short")?;
            }
        }
        // The receiver has failed, and reports its own error.
        if bands.send(band).is_err() {
            break;
        }
    }
    Ok(())
}

/// What precedes raw pixels: width, height and format, and from Android 9 a colour space, as 32-bit words.
struct RawHeader {
    size: Size,
    format: u32,
    /// Where the pixels begin.
    end: usize,
}

impl RawHeader {
    /// `None` unless a plausible header begins at `start`.
    fn at(bytes: &[u8], start: usize) -> Option<Self> {
        let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(start + 4 * index..)?.first_chunk()?));
        let size = size_within_limits(word(0)?, word(1)?)?;
        let format = word(2).filter(|format| (RGBA_8888..=BGRA_8888).contains(format))?;
        // If a first pixel is mistaken for a colour space, the frame comes out too short and PNG is tried instead.
        let has_colour_space = word(3).is_some_and(|space| space <= 2);
        Some(Self { size, format, end: start + if has_colour_space { 16 } else { 12 } })
    }
}

/// The header must account for the output's whole length.
fn from_raw(output: &mut dyn Read) -> Result<Frame> {
    let head = head_of(output)?;
    let header = (0..head.len()).find_map(|start| RawHeader::at(&head, start));
    let RawHeader { size, format, end } = header.ok_or("its header is unknown")?;
    let mut pixels = head[end..].chain(output);
    let mut packed = Vec::new();
    let frame = Frame::from_rows(size, |rows| {
        let bytes_per_pixel = match format {
            RGB_888 => 3,
            RGB_565 => 2,
            BGRA_8888 => 4,
            _ => return Ok(pixels.read_exact(rows)?),
        };
        packed.resize(rows.len() / 4 * bytes_per_pixel, 0);
        pixels.read_exact(&mut packed)?;
        match format {
            RGB_888 => widen(&packed, rows, |[r, g, b]| [r, g, b, 255]),
            RGB_565 => widen(&packed, rows, |pair| from_rgb565(u16::from_le_bytes(pair))),
            _ => widen(&packed, rows, |[b, g, r, _]| [r, g, b, 255]),
        }
        Ok(())
    })?;
    if pixels.read(&mut [0])? == 0 { Ok(frame) } else { Err("it is longer than its header says".into()) }
}

fn head_of(output: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(WARNING_LIMIT);
    output.take(WARNING_LIMIT as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// The PNG decoder asks for a reader that can seek, but reads straight through.
struct Unseekable<R>(BufReader<R>);

impl<R: Read> Read for Unseekable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: Read> BufRead for Unseekable<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.0.consume(count);
    }
}

impl<R> Seek for Unseekable<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn widen<const N: usize>(packed: &[u8], rows: &mut [u8], convert: impl Fn([u8; N]) -> [u8; 4]) {
    rows.as_chunks_mut().0.iter_mut().zip(packed.as_chunks().0).for_each(|(to, from)| *to = convert(*from));
}

fn size_within_limits(width: u32, height: u32) -> Option<Size> {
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
        Frame::decode(Format::Raw, &mut [warning.as_bytes(), &header, pixels].concat().as_slice()).ok()
    }

    #[test]
    fn every_raw_form_gives_the_same_red_pixel() {
        let forms: [(u32, &[u8]); 5] =
            [(1, &[255, 0, 0, 255]), (2, &[255, 0, 0, 0]), (3, &[255, 0, 0]), (4, &[0, 0xf8]), (5, &[0, 0, 255, 255])];
        for (format, pixel) in forms {
            for frame in [raw("", &[1, 1, format], pixel), raw("[Warning] Multiple\n", &[1, 1, format, 1], pixel)] {
                assert_eq!(frame.unwrap().thumbnail.0.bytes.last_chunk::<4>().unwrap()[..3], [255, 0, 0]);
            }
        }
    }

    #[test]
    fn every_png_form_is_read_and_none_that_is_cut() {
        use png::ColorType::{Grayscale, Rgb, Rgba};
        for (colour, pixel) in [(Rgba, &[9, 9, 9, 255][..]), (Rgb, &[9; 3]), (Grayscale, &[9])] {
            let mut bytes = b"[Warning] Multiple\n".to_vec();
            let mut encoder = png::Encoder::new(&mut bytes, 40, 300);
            encoder.set_color(colour);
            encoder.set_compression(png::Compression::NoCompression);
            encoder.write_header().unwrap().write_image_data(&pixel.repeat(40 * 300)).unwrap();
            let frame = Frame::decode(Format::Png, &mut bytes.as_slice()).unwrap();
            assert!(frame.thumbnail.0.bytes.chunks(4).all(|pixel| pixel[..3] == [9; 3]), "{colour:?}");
            assert!(Frame::decode(Format::Png, &mut &bytes[..bytes.len() - 100]).is_err());
        }
    }

    #[test]
    fn a_short_long_or_huge_frame_is_no_frame() {
        assert!(raw("", &[2, 2, 1, 0], &[9; 15]).is_none());
        assert!(raw("", &[2, 2, 1, 0], &[9; 17]).is_none());
        assert!(raw("", &[u32::MAX, u32::MAX, 1], &[9; 4]).is_none());
        let mut huge = Vec::new();
        let mut writer = png::Encoder::new(&mut huge, 10_000, 10_000).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
        drop(writer);
        assert_eq!(Frame::decode(Format::Png, &mut huge.as_slice()).unwrap_err(), "it is over 40 megapixels");
    }

    proptest::proptest! {
        #[test]
        fn whatever_decodes_can_be_shown(header in [0..4_u32, 0..4, 0..7], length in 0..40_usize) {
            if let Some(frame) = raw("", &header, &vec![7; length]) {
                proptest::prop_assert!(frame.picture.jpeg.starts_with(&[0xff, 0xd8]));
            }
        }
    }
}
