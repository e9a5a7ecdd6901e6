use wb_phone_sim::Fault;

use super::*;

#[test]
#[ignore = "rig"]
fn a_task_runs_through_the_real_server_and_spawns_nothing() {
    let (bench, _server) = behind_adb(&["device", "unauthorized"]);
    let mut states = bench.run("devices").ok().field("state");
    states.sort();
    assert_eq!(states, ["device", "unauthorized"]);
    let task = bench.open();
    bench.home.install_script("adb", "touch ~/adb-ran");
    crate::phone::typing::install_scrcpy(&bench);
    let mut seen = id(&bench.run(&format!("observe {task} --elements")));
    for action in ["tap --element 1", TICK_BOX, r#"text "it's \$HOME; ""#, "text 你好"] {
        seen = id(&bench.act(&task, &seen, action));
    }
    assert!(bench.phone().state().screen.ticked && !bench.home.path("adb-ran").exists());
    assert_eq!(bench.phone().state().screen.text, "it's $HOME; 你好");
    bench.run(&format!("close {task} --outcome completed --evidence {seen}")).ok();
}

#[test]
#[ignore = "rig"]
fn a_cut_stream_a_frozen_phone_and_a_pulled_cable_never_repeat_an_action() {
    let (bench, _server) = behind_adb(&["device"]);
    let (task, phone) = (bench.open(), bench.phone());
    phone.stage("input", Fault::CutAfter);
    assert_eq!(failure(&bench.step(&task, ICON)), "connection_lost outcome_unknown observe");

    phone.stage("input", Fault::Freeze);
    let acting = bench.spawn(&format!("act {task} --seen {} {TICK_BOX}", bench.observe(&task)));
    eventually("the tap", || phone.state().frozen.then_some(()));
    let serial = phone.state().serial.clone();
    bench.home.run(&format!("adb disconnect {serial}")).ok();
    assert_eq!(record_of(acting)["execution"], "outcome_unknown");
    phone.thaw();
    eventually("the late tap", || phone.state().screen.ticked.then_some(()));

    let observing = bench.spawn(&format!("observe {task}"));
    bench.home.run(&format!("adb connect {serial}")).ok();
    assert_eq!((&record_of(observing)["afterUnknown"], phone.calls("input").len()), (&json!(true), 2));
}

#[test]
#[ignore = "rig"]
fn a_missing_server_is_started_if_adb_is_there() {
    let (home, port) = home_with_a_port();
    assert_eq!(failure(&home.run("ADB=no-adb wb-phone devices")), "connection_lost not_executed reconnect");
    let bench = Bench { home, phones: Vec::new() };
    // The doctor only looks, so its second visit finds no server either.
    (0..2).for_each(|_| doctor::assert_finds(&bench, "phone.adb WARN", "`wb-phone devices` starts it"));
    let home = bench.home;
    let listed = home.run("wb-phone devices");
    let was_started = TcpStream::connect(("127.0.0.1", port)).is_ok();
    home.run("adb kill-server").ok();
    assert!(was_started && listed.exits(1).stdout.is_empty());
}
