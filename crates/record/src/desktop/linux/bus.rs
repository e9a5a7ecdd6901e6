//! The accessibility bus. Many calls are sent before any reply is awaited, because a window takes hundreds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use wb_core::{Error, ErrorCode, Result};
use zbus::Message;
use zbus::blocking::{Connection, MessageIterator, connection};
use zbus::message::Type;
use zbus::zvariant::{self, DynamicType};

use super::{DEADLINE, no_answer, with_deadline};
use crate::desktop::platform::{Handle, Pid};

pub const REGISTRY: &str = "org.a11y.atspi.Registry";
pub const DAEMON: &str = "org.freedesktop.DBus/org/freedesktop/DBus";

pub struct Bus {
    connection: Connection,
    replies: Receiver<Message>,
    /// The calls that are under way, each with its reply if that came while another was awaited.
    under_way: RefCell<HashMap<NonZeroU32, Option<Message>>>,
    pub pids: Pids,
}

/// The process behind each app's name on the bus.
#[derive(Clone, Default)]
pub struct Pids(Arc<Mutex<HashMap<String, Pid>>>);

impl Pids {
    pub fn get(&self, name: &str) -> Option<Pid> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(name).copied()
    }

    pub fn set(&self, name: &str, pid: Pid) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), pid);
    }
}

/// A call that has been sent, and whose reply has not been read yet.
#[must_use]
pub struct PendingReply<'a> {
    bus: &'a Bus,
    /// `None` if it could not be sent, as when an app gave a malformed path.
    serial: Option<NonZeroU32>,
}

/// A handle is the app's name on the bus and then the object's path.
pub fn handle(app: &str, path: &str) -> Handle {
    format!("{app}{path}")
}

pub fn app_of(handle: &str) -> &str {
    &handle[..handle.find('/').unwrap_or(0)]
}

impl Bus {
    /// `on_signal` runs on a thread of its own, and gets `None` when the bus has gone.
    pub fn connect(on_signal: impl Fn(Option<(&Message, &Pids)>) + Send + 'static) -> Result<Self> {
        let connection = with_deadline("the session bus", || open().map_err(unavailable))?;
        let messages = MessageIterator::from(&connection);
        let (sender, replies) = mpsc::channel();
        let pids = Pids::default();
        let known = pids.clone();
        std::thread::Builder::new().spawn(move || {
            for message in messages.map_while(zbus::Result::ok) {
                match message.message_type() {
                    Type::Signal => on_signal(Some((&message, &known))),
                    _ if sender.send(message).is_err() => return,
                    _ => {}
                }
            }
            on_signal(None);
        })?;
        Ok(Self { connection, replies, under_way: RefCell::default(), pids })
    }

    /// `method` is an interface and a member. Those of AT-SPI go by their last word, as in `Text.GetText`.
    pub fn ask(&self, handle: &str, method: &str, arguments: &(impl Serialize + DynamicType)) -> PendingReply<'_> {
        let serial = self.send(handle, method, arguments).ok();
        self.under_way.borrow_mut().extend(serial.map(|serial| (serial, None)));
        PendingReply { bus: self, serial }
    }

    /// Returns the serial number that the reply will refer to.
    fn send(&self, handle: &str, method: &str, arguments: &(impl Serialize + DynamicType)) -> zbus::Result<NonZeroU32> {
        let (app, path) = handle.split_at(app_of(handle).len());
        let (interface, member) = method.rsplit_once('.').unwrap_or_default();
        let prefix = if interface.contains('.') { "" } else { "org.a11y.atspi." };
        let call = Message::method_call(path, member)?.destination(app)?.interface(format!("{prefix}{interface}"))?;
        let call = call.build(arguments)?;
        self.connection.send(&call)?;
        Ok(call.primary_header().serial_num())
    }
}

impl PendingReply<'_> {
    /// `None` if the object is gone, or does not have that method.
    pub fn answer<T: DeserializeOwned + zvariant::Type>(self) -> Result<Option<T>> {
        let Some(serial) = self.serial else { return Ok(None) };
        let mut under_way = self.bus.under_way.borrow_mut();
        loop {
            if let Some(Some(reply)) = under_way.get(&serial) {
                return Ok(reply.body().deserialize().ok().filter(|_| reply.message_type() == Type::MethodReturn));
            }
            let reply = self.bus.replies.recv_timeout(DEADLINE).map_err(|_| no_answer("the app"))?;
            let slot = reply.header().reply_serial().and_then(|answered| under_way.get_mut(&answered));
            if let Some(slot) = slot {
                *slot = Some(reply);
            }
        }
    }
}

impl Drop for PendingReply<'_> {
    fn drop(&mut self) {
        self.serial.map(|serial| self.bus.under_way.borrow_mut().remove(&serial));
    }
}

fn open() -> zbus::Result<Connection> {
    let address = match std::env::var("AT_SPI_BUS_ADDRESS") {
        Ok(address) => address,
        Err(_) => Connection::session()?
            .call_method(Some("org.a11y.Bus"), "/org/a11y/bus", Some("org.a11y.Bus"), "GetAddress", &())?
            .body()
            .deserialize()?,
    };
    connection::Builder::address(address.as_str())?.build()
}

fn unavailable(cause: zbus::Error) -> Error {
    Error::new(ErrorCode::NoAccessibility, format!("the accessibility bus can't be reached: {cause}"))
        .with_hint("install at-spi2-core, and run this inside the desktop's session")
}
