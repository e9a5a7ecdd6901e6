//! No two sibling modules may import each other, directly or through others.
//!
//! A module stands for all that is below it, and an import counts for the module that defines the item, whatever
//! re-exports it passes through. A parent and its child may use each other. Unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use wb_test_support::repo_path;

/// The segments of a path, such as `["crate", "runs", "Run"]`. A module's own path is from its crate's root.
type Segments = Vec<String>;

/// For each module, the siblings that it uses.
type Graph = BTreeMap<Segments, BTreeSet<Segments>>;

/// The modules whose children are not free of circles yet. Their grandchildren are checked like any others.
const KNOWN_CIRCLES: &[&str] = &["harness", "harness::transcript", "packet"];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*//.*").unwrap());
static UNIT_TESTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?ms)^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}").unwrap());
static USE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*(?:pub(?:\([^)]*\))? )?use ([^;]+);").unwrap());
static PATH_IN_CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(?:crate|super)(?:::\w+)+").unwrap());

struct Module {
    /// Each path that it imports, with the name that this gets.
    imports: Vec<(String, Segments)>,
    paths_in_code: Vec<Segments>,
}

impl Module {
    fn parse(source: &str) -> Self {
        let source = COMMENT.replace_all(source, "");
        let source = UNIT_TESTS.replace_all(&source, "");
        let paths = USE.captures_iter(&source).flat_map(|statement| expand_braces(&statement[1]));
        let code = USE.replace_all(&source, "");
        Self {
            imports: paths.map(|path| parse_import(&path)).collect(),
            paths_in_code: PATH_IN_CODE.find_iter(&code).map(|path| segments(path.as_str())).collect(),
        }
    }
}

fn segments(path: &str) -> Segments {
    path.split("::").map(str::to_owned).collect()
}

fn parse_import(import: &str) -> (String, Segments) {
    let (path, alias) = import.split_once(" as ").map_or((import, None), |(path, alias)| (path, Some(alias)));
    let path = path.trim_end_matches("::self");
    (alias.or(path.rsplit("::").next()).unwrap().to_owned(), segments(path))
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn expand_braces(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = vec![String::new()];
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).trim();
        let path = format!("{}{name}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !name.is_empty() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// From each file's path below `src`, and its text.
    fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut modules = BTreeMap::new();
        for (file, source) in files {
            let mut path: Segments = file.trim_end_matches(".rs").split('/').map(str::to_owned).collect();
            path.pop_if(|name| name == "mod" || name == "lib");
            if path.last().is_none_or(|name| name != "tests") {
                modules.insert(path, Module::parse(source));
            }
        }
        Self(modules)
    }

    fn read(src: &Path) -> Self {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(src) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(src).unwrap().to_str().unwrap().to_owned();
                files.push((name, fs_err::read_to_string(&path).unwrap()));
            }
        }
        Self::parse(files.iter().map(|(name, source)| (name.as_str(), source.as_str())))
    }

    /// The module that defines what `path` names in the module `from`. For another crate's item, it is the importer.
    fn resolve(&self, from: &[String], path: &[String]) -> Segments {
        let mut module = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    let mut imports = self.0[&module].imports.iter();
                    let Some((_, import)) = imports.find(|(name, import)| name == segment && import[0] != *segment)
                    else {
                        break;
                    };
                    return self.resolve(&module, &[&import[..], &path[index + 1..]].concat());
                }
            }
        }
        module
    }

    fn graph(&self) -> Graph {
        let mut graph = Graph::new();
        for (user, module) in &self.0 {
            for path in module.imports.iter().map(|(_, path)| path).chain(&module.paths_in_code) {
                let used = self.resolve(user, path);
                // Where the two paths part, they name siblings. They don't part if one module is inside the other.
                if let Some(depth) = user.iter().zip(&used).position(|(ours, theirs)| ours != theirs) {
                    graph.entry(user[..=depth].to_vec()).or_default().insert(used[..=depth].to_vec());
                }
            }
        }
        graph
    }

    /// Each import between siblings that is part of a circle, as `a -> b`.
    fn circular_imports(&self) -> Vec<String> {
        let graph = self.graph();
        let imports = graph.iter().flat_map(|(user, all_used)| all_used.iter().map(move |used| (user, used)));
        imports
            .filter(|(user, used)| leads_to(&graph, used, user))
            .map(|(user, used)| format!("{} -> {}", user.join("::"), used.join("::")))
            .collect()
    }
}

fn leads_to(graph: &Graph, start: &Segments, goal: &Segments) -> bool {
    let mut reached = BTreeSet::new();
    let mut to_visit = vec![start];
    while let Some(module) = to_visit.pop() {
        if reached.insert(module) {
            to_visit.extend(graph.get(module).into_iter().flatten());
        }
    }
    reached.contains(goal)
}

/// `history::index` for `history::index::fields -> index::catalogue`.
fn parent_of_importer(import: &str) -> &str {
    let (importer, _) = import.split_once(" -> ").unwrap();
    importer.rsplit_once("::").unwrap().0
}

#[test]
fn sibling_modules_import_each_other_in_no_circle() {
    let mut circular = Vec::new();
    let mut importers = 0;
    for name in wb_store::read::names_in(&repo_path("crates")).unwrap() {
        let modules = Crate::read(&repo_path(&format!("crates/{name}/src")));
        importers += modules.graph().len();
        circular.extend(modules.circular_imports().iter().map(|import| format!("{name}::{import}")));
    }
    assert!(importers > 100, "the sources were not understood");
    for known in KNOWN_CIRCLES {
        let has_circle = circular.iter().any(|import| parent_of_importer(import) == *known);
        assert!(has_circle, "{known} has no circle now: take it off KNOWN_CIRCLES");
    }
    circular.retain(|import| !KNOWN_CIRCLES.contains(&parent_of_importer(import)));
    assert!(circular.is_empty(), "move what these share into a module of its own, or their parent: {circular:#?}");
}

#[test]
fn a_circle_is_found_through_re_exports_children_and_paths_in_code() {
    let circular_with = |c: &str| {
        let files = [
            ("lib.rs", "pub use b::{B as Renamed, Other};"),
            ("a/mod.rs", ""),
            ("a/inner.rs", "use crate::{\n    Renamed,\n};"),
            ("b.rs", "use super::c::{self, C};"),
            ("c.rs", c),
        ];
        Crate::parse(files).circular_imports()
    };
    assert_eq!(circular_with("fn f() { crate::a::inner::g() }"), ["a -> b", "b -> c", "c -> a"]);
    assert!(circular_with("/// See [`crate::a`].\n#[cfg(test)]\nmod tests {\n    use crate::a;\n}").is_empty());
}
