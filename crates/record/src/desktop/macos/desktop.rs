//! The Accessibility API's elements as windows and widgets.

use std::collections::{HashMap, HashSet};

use wb_core::Result;

use super::api::{Api, Element, ListedWindow};
use super::app::App;
use super::names;
use crate::desktop::geometry::Point;
use crate::desktop::platform::{Desktop, Handle, Pid, Role, Widget, Window};
use crate::model::Field;
use crate::rules::scope::Scope;

/// Past this many, handles are given out anew.
const MOST_HANDLES: usize = 200_000;
/// Keeps the window server's numbers apart from those that we give to elements.
const LISTED_WINDOW_BIT: u32 = 1 << 31;
/// An Electron app shows its widgets only while this is set on it.
const SHOW_WIDGETS: &str = "AXManualAccessibility";
/// The classes of the input and the output of xterm.js, which is the terminal inside VS Code and many other apps.
const TERMINAL_CLASSES: [&str; 2] = ["xterm-helper-textarea", "xterm-accessibility"];

pub struct MacDesktop<A: Api> {
    api: A,
    scope: Scope,
    numbers: HashMap<A::Element, u32>,
    elements: HashMap<Handle, A::Element>,
    last_number: u32,
    terminal_windows: HashSet<A::Element>,
    /// The apps on which we set [`SHOW_WIDGETS`]. It slows them down, so it is cleared at the end.
    asked_to_show: HashSet<Pid>,
}

impl<A: Api> MacDesktop<A> {
    pub fn new(api: A, scope: Scope) -> Self {
        Self {
            api,
            scope,
            numbers: HashMap::new(),
            elements: HashMap::new(),
            last_number: 0,
            terminal_windows: HashSet::new(),
            asked_to_show: HashSet::new(),
        }
    }

    fn number(&mut self, element: A::Element) -> u32 {
        *self.numbers.entry(element).or_insert_with_key(|element| {
            self.last_number += 1;
            self.elements.insert(self.last_number.to_string(), element.clone());
            self.last_number
        })
    }

    fn handles(&mut self, elements: Vec<A::Element>) -> Vec<Handle> {
        elements.into_iter().map(|element| self.number(element).to_string()).collect()
    }

    /// The system's own answer fails for Chromium's apps, and for a caller outside a bundle. Then each app that has a
    /// window is asked. If none says yes, nothing is in front, and keys become gaps.
    fn front_pid(&self) -> Option<Pid> {
        if let Some(pid) = self.api.system().element("AXFocusedApplication").and_then(|app| app.pid()) {
            return Some(pid);
        }
        let mut asked = HashSet::new();
        let owners = self.api.listed_windows().into_iter().filter(|window| window.layer == 0).map(|window| window.pid);
        owners.filter(|pid| asked.insert(*pid)).find(|pid| self.api.application(*pid).flag("AXFrontmost") == Some(true))
    }

    fn front_window(&mut self) -> Option<Window> {
        let pid = self.front_pid()?;
        let window = match self.api.application(pid).element("AXFocusedWindow") {
            Some(element) => self.window(element),
            None => self.listed_window(|window| window.pid == pid),
        };
        window.map(|window| Window { is_front: true, ..window })
    }

    /// A click belongs to the process of the element under it, which need not be the one in front.
    fn window_at(&mut self, point: Point) -> Option<Window> {
        match self.api.element_at(point) {
            // A menu is in no window, so its entry stands for one.
            Some(element) => self.window(element.element("AXWindow").unwrap_or(element)),
            None => self.listed_window(|window| window.bounds.contains(point)),
        }
    }

    fn window(&mut self, element: A::Element) -> Option<Window> {
        let pid = element.pid()?;
        let bounds = element.bounds();
        let title = element.string("AXTitle");
        let app = App::identify(&self.api, pid).name_in(&self.scope);
        Some(Window { id: self.number(element), pid, app, title, bounds, content: bounds, is_front: false })
    }

    /// The topmost ordinary window that fits, for an app that does not answer.
    fn listed_window(&self, fits: impl Fn(&ListedWindow) -> bool) -> Option<Window> {
        let ListedWindow { number, pid, bounds, .. } =
            self.api.listed_windows().into_iter().find(|window| window.layer == 0 && fits(window))?;
        let app = App::identify(&self.api, pid).name_in(&self.scope);
        Some(Window { id: number | LISTED_WINDOW_BIT, pid, app, bounds, content: bounds, ..Window::default() })
    }

