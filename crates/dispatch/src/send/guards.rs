//! The reasons not to send.

use wb_cli::grant::require_person;
use wb_core::{Error, ErrorCode, Result, Validity};
use wb_source::secrets;
use wb_store::{Config, Places};

use crate::agents::Agent;
use crate::runs::{PROMPT_LIMIT, Plan};
use crate::{Content, OnApproval, Order, Parcel, ProtocolKind, Start, Support, trust};

/// Linux passes no longer argument, and an interface takes its first prompt as one.
const ARGUMENT_LIMIT: usize = 127 << 10;

/// Faults of the order itself, which leave no run behind.
pub fn check_order(config: &Config, order: &Order) -> Result<()> {
    let grants = [
        (order.on_approval == Some(OnApproval::Allow), "--on-approval allow"),
        (order.trust_project, "--trust-project"),
        (order.allow_secrets, "--allow-secrets"),
        // They can turn the harness's approvals off.
        (!order.harness_arguments.is_empty(), "passing flags to a harness"),
    ];
    for (_, what) in grants.iter().filter(|(given, _)| *given) {
        require_person(config, what)?;
    }
    if matches!(&order.content, Content::Text(text) if text.trim().is_empty()) {
        return Err(Error::refused(ErrorCode::NoInput, "the text is empty").with_hint("say what the agent should do"));
    }
    if order.key.as_deref().is_some_and(|key| key.trim().is_empty()) {
        return Err(Error::new(ErrorCode::Usage, "the key is empty").with_hint("check the variable that holds it"));
    }
    Ok(())
}

/// Why the run is `REJECTED`, if it is.
pub fn objection(places: &Places, agent: &Agent, plan: &Plan, order: &Order) -> Option<Error> {
    if let Some(objection) = order.content.parcel().and_then(|parcel| outdated(parcel, order.allow_stale)) {
        return Some(objection);
    }
    let dir = plan.binding.cwd.as_std_path();
    let needs_trust = !plan.trust_project && !plan.interactive;
    let cause = (!dir.is_dir())
        .then(|| format!("the folder {} is gone; choose another with -C", dir.display()))
        .or_else(|| inability(agent, order).map(|what| format!("{} can't {what}", agent.harness)))
        .or_else(|| oversize(order))
        .or_else(|| secret(order))
        .or_else(|| needs_trust.then(|| trust::objection(places, &agent.harness, dir, &plan.trust_paths))?);
    cause.map(|cause| Error::refused(ErrorCode::Rejected, cause))
}

fn outdated(parcel: &Parcel, allow_stale: bool) -> Option<Error> {
    const SHOWN: usize = 3;
    let (label, validity) = (&parcel.label, parcel.check.validity);
    let advice = match validity {
        Validity::Current => return None,
        Validity::Stale if allow_stale => return None,
        Validity::Stale => "refresh it, or pass --allow-stale",
        Validity::Invalid => "freeze it again",
    };
    let worst = parcel.check.reasons.iter().filter(|reason| reason.validity == validity);
    let mut causes: Vec<_> = worst.map(|reason| format!("{}: {}", reason.source_ref, reason.message)).collect();
    if causes.len() > SHOWN {
        let more = causes.split_off(SHOWN).len();
        causes.push(format!("and {more} more"));
    }
    let message = format!("{label} is {validity} ({}); {advice}", causes.join(", "));
    Some(Error::refused(ErrorCode::Rejected, message).with_exit(validity.exit()))
}

/// Completes "it can't …". What is not known yet is left to the handshake.
fn inability(agent: &Agent, order: &Order) -> Option<&'static str> {
    let (can, is_acp) = (agent.abilities, agent.protocol == ProtocolKind::Acp);
    let is_forked = matches!(order.start, Start::Fork(_));
    let needs = [
        (is_forked && can.fork == Support::No, "fork a session"),
        (order.read_only && can.read_only == Support::No, "be held to a read-only run"),
        (order.interactive && can.interactive == Support::No, "be opened on a terminal with a first prompt"),
        (
            (is_acp || order.interactive) && looks_like_command(order.content.text()),
            "take this text unchanged: it would run the leading `/` as a command",
        ),
    ];
    needs.into_iter().find_map(|(lacking, what)| lacking.then_some(what))
}

fn looks_like_command(text: &str) -> bool {
    let name = text.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    name.is_some_and(|name| !name.contains(['/', '.']))
}

fn oversize(order: &Order) -> Option<String> {
    let (limit, advice) = match order.interactive {
        true => (ARGUMENT_LIMIT as u64, "send less, or leave out --interactive"),
        false => (PROMPT_LIMIT, "send less"),
    };
    let size = order.content.text().len() as u64;
    let [size_text, limit_text] = [size, limit].map(wb_cli::table::bytes);
    (size > limit).then(|| format!("the prompt is too large: {size_text}, over the limit of {limit_text}; {advice}"))
}

fn secret(order: &Order) -> Option<String> {
    if order.allow_secrets || order.content.parcel().is_some_and(|parcel| parcel.is_own) {
        return None;
    }
    let found = secrets::find(order.content.text()).into_iter().next()?;
    Some(format!("line {} of the text holds a secret ({}); remove it, or pass --allow-secrets", found.line, found.kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_path_is_no_command() {
        assert!(looks_like_command("/init now") && looks_like_command("\n /memory"));
        assert!(!looks_like_command("/etc/hosts is wrong") && !looks_like_command("run /init"));
    }
}
