use super::*;

#[test]
fn odd_serials_and_states_are_listed_and_only_ready_phones_open() {
    let wireless = "adb-R5C-x1 (2)._adb-tls-connect._tcp";
    let bench = Bench::with(&[wireless, "b", "c", "d"]);
    let denied = "no permissions (user in plugdev group; are your udev rules wrong?); see [http://example.com]";
    for (phone, link) in bench.phones[1..].iter().zip([denied, "unauthorized", "recovery"]) {
        phone.state().link = link.to_owned();
    }
    let listed = bench.run("devices").ok();
    assert_eq!(listed.field("id"), [wireless, "b", "c", "d"]);
    assert_eq!(listed.field("state"), ["device", denied, "unauthorized", "recovery"]);
    assert!(listed.field("hint")[1].contains("udev"));
    for (device, code) in [("b", "unauthorized"), ("c", "unauthorized"), ("d", "offline"), ("absent", "offline")] {
        let refused = bench.run(&format!("open --device {device} --objective x"));
        assert_eq!(failure(&refused), format!("device_{code} not_executed reconnect"));
    }
    bench.step(&bench.open(), ICON).ok();
    assert!(bench.phone().calls("screencap").iter().all(|call| call == "-p"), "raw frames are too large for Wi-Fi");
}

#[test]
fn no_phone_and_a_bad_port_are_said_plainly() {
    let mut bench = Bench::with(&[]);
    assert!(bench.run("devices --format text").exits(1).stdout.contains("USB debugging"));
    assert_eq!(failure(&bench.run("open --objective x")), "device_offline not_executed reconnect");
    bench.home.set_env("ANDROID_ADB_SERVER_PORT", "many");
    assert_eq!(bench.run("devices").exits(2).error()["code"], "bad-port");
    bench.run("stop --all").ok();
}

#[test]
fn a_task_locks_one_to_four_phones_and_keeps_to_them() {
    let bench = Bench::with(&["a", "b", "c", "d", "e"]);
    let open = |devices: &str| {
        let flags: String = devices.chars().map(|device| format!(" --device {device}")).collect();
        bench.run(&format!("open --objective x{flags}"))
    };
    assert_eq!([failure(&open("")), failure(&open("abcde"))], ["invalid_arguments not_executed replan"; 2]);
    let task = id(&open("ab"));
    assert_eq!(failure(&open("cb")), "device_busy not_executed wait");
    open("c").ok();
    assert_eq!(failure(&bench.run(&format!("observe {task} --device d"))), "device_frozen not_executed replan");

    let seen = bench.run(&format!("observe {task}")).ok().field("id");
    let after = id(&bench.act(&task, &seen[1], ICON));
    assert_eq!([0, 1].map(|at| bench.phones[at].calls("input").len()), [0, 1]);
    let close = |evidence: &str| bench.run(&format!("close {task} --outcome completed --evidence {evidence}"));
    for lacking in [after.clone(), seen.join(" "), format!("{after} {}", seen.join(" "))] {
        assert_eq!(failure(&close(&lacking)), "completion_unverified not_executed observe");
    }
    close(&format!("{after} {}", seen[0])).ok();
    open("ab").ok();
}

#[test]
fn a_phone_without_shell_v2_works_and_still_proves_its_outcomes() {
    let bench = Bench::new();
    bench.phone().state().api = 23;
    let task = bench.open();
    assert_eq!(bench.step(&task, ICON).ok().field("foreground"), ["com.android.settings"]);
    bench.phone().stage("input", wb_phone_sim::Fault::CutAfter);
    assert_eq!(failure(&bench.step(&task, TICK_BOX)), "connection_lost outcome_unknown observe");
}
