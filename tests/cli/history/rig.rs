//! With a real terminal, a real browser and DuckDB.

use wb_test_support::terminal::Terminal;
use wb_test_support::{Home, rig};

use super::{Transcript, captured};

#[test]
#[ignore = "rig"]
fn pick_searches_as_you_type_and_heads_a_pipeline() {
    let home = Home::new();
    Transcript::new(&home, "s1")
        .user("Sort the crates")
        .reply("Quince first.\nThe preview shows this.")
        .reply("Medlar 果园 next.");
    let terminal = Terminal::open(&home, 80, 20);
    terminal.enter("wb-history pick | jq -r '\"got \" + .id'; echo \"status $?\"");
    terminal.wait_for("type to search");
    terminal.type_text("qui");
    assert!(terminal.wait_for("── Sort the crates").contains("\nThe preview shows this."));
    terminal.tmux(&["resize-window", "-x", "200", "-y", "20"]);
    terminal.wait_for("│ The preview shows this.");
    terminal.press("Tab");
    terminal.press("C-u");
    terminal.type_text("果园");
    terminal.wait_for("Medlar");
    terminal.press("Tab");
    terminal.wait_for("2 marked");
    terminal.press("Enter");
    assert!(terminal.wait_for("status 0").contains("got claude:s1#s1-1.0\ngot claude:s1#s1-2.0\n"));

    terminal.enter("clear; wb-history pick medlars plum; echo \"ended $?\"");
    assert!(terminal.wait_for("no match for medlars, plum; the 1 closest").contains("missing: plum"));
    terminal.press("Enter");
    terminal.wait_for("ended 0");

    terminal.enter("clear; wb-history pick medlar; echo \"status $?\"");
    terminal.wait_for("1 hit");
    terminal.press("Escape");
    terminal.wait_for("status 1");
}

#[test]
#[ignore = "rig"]
fn a_long_session_is_paged() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("First").reply(&"middle\n".repeat(100)).reply("Last words");
    let terminal = Terminal::open(&home, 80, 20);
    terminal.enter("wb-history show s1; echo \"status $?\"");
    assert!(!terminal.wait_for("middle\n:").contains("Last words"));
    terminal.press("G");
    terminal.wait_for("Last words");
    terminal.press("q");
    terminal.wait_for("status 0");
}

#[test]
#[ignore = "rig"]
fn a_script_in_a_transcript_is_text_in_a_browser() {
    let home = Home::new();
    let attack =
        r#"</title></pre></details>"><script>document.body.append('r' + 'an')</script><img src=x onerror=alert(1)>"#;
    Transcript::new(&home, "s1").user(attack).shell(attack, attack).reply(&format!("```\n{attack}"));
    // Without the page's own policy, so that the escaping alone is on trial.
    home.run("wb-history show s1 --format html | grep -v Content-Security-Policy > page.html").ok();
    let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let dom = home.run(&format!("chromium --headless --disable-gpu {sandbox} --dump-dom page.html")).ok().stdout;
    assert!(dom.contains("&lt;script&gt;document.body") && !dom.contains("<script") && !dom.contains("<img"), "{dom}");
}

#[test]
#[ignore = "rig"]
fn duckdb_loads_an_export_as_it_is() {
    let home = captured();
    let count = home.run("wb-history export | tee messages.jsonl").ok().records().len();
    let query =
        "select count(*), count(distinct id), typeof(min(time)), min(observed.verification) from 'messages.jsonl'";
    let python = rig::installed("duckdb/bin/python");
    let run = home.run(&format!(
        "{} -c \"import duckdb, sys; print(*duckdb.sql(sys.argv[1]).fetchall()[0])\" \"{query}\"",
        python.display()
    ));
    assert_eq!(run.ok().stdout, format!("{count} {count} TIMESTAMP WITH TIME ZONE OBSERVED\n"));
}
