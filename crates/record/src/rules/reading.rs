//! Finding on a page the texts that a person has told a step to expect, or to read a value from.

use std::collections::BTreeSet;

use regex::RegexBuilder;

use crate::model::{Part, Scene, Template, Values, collapse_spaces};

/// A label and its value are often two or three elements.
const MOST_JOINED: usize = 3;

/// The page's texts, each field's label with its value, in the page's order.
fn texts(scene: &Scene) -> Vec<String> {
    let shown = scene.nodes.iter().map(|node| match &node.field {
        Some(field) if !field.concealed => format!("{} {}", node.name, field.value),
        _ => node.name.clone(),
    });
    shown.map(|text| collapse_spaces(&text)).filter(|text| !text.is_empty()).collect()
}

/// Each run of so many texts, as one.
fn joined(texts: &[String], count: usize) -> impl Iterator<Item = String> {
    texts.windows(count).map(|run| run.join(" "))
}

pub fn is_shown(wanted: &Template, scene: &Scene, values: &Values) -> bool {
    let fits = wanted.anywhere().matcher(values);
    let texts = texts(scene);
    joined(&texts, MOST_JOINED.min(texts.len()).max(1)).any(|text| fits(&text))
}

/// The names in a pattern that are no variables of the Workflow, and so are to be read.
pub fn names_to_read<'a>(pattern: &'a Template, variables: &[&str]) -> Vec<&'a str> {
    pattern.variables().filter(|name| !variables.contains(name)).collect()
}

/// What stands in the place of the pattern's new names: one set of values for each different way that the page fits.
pub fn read(pattern: &Template, variables: &[&str], scene: &Scene, values: &Values) -> BTreeSet<Values> {
    let names = names_to_read(pattern, variables);
    let parts = pattern.parts();
    let source = parts.iter().enumerate().map(|(at, part)| match (part, part.variable()) {
        (Part::Literal(text), _) => regex::escape(text),
        (_, Some(name)) if !names.contains(&name) => {
            regex::escape(&collapse_spaces(values.get(name).map_or("\0", String::as_str)))
        }
        // At either end of the pattern, a value reaches to the end of its text.
        (_, Some(_)) if at + 1 == parts.len() => "(.+)".to_owned(),
        (_, Some(_)) => "(.+?)".to_owned(),
        _ => ".*?".to_owned(),
    });
    let Ok(search) = RegexBuilder::new(&source.collect::<String>()).case_insensitive(true).build() else {
        return BTreeSet::new();
    };
    let values_in = |text: String| {
        let found = search.captures(&text)?;
        let read = found.iter().skip(1).map(|value| value.map_or("", |value| value.as_str()).trim().to_owned());
        Some(names.iter().map(|name| (*name).to_owned()).zip(read).collect())
    };
    let texts = texts(scene);
    let mut by_length =
        (1..=MOST_JOINED).map(|count| joined(&texts, count).filter_map(values_in).collect::<BTreeSet<Values>>());
    by_length.find(|found| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Node;

    #[test]
    fn a_value_is_read_from_its_own_text_or_from_the_next() {
        let texts = ["Order 4711 placed for Ada", "Total:", "42.00", "Tax: 7%", "Tax: 19%"];
        let scene = Scene { nodes: texts.map(|text| Node::new("text", text)).to_vec(), ..Scene::default() };
        let values = Values::from([("who".to_owned(), "ada".to_owned())]);
        let read = |pattern| -> Vec<_> {
            read(&Template::written(pattern), &["who"], &scene, &values)
                .into_iter()
                .flat_map(Values::into_values)
                .collect()
        };
        assert_eq!(read("Order {{order}} placed for {{who}}"), ["4711"]);
        assert_eq!(read("Total: {{total}}"), ["42.00"]);
        assert_eq!(read("Tax: {{tax}}"), ["19%", "7%"]);
        assert_eq!(read("Due: {{due}}"), [""; 0]);
    }
}
