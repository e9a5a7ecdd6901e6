use serde_json::{Value, json};
use wb_core::{Grade, Observed};
use wb_test_support::{Home, Run};

use super::{edit, not_current, with_overlay, words};

const ADAPTER: &str = "overlay/projects/instances/tidepool.adapter.yaml";

fn of_type(run: &Run, kind: &str) -> Vec<Value> {
    run.records().into_iter().filter(|record| record["type"] == kind).collect()
}

fn table(run: &Run, kind: &str, keys: &[&str]) -> Vec<String> {
    of_type(run, kind).iter().map(|record| words(record, keys)).collect()
}

#[test]
fn the_sample_is_read_whole_and_its_claims_are_not_our_grade() {
    let home = with_overlay();
    let run = home.run("wb-observe overlay").ok();
    assert!(of_type(&run, "problem").is_empty(), "{run}");
    assert!(run.field("observed/verification").iter().all(|grade| grade == "OBSERVED"));
    assert_eq!(table(&run, "overlay.machine", &["deviceId"]), ["dock-laptop"]);
    assert_eq!(table(&run, "overlay.project", &["project", "trust"]), ["lantern REGISTERED", "tidepool VERIFIED"]);
    assert_eq!(
        table(&run, "overlay.dialogue", &["role", "platform", "status", "claimedVerification"]),
        [
            "lead claude ACTIVE VERIFIED",
            "审阅 codex PAUSED UNVERIFIED",
            "spare deepseek STANDBY UNVERIFIED",
            "importer claude FROZEN VERIFIED",
            "sketch other UNKNOWN UNVERIFIED"
        ]
    );
    let inbox = of_type(&run, "overlay.inbox");
    let urgent = inbox.iter().filter(|item| item["attention"] == true).map(|item| words(item, &["date", "owner"]));
    assert_eq!(urgent.collect::<Vec<_>>(), ["2026-03-02 mira", "- -", "2026-03-03 小林", "2026-02-10 mira"]);
    assert_eq!(inbox.len(), 6);
    assert_eq!(
        table(&run, "overlay.memory", &["name", "category"]),
        ["short-answers uncategorized", "heights-in-cm Tidepool", "潮位基准 Tidepool", "ops/release-days Operations"]
    );
    let harnesses = home.run("wb-observe overlay harnesses").ok();
    assert_eq!(harnesses.field("pluginsEnabled"), ["1", "2", "0"]);
    assert_eq!(harnesses.field("hooks/0/id"), ["guard-station-list", "null", "null"]);
    assert!(not_current(&home, &run.stdout).is_empty());
}

#[test]
fn memory_bodies_are_read_only_on_request_and_only_from_the_overlay() {
    let home = with_overlay();
    assert!(!home.run("wb-observe overlay").ok().stdout.contains("Monday"));
    assert!(home.run("wb-observe overlay --memory ops").ok().record()["text"].as_str().unwrap().contains("Monday"));
    home.write("private.md", "hidden");
    home.run("cd ~/overlay/memory; ln -s ~/private.md link.md; printf -- '- [A](../../private.md) — a\\n- [B](link.md) — b\\n' >> MEMORY.md").ok();
    let run = home.run("wb-observe overlay memory --bodies").ok();
    assert_eq!((of_type(&run, "overlay.memory").len(), of_type(&run, "problem").len()), (4, 2));
    assert!(!run.stdout.contains("hidden"));
}

#[test]
fn a_fact_goes_stale_only_when_it_changes() {
    let home = with_overlay();
    let seen = home.run("wb-observe overlay").ok().stdout;
    edit(&home, ADAPTER, "push_owner: lead", "push_owner: mira # since March");
    edit(&home, ADAPTER, "  commit_decider: lead\n", "");
    edit(&home, "overlay/INBOX.md", "# INBOX\n", "# INBOX\n\n- [ ] New\n");
    edit(&home, "overlay/INBOX.md", "- [ ] Renew", "- [x] Renew");
    edit(&home, "project/CLAUDE.md", "small", "large");
    assert_eq!(
        not_current(&home, &seen),
        [
            "canon:tidepool STALE",
            "gate:tidepool:commit_decider INVALID",
            "gate:tidepool:push_owner STALE",
            "inbox:6 STALE"
        ]
    );
    home.run_with_input("GOV_OVERLAY= wb-observe check -", &seen).exits(3);
}

#[test]
fn ticking_an_inbox_item_is_not_hidden_by_its_twin() {
    let home = with_overlay();
    let inbox = |top: &str, first: &str| format!("{top}## Boat\n- [{first}] Pay\n- [ ] Paint\n## House\n- [ ] Pay\n");
    home.write("overlay/INBOX.md", inbox("", " "));
    let seen = home.run("wb-observe overlay").ok().stdout;
    home.write("overlay/INBOX.md", inbox("# INBOX\n\n", "x"));
    assert_eq!(not_current(&home, &seen), ["inbox:2 STALE"]);
}

