//! AT-SPI's objects as widgets.

use std::collections::HashMap;

use wb_core::Result;
use zbus::zvariant::{OwnedObjectPath, OwnedValue};

use super::bus::{self, Bus, PendingReply};
use crate::desktop::geometry::Rect;
use crate::desktop::platform::{Handle, Pid, Role, Widget};
use crate::model::Field;

const ROOT: &str = "/org/a11y/atspi/accessible/root";
const ON_SCREEN: u32 = 0;
const IN_WINDOW: u32 = 1;
const LABELLED_BY: u32 = 2;
/// A spreadsheet has two billion children, and would try to list them.
const MOST_CHILDREN: i32 = 2000;
const LONGEST_LABEL: usize = 200;

type Reference = (String, OwnedObjectPath);

/// Numbered as in `AtspiStateType`.
#[derive(Clone, Copy)]
enum State {
    Checked = 4,
    Editable = 7,
    Focused = 12,
    Modal = 16,
    MultiLine = 17,
    Pressed = 20,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    Visible = 30,
    IsDefault = 39,
    Checkable = 41,
}

#[derive(Clone, Copy)]
struct States(u64);

impl States {
    fn have(self, state: State) -> bool {
        self.0 >> state as u8 & 1 == 1
    }
}

/// Numbered as in `AtspiRole`.
mod number {
    pub const MENU: u32 = 33;
    pub const PASSWORD_TEXT: u32 = 40;
    pub const TOGGLE_BUTTON: u32 = 62;
    pub const WEB_DOCUMENTS: [u32; 2] = [82, 95];
    /// Its text is not its name.
    pub const TEXTS: [u32; 3] = [PASSWORD_TEXT, 61, 79];
}

fn role_of(number: u32) -> Role {
    match number {
        23 => Role::Window,
        2 | 9 | 16 | 19 | 22 => Role::Dialog, // alert, plain dialog, and the colour, file and font choosers
        49 | 68 | 82 | 95 => Role::Viewport,  // scroll pane, viewport and web documents
        39 | 63 | 87 | 99 => Role::Group,     // panel, tool bar, form and grouping
        34 => Role::MenuBar,
        8 | number::MENU | 35 | 45 => Role::MenuItem,
        10 | 43 | 57 | number::TOGGLE_BUTTON | 129 => Role::Button, // also column headers and menu buttons
        7 | 130 => Role::Checkbox,                                  // also a switch
        44 => Role::Radio,
        37 => Role::Tab,
        88 => Role::Link,
        11 => Role::Combobox,
        number::PASSWORD_TEXT | 61 | 79 => Role::Textbox,
        52 => Role::Spinbutton,
        48 => Role::Scrollbar,
        31 | 55 | 65 | 66 | 98 => Role::Table, // also lists and trees
        32 | 90 | 91 => Role::Row,
        56 => Role::Cell,
        29 | 54 | 81 | 83 | 116 => Role::Text, // label, status bar, caption, heading and static text
        26 | 27 => Role::Image,
        60 => Role::Terminal,
        5 | 6 | 15 | 18 | 51 | 80 => Role::Opaque, // calendar, canvas, dial, drawing area, slider and chart
        _ => Role::Pane,
    }
}

fn handles(references: Option<Vec<Reference>>) -> Vec<Handle> {
    references.unwrap_or_default().iter().map(|(app, path)| bus::handle(app, path.as_str())).collect()
}

/// The toolkits that need special handling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toolkit {
    /// It does not know where its windows are, nor say which widgets are on the screen, and names those that have no
    /// label after their class.
    Gtk4,
    /// It counts text in UTF-16, and pads what it is told is longer with garbage.
    Qt,
    Other,
}

/// The root objects of a process's apps.
pub fn roots(bus: &Bus, pid: Pid) -> Result<Vec<Handle>> {
    let mut roots = children(bus, &bus::handle(bus::REGISTRY, ROOT))?;
    // The bus knows each app's process, so no other app is asked anything, and one that hangs holds up nothing.
    for app in roots.iter().map(|root| bus::app_of(root)).filter(|app| bus.pids.get(app).is_none()) {
        if let Some(owner) = bus.ask(bus::DAEMON, "org.freedesktop.DBus.GetConnectionUnixProcessID", &app).answer()? {
            bus.pids.set(app, owner);
        }
    }
    roots.retain(|root| bus.pids.get(bus::app_of(root)) == Some(pid));
    Ok(roots)
}

