//! Recording and replaying on X11 and AT-SPI.

#![cfg(target_os = "linux")]

mod rig;
mod session;

use wb_test_support::Home;

#[test]
fn a_desktop_that_cannot_be_recorded_is_refused_with_the_reason() {
    let home = Home::new();
    let wayland = home.run("WAYLAND_DISPLAY=wayland-0 DISPLAY=:0 wb-record start --title T --desktop").exits(1).error();
    assert!(wayland["message"].as_str().unwrap().contains("Wayland"), "{wayland}");
    assert_eq!(home.run("wb-record start --title T --desktop").exits(2).error()["code"], "no-display");
    assert_eq!(home.run("wb-record list").stdout, "");
}
