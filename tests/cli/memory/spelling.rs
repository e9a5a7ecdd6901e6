use serde_json::json;
use wb_core::Fingerprint;
use wb_test_support::Home;

fn note(home: &Home, statement: &str) -> String {
    home.run(&format!("wb-memory note -- '{statement}'")).ok().field("id").remove(0)
}

#[test]
fn case_counts_in_code_and_not_in_prose() {
    let home = Home::new();
    for (one, other) in [
        ("Run ls -r here", "Run ls -R here"),
        ("Call userId first", "Call userID first"),
        ("Edit docs/readme.md", "Edit docs/README.md"),
        ("Press q to leave", "Press Q to leave"),
        ("Run `make all` first", "Run `make ALL` first"),
        ("用-d删除", "用-D删除"),
    ] {
        assert_ne!(note(&home, one), note(&home, other));
        assert_eq!(home.run(&format!("wb-memory show {}", note(&home, other))).ok().field("statement"), [other]);
    }
    let first = note(&home, "Deploy on Fridays.");
    let again = home.run("wb-memory note 'deploy ON  fridays.'").ok();
    assert_eq!(again.field("id"), [first]);
    assert!(again.stderr.contains("Deploy on Fridays."), "{again}");
}

#[test]
fn a_fact_of_the_first_release_keeps_its_id() {
    let home = Home::new();
    let old = Fingerprint::of_bytes(b"sort with -r").short().to_string();
    let stored = json!({"type": "memory.note", "v": 1, "id": "0123456789ab", "kind": "fact", "statement": "Sort with -R",
        "fact": old, "time": "2026-03-01T09:00:00Z", "supersedes": [], "conflicts": [], "evidence": []});
    home.write(".local/state/wb/memory/notes/0123456789ab.json", stored.to_string());
    let lower = note(&home, "Sort with -r");
    assert_ne!(lower, old);
    assert_eq!([note(&home, "Sort with -R"), note(&home, "Sort with -r")], [old, lower]);
}

#[test]
fn a_marker_corrects_the_spelling_that_it_quotes() {
    let home = Home::new();
    let typed = ["[memory fact] Use -x", "[memory fact] Use -X", "[memory correction supersedes=\"Use -X\"] Use -y"];
    let line = |(number, text)| {
        let time = format!("2026-03-01T09:00:0{number}Z");
        let message = json!({"role": "user", "content": text});
        json!({"type": "user", "uuid": time, "sessionId": "s", "timestamp": time, "message": message}).to_string()
            + "\n"
    };
    home.write(".claude/projects/p/s.jsonl", typed.into_iter().enumerate().map(line).collect::<String>());
    assert_eq!(home.run("wb-memory search").ok().field("statement"), ["Use -y", "Use -x"]);
}
