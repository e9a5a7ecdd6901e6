//! The environment variables that wb reads or sets, as its sources name them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::harness_names::product_sources;

/// Our dependencies read these for us.
const READ_BY_LIBRARIES: [&str; 3] = ["DBUS_SESSION_BUS_ADDRESS", "TMPDIR", "XAUTHORITY"];

/// Starts of names that no user sets or sees: those of the build, of debug builds, and of talk between our own processes.
const PRIVATE: [&str; 4] = ["CARGO_", "GIT_", "WB_FAULT", "WB_RECORD_PLAN"];

/// It stands beside `LESS`, as its value.
const NO_VARIABLE: &str = "FRX";

/// The strings in capitals that lie near code about the environment. One plain word must be on such a line. A name
/// with an underscore may be anywhere in such a file, and one that starts with `WB_` in any file.
fn named_in(source: &str) -> Vec<String> {
    static ABOUT_VARIABLES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"env::var|env_path\(|is_set\(|\.variable\(|\.envs?\(|fn environment|Variable \{|VARIABLES").unwrap()
    });
    static CAPITALS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[A-Z][A-Z0-9_]*([A-Z0-9]|\{\})""#).unwrap());
    let is_such_a_file = ABOUT_VARIABLES.is_match(source);
    let mut names = Vec::new();
    for line in source.lines() {
        let strings = CAPITALS.find_iter(line).map(|found| found.as_str().trim_matches('"').replace("{}", "NAME"));
        names.extend(strings.filter(|name| {
            name.starts_with("WB_") || (is_such_a_file && name.contains('_')) || ABOUT_VARIABLES.is_match(line)
        }));
    }
    names
}

pub fn all() -> BTreeSet<String> {
    let of_harnesses = wb_harness::location_variables().into_iter().chain(wb_harness::shell_variables());
    let mut names: BTreeSet<_> = of_harnesses.chain(READ_BY_LIBRARIES).map(str::to_owned).collect();
    names.extend(product_sources().iter().flat_map(|(_, source)| named_in(source)));
    names.retain(|name| name != NO_VARIABLE && !PRIVATE.iter().any(|start| name.starts_with(start)));
    names
}

#[test]
fn the_scan_tells_a_variable_from_other_capitals() {
    assert_eq!(
        named_in(&[r#"const NAME: &str = "A_B";"#, r#"join("HEAD")"#, r#"env::var("PAGER")"#].join("\n")),
        ["A_B", "PAGER"]
    );
    assert_eq!(named_in(r#"format!("WB_VAR_{}", name); ("MERGE_HEAD", "merge")"#), ["WB_VAR_NAME"]);
}
