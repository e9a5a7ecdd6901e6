//! Secrets, paths that leave the project, and size.

use super::*;

fn token() -> String {
    format!("ghp_{}", "aB3".repeat(12))
}

fn state_holds(home: &Home, text: &str) -> bool {
    home.files_under(".local").into_values().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[test]
fn a_secret_stops_the_freeze_with_its_place_and_never_its_value() {
    let (home, token) = (project(), token());
    home.write("project/.env", format!("A=1\nB=2\nTOKEN={token}\n"));
    for (operands, place) in [
        (".env:2-3".to_owned(), "GitHub token at .env:3"),
        (format!("--task 'use {token}'"), "GitHub token in the task"),
        (format!("--stdin-text {token}"), "GitHub token in the name of"),
    ] {
        let run = home.run_with_input(&format!("wb-packet freeze p {operands}"), "text").exits(1);
        assert!(run.stderr.contains(place) && !run.stderr.contains(&token), "{run}");
    }
    home.run("wb-packet freeze p .env --ref").ok();
    assert!(!state_holds(&home, &token));
}

#[test]
fn a_redacted_packet_holds_no_secret_and_is_still_checked() {
    let (home, token) = (project(), token());
    home.write("project/.env", format!("TOKEN={token}\n"));
    let run = home.run(&format!("wb-packet freeze p .env --text 'a {token}' --task {token} --redact")).ok();
    assert_eq!(render(&home, "p").matches("[REDACTED GitHub token]").count(), 3);
    assert_eq!(home.run("wb-packet check p >&2 && wb-packet refresh p").ok().field("id"), run.field("id"));
    home.run(&format!("cp {} copy && wb-packet check copy", run.record()["path"])).ok();
    let diff = home.run("echo B=2 >> .env && wb-packet diff p").exits(1);
    assert!(diff.stdout.contains("+B=2") && !diff.stdout.contains(&token) && !state_holds(&home, &token));
}

#[test]
fn only_a_person_lets_a_secret_through_and_only_once() {
    let (home, token) = (project(), token());
    home.write("project/.env", &token);
    assert_eq!(
        home.run("WB_RUN=r wb-packet freeze p .env --allow-secrets").exits(1).error()["code"],
        "agent-may-not-grant"
    );
    home.run("wb-packet freeze p .env --allow-secrets").ok();
    assert!(render(&home, "p").contains(&token));
    assert_eq!(home.run("wb-packet refresh p").exits(1).error()["code"], "secret-found");
}

#[test]
fn a_path_leaves_the_project_only_if_this_user_says_so() {
    let home = project();
    home.write("private/key", "mine\n");
    home.run("ln -s ../private link").ok();
    for line in ["freeze p ../private/key", "freeze p link/key", "add p link", "freeze p --files-from - <<< link/key"] {
        assert_eq!(home.run(&format!("wb-packet {line}")).exits(1).error()["code"], "outside-project", "{line}");
    }
    let made_up = record_of("file", "file:../private/key", "mine\n", "m");
    home.run_with_input("wb-packet freeze p -", made_up.to_string()).exits(1);

    let packet = home.run("wb-packet freeze p link/key --outside").ok().record();
    home.run("wb-packet check p && wb-packet refresh p").ok();
    home.run(&format!("cp {} copy && wb-packet check copy", packet["path"])).exits(3);
    home.run("wb-packet refresh copy").exits(1);
    home.run("wb-packet check copy --outside").ok();

    home.run("wb-packet freeze q src/main.rs && ln -sf ../../private/key src/main.rs").ok();
    assert!(!home.run("wb-packet diff q").exits(3).stdout.contains("mine"));
}

#[test]
fn over_five_megabytes_is_refused_unless_the_limit_is_raised() {
    let home = project();
    home.write("project/big.txt", "antidisestablishmentarianism\n".repeat(180_000));
    assert_eq!(home.run("wb-packet freeze p big.txt").exits(1).error()["code"], "too-large");
    home.run("wb-packet freeze p src --max-bytes 100").exits(1);
    home.run("wb-packet freeze p big.txt --max-bytes 6M && wb-packet check p").ok();
}

#[test]
fn a_diff_of_the_middle_of_a_key_is_refused_or_masked() {
    for (kind, exit) in [("PRIVATE KEY", 1), ("CERTIFICATE", 0)] {
        let home = project();
        let lines: String = (10..40).map(|number| format!("k9Xb{number}Qm").repeat(8) + "\n").collect();
        let pem = format!("-----BEGIN {kind}-----\n{lines}-----END {kind}-----\n");
        home.write("project/k.pem", &pem);
        home.run("git add -A && git commit -qm Key").ok();
        home.write("project/k.pem", pem.replace("b17Q", "b71Q").replace("b30Q", "b03Q"));
        for freeze in [
            "wb-observe git --diff | wb-packet freeze p -",
            "git diff | wb-packet freeze p --stdin-text diff",
            "git diff -U0 | wb-packet freeze p --stdin-text diff",
        ] {
            assert!(home.run(freeze).exits(exit).stderr.contains("key at"));
            home.run(&format!("{freeze} --redact")).ok();
            assert!(!render(&home, "p").contains("k9Xb"), "{freeze}");
        }
    }
}

#[test]
fn a_cited_value_is_known_by_the_name_on_the_line_above() {
    let home = project();
    home.write("project/pod.yaml", "- name: FISH\n  value: swordfish\n- name: DB_PASSWORD\n  value: swordfish\n");
    home.run("wb-packet freeze fish pod.yaml:2 --redact && wb-packet freeze password pod.yaml:4 --redact").ok();
    assert!(render(&home, "fish").contains("swordfish") && !render(&home, "password").contains("swordfish"));
}
