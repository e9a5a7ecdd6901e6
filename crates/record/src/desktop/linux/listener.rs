//! Listening: to the user through X11's RECORD extension, which only copies events, and to apps through AT-SPI.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use wb_core::{Error, ErrorCode, Result};
use x11rb::connection::Connection;
use x11rb::protocol::record::{self, ConnectionExt as _, Range8};
use x11rb::protocol::xproto::{self, ButtonPressEvent};
use x11rb::x11_utils::TryParse;
use zbus::Message;
use zbus::zvariant::{Structure, Value};

use super::bus::{self, Bus, Pids};
use super::keymap::Keymap;
use super::screen::{Screen, server_failed};
use super::{DEADLINE, no_answer};
use crate::desktop::geometry::Point;
use crate::desktop::platform::{Button, Input, InputListener};

/// Apps send only the events that someone has asked for.
const WANTED: &[&str] = &[
    "object:text-changed",
    "object:children-changed",
    "object:state-changed",
    "object:property-change:accessible-name",
    "object:property-change:accessible-value",
];
const FROM_SERVER: u8 = 0;
const START_OF_DATA: u8 = 4;

pub struct LinuxListener(Receiver<Result<Input>>);

impl LinuxListener {
    /// Returns once both are listening.
    pub fn open(screen: &Screen) -> Result<(Self, Bus)> {
        let (sender, inputs) = mpsc::channel();
        let bus = listen_to_apps(sender.clone())?;
        let keymap = screen.ask(|server| Keymap::load(&server.connection))?;
        let (ready, started) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let error = listen_to_user(&keymap, &sender, &ready).err().unwrap_or_else(|| server_failed("it has gone"));
            // One of the two has a reader: `open` if this failed at the start, and `next` if later.
            let _ = ready.send(Err(error.clone()));
            let _ = sender.send(Err(error));
        })?;
        started.recv_timeout(DEADLINE).unwrap_or_else(|_| Err(no_answer("the X server")))?;
        Ok((Self(inputs), bus))
    }
}

impl InputListener for LinuxListener {
    fn next(&mut self, timeout: Duration) -> Result<Option<Input>> {
        match self.0.recv_timeout(timeout) {
            Ok(input) => input.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(server_failed("it has gone")),
        }
    }
}

/// A connection that records can do nothing else, so this has its own.
fn listen_to_user(keymap: &Keymap, inputs: &Sender<Result<Input>>, ready: &Sender<Result<()>>) -> Result<()> {
    let (connection, _) = x11rb::connect(None).map_err(server_failed)?;
    let between = |first, last| Range8 { first, last };
    // Window events are recorded in the same stream as clicks, so that the order of the two is certain.
    let ranges = [
        record::Range {
            device_events: between(xproto::KEY_PRESS_EVENT, xproto::MOTION_NOTIFY_EVENT),
            ..<_>::default()
        },
        record::Range { delivered_events: between(xproto::FOCUS_IN_EVENT, xproto::FOCUS_IN_EVENT), ..<_>::default() },
        record::Range {
            delivered_events: between(xproto::UNMAP_NOTIFY_EVENT, xproto::CONFIGURE_NOTIFY_EVENT),
            ..<_>::default()
        },
    ];
    let context = connection.generate_id().map_err(server_failed)?;
    let creation = connection.record_create_context(context, 0, &[record::CS::ALL_CLIENTS.into()], &ranges);
    creation.map_err(|_| server_failed("it has no RECORD extension"))?.check().map_err(server_failed)?;
    for reply in connection.record_enable_context(context).map_err(server_failed)? {
        let reply = reply.map_err(server_failed)?;
        match reply.category {
            START_OF_DATA => drop(ready.send(Ok(()))),
            FROM_SERVER => {
                let mut recorded = reply.data.chunks_exact(32).filter_map(|event| from_user(event, keymap));
                if recorded.any(|input| inputs.send(Ok(input)).is_err()) {
                    break;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn from_user(bytes: &[u8], keymap: &Keymap) -> Option<Input> {
    // Keys, buttons and motion have one layout.
    let (event, _) = ButtonPressEvent::try_parse(bytes).ok()?;
    let at = Point { x: event.root_x.into(), y: event.root_y.into() };
    let press = |button| Input::Press { at, button, time: Instant::now() };
    Some(match (event.response_type & 0x7f, event.detail) {
        (xproto::KEY_PRESS_EVENT, code) => Input::Key(keymap.key(code, event.state)?),
        (xproto::BUTTON_PRESS_EVENT, 4..=7) => Input::Wheel(at),
        (xproto::KEY_RELEASE_EVENT, _) | (xproto::BUTTON_RELEASE_EVENT, 4..=7) => return None,
        (xproto::BUTTON_PRESS_EVENT, 1) => press(Button::Left),
        (xproto::BUTTON_PRESS_EVENT, 3) => press(Button::Right),
        (xproto::BUTTON_PRESS_EVENT, _) => press(Button::Other),
        (xproto::BUTTON_RELEASE_EVENT, _) => Input::Release(at),
        (xproto::MOTION_NOTIFY_EVENT, _) => Input::Pointer(at),
        _ => Input::Restacked,
    })
}

fn listen_to_apps(inputs: Sender<Result<Input>>) -> Result<Bus> {
    let bus = Bus::connect(move |signal| {
        let gone = || Err(Error::new(ErrorCode::NoAccessibility, "the accessibility bus has gone"));
        let input = signal.map_or_else(|| Some(gone()), |(message, pids)| from_app(message, pids).map(Ok));
        input.map(|input| inputs.send(input));
    })?;
    let rule = "type='signal',interface='org.a11y.atspi.Event.Object'";
    bus.ask(bus::DAEMON, "org.freedesktop.DBus.AddMatch", &rule).answer::<()>()?;
    for event in WANTED {
        let registry = bus::handle(bus::REGISTRY, "/org/a11y/atspi/registry");
        bus.ask(&registry, "Registry.RegisterEvent", &(event, Vec::<String>::new(), "")).answer::<()>()?;
    }
    Ok(bus)
}

fn from_app(message: &Message, pids: &Pids) -> Option<Input> {
    let header = message.header();
    let body = message.body();
    let app = header.sender()?.as_str();
    let pid = pids.get(app)?;
    let handle = bus::handle(app, header.path()?.as_str());
    let body: Structure = body.deserialize().ok()?;
    let [Value::Str(detail), Value::I32(first), Value::I32(second), data, ..] = body.fields() else { return None };
    let count = |number: &i32| usize::try_from(*number).unwrap_or_default();
    let edited = |removed, inserted| Input::Edited { pid, handle: handle.clone(), at: count(first), removed, inserted };
    Some(match (header.member()?.as_str(), detail.split([':', '/']).next()?) {
        ("TextChanged", "insert") => edited(0, data.downcast_ref().ok()?),
        ("TextChanged", "delete") => edited(count(second), String::new()),
        ("StateChanged", "focused") if *first == 1 => Input::Focused(handle),
        ("ChildrenChanged", _) | ("StateChanged", "showing") => Input::Changed { pid, moved: true },
        ("StateChanged" | "PropertyChange", _) => Input::Changed { pid, moved: false },
        _ => return None,
    })
}
