use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Neither edge is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn within(self, long_edge: u32) -> Self {
        self.times((f64::from(long_edge) / f64::from(self.width.max(self.height))).min(1.0))
    }

    pub fn times(self, factor: f64) -> Self {
        let scale = |edge: u32| ((f64::from(edge) * factor).round() as u32).max(1);
        Self { width: scale(self.width), height: scale(self.height) }
    }

    /// `wm size` ignores rotation, so the frame says which way up the screen is.
    pub fn turned_like(self, frame: Self) -> Self {
        let agrees = (self.width > self.height) == (frame.width > frame.height);
        if agrees { self } else { Self { width: self.height, height: self.width } }
    }
}

/// Maps between a picture's pixels and the screen's, in which input and the UI tree are measured.
///
/// With a size override of another shape, the screen lies in the middle of the picture between black bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Geometry {
    pub picture: Size,
    pub screen: Size,
}

impl Geometry {
    /// `None` outside the picture, or in a bar.
    pub fn to_screen(self, (x, y): (i32, i32)) -> Option<(u32, u32)> {
        let [across, down] = self.axes();
        across.to_screen(x).zip(down.to_screen(y))
    }

    pub fn to_picture(self, [left, top, right, bottom]: [i32; 4]) -> [u32; 4] {
        let [across, down] = self.axes();
        [across.to_picture(left), down.to_picture(top), across.to_picture(right), down.to_picture(bottom)]
    }

    fn axes(self) -> [Axis; 2] {
        let edges = [(self.picture.width, self.screen.width), (self.picture.height, self.screen.height)]
            .map(|(picture, screen)| (f64::from(picture), f64::from(screen)));
        let scale = (edges[0].0 / edges[0].1).min(edges[1].0 / edges[1].1);
        edges.map(|(picture, screen)| {
            let bar = (picture - screen * scale) / 2.0;
            // Less than that is the rounding of the picture's size.
            Axis { picture, screen, bar: if bar < 1.5 { 0.0 } else { bar } }
        })
    }
}

#[derive(Clone, Copy)]
struct Axis {
    picture: f64,
    screen: f64,
    bar: f64,
}

impl Axis {
    fn to_screen(self, value: i32) -> Option<u32> {
        let share = (f64::from(value) - self.bar) / (self.picture - 2.0 * self.bar);
        (0.0..1.0).contains(&share).then(|| (share * self.screen).round().min(self.screen - 1.0) as u32)
    }

    fn to_picture(self, value: i32) -> u32 {
        let share = (f64::from(value) / self.screen).clamp(0.0, 1.0);
        (self.bar + share * (self.picture - 2.0 * self.bar)).round() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(width: u32, height: u32) -> Geometry {
        Geometry { picture: Size { width: 1080, height: 2400 }.within(1280), screen: Size { width, height } }
    }

    #[test]
    fn points_scale_and_are_range_checked() {
        assert_eq!(screen(1080, 2400).to_screen((288, 1279)), Some((540, 2398)));
        assert_eq!(screen(720, 1600).to_screen((288, 640)), Some((360, 800)));
        assert!([(576, 0), (0, 1280), (-1, 0)].iter().all(|point| screen(1080, 2400).to_screen(*point).is_none()));
    }

    #[test]
    fn an_override_of_another_shape_lies_between_bars() {
        let boxed = screen(1080, 1920);
        assert_eq!((boxed.to_screen((0, 128)), boxed.to_screen((0, 127))), (Some((0, 0)), None));
        assert_eq!(boxed.to_picture([0, 0, 1080, 1920]), [0, 128, 576, 1152]);
    }
}
