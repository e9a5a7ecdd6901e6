//! The reasons not to send.

use wb_cli::grant::require_person;
use wb_core::{Error, ErrorCode, Result, Validity};
use wb_source::secrets;
use wb_store::{Config, Places};

use crate::agents::Agent;
use crate::runs::{PROMPT_LIMIT, Plan};
use crate::{Content, OnApproval, ProtocolKind, RenderedPacket, SendRequest, Start, Support, trust};

/// Linux's limit on one argument, which is how an interactive harness takes its first prompt.
const ARGUMENT_LIMIT: usize = 127 << 10;

/// Fails if the request itself is wrong. Unlike a rejection, that leaves no run behind.
pub fn check_request(config: &Config, request: &SendRequest) -> Result<()> {
    let grants = [
        (request.on_approval == Some(OnApproval::Allow), "--on-approval allow"),
        (request.trust_project, "--trust-project"),
        (request.allow_secrets, "--allow-secrets"),
        // Such flags can turn the harness's approvals off.
        (!request.harness_arguments.is_empty(), "passing flags to a harness"),
    ];
    for (_, what) in grants.iter().filter(|(given, _)| *given) {
        require_person(config, what)?;
    }
    if matches!(&request.content, Content::Text(text) if text.trim().is_empty()) {
        return Err(Error::refused(ErrorCode::NoInput, "the text is empty").with_hint("say what the agent should do"));
    }
    if request.key.as_deref().is_some_and(|key| key.trim().is_empty()) {
        return Err(Error::new(ErrorCode::Usage, "the key is empty").with_hint("check the variable that holds it"));
    }
    if request.verify.as_ref().is_some_and(|verify| verify.command.trim().is_empty()) {
        let message = "the command of --verify is empty, and would pass whatever the agent does";
        return Err(Error::new(ErrorCode::Usage, message).with_hint("check the variable that holds it"));
    }
    Ok(())
}

/// Why the run is `REJECTED`, if it is.
pub fn rejection(places: &Places, agent: &Agent, plan: &Plan, request: &SendRequest) -> Option<Error> {
    if let Some(rejection) = request.content.packet().and_then(|packet| outdated_packet(packet, request.allow_stale)) {
        return Some(rejection);
    }
    let dir = plan.binding.cwd.as_std_path();
    let needs_trust = !plan.trust_project && !plan.interactive;
    let cause = (!dir.is_dir())
        .then(|| format!("the folder {} is gone; choose another with -C", dir.display()))
        .or_else(|| missing_ability(agent, request).map(|what| format!("{} can't {what}", agent.harness)))
        .or_else(|| oversized_prompt(request))
        .or_else(|| secret_in_prompt(request))
        .or_else(|| needs_trust.then(|| trust::objection(places, &agent.harness, dir, &plan.trust_paths))?);
    cause.map(|cause| Error::refused(ErrorCode::Rejected, cause))
}

pub fn outdated_packet(packet: &RenderedPacket, allow_stale: bool) -> Option<Error> {
    const SHOWN: usize = 3;
    let label = &packet.label;
    let validity = packet.check.validity;
    let advice = match validity {
        Validity::Current => return None,
        Validity::Stale if allow_stale => return None,
        Validity::Stale => "refresh it, or pass --allow-stale",
        Validity::Invalid => "freeze it again",
    };
    let worst = packet.check.reasons.iter().filter(|reason| reason.validity == validity);
    let causes = worst.map(|reason| format!("{}: {}", reason.source_ref, reason.message));
    let message = format!("{label} is {validity} ({}); {advice}", wb_core::text::listed(causes, SHOWN));
    Some(Error::refused(ErrorCode::Rejected, message).with_exit(validity.exit()))
}

/// What the request needs and the harness lacks, worded to follow "it can't". The handshake checks unknown abilities.
fn missing_ability(agent: &Agent, request: &SendRequest) -> Option<&'static str> {
    let can = agent.abilities;
    let is_acp = agent.protocol == ProtocolKind::Acp;
    let is_forked = matches!(request.start, Start::Fork(_));
    let needs = [
        (is_forked && can.fork == Support::No, "fork a session"),
        (request.read_only && can.read_only == Support::No, "be held to a read-only run"),
        (request.interactive && can.interactive == Support::No, "be opened on a terminal with a first prompt"),
        (
            (is_acp || request.interactive) && looks_like_command(request.content.text()),
            "take this text unchanged: it would run the leading `/` as a command",
        ),
    ];
    needs.into_iter().find_map(|(lacking, what)| lacking.then_some(what))
}

fn looks_like_command(text: &str) -> bool {
    let name = text.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    name.is_some_and(|name| !name.contains(['/', '.']))
}

fn oversized_prompt(request: &SendRequest) -> Option<String> {
    let (limit, advice) = match request.interactive {
        true => (ARGUMENT_LIMIT as u64, "send less, or leave out --interactive"),
        false => (PROMPT_LIMIT, "send less"),
    };
    let size = request.whole_text().len() as u64;
    let [size_text, limit_text] = [size, limit].map(wb_cli::table::bytes);
    (size > limit).then(|| format!("the prompt is too large: {size_text}, over the limit of {limit_text}; {advice}"))
}

fn secret_in_prompt(request: &SendRequest) -> Option<String> {
    if request.allow_secrets || request.content.packet().is_some_and(|packet| packet.is_own) {
        return None;
    }
    let found = secrets::find(request.content.text()).into_iter().next()?;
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
