//! Which steps are a login, and so can be left out by someone who is logged in already.

use std::ops::Range;

use super::address;
use crate::model::{Action, FieldKind, Guard, Step, Values};

/// A user's name and perhaps a company's. A form with more fields than that signs up or sets something.
const MOST_NAMES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Login {
    pub steps: Range<usize>,
    /// The variable of the user's name.
    user: Option<String>,
    origin: String,
}

/// Who logs in where.
#[derive(Clone, Debug)]
pub struct Account {
    pub origin: String,
    pub user: String,
}

impl Login {
    pub fn account(&self, values: &Values) -> Option<Account> {
        Some(Account { origin: self.origin.clone(), user: values.get(self.user.as_ref()?)?.clone() })
    }
}

fn typed_kind(step: &Step) -> Option<FieldKind> {
    match step.action {
        Action::Type { field, .. } => Some(field),
        _ => None,
    }
}

fn submits_login(step: &Step) -> bool {
    step.guards.iter().copied().eq([Guard::Login]) || step.waived.contains(&Guard::Login)
}

pub fn find(steps: &[Step]) -> Vec<Login> {
    let passwords = (0..steps.len()).filter(|at| typed_kind(&steps[*at]) == Some(FieldKind::Password));
    passwords.filter_map(|password| around_password(steps, password)).collect()
}

fn around_password(steps: &[Step], password: usize) -> Option<Login> {
    let submit_after =
        |from: usize| (from..steps.len()).find(|at| !steps[*at].is_filling()).filter(|at| submits_login(&steps[*at]));
    let mut last = submit_after(password)?;
    let is_code = |step: &Step| typed_kind(step) == Some(FieldKind::Code);
    if steps[last + 1..].iter().take_while(|step| step.is_filling()).any(is_code) {
        last = (last + 1..steps.len()).find(|at| !steps[*at].is_filling()).unwrap_or(steps.len() - 1);
    }
    // Back over the form, the “Next” of a login in two pages, and the link that led to it.
    let is_next =
        |step: &Step| step.target.as_ref().is_some_and(|target| matches!(target.name.as_str(), "Next" | "Continue"));
    let belongs = |step: &&Step| step.is_filling() || submits_login(step) || is_next(step);
    let mut first = password - steps[..password].iter().rev().take_while(belongs).count();
    let is_link = |at: &usize| submits_login(&steps[*at]) && steps[*at].action == Action::Click && *at < password;
    // What was filled in before that link, on another page, is no part of it.
    first = (first..password)
        .rfind(|at| is_link(at) && steps[*at + 1..password].iter().any(|step| typed_kind(step).is_some()))
        .unwrap_or(first);

    let typed: Vec<_> =
        steps[first..last].iter().filter(|step| typed_kind(step).is_some_and(|kind| kind != FieldKind::Code)).collect();
    let (secrets, names): (Vec<&Step>, Vec<&Step>) =
        typed.iter().partition(|step| typed_kind(step).is_some_and(FieldKind::is_secret));
    (secrets.len() == 1 && names.len() <= MOST_NAMES).then(|| Login {
        steps: first..last + 1,
        user: names.last().and_then(|step| step.action.variable()).map(str::to_owned),
        origin: address::origin(steps[password].location.url.as_str()).unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Location;

    /// `o` opens, `t` types, `p` types a password, `c` a code, `l` presses “Log in” and `s` “Save”.
    fn logins_in(kinds: &str) -> Vec<(usize, usize)> {
        let step = |kind| {
            let (action, guard) = match kind {
                't' => (Action::typing("name", FieldKind::Text), None),
                'p' => (Action::typing("password", FieldKind::Password), Some(Guard::Credentials)),
                'c' => (Action::typing("code", FieldKind::Code), Some(Guard::Credentials)),
                'l' => (Action::Click, Some(Guard::Login)),
                's' => (Action::Click, Some(Guard::Save)),
                _ => (Action::Open, None),
            };
            Step { guards: guard.into_iter().collect(), ..Step::new(action, Location::default()) }
        };
        find(&kinds.chars().map(step).collect::<Vec<_>>())
            .into_iter()
            .map(|login| (login.steps.start, login.steps.end))
            .collect()
    }

    #[test]
    fn a_login_reaches_from_its_link_to_its_code() {
        assert_eq!(logins_in("otplts"), [(1, 4)]);
        assert_eq!(logins_in("otltplclts"), [(2, 8)]);
        assert_eq!(logins_in("opl"), [(1, 3)]);
    }

    #[test]
    fn a_form_that_sets_a_password_is_no_login() {
        assert_eq!(["otps", "otppl", "otttpl"].map(logins_in), [[]; 3]);
    }
}
