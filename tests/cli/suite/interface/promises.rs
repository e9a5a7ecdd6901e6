//! An interface as a set of small statements, so that two of them can be compared.

use std::collections::BTreeSet;

use serde_json::Value;

#[derive(Debug, Default)]
pub struct Promises {
    /// What a caller may rely on. None may go.
    offers: BTreeSet<String>,
    /// A subject, and what its caller must give or be ready for. None may come to a subject that was on offer.
    demands: BTreeSet<(String, String)>,
}

/// Who writes the values that a schema describes.
#[derive(Clone, Copy)]
enum Writer {
    Caller,
    Wb,
}

impl Promises {
    /// `command_line` is in the form of `command-line.txt`.
    pub fn of(command_line: &str, mcp_tools: &[Value], schemas: &[Value]) -> Self {
        let mut promises = Self::default();
        promises.add_command_line(command_line);
        for tool in mcp_tools {
            let (subject, input) = (format!("tool {}", tool["name"].as_str().unwrap()), &tool["inputSchema"]);
            promises.add_schema(&subject, input, input, Writer::Caller, &[]);
        }
        for schema in schemas {
            let subject = format!("record {}", schema["title"].as_str().unwrap());
            promises.add_schema(&subject, schema, schema, Writer::Wb, &[]);
        }
        promises
    }

    pub fn broken_by(&self, later: &Self) -> Vec<String> {
        let gone = self.offers.difference(&later.offers).map(|offer| format!("gone: {offer}"));
        let new = later.demands.difference(&self.demands).filter(|(subject, _)| self.offers.contains(subject));
        gone.chain(new.map(|(subject, demand)| format!("new: {subject} {demand}"))).collect()
    }

    fn offer(&mut self, offer: impl Into<String>) {
        self.offers.insert(offer.into());
    }

    fn demand(&mut self, subject: &str, demand: impl Into<String>) {
        self.demands.insert((subject.to_owned(), demand.into()));
    }

    fn add_command_line(&mut self, text: &str) {
        let (mut command, mut operands) = ("", 0);
        for line in text.lines() {
            let mut parts = line.trim_start().split(" (");
            let (head, notes) = (parts.next().unwrap(), parts.map(|note| note.trim_end_matches(')')));
            if !line.starts_with(' ') {
                (command, operands) = (head, 0);
                self.offer(command);
                notes.for_each(|note| self.offer(format!("{command}: {note}")));
                continue;
            }
            let (short, head) = head.split_once(", ").map_or((None, head), |(short, rest)| (Some(short), rest));
            let mut words = head.split(' ').peekable();
            // An operand is known by its place, so its name in the help may change.
            let name = words.next_if(|word| word.starts_with('-')).map(str::to_owned).unwrap_or_else(|| {
                operands += 1;
                format!("operand {operands}")
            });
            let subject = format!("{command} {name}");
            self.offer(&subject);
            short.into_iter().for_each(|short| self.offer(format!("{subject}: also {short}")));
            self.add_value(&subject, words.next(), words.next());
            for note in notes {
                match note {
                    "required" => self.demand(command, format!("needs {name}")),
                    _ => self.offer(format!("{subject}: {note}")),
                }
            }
        }
    }

    /// `form` is such as `<N>`, `[<REV>]` or `[WORD]...`, and `choices` such as `a|b`.
    fn add_value(&mut self, subject: &str, form: Option<&str>, choices: Option<&str>) {
        let ways = [
            (form.is_none_or(|form| form.starts_with("[<")), "no value"),
            (form.is_some(), "a value"),
            (form.is_some_and(|form| form.ends_with("...")), "several values"),
        ];
        ways.iter().filter(|(holds, _)| *holds).for_each(|(_, way)| self.offer(format!("{subject} takes {way}")));
        if let Some(choices) = choices {
            self.demand(subject, "takes only certain words");
            choices.split('|').for_each(|choice| self.offer(format!("{subject} takes `{choice}`")));
        }
    }

    /// `within` holds the references that led here, because a type may contain itself.
    fn add_schema(&mut self, subject: &str, schema: &Value, root: &Value, writer: Writer, within: &[&str]) {
        let list = |key: &str| match schema.get(key) {
            Some(Value::Array(items)) => items.as_slice(),
            other => other.map(std::slice::from_ref).unwrap_or_default(),
        };
        self.offer(subject);
        if let Some(reference) = schema["$ref"].as_str().filter(|reference| !within.contains(reference)) {
            let target = root.pointer(&reference[1..]).unwrap();
            self.add_schema(subject, target, root, writer, &[within, &[reference]].concat());
        }
        for variant in ["oneOf", "anyOf", "allOf"].into_iter().flat_map(list) {
            let tag = properties(variant).find_map(|(key, field)| Some(format!("({key}={})", field.get("const")?)));
            self.add_schema(&format!("{subject}{}", tag.unwrap_or_default()), variant, root, writer, within);
        }
        for word in list("enum").iter().chain(list("const")) {
            self.offer(format!("{subject} may be {word}"));
        }
        for kind in list("type") {
            match writer {
                Writer::Caller => self.offer(format!("{subject} takes {kind}")),
                Writer::Wb => self.demand(subject, format!("may be {kind}")),
            }
        }
        for key in list("required") {
            match writer {
                Writer::Caller => self.demand(subject, format!("needs {key}")),
                Writer::Wb => self.offer(format!("{subject} always has {key}")),
            }
        }
        let fields = properties(schema).map(|(key, field)| (format!(".{key}"), field));
        let places = list("prefixItems").iter().enumerate().map(|(at, item)| (format!("[{at}]"), item));
        let others = [("items", "[]"), ("additionalProperties", ".*"), ("propertyNames", " key")]
            .into_iter()
            .filter_map(|(key, step)| Some((step.to_owned(), schema.get(key).filter(|inner| inner.is_object())?)));
        let keyed =
            schema["patternProperties"].as_object().into_iter().flatten().map(|(_, any)| (".*".to_owned(), any));
        for (step, inner) in fields.chain(places).chain(others).chain(keyed) {
            self.add_schema(&format!("{subject}{step}"), inner, root, writer, within);
        }
    }
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}
