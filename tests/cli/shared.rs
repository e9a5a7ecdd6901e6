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

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let link = regex::Regex::new(r"`[^`\n]*`|\]\(([A-Za-z./-]+)(#[^)]*)?\)").unwrap();
    let pages = wb_store::read::names_in(&repo_path("doc")).unwrap().into_iter().map(|name| format!("doc/{name}"));
    for page in pages.chain(["README.md".to_owned()]).map(|page| repo_path(&page)) {
        // The first alternative passes over code, in which a link is only an example.
        for found in link.captures_iter(&fs_err::read_to_string(&page).unwrap()).filter(|found| found.get(1).is_some())
        {
            assert!(page.with_file_name(&found[1]).exists(), "{} links to {}", page.display(), &found[1]);
        }
    }
}
