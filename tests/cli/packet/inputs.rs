//! Other programs' output, and files as people save them.

use super::*;

#[test]
fn other_programs_text_stands_alone_and_is_shown_as_unchecked() {
    let home = project();
    home.run("echo 'The bug' | wb-packet add p --stdin-text 'Issue 12'").ok();
    let records = "\u{feff}[\r\n {\"title\": \"Log\", \"text\": \"a\\r\\nb\"},\r\n {\"other\": 1}\r\n]";
    let packet = home.run_with_input("wb-packet freeze p -", records).ok().record();
    assert_eq!(of_items(&packet, "title"), ["Issue 12", "Log"]);
    assert_eq!(of_items(&packet, "verification"), ["UNKNOWN"; 2]);
    assert_eq!(render(&home, "p").matches("(unchecked)").count(), 2);
}

#[test]
fn a_failed_stage_stops_the_pipeline_and_writes_nothing() {
    let home = project();
    for flags in ["-", "--stdin-text Title", "--files-from -"] {
        assert_eq!(home.run(&format!("wb-packet freeze p src {flags}")).exits(1).error()["code"], "no-input");
        home.run(&format!("wb-packet add p src {flags}")).exits(1);
    }
    assert!(
        home.run_with_input("wb-packet freeze p -", "{\"text\":\"a\"}\nnot json\n").exits(2).stderr.contains("line 2")
    );
    home.run("wb-packet freeze p - --files-from -").exits(2);
    assert_eq!(home.run("wb-packet freeze src/auth.rs").exits(2).error()["code"], "usage");
    assert!(home.files_under(".local/state").is_empty());
}

#[test]
fn file_lists_come_from_grep_and_git() {
    let home = project();
    let titles = |line: &str| of_items(&home.run(line).ok().record(), "title");
    assert_eq!(titles("grep -rl main src | wb-packet freeze p --files-from -"), ["src/main.rs"]);
    assert_eq!(titles("grep -rn 'line 1' src | wb-packet freeze p --files-from -"), ["src/auth.rs"]);
    let near = titles("grep -rn 'line 2' src | wb-packet freeze p --files-from - --context 1");
    assert_eq!(near, ["src/auth.rs:1-3", "src/auth.rs:19-20"]);

    home.run("echo x > src/潮.rs && rm src/main.rs && git add -A").ok();
    for flag in ["", "-z"] {
        let run =
            home.run(&format!("cd src && git diff --name-only {flag} HEAD | wb-packet freeze p --files-from -")).ok();
        assert_eq!(of_items(&run.record(), "title"), ["src/潮.rs"]);
        assert!(run.stderr.contains("passed over src/main.rs"), "{run}");
    }
}

#[test]
fn text_is_read_rightly_or_refused_by_name_and_binaries_become_references() {
    let home = project();
    home.write(
        "project/d/wide.txt",
        "\u{feff}潮 tide\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    home.write("project/d/gbk.txt", b"\xb3\xb1\xcf\xab\n");
    home.write("project/d/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    home.run("mkfifo d/pipe").ok();
    let refused = home.run("wb-packet freeze p d/gbk.txt").exits(2);
    assert!(refused.stderr.contains("d/gbk.txt") && refused.stderr.contains("GBK"), "{refused}");
    home.run("wb-packet freeze p d/pipe").exits(2);
    home.run("wb-packet check d/pipe").exits(2);

    let run = home.run("wb-packet freeze p d").ok();
    assert_eq!(of_items(&run.record(), "reference"), ["encoding", "binary", "null"]);
    assert!(run.stderr.contains("d/gbk.txt is only a reference") && run.stderr.contains("d/pipe"), "{run}");
    assert!(render(&home, "p").contains("```\n潮 tide\n```"));
    home.run("echo >> d/logo.png && wb-packet check p").exits(1);
    home.run("rm d/wide.txt && mkfifo d/wide.txt && wb-packet check p").exits(3);
}

#[test]
#[cfg(target_os = "linux")]
fn roots_and_names_need_not_be_utf8() {
    let home = Home::new();
    let enter = r"mkdir -p $'caf\xe9' && cd $'caf\xe9'";
    let run = home.run(&format!(r"{enter} && echo one > $'a\xff #1' && wb-packet freeze 潮 $'a\xff #1'")).ok();
    assert_eq!(run.field("items/0/sourceRef"), ["file:a%FF %231"]);
    home.run(&format!("{enter} && wb-packet check 潮 && wb-packet refresh 潮")).ok();
}

#[test]
fn a_record_is_resolved_in_the_tree_where_it_was_made() {
    let home = project();
    home.write("other/notes.md", "from elsewhere\n");
    let piped = |whole: &str| {
        let mut record = record_of("file", "file:notes.md", whole, "from");
        record["root"] = json!(home.path("other"));
        home.run_with_input("wb-packet freeze p -", record.to_string())
    };
    assert_eq!(piped("a guess at the text").exits(1).error()["code"], "outside-project");
    piped("from elsewhere\n").ok();
    assert!(render(&home, "p").contains("from elsewhere"));
    home.run("wb-packet check p").ok();
    home.run("echo x >> ../other/notes.md && wb-packet check p").exits(1);
}
