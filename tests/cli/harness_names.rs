//! What is particular to a harness stands in its description, so other code has no need to name one.

use std::path::{Path, PathBuf};

use regex::Regex;
use wb_test_support::repo_path;

const MAY_NAME_HARNESSES: [&str; 5] = [
    "crates/harness",
    "crates/core",
    "crates/dispatch/src/protocol",
    "crates/suite/src/commands/demo",
    "crates/suite/src/commands/map.rs",
];

/// Ids that are everyday words in code. They count only as a constant of `Harness`, a title or a folder.
const EVERYDAY_WORDS: [&str; 3] = ["cursor", "pi", "roo"];

struct Scanner {
    /// A comment, a character, a string, or a path of identifiers.
    token: Regex,
    in_code: Regex,
    in_strings: Regex,
}

impl Scanner {
    fn new() -> Self {
        let (mut anywhere, mut in_strings) = (Vec::new(), Vec::new());
        for harness in wb_harness::ALL {
            let id = regex::escape(harness.id.as_str());
            if EVERYDAY_WORDS.contains(&id.as_str()) {
                anywhere.push(format!(r"Harness::{}\b", id.to_uppercase()));
                in_strings.push(format!(r#"\b{}\b|["/]\.{id}\b"#, regex::escape(harness.title)));
            } else {
                // As a word of its own, or as part of a name in any case.
                let capitalised = id[..1].to_uppercase() + &id[1..];
                anywhere.push(format!("(^|[^A-Za-z])(?i:{id})([^a-z]|$)|{capitalised}([^a-z]|$)"));
            }
        }
        let variables = wb_harness::location_variables().into_iter().chain(wb_harness::shell_variables());
        anywhere.extend(variables.filter(|name| !name.starts_with("XDG_")).map(|name| format!(r"\b{name}\b")));
        in_strings.extend(anywhere.clone());
        Self {
            token: Regex::new(r##"(?s)//[^\n]*|'(\\.|[^'\\])'|r#".*?"#|r"[^"]*"|"(\\.|[^"\\])*"|\w+(::\w+)*"##)
                .unwrap(),
            in_code: Regex::new(&anywhere.join("|")).unwrap(),
            in_strings: Regex::new(&in_strings.join("|")).unwrap(),
        }
    }

    /// The tokens that name a harness. Comments and the examples in a command's help are passed over.
    fn names_in<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let names_one = |token: &&str| {
            if token.starts_with("//") || token.trim_start_matches(['r', '#', '"', '\\', '\n']).starts_with("Examples:")
            {
                return false;
            }
            if token.contains('"') { self.in_strings.is_match(token) } else { self.in_code.is_match(token) }
        };
        self.token.find_iter(code).map(|token| token.as_str()).filter(names_one).collect()
    }
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs_err::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect();
    }
    let is_code = path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs");
    Vec::from_iter(is_code.then(|| path.to_owned()))
}

/// Each source file of the product, without its unit tests.
pub fn product_sources() -> Vec<(PathBuf, String)> {
    let mut files = [rust_files(&repo_path("crates")), rust_files(&repo_path("bin"))].concat();
    files.retain(|file| !file.ends_with("build.rs"));
    assert!(files.len() > 200, "the sources were not found");
    let with_code = |file: PathBuf| {
        let source = fs_err::read_to_string(&file).unwrap();
        (file, source.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files.into_iter().map(with_code).collect()
}

#[test]
fn no_other_code_names_a_harness() {
    let scanner = Scanner::new();
    let mut found = Vec::new();
    for (file, code) in product_sources() {
        if !MAY_NAME_HARNESSES.iter().any(|allowed| file.starts_with(repo_path(allowed))) {
            found.extend(scanner.names_in(&code).iter().map(|token| format!("{}: {token}", file.display())));
        }
    }
    assert!(found.is_empty(), "these belong in a harness's description:\n{}", found.join("\n"));
}

#[test]
fn the_scan_tells_a_harnesss_name_from_other_words() {
    let scanner = Scanner::new();
    let naming = [
        "if name == \"codex\" {}",
        "fn is_claude() {}",
        "struct OpenCodeState;",
        "struct ForGemini;",
        "Harness::PI",
        "home.join(\".cursor/projects\")",
        "let url = \"http://x\"; variable(\"DSH_HOME\")",
    ];
    for code in naming {
        assert_eq!(scanner.names_in(code).len(), 1, "{code}");
    }
    for code in ["log.cursor() // as Codex does", "take(\"cursor\")", "\"Examples:\n  wb setup --harness codex\""] {
        assert_eq!(scanner.names_in(code), [""; 0]);
    }
}
