//! Real harnesses in each other's way, and the drawings as Graphviz and Mermaid themselves read them.

use serde_json::{Value, json};
use wb_test_support::{Harness, Home, Model, Reply, eventually, rig};

use super::activity::{dispatch, kill};
use super::graph::{AWKWARD, story};

/// Ends a home's runs, so that a failed test leaves no harness behind.
struct Runs<'a>(&'a Home);

impl Drop for Runs<'_> {
    fn drop(&mut self) {
        let _ = self.0.command("sh").args(["-c", "wb-dispatch list --running | wb-dispatch cancel"]).output();
    }
}

#[test]
#[ignore = "rig"]
fn claude_and_codex_collide_and_hand_over() {
    let (mut home, model) = (Home::new(), Model::start());
    home.git_init();
    for harness in [Harness::Claude, Harness::Codex] {
        harness.install(&mut home, &model);
        harness.trust_project(&home);
    }
    let _runs = Runs(&home);
    let file = home.path("project/tides.txt");
    let start = |harness: &str| {
        let _ = fs_err::remove_file(&file);
        let (word, asked) = (format!("tides-by-{harness}"), model.requests().len());
        model.when(&word, [Reply::write(&file, "high\n"), Reply::text("Written.").held()]);
        let receipt = home.run(&format!("wb-dispatch send --to {harness} --on-approval allow --text {word}")).ok();
        model.wait_for_requests(asked + 2);
        receipt.field("id").remove(0)
    };
    let (first, second) = (start("claude"), start("codex"));
    let collision = eventually("a collision", || home.run("wb-observe collisions").records().pop());
    assert_eq!((&collision["files"], &collision["observed"]["verification"]), (&json!([file]), &json!("OBSERVED")));

    model.release();
    home.run(&format!("wb-dispatch wait {second}")).ok();
    let relay =
        format!("wb-dispatch wait {first} | wb-packet freeze review - --task Review | wb-dispatch send --to codex");
    let third = home.run(&relay).ok().field("id").remove(0);
    assert_eq!(home.run("wb-observe collisions").ok().stdout, "");
    let edges = home.run("wb-observe graph --format jsonl").ok().field("id");
    assert!(edges.contains(&format!("handoff:run:{first}>run:{third}")), "{edges:#?}");
}

/// The story and a run for each awkward title, with how many nodes and edges that makes.
fn scene() -> (Home, usize, usize) {
    let home = story();
    for (number, title) in AWKWARD.iter().enumerate() {
        kill(dispatch(&home, &format!("r{number}"), "project", |event| event.title = Some((*title).into())));
    }
    let types = home.run("wb-observe graph --format jsonl").ok().field("type");
    let nodes = types.iter().filter(|kind| *kind == "graph.node").count();
    (home, nodes, types.len() - nodes)
}

#[test]
#[ignore = "rig"]
fn graphviz_draws_every_title_as_text() {
    let (home, nodes, edges) = scene();
    let run = home.run("wb-observe graph --format dot | dot -Tjson").ok();
    let drawn: Value = serde_json::from_str(&run.stdout).unwrap();
    let objects = drawn["objects"].as_array().unwrap();
    assert_eq!((objects.len(), drawn["edges"].as_array().unwrap().len()), (nodes, edges));
    let steps = objects.iter().flat_map(|node| node["_ldraw_"].as_array().unwrap());
    let texts: Vec<_> = steps.filter_map(|step| step["text"].as_str()).collect();
    for title in AWKWARD {
        assert!(texts.contains(&title), "{title} is not in {texts:#?}");
    }
}

#[test]
#[ignore = "rig"]
fn mermaid_11_draws_every_title_as_text() {
    assert_mermaid_draws("mermaid-11");
}

#[test]
#[ignore = "rig"]
fn mermaid_13_draws_every_title_as_text() {
    assert_mermaid_draws("mermaid-13");
}

fn assert_mermaid_draws(release: &str) {
    let (home, nodes, edges) = scene();
    let source = Value::from(home.run("wb-observe graph").ok().stdout).to_string().replace('<', "\\u003c");
    let library = rig::installed(&format!("{release}/node_modules/mermaid/dist/mermaid.min.js"));
    let page = format!(
        r#"<!doctype html><meta charset="utf-8"><body><script src="file://{}"></script><script>
        mermaid.render("graph", {source}).then(({{ svg }}) => {{
          document.body.innerHTML = svg;
          const labels = [...document.querySelectorAll(".node")].map((node) => node.textContent.replace(/[\s\u2060]/g, ""));
          return {{ labels, edges: document.querySelectorAll(".flowchart-link").length }};
        }}).catch(String).then((outcome) => {{
          document.body.textContent = "OUTCOME" + ":" + encodeURIComponent(JSON.stringify(outcome));
        }});
        </script>"#,
        library.display()
    );
    home.write("page.html", page);
    let browse = "chromium --headless --no-sandbox --virtual-time-budget=60000 --dump-dom ~/page.html 2> /dev/null";
    let decode = r#"outcome=$(grep -o 'OUTCOME:[^<]*'); outcome=${outcome#OUTCOME:}; printf %b "${outcome//%/\\x}""#;
    let run = home.run(&format!("{browse} | {{ {decode}; }}")).ok();
    let drawn: Value = serde_json::from_str(&run.stdout).unwrap();
    let labels = drawn["labels"].as_array().unwrap_or_else(|| panic!("{drawn}"));
    assert_eq!((labels.len(), &drawn["edges"]), (nodes, &Value::from(edges)));
    // Mermaid wraps lines where it likes, so spaces don't count.
    for (number, title) in AWKWARD.iter().enumerate() {
        let label = format!("r{number}{}claude,lost", title.replace(' ', ""));
        assert!(labels.contains(&label.as_str().into()), "{label} is not in {labels:#?}");
    }
}