#[test]
fn here_is_the_governance_of_this_project_in_any_worktree() {
    let home = with_overlay();
    home.git_init();
    home.run("git worktree add -q ../linked && mkdir ../linked/deep").ok();
    let run = home.run("wb-observe overlay --here -C ../linked/deep").ok();
    assert_eq!(
        run.field("type"),
        ["overlay.canonical-source", "overlay.gate", "overlay.gate", "overlay.gate", "overlay.gate"]
    );
    assert_eq!(run.field("text")[1..], ["审阅", "lead", "lead", "mira"]);
    assert_eq!(run.records()[0]["root"], json!(home.path("linked")));
    assert_eq!(home.run("wb-observe overlay dialogues --here").ok().records().len(), 3);
    assert_eq!(home.run("wb-observe overlay dialogues --project-id ke").ok().field("role"), ["sketch"]);
    assert_eq!(home.run("wb-observe overlay --here -C ~/tmp").exits(1).error()["code"], "no-project");
}

#[test]
fn governance_goes_into_a_packet() {
    let home = with_overlay();
    home.run("wb-observe overlay --here | wb-packet add tide - && wb-packet freeze tide --task Go").ok();
    assert!(home.run("wb-packet render tide").ok().stdout.contains("push_owner"));
    edit(&home, ADAPTER, "display_name: Tidepool", "display_name: Tides");
    home.run("wb-packet check tide").ok();
    edit(&home, ADAPTER, "push_owner: lead", "push_owner: mira");
    home.run("wb-packet check tide").exits(1);
}

#[test]
fn a_local_rebind_beats_the_overlays_root() {
    let home = with_overlay();
    home.write("moved/CLAUDE.md", "Moved");
    let observed = Observed::process(Grade::Verified, "event:rebind/tidepool".parse().unwrap(), wb_store::now());
    let binding =
        json!({ "type": "project-root", "v": 1, "id": "tidepool", "root": home.path("moved"), "observed": observed });
    home.write(".local/state/wb/project-roots/tidepool.json", binding.to_string());
    let project = home.run("wb-observe overlay projects --here -C ~/moved").ok().record();
    assert_eq!((&project["folder"], &project["rebound"]), (&json!(home.path("moved")), &json!(true)));
    home.run("wb-observe overlay --here").exits(1);
}

#[test]
fn discovery_looks_only_where_it_is_told() {
    let home = Home::new();
    home.write("project/mine/overlay.yaml", "");
    assert_eq!(home.run("wb-observe overlay").exits(1).error()["code"], "no-overlay");
    for decoy in [".hidden/a", "node_modules/a", "too/deep/down", "."] {
        home.write(format!("{decoy}/overlay.yaml"), "");
    }
    let search = "WB_OVERLAY_SEARCH_ROOT=~ wb-observe overlay machine";
    assert_eq!(home.run(search).ok().record()["path"], json!(home.path("project/mine")));
    home.write("second/overlay.yaml", "");
    assert_eq!(home.run(search).exits(1).error()["code"], "ambiguous-overlay");
    assert_eq!(home.run(&format!("GOV_OVERLAY=~/tmp {search}")).ok().field("foundBy"), ["GOV_OVERLAY"]);
    assert_eq!(home.run("GOV_OVERLAY=~/gone wb-observe overlay").exits(2).error()["code"], "bad-overlay");

    let selection = json!({ "schemaVersion": 1, "root": home.path("second") });
    home.write(".local/state/wb/state/overlay-root-binding-v1.json", selection.to_string());
    assert_eq!(home.run(search).ok().field("foundBy"), ["desktop-selection"]);
    home.write_config("[observe]\noverlay = '~/second'");
    assert_eq!(home.run("wb-observe overlay machine").ok().field("foundBy"), ["config"]);
}

#[test]
fn damage_stays_with_its_file() {
    let home = with_overlay();
    let adapter = |name: &str, text: &str| home.write(format!("overlay/projects/instances/{name}.adapter.yaml"), text);
    let levels = (1..30).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    adapter("a-bomb", &format!("a0: &a0 [x]\n{}", levels.collect::<String>()));
    adapter("b-deep", &"[".repeat(100_000));
    adapter("c-new", "schema_version: 3\nproject_id: c");
    adapter("d-nameless", "status: NEW");
    adapter("e-number", "project_id: e\nproject_gates: {reviews: 2, force_push: no}");
    adapter("f-huge", &"#".repeat(5 << 20));
    adapter("z-twin", "project_id: tidepool\nproject_gates: {push_owner: mira}");
    home.run("cd ~/overlay; rm INBOX.md harness/manifest.yaml; mkfifo INBOX.md").ok();
    let run = home.run("wb-observe overlay").ok();
    assert_eq!(
        table(&run, "problem", &["kind"]).join(" "),
        "malformed malformed too-new missing-identity invalid-structure too-large duplicate conflict unreadable missing"
    );
    assert_eq!(table(&run, "overlay.project", &["project"]), ["e", "lantern", "tidepool"]);
    assert_eq!(table(&run, "overlay.gate", &["key", "text"])[0], "force_push no");
    assert!(home.run("wb-observe overlay --here").ok().stderr.contains("the gate `push_owner` is `mira` here"));
}

#[test]
fn no_break_spaces_read_like_plain_ones() {
    let home = with_overlay();
    let read = || {
        let inbox = home.run("wb-observe overlay inbox").ok();
        (inbox.field("done"), inbox.field("attention"), home.run("wb-observe overlay memory").ok().field("id"))
    };
    let before = read();
    for file in ["overlay/INBOX.md", "overlay/memory/MEMORY.md"] {
        home.write(file, home.read(file).replace(' ', "\u{a0}"));
    }
    assert!(!before.0.is_empty() && !before.2.is_empty());
    assert_eq!(read(), before);
}
