//! X11 says where windows are and what the user does; AT-SPI says what is in the windows.

mod bus;
mod desktop;
mod driver;
mod input;
mod keymap;
mod listener;
mod screen;
mod widgets;

use std::sync::mpsc;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use self::desktop::LinuxDesktop;
use super::watch::Watcher;
use crate::backend::Driver;
use crate::backend::SignalSource;
use crate::model::Surface;
use crate::rules::scope::Scope;

pub const SURFACE: Surface = Surface::Linux;
const DEADLINE: Duration = Duration::from_secs(5);

pub fn record(scope: Scope, from_terminal: bool) -> Result<Box<dyn SignalSource>> {
    let screen = screen::Screen::connect()?;
    let (listener, bus) = listener::LinuxListener::open(&screen)?;
    Ok(Box::new(Watcher::start(LinuxDesktop::new(screen, bus), listener, scope, from_terminal)?))
}

pub fn drive() -> Result<Box<dyn Driver>> {
    Ok(Box::new(driver::Replayer::new(LinuxDesktop::connect()?)))
}

/// Says whether a recording could start here.
pub fn check_available() -> Result<String> {
    LinuxDesktop::connect().map(|_| "X11 and AT-SPI answer".to_owned())
}

/// Gives a deadline to calls that have none of their own. One that is given up on may still take effect.
fn with_deadline<T: Send + 'static>(who: &str, call: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, answer) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(call()).is_ok())?;
    answer.recv_timeout(DEADLINE).unwrap_or_else(|_| Err(no_answer(who)))
}

fn no_answer(who: &str) -> Error {
    Error::new(ErrorCode::NoAnswer, format!("{who} did not answer in {} s", DEADLINE.as_secs()))
}
