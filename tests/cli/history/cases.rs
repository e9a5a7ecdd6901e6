//! Small transcripts with known right answers, each rebuilt from a bug that some reader had.

use std::collections::BTreeMap;

use serde::Deserialize;
use wb_test_support::{Home, repo_path};

#[derive(Deserialize)]
struct Expected {
    sessions: Vec<String>,
    search: Vec<Hits>,
    /// 0 means that nothing was lost.
    min_problems: usize,
    usage: Option<Tokens>,
    title_not_contains: Option<String>,
    #[serde(default)]
    links: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Hits {
    query: String,
    session: String,
    hits: usize,
}

#[derive(Deserialize)]
struct Tokens {
    session: String,
    input_tokens: u64,
    output_tokens: u64,
}

#[test]
fn every_case_gives_its_known_answers() {
    let names = wb_store::read::names_in(&repo_path("fixtures/history/cases")).unwrap();
    assert!(names.len() > 30);
    names.iter().for_each(|name| check(name));
}

fn check(name: &str) {
    let expected = fs_err::read(repo_path(&format!("fixtures/history/cases/{name}/expect.json"))).unwrap();
    let expected: Expected = serde_json::from_slice(&expected).unwrap();
    let home = Home::new();
    home.copy_fixture(&format!("history/cases/{name}/home"), "");
    for (link, target) in &expected.links {
        fs_err::create_dir_all(home.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, home.path(link)).unwrap();
    }

    let listed = home.run("wb-history list --all").ok().records();
    let session = |native: &str| {
        let fitting: Vec<_> = listed.iter().filter(|session| session["nativeId"] == native).collect();
        assert_eq!(fitting.len(), 1, "{name}: {native} is listed once");
        fitting[0]
    };
    for native in &expected.sessions {
        let title = session(native)["title"].as_str().unwrap();
        assert!(expected.title_not_contains.as_ref().is_none_or(|banned| !title.contains(banned)), "{name}: {title}");
    }
    for Hits { query, session: native, hits } in &expected.search {
        let run = home.run(&format!("wb-history search -n 0 --session {} {query}", session(native)["id"]));
        assert_eq!(run.records().len(), *hits, "{name}\n{run}");
    }
    let problems = home.run("wb-history problems").ok().records().len();
    assert!(
        problems >= expected.min_problems && (problems == 0) == (expected.min_problems == 0),
        "{name}: {problems} problems"
    );
    if let Some(tokens) = &expected.usage {
        let usage = &session(&tokens.session)["usage"];
        assert_eq!(
            (&usage["input"], &usage["output"]),
            (&tokens.input_tokens.into(), &tokens.output_tokens.into()),
            "{name}"
        );
    }
}
