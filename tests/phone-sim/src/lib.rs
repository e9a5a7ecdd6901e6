//! A simulated Android phone. A [`Phone`] has a [`Screen`] that reacts to input, and a [`State`] in which a test stages
//! quirks and [`Fault`]s. Its command lines run in a real `sh`, so wrong quoting shows. [`daemon::listen`] offers it to
//! the real adb server; [`server::listen`] stands in for that server, for tests that need no adb and for serials and
//! states that TCP can't give.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod commands;
pub mod daemon;
mod scrcpy;
mod screen;
pub mod server;
mod services;
mod shop;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub use screen::{Page, Screen};
pub use shop::Shop;

/// What befalls one service request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The stream ends, and the command never runs.
    CutBefore,
    /// The command runs, and the stream ends without its exit status.
    CutAfter,
    /// The request gets no answer until [`Phone::thaw`], and then runs even if its sender has gone.
    Freeze,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    OfTheScreen,
    /// Whatever `uiautomator` prints instead.
    Canned(String),
}

#[derive(Debug)]
pub struct State {
    pub serial: String,
    /// As `adb devices` prints it.
    pub link: String,
    pub connection: u64,
    /// Below 24 there is no shell v2.
    pub api: u32,
    pub screen: Screen,
    /// Two panels, of which the second is lit.
    pub foldable: bool,
    pub capture_fails: bool,
    /// Captures fail from the next input on.
    pub input_breaks_capture: bool,
    /// The screen differs in every capture.
    pub moving: bool,
    pub denies_input: bool,
    pub tree: Tree,
    /// What `logcat` holds. The shop is process 4242, and the launcher 77.
    pub log: String,
    pub crash_log: String,
    /// In place of `dumpsys window windows` and `dumpsys display`.
    pub canned_windows: Option<String>,
    pub canned_display: Option<String>,
    /// Each befalls the next request that holds its word.
    pub faults: Vec<(&'static str, Fault)>,
    /// Whether a request is frozen now.
    pub frozen: bool,
    /// The arguments of every Android command that ran, after the shell had split them.
    pub calls: Vec<Vec<String>>,
    pub files: HashMap<String, Vec<u8>>,
    helpers: HashMap<String, scrcpy::Helper>,
    rendered: HashMap<Screen, PathBuf>,
    folder: tempfile::TempDir,
}

#[derive(Clone, Debug)]
pub struct Phone(Arc<Mutex<State>>);

impl Phone {
    pub fn new(serial: &str) -> Self {
        Self(Arc::new(Mutex::new(State {
            serial: serial.to_owned(),
            link: "device".to_owned(),
            connection: 1,
            api: 34,
            screen: Screen::default(),
            foldable: false,
            capture_fails: false,
            input_breaks_capture: false,
            moving: false,
            denies_input: false,
            tree: Tree::OfTheScreen,
            log: String::new(),
            crash_log: String::new(),
            canned_windows: None,
            canned_display: None,
            faults: Vec::new(),
            frozen: false,
            calls: Vec::new(),
            files: HashMap::new(),
            helpers: HashMap::new(),
            rendered: HashMap::new(),
            folder: tempfile::Builder::new().prefix("wb-phone-sim-").tempdir().unwrap(),
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn stage(&self, word: &'static str, fault: Fault) {
        self.state().faults.push((word, fault));
    }

    pub fn thaw(&self) {
        self.state().frozen = false;
    }

    /// The calls of one command, such as `input`, each as its arguments joined by spaces.
    pub fn calls(&self, program: &str) -> Vec<String> {
        self.state().calls.iter().filter(|call| call[0] == program).map(|call| call[1..].join(" ")).collect()
    }

    /// The fault for this request, after any freeze has passed.
    fn befall(&self, request: &str) -> Option<Fault> {
        let fault = {
            let mut state = self.state();
            let at = state.faults.iter().position(|(word, _)| request.contains(word))?;
            let (_, fault) = state.faults.remove(at);
            state.frozen |= fault == Fault::Freeze;
            fault
        };
        while fault == Fault::Freeze && self.state().frozen {
            std::thread::sleep(Duration::from_millis(10));
        }
        Some(fault)
    }
}

impl State {
    fn features(&self) -> &'static str {
        if self.api >= 24 { "shell_v2,cmd" } else { "" }
    }
}

/// Serves each connection to a free loopback port on a thread of its own, until the last [`Phone`] handle is dropped.
fn serve(phones: &[Phone], handle: fn(&[Phone], std::net::TcpStream) -> std::io::Result<()>) -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    // Weak, so that a phone's folder is deleted when its test ends.
    let phones: Vec<_> = phones.iter().map(|phone| Arc::downgrade(&phone.0)).collect();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let Some(phones) = phones.iter().map(|phone| phone.upgrade().map(Phone)).collect::<Option<Vec<_>>>() else {
                return;
            };
            std::thread::spawn(move || socket.set_nodelay(true).and_then(|()| handle(&phones, socket)));
        }
    });
    port
}