pub fn children(bus: &Bus, parent: &str) -> Result<Vec<Handle>> {
    bus.ask(parent, "Accessible.GetChildren", &()).answer().map(handles)
}

/// Of the app that this object belongs to.
pub fn toolkit(bus: &Bus, object: &str) -> Result<Toolkit> {
    let root = bus::handle(bus::app_of(object), ROOT);
    let name = property(bus, &root, "Application.ToolkitName");
    let version = property(bus, &root, "Application.Version");
    Ok(match value::<String>(name)?.to_lowercase().as_str() {
        "gtk" if value::<String>(version)?.starts_with("4.") => Toolkit::Gtk4,
        "qt" => Toolkit::Qt,
        _ => Toolkit::Other,
    })
}

/// Asks in three rounds: states, then the basics of what is showing, then the details that its role calls for.
///
/// GTK 4's bounds are relative to their window.
pub fn describe(bus: &Bus, handles: &[Handle], toolkit: Toolkit) -> Result<Vec<Widget>> {
    let (shown, frame) =
        if toolkit == Toolkit::Gtk4 { (State::Visible, IN_WINDOW) } else { (State::Showing, ON_SCREEN) };
    let asked: Vec<_> = handles.iter().map(|handle| bus.ask(handle, "Accessible.GetState", &())).collect();
    let mut basics = Vec::new();
    for (handle, states) in handles.iter().zip(asked) {
        let words: Vec<u32> = states.answer()?.unwrap_or_default();
        let states = States(words.iter().take(2).rev().fold(0, |all, word| all << 32 | u64::from(*word)));
        basics.extend(states.have(shown).then(|| BasicQueries::ask(bus, handle, states, frame)));
    }
    let details = basics.into_iter().map(|queries| queries.ask_details(bus, toolkit)).collect::<Result<Vec<_>>>()?;
    details.into_iter().flatten().map(|details| details.finish(bus)).collect()
}

/// Whether a widget is checked, pressed or selected. `None` for one that can't be.
fn on_state(role: Role, role_number: u32, name: &str, states: States) -> Option<bool> {
    match role {
        // In GTK a list's check box is a cell with no name.
        Role::Cell if name.is_empty() => Some(states.have(State::Checked)),
        Role::Row | Role::Cell if states.have(State::Checkable) => Some(states.have(State::Checked)),
        Role::Tab | Role::Row | Role::Cell => Some(states.have(State::Selected)),
        Role::Checkbox | Role::Radio => Some(states.have(State::Checked)),
        _ if role_number == number::TOGGLE_BUTTON => Some(states.have(State::Checked) || states.have(State::Pressed)),
        _ => None,
    }
}

fn is_class_name(name: &str) -> bool {
    let kind = name.strip_prefix("Gtk").or(name.strip_prefix("Adw"));
    kind.is_some_and(|kind| kind.starts_with(char::is_uppercase) && !kind.contains(' '))
}

struct BasicQueries<'a> {
    handle: &'a Handle,
    states: States,
    role: PendingReply<'a>,
    name: PendingReply<'a>,
    child_count: PendingReply<'a>,
    extents: PendingReply<'a>,
}

struct DetailQueries<'a> {
    widget: Widget,
    description: Option<PendingReply<'a>>,
    children: Option<PendingReply<'a>>,
    text: Option<PendingReply<'a>>,
    relations: Option<PendingReply<'a>>,
    attributes: Option<PendingReply<'a>>,
    document: Option<PendingReply<'a>>,
}

impl<'a> BasicQueries<'a> {
    fn ask(bus: &'a Bus, handle: &'a Handle, states: States, frame: u32) -> Self {
        Self {
            handle,
            states,
            role: bus.ask(handle, "Accessible.GetRole", &()),
            name: property(bus, handle, "Accessible.Name"),
            child_count: property(bus, handle, "Accessible.ChildCount"),
            extents: bus.ask(handle, "Component.GetExtents", &frame),
        }
    }

