//! With a script in place of scrcpy. The rig runs the real one.

use wb_test_support::eventually;

use super::*;

/// It draws once `~/draw` exists, but only to a terminal, and exits with the status in `~/exit-SERIAL`.
/// For phone `b` it logs as scrcpy 2.0 does.
const SCRCPY: &str = r#"serial=${1#--serial=}
echo "$serial" >> ~/started
until [ -e ~/draw ] || [ ! -d ~ ]; do sleep 0.05; done
[ "$serial" = b ] && first='Initial texture' || first=Texture
[ -t 1 ] && echo "INFO: $first: 160x320"
until [ -s ~/"exit-$serial" ] || [ ! -d ~ ]; do sleep 0.05; done
status=$(cat ~/"exit-$serial"); rm ~/"exit-$serial"; exit "$status""#;

fn on_a_desktop(serials: &[&str]) -> Bench {
    let mut bench = Bench::with(serials);
    bench.home.set_env("DISPLAY", "none").install_script("scrcpy", SCRCPY);
    bench.home.install_script("xdotool", "true");
    bench
}

fn await_states(bench: &Bench, states: &[&str]) {
    let now =
        || bench.run("status --all").field("state").into_iter().filter(|state| state != "null").collect::<Vec<_>>();
    eventually("the windows", || (now() == states).then_some(()));
}

#[test]
fn without_a_display_open_says_so_and_goes_on() {
    let bench = Bench::new();
    assert!(bench.run("open --objective x").ok().field("notes/0")[0].starts_with("no window is shown"));
    assert_eq!(failure(&bench.run("mirror")), "operation_failed not_executed replan");
}

#[test]
fn windows_outlive_tasks_and_one_that_the_user_closed_stays_closed() {
    let bench = on_a_desktop(&["a", "b"]);
    bench.home.write("draw", "");
    let open = || id(&bench.run("open --objective x --device a"));
    let task = open();
    await_states(&bench, &["showing", "showing"]);
    assert!(bench.phones[1].calls("screencap").is_empty());
    bench.home.write("exit-a", "0");
    bench.home.write("exit-b", "2");
    await_states(&bench, &["closed", "ended"]);
    bench.step(&task, ICON).ok();
    bench.run("stop").ok();

    open();
    assert_eq!(failure(&bench.home.run("CLAUDECODE=1 wb-phone mirror --close")), "foreign_task not_executed stop");
    bench.run("stop").ok();
    bench.home.run("CLAUDECODE=1 wb-phone mirror").exits(1);
    await_states(&bench, &["closed", "showing"]);
    assert_eq!(bench.run("mirror").ok().field("state"), ["showing"; 2]);
    assert_eq!(bench.run("mirror --close").ok().field("state"), ["closed"; 2]);
    assert_eq!(bench.home.read("started").lines().count(), 4);
}

#[test]
fn a_window_whose_lock_cannot_be_read_has_not_ended() {
    let bench = on_a_desktop(&["a"]);
    bench.home.write("draw", "");
    bench.run("mirror").ok();
    // A link to itself can't be opened, even by root.
    let in_folder = |line: &str| bench.home.run(&format!("cd ~/.local/state/wb/phone/mirrors && {line}")).ok();
    in_folder("lock=$(echo *.lock) && mv $lock $lock.real && ln -s $lock $lock");
    assert_eq!(bench.run("status --all").ok().field("state"), ["showing"]);
    in_folder("lock=$(echo *.lock) && mv $lock.real $lock");
    bench.run("mirror --close").ok();
}

#[test]
fn the_first_action_waits_for_the_first_frame() {
    let bench = on_a_desktop(&["a"]);
    let opening = bench.spawn("open --objective x");
    await_states(&bench, &["starting"]);
    let task = bench.run("status").field("id").remove(0);
    let seen = bench.observe(&task);
    assert_eq!(failure(&bench.act(&task, &seen, ICON)), "waiting_for_display not_executed wait");
    bench.home.write("draw", "");
    bench.act(&task, &seen, ICON).ok();
    assert_eq!(record_of(opening)["id"], task);
    bench.run("mirror --close").ok();
}
