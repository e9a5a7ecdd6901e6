//! What `wb doctor` says about phones. It starts no server and opens no window.

use wb_cli::table::count;
use wb_store::{Config, Places};

use crate::adb::{self, Fault};
use crate::android::Helper;
use crate::{Caller, Control, Failure, mirror};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Good,
    /// Something optional is missing, which is no fault.
    Absent,
    Bad,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: &'static str,
    pub health: Health,
    pub message: String,
    pub hint: Option<String>,
}

pub fn checks(places: &Places, config: &Config) -> Vec<Check> {
    let bad =
        |name, error: wb_core::Error| Check { name, health: Health::Bad, message: error.message, hint: error.hint };
    let control = match Control::new(places, config, Caller::Person) {
        Ok(control) => control,
        Err(error) => return vec![bad("phone-settings", error)],
    };
    let mut checks = phones(&control);
    checks.push(scrcpy());
    let damage = control.ledger.all_tasks().map_or_else(|error| vec![error], |found| found.damage);
    checks.extend(damage.into_iter().map(|error| bad("phone-tasks", error)));
    checks
}

fn phones(control: &Control) -> Vec<Check> {
    let check = |health, message: &str, hint: Option<&str>| Check {
        name: "phone-adb",
        health,
        message: message.to_owned(),
        hint: hint.map(str::to_owned),
    };
    let bad = |failure: Failure| check(Health::Bad, &failure.message, failure.hint.as_deref());
    match control.server.list() {
        Err(Fault::NoServer(_)) if adb::program().is_some() => {
            vec![check(Health::Absent, "the adb server is not running", Some("`wb-phone devices` starts it"))]
        }
        Err(Fault::NoServer(_)) => {
            vec![check(Health::Absent, "adb is not installed", Some("install Android's platform tools to use phones"))]
        }
        Err(fault) => vec![bad(fault.into())],
        Ok(listed) => {
            let ready = listed.iter().filter(|phone| phone.is_ready()).count();
            let health = if ready > 0 { Health::Good } else { Health::Absent };
            let summary = check(health, &format!("adb has {} ready", count(ready, "phone")), None);
            [summary].into_iter().chain(listed.iter().filter_map(adb::Listed::obstacle).map(bad)).collect()
        }
    }
}

fn scrcpy() -> Check {
    let (health, message, hint) = match (Helper::find(), mirror::hindrance()) {
        (Ok(helper), None) => {
            (Health::Good, format!("scrcpy {} shows phones and types any text", helper.version), None)
        }
        (Ok(helper), Some(why)) => (Health::Good, format!("scrcpy {} types any text, but {why}", helper.version), None),
        (Err(why), _) => (
            Health::Absent,
            why,
            Some("install scrcpy 2.0 or later to watch phones and type text that isn't ASCII".into()),
        ),
    };
    Check { name: "phone-scrcpy", health, message, hint }
}
