//! A remote's address, as it may be shown.

/// Drops the user, the password and the query. An SSH user such as `git` stays, being part of the address.
///
/// This is not left to a URL parser, because Git takes addresses that one would refuse, and those hold secrets too.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        let has_password = |user: &str, host: &str| user.contains(':') && host.contains(':');
        return url
            .rsplit_once('@')
            .filter(|(user, host)| has_password(user, host))
            .map_or(url, |(_, host)| host)
            .into();
    };
    let authority = rest.split('/').next().unwrap_or(rest);
    // A password with a slash in it makes the authority end in something that is no port.
    let cut_short = !authority.contains(['@', '['])
        && authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let (user, address) = match if cut_short { rest } else { authority }.rfind('@') {
        Some(at) => rest.split_at(at + 1),
        None => ("", rest),
    };
    let user = if scheme.contains("ssh") && !user.contains(':') { user } else { "" };
    format!("{scheme}://{user}{}", address.split(['?', '#']).next().unwrap_or(address))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_go_and_addresses_stay() {
        for url in ["https://tok@h/r", "https://u:p@ss@h/r", "https://u:p/w@h/r", "https://h/r?access_token=t"] {
            assert_eq!(without_credentials(url), "https://h/r");
        }
        assert_eq!(without_credentials("ssh://u:pw@h/r"), "ssh://h/r");
        assert_eq!(without_credentials("u:pw@h:r"), "h:r");
        for url in ["git@h:r.git", "ssh://git@h:22/r", "https://h:8443/@scope/r", "/srv/a@b/r", "file:///srv/a@b"] {
            assert_eq!(without_credentials(url), url);
        }
    }
}
