//! AT-SPI's objects as widgets.

use std::collections::HashMap;

use wb_core::Result;
use zbus::zvariant::{OwnedObjectPath, OwnedValue};

use super::bus::{self, Asked, Bus};
use crate::desktop::desk::{Handle, Pid, Role, Widget};
use crate::desktop::geometry::Rect;
use crate::model::Field;

const REGISTRY: &str = "org.a11y.atspi.Registry/org/a11y/atspi/accessible/root";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties.GetAll";
const ON_SCREEN: u32 = 0;
const LABELLED_BY: u32 = 2;
/// A spreadsheet has two billion children, and would try to list them.
const MOST_CHILDREN: i32 = 2000;
const LONGEST_LABEL: usize = 200;

type Reference = (String, OwnedObjectPath);
type Properties = HashMap<String, OwnedValue>;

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
    IsDefault = 39,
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

pub fn tops(bus: &Bus, pid: Pid) -> Result<Vec<Handle>> {
    let mut tops = Vec::new();
    for root in handles(bus.ask(REGISTRY, "Accessible.GetChildren", &()).answer()?) {
        // The bus knows each app's process, so no other app is asked anything, and one that hangs holds up nothing.
        let app = bus::app_of(&root);
        if bus.pids.get(app).is_none()
            && let Some(owner) =
                bus.ask(bus::DAEMON, "org.freedesktop.DBus.GetConnectionUnixProcessID", &app).answer()?
        {
            bus.pids.set(app, owner);
        }
        if bus.pids.get(app) == Some(pid) {
            tops.extend(handles(bus.ask(&root, "Accessible.GetChildren", &()).answer()?));
        }
    }
    Ok(tops)
}

/// In three rounds, each of which tells what is worth asking in the next.
pub fn describe(bus: &Bus, handles: &[Handle]) -> Result<Vec<Widget>> {
    let asked: Vec<_> = handles.iter().map(|handle| bus.ask(handle, "Accessible.GetState", &())).collect();
    let mut outlines = Vec::new();
    for (handle, states) in handles.iter().zip(asked) {
        let words: Vec<u32> = states.answer()?.unwrap_or_default();
        let states = States(words.iter().take(2).rev().fold(0, |all, word| all << 32 | u64::from(*word)));
        outlines.extend(states.have(State::Showing).then(|| Outline::ask(bus, handle, states)));
    }
    let details: Vec<_> = outlines.into_iter().map(|outline| outline.ask_details(bus)).collect::<Result<_>>()?;
    details.into_iter().flatten().map(|details| details.finish(bus)).collect()
}

struct Outline<'a> {
    handle: &'a Handle,
    states: States,
    role: Asked<'a>,
    properties: Asked<'a>,
    extents: Asked<'a>,
}

struct Details<'a> {
    widget: Widget,
    description: String,
    children: Option<Asked<'a>>,
    text: Option<Asked<'a>>,
    relations: Option<Asked<'a>>,
    attributes: Option<Asked<'a>>,
    document: Option<Asked<'a>>,
}

impl<'a> Outline<'a> {
    fn ask(bus: &'a Bus, handle: &'a Handle, states: States) -> Self {
        Self {
            handle,
            states,
            role: bus.ask(handle, "Accessible.GetRole", &()),
            properties: bus.ask(handle, PROPERTIES, &"org.a11y.atspi.Accessible"),
            extents: bus.ask(handle, "Component.GetExtents", &ON_SCREEN),
        }
    }

    fn ask_details(self, bus: &'a Bus) -> Result<Option<Details<'a>>> {
        let Self { handle, states, .. } = self;
        let Some(number) = self.role.answer::<u32>()? else { return Ok(None) };
        let properties: Properties = self.properties.answer()?.unwrap_or_default();
        let (x, y, width, height) = self.extents.answer()?.unwrap_or_default();
        let child_count = properties.get("ChildCount").and_then(|count| count.downcast_ref().ok()).unwrap_or(0);
        let name = string(&properties, "Name");

        let has_text = number::TEXTS.contains(&number);
        let role = match role_of(number) {
            _ if child_count > MOST_CHILDREN => Role::Opaque,
            // In GTK a menu with a name is the entry that opens it.
            Role::MenuItem if number == number::MENU && name.is_empty() => Role::Pane,
            Role::Textbox if !states.have(State::Editable) => Role::Text,
            role => role,
        };
        let is_field = matches!(role, Role::Textbox | Role::Spinbutton);
        let on = match role {
            Role::Tab | Role::Row | Role::Cell => Some(states.have(State::Selected)),
            Role::Checkbox | Role::Radio => Some(states.have(State::Checked)),
            _ => (number == number::TOGGLE_BUTTON).then(|| states.have(State::Checked) || states.have(State::Pressed)),
        };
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
        Ok(Some(Details {
            widget,
            description: string(&properties, "Description"),
            children: ask((1..=MOST_CHILDREN).contains(&child_count), "Accessible.GetChildren"),
            text: (has_text || is_field).then(|| bus.ask(handle, "Text.GetText", &(0, text_end))),
            relations: ask(is_field || role == Role::Combobox, "Accessible.GetRelationSet"),
            attributes: ask(is_field, "Accessible.GetAttributes"),
            document: ask(number::WEB_DOCUMENTS.contains(&number), "Document.GetAttributes"),
        }))
    }
}

impl Details<'_> {
    fn finish(self, bus: &Bus) -> Result<Widget> {
        let mut widget = self.widget;
        widget.children = handles(answer(self.children)?);
        let text: Option<String> = answer(self.text)?;
        let mut attributes: HashMap<String, String> = answer(self.attributes)?.unwrap_or_default();
        let mut document: HashMap<String, String> = answer(self.document)?.unwrap_or_default();
        widget.url = document.remove("URI").or(document.remove("DocURL")).unwrap_or_default();

        // A combo box's own name is what is chosen in it.
        let relations: Vec<(u32, Vec<Reference>)> = answer(self.relations)?.unwrap_or_default();
        if let Some(label) = handles(relations.into_iter().find(|(kind, _)| *kind == LABELLED_BY).map(|r| r.1)).first()
        {
            let properties = bus.ask(label, PROPERTIES, &"org.a11y.atspi.Accessible").answer()?;
            widget.name = string(&properties.unwrap_or_default(), "Name");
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
        if widget.name.trim().is_empty() && (widget.field.is_some() || widget.role.is_pressed()) {
            widget.name = attributes.remove("placeholder-text").unwrap_or(self.description);
        }
        widget.name = wb_core::text::head(&widget.name, LONGEST_LABEL).to_owned();
        Ok(widget)
    }
}

fn answer<T: serde::de::DeserializeOwned + zbus::zvariant::Type>(asked: Option<Asked>) -> Result<Option<T>> {
    asked.map_or(Ok(None), Asked::answer)
}

fn string(properties: &Properties, key: &str) -> String {
    properties.get(key).and_then(|value| value.downcast_ref().ok()).unwrap_or_default()
}
