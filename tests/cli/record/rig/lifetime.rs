use super::Desk;
use super::site::Site;

#[test]
#[ignore = "rig"]
fn a_recording_is_announced_shown_and_ends_by_itself() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    let (home, start) = (&desk.home, format!("wb-record start --title Task --browser {}", site.url));
    assert!(home.run(&start).ok().stderr.contains("recording has started"));
    assert_eq!(home.run("wb-record status").ok().field("status"), ["incomplete"]);
    assert_eq!(home.run("wb-attention status").ok().stdout.trim(), "recording");
    assert_eq!(home.run(&start).exits(1).error()["code"], "already-recording");
    assert_eq!(home.run("wb-record list | wb-record workflow -").exits(1).error()["code"], "not-completed");
    home.run("wb-record stop").ok();

    home.run(&format!("{start} --time-limit 1s")).ok();
    let recording = desk.has_ended();
    assert_eq!([&recording["status"], &recording["reason"]], ["completed", "it reached its time limit"]);
    home.run("wb-record status").exits(1);
    wb_test_support::eventually("the status line to clear", || {
        home.run("wb-attention status").stdout.trim().is_empty().then_some(())
    });
}
