//! The query and the fragment of an address. Their keys are kept, and their values never are.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::model::{Part, Template, Values};

/// A longer key is taken for a token that has an `=` in it.
const LONGEST_KEY: usize = 40;
/// What a value may not bring in as it is, because it would end the value.
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'/').remove(b':').remove(b'!');

pub struct Entry<'a> {
    /// Such as `&page=`.
    lead: &'a str,
    /// What to call the value: its key, or else `query`, `route` or `fragment`.
    pub key: &'a str,
    pub value: String,
}

/// The entries of an address, or of just its end.
pub fn entries(url: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let mut rest = &url[url.find(['?', '#']).unwrap_or(url.len())..];
    let mut in_query = true;
    while let Some(mark) = rest.chars().next() {
        in_query = mark == '?' || (in_query && mark == '&');
        let ends: &[char] = if in_query { &['&', '#'] } else { &['&', '?'] };
        let (entry, next) = rest.split_at(rest[1..].find(ends).map_or(rest.len(), |at| at + 1));
        let key =
            entry[1..].split_once('=').map(|(key, _)| key).filter(|key| key.len() <= LONGEST_KEY && !key.contains('/'));
        let (lead, value) = entry.split_at(key.map_or(1, |key| key.len() + 2));
        let unkeyed = match mark {
            '#' if value.starts_with(['/', '!']) => "route",
            '#' => "fragment",
            _ => "query",
        };
        let value = if in_query { value.replace('+', " ") } else { value.to_owned() };
        let value = percent_decode_str(&value).decode_utf8_lossy().into_owned();
        entries.push(Entry { lead, key: key.unwrap_or(unkeyed), value });
        rest = next;
    }
    entries
}

/// The query and the fragment with a variable in place of each value, or with anything where `variable_for` gives none.
pub fn template(url: &str, mut variable_for: impl FnMut(&Entry) -> Option<String>) -> Template {
    let entries = entries(url);
    // The root of a site's routes is no value.
    let is_blank = |entry: &Entry| matches!(entry.value.as_str(), "" | "/" | "!/");
    let names: Vec<_> = entries.iter().map(|entry| if is_blank(entry) { None } else { variable_for(entry) }).collect();
    Template::of(entries.iter().zip(&names).flat_map(|(entry, name)| {
        let unnamed = if is_blank(entry) { Part::Literal(&entry.value) } else { Part::Anything };
        [Part::Literal(entry.lead), name.as_deref().map_or(unnamed, Part::Whole)]
    }))
}

/// A value can't add an entry.
pub fn fill(query: &Template, values: &Values) -> String {
    let encode = |value| utf8_percent_encode(value, ENCODED).to_string();
    query.fill(&values.iter().map(|(name, value)| (name.clone(), encode(value))).collect())
}

/// Whether a live address has the value of each variable. A key may depend on a choice, so the keys count only without one.
pub fn is_in(recorded: &Template, live: &str, values: &Values) -> bool {
    let live = entries(live);
    entries(recorded.as_str()).iter().all(|wanted| {
        let value = Template::written(&wanted.value);
        if recorded.has_variable() {
            !value.has_variable() || live.iter().any(|entry| value.matches(&entry.value, values))
        } else {
            wanted.lead.len() == 1 || live.iter().any(|entry| entry.key == wanted.key)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named_by_keys(url: &str) -> Template {
        template(url, |entry| Some(entry.key.to_owned()))
    }

    #[test]
    fn keys_stay_and_values_go() {
        assert_eq!(named_by_keys("http://a.test/x?id=rota&q=&5f3a").as_str(), "?id={{id}}&q=&{{query}}");
        assert_eq!(named_by_keys("http://a.test/#/orders/17?tab=paid").as_str(), "#{{route}}?tab={{tab}}");
        assert_eq!(named_by_keys("http://a.test/#token=abc&state=1").as_str(), "#token={{token}}&state={{state}}");
        assert_eq!(named_by_keys("http://a.test/#/").as_str(), "#/");
    }

    #[test]
    fn a_value_stays_one_value() {
        let query = named_by_keys("?city=Oslo");
        let values = Values::from([("city".to_owned(), "A&B = C+D#".to_owned())]);
        let filled = fill(&query, &values);
        assert_eq!(filled, "?city=A%26B%20%3D%20C%2BD%23");
        assert!(is_in(&query, &format!("{filled}&page=2"), &values) && !is_in(&query, "?city=Oslo", &values));
    }
}
