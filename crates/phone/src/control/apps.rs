//! A phone's apps and their logs. Reading these uses no observation and none of the budget, and stores nothing.

use wb_core::{Grade, Observed, Scheme, SourceRef};

use super::{Control, pick, ready};
use crate::action::{require_in_range, require_package};
use crate::android::AndroidDevice;
use crate::android::logcat::{self, Excerpt};
use crate::failure::{Code, Failure, Result};
use crate::task::Phone;
use crate::{App, AppLog, Caller, LogKind};

pub(crate) const DEFAULT_LOG_LINES: usize = 100;

#[derive(Clone, Debug)]
pub struct Logs {
    pub task: String,
    /// Needed if the task has several phones.
    pub device: Option<String>,
    /// In place of the app in front.
    pub package: Option<String>,
    pub lines: usize,
}

impl Control {
    /// The packages on one phone, by name.
    pub fn apps(&self, device: Option<&str>) -> Result<Vec<App>> {
        let listed = self.server.start_and_list()?;
        let chosen = device.map_or_else(|| ready(&listed), |device| pick(&listed, &[device.to_owned()]))?;
        let [phone] = &chosen[..] else { return Err(several_phones()) };
        let serial = &phone.serial;
        self.require_not_held_by_another(serial)?;
        let shell = self.server.shell_of(serial)?;
        let device = AndroidDevice { server: self.server, serial, shell, settings: &self.settings };
        let third_party = device.packages(true, &|| Ok(()))?;
        let app = |id: String| {
            let source = SourceRef::new(Scheme::Event, format!("phone/{serial}/{id}"));
            let observed = Observed::protocol(Grade::Observed, source, wb_store::now());
            App { system: !third_party.contains(&id), id, device: serial.clone(), observed }
        };
        Ok(device.packages(false, &|| Ok(()))?.into_iter().map(app).collect())
    }

    /// The newest crashes, then the app's recent log.
    pub fn logs(&self, request: &Logs) -> Result<Vec<AppLog>> {
        require_in_range("a log", request.lines, 1..=1000, "lines")?;
        request.package.as_deref().map_or(Ok(()), require_package)?;
        let task = self.own_task(&request.task)?;
        let phone = match (&request.device, &task.phones[..]) {
            (Some(device), phones) => &phones[task.slot_of(device)?],
            (None, [only]) => only,
            (None, _) => return Err(several_phones()),
        };
        self.read_logs(request, &task.id, phone).map_err(|failure| failure.on(&phone.serial))
    }

    fn read_logs(&self, request: &Logs, task: &str, phone: &Phone) -> Result<Vec<AppLog>> {
        let device = self.device(phone);
        let require_open = || self.ledger.read(task)?.require_open();
        let package = match &request.package {
            Some(package) => device.require_installed(package, &require_open).map(|()| package.clone())?,
            None => device.foreground(&require_open)?.ok_or_else(|| {
                Failure::invalid("the phone doesn't say which app is in front").with_hint("name the package")
            })?,
        };
        // An app that has crashed is no longer in front, so those that the task has seen count too.
        let seen = phone.apps.iter().filter(|_| request.package.is_none());
        let suspects: Vec<_> = seen.chain([&package]).map(String::as_str).collect();
        let crashes = logcat::crashes(&device.crash_log(&require_open)?, &suspects);
        let (title, log) = match device.process_of(&package, &require_open)? {
            Some(process) => {
                (format!("Log of {package}"), logcat::recent(&device.log_of(process, &require_open)?, request.lines))
            }
            None => (format!("No log of {package}, which is not running"), Excerpt::default()),
        };
        require_open()?;

        let record = |kind, title, package, Excerpt { text, truncated }| {
            let id = wb_store::random_id();
            let observed = crate::observed_now(&id).of_text(&text);
            let (task, device) = (task.to_owned(), phone.serial.clone());
            AppLog { id, task, device, package, kind, title, text, truncated, observed }
        };
        let crashes = crashes
            .into_iter()
            .map(|(package, trace)| record(LogKind::Crash, format!("Crash of {package}"), package, trace));
        Ok(crashes.chain([record(LogKind::Log, title, package, log)]).collect())
    }

    /// The user may look at any phone.
    fn require_not_held_by_another(&self, serial: &str) -> Result<()> {
        let open = self.ledger.open_tasks()?.value;
        match open.iter().find(|task| task.phone(serial).is_some() && task.require_owner(&self.caller).is_err()) {
            Some(task) if self.caller != Caller::Person => {
                Err(Failure::new(Code::DeviceBusy, format!("{serial} is in a task of {}", task.owner_in_words())))
            }
            _ => Ok(()),
        }
    }
}

fn several_phones() -> Failure {
    Failure::invalid("there are several phones").with_hint("name the device; `wb-phone devices` lists them")
}
