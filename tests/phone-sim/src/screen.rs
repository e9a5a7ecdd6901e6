//! A launcher with one icon, a settings page with a tick box and a text field, and a [`Shop`].

use crate::Shop;

/// Left, top, right and bottom, in thousandths of the screen.
pub(crate) type Area = [u32; 4];

const ICON: Area = [100, 200, 300, 300];
const ROW: Area = [0, 200, 1000, 260];
const TICK_BOX: Area = [850, 214, 920, 246];
const FIELD: Area = [50, 400, 950, 460];
pub(crate) const STATUS_BAR: u32 = 35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Launcher,
    Settings,
    Shop,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Screen {
    /// Upright.
    pub physical: (u32, u32),
    pub size_override: Option<(u32, u32)>,
    pub rotated: bool,
    pub page: Page,
    pub shop: Shop,
    pub ticked: bool,
    pub text: String,
    /// Each value fills the status bar differently.
    pub clock: u8,
    /// Each value fills the lower half differently.
    pub scroll: u8,
    pub secure: bool,
    /// The lower part is a photograph, which makes frames as costly to compress as real ones.
    pub photograph: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            physical: (250, 500),
            size_override: None,
            rotated: false,
            page: Page::Launcher,
            shop: Shop::default(),
            ticked: false,
            text: String::new(),
            clock: 0,
            scroll: 0,
            secure: false,
            photograph: false,
        }
    }
}

impl Screen {
    pub(crate) fn frame_size(&self) -> (u32, u32) {
        self.turned(self.physical)
    }

    pub(crate) fn input_size(&self) -> (u32, u32) {
        self.turned(self.size_override.unwrap_or(self.physical))
    }

    fn turned(&self, (width, height): (u32, u32)) -> (u32, u32) {
        if self.rotated { (height, width) } else { (width, height) }
    }

    pub(crate) fn package(&self) -> &'static str {
        match self.page {
            Page::Launcher => "com.android.launcher3",
            Page::Settings => "com.android.settings",
            Page::Shop => crate::shop::PACKAGE,
        }
    }

    pub(crate) fn tap(&mut self, x: u32, y: u32) {
        let size = self.input_size();
        let hits = |area| matches!(scale(area, size), [l, t, r, b] if (l..r).contains(&x) && (t..b).contains(&y));
        match self.page {
            Page::Launcher if hits(ICON) => self.page = Page::Settings,
            Page::Settings if hits(ROW) => self.ticked = !self.ticked,
            Page::Shop => self.shop.tap(hits),
            _ => {}
        }
    }

    pub(crate) fn pixels(&self) -> Vec<u8> {
        let size @ (width, height) = self.frame_size();
        let mut pixels = [0, 0, 0, 255].repeat((width * height) as usize);
        let mut fill = |area: Area, [r, g, b]: [u8; 3]| {
            let [left, top, right, bottom] = scale(area, size);
            let row = [r, g, b, 255].repeat((right - left) as usize);
            (top..bottom).for_each(|y| pixels[((y * width + left) * 4) as usize..][..row.len()].copy_from_slice(&row));
        };
        match self.page {
            _ if self.secure => {}
            Page::Shop => self.shop.paint(&mut fill),
            Page::Launcher => {
                fill([0, 0, 1000, 1000], [40, 90, 140]);
                fill(ICON, [240, 190, 60]);
            }
            Page::Settings => {
                fill([0, 0, 1000, 1000], [245; 3]);
                fill([60, 222, 500, 238], [60; 3]);
                fill(TICK_BOX, if self.ticked { [20, 140, 70] } else { [200; 3] });
                fill(FIELD, [220; 3]);
                fill([70, 420, 70 + 20 * self.text.chars().count().min(40) as u32, 440], [30; 3]);
            }
        }
        if self.scroll > 0 {
            fill([0, 500, 1000, 1000], [self.scroll.wrapping_mul(67); 3]);
        }
        fill([0, 0, 1000, STATUS_BAR], [self.clock.wrapping_mul(67); 3]);
        if self.photograph {
            let mut grain = 1_u32;
            for (index, pixel) in
                pixels.as_chunks_mut::<4>().0.iter_mut().enumerate().skip((width * height / 2) as usize)
            {
                grain = grain.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let (x, y, noise) = (index as u32 % width, index as u32 / width, grain.to_be_bytes());
                let shade = |base: u32, noise: u8| (base % 230) as u8 + noise / 40;
                *pixel = [shade(x / 5, noise[0]), shade(y / 7, noise[1]), shade((x + y) / 9, noise[2]), 255];
            }
        }
        pixels
    }

    pub fn tree(&self) -> String {
        let node = |area, class: &str, attributes: String, children: &str| {
            let [l, t, r, b] = scale(area, self.input_size());
            format!(
                r#"<node class="android.widget.{class}" {attributes} bounds="[{l},{t}][{r},{b}]">{children}</node>"#
            )
        };
        let tappable = |text: &str| format!(r#"clickable="true" text="{}""#, escaped(text));
        let nodes = match self.page {
            Page::Shop => self.shop.tree(node),
            Page::Launcher => node(ICON, "TextView", tappable("Settings"), ""),
            Page::Settings => {
                let tick = node(TICK_BOX, "CheckBox", format!(r#"checkable="true" checked="{}""#, self.ticked), "");
                node(ROW, "LinearLayout", tappable("Dark mode"), &tick)
                    + &node(FIELD, "EditText", tappable(&self.text) + r#" content-desc="Name""#, "")
            }
        };
        format!(
            "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy>{nodes}</hierarchy>UI hierchary dumped to: /dev/tty"
        )
    }
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn scale([left, top, right, bottom]: Area, (width, height): (u32, u32)) -> [u32; 4] {
    [left * width / 1000, top * height / 1000, right * width / 1000, bottom * height / 1000]
}
