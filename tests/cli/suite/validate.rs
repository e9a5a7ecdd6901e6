//! `wb schema` and `wb validate`.

use wb_test_support::{Home, repo_path};

#[test]
fn every_listed_type_has_its_schema() {
    let home = Home::new();
    assert!(home.run("wb schema").ok().field("id").contains(&"history.message".to_owned()));
    let committed = fs_err::read_to_string(repo_path("schemas/receipt.json")).unwrap();
    assert_eq!(home.run("wb schema receipt --format text").ok().stdout, committed);
    assert_eq!(home.run("wb schema nothing").exits(2).error()["hint"], "`wb schema` lists them");
}

#[test]
fn our_own_records_and_plain_text_are_valid() {
    let home = Home::new();
    assert_eq!(home.run("wb schema | wb validate").ok().stdout, "");
    home.write("project/saved.json", "\u{feff}[{\r\n \"text\": \"a\"\r\n}, {\"type\": \"issue\", \"text\": \"b\"}]");
    assert_eq!(home.run("wb validate saved.json --format text").ok().stdout, "2 records, all valid.\n");
    assert_eq!(home.run("wb validate -").exits(1).error()["code"], "no-input");
}

#[test]
fn each_fault_is_named_by_line_and_field_and_never_by_value() {
    let home = Home::new();
    let lines = r#"{"text":"fine"}
{"type":"error","v":1,"code":["hunter2"],"hint":null}
{"text":"cut short

{"type":"error","v":2}
{
  "title": 7
}
{"type":"unheard-of"}
{"type":"schema","v":1,"id":"a","version":1,"description":"","observed":{"source":"heuristic","sourceRef":"x:y","observedAt":"noon","verification":"VERIFIED"}}
"#;
    insta::assert_snapshot!(home.run_with_input("wb validate - --format text", lines), @r#"
    $ wb validate - --format text
    line 2: message: it is missing
    line 2: code: it is not of type "string"
    line 3: it is not JSON
    line 5: v: error has version 2, and this wb reads up to version 1
    line 6: text: it is missing
    line 6: title: it is not a string
    line 9: type: wb does not know this type and the record has no `text`, so every tool passes over it
    line 10: observed.observedAt: it is not a "date-time"
    line 10: observed.verification: it is not one of "INFERRED" or "UNKNOWN"
    [exit 1]
    "#);
    assert_eq!(home.run_with_input("wb validate", lines).exits(1).field("line")[..3], ["2", "2", "3"]);
}
