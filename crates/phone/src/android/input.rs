//! An action has three steps: prepare it, which changes nothing on the screen; send it, once; and read its outcome.

use wb_cli::shell_line;
use wb_core::text::summary;

use super::AndroidDevice;
use super::paste::{ControlChannel, ScrcpyServer};
use crate::Key;
use crate::adb::{CommandOutput, Shell, Stream};
use crate::failure::{Code, Failure, Recovery, Result};

/// An action in the screen's own pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture<'a> {
    Tap((u32, u32)),
    Swipe((u32, u32), (u32, u32), u32),
    Text(&'a str),
    Key(Key),
    /// Deletes this many characters on each side of the caret.
    Clear(usize),
    Launch(&'a str),
    OpenLink {
        link: &'a str,
        package: Option<&'a str>,
    },
    StopApp(&'a str),
}

/// An action with its connection open, so that sending it takes one small write.
pub(crate) enum PreparedAction {
    Command { stream: Stream, shell: Shell, line: String },
    Paste(ControlChannel, String),
}

impl AndroidDevice<'_> {
    pub fn prepare(&self, gesture: Gesture, require_open: &dyn Fn() -> Result<()>) -> Result<PreparedAction> {
        let line = match gesture {
            Gesture::Tap((x, y)) => format!("input tap {x} {y}"),
            Gesture::Swipe((x1, y1), (x2, y2), ms) => format!("input swipe {x1} {y1} {x2} {y2} {ms}"),
            Gesture::Key(key) => format!("input keyevent KEYCODE_{}", key_code(key)),
            // The end of the line, forward deletes and backward deletes. Numbers keep it within an old adbd's 4 kB.
            Gesture::Clear(length) => format!("input keyevent 123{}{}", " 112".repeat(length), " 67".repeat(length)),
            Gesture::OpenLink { link, package } => {
                let app = package.into_iter().flat_map(|package| ["-p", package]);
                shell_line(["am", "start", "-a", "android.intent.action.VIEW", "-d", link].into_iter().chain(app))
            }
            Gesture::StopApp(package) => {
                // `force-stop` succeeds for any name.
                self.require_installed(package, require_open)?;
                shell_line(["am", "force-stop", package])
            }
            Gesture::Launch(package) => shell_line(["am", "start", "-n", &self.launcher_of(package, require_open)?]),
            Gesture::Text(text) => match self.paste_server_for(text)? {
                Some(server) => return Ok(PreparedAction::Paste(server.start(self)?, text.to_owned())),
                None => shell_line(["input", "text", &text.replace(' ', "%s")]),
            },
        };
        let ((stream, _), reconnected) =
            self.with_retries(require_open, || Ok(self.server.open_stream(self.serial)?))?;
        if reconnected {
            return Err(Failure::new(Code::ObservationRequired, "the phone was disconnected since that observation"));
        }
        Ok(PreparedAction::Command { stream, shell: self.shell, line })
    }

    /// The scrcpy server to paste with, or `None` if `input text` will do.
    ///
    /// `input text` carries printable ASCII but for `%s`, its own escape. Some phones cut text that has both + and @.
    fn paste_server_for(&self, text: &str) -> Result<Option<ScrcpyServer>> {
        let can_be_typed = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("%s");
        if can_be_typed && !(text.contains('+') && text.contains('@')) {
            return Ok(None);
        }
        let server = if self.shell == Shell::V2 { ScrcpyServer::find() } else { Err("pasting needs Android 7".into()) };
        match server {
            Err(why) if !can_be_typed => {
                Err(Failure::new(Code::OperationFailed, format!("adb can't type this text, and {why}"))
                    .with_recovery(Recovery::Replan)
                    .with_hint("install scrcpy 2.1 or later on this computer, or type only plain ASCII on one line"))
            }
            server => Ok(server.ok()),
        }
    }

    fn launcher_of(&self, package: &str, require_open: &dyn Fn() -> Result<()>) -> Result<String> {
        let line = shell_line(["cmd", "package", "resolve-activity", "--brief", package]);
        let ((answer, _), _) = self.with_retries(require_open, || Ok(self.run(&line)?))?;
        let words = answer.combined_text();
        let prefix = format!("{package}/");
        words.lines().map(str::trim).find(|line| line.starts_with(&prefix)).map(str::to_owned).ok_or_else(|| {
            Failure::invalid(format!("{package} has nothing to launch: {}", summary(&words, 200)))
                .with_hint("check the package name, or tap the app's icon")
        })
    }
}

impl PreparedAction {
    /// From here on, a failure leaves the outcome unknown.
    pub fn send(&mut self) -> Result<()> {
        let sent = match self {
            Self::Command { stream, shell, line } => stream.send_request(&shell.service(line)),
            Self::Paste(channel, text) => channel.send(text),
        };
        sent.map_err(|error| Failure::from(error).unknown())
    }

    pub fn outcome(self, device: &AndroidDevice) -> Result<()> {
        match self {
            Self::Command { mut stream, shell, .. } => {
                stream.set_timeout(device.server.timeout);
                let finished = stream.await_okay().and_then(|()| shell.finish(stream));
                check_output(&finished.map_err(|error| Failure::from(error).unknown())?)
            }
            Self::Paste(channel, _) => channel.finish().map_err(|error| Failure::from(error).unknown()),
        }
    }
}

fn key_code(key: Key) -> &'static str {
    match key {
        Key::Back => "BACK",
        Key::Home => "HOME",
        Key::Enter => "ENTER",
        Key::AppSwitch => "APP_SWITCH",
        Key::Delete => "DEL",
        Key::Tab => "TAB",
        Key::Up => "DPAD_UP",
        Key::Down => "DPAD_DOWN",
        Key::Left => "DPAD_LEFT",
        Key::Right => "DPAD_RIGHT",
    }
}

