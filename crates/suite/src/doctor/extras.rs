//! What the phone and the recorder need.

use wb_phone::doctor::Health;
use wb_store::{Config, Places};

use super::{Finding, Status};
use crate::setup::Extra;

pub fn check(places: &Places, config: &Config, extra: Extra) -> Vec<Finding> {
    match extra {
        Extra::Phone => wb_phone::doctor::checks(places, config).into_iter().map(of_phone).collect(),
        Extra::Record => Vec::new(),
    }
}

fn of_phone(check: wb_phone::doctor::Check) -> Finding {
    let status = match check.health {
        Health::Good => Status::Pass,
        Health::Absent if check.hint.is_none() => Status::Unknown,
        Health::Absent => Status::Warn,
        Health::Bad => Status::Fail,
    };
    let finding = Finding::new(&check.name.replacen('-', ".", 1), status, check.message);
    check.hint.into_iter().fold(finding, Finding::with_hint)
}
