//! Real input, through X11's XTEST extension, so that an app does just what it would do for the user.

use std::time::{Duration, Instant};

use wb_core::{Error, ErrorCode, Result};
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{self, ClientMessageEvent, ConnectionExt as _, EventMask};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;

use super::keymap::Keymap;
use super::screen::{Screen, Server};
use crate::desktop::geometry::Point;
use crate::desktop::key::Key;

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 3;
pub const WHEEL_UP: u8 = 4;
pub const WHEEL_DOWN: u8 = 5;
/// Says that the request comes from a pager. Window managers obey that, but may refuse an app the focus.
const AS_A_PAGER: u32 = 2;

impl Screen {
    /// Asks for the window to come to the front, and gives the window manager a moment to see to it.
    pub fn raise(&self, window: u32) -> Result<()> {
        self.ask(move |server| {
            let request =
                ClientMessageEvent::new(32, window, server.atoms._NET_ACTIVE_WINDOW, [AS_A_PAGER, 0, 0, 0, 0]);
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            server.connection.send_event(false, server.root, to_manager, request)?;
            poll_briefly(|| Ok(server.front()? == Some(window))).map(drop)
        })
    }

    /// Clicks only if the pointer, once there, is in that very window.
    pub fn click(&self, window: u32, at: Point, button: u8, count: u8) -> Result<()> {
        let refusal =
            || Error::refused(ErrorCode::Moved, "another window came under the pointer, so nothing was clicked");
        let at = i16::try_from(at.x).ok().zip(i16::try_from(at.y).ok()).ok_or_else(refusal)?;
        let is_done = self.ask(move |server| {
            server.send_input(xproto::MOTION_NOTIFY_EVENT, 0, at)?;
            // A tooltip takes a moment to get out of the way.
            poll_briefly(|| server.while_grabbed(|| server.click_if_over(window, at, button, count)))
        })?;
        is_done.then_some(()).ok_or_else(refusal)
    }

    /// Presses all the keys or none, and only if that very window gets them.
    pub fn press(&self, window: u32, keys: &[Key]) -> Result<()> {
        let keymap = self.ask(|server| Keymap::load(&server.connection))?;
        let chords: Option<Vec<_>> = keys.iter().map(|key| keymap.codes(key)).collect();
        let chords =
            chords.ok_or_else(|| Error::refused(ErrorCode::NoKey, "this keyboard lacks a key that it takes"))?;
        let is_done = self.ask(move |server| {
            server.while_grabbed(|| {
                if server.front()? != Some(window) {
                    return Ok(false);
                }
                for codes in &chords {
                    codes.iter().try_for_each(|code| server.send_input(xproto::KEY_PRESS_EVENT, *code, (0, 0)))?;
                    codes
                        .iter()
                        .rev()
                        .try_for_each(|code| server.send_input(xproto::KEY_RELEASE_EVENT, *code, (0, 0)))?;
                }
                Ok(true)
            })
        })?;
        is_done
            .then_some(())
            .ok_or_else(|| Error::refused(ErrorCode::NoFocus, "its window is not the one that gets the keys"))
    }
}

impl Server {
    /// Returns whether the pointer was at that point of that window, and so whether it clicked.
    fn click_if_over(&self, window: u32, at: (i16, i16), button: u8, count: u8) -> Result<bool, ReplyError> {
        let pointer = self.connection.query_pointer(self.root)?.reply()?;
        let is_there = (pointer.root_x, pointer.root_y) == at
            && pointer.child != x11rb::NONE
            && self.client_in(pointer.child)? == window;
        if !is_there {
            return Ok(false);
        }
        for _ in 0..count {
            self.send_input(xproto::BUTTON_PRESS_EVENT, button, at)?;
            self.send_input(xproto::BUTTON_RELEASE_EVENT, button, at)?;
        }
        Ok(true)
    }

    fn send_input(&self, kind: u8, detail: u8, (x, y): (i16, i16)) -> Result<(), ReplyError> {
        self.connection.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, self.root, x, y, 0)?.check()
    }

    /// Holds up every other program for the instant between a check and the input that rests on it.
    fn while_grabbed<T>(&self, call: impl FnOnce() -> Result<T, ReplyError>) -> Result<T, ReplyError> {
        self.connection.grab_server()?;
        let outcome = call();
        self.connection.ungrab_server()?;
        self.connection.sync()?;
        outcome
    }
}

/// Retries until the check succeeds, for up to a second.
fn poll_briefly(mut check: impl FnMut() -> Result<bool, ReplyError>) -> Result<bool, ReplyError> {
    let start = Instant::now();
    while !check()? {
        if start.elapsed() > Duration::from_secs(1) {
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(true)
}
