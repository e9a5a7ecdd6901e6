//! What `wb doctor` says about phones. It starts no server and opens no window.

use wb_cli::doctor::{Finding, Status};
use wb_cli::table::count;
use wb_store::{Config, Places};

use crate::adb::{self, AdbError};
use crate::android::ScrcpyServer;
use crate::{Caller, Control, Failure, mirror};

pub fn checks(places: &Places, config: &Config) -> Vec<Finding> {
    let control = match Control::new(places, config, Caller::Person) {
        Ok(control) => control,
        Err(error) => return vec![Finding::failed("phone.settings", &error)],
    };
    let mut findings = phones(&control);
    findings.push(scrcpy());
    let damage = control.ledger.all_tasks().map_or_else(|error| vec![error], |found| found.warnings);
    findings.extend(damage.iter().map(|error| Finding::failed("phone.tasks", error)));
    findings
}

fn phones(control: &Control) -> Vec<Finding> {
    let id = "phone.adb";
    let failed = |failure: Failure| Finding::failed(id, &failure.into());
    match control.server.list() {
        Err(AdbError::NoServer(_)) if adb::program().is_some() => {
            vec![Finding::unavailable(id, "the adb server is not running", Some("`wb-phone devices` starts it"))]
        }
        Err(AdbError::NoServer(_)) => {
            vec![Finding::unavailable(
                id,
                "adb is not installed",
                Some("install Android's platform tools to use phones"),
            )]
        }
        Err(error) => vec![failed(error.into())],
        Ok(listed) => {
            let ready = listed.iter().filter(|phone| phone.is_ready()).count();
            let status = if ready > 0 { Status::Pass } else { Status::Unknown };
            let summary = Finding::new(id, status, format!("adb has {} ready", count(ready, "phone")));
            [summary]
                .into_iter()
                .chain(listed.iter().filter_map(adb::ListedDevice::why_not_ready).map(failed))
                .collect()
        }
    }
}

fn scrcpy() -> Finding {
    let id = "phone.scrcpy";
    let version = match ScrcpyServer::find() {
        Ok(helper) => helper.version,
        Err(why) => {
            let cure = "install scrcpy 2.1 or later to watch phones and type text that isn't ASCII";
            return Finding::unavailable(id, why, Some(cure));
        }
    };
    let message = match mirror::why_unavailable() {
        None => format!("scrcpy {version} shows phones and types any text"),
        Some(why) => format!("scrcpy {version} types any text, but {why}"),
    };
    Finding::new(id, Status::Pass, message)
}
