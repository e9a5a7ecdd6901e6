//! URLs: what is kept of them, and when two mean the same page.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;
use wb_core::{Error, ErrorCode, Result};

use crate::model::{Part, Template, Values};

/// A URL that a browser may be sent to. `example.com` is taken as HTTPS.
pub fn parse(given: &str) -> Result<Url> {
    let is_local = given.starts_with("localhost") || given.starts_with("127.");
    let scheme = if given.contains("://") {
        ""
    } else if is_local {
        "http://"
    } else {
        "https://"
    };
    Url::parse(&format!("{scheme}{given}")).ok().filter(is_page).ok_or_else(|| {
        Error::new(ErrorCode::BadUrl, "the address is not an http, https or file URL")
            .with_hint("write it like https://example.com/app")
    })
}

fn is_page(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https" | "file")
}

/// The origin and the decoded path, without credentials, query, fragment or `;parameters`.
pub fn split(url: &str) -> Option<(String, String)> {
    let url = Url::parse(url).ok().filter(is_page)?;
    let origin = if url.scheme() == "file" { "file://".to_owned() } else { url.origin().ascii_serialization() };
    let path = url.path().split(';').next().unwrap_or_default();
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    Some((origin, path.replace('%', "%25").replace('?', "%3F").replace('#', "%23")))
}

/// Empty for what is not a page.
pub fn clean(url: &str) -> String {
    split(url).map(|(origin, path)| origin + &path).unwrap_or_default()
}

/// Typed text in which each address, with or without its scheme, has lost the same parts. `None` if it has a word like
/// `from:ada@example.com`, which could as well be a user, a password and a host.
pub fn clean_typed(text: &str) -> Option<String> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        // The groups are what stays: the scheme, and the host with the path.
        let whole = r"(\w[\w+.-]*://)(?:[^\s/]*@)?([^\s?#;]*)\S*";
        let bare = r"(?:[^\s/?#;:@]+[.:/]|localhost)[^\s?#;]*";
        crate::pattern(&format!(r"{whole}|({bare})[?#;]\S+"))
    });
    let text = ADDRESS.replace_all(text, "$1$2$3");
    let has_password = |word: &str| {
        word.split('/').next().and_then(|start| start.split_once(':')).is_some_and(|(_, rest)| rest.contains('@'))
    };
    (!text.split_whitespace().any(has_password)).then(|| text.into_owned())
}

/// What [`split`] leaves out of an address that a query does not carry, and that a page may depend on.
pub fn lost_part(url: &str) -> Option<&'static str> {
    let url = Url::parse(url).ok()?;
    let has_parameters =
        url.path().split_once(';').is_some_and(|(_, rest)| !rest.to_lowercase().starts_with("jsessionid="));
    let has_login = !url.username().is_empty() || url.password().is_some();
    has_login.then_some("a user name or a password").or(has_parameters.then_some("parameters after a `;`"))
}

pub fn origin(url: &str) -> Option<String> {
    split(url).map(|(origin, _)| origin)
}

pub fn host(url: &str) -> Option<String> {
    Url::parse(url).ok()?.host_str().map(str::to_owned)
}

/// The URL to open. A value can't add a segment, a query or a fragment.
pub fn fill(url: &Template, values: &Values) -> String {
    let encode = |value| percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC).to_string();
    url.fill(&values.iter().map(|(name, value)| (name.clone(), encode(value))).collect())
}

/// Whether a live URL is the recorded page. Segments with digits are ids, which differ from run to run.
pub fn is_same_page(recorded: &Template, live: &str, values: &Values) -> bool {
    let live = clean(live);
    let wanted: Vec<_> = recorded.as_str().trim_end_matches('/').split('/').map(Template::written).collect();
    let found: Vec<_> = live.trim_end_matches('/').split('/').collect();
    let same = |(index, (wanted, found)): (usize, (&Template, &&str))| {
        let as_slug = Template::of(wanted.parts().into_iter().map(|part| part.variable().map_or(part, Part::Piece)));
        // The first three segments are the scheme, the gap in `//`, and the host. None of them is an id.
        let is_other_id = index > 2 && is_id(&wanted.fixed_text()) && is_id(found);
        as_slug.matches(found, values) || is_other_id || is_numbered_slug(&as_slug, found, values)
    };
    recorded.matches(&live, values) || (wanted.len() == found.len() && wanted.iter().zip(&found).enumerate().all(same))
}

fn is_id(segment: &str) -> bool {
    segment.contains(|c: char| c.is_ascii_digit())
}

/// An app adds a number to a slug that is taken.
fn is_numbered_slug(slug: &Template, found: &str, values: &Values) -> bool {
    slug.has_variable()
        && slug.matches(found.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['-', '_']), values)
}

/// Whether the path has an id in it.
pub fn has_id(url: &Template) -> bool {
    url.fixed_text().split('/').skip(3).any(is_id)
}

/// Moves a recorded URL along with the start of its Workflow, from `old` to `new`.
pub fn rebase(url: &Template, old: &str, new: &str) -> Template {
    let folder = |url: &str| url[..url.rfind('/').map_or(0, |at| at + 1)].to_owned();
    let root = |url: &str| origin(url).unwrap_or_default() + "/";
    let new = clean(new);
    if url.as_str() == old {
        return Template::literal(&new);
    }
    let parts = url.parts();
    let [Part::Literal(head), rest @ ..] = &parts[..] else { return url.clone() };
    let moved = [(folder(old), folder(&new)), (root(old), root(&new))]
        .into_iter()
        .find_map(|(old, new)| Some(new + head.strip_prefix(&old)?));
    moved.map_or_else(
        || url.clone(),
        |head| Template::of([Part::Literal(&head)].into_iter().chain(rest.iter().copied())),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_page_is_kept() {
        assert_eq!(clean("https://me:pw@a.test:8/x%20y;jsessionid=1?q=2#z"), "https://a.test:8/x y");
        assert_eq!(clean("data:text/html,hello"), "");
        assert!(parse("javascript://alert(1)").is_err());
    }

    #[test]
    fn a_typed_address_loses_the_same_without_its_scheme() {
        for (typed, kept) in [
            ("example.com/p?token=x", "example.com/p"),
            ("localhost:8080#key", "localhost:8080"),
            ("is C# in ada@example.com? why?", "is C# in ada@example.com? why?"),
            ("see https://me@a.test/x?q=a@b#z now", "see https://a.test/x now"),
        ] {
            assert_eq!(clean_typed(typed).unwrap(), kept);
        }
        assert_eq!(clean_typed("me:pw@a.test/x?y"), None);
    }

    #[test]
    fn ids_may_differ_but_hosts_may_not() {
        let same = |live| is_same_page(&Template::literal("http://a1.test/orders/17"), live, &Values::new());
        assert!(same("http://a1.test/orders/204?new"));
        assert!(!same("http://a1.test/orders/error") && !same("http://a2.test/orders/17"));
    }
}
