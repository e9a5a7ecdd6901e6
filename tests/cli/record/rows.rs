//! A table is checked whole before its first row is done. Its rows are done in `rig::weekly`.

use wb_test_support::Home;

use super::{REPORT, workflow_of};

#[test]
fn a_table_that_cannot_be_done_whole_is_refused_with_its_cause() {
    let home = Home::new();
    let year = r#"{"type":"change","selectors":[["aria/Year"]],"value":"2026"},{"type":"change""#;
    workflow_of(&home, &REPORT.replace(r#"{"type":"change""#, year));
    for (table, cause) in [
        (&b"May,2027\nJune,2027\n"[..], "no column is headed by a variable's name"),
        (b"month\nMay\n", "line 2: no value was given for year"),
        (b"month,year\nMay,2027\nJune,20,27\n", "line 3 has a cell with no heading"),
        (b"{\"month\":\"May\",\"year\":2027}\n{\"month\":\"June\"}\n", "line 2: no value was given for year"),
        (b"month,year\nM\xe4rz,2027\n", "UTF-8"),
    ] {
        home.write("project/rows", table);
        let run = home.run("wb-record replay workflow.json --each rows --allow save --headless").exits(2);
        assert!(run.stderr.contains(cause) && run.stdout.is_empty(), "{run}");
    }
    assert!(!home.state().join("record/ledgers").exists());
}
