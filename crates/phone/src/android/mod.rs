//! One phone, and the commands that Android offers over adb. Reads are retried here; actions never are.

pub(crate) mod elements;
mod input;
mod paste;
pub(crate) mod windows;

use std::io::Read;
use std::time::{Duration, Instant};

pub(crate) use input::{Gesture, Ready};
pub(crate) use paste::Helper;
use wb_cli::shell_line;
use wb_core::text::summary;
use windows::Windows;

use crate::adb::{Fault, Finished, Server, Shell};
use crate::failure::{Code, Failure, Result};
use crate::picture::{Format, Frame, Geometry, Size};
use crate::settings::{Capture, Settings};
use crate::{Element, side_by_side};

const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const RECONNECT_POLL: Duration = Duration::from_millis(250);
const TREE_LIMIT: u64 = 16 << 20;

/// What a phone shows at one moment.
#[derive(Debug)]
pub(crate) struct Screen {
    pub frame: Frame,
    /// In the pixels that input uses.
    pub size: Size,
    pub foreground: Option<String>,
    /// The share of the frame's height that the status bar takes.
    pub status_bar: f64,
    /// The lit panel, where there are several.
    pub display: Option<String>,
    /// Changes when the phone is plugged in again.
    pub connection: u64,
    /// The phone was gone for a while during this capture.
    pub reconnected: bool,
}

pub(crate) struct Handset<'a> {
    pub server: Server,
    pub serial: &'a str,
    pub shell: Shell,
    pub settings: &'a Settings,
}

/// Why one attempt at reading failed.
enum Miss {
    Link(Fault),
    Capture(String),
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Self {
        Self::Link(fault)
    }
}

impl From<Miss> for Failure {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Link(fault) => fault.into(),
            Miss::Capture(why) => Self::new(Code::OperationFailed, format!("the screen can't be captured: {why}"))
                .with_hint("an app that forbids screenshots may be in front; ask the user to leave it"),
        }
    }
}

impl Handset<'_> {
    /// `display` is the panel that was lit last time. `wanted` is asked during waits, and ends them by failing.
    pub fn look(&self, display: Option<&str>, wanted: &dyn Fn() -> Result<()>) -> Result<Screen> {
        let (screen, reconnected) = self.patiently(wanted, || self.try_look(display))?;
        Ok(Screen { reconnected, ..screen })
    }

    /// One attempt, for those who will soon look again anyway.
    pub fn glance(&self) -> Result<Screen> {
        Ok(self.try_look(None)?)
    }

    /// The tappable elements, with a note if some were left out; or why there are none.
    pub fn elements(&self, geometry: Geometry) -> Result<(Vec<Element>, Option<String>), String> {
        // `/dev/tty` needs the terminal that `exec:` gives. It leaves no file on the phone, and XML shows if it is cut.
        let dump = || -> Result<Vec<u8>, Fault> {
            let (mut stream, _) = self.server.reach(self.serial)?;
            stream.allow(self.settings.elements_timeout());
            stream.request("exec:uiautomator dump /dev/tty")?;
            let mut output = Vec::new();
            stream.take(TREE_LIMIT + 1).read_to_end(&mut output)?;
            Ok(output)
        };
        let output = dump().map_err(|fault| Failure::from(fault).message)?;
        if output.len() as u64 > TREE_LIMIT {
            return Err(format!("the UI tree is over {} MiB", TREE_LIMIT >> 20));
        }
        elements::parse(&String::from_utf8_lossy(&output), geometry)
    }

    fn patiently<T>(&self, wanted: &dyn Fn() -> Result<()>, read: impl Fn() -> Result<T, Miss>) -> Result<(T, bool)> {
        let (mut pauses, mut lost_at) = (RETRY_PAUSES.into_iter(), None);
        loop {
            let miss = match read() {
                Ok(value) => return Ok((value, lost_at.is_some())),
                Err(miss) => miss,
            };
            let pause = match &miss {
                Miss::Link(fault) if fault.is_unauthorized() => None,
                Miss::Link(fault) if fault.is_absence() => {
                    let gone_for = lost_at.get_or_insert_with(Instant::now).elapsed();
                    (gone_for < self.settings.reconnect_timeout()).then_some(RECONNECT_POLL)
                }
                _ => pauses.next(),
            };
            std::thread::sleep(pause.ok_or(miss)?);
            wanted()?;
        }
    }

    fn try_look(&self, display: Option<&str>) -> Result<Screen, Miss> {
        // The two take about as long as each other on a phone, so they run side by side.
        let (described, mut frame) = side_by_side(|| self.run(windows::QUESTION), || self.capture(display));
        let (answer, connection) = described?;
        let windows = Windows::parse(&String::from_utf8_lossy(&answer.stdout));
        // Some foldables list only the lit panel. Then screencap's warning tells, and it stops once a panel is named.
        let was_warned = frame.as_ref().is_ok_and(|(_, was_warned)| *was_warned);
        let lit = windows.display.clone().filter(|_| windows.lists_several_panels || was_warned || display.is_some());
        if lit.as_deref() != display {
            frame = self.capture(lit.as_deref());
        }
        let (frame, _) = frame?;
        let size = windows.size.map_or(frame.size, |size| size.turned_like(frame.size));
        Ok(Screen {
            status_bar: windows.status_bar_share(Geometry { picture: frame.size, screen: size }),
            frame,
            size,
            foreground: windows.foreground,
            display: lit,
            connection,
            reconnected: false,
        })
    }

    /// The frame, and whether screencap warned of several displays.
    fn capture(&self, display: Option<&str>) -> Result<(Frame, bool), Miss> {
        let screencap = |format: Format| -> Result<Result<(Frame, bool), String>, Miss> {
            let flag = (format == Format::Png).then_some("-p");
            let words = ["screencap"].into_iter().chain(flag).chain(display.into_iter().flat_map(|id| ["-d", id]));
            let (mut stream, _) = self.server.reach(self.serial)?;
            stream.request(&self.shell.service(&shell_line(words)))?;
            match self.shell.finish_through(stream, |stdout| Frame::decode(format, stdout))? {
                (done, frame) if done.status == 0 && !done.stdout.is_empty() => {
                    Ok(frame.map(|frame| (frame, done.words().contains("Multiple displays"))))
                }
                (done, _) => {
                    Err(Miss::Capture(format!("screencap exited {}: {}", done.status, summary(&done.words(), 200))))
                }
            }
        };
        let raw = match self.settings.capture {
            Capture::Auto => !is_wireless(self.serial),
            chosen => chosen == Capture::Raw,
        };
        // PNG also covers pixel formats that we don't know.
        if raw && let Ok(frame) = screencap(Format::Raw)? {
            return Ok(frame);
        }
        screencap(Format::Png)?.map_err(Miss::Capture)
    }

    fn run(&self, line: &str) -> Result<(Finished, u64), Fault> {
        let (mut stream, connection) = self.server.reach(self.serial)?;
        stream.request(&self.shell.service(line))?;
        Ok((self.shell.finish(stream)?, connection))
    }
}

fn is_wireless(serial: &str) -> bool {
    let is_local = serial.starts_with("127.") || serial.starts_with("localhost:");
    (serial.contains(':') || serial.contains("._tcp")) && !is_local
}
