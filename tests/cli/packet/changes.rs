//! Changes that must be noticed though no cited text was edited, and others that must raise no alarm.

use super::*;

#[test]
fn a_named_symlink_is_followed_wherever_it_is_cited() {
    for (operand, link, old, new) in [
        ("live.toml", "live.toml", "summer/tides.toml", "winter/tides.toml"),
        ("live.toml:1", "live.toml", "summer/tides.toml", "winter/tides.toml"),
        ("live/tides.toml", "live", "summer", "winter"),
        ("live", "live", "summer", "winter"),
        ("live/", "live", "summer", "winter"),
        ("./live/.", "live", "summer", "winter"),
        ("'live/*.toml'", "live", "summer", "winter"),
        ("'live/**/*'", "live", "summer", "winter"),
    ] {
        let home = project();
        home.write("project/summer/tides.toml", "high = 4\n");
        home.write("project/winter/tides.toml", "high = 6\n");
        home.run(&format!("ln -s {old} {link} && wb-packet freeze p {operand} --lock p.lock")).ok();
        home.run(&format!("wb-observe files {operand} > ../seen && wb-observe check ../seen")).ok();
        home.run("wb-packet freeze piped - < ../seen").ok();
        let checks_exit = |exit| {
            home.run("wb-packet check piped").exits(exit);
            home.run("wb-packet check p").exits(exit);
            home.run("wb-packet check p.lock").exits(exit);
        };
        home.run(&format!("ln -sfn {new} {link}")).ok();
        checks_exit(1);
        home.run("wb-observe check ../seen").exits(1);
        home.run("wb-packet refresh p p.lock").ok();
        assert!(render(&home, "p").contains("high = 6"));
        home.run(&format!("rm {link}")).ok();
        checks_exit(3);
    }
}

#[test]
fn a_file_with_two_names_gives_its_text_once() {
    let home = project();
    let packet = home.run("ln -s src/main.rs link && cp link twin && wb-packet freeze p src/main.rs link twin").ok();
    assert_eq!(of_items(&packet.record(), "reference"), ["null", "alias", "null"]);
    assert_eq!(render(&home, "p").matches("fn main").count(), 2);
    home.run("ln -sf src/auth.rs link && wb-packet check p").exits(1);
}

#[test]
fn a_symlink_that_is_pointed_out_of_the_project_is_not_read() {
    let home = project();
    home.write("private", "fn main() {}\n");
    home.run("ln -s src/main.rs link && wb-packet freeze p link && ln -sf ../private link").ok();
    home.run("wb-packet check p").exits(3);
    assert_eq!(home.run("wb-packet refresh p").exits(1).error()["code"], "outside-project");
}

#[test]
fn lock_files_in_a_folder_do_not_make_each_other_stale() {
    let home = project();
    home.write("project/notes/tides.md", "Twice a day\n");
    home.run("wb-packet freeze one notes --lock notes/one.lock && wb-packet freeze two notes --lock notes/two.pin")
        .ok();
    let check = "wb-packet check one two notes/one.lock notes/two.pin";
    home.run(check).ok();
    home.run("wb-packet diff one").ok();

    home.write("project/notes/yarn.lock", "It only mentions \"packet.lock\"\n");
    assert_eq!(home.run(check).exits(1).field("reasons/0/message"), ["a new file matches: notes/yarn.lock"; 4]);
    home.run(&format!("wb-packet refresh notes/one.lock notes/two.pin && {check}")).ok();
}

#[test]
fn refreshing_a_lock_file_leaves_no_alert_for_its_packet_and_touches_no_other() {
    let home = project();
    home.run("wb-packet freeze p src/main.rs --task Explain --lock p.lock && echo x >> src/main.rs").ok();
    assert_eq!(home.run("wb-attention list").field("kind"), ["packet-stale"]);
    assert!(home.run("wb-packet refresh p.lock").ok().stderr.contains("p@2"));
    assert_eq!(home.run("wb-attention status --format jsonl").field("text"), [""]);
    assert!(home.run("wb-attention list").records().is_empty());
    assert_eq!(home.run("wb-packet show p").field("task"), ["Explain"]);

    home.run("wb-packet freeze p src && echo y >> src/main.rs && wb-packet refresh p.lock").ok();
    assert_eq!(home.run("wb-packet check p").exits(1).field("title"), ["p@3"]);
}

#[test]
fn a_renamed_project_gets_no_all_clear() {
    let home = project();
    home.write("unrelated/README.md", "Hello\n");
    home.run("wb-packet freeze p src && mv ../project ../renamed").ok();
    let run_in = |folder: &str, line: &str| {
        let mut shell = home.command("bash");
        shell.current_dir(home.path(folder)).args(["-c", line]);
        home.finish(shell, b"")
    };
    assert!(run_in("unrelated", "wb-packet check --all").ok().records().is_empty());
    let check = run_in("renamed", "wb-packet check --all").exits(3).record();
    assert_eq!(check["title"], "p@1");
    assert_eq!(run_in("renamed", "wb-attention list --here").field("kind"), ["packet-invalid"]);
    assert!(run_in("unrelated", "wb-attention list --here").ok().records().is_empty());
    assert!(run_in("renamed", "wb-packet list").ok().stderr.contains("left behind"));
    let remedy = format!("wb-packet refresh {} -C .", check["subject"].as_str().unwrap());
    assert!(run_in("renamed", "wb-packet check p").exits(2).stderr.contains(&remedy));
    run_in("renamed", &remedy).ok();
    assert_eq!(run_in("renamed", "wb-packet check --all").ok().field("validity"), ["CURRENT"]);
}

#[test]
fn a_renamed_project_is_known_by_its_commits_too() {
    let home = project();
    home.git_init();
    home.run("git commit -q --allow-empty -m Start && wb-observe git | wb-packet freeze p -").ok();
    let renamed = home.run("mv ../project ../renamed && wb-packet check --all -C ~/renamed");
    assert_eq!(renamed.exits(3).field("title"), ["p@1"]);
}

#[test]
fn a_file_is_dropped_from_a_symlinked_folder_by_either_name() {
    for (folder, dropped) in [("link", "src/auth.rs"), ("link", "link/auth.rs"), ("src", "'link/a*'")] {
        let home = project();
        home.run(&format!("ln -s src link && wb-packet add p {folder} && wb-packet drop p {dropped}")).ok();
        let packet = home.run("wb-packet freeze p").ok().record();
        assert_eq!(of_items(&packet, "sourceRef"), [format!("file:{folder}/main.rs")]);
    }
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_called_gone_or_dropped_unasked() {
    let home = project();
    home.write("project/notes/tides.md", "Twice a day\n");
    home.run("git add -A && git commit -qm Notes && wb-packet freeze p . --lock p.lock").ok();
    home.run("git sparse-checkout set --sparse-index src").ok();
    for packet in ["p", "p.lock"] {
        let check = home.run(&format!("wb-packet check {packet}")).exits(3);
        assert!(check.stdout.contains("sparse checkout") && !check.stdout.contains("is gone"), "{check}");
        let refresh = home.run(&format!("wb-packet refresh {packet}")).exits(3);
        assert!(refresh.stderr.contains("notes/tides.md"), "{refresh}");
    }
    home.run("git sparse-checkout disable && wb-packet check p p.lock && git sparse-checkout set --cone src").ok();
    assert!(home.run("wb-packet refresh p.lock --prune").ok().stderr.contains("notes/tides.md"));
    home.run("wb-packet check p p.lock").ok();
}
