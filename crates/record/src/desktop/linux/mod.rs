//! X11 says where windows are and what the user does; AT-SPI says what is in the windows.

mod bus;
mod desktop;
mod driver;
mod ears;
mod hands;
mod keymap;
mod screen;
mod widgets;

use std::sync::mpsc;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use self::desktop::Desktop;
use super::watch::Watcher;
use crate::capture::Source;
use crate::model::Surface;
use crate::replay::Driver;
use crate::rules::scope::Scope;

pub const SURFACE: Surface = Surface::Linux;
const DEADLINE: Duration = Duration::from_secs(5);

pub fn record(scope: Scope, from_terminal: bool) -> Result<Box<dyn Source>> {
    let screen = screen::Screen::connect()?;
    let (ears, bus) = ears::Ears::open(&screen)?;
    Ok(Box::new(Watcher::start(Desktop::new(screen, bus), ears, scope, from_terminal)?))
}

pub fn drive() -> Result<Box<dyn Driver>> {
    Ok(Box::new(driver::Replayer::new(Desktop::connect()?)))
}

/// Says whether a recording could start here.
pub fn examine() -> Result<String> {
    Desktop::connect().map(|_| "X11 and AT-SPI answer".to_owned())
}

/// Gives a deadline to calls that have none of their own. One that is given up on may still take effect.
fn in_time<T: Send + 'static>(who: &str, call: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, answer) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(call()).is_ok())?;
    answer.recv_timeout(DEADLINE).unwrap_or_else(|_| Err(silent(who)))
}

fn silent(who: &str) -> Error {
    Error::new(ErrorCode::NoAnswer, format!("{who} did not answer in {} s", DEADLINE.as_secs()))
}