    fn widget(&mut self, handle: &Handle) -> Option<Widget> {
        let element = self.elements.get(handle)?.clone();
        // A menu that is closed has no size.
        let bounds = Some(element.bounds()).filter(|bounds| bounds.area() > 0)?;
        let kind = element.string("AXRole");
        let is_terminal_window = self.terminal_windows.contains(&element);
        if is_terminal_window || is_terminal(&element, &kind) {
            // Neither its text nor its parts are read: they hold commands and their output.
            let focused = element.flag(if is_terminal_window { "AXMain" } else { "AXFocused" }) == Some(true);
            return Some(Widget { handle: handle.clone(), role: Role::Terminal, bounds, focused, ..Widget::default() });
        }
        let subrole = element.string("AXSubrole");
        let mut role = names::role(&kind, &subrole);
        let children = children(&element, role);
        if children.is_empty() && matches!(role, Role::Group | Role::Pane | Role::Viewport) && fills_window(&element) {
            // So looks a web page that is not shown to us yet. A click in it must not pass for one on empty space.
            role = Role::Opaque;
        }
        let default_button = || element.element("AXWindow")?.element("AXDefaultButton");
        Some(Widget {
            handle: handle.clone(),
            role,
            name: label(&element, role),
            bounds,
            on: matches!(role, Role::Checkbox | Role::Radio | Role::Tab).then(|| element.number("AXValue") == Some(1)),
            disabled: element.flag("AXEnabled") == Some(false),
            focused: element.flag("AXFocused") == Some(true),
            selected: element.flag("AXSelected") == Some(true),
            modal: role == Role::Dialog && element.flag("AXModal") == Some(true),
            is_default: role == Role::Button && default_button().as_ref() == Some(&element),
            field: matches!(role, Role::Textbox | Role::Searchbox).then(|| Field {
                value: element.string("AXValue"),
                hints: element.string("AXIdentifier"),
                multiline: kind == "AXTextArea",
                concealed: subrole == "AXSecureTextField",
                ..Field::default()
            }),
            url: if kind == "AXWebArea" { element.string("AXURL") } else { String::new() },
            children: self.handles(children),
        })
    }
}

impl<A: Api> Desktop for MacDesktop<A> {
    fn windows(&mut self, pointer: Point) -> Result<Vec<Window>> {
        if self.numbers.len() > MOST_HANDLES {
            self.numbers.clear();
            self.elements.clear();
            self.terminal_windows.clear();
        }
        let front = self.front_window();
        let under = self.window_at(pointer).filter(|under| front.as_ref().is_none_or(|front| front.id != under.id));
        Ok(under.into_iter().chain(front).collect())
    }

    /// It is called only for apps that may be recorded, so no other app is changed.
    fn top_widgets(&mut self, pid: Pid) -> Result<Vec<Handle>> {
        let application = self.api.application(pid);
        if application.flag(SHOW_WIDGETS) != Some(true) {
            application.set_flag(SHOW_WIDGETS, true);
            self.asked_to_show.insert(pid);
        }
        let top_widgets = application.elements("AXChildren");
        if App::identify(&self.api, pid).may_be_terminal() {
            let windows = top_widgets.iter().filter(|top| top.string("AXRole") != "AXMenuBar");
            self.terminal_windows.extend(windows.cloned());
        }
        Ok(self.handles(top_widgets))
    }

    fn describe(&mut self, handles: &[Handle]) -> Result<Vec<Widget>> {
        Ok(handles.iter().filter_map(|handle| self.widget(handle)).collect())
    }
}

impl<A: Api> Drop for MacDesktop<A> {
    fn drop(&mut self) {
        for pid in &self.asked_to_show {
            self.api.application(*pid).set_flag(SHOW_WIDGETS, false);
        }
    }
}

/// Whether it is a terminal inside another app. macOS has no role for one, so it goes by its class or description.
fn is_terminal(element: &impl Element, kind: &str) -> bool {
    if !matches!(kind, "AXTextArea" | "AXTextField" | "AXGroup") {
        return false;
    }
    let is_described_so = || {
        let description = element.string("AXDescription").to_lowercase();
        description.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "terminal" | "shell"))
    };
    element.strings("AXDOMClassList").iter().any(|class| TERMINAL_CLASSES.contains(&class.as_str()))
        || kind == "AXTextArea" && is_described_so()
}

fn children<E: Element>(element: &E, role: Role) -> Vec<E> {
    let rows = if role == Role::Table { element.elements("AXVisibleRows") } else { Vec::new() };
    if rows.is_empty() { element.elements("AXChildren") } else { rows }
}

/// Whether it takes up half of its window or more.
fn fills_window(element: &impl Element) -> bool {
    element.element("AXWindow").is_some_and(|window| element.bounds().area() >= window.bounds().area() / 2)
}

fn label(element: &impl Element, role: Role) -> String {
    let beside = element.element("AXTitleUIElement").map(|label| label.string("AXValue"));
    let own = [if role == Role::Text { "AXValue" } else { "AXTitle" }, "AXDescription", "AXPlaceholderValue"];
    let mut names = beside.into_iter().chain(own.iter().map(|attribute| element.string(attribute)));
    names.find(|name| !name.is_empty()).unwrap_or_default()
}
