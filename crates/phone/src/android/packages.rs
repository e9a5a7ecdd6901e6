//! What a phone says about its apps. All of it only reads.

use std::collections::BTreeSet;

use wb_cli::shell_line;
use wb_core::text::summary;

use super::AndroidDevice;
use crate::action::is_package;
use crate::failure::{Code, Failure, Recovery, Result};

/// More than is ever shown, so that a secret which begins before the shown part is still recognised.
const LOG_ENTRIES: u32 = 2000;

type RequireOpen<'a> = &'a dyn Fn() -> Result<()>;

impl AndroidDevice<'_> {
    /// With `third_party`, only those that did not come with the phone.
    pub fn packages(&self, third_party: bool, require_open: RequireOpen) -> Result<BTreeSet<String>> {
        let listed = self.read(if third_party { "pm list packages -3" } else { "pm list packages" }, require_open)?;
        let names = listed.lines().filter_map(|line| line.trim().strip_prefix("package:"));
        Ok(names.filter(|name| *name == "android" || is_package(name)).map(str::to_owned).collect())
    }

    pub fn require_installed(&self, package: &str, require_open: RequireOpen) -> Result<()> {
        if self.packages(false, require_open)?.contains(package) {
            return Ok(());
        }
        Err(Failure::invalid(format!("{package} is not installed")).with_hint("`wb-phone apps` lists the packages"))
    }

    /// The package of the app in front.
    pub fn foreground(&self, require_open: RequireOpen) -> Result<Option<String>> {
        let ((answer, _), _) = self.with_retries(require_open, || Ok(self.run(super::windows::DUMP_COMMAND)?))?;
        Ok(super::Windows::parse(&String::from_utf8_lossy(&answer.stdout)).foreground)
    }

    /// The id of the app's main process, if that is running.
    pub fn process_of(&self, package: &str, require_open: RequireOpen) -> Result<Option<u32>> {
        // `pidof` exits 1 if there is none.
        let ids = self.read(&format!("{} || [ $? = 1 ]", shell_line(["pidof", package])), require_open)?;
        Ok(ids.split_whitespace().filter_map(|id| id.parse().ok()).next())
    }

    pub fn log_of(&self, process: u32, require_open: RequireOpen) -> Result<String> {
        self.read(&format!("logcat -d -v threadtime -b main -b system -t {LOG_ENTRIES} --pid={process}"), require_open)
    }

    /// Of all apps.
    pub fn crash_log(&self, require_open: RequireOpen) -> Result<String> {
        self.read(&format!("logcat -d -v threadtime -b crash -t {LOG_ENTRIES}"), require_open)
    }

    /// The output of a command that must succeed, so that a failure never reads as an empty list.
    fn read(&self, line: &str, require_open: RequireOpen) -> Result<String> {
        let ((answer, _), _) = self.with_retries(require_open, || Ok(self.run(line)?))?;
        if answer.status != 0 {
            let program = line.split(' ').next().unwrap_or_default();
            let said = summary(&wb_secrets::mask(&answer.combined_text()), 200);
            let message = format!("the phone's {program} exited {}: {said}", answer.status);
            return Err(Failure::new(Code::OperationFailed, message).with_recovery(Recovery::Replan));
        }
        Ok(String::from_utf8_lossy(&answer.stdout).into_owned())
    }
}
