//! A browser with a window, worked with X11's own pointer and keyboard.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use wb_test_support::{Home, eventually};

use super::site::Site;
use super::{Desk, HEADLESS, User};

/// An X server and a window manager, which the home's programs use until this is dropped.
pub struct Screen([Child; 2]);

impl Screen {
    pub fn open(home: &mut Home) -> Self {
        // With only an abstract socket, it is alone in the rig's network namespace.
        let flags = ["-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", "1280x900x24"];
        let mut server = home.command("Xvfb").args(flags).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        home.set_env("DISPLAY", format!(":{number}"));
        let screen =
            Self([home.command("openbox").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(), server]);
        eventually("the window manager", || (home.run("xdotool get_num_desktops").status == 0).then_some(()));
        screen
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        for child in &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// The middle of an element, on the screen.
pub fn position_of(user: &mut User, element: &str) -> (f64, f64) {
    let (x, y) = user.middle_of(element);
    let corner = user.sees("[screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight]");
    (x + corner[0].as_f64().unwrap(), y + corner[1].as_f64().unwrap())
}

pub fn point_at(home: &Home, user: &mut User, element: &str) {
    eventually(&format!("the pointer to arrive at {element}"), || {
        let (x, y) = position_of(user, element);
        home.run(&format!("xdotool mousemove {x:.0} {y:.0} mousemove_relative 1 0")).ok();
        user.evaluate(&format!("{element}.matches(':hover')"))
    });
}

pub fn click(home: &Home, user: &mut User, element: &str) {
    point_at(home, user, element);
    home.run("xdotool click 1").ok();
}

#[test]
#[ignore = "rig"]
fn a_window_is_recorded_until_it_is_closed_and_replays_in_a_window() {
    let page = r#"<style>input, button { padding: 30px }</style>
        <label>Note <input id=note></label> <button id=go onclick=did(note.value.length)>Go</button>"#;
    let (mut desk, site) = (Desk::new(), Site::showing(page));
    desk.home.write_config(&HEADLESS.replace(r#""--headless", "#, ""));
    let start = format!("wb-record start --title Task --browser {}", site.url);
    assert_eq!(desk.home.run(&start).exits(2).error()["code"], "no-display");
    let _screen = Screen::open(&mut desk.home);
    let (home, mut user) = (&desk.home, desk.start(&site.url));

    user.sees("document.hasFocus()");
    home.run("xdotool key ctrl+l").ok();
    user.sees("!document.hasFocus()");
    home.run(&format!("xdotool type '{}notes?q=gzqquerywk' && xdotool key Return", site.url)).ok();
    user.has_loaded("/notes");
    click(home, &mut user, "note");
    user.sees("document.activeElement == note");
    home.run("xdotool type zqxnotejv").ok();
    user.sees("note.value == 'zqxnotejv'");
    user.gets_done(|user| click(home, user, "go"));
    // Such a window would be on the record.
    user.sees_a_window_come_and_go(|| drop(home.run("xdotool key ctrl+n").ok()));
    desk.has_written("“Go”");
    desk.assert_no_file_has(&["zqxnotejv", "gzqquerywk"]);
    user.sees("document.hasFocus()");
    home.run("xdotool key ctrl+w").ok();
    let recording = desk.has_ended();
    assert_eq!([&recording["status"], &recording["reason"]], ["completed", "the browser was closed"]);

    site.show(page);
    home.run("wb-record list | wb-record workflow - > workflow.json").ok();
    let run = desk.replay("--var search=tea --var note=Hello --timeout 60s").ok();
    assert_eq!(run.field("text")[1], format!("Open {}notes?q={{{{search}}}}", site.url));
    assert_eq!(site.deeds(), ["5"]);
}
