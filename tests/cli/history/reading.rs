use serde_json::json;
use wb_test_support::Home;

use super::Transcript;

fn conversation() -> Home {
    let home = Home::new();
    let log: String = (1..=30).map(|line| format!("line {line}\n")).collect();
    Transcript::new(&home, "5b1e0000")
        .user("Fix the <script>alert(1)</script> pump")
        .shell("make", &log)
        .reply("# Done\n```sh\nmake ```` test")
        .user("Thanks");
    Transcript::new(&home, "5b2f0000").user("Other");
    home
}

#[test]
fn a_session_is_shown_whole_or_in_part() {
    let home = conversation();
    let ids = |arguments: &str| {
        let all = home.run(&format!("wb-history {arguments}")).ok().field("id");
        all.iter().map(|id| id.strip_prefix("claude:5b1e0000#5b1e0000-").unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ids("show 5b1"), "0.0 1.0 2.0 3.0 4.0");
    assert_eq!(ids("show claude:5b1 --tail 2 --role user,tool"), "2.0 4.0");
    assert_eq!(ids("show '5b1#5b1e0000-1' --context 2"), "0.0 1.0 2.0 3.0");
    assert_eq!(ids("show '5b1#5b1e0000-3' --context 1 --kind text"), "0.0 3.0 4.0");
    assert_eq!(ids("search thanks | wb-history show --context 1"), "3.0 4.0");
    assert_eq!(home.run("wb-history show 5b").exits(2).error()["code"], "ambiguous-id");
    assert_eq!(home.run("wb-history show '5b1#none'").exits(2).error()["code"], "not-found");
    assert_eq!(home.run("wb-history search absent | wb-history show").exits(1).error()["code"], "no-input");
}

#[test]
fn tool_output_is_folded_unless_all_is_asked_for() {
    let home = conversation();
    insta::assert_snapshot!(home.run("wb-history show 5b1 --format text"), @r"
    $ wb-history show 5b1 --format text
    Fix the <script>alert(1)</script> pump
    claude:5b1e0000  ~/project · main
    $ cd ~/project && claude --resume 5b1e0000

    you  2020-03-10 09:00
      Fix the <script>alert(1)</script> pump

    → Bash
      command: make
    ← Bash
      line 1
      line 2
      line 3
      line 4
      line 5
      … 25 more lines (--full shows all)

    assistant  2020-03-10 09:03
      # Done
      ```sh
      make ```` test

    you  2020-03-10 09:04
      Thanks
    ");
    assert!(home.run("wb-history show 5b1 --format text --full").stdout.contains("line 30"));
}

#[test]
fn in_markdown_and_html_text_stays_text() {
    let home = conversation();
    insta::assert_snapshot!(home.run("wb-history show 5b1 --format md --kind text"), @r"
    $ wb-history show 5b1 --format md --kind text
    # Fix the \<script\>alert(1)\</script\> pump

    - Session: claude:5b1e0000
    - Folder: ~/project
    - Branch: main
    - Started: 2020-03-10 09:00

    ## you · 2020-03-10 09:00

    > Fix the <script>alert(1)</script> pump

    ## assistant · 2020-03-10 09:03

    > # Done
    > ```sh
    > make ```` test

    ## you · 2020-03-10 09:04

    > Thanks
    ");
    let page = home.run("wb-history show 5b1 --format html").ok().stdout;
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<script") && page.contains("line 30"));
}

#[test]
fn the_list_reads_as_a_table() {
    insta::assert_snapshot!(conversation().run("wb-history list -n 1 --format text"), @r"
    $ wb-history list -n 1 --format text
    claude:5b1e0000  2020-03-10  project  5 msgs  Fix the <script>alert(1)</script> pump
    … and 1 more; -n 0 shows them
    ");
}

#[test]
fn an_empty_list_is_a_no_only_under_a_filter() {
    let home = wb_test_support::Home::new();
    assert_eq!(home.run("wb-history list").ok().stdout, "");
    home.run("wb-history list --since 1d").exits(1);
}

#[test]
fn a_threads_log_leads_to_each_of_its_conversations_once() {
    let home = conversation();
    home.run("wb-thread new pump --goal Pump ").ok();
    for prompt in ["One", "Two"] {
        let payload = json!({ "hook_event_name": "UserPromptSubmit", "session_id": "5b2f0000", "prompt": prompt });
        home.run_with_input("WB_THREAD=pump wb-thread hook --harness claude", payload.to_string()).ok();
    }
    assert_eq!(home.run("wb-thread log pump | wb-history show").ok().field("text"), ["Other"]);
}
