//! The main job, from a search of real transcripts to a search that finds the run.

use wb_test_support::Reply;

use super::Rig;
use crate::dispatch::{ends, text};

for_each!(search_freeze_send_and_find_it_again);
fn search_freeze_send_and_find_it_again(rig: &Rig) {
    let (home, harness) = (&rig.home, rig.harness.name());
    let finding = "The refresh token is used twice when two tabs race.";
    rig.model.script([Reply::text(finding), Reply::text("Mended with a marmalade mutex.")]);
    rig.send("--text 'Why are users logged out?'").ok();

    let pipeline = format!(
        r#"wb-history search "refresh token" -n 3 | wb-packet freeze auth - src/auth.rs --task "Fix it" \
           | wb-dispatch send --to {harness} --wait"#
    );
    let (receipt, _) = ends(&home.run(&pipeline).ok());
    let rendered = home.run("wb-packet render auth").ok().stdout;
    assert!(rendered.contains(finding) && rendered.contains("fn refresh"), "{rendered}");
    assert!(rig.last_request().user_texts().contains(&&*rendered));
    home.run("wb-packet check auth").ok();
    assert_eq!(home.run("wb-history search marmalade").ok().field("session"), [text(&receipt["session"])]);

    home.write("project/src/auth.rs", "fn refresh() { lock() }\n");
    assert_eq!(ends(&rig.send("auth").exits(1)).0["status"], "REJECTED");
    assert_eq!(rig.model.requests().len(), 2);
}