    fn ask_details(self, bus: &'a Bus, toolkit: Toolkit) -> Result<Option<DetailQueries<'a>>> {
        let Self { handle, states, .. } = self;
        let Some(number) = self.role.answer::<u32>()? else { return Ok(None) };
        let (x, y, width, height) = self.extents.answer()?.unwrap_or_default();
        let child_count: i32 = value(self.child_count)?;
        let name = Some(value::<String>(self.name)?).filter(|name| toolkit != Toolkit::Gtk4 || !is_class_name(name));
        let name = name.unwrap_or_default();

        let has_text = number::TEXTS.contains(&number);
        let role = match role_of(number) {
            _ if child_count > MOST_CHILDREN => Role::Opaque,
            // In GTK a menu with a name is the entry that opens it.
            Role::MenuItem if number == number::MENU && name.is_empty() => Role::Pane,
            Role::Textbox if !states.have(State::Editable) => Role::Text,
            role => role,
        };
        let is_field = matches!(role, Role::Textbox | Role::Spinbutton);
        let on = on_state(role, number, &name, states);
        let widget = Widget {
            handle: handle.clone(),
            role,
            name,
            bounds: Rect::new(x, y, width, height),
            on,
            disabled: !states.have(State::Sensitive),
            focused: states.have(State::Focused),
            selected: states.have(State::Selected),
            modal: states.have(State::Modal),
            is_default: states.have(State::IsDefault),
            field: is_field.then(|| Field {
                multiline: states.have(State::MultiLine),
                concealed: number == number::PASSWORD_TEXT,
                ..Field::default()
            }),
            ..Widget::default()
        };
        let ask = |is_needed: bool, method| is_needed.then(|| bus.ask(handle, method, &()));
        let text_end = if is_field { -1 } else { LONGEST_LABEL as i32 };
        let lacks_label = widget.name.trim().is_empty() && (is_field || role.is_pressable());
        Ok(Some(DetailQueries {
            widget,
            description: lacks_label.then(|| property(bus, handle, "Accessible.Description")),
            children: ask((1..=MOST_CHILDREN).contains(&child_count), "Accessible.GetChildren"),
            text: (has_text || is_field).then(|| bus.ask(handle, "Text.GetText", &(0, text_end))),
            relations: ask(is_field || role == Role::Combobox, "Accessible.GetRelationSet"),
            attributes: ask(is_field, "Accessible.GetAttributes"),
            document: ask(number::WEB_DOCUMENTS.contains(&number), "Document.GetAttributes"),
        }))
    }
}

impl DetailQueries<'_> {
    fn finish(self, bus: &Bus) -> Result<Widget> {
        let mut widget = self.widget;
        widget.children = handles(answer(self.children)?);
        let text: Option<String> = answer(self.text)?;
        let mut attributes: HashMap<String, String> = answer(self.attributes)?.unwrap_or_default();
        let mut document: HashMap<String, String> = answer(self.document)?.unwrap_or_default();
        widget.url = document.remove("URI").or(document.remove("DocURL")).unwrap_or_default();

        // A combo box's own name is what is chosen in it.
        let relations: Vec<(u32, Vec<Reference>)> = answer(self.relations)?.unwrap_or_default();
        let labels = relations.into_iter().find(|(kind, _)| *kind == LABELLED_BY).map(|(_, labels)| labels);
        if let Some(label) = handles(labels).first() {
            let label: String = value(property(bus, label, "Accessible.Name"))?;
            widget.name = if label.is_empty() { widget.name } else { label };
        }
        match (&mut widget.field, text) {
            (Some(field), text) => {
                field.value = text.unwrap_or_default();
                let hints = ["text-input-type", "autocomplete", "id", "xml-roles"].map(|key| attributes.remove(key));
                field.hints = hints.into_iter().flatten().collect::<Vec<_>>().join(" ");
            }
            (None, Some(text)) if !text.is_empty() => widget.name = text,
            _ => {}
        }
        if let Some(description) = self.description.filter(|_| widget.name.trim().is_empty()) {
            widget.name = attributes.remove("placeholder-text").map_or_else(|| value(description), Ok)?;
        }
        widget.name = wb_core::text::head(&widget.name, LONGEST_LABEL).to_owned();
        Ok(widget)
    }
}

fn answer<T: serde::de::DeserializeOwned + zbus::zvariant::Type>(asked: Option<PendingReply>) -> Result<Option<T>> {
    asked.map_or(Ok(None), PendingReply::answer)
}

/// One at a time, because asking a Qt 5 app for all of an object's properties crashes it.
fn property<'a>(bus: &'a Bus, handle: &str, name: &str) -> PendingReply<'a> {
    let (interface, name) = name.split_once('.').unwrap_or_default();
    bus.ask(handle, "org.freedesktop.DBus.Properties.Get", &(format!("org.a11y.atspi.{interface}"), name))
}

fn value<T: TryFrom<OwnedValue> + Default>(property: PendingReply) -> Result<T> {
    Ok(property.answer::<OwnedValue>()?.and_then(|value| value.try_into().ok()).unwrap_or_default())
}
