//! A listen-only event tap, on a thread of its own. Its callback only copies, so that it never holds up the user.

#![expect(unsafe_code, reason = "Core Graphics is a C library")]

use std::cell::OnceCell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use objc2_core_foundation::{
    CFMachPort, CFRetained, CFRunLoop, CFRunLoopRunResult, kCFRunLoopCommonModes, kCFRunLoopDefaultMode,
};
use objc2_core_graphics::{
    CGEvent, CGEventField, CGEventFlags, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventTapProxy,
    CGEventType,
};
use wb_core::{Error, ErrorCode, Result};

use super::names;
use crate::desktop::geometry::Point;
use crate::desktop::key::{Key, Modifiers};
use crate::desktop::platform::{Button, Input, InputListener};

const WANTED: [CGEventType; 8] = [
    CGEventType::LeftMouseDown,
    CGEventType::LeftMouseUp,
    CGEventType::RightMouseDown,
    CGEventType::RightMouseUp,
    CGEventType::OtherMouseDown,
    CGEventType::MouseMoved,
    CGEventType::ScrollWheel,
    CGEventType::KeyDown,
];

/// Nothing announces secure input, so it is asked for this often.
const SECURE_INPUT_SECONDS: f64 = 0.2;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    /// While it is on, as in a password field, no event tap hears a key.
    safe fn IsSecureEventInputEnabled() -> u8;
}

pub struct Tap(Receiver<Input>);

struct Listener {
    inputs: Sender<Input>,
    port: OnceCell<CFRetained<CFMachPort>>,
}

impl Tap {
    pub fn open() -> Result<Self> {
        let (inputs, received) = mpsc::channel();
        let (ready, started) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let listener = Listener { inputs, port: OnceCell::new() };
            if listener.attach().is_some() && ready.send(()).is_ok() {
                listener.listen();
            }
        })?;
        started.recv_timeout(Duration::from_secs(5)).map(|()| Self(received)).map_err(|_| stopped())
    }
}

impl InputListener for Tap {
    fn next(&mut self, timeout: Duration) -> Result<Option<Input>> {
        match self.0.recv_timeout(timeout) {
            Ok(input) => Ok(Some(input)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(stopped()),
        }
    }
}

impl Listener {
    fn listen(&self) {
        // SAFETY: a constant of the framework.
        let mode = unsafe { kCFRunLoopDefaultMode };
        while CFRunLoop::run_in_mode(mode, SECURE_INPUT_SECONDS, false) == CFRunLoopRunResult::TimedOut {
            if IsSecureEventInputEnabled() != 0 && self.inputs.send(Input::KeysHidden).is_err() {
                return;
            }
        }
    }

    fn attach(&self) -> Option<()> {
        let mask = WANTED.iter().fold(0, |mask, kind| mask | 1 << kind.0);
        let place = CGEventTapLocation::SessionEventTap;
        let last = CGEventTapPlacement::TailAppendEventTap;
        let listener = std::ptr::from_ref(self).cast_mut().cast();
        // SAFETY: the callback runs only inside this thread's run loop, which `self` outlives.
        let port =
            unsafe { CGEvent::tap_create(place, last, CGEventTapOptions::ListenOnly, mask, Some(on_event), listener) }?;
        let source = CFMachPort::new_run_loop_source(None, Some(&port), 0)?;
        // SAFETY: a constant of the framework.
        CFRunLoop::current()?.add_source(Some(&source), unsafe { kCFRunLoopCommonModes });
        self.port.set(port).ok()
    }
}

unsafe extern "C-unwind" fn on_event(
    _: CGEventTapProxy,
    kind: CGEventType,
    event: NonNull<CGEvent>,
    listener: *mut c_void,
) -> *mut CGEvent {
    // SAFETY: it is the pointer that `attach` gave.
    let listener = unsafe { &*listener.cast::<Listener>() };
    let input = if matches!(kind, CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput) {
        listener.port.get().inspect(|port| CGEvent::tap_enable(port, true));
        Some(Input::Missed)
    } else {
        // SAFETY: the system lends the event for the length of this call.
        translate(kind, unsafe { event.as_ref() })
    };
    input.map(|input| listener.inputs.send(input));
    event.as_ptr()
}

fn translate(kind: CGEventType, event: &CGEvent) -> Option<Input> {
    let location = CGEvent::location(Some(event));
    let at = Point { x: location.x as i64, y: location.y as i64 };
    let press = |button| Input::Press { at, button, time: Instant::now() };
    Some(match kind {
        CGEventType::LeftMouseDown => press(Button::Left),
        CGEventType::RightMouseDown => press(Button::Right),
        CGEventType::OtherMouseDown => press(Button::Other),
        CGEventType::LeftMouseUp | CGEventType::RightMouseUp => Input::Release(at),
        CGEventType::MouseMoved => Input::Pointer(at),
        CGEventType::ScrollWheel => Input::Wheel(at),
        CGEventType::KeyDown => Input::Key(key(event)),
        _ => return None,
    })
}

/// The character comes from the event itself: asking the keyboard layout, off the main thread, aborts the process.
fn key(event: &CGEvent) -> Key {
    let mut units = [0; 4];
    let mut length = 0;
    // SAFETY: it writes at most as many units as it is told there is room for.
    unsafe { CGEvent::keyboard_get_unicode_string(Some(event), units.len() as _, &raw mut length, units.as_mut_ptr()) };
    let typed = String::from_utf16_lossy(&units[..units.len().min(length as usize)]);
    let flags = CGEvent::flags(Some(event));
    let held = Modifiers {
        control: flags.contains(CGEventFlags::MaskControl),
        alt: flags.contains(CGEventFlags::MaskAlternate),
        shift: flags.contains(CGEventFlags::MaskShift),
        meta: flags.contains(CGEventFlags::MaskCommand),
    };
    names::key(CGEvent::integer_value_field(Some(event), CGEventField::KeyboardEventKeycode), &typed, held)
}

fn stopped() -> Error {
    Error::new(ErrorCode::NoEventTap, "macOS does not let us listen to the mouse and keyboard")
        .with_hint("allow your terminal under System Settings > Privacy & Security > Input Monitoring")
}
