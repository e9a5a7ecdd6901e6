//! Where recording is allowed.

use serde::{Deserialize, Serialize};

use crate::model::Place;

/// What an app goes by if its name can't be read.
pub const UNKNOWN_APP: &str = "unknown";

/// Allow and block lists. An empty allow list allows all, and a block always wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct Scope {
    /// Record only this desktop app: its window class, or on macOS its name or bundle id
    #[arg(long = "allow-app", value_name = "APP")]
    pub allow_apps: Vec<String>,
    /// Never record this desktop app
    #[arg(long = "block-app", value_name = "APP")]
    pub block_apps: Vec<String>,
    /// Record only pages of this domain and its subdomains
    #[arg(long = "allow-domain", value_name = "DOMAIN")]
    pub allow_domains: Vec<String>,
    /// Never record pages or frames of this domain and its subdomains
    #[arg(long = "block-domain", value_name = "DOMAIN")]
    pub block_domains: Vec<String>,
}

impl Scope {
    pub fn admits(&self, place: &Place) -> bool {
        let is_page = !super::address::clean(&place.url).is_empty();
        self.admits_app(&place.app)
            && (!is_page || self.admits_host(&super::address::host(&place.url).unwrap_or_default()))
    }

    pub fn admits_app(&self, app: &str) -> bool {
        let app = app.to_lowercase();
        let fits = |rule: &String| app == rule.to_lowercase() || app.ends_with(&format!(".{}", rule.to_lowercase()));
        let may_be_blocked = app == UNKNOWN_APP && !self.block_apps.is_empty();
        app.is_empty() || !may_be_blocked && decide(&self.allow_apps, &self.block_apps, fits)
    }

    pub fn admits_frame(&self, host: &str) -> bool {
        host.is_empty() || self.admits_host(host)
    }

    fn admits_host(&self, host: &str) -> bool {
        decide(&self.allow_domains, &self.block_domains, |rule| is_in_domain(host, rule))
    }
}

/// People also write `*.example.com`, a whole URL, or a name that is not ASCII.
pub fn is_in_domain(host: &str, rule: &str) -> bool {
    let host = host.trim_matches('.');
    let url = super::address::parse(rule.trim_start_matches(['*', '.'])).ok();
    let domain = url.as_ref().and_then(url::Url::host_str).unwrap_or(rule);
    host == domain || host.ends_with(&format!(".{domain}"))
}

fn decide(allowed: &[String], blocked: &[String], fits: impl Fn(&String) -> bool) -> bool {
    !blocked.iter().any(&fits) && (allowed.is_empty() || allowed.iter().any(&fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn block_wins_and_covers_subdomains() {
        let allow_domains = vec!["*.corp.test".into()];
        let block_domains = vec!["https://Pay.corp.test/".into()];
        let scope = Scope { allow_domains, block_domains, ..Scope::default() };
        let admits = |host| scope.admits(&Place { url: format!("https://{host}/"), ..Place::default() });
        assert_eq!(["wiki.corp.test", "eu.pay.corp.test", "notcorp.test"].map(admits), [true, false, false]);
    }
}
