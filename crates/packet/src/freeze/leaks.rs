//! What the secrets that a packet would hold do to its freeze.

use std::fmt::Display;

use wb_cli::table;
use wb_core::{Error, ErrorCode, Result};
use wb_source::secrets::Finding;

use super::{Notice, Secrets, listed};

/// A secret that the frozen file would hold.
#[derive(Debug)]
pub struct Leak {
    is_certain: bool,
    /// Its kind and its place, never its value.
    description: String,
}

impl Leak {
    pub fn new(finding: &Finding, place: impl Display) -> Self {
        Self { is_certain: finding.is_certain(), description: format!("{} {place}", finding.kind) }
    }
}

/// A certain secret stops the freeze unless it is allowed. A likely one only gives a warning.
pub fn judge(leaks: &[Leak], secrets: Secrets, notices: &mut Vec<Notice>) -> Result<()> {
    let described = |is_certain: bool| -> Vec<String> {
        leaks.iter().filter(|leak| leak.is_certain == is_certain).map(|leak| leak.description.clone()).collect()
    };
    let certain = described(true);
    match secrets {
        _ if certain.is_empty() => {}
        Secrets::Allow => notices.push(Notice::SecretsAllowed(listed(&certain))),
        Secrets::Refuse => {
            let message = format!("found {}: {}", table::count(certain.len(), "secret"), listed(&certain));
            return Err(Error::refused(ErrorCode::SecretFound, message)
                .with_hint("leave it out, mask it with --redact, or send it as it is with --allow-secrets"));
        }
    }
    let likely = described(false);
    if !likely.is_empty() {
        notices.push(Notice::LikelySecrets(listed(&likely)));
    }
    Ok(())
}
