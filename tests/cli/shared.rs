//! What holds for every tool.

use wb_test_support::{repo_path, schemas};

#[test]
fn the_shared_schemas_are_current() {
    schemas::assert_current(&wb_core::schemas());
    schemas::assert_current(&[wb_core::Schema::of::<wb_store::hook_failures::HookFailure>()]);
}

/// The table in doc/architecture.md, less the edges that go without saying: every tool may use every shared crate.
#[test]
fn crates_depend_only_as_the_architecture_says() {
    const SHARED: [&str; 7] = ["core", "secrets", "store", "cli", "harness", "source", "tokens"];
    let may_use = |name: &str, other: &str| match name {
        "core" | "tokens" => false,
        "secrets" => other == "core",
        "store" => ["core", "secrets"].contains(&other),
        "harness" => ["core", "secrets", "store"].contains(&other),
        "cli" | "source" => ["core", "secrets", "store", "harness"].contains(&other),
        "suite" => true,
        _ if SHARED.contains(&other) || other == "packet" => true,
        "dispatch" | "memory" | "packet" => other == "history",
        "attention" | "thread" => ["dispatch", "memory"].contains(&other),
        _ => other.starts_with(&format!("{name}-")),
    };
    let mut edges = 0;
    for name in wb_store::read::names_in(&repo_path("crates")).unwrap() {
        let manifest = fs_err::read_to_string(repo_path(&format!("crates/{name}/Cargo.toml"))).unwrap();
        for other in manifest.lines().filter_map(|line| line.strip_prefix("wb-")?.split(['.', ' ']).next()) {
            assert!(may_use(&name, other), "{name} must not depend on {other}");
            edges += 1;
        }
    }
    assert!(edges > 40, "the manifests were not understood");
}

/// The anchors that GitHub gives a page's headings.
fn anchors_of(page: &str) -> Vec<String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let link_target = regex::Regex::new(r"\]\([^)]*\)").unwrap();
    let anchor = |heading: &str| {
        let words = link_target.replace_all(heading, "").to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    // The first alternative passes over code, in which a link is only an example.
    let link = regex::Regex::new(r"`[^`\n]*`|\]\((?<file>[A-Za-z./-]*)(?:#(?<anchor>[^)]*))?\)").unwrap();
    let pages = wb_store::read::names_in(&repo_path("doc")).unwrap().into_iter().map(|name| format!("doc/{name}"));
    let mut anchors_checked = 0;
    for page in pages.chain(["README.md".to_owned()]).map(|page| repo_path(&page)) {
        for found in link.captures_iter(&fs_err::read_to_string(&page).unwrap()) {
            let Some(file) = found.name("file") else { continue };
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file.as_str()) };
            assert!(target.exists(), "{} links to {}", page.display(), file.as_str());
            if let Some(anchor) = found.name("anchor") {
                let anchors = anchors_of(&fs_err::read_to_string(&target).unwrap());
                assert!(anchors.contains(&anchor.as_str().to_owned()), "{} links to {}", page.display(), &found[0]);
                anchors_checked += 1;
            }
        }
    }
    assert!(anchors_checked > 100, "the links were not understood");
}
