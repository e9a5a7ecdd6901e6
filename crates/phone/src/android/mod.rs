//! One phone, and the commands that Android offers over adb. Reads are retried here; actions never are.

pub(crate) mod elements;
mod input;
pub(crate) mod logcat;
mod packages;
mod paste;
mod query;
pub(crate) mod windows;

use std::io::Read;
use std::time::{Duration, Instant};

use elements::UiTree;
pub(crate) use input::{Gesture, PreparedAction};
pub(crate) use paste::ScrcpyServer;
use wb_cli::shell_line;
use wb_core::text::summary;
use windows::Windows;

use crate::adb::{AdbError, CommandOutput, Server, Shell};
use crate::failure::{Code, Failure, Result};
use crate::in_parallel;
use crate::picture::{Format, Frame, Geometry, Size};
use crate::settings::{Capture, Settings};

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

pub(crate) struct AndroidDevice<'a> {
    pub server: Server,
    pub serial: &'a str,
    pub shell: Shell,
    pub settings: &'a Settings,
}

/// Why one attempt at reading failed.
enum ReadError {
    Adb(AdbError),
    Capture(String),
}

impl From<AdbError> for ReadError {
    fn from(error: AdbError) -> Self {
        Self::Adb(error)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Adb(error) => error.into(),
            ReadError::Capture(why) => Self::new(Code::OperationFailed, format!("the screen can't be captured: {why}"))
                .with_hint("an app that forbids screenshots may be in front; ask the user to leave it"),
        }
    }
}

impl AndroidDevice<'_> {
    /// `display` is the panel that was lit last time. `require_open` is called between retries, and its error ends them.
    pub fn look(&self, display: Option<&str>, require_open: &dyn Fn() -> Result<()>) -> Result<Screen> {
        let (screen, reconnected) = self.with_retries(require_open, || self.try_look(display))?;
        Ok(Screen { reconnected, ..screen })
    }

    /// Like [`Self::look`] without retries, for a caller that will soon look again anyway.
    pub fn look_once(&self) -> Result<Screen> {
        Ok(self.try_look(None)?)
    }

    /// What is on the screen, or why that can't be read.
    pub fn ui_tree(&self, geometry: Geometry) -> Result<UiTree, String> {
        let output = self.dump_ui_tree().map_err(|error| Failure::from(error).message)?;
        if output.len() as u64 > TREE_LIMIT {
            return Err(format!("the UI tree is over {} MiB", TREE_LIMIT >> 20));
        }
        elements::parse(&String::from_utf8_lossy(&output), geometry)
    }

    /// Reads at most one byte over the limit.
    fn dump_ui_tree(&self) -> Result<Vec<u8>, AdbError> {
        let (mut stream, _) = self.server.open_stream(self.serial)?;
        stream.set_timeout(self.settings.elements_timeout());
        // Dumping to `/dev/tty` leaves no file on the phone, but needs the terminal that only `exec:` gives. That has
        // no exit status, but XML shows by itself if it was cut short.
        stream.request("exec:uiautomator dump /dev/tty")?;
        let mut output = Vec::new();
        stream.take(TREE_LIMIT + 1).read_to_end(&mut output)?;
        Ok(output)
    }

    /// Retries a read, and waits for a phone that is disconnected. The flag says whether the phone was gone meanwhile.
    fn with_retries<T>(
        &self,
        require_open: &dyn Fn() -> Result<()>,
        read: impl Fn() -> Result<T, ReadError>,
    ) -> Result<(T, bool)> {
        let mut pauses = RETRY_PAUSES.into_iter();
        let mut lost_at = None;
        loop {
            let error = match read() {
                Ok(value) => return Ok((value, lost_at.is_some())),
                Err(error) => error,
            };
            let pause = match &error {
                ReadError::Adb(error) if error.is_unauthorized() => None,
                ReadError::Adb(error) if error.is_disconnected() => {
                    let gone_for = lost_at.get_or_insert_with(Instant::now).elapsed();
                    (gone_for < self.settings.reconnect_timeout()).then_some(RECONNECT_POLL)
                }
                _ => pauses.next(),
            };
            std::thread::sleep(pause.ok_or(error)?);
            require_open()?;
        }
    }

    fn try_look(&self, display: Option<&str>) -> Result<Screen, ReadError> {
        // The two take about as long as each other on a phone, so they run side by side.
        let (described, mut frame) = in_parallel(|| self.run(windows::DUMP_COMMAND), || self.capture(display));
        let (answer, connection) = described?;
        let windows = Windows::parse(&String::from_utf8_lossy(&answer.stdout));
        // Some foldables list only the lit panel, so screencap's warning is the only sign that there are several.
        // It stops warning once a panel is named, so one that was named before still has to be.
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
    fn capture(&self, display: Option<&str>) -> Result<(Frame, bool), ReadError> {
        let raw = match self.settings.capture {
            Capture::Auto => !is_wireless(self.serial),
            chosen => chosen == Capture::Raw,
        };
        // PNG also covers pixel formats that we don't know.
        if raw && let Ok(frame) = self.screencap(Format::Raw, display)? {
            return Ok(frame);
        }
        self.screencap(Format::Png, display)?.map_err(ReadError::Capture)
    }

    /// The inner error means that screencap succeeded, but its output could not be decoded.
    fn screencap(&self, format: Format, display: Option<&str>) -> Result<Result<(Frame, bool), String>, ReadError> {
        let mut command = vec!["screencap"];
        if format == Format::Png {
            command.push("-p");
        }
        if let Some(display) = display {
            command.extend(["-d", display]);
        }
        let (mut stream, _) = self.server.open_stream(self.serial)?;
        stream.request(&self.shell.service(&shell_line(command)))?;
        let (output, frame) = self.shell.finish_streaming(stream, |stdout| Frame::decode(format, stdout))?;
        if output.status != 0 || output.stdout.is_empty() {
            return Err(ReadError::Capture(format!(
                "screencap exited {}: {}",
                output.status,
                summary(&output.combined_text(), 200)
            )));
        }
        Ok(frame.map(|frame| (frame, output.combined_text().contains("Multiple displays"))))
    }

    fn run(&self, line: &str) -> Result<(CommandOutput, u64), AdbError> {
        let (mut stream, connection) = self.server.open_stream(self.serial)?;
        stream.request(&self.shell.service(line))?;
        Ok((self.shell.finish(stream)?, connection))
    }
}

fn is_wireless(serial: &str) -> bool {
    let is_local = serial.starts_with("127.") || serial.starts_with("localhost:");
    (serial.contains(':') || serial.contains("._tcp")) && !is_local
}
