use serde_json::{Value, json};
use wb_test_support::{Home, repo_path};

use super::super::found;
use super::{MORNING, TOKEN, database, edits, outline, project, session, survives_in_the_archive, tokens};

fn fixture(home: &Home, name: &str) -> String {
    let text = fs_err::read_to_string(repo_path(&format!("fixtures/history/editors/{name}"))).unwrap();
    text.replace("/orchard", &project(home))
}

#[test]
fn what_the_real_cline_wrote_is_read() {
    let home = Home::new();
    home.write(".cline/data/sessions/17_a/17_a.json", fixture(&home, "cline.json"));
    home.write(".cline/data/sessions/17_a/17_a.messages.json", fixture(&home, "cline.messages.json"));
    home.write(".cline/data/settings/providers.json", TOKEN);
    assert_eq!(
        home.run("wb-history export --kind text").field("text"),
        ["Prune the aardvark tree", "I will read first.", "The walnut is pruned.", "Replaced the tree with a lychee."]
    );
    assert_eq!(found(&home, "gooseberry --kind tool-result"), ["gooseberry\n"]);
    // The model reported 100 tokens of input for each of eight responses, 40 of them cached.
    assert_eq!(tokens(&session(&home, "cline:17_a", "Prune the aardvark tree", "cline --id 17_a")), [480, 80, 320, 0]);
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    assert_eq!(edits(&home, "new.txt"), ["@@\n+sloe\n"]);
    let page = home.run("wb-history show 17_a --format html").stdout;
    assert!(page.contains("exit 0") && page.contains("exit 3"));
    survives_in_the_archive(&home, ".cline");
}

#[test]
fn what_the_real_kilo_wrote_is_read() {
    let home = Home::new();
    let credentials = format!("CREATE TABLE credential (value); INSERT INTO credential VALUES ('{TOKEN}');");
    drop(database(&home, ".local/share/kilo/kilo.db", &(fixture(&home, "kilo.sql") + &credentials)));
    let id = "ses_d340d4745ffezcYql6IzvUSiI1";
    let listed = session(&home, &format!("kilo:{id}"), "Orchard notes", &format!("kilo --session {id}"));
    assert_eq!(tokens(&listed), [300, 50, 200, 0]);
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    survives_in_the_archive(&home, ".local/share/kilo");
}

fn texts(role: &str, texts: &[&str]) -> Value {
    json!({ "role": role, "content": texts.iter().map(|text| json!({ "type": "text", "text": text })).collect::<Vec<_>>() })
}

fn request(counts: Value) -> Value {
    json!({ "ts": MORNING, "type": "say", "say": "api_req_started", "text": counts.to_string() })
}

#[test]
fn a_task_whose_tools_are_xml_has_calls_results_and_feedback() {
    let home = Home::new();
    let extension = ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev";
    let edit = |new: &str| {
        let diff = format!("------- SEARCH\nquince\n=======\n{new}\n+++++++ REPLACE");
        format!("<replace_in_file>\n<path>trees.txt</path>\n<diff>\n{diff}\n</diff>\n</replace_in_file>")
    };
    let heading = "[replace_in_file for 'trees.txt'] Result:";
    let messages = json!([
        texts("user", &["<task>\nPrune\n</task>", "<environment_details>\n</environment_details>"]),
        texts("assistant", &[&format!("<thinking>Damson</thinking>\nI will.\n\n{}", edit("fig"))]),
        texts("user", &[heading, "The user denied this operation.\n<feedback>\nNo figs\n</feedback>"]),
        texts("assistant", &[&edit("medlar")]),
        texts("user", &[heading, "The content was successfully saved.\n<task>in a file</task>"]),
        texts("assistant", &["<attempt_completion>\n<result>\nPruned.\n</result>\n</attempt_completion>"]),
    ]);
    home.write(format!("{extension}/tasks/17/api_conversation_history.json"), messages.to_string());
    let panel = json!([request(json!({ "tokensIn": 100, "tokensOut": 5, "cacheReads": 40 }))]);
    home.write(format!("{extension}/tasks/17/ui_messages.json"), panel.to_string());
    let list = json!([{ "id": "16" }, { "id": "17", "cwdOnTaskInitialization": project(&home) }]);
    home.write(format!("{extension}/state/taskHistory.json"), list.to_string());
    assert_eq!(
        outline(&home),
        [
            "user text: Prune",
            "user injected: <environment_details>",
            "assistant thinking: Damson",
            "assistant text: I will.",
            "assistant tool-call: replace_in_file",
            "tool tool-result: The user denied this operation.",
            "user text: No figs",
            "assistant tool-call: replace_in_file",
            "tool tool-result: The content was successfully saved.",
            "assistant text: Pruned."
        ]
    );
    assert_eq!(tokens(&session(&home, "cline:17", "Prune", "code .")), [100, 5, 40, 0]);
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    assert_eq!(found(&home, "pruned --since 2026-03-10 --until 2026-03-10"), ["Pruned."]);
    survives_in_the_archive(&home, ".config/Cursor");
}

#[test]
fn roo_and_the_older_kilo_have_native_calls_and_count_cached_input_once() {
    for (harness, extension) in [("roo", "rooveterinaryinc.roo-cline"), ("kilo", "kilocode.kilo-code")] {
        let home = Home::new();
        let task = format!(".config/Code/User/globalStorage/{extension}/tasks/t1");
        let diff = "<<<<<<< SEARCH\n:start_line:1\n-------\nquince\n=======\nmedlar\n>>>>>>> REPLACE";
        let call = json!({ "type": "tool_use", "id": "c", "name": "apply_diff", "input": { "path": "trees.txt", "diff": diff } });
        let messages = json!([
            texts("user", &["<user_message>\nPrune\n</user_message>", "<environment_details>\n<model>gpt-5</model>"]),
            { "role": "assistant", "content": [call] },
            { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c", "content": "{\"operation\":\"modified\"}" }] },
            { "role": "user", "content": "So far, pruning.", "isSummary": true },
        ]);
        home.write(format!("{task}/api_conversation_history.json"), messages.to_string());
        let panel =
            json!([request(json!({ "apiProtocol": "openai", "tokensIn": 100, "tokensOut": 5, "cacheReads": 40 }))]);
        home.write(format!("{task}/ui_messages.json"), panel.to_string());
        home.write(format!("{task}/history_item.json"), json!({ "workspace": project(&home) }).to_string());
        assert_eq!(tokens(&session(&home, &format!("{harness}:t1"), "Prune", "code .")), [60, 5, 40, 0]);
        assert!(home.run("wb-history usage --by model").stdout.contains("gpt-5"));
        assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
        assert_eq!(outline(&home).last().unwrap(), "system injected: So far, pruning.");
    }
}
