//! scrcpy's helper, as of 3.3: its control channel, and a video stream of one grey picture.

use std::io::{self, Read, Write};
use std::time::Duration;

use crate::Phone;
use crate::services::{array, text};

/// In macroblocks of 16 pixels.
const VIDEO_SIZE: (u32, u32) = (10, 20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Helper {
    Control,
    Video,
}

/// Listens for as long as its shell stays open, if its file has been pushed.
pub(crate) fn run(phone: &Phone, line: &str, mut shell: impl Read) -> io::Result<()> {
    let option = |name| line.split(' ').find_map(|word| word.strip_prefix(name));
    let socket = format!("scrcpy_{}", option("scid=").unwrap());
    if phone.state().files.contains_key(option("CLASSPATH=").unwrap()) {
        let helper = if option("video=") == Some("false") { Helper::Control } else { Helper::Video };
        phone.state().helpers.insert(socket.clone(), helper);
        io::copy(&mut shell, &mut io::sink())?;
        phone.state().helpers.remove(&socket);
    }
    Ok(())
}

pub(crate) fn serve(phone: &Phone, socket: &str, loses_reply: bool, mut stream: impl Read + Write) -> io::Result<()> {
    stream.write_all(&[0])?;
    if phone.state().helpers.get(socket) == Some(&Helper::Video) {
        return film(stream);
    }
    while array(&mut stream)? == [9] {
        let (sequence, [paste]) = (array::<8>(&mut stream)?, array(&mut stream)?);
        let length = u32::from_be_bytes(array(&mut stream)?);
        let text = text(&mut stream, length as usize)?;
        if paste == 1 {
            phone.state().apply(vec!["paste".to_owned(), text]);
        }
        if loses_reply {
            break;
        }
        stream.write_all(&[&[1][..], &sequence].concat())?;
    }
    Ok(())
}

fn film(mut stream: impl Write) -> io::Result<()> {
    let (width, height) = VIDEO_SIZE;
    stream.write_all(
        &[&b"Sim Phone"[..], &[0; 55], b"h264", &(width * 16).to_be_bytes(), &(height * 16).to_be_bytes()].concat(),
    )?;
    for time in (0_u64..).step_by(200_000) {
        let frame = key_frame(u32::from(time % 400_000 == 0));
        stream
            .write_all(&[&(time | 1 << 62).to_be_bytes()[..], &(frame.len() as u32).to_be_bytes(), &frame].concat())?;
        std::thread::sleep(Duration::from_millis(200));
    }
    Ok(())
}

/// H.264's simplest picture: baseline profile, with every macroblock stored as plain samples.
fn key_frame(number: u32) -> Vec<u8> {
    let golomb = |value: u32| format!("{:0>1$b}", value + 1, 2 * (value + 1).ilog2() as usize + 1);
    let packed = |bits: String| -> Vec<u8> {
        bits.as_bytes()
            .chunks(8)
            .map(|byte| (0..8).fold(0, |sum, at| sum << 1 | u8::from(byte.get(at) == Some(&b'1'))))
            .collect()
    };
    let (width, height) = VIDEO_SIZE;
    let sequence = packed(format!("11{}10{}{}11001", golomb(2), golomb(width - 1), golomb(height - 1)));
    let mut frame =
        [&[0, 0, 0, 1, 0x67, 66, 0, 30][..], &sequence, &[0, 0, 0, 1, 0x68, 0xce, 0x38, 0x80, 0, 0, 0, 1, 0x65]]
            .concat();
    let mut slice_header = format!("1{}10000{}001", golomb(7), golomb(number));
    for _ in 0..width * height {
        frame.extend(packed(std::mem::take(&mut slice_header) + &golomb(25)));
        frame.extend([128; 384]);
    }
    frame.push(0x80);
    frame
}
