//! Each value in a Kubernetes `Secret` is secret, whatever it is called.

use super::values::{is_made_up, is_stand_in};
use super::{Finding, run};

pub const MARK: &str = "kind: Secret";

/// A shorter value is a switch or a port.
const SHORTEST: usize = 8;

/// The values under `data` and `stringData`, in each object of YAML that has the [`MARK`].
pub fn secret_values(text: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut object = Object::default();
    let mut start = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        // The dash of a list's item is part of its indentation.
        let depth = run(line, |byte| b" -".contains(byte));
        let content = line[depth..].trim_ascii_end();
        if line.starts_with(b"---") || content.starts_with(b"apiVersion:") {
            findings.extend(std::mem::take(&mut object).into_secrets());
        }
        if !content.is_empty() && !content.starts_with(b"#") {
            object.read_line(content, depth, start + depth);
        }
        start += line.len();
    }
    findings.extend(object.into_secrets());
    findings
}

/// What has been read of one object. `kubectl` prints its data before its kind.
#[derive(Default)]
struct Object {
    is_secret: bool,
    /// The indentation of the `data` key, while its entries are being read.
    data_depth: Option<usize>,
    values: Vec<Finding>,
}

impl Object {
    fn read_line(&mut self, content: &[u8], depth: usize, start: usize) {
        if self.data_depth.is_some_and(|outer| depth > outer) {
            let key_length = memchr::memmem::find(content, b": ").map_or(0, |colon| colon + 2);
            let value = &content[key_length..];
            let written = String::from_utf8_lossy(value).trim_matches(['"', '\'']).to_ascii_lowercase();
            let is_template = written.contains("{{") || written.starts_with('<') || is_stand_in(&written);
            if value.len() >= SHORTEST && !is_template && !is_made_up(value) {
                self.values.push(Finding::likely("labelled secret", start + key_length..start + content.len()));
            }
        } else {
            self.data_depth = matches!(content, b"data:" | b"stringData:").then_some(depth);
            self.is_secret |= content == MARK.as_bytes();
        }
    }

    fn into_secrets(self) -> Vec<Finding> {
        if self.is_secret { self.values } else { Vec::new() }
    }
}
