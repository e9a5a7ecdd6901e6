//! The calls into macOS's libraries that answer an [`Api`]'s questions.

#![expect(unsafe_code, reason = "the Accessibility API is a C library")]

use std::ffi::{OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use objc2_application_services::{AXError, AXIsProcessTrusted, AXUIElement, AXValue, AXValueType};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFBundle, CFDictionary, CFNumber, CFRetained, CFString, CFType, CFURL, CGPoint, CGSize,
    ConcreteType,
};
use objc2_core_graphics::{CGPreflightListenEventAccess, CGWindowListCopyWindowInfo, CGWindowListOption};
use wb_core::{Error, ErrorCode, Result};

use super::api::{Api, Element, ListedWindow};
use super::desktop::MacDesktop;
use super::tap::Tap;
use crate::backend::Driver;
use crate::backend::SignalSource;
use crate::desktop::geometry::{Point, Rect};
use crate::desktop::platform::Pid;
use crate::desktop::watch::Watcher;
use crate::model::Surface;
use crate::rules::scope::Scope;

pub const SURFACE: Surface = Surface::Macos;
const DEADLINE_SECONDS: f32 = 0.3;
/// `PROC_PIDPATHINFO_MAXSIZE`
const LONGEST_PATH: u32 = 4096;

unsafe extern "C" {
    fn proc_pidpath(pid: c_int, buffer: *mut c_void, size: u32) -> c_int;
}

pub fn record(scope: Scope, from_terminal: bool) -> Result<Box<dyn SignalSource>> {
    check_available()?;
    let desktop = MacDesktop::new(System::new(), scope.clone());
    Ok(Box::new(Watcher::start(desktop, Tap::open()?, scope, from_terminal)?))
}

pub fn drive() -> Result<Box<dyn Driver>> {
    Err(Error::refused(ErrorCode::NeedsStep, "a desktop can't be driven unattended on macOS")
        .with_hint("have an agent with computer-use tools run it with --step"))
}

