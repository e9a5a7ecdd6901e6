//! What the phone and the recorder need.

use wb_store::{Config, Places};

use super::{Finding, Status};
use crate::setup::Extra;

pub fn check(places: &Places, config: &Config, extra: Extra) -> Vec<Finding> {
    match extra {
        Extra::Phone => wb_phone::doctor::checks(places, config).into_iter().map(of_phone).collect(),
        Extra::Record => wb_record::doctor::checks(places, config).into_iter().map(of_recorder).collect(),
    }
}

fn of_phone(check: wb_phone::doctor::Check) -> Finding {
    use wb_phone::doctor::Health;
    let status = match check.health {
        Health::Good => Status::Pass,
        Health::Absent => Status::Warn,
        Health::Bad => Status::Fail,
    };
    finding(check.name, status, &check.message, check.hint)
}

fn of_recorder(check: wb_record::doctor::Finding) -> Finding {
    use wb_record::doctor::Health;
    let status = match check.health {
        Health::Good => Status::Pass,
        Health::Unavailable => Status::Warn,
        Health::Broken => Status::Fail,
    };
    finding(check.name, status, &check.message, check.hint)
}

/// A warning with no cure, such as that no phone is plugged in, is no fault.
fn finding(name: &str, status: Status, message: &str, hint: Option<String>) -> Finding {
    let status = if status == Status::Warn && hint.is_none() { Status::Unknown } else { status };
    hint.into_iter().fold(Finding::new(&name.replacen('-', ".", 1), status, message), Finding::with_hint)
}
