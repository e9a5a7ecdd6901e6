use wb_test_support::Home;

fn project() -> Home {
    let home = Home::new();
    for name in ["a", "b", "c"] {
        home.write(format!("project/{name}"), format!("text of {name}\n"));
    }
    home
}

#[test]
fn there_is_one_check_a_record_and_the_worst_decides() {
    let home = project();
    home.run("wb-observe files > ~/seen && cd / && wb-observe check < ~/seen").ok();
    home.run("echo more >> b; wb-observe check ~/seen").exits(1);
    let run = home.run("rm c; wb-observe check - < ~/seen").exits(3);
    assert_eq!(run.field("subject"), ["file:a", "file:b", "file:c"]);
    assert_eq!(run.field("validity"), ["CURRENT", "STALE", "INVALID"]);
    insta::assert_snapshot!(home.run("wb-observe check ~/seen --format text"), @r"
    $ wb-observe check ~/seen --format text
    STALE    b  it has changed
    INVALID  c  it is gone
    1 current, 1 stale, 1 invalid
    [exit 3]
    ");
}

#[test]
fn another_tree_is_chosen_with_c() {
    let home = project();
    home.run("wb-observe files > ~/seen && cp -r . ../copy && rm a").ok();
    home.run("wb-observe check ~/seen -C ../copy").ok();
}

#[test]
fn edited_and_foreign_text_stands_alone_and_says_so() {
    let home = project();
    let edited = home.run("wb-observe files a | sed 's/text of/[hidden]/'; echo more >> a").ok().stdout;
    let run = home.run_with_input("wb-observe check -", edited + r#"{"text":"hello"} {"other":1}"#).ok();
    assert_eq!(run.field("subject"), ["file:a", "line:2"]);
    assert_eq!(run.field("observed/verification"), ["UNKNOWN", "UNKNOWN"]);
    let messages = run.field("reasons/0/message");
    assert!(messages[0].contains("edited") && messages[0].contains("it has changed"), "{run}");
    assert!(messages[1].contains("unchecked"), "{run}");
}

#[test]
fn what_cannot_be_checked_is_invalid() {
    let home = project();
    for change in ["s/\"file:a\"/\"ftp:a\"/g", "s/,\"fingerprint\":\"[^\"]*\"//", "s/\"file:a\"/\"git:tag\"/g"] {
        home.run(&format!("wb-observe files a | sed '{change}' | wb-observe check -")).exits(3);
    }
}

#[test]
fn bad_input_stops_before_any_output() {
    let home = project();
    assert_eq!(home.run("wb-observe check -").exits(1).error()["code"], "no-input");
    let run = home.run("{ wb-observe files a; echo '{oops'; } | wb-observe check -").exits(2);
    assert!(run.stdout.is_empty() && run.stderr.contains("line 2"), "{run}");
    home.run("wb-observe files > ~/seen; wb-observe check ~/seen -").exits(1);
}

#[test]
fn a_packet_is_checked_by_its_sources() {
    let home = project();
    let packet = home.run("wb-packet freeze notes a b --task Read").ok();
    let check = |status| home.run_with_input("cd /; wb-observe check -", &packet.stdout).exits(status);
    assert_eq!(check(0).field("subject"), packet.field("id"));
    home.write("project/b", "other");
    assert_eq!(check(1).field("reasons/0/sourceRef"), ["file:b"]);
    fs_err::remove_file(&packet.field("path")[0]).unwrap();
    assert_eq!(check(3).field("validity"), ["INVALID"]);
}
