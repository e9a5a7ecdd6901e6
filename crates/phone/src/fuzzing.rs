//! The parsers of adb's replies, in plain types, for `tests/fuzz`. This is no part of the interface.

use crate::Element;
use crate::adb::Shell;
use crate::android::logcat;
use crate::android::windows::Windows;
use crate::picture::{Format, Frame, Geometry, Size};

fn size([width, height]: [u32; 2]) -> Size {
    Size { width, height }
}

/// Each phone's serial and state.
pub fn devices(short: &str, long: &str) -> Vec<(String, String)> {
    crate::adb::devices::parse(short, long).into_iter().map(|phone| (phone.serial, phone.state)).collect()
}

/// A finished command's stdout, stderr and status.
pub fn shell(is_v2: bool, reply: &[u8]) -> Option<(Vec<u8>, Vec<u8>, u8)> {
    let finished = if is_v2 { Shell::V2 } else { Shell::Legacy }.finish(reply).ok()?;
    Some((finished.stdout, finished.stderr, finished.status))
}

pub fn elements(dump: &str, picture: [u32; 2], screen: [u32; 2]) -> Result<Vec<Element>, String> {
    Ok(crate::android::elements::parse(dump, Geometry { picture: size(picture), screen: size(screen) })?.elements)
}

/// The app in front, and the status bar's share of the frame.
pub fn windows(answer: &str, frame: [u32; 2]) -> (Option<String>, f64) {
    let windows = Windows::parse(answer);
    let picture = size(frame);
    let screen = windows.size.map_or(picture, |size| size.turned_like(picture));
    let share = windows.status_bar_share(Geometry { picture, screen });
    (windows.foreground, share)
}

/// The end of a log, and a package's crashes in it.
pub fn log(output: &str, most_lines: usize, package: &str) -> (String, Vec<String>) {
    let crashes = logcat::crashes(output, &[package]).into_iter().map(|(_, crash)| crash.text);
    (logcat::recent(output, most_lines).text, crashes.collect())
}

/// The size and the JPEG of the picture that a model would see.
pub fn picture(is_png: bool, mut capture: &[u8]) -> Result<([u32; 2], Vec<u8>), String> {
    let picture = Frame::decode(if is_png { Format::Png } else { Format::Raw }, &mut capture)?.picture;
    Ok(([picture.size.width, picture.size.height], picture.jpeg))
}
