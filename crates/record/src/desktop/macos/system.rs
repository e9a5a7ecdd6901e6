//! The Accessibility API's elements as widgets.

#![expect(unsafe_code, reason = "the Accessibility API is a C library")]

use std::collections::HashMap;
use std::ptr::NonNull;

use objc2_application_services::{AXError, AXIsProcessTrusted, AXUIElement, AXValue, AXValueType};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFNumber, CFRetained, CFString, CFType, CFURL, CGPoint, CGSize, ConcreteType,
};
use objc2_core_graphics::CGPreflightListenEventAccess;
use wb_core::{Error, ErrorCode, Result};

use super::names;
use super::tap::Tap;
use crate::backend::Driver;
use crate::backend::SignalSource;
use crate::desktop::geometry::{Point, Rect};
use crate::desktop::platform::{Desktop, Handle, Pid, Role, Widget, Window};
use crate::desktop::watch::Watcher;
use crate::model::{Field, Surface};
use crate::rules::scope::Scope;

pub const SURFACE: Surface = Surface::Macos;
const DEADLINE_SECONDS: f32 = 0.3;
/// Past this many, handles are given out anew.
const MOST_HANDLES: usize = 200_000;

pub fn record(scope: Scope, from_terminal: bool) -> Result<Box<dyn SignalSource>> {
    check_available()?;
    Ok(Box::new(Watcher::start(MacDesktop::new(), Tap::open()?, scope, from_terminal)?))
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
struct Element(CFRetained<AXUIElement>);

struct MacDesktop {
    system: Element,
    numbers: HashMap<Element, u32>,
    elements: HashMap<Handle, Element>,
    last_number: u32,
}

impl MacDesktop {
    fn new() -> Self {
        // SAFETY: neither has a precondition. Set on this element, the deadline holds for all.
        let system = unsafe {
            let system = AXUIElement::new_system_wide();
            system.set_messaging_timeout(DEADLINE_SECONDS);
            system
        };
        Self { system: Element(system), numbers: HashMap::new(), elements: HashMap::new(), last_number: 0 }
    }

    fn number(&mut self, element: Element) -> u32 {
        *self.numbers.entry(element).or_insert_with_key(|element| {
            self.last_number += 1;
            self.elements.insert(self.last_number.to_string(), element.clone());
            self.last_number
        })
    }

    fn handles(&mut self, elements: impl IntoIterator<Item = Element>) -> Vec<Handle> {
        elements.into_iter().map(|element| self.number(element).to_string()).collect()
    }

    /// A click belongs to the process of the element under it, which need not be the one in front.
    fn window(&mut self, element: Element, is_front: bool) -> Option<Window> {
        let pid = element.pid()?;
        let bounds = element.bounds();
        let title = element.string("AXTitle");
        let app = Element::application(pid).string("AXTitle");
        Some(Window { id: self.number(element), pid, app, title, bounds, content: bounds, is_front })
    }

    fn widget(&mut self, handle: &Handle) -> Option<Widget> {
        let element = self.elements.get(handle)?.clone();
        // A menu that is closed has no size.
        let bounds = Some(element.bounds()).filter(|bounds| bounds.area() > 0)?;
        let kind = element.string("AXRole");
        let subrole = element.string("AXSubrole");
        let role = names::role(&kind, &subrole);
        let label = element.element("AXTitleUIElement").map(|label| label.string("AXValue"));
        let own = [if role == Role::Text { "AXValue" } else { "AXTitle" }, "AXDescription", "AXPlaceholderValue"];
        let name = label.into_iter().chain(own.iter().map(|key| element.string(key))).find(|name| !name.is_empty());
        let is_checked = || element.get::<CFNumber>("AXValue").and_then(|value| value.as_i64()) == Some(1);
        let default = || element.element("AXWindow")?.element("AXDefaultButton");
        let children = element.elements(if role == Role::Table { "AXVisibleRows" } else { "AXChildren" });
        Some(Widget {
            handle: handle.clone(),
            role,
            name: name.unwrap_or_default(),
            bounds,
            on: matches!(role, Role::Checkbox | Role::Radio | Role::Tab).then(is_checked),
            disabled: element.flag("AXEnabled") == Some(false),
            focused: element.flag("AXFocused") == Some(true),
            selected: element.flag("AXSelected") == Some(true),
            modal: role == Role::Dialog && element.flag("AXModal") == Some(true),
            is_default: role == Role::Button && default().as_ref() == Some(&element),
            field: matches!(role, Role::Textbox | Role::Searchbox).then(|| Field {
                value: element.string("AXValue"),
                hints: element.string("AXIdentifier"),
                multiline: kind == "AXTextArea",
                concealed: subrole == "AXSecureTextField",
                sent: None,
            }),
            url: if kind == "AXWebArea" { element.url() } else { String::new() },
            children: self.handles(if children.is_empty() { element.elements("AXChildren") } else { children }),
        })
    }
}

impl Desktop for MacDesktop {
    fn windows(&mut self, pointer: Point) -> Result<Vec<Window>> {
        if self.numbers.len() > MOST_HANDLES {
            self.numbers.clear();
            self.elements.clear();
        }
        let front = self.system.element("AXFocusedApplication").and_then(|app| app.element("AXFocusedWindow"));
        // A menu is in no window, so its entry stands for one.
        let under = self.system.at(pointer).map(|element| element.element("AXWindow").unwrap_or(element));
        let under = under.filter(|under| Some(under) != front.as_ref()).and_then(|under| self.window(under, false));
        Ok(under.into_iter().chain(front.and_then(|front| self.window(front, true))).collect())
    }

    fn top_widgets(&mut self, pid: Pid) -> Result<Vec<Handle>> {
        Ok(self.handles(Element::application(pid).elements("AXChildren")))
    }

    fn describe(&mut self, handles: &[Handle]) -> Result<Vec<Widget>> {
        Ok(handles.iter().filter_map(|handle| self.widget(handle)).collect())
    }
}

/// Takes over what a function with `Copy` in its name gives.
fn copied<T: objc2_core_foundation::Type>(copy: impl FnOnce(NonNull<*const T>) -> AXError) -> Option<CFRetained<T>> {
    let mut pointer = std::ptr::null();
    let is_given = copy(NonNull::from(&mut pointer)) == AXError::Success;
    // SAFETY: on success the caller of such a function owns one reference.
    NonNull::new(pointer.cast_mut()).filter(|_| is_given).map(|pointer| unsafe { CFRetained::from_raw(pointer) })
}

impl Element {
    fn application(pid: Pid) -> Self {
        // SAFETY: any number will do; one that is no app's gives an element that answers nothing.
        Self(unsafe { AXUIElement::new_application(pid.cast_signed()) })
    }

    fn at(&self, point: Point) -> Option<Self> {
        // SAFETY: `copied` gives a valid place for the answer.
        copied(|out| unsafe { self.0.copy_element_at_position(point.x as f32, point.y as f32, out) }).map(Self)
    }

    fn pid(&self) -> Option<Pid> {
        let mut pid = 0;
        // SAFETY: the pointer is to a local of the right type.
        (unsafe { self.0.pid(NonNull::from(&mut pid)) } == AXError::Success).then(|| pid.cast_unsigned())
    }

    fn get<T: ConcreteType>(&self, attribute: &str) -> Option<CFRetained<T>> {
        // SAFETY: `copied` gives a valid place for the answer.
        copied(|out| unsafe { self.0.copy_attribute_value(&CFString::from_str(attribute), out) })?.downcast().ok()
    }

    fn string(&self, attribute: &str) -> String {
        self.get::<CFString>(attribute).map(|text| text.to_string()).unwrap_or_default()
    }

    fn url(&self) -> String {
        self.get::<CFURL>("AXURL").map(|url| url.string().to_string()).unwrap_or_default()
    }

    fn flag(&self, attribute: &str) -> Option<bool> {
        self.get::<CFBoolean>(attribute).map(|flag| flag.as_bool())
    }

    fn element(&self, attribute: &str) -> Option<Self> {
        self.get(attribute).map(Self)
    }

    fn elements(&self, attribute: &str) -> Vec<Self> {
        let Some(array) = self.get::<CFArray>(attribute) else { return Vec::new() };
        // SAFETY: this API's arrays hold only Core Foundation objects.
        let array = unsafe { CFRetained::cast_unchecked::<CFArray<CFType>>(array) };
        array.iter().filter_map(|item| item.downcast().ok()).map(Self).collect()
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
