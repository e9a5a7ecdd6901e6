//! `--key`: sending that is safe to repeat.

use wb_test_support::stand_in;

use super::{ends, home_with, start, wait};

#[test]
fn many_senders_at_once_send_once() {
    let home = home_with("accept; finish Fine.");
    let crowd = home.run("for n in 1 2 3 4 5 6 7 8; do wb-dispatch send --text Go --key k & done; wait");
    let ids = crowd.field("id");
    assert_eq!(ids, vec![ids[0].clone(); 8]);
    wait(&home, &ids[0]).ok();

    home.run("rm -r ~/.local/state/wb/activity").ok();
    assert_eq!(start(&home, "--text Go --key k --retry-failed"), ids[0]);
    assert_eq!(home.run("wb-dispatch send --text Other --key k").exits(2).error()["code"], "key-conflict");
    assert_eq!(start(&home, "--text Other --key k --any-content"), ids[0]);
    home.run("wb-dispatch send --text Other --key k --any-content --verify true").exits(2);
    assert_eq!(stand_in::prompts(&home), ["Go"]);

    home.run("mkdir ~/elsewhere && wb-dispatch send -C ~/elsewhere --text Other --key k --wait").ok();
    assert_eq!(stand_in::prompts(&home), ["Go", "Other"]);
}

#[test]
fn a_repeat_is_no_rejection_once_the_agent_has_edited_the_files() {
    let home = home_with("echo new > a.rs; accept; finish Fine.");
    home.write("project/a.rs", "old\n");
    home.run("wb-packet freeze auth a.rs").ok();
    let send = || ends(&home.run("wb-dispatch send auth --key k --wait").ok());
    assert_eq!(send(), send());
}

#[test]
fn a_key_is_used_up_only_by_sending() {
    let home = home_with("");
    home.install_script("claude", "echo 'no licence' >&2; exit 7");
    let failed = home.run("wb-dispatch send --text First --key k").exits(1);
    assert_eq!(failed.field("message"), ["claude ended (exit status: 7): no licence"]);
    stand_in::install(&home, "accept; finish Fine.");
    home.run("wb-dispatch send --text Second --key k --wait").ok();
}

#[test]
fn only_a_known_failure_is_retried() {
    let home = home_with("accept; fail Overloaded.");
    let send = |flags: &str| home.run(&format!("wb-dispatch send --text Go --wait {flags}"));
    send("--key k").exits(1);
    send("--key k").exits(1);
    assert_eq!(stand_in::prompts(&home).len(), 1);

    // A retry that never gets to send leaves the key as it was.
    home.install_script("claude", "exit 1");
    send("--key k --retry-failed").exits(1);
    stand_in::install(&home, "accept; finish Fine.");
    send("--key k").exits(1);
    send("--key k --retry-failed").ok();
    assert_eq!(stand_in::prompts(&home).len(), 2);

    stand_in::install(&home, "exit 1");
    assert_eq!(ends(&send("--key u").exits(4)).0["status"], "UNKNOWN");
    send("--key u --retry-failed").exits(4);
    assert_eq!(stand_in::prompts(&home).len(), 3);
}
