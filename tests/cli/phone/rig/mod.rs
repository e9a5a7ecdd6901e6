//! The real adb server, scrcpy, Chromium and harnesses. The phones are still simulated.

mod adb;
mod harnesses;
mod sessions;
mod watching;

use std::net::{TcpListener, TcpStream};

use wb_phone_sim::daemon;
use wb_test_support::eventually;

use super::*;

/// A child that is ended when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A home with a port of its own, on which no adb server listens yet.
fn home_with_a_port() -> (Home, u16) {
    wb_test_support::rig::installed("scrcpy");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut home = Home::new();
    home.set_env("ANDROID_ADB_SERVER_PORT", port.to_string());
    for discovery in ["ADB_MDNS", "ADB_EMU", "ADB_USB"] {
        home.set_env(discovery, "0");
    }
    (home, port)
}

/// Phones in these states, behind a real adb server. Each one's serial is its address.
fn behind_adb(links: &[&str]) -> (Bench, Running) {
    let (home, port) = home_with_a_port();
    let server = Running(home.command("adb").args(["server", "nodaemon"]).stderr(Stdio::null()).spawn().unwrap());
    eventually("the adb server", || TcpStream::connect(("127.0.0.1", port)).ok());
    let connect = |link: &&str| {
        let phone = Phone::new("");
        let serial = format!("127.0.0.1:{}", daemon::listen(&phone));
        (*link).clone_into(&mut phone.state().link);
        home.run(&format!("adb connect {serial}"));
        eventually("the phone", || home.run("adb devices").stdout.contains(&format!("{serial}\t{link}")).then_some(()));
        phone.state().serial = serial;
        phone
    };
    (Bench { phones: links.iter().map(connect).collect(), home }, server)
}
