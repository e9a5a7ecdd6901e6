//! Runs a command line in `sh`, then applies to the phone what its stand-ins logged.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use crate::screen::STATUS_BAR;
use crate::{Page, Phone, Screen, State, Tree};

const DARK_PANEL: &str = "4619827259835644672";
const LIT_PANEL: &str = "4619827551948147201";

pub(crate) fn run(phone: &Phone, line: &str) -> Output {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(format!("{}\n{line}", include_str!("android.sh"))).stdin(Stdio::null());
    shell.env_clear().env("PATH", "/usr/bin:/bin").env("SIM_LOG", log.path());
    phone.state().describe(line, &mut shell);
    let output = shell.output().unwrap();
    for call in fs::read_to_string(log.path()).unwrap().split_terminator('\u{1}') {
        phone.state().apply(call.split_terminator('\0').map(str::to_owned).collect());
    }
    output
}

impl State {
    fn describe(&mut self, line: &str, shell: &mut Command) {
        shell.current_dir(self.folder.path());
        if line.contains("screencap") && !self.capture_fails {
            self.screen.scroll = self.screen.scroll.wrapping_add(self.moving.into());
            shell.env("SIM_FRAME", self.render(self.screen.clone()));
            if self.foldable {
                let dark = self.render(Screen { physical: (400, 420), secure: true, ..Screen::default() });
                shell.env("SIM_LIT_PANEL", LIT_PANEL).env("SIM_DARK_FRAME", dark);
            }
        }
        if self.denies_input {
            shell.env("SIM_DENIES", "1");
        }
        let (screen, (width, height)) = (&self.screen, self.screen.input_size());
        let focus =
            format!("  mCurrentFocus=null\n  mCurrentFocus=Window{{170c7e5 u0 {0}/{0}.Main}}", screen.package());
        let bar = format!(
            "  InsetsSource id=1 type=statusBars frame=[0,0][{width},{}] visible=true",
            height * STATUS_BAR / 1000
        );
        let (displays, windows) =
            if self.api >= 29 { (format!("{focus}\n{bar}"), String::new()) } else { (String::new(), focus) };
        let panel = |id, active, number| {
            format!("DisplayViewport{{isActive={active}, displayId={number}, uniqueId='local:{id}'}}")
        };
        let dark_panel = if self.foldable { panel(DARK_PANEL, false, 1) + ", " } else { String::new() };
        let viewports = format!("  mViewports=[{dark_panel}{}]", panel(LIT_PANEL, true, 0));
        let size_override = screen.size_override.map(|(w, h)| format!("\nOverride size: {w}x{h}")).unwrap_or_default();
        shell
            .env("SIM_FRONT", screen.package())
            .env("SIM_LOGCAT", &self.log)
            .env("SIM_CRASHES", &self.crash_log)
            .env("SIM_WINDOW_DISPLAYS", displays)
            .env("SIM_WINDOW_WINDOWS", self.canned_windows.clone().unwrap_or(windows))
            .env("SIM_DISPLAY", self.canned_display.clone().unwrap_or(viewports))
            .env("SIM_SIZE", format!("Physical size: {}x{}{size_override}", screen.physical.0, screen.physical.1))
            .env("SIM_TREE", if let Tree::Canned(text) = &self.tree { text.clone() } else { screen.tree() });
    }

    /// The frame's two files, without their extensions. Each is made once, so a benchmark measures no encoder of ours.
    fn render(&mut self, screen: Screen) -> PathBuf {
        let stem = self.folder.path().join(self.rendered.len().to_string());
        let colour_space = self.api >= 28;
        let write = |screen: &Screen| {
            let ((width, height), pixels) = (screen.frame_size(), screen.pixels());
            let header = [width, height, 1, 1].map(u32::to_le_bytes).concat();
            fs::write(stem.with_extension("raw"), [&header[..if colour_space { 16 } else { 12 }], &pixels].concat())
                .unwrap();
            let mut encoder = png::Encoder::new(fs::File::create(stem.with_extension("png")).unwrap(), width, height);
            encoder.set_color(png::ColorType::Rgba);
            encoder.set_compression(if screen.photograph {
                png::Compression::Balanced
            } else {
                png::Compression::Fastest
            });
            encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
            stem
        };
        self.rendered.entry(screen).or_insert_with_key(write).clone()
    }

    pub(crate) fn apply(&mut self, call: Vec<String>) {
        let screen = &mut self.screen;
        let in_shop = screen.page == Page::Shop;
        match call.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["input", "tap", x, y] => screen.tap(x.parse().unwrap(), y.parse().unwrap()),
            ["input", "swipe", _, from, _, to, _] if in_shop => {
                screen.shop.scroll(from.parse::<u32>().unwrap() > to.parse().unwrap())
            }
            ["input", "text", text] if in_shop => screen.shop.type_in(&text.replace("%s", " ")),
            ["paste", text] if in_shop => screen.shop.type_in(text),
            ["input", "swipe", ..] => screen.scroll = screen.scroll.wrapping_add(1),
            ["input", "keyevent", "KEYCODE_BACK" | "KEYCODE_HOME"] => {
                (screen.page, screen.secure) = (Page::Launcher, false)
            }
            ["input", "text", text] if text.is_ascii() => screen.text.push_str(&text.replace("%s", " ")),
            ["paste", text] => screen.text.push_str(text),
            ["am", "start", "-n", "com.android.settings/.Settings$Main"] => screen.page = Page::Settings,
            ["input", "keyevent", ref keys @ ..] if in_shop => keys.iter().for_each(|key| screen.shop.press(key)),
            ["am", "start", "-a", _, "-d", link, ..] if link.starts_with("shop:") => screen.page = Page::Shop,
            ["am", "force-stop", package] if package == screen.package() => screen.page = Page::Launcher,
            _ => {}
        }
        self.capture_fails |= self.input_breaks_capture && call[0] == "input";
        self.calls.push(call);
    }
}
