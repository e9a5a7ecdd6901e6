use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Output;

use serde_json::Value;

use crate::schemas;

/// A finished command. Its `Display` reads like a terminal, for snapshots, with the home folder written as `~`.
#[derive(Clone, Debug)]
pub struct Run {
    line: String,
    home: String,
    /// As a shell gives it: 128 and up for a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn new(line: String, home: &Path, output: Output) -> Self {
        let run = Self {
            line,
            home: home.display().to_string(),
            status: output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap()),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        assert!(!run.stderr.contains("panicked at"), "{run}");
        schemas::assert_lines_valid(&run.stdout);
        schemas::assert_lines_valid(&run.stderr);
        run
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{self}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Stdout, which must be JSONL.
    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|error| panic!("not JSONL: {error}\n{self}"));
        self.stdout.split_terminator('\n').map(parse).collect()
    }

    /// The only record on stdout.
    #[track_caller]
    pub fn record(&self) -> Value {
        let mut records = self.records();
        assert_eq!(records.len(), 1, "\n{self}");
        records.remove(0)
    }

    /// One string field of every record, by a key or a JSON pointer.
    #[track_caller]
    pub fn field(&self, name: &str) -> Vec<String> {
        let pointer = format!("/{}", name.trim_start_matches('/'));
        let text = |record: &Value| match record.pointer(&pointer) {
            Some(Value::String(text)) => text.clone(),
            other => other.unwrap_or(&Value::Null).to_string(),
        };
        self.records().iter().map(text).collect()
    }

    /// The last `error` record on stderr.
    #[track_caller]
    pub fn error(&self) -> Value {
        let mut records = self.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records.rfind(|record| record["type"] == "error").unwrap_or_else(|| panic!("no error record\n{self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut screen = format!("$ {}\n{}", self.line, self.stdout);
        if !self.stderr.is_empty() {
            screen.push_str(&format!("--- stderr\n{}", self.stderr));
        }
        if self.status != 0 {
            screen.push_str(&format!("[exit {}]\n", self.status));
        }
        f.write_str(&screen.replace(&self.home, "~"))
    }
}
