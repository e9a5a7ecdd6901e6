//! Reading Histories: our own, and other programs'.

use serde_json::json;
use wb_test_support::Home;

use super::{REPORT, workflow_of};

const SKYSIGHT: &str = ".codex/memories/extensions/skysight/resources/2026-03-10T09-00-00-abcd-10min-memory-summary.md";
const MEMMY: &str = ".memmy/computer-history/histories/expenses.md";

fn write_foreign(home: &Home) {
    let front = "title: Budget: first draft\ndescription: Worked on the report\napplications: [com.apple.Numbers]";
    home.write(SKYSIGHT, format!("---\n{front}\n---\n\n## Memory summary\n\nThe user compared travel costs.\n"));
    home.write(
        MEMMY,
        "---\ntitle: \"提交报销\"\nstatus: completed\n---\n\n## Activity timeline\n\n- 点击了导出月度报表\n",
    );
}

#[test]
fn a_long_history_is_split_into_time_windows() {
    let click = |time: &str, title: &str| {
        let details = json!({ "accessibility": { "role": "AXButton", "title": title } });
        json!({ "timestamp": time, "eventType": "mouse_click", "application": { "name": "Mail" }, "details": details })
    };
    let lines = [
        json!({ "recordType": "human_history_metadata", "schemaVersion": 1, "title": "Night shift" }),
        click("2026-03-10T23:41:00Z", "First"),
        click("2026-03-10T23:49:59Z", "Second"),
        click("2026-03-11T00:10:00Z", "Third"),
    ];
    let file = lines.map(|line| line.to_string()).join("\n");
    let history = Home::new().run_with_input("wb-record import - | wb-record show - --format text", file).ok().stdout;
    insta::assert_snapshot!(history[history.find("## 2026").unwrap()..], @r"
    ## 2026-03-10 23:40 to 23:50 UTC

    - 23:41:00 Now in Mail
    - 23:41:00 Click the button “First”
    - 23:49:59 Click the button “Second”

    ## 2026-03-11 00:10 to 00:20 UTC

    - 00:10:00 Click the button “Third”
    ");
}

#[test]
fn other_programs_histories_are_listed_and_searched_and_left_alone() {
    let home = Home::new();
    write_foreign(&home);
    let files = || (home.files_under(".codex"), home.files_under(".memmy"));
    let before = files();
    let list = home.run("wb-record list").ok();
    assert_eq!(list.field("title"), ["提交报销", "Budget: first draft"]);
    assert_eq!(list.field("origin"), ["memmy", "skysight"]);
    assert!(list.field("startedAt")[1].starts_with("2026-03-10T09:00:00"));
    assert_eq!(home.run("wb-record list -n 1").ok().field("origin"), ["memmy"]);
    home.run("wb-record list --since 2999-01-01").exits(1);
    assert_eq!(home.run("wb-record search travel costs").ok().field("text"), ["The user compared travel costs."]);
    assert_eq!(home.run("wb-record search comparing cost").ok().field("text"), ["The user compared travel costs."]);
    assert_eq!(home.run("wb-record search 导出报表").ok().field("id"), ["memmy:expenses"]);
    home.run("wb-record search travel 报表").exits(1);
    assert_eq!(home.run("wb-record workflow memmy:exp").exits(1).error()["code"], "no-steps");
    assert_eq!(home.run("CODEX_HOME=~/elsewhere wb-record list").ok().field("origin"), ["memmy"]);

    // A summary that matches better has no steps, so the recording is taken.
    let id = workflow_of(&home, &REPORT.replace("Report", "Figures"))["recording"].take();
    assert_eq!(home.run("wb-record search report | wb-record workflow -").ok().record()["recording"], id);
    home.run("wb-record gc --older-than 0").ok();
    assert_eq!(files(), before);
}

#[test]
fn every_record_with_text_goes_into_a_packet() {
    let home = Home::new();
    let id = workflow_of(&home, REPORT)["recording"].take();
    write_foreign(&home);
    for (name, source, text) in [
        ("history", "wb-record search save".to_owned(), "## Steps"),
        ("workflow", "cat workflow.json".to_owned(), "## Gates"),
        ("candidate", format!("wb-record show {id} --candidate"), "3. Click the button “Save”"),
        ("events", format!("wb-record show {id} --events"), "Type {{month}}"),
        ("gates", "wb-record replay workflow.json --dry-run --allow save".to_owned(), "Type {{month}}"),
        ("summary", "wb-record search travel".to_owned(), "## Memory summary"),
    ] {
        home.run(&format!("{source} | wb-packet freeze {name} - --task Repeat")).ok();
        let rendered = home.run(&format!("wb-packet render {name}")).ok();
        assert!(rendered.stdout.contains(text), "{rendered}");
        assert_eq!(home.run(&format!("wb-packet check {name}")).ok().field("validity"), ["CURRENT"]);
    }
    home.write(SKYSIGHT, "Rewritten");
    assert_eq!(home.run("wb-packet check summary").exits(1).field("validity"), ["STALE"]);
}