/// Older Android exits 0 after an exception, so the output is checked too. It is never shown: it may quote typed text.
fn check_output(finished: &CommandOutput) -> Result<()> {
    // `am` repeats the link in that line, so nothing in it is a sign of failure.
    let printed = finished.combined_text();
    let words = printed.lines().filter(|line| !line.starts_with("Starting:")).collect::<Vec<_>>().join("\n");
    let failed = |message: &str| Failure::new(Code::OperationFailed, message);
    let is_error_line = |line: &str| line.starts_with("Error") || line.contains("Exception");
    if words.contains("unable to resolve Intent") {
        Err(failed("no app opens that link")
            .with_recovery(Recovery::Replan)
            .with_hint("check the link and the package"))
    } else if words.contains("INJECT_EVENTS") {
        Err(failed("the phone forbids input over adb").with_recovery(Recovery::Stop).with_hint(
            "turn on \"USB debugging (Security settings)\" in the phone's developer options, and restart it if need be",
        ))
    } else if words.contains("Error type 3") || words.contains("Permission Denial") {
        Err(failed("the phone would not start that app").with_recovery(Recovery::Replan).with_hint("tap its icon"))
    } else if finished.status == 127 {
        Err(failed("this phone lacks the command for that action").with_recovery(Recovery::Stop))
    } else if finished.status != 0 || words.lines().any(is_error_line) {
        Err(failed(&format!("the phone's command failed part way, with exit status {}", finished.status)).unknown())
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Execution;

    #[test]
    fn only_a_clean_exit_is_a_clean_run() {
        let of = |said: &str, status| {
            let finished = CommandOutput { stdout: said.into(), status, ..CommandOutput::default() };
            check_output(&finished).map_or_else(|failure| failure.execution, |()| Execution::Executed)
        };
        assert_eq!(
            of("Starting: Intent { cmp=a.b/.ExceptionViewer }\nWarning: brought to front", 0),
            Execution::Executed
        );
        assert_eq!(of("java.lang.SecurityException: requires INJECT_EVENTS permission", 0), Execution::NotExecuted);
        assert_eq!(of("Starting: Intent { cmp=a.b/.C }\nError type 3", 1), Execution::NotExecuted);
        assert_eq!([of("java.lang.NullPointerException", 0), of("", 137)], [Execution::OutcomeUnknown; 2]);
    }
}
