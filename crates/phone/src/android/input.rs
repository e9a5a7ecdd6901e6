//! Actions, in three steps: get ready, which changes nothing on the screen; send, once; and learn what came of it.

use wb_cli::shell_line;
use wb_core::text::summary;

use super::Handset;
use super::paste::{Channel, Helper};
use crate::Key;
use crate::adb::{Finished, Shell, Stream};
use crate::failure::{Code, Failure, Recovery, Result};

/// An action in the screen's own pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture<'a> {
    Tap((u32, u32)),
    Swipe((u32, u32), (u32, u32), u32),
    Text(&'a str),
    Key(Key),
    Launch(&'a str),
}

/// An action that needs only one small write to be on its way.
pub(crate) enum Ready {
    Command { stream: Stream, shell: Shell, line: String },
    Paste(Channel, String),
}

impl Handset<'_> {
    pub fn prepare(&self, gesture: Gesture, wanted: &dyn Fn() -> Result<()>) -> Result<Ready> {
        let line = match gesture {
            Gesture::Tap((x, y)) => format!("input tap {x} {y}"),
            Gesture::Swipe((x1, y1), (x2, y2), ms) => format!("input swipe {x1} {y1} {x2} {y2} {ms}"),
            Gesture::Key(key) => format!("input keyevent KEYCODE_{}", key.as_str().replace('-', "_").to_uppercase()),
            Gesture::Launch(package) => shell_line(["am", "start", "-n", &self.launcher_of(package, wanted)?]),
            Gesture::Text(text) => match self.helper_for(text)? {
                Some(helper) => return Ok(Ready::Paste(helper.start(self)?, text.to_owned())),
                None => shell_line(["input", "text", &text.replace(' ', "%s")]),
            },
        };
        let ((stream, _), reconnected) = self.patiently(wanted, || Ok(self.server.reach(self.serial)?))?;
        if reconnected {
            return Err(Failure::new(Code::ObservationRequired, "the phone was disconnected since that observation"));
        }
        Ok(Ready::Command { stream, shell: self.shell, line })
    }

    /// `input text` carries printable ASCII but for `%s`, its own escape. Some phones cut text that has both + and @.
    fn helper_for(&self, text: &str) -> Result<Option<Helper>> {
        let can_be_typed = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("%s");
        if can_be_typed && !(text.contains('+') && text.contains('@')) {
            return Ok(None);
        }
        let helper = if self.shell == Shell::V2 { Helper::find() } else { Err("pasting needs Android 7".into()) };
        match helper {
            Err(why) if !can_be_typed => {
                Err(Failure::new(Code::OperationFailed, format!("adb can't type this text, and {why}"))
                    .with_recovery(Recovery::Replan)
                    .with_hint("install scrcpy 2.0 or later on this computer, or type only plain ASCII on one line"))
            }
            helper => Ok(helper.ok()),
        }
    }

    fn launcher_of(&self, package: &str, wanted: &dyn Fn() -> Result<()>) -> Result<String> {
        let line = shell_line(["cmd", "package", "resolve-activity", "--brief", package]);
        let ((answer, _), _) = self.patiently(wanted, || Ok(self.run(&line)?))?;
        let (words, prefix) = (answer.words(), format!("{package}/"));
        words.lines().map(str::trim).find(|line| line.starts_with(&prefix)).map(str::to_owned).ok_or_else(|| {
            Failure::invalid(format!("{package} has nothing to launch: {}", summary(&words, 200)))
                .with_hint("check the package name, or tap the app's icon")
        })
    }
}

impl Ready {
    /// From here on, a failure leaves the outcome unknown.
    pub fn send(&mut self) -> Result<()> {
        let sent = match self {
            Self::Command { stream, shell, line } => stream.send_request(&shell.service(line)),
            Self::Paste(channel, text) => channel.send(text),
        };
        sent.map_err(|fault| Failure::from(fault).unknown())
    }

    pub fn outcome(self, handset: &Handset) -> Result<()> {
        match self {
            Self::Command { mut stream, shell, .. } => {
                stream.allow(handset.server.timeout);
                let finished = stream.await_okay().and_then(|()| shell.finish(stream));
                verdict(&finished.map_err(|fault| Failure::from(fault).unknown())?)
            }
            Self::Paste(channel, _) => channel.finish().map_err(|fault| Failure::from(fault).unknown()),
        }
    }
}

/// Older Android exits 0 after an exception, so the words count too. They are never passed on: they may quote the text.
fn verdict(finished: &Finished) -> Result<()> {
    let words = finished.words();
    let failed = |message: &str| Failure::new(Code::OperationFailed, message);
    let complains =
        |line: &str| !line.starts_with("Starting:") && (line.starts_with("Error") || line.contains("Exception"));
    if words.contains("INJECT_EVENTS") {
        Err(failed("the phone forbids input over adb").with_recovery(Recovery::Stop).with_hint(
            "turn on \"USB debugging (Security settings)\" in the phone's developer options, and restart it if need be",
        ))
    } else if words.contains("Error type 3") || words.contains("Permission Denial") {
        Err(failed("the phone would not start that app").with_recovery(Recovery::Replan).with_hint("tap its icon"))
    } else if finished.status == 127 {
        Err(failed("this phone lacks the command for that action").with_recovery(Recovery::Stop))
    } else if finished.status != 0 || words.lines().any(complains) {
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
            let finished = Finished { stdout: said.into(), status, ..Finished::default() };
            verdict(&finished).map_or_else(|failure| failure.execution, |()| Execution::Executed)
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
