use std::io::{self, Read, Write};
use std::ops::Range;

use super::{LONG_EDGES, Pixels, PooledBuffer, Size};

const WIDTH: u32 = 256;

/// A pixel differs if a channel moves by more than this.
const NOISE: u8 = 20;

/// The share of pixels that must differ for a change to count: of the whole frame, and of the region round a tap.
const FRAME_SHARE: f64 = 0.02;
const REGION_SHARE: f64 = 0.01;
/// About one letter, and more than a caret.
const TYPING_SHARE: f64 = 0.0002;

/// Half the side of the square around a tap, as a share of the short edge: about a fingertip.
const TAP_RADIUS: f64 = 0.06;

/// Where to look for a change that is too small to count in the whole frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChangeRegion {
    WholeFrame,
    /// Around a point, given in shares of the width and height, and along its row, where a label's switch is.
    Tap(f64, f64),
    Typing,
}

/// A frame shrunk for comparing.
#[derive(Debug)]
pub(crate) struct Thumbnail(pub(super) Pixels);

impl Thumbnail {
    pub(super) fn size_for(picture: Size) -> Size {
        picture.times((f64::from(WIDTH) / f64::from(picture.width)).min(1.0))
    }

    pub fn write_to(&self, file: &mut impl Write) -> io::Result<()> {
        file.write_all([self.0.size.width, self.0.size.height].map(u32::to_le_bytes).as_flattened())?;
        file.write_all(&self.0.bytes)
    }

    /// `None` if it is damaged.
    pub fn read_from(mut file: impl Read) -> Option<Self> {
        let mut header = [[0; 4]; 2];
        file.read_exact(header.as_flattened_mut()).ok()?;
        let [width, height] = header.map(u32::from_le_bytes);
        let fits = (1..=WIDTH).contains(&width) && (1..=LONG_EDGES[0]).contains(&height);
        let size = fits.then_some(Size { width, height })?;
        let mut bytes = PooledBuffer::new(size.area() * 4);
        file.read_exact(&mut bytes).ok()?;
        (file.read(&mut [0]).ok()? == 0).then_some(Self(Pixels { size, bytes }))
    }

    /// Black, apart from the system's bars along the edges, which a secure window leaves visible.
    pub fn is_blank(&self) -> bool {
        let across = span(0.08, 0.92, self.0.size.width);
        let down = span(0.08, 0.92, self.0.size.height);
        down.into_iter().all(|y| self.row(y, &across).iter().all(|[r, g, b, _]| r | g | b < 4))
    }

    /// `status_bar` is the share of the height, at the top, that doesn't count.
    pub fn differs(&self, other: &Self, status_bar: f64, focus: ChangeRegion) -> bool {
        if self.0.size != other.0.size {
            return true;
        }
        if *self.0.bytes == *other.0.bytes {
            return false;
        }
        let Size { width, height } = self.0.size;
        let share = |left: f64, top: f64, right: f64, bottom: f64| {
            let mut down = span(top, bottom, height);
            down.start = down.start.max((status_bar * f64::from(height)).ceil() as usize);
            self.share_changed(other, &span(left, right, width), down)
        };
        let whole = share(0.0, 0.0, 1.0, 1.0);
        whole > FRAME_SHARE
            || match focus {
                ChangeRegion::WholeFrame => false,
                ChangeRegion::Typing => whole > TYPING_SHARE,
                ChangeRegion::Tap(x, y) => {
                    let radius = TAP_RADIUS * f64::from(width.min(height));
                    let (dx, dy) = (radius / f64::from(width), radius / f64::from(height));
                    share(x - dx, y - dy, x + dx, y + dy).max(share(0.0, y - dy, 1.0, y + dy)) > REGION_SHARE
                }
            }
    }

    fn share_changed(&self, other: &Self, across: &Range<usize>, down: Range<usize>) -> f64 {
        let area = across.len() * down.len();
        let moved = |(a, b): &(&[u8; 4], &[u8; 4])| {
            a[0].abs_diff(b[0]) > NOISE || a[1].abs_diff(b[1]) > NOISE || a[2].abs_diff(b[2]) > NOISE
        };
        let in_row = |y| self.row(y, across).iter().zip(other.row(y, across)).filter(moved).count();
        down.map(in_row).sum::<usize>() as f64 / area.max(1) as f64
    }

    fn row(&self, y: usize, across: &Range<usize>) -> &[[u8; 4]] {
        &self.0.bytes.as_chunks().0[y * self.0.size.width as usize..][across.clone()]
    }
}

fn span(from: f64, to: f64, length: u32) -> Range<usize> {
    let at = |share: f64| (share.clamp(0.0, 1.0) * f64::from(length)).round() as usize;
    at(from)..at(to)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White, with a black square at each (x, y, side).
    fn screen(squares: &[(usize, usize, usize)]) -> Thumbnail {
        let size = Size { width: 256, height: 568 };
        let mut bytes = PooledBuffer::new(size.area() * 4);
        bytes.fill(255);
        for &(x, y, side) in squares {
            (y..y + side).for_each(|y| bytes[(y * 256 + x) * 4..][..side * 4].fill(0));
        }
        Thumbnail(Pixels { size, bytes })
    }

    #[test]
    fn a_ticked_box_counts_where_it_was_tapped_and_the_clock_never_does() {
        let plain = screen(&[]);
        let ticked = screen(&[(220, 280, 14)]);
        let clock = screen(&[(10, 2, 18)]);
        let differs = |other, focus| plain.differs(other, 0.04, focus);
        assert!(differs(&ticked, ChangeRegion::Tap(0.88, 0.5)) && differs(&ticked, ChangeRegion::Tap(0.2, 0.5)));
        assert!(!differs(&ticked, ChangeRegion::WholeFrame) && !differs(&ticked, ChangeRegion::Tap(0.88, 0.8)));
        assert!(!differs(&clock, ChangeRegion::Tap(0.05, 0.04)) && !differs(&clock, ChangeRegion::Typing));
        assert!(plain.differs(&screen(&[(0, 100, 60)]), 0.04, ChangeRegion::WholeFrame));
    }

    #[test]
    fn a_damaged_thumbnail_is_not_read() {
        let whole = screen(&[(9, 9, 9)]);
        let mut bytes = Vec::new();
        whole.write_to(&mut bytes).unwrap();
        assert!(*Thumbnail::read_from(bytes.as_slice()).unwrap().0.bytes == *whole.0.bytes);
        for damaged in [&bytes[1..], &bytes[..bytes.len() - 1], &[&bytes[..], &[0]].concat(), &[255; 8], &[0; 8]] {
            assert!(Thumbnail::read_from(damaged).is_none());
        }
    }
}