/// Says whether a recording could start here.
pub fn check_available() -> Result<String> {
    // SAFETY: it takes nothing, and only reads a setting.
    if unsafe { AXIsProcessTrusted() } && CGPreflightListenEventAccess() {
        return Ok("Accessibility and Input Monitoring are allowed".to_owned());
    }
    Err(Error::refused(ErrorCode::NoAccessibility, "macOS does not let this terminal read other apps or hear input")
        .with_hint("allow it under System Settings > Privacy & Security, in Accessibility and Input Monitoring"))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct AxElement(CFRetained<AXUIElement>);

struct System(AxElement);

impl System {
    fn new() -> Self {
        // SAFETY: neither has a precondition. Set on this element, the deadline holds for all.
        let system = unsafe {
            let system = AXUIElement::new_system_wide();
            system.set_messaging_timeout(DEADLINE_SECONDS);
            system
        };
        Self(AxElement(system))
    }
}

impl Api for System {
    type Element = AxElement;

    fn system(&self) -> AxElement {
        self.0.clone()
    }

    fn application(&self, pid: Pid) -> AxElement {
        // SAFETY: any number will do; one that is no app's gives an element that answers nothing.
        AxElement(unsafe { AXUIElement::new_application(pid.cast_signed()) })
    }

    fn element_at(&self, point: Point) -> Option<AxElement> {
        // SAFETY: `copied` gives a valid place for the answer.
        copied(|out| unsafe { self.0.0.copy_element_at_position(point.x as f32, point.y as f32, out) }).map(AxElement)
    }

    fn listed_windows(&self) -> Vec<ListedWindow> {
        let which = CGWindowListOption::OptionOnScreenOnly | CGWindowListOption::ExcludeDesktopElements;
        items::<CFDictionary>(CGWindowListCopyWindowInfo(which, 0))
            .iter()
            .filter_map(|info| listed_window(info))
            .collect()
    }

    fn program(&self, pid: Pid) -> Option<PathBuf> {
        let mut path = [0_u8; LONGEST_PATH as usize];
        // SAFETY: it writes at most as many bytes as it is told there is room for.
        let length = unsafe { proc_pidpath(pid.cast_signed(), path.as_mut_ptr().cast(), LONGEST_PATH) };
        let length = usize::try_from(length).ok().filter(|length| *length > 0)?;
        Some(OsStr::from_bytes(path.get(..length)?).into())
    }

    fn bundle_id(&self, folder: &Path) -> Option<String> {
        let url = CFURL::from_directory_path(folder)?;
        Some(CFBundle::new(None, Some(&url))?.identifier()?.to_string())
    }
}

fn listed_window(info: &CFDictionary) -> Option<ListedWindow> {
    let number = |dictionary: &CFDictionary, key| entry::<CFNumber>(dictionary, key)?.as_f64();
    let bounds = entry::<CFDictionary>(info, "kCGWindowBounds")?;
    let edge = |key| number(&bounds, key).map(|value| value as i32);
    Some(ListedWindow {
        number: number(info, "kCGWindowNumber")? as u32,
        pid: number(info, "kCGWindowOwnerPID")? as Pid,
        owner: entry::<CFString>(info, "kCGWindowOwnerName").map(|name| name.to_string()).unwrap_or_default(),
        layer: number(info, "kCGWindowLayer")? as i64,
        bounds: Rect::new(edge("X")?, edge("Y")?, edge("Width")?, edge("Height")?),
    })
}

fn entry<T: ConcreteType>(dictionary: &CFDictionary, key: &str) -> Option<CFRetained<T>> {
    // SAFETY: the window server's dictionaries have strings as keys, and hold only Core Foundation objects.
    let dictionary = unsafe { dictionary.cast_unchecked::<CFString, CFType>() };
    dictionary.get(&CFString::from_str(key))?.downcast().ok()
}

fn items<T: ConcreteType>(array: Option<CFRetained<CFArray>>) -> Vec<CFRetained<T>> {
    let Some(array) = array else { return Vec::new() };
    // SAFETY: these libraries' arrays hold only Core Foundation objects.
    let array = unsafe { CFRetained::cast_unchecked::<CFArray<CFType>>(array) };
    array.iter().filter_map(|item| item.downcast().ok()).collect()
}

/// Takes over what a function with `Copy` in its name gives.
fn copied<T: objc2_core_foundation::Type>(copy: impl FnOnce(NonNull<*const T>) -> AXError) -> Option<CFRetained<T>> {
    let mut pointer = std::ptr::null();
    let is_given = copy(NonNull::from(&mut pointer)) == AXError::Success;
    // SAFETY: on success the caller of such a function owns one reference.
    NonNull::new(pointer.cast_mut()).filter(|_| is_given).map(|pointer| unsafe { CFRetained::from_raw(pointer) })
}

impl AxElement {
    fn value(&self, attribute: &str) -> Option<CFRetained<CFType>> {
        // SAFETY: `copied` gives a valid place for the answer.
        copied(|out| unsafe { self.0.copy_attribute_value(&CFString::from_str(attribute), out) })
    }

    fn get<T: ConcreteType>(&self, attribute: &str) -> Option<CFRetained<T>> {
        self.value(attribute)?.downcast().ok()
    }
}

impl Element for AxElement {
    fn pid(&self) -> Option<Pid> {
        let mut pid = 0;
        // SAFETY: the pointer is to a local of the right type.
        (unsafe { self.0.pid(NonNull::from(&mut pid)) } == AXError::Success).then(|| pid.cast_unsigned())
    }

    fn string(&self, attribute: &str) -> String {
        let Some(value) = self.value(attribute) else { return String::new() };
        let address = || value.downcast_ref::<CFURL>().map(|url| url.string().to_string());
        value.downcast_ref::<CFString>().map(ToString::to_string).or_else(address).unwrap_or_default()
    }

    fn strings(&self, attribute: &str) -> Vec<String> {
        items::<CFString>(self.get(attribute)).iter().map(ToString::to_string).collect()
    }

    fn number(&self, attribute: &str) -> Option<i64> {
        self.get::<CFNumber>(attribute)?.as_i64()
    }

    fn flag(&self, attribute: &str) -> Option<bool> {
        self.get::<CFBoolean>(attribute).map(|flag| flag.as_bool())
    }

    fn element(&self, attribute: &str) -> Option<Self> {
        self.get(attribute).map(Self)
    }

    fn elements(&self, attribute: &str) -> Vec<Self> {
        items(self.get(attribute)).into_iter().map(Self).collect()
    }

    fn set_flag(&self, attribute: &str, value: bool) {
        // SAFETY: an app refuses an attribute that it does not know, or a value of the wrong type.
        unsafe { self.0.set_attribute_value(&CFString::from_str(attribute), CFBoolean::new(value)) };
    }

    fn bounds(&self) -> Rect {
        let mut corner = CGPoint::ZERO;
        let mut size = CGSize::ZERO;
        if let Some((position, extent)) = self.get::<AXValue>("AXPosition").zip(self.get::<AXValue>("AXSize")) {
            // SAFETY: each writes only if it holds the type that is named, which is the local's.
            unsafe {
                position.value(AXValueType::CGPoint, NonNull::from(&mut corner).cast());
                extent.value(AXValueType::CGSize, NonNull::from(&mut size).cast());
            }
        }
        Rect::new(corner.x as i32, corner.y as i32, size.width as i32, size.height as i32)
    }
}
