use super::*;
use crate::model::Node;

fn after_typing(values: &[&str]) -> Redactor {
    let mut redactor = Redactor::default();
    redactor.observe(&Scene { nodes: vec![Node::new("button", "Add 2 more")], ..Scene::default() });
    for value in values {
        redactor.learn(Some("note"), value, FieldKind::Text);
    }
    redactor
}

#[test]
fn typed_text_is_replaced_however_the_app_spells_it() {
    let redactor = after_typing(&["Call Dr", "Call Dr. Okonkwo!"]);
    assert_eq!(redactor.text("Delete CALL DR.  OKONKWO!").as_str(), "Delete {{note}}");
    assert_eq!(redactor.text("Call Dr. Okon…").as_str(), "{{~note}}…");
    assert_eq!(redactor.url("http://a.test/n/call-dr-okonkwo?x").as_str(), "http://a.test/n/{{~note}}");
}

#[test]
fn a_name_a_number_and_a_date_are_known_in_their_other_spellings() {
    for (typed, shown) in [
        ("Zoë Müller", "zoe-muller"),
        ("Zoë Müller", "zoe_mueller"),
        ("Søren Weiß", "soren-weiss"),
        ("Søren Weiß", "sren-wei"),
        ("Иван Петров", "ivan-petrov"),
        ("Marguerite Okafor", "OKAFOR, Marguerite"),
        ("Ines Okafor", "Okafor"),
        ("Zoë Müller", "Zo%C3%AB%20M%C3%BCller"),
        ("The art of war", "art-war"),
        ("ines.okafor@example.com", "Ines Okafor"),
        ("Eggs\nOat milk\nTea", "Oat milk"),
        ("Bake the loaves at **five** sharp", "five"),
        ("1250.5", "1.250,50"),
        ("1250.5", "1,251"),
        ("7", "7.00"),
        ("2026-03-05", "Thursday, March 5th, 2026"),
        ("2026-03-05", "05/03/26"),
        ("5.3.2026", "Mar 5"),
        ("14:30", "2:30 p.m."),
    ] {
        let redacted = after_typing(&[typed]).text(&format!("» {shown} «"));
        assert_eq!(letters(&redacted.fixed_text()), "", "{typed}: {redacted}");
    }
}

#[test]
fn what_was_there_before_is_not_taken_for_typed_text() {
    let mut redactor = Redactor::default();
    let place = Place { url: "http://a.test/admin/login".to_owned(), ..Place::default() };
    redactor.observe(&Scene { place, nodes: vec![Node::new("link", "Site administration")], ..Scene::default() });
    redactor.learn(Some("user"), "admin", FieldKind::Text);
    assert_eq!(redactor.text("Site administration").as_str(), "Site administration");
    assert_eq!(redactor.url("http://a.test/admin/users/admin").as_str(), "http://a.test/admin/users/{{user}}");
}

#[test]
fn text_that_was_typed_and_deleted_stays_hidden() {
    assert_eq!(after_typing(&["wrong window", "", "hello"]).text("Draft: wrong window").as_str(), "Draft: {{~note}}");
}

#[test]
fn a_short_value_leaves_older_labels_alone() {
    let redactor = after_typing(&["2"]);
    assert_eq!(redactor.text("Add 2 more").as_str(), "Add 2 more");
    assert_eq!(redactor.text("2 of 25").as_str(), "{{note}} of 25");
}

#[test]
fn secrets_that_nobody_typed_go_too() {
    let redactor = Redactor::default();
    assert_eq!(redactor.text("Visa 4242-4242-4242-4242").as_str(), "Visa {{*}}");
    let title = redactor.text("https://me:pw@a.test/reset?token=abc");
    assert!(!title.as_str().contains("pw") && !title.as_str().contains("abc"), "{title}");
}

#[test]
fn a_sites_data_is_tainted_in_any_encoding() {
    let redactor = after_typing(&["买牛奶 for Imogen"]);
    let tainted = [
        "q=%E4%B9%B0%E7%89%9B%E5%A5%B6",
        r#"{"note":"\u4e70\u725b\u5976"}"#,
        "eyJhbGciOiJub25lIn0.eyJzdWIiOiJmb3IgSW1vZ2VuIn0.c2ln",
        "v1_Zm9yJTIwSW1vZ2Vu",
        "666f7220496d6f67656e",
    ];
    assert_eq!(tainted.map(|data| redactor.holds_typed_text(data, false)), [true; 5]);
    assert!(!redactor.holds_typed_text(tainted[2], true));
    assert!(!redactor.holds_typed_text("eyJhbGciOiJub25lIn0.eyJzdWIiOiI0MiJ9.c2ln", false));
}

proptest::proptest! {
    #[test]
    fn a_value_never_survives(before in "\\PC{0,12}", value in "[b-dİßé中文 ]{0,6}[b-d中]{4}", after in "\\PC{0,12}") {
        let text = format!("{before}{value}{after}");
        let redacted = after_typing(&[&value]).text(&text);
        assert!(!redacted.fixed_text().contains(value.trim()), "{redacted}");
    }
}
