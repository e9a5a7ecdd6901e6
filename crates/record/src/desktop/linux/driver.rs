//! Looks and acts on the Linux desktop.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use super::widgets::{self, Toolkit};
use super::{LinuxDesktop, input};
use crate::backend::{Driver, DriverAction};
use crate::desktop::geometry::{Point, Rect};
use crate::desktop::key::Key;
use crate::desktop::platform::{Desktop, Pid, Role, Window};
use crate::desktop::view::View;
use crate::model::{Location, Node, Scene, Wanted};

/// A list glides for a while after the wheel. It is read this often until it rests, but only so many times.
const GLIDE_POLL: Duration = Duration::from_millis(120);
const MOST_GLIDE_POLLS: usize = 10;

pub struct Replayer {
    desktop: LinuxDesktop,
    /// The app that was last looked at, with a view of each of its processes.
    app: String,
    views: BTreeMap<Pid, View>,
    windows: Vec<Window>,
    /// The process whose list we have scrolled, and have not seen at rest since.
    gliding: Option<Pid>,
}

impl Replayer {
    pub(super) fn new(desktop: LinuxDesktop) -> Self {
        Self { desktop, app: String::new(), views: BTreeMap::new(), windows: Vec::new(), gliding: None }
    }

    fn locate(&self, node: &Node) -> Result<(Pid, &View, usize)> {
        let mut views = self.views.iter();
        views.find_map(|(pid, view)| Some((*pid, view, view.by_handle(&node.handle)?))).ok_or_else(gone)
    }

    /// The window that the node is drawn in, or for a menu's entry, that the menu came from.
    fn window_of(&self, node: &Node) -> Result<&Window> {
        let (pid, view, index) = self.locate(node)?;
        let top = view.widget(view.items[index].top).bounds;
        let app_windows = self.windows.iter().filter(|window| window.pid == pid);
        app_windows.min_by_key(|window| window.bounds.distance(top)).ok_or_else(gone)
    }

    /// The window and point at which a click would hit the node. The inner error names what is in the way.
    fn click_point(&self, node: &Node) -> Result<Result<(u32, Point), String>> {
        let (pid, view, index) = self.locate(node)?;
        let item = &view.items[index];
        if view.has_open_menu() && item.widget.role != Role::MenuItem {
            return Ok(Err("an open menu".to_owned()));
        }
        let modal = view.top_widgets().map(|top| view.widget(top)).find(|top| top.modal && top.role == Role::Dialog);
        if let Some(dialog) = modal.filter(|_| !view.widget(item.top).modal && !item.in_menu) {
            return Ok(Err(format!("the dialog “{}”", dialog.name)));
        }
        if item.is_barely_visible() {
            return Ok(Err("the edge of its list".to_owned()));
        }
        let point = item.visible.centre();
        let Some(window) = self.windows.iter().find(|window| window.bounds.contains(point)) else {
            return Ok(Err("the edge of the screen".to_owned()));
        };
        if window.pid != pid || !item.in_menu && window != self.window_of(node)? {
            return Ok(Err(format!("a window of {}", window.app)));
        }
        // A row's middle is one of its cells, but it must not be one of its buttons.
        Ok(match view.hit(window, point) {
            Some(hit) if hit == index => Ok((window.id, point)),
            Some(hit) if view.ancestors(hit).any(|outer| outer == index) && !view.widget(hit).role.is_pressable() => {
                Ok((window.id, point))
            }
            other => Err(other
                .and_then(|hit| view.node(hit))
                .map_or("something".to_owned(), |cover| format!("the {} “{}”", cover.role, cover.name))),
        })
    }

    fn click(&mut self, node: &Node, button: u8, count: u8) -> Result<()> {
        let refusal =
            |cover| Error::refused(ErrorCode::Moved, format!("it came to be covered by {cover}, and was not clicked"));
        let (window, point) = self.click_point(node)?.map_err(refusal)?;
        let live = self.desktop.describe(std::slice::from_ref(&node.handle)).map_err(not_done)?.pop();
        let (_, view, index) = self.locate(node)?;
        if live.is_none_or(|live| live.bounds != view.widget(index).bounds) {
            return Err(Error::refused(ErrorCode::Moved, "it moved at the last moment, and was not clicked"));
        }
        self.desktop.screen.click(window, point, button, count)
    }

    fn upright_scroll_bars(&self, window: &Window) -> Vec<Rect> {
        let items = self.views.get(&window.pid).into_iter().flat_map(|view| &view.items);
        let bars = items.filter(|item| item.widget.role == Role::Scrollbar).map(|item| item.visible);
        bars.filter(|bar| bar.height() > bar.width() && window.content.contains(bar.centre())).collect()
    }

    /// Turns the wheel over a scroll bar, because elsewhere it changes the value of some controls.
    fn turn_wheel(&mut self, window: &Window, bar: Rect, direction: u8, notches: u8) -> Result<()> {
        self.gliding = Some(window.pid);
        self.desktop.screen.click(window.id, bar.centre(), direction, notches)
    }

    /// A click on a list that is still gliding would hit another row.
    fn await_rest(&mut self) -> Result<()> {
        let Some(pid) = self.gliding.take() else { return Ok(()) };
        for _ in 0..MOST_GLIDE_POLLS {
            std::thread::sleep(GLIDE_POLL);
            let view = View::read(&mut self.desktop, pid)?;
            let has_moved = self.views.get(&pid).is_some_and(|last| view.has_moved_since(last));
            self.views.insert(pid, view);
            if !has_moved {
                break;
            }
        }
        Ok(())
    }

    /// Scrolls a node that barely shows by one notch towards the middle of its list.
    fn scroll_from_edge(&mut self, node: &Node) -> Result<()> {
        let (_, view, index) = self.locate(node)?;
        let item = &view.items[index];
        if !item.is_barely_visible() || item.visible.height() == item.widget.bounds.height() {
            return Ok(());
        }
        let direction = if item.widget.bounds.top < item.visible.top { input::WHEEL_UP } else { input::WHEEL_DOWN };
        let centre = item.visible.centre();
        let window = self.window_of(node)?.clone();
        let bars = self.upright_scroll_bars(&window).into_iter().filter(|bar| bar.right > centre.x);
        bars.min_by_key(|bar| bar.gap_to(centre)).map_or(Ok(()), |bar| self.turn_wheel(&window, bar, direction, 1))
    }

    fn focus(&self, node: &Node) -> Result<()> {
        let (_, view, index) = self.locate(node)?;
        // Taking the focus anew would select the field's text.
        let has_focus = view.widget(index).focused
            || self.desktop.bus.ask(&node.handle, "Component.GrabFocus", &()).answer().map_err(not_done)? == Some(true);
        has_focus.then_some(()).ok_or_else(|| Error::refused(ErrorCode::NoFocus, "it does not take the focus"))
    }

    /// If it can, the text goes straight to the field: no keyboard has every character, and no other window can get it.
    fn fill(&self, node: &Node, text: &str, append: bool) -> Result<()> {
        self.focus(node)?;
        let bus = &self.desktop.bus;
        let is_qt = widgets::toolkit(bus, &node.handle).map_err(not_done)? == Toolkit::Qt;
        let count = |text: &str| if is_qt { text.encode_utf16().count() } else { text.chars().count() };
        let start = if append { count(node.value()) } else { 0 };
        let asked = if append {
            let length = if is_qt { count(text) } else { text.len() };
            bus.ask(&node.handle, "EditableText.InsertText", &(as_offset(start), text, as_offset(length)))
        } else {
            bus.ask(&node.handle, "EditableText.SetTextContents", &text)
        };
        if asked.answer()? != Some(true) {
            return self.type_keys(node, text, append);
        }
        bus.ask(&node.handle, "Text.SetCaretOffset", &as_offset(start + count(text))).answer::<bool>().map(drop)
    }

    /// For a field that accessibility tools can't write in, as in Chromium. No key types a line break: it might send.
    fn type_keys(&self, node: &Node, text: &str, append: bool) -> Result<()> {
        let live = widgets::describe(&self.desktop.bus, std::slice::from_ref(&node.handle), Toolkit::Other);
        if !live.map_err(not_done)?.pop().is_some_and(|field| field.focused) {
            return Err(Error::refused(ErrorCode::NoFocus, "it does not take the focus"));
        }
        let first: &[&str] = if append { &["Control+End"] } else { &["Control+a", "Backspace"] };
        let characters = text.chars().map(|character| Key { name: character.to_string(), ..Key::default() });
        let keys: Vec<Key> = first.iter().map(|chord| Key::parse(chord)).chain(characters).collect();
        self.desktop.screen.press(self.window_of(node)?.id, &keys)
    }

    fn press(&self, node: Option<&Node>, chord: &str) -> Result<()> {
        let app_windows = || self.windows.iter().filter(|window| window.app == self.app);
        let window = match node {
            Some(node) => self.focus(node).and_then(|()| self.window_of(node))?,
            None if self.views.len() > 1 => {
                return Err(Error::refused(ErrorCode::Twins, format!("{} runs twice", self.app)));
            }
            None => app_windows().find(|window| window.is_front).or(app_windows().next()).ok_or_else(gone)?,
        };
        if !window.is_front {
            self.desktop.screen.raise(window.id).map_err(not_done)?;
        }
        self.desktop.screen.press(window.id, &[Key::parse(chord)])
    }
}

impl Driver for Replayer {
    fn look(&mut self, at: &Location, _wanted: &Wanted) -> Result<Scene> {
        self.windows = self.desktop.windows(Point::default())?;
        let app_windows = || self.windows.iter().filter(|window| window.app == at.app);
        let pids: BTreeSet<Pid> = app_windows().map(|window| window.pid).collect();
        let front = app_windows().find(|window| window.is_front);
        let Some(window) = front.or(app_windows().next()).cloned() else {
            // Quitting is an effect like any other.
            let was_open = self.app == at.app;
            self.views.clear();
            let absent =
                Error::refused(ErrorCode::NoApp, format!("{} has no window on this desktop: start it first", at.app));
            return was_open.then(Scene::default).ok_or(absent);
        };
        let views = pids.into_iter().map(|pid| Ok((pid, View::read(&mut self.desktop, pid)?)));
        self.views = views.collect::<Result<_>>()?;
        self.app = at.app.clone();
        let mut scene = self.views[&window.pid].scene(&window);
        let others = self.views.iter().filter(|(pid, _)| **pid != window.pid);
        scene.nodes.extend(others.flat_map(|(_, view)| view.scene(&window).nodes));
        Ok(scene)
    }

    /// The pointer stays where it is until the click, because pointing at a menu's entry can open it.
    fn aim(&mut self, node: &Node) -> Result<Option<String>> {
        self.await_rest()?;
        let window = self.window_of(node)?;
        let has_menu = self.locate(node)?.1.has_open_menu();
        if !has_menu && (!window.is_front || self.click_point(node)?.is_err()) {
            self.desktop.screen.raise(window.id)?;
            self.windows = self.desktop.windows(Point::default())?;
        }
        let cover = self.click_point(node)?.err();
        if !has_menu {
            self.scroll_from_edge(node)?;
        }
        Ok(cover)
    }

    fn scroll(&mut self) -> Result<bool> {
        let Some(window) = self.windows.iter().find(|window| window.app == self.app).cloned() else { return Ok(false) };
        let Some(bar) = self.upright_scroll_bars(&window).into_iter().max_by_key(|bar| bar.height()) else {
            return Ok(false);
        };
        self.turn_wheel(&window, bar, input::WHEEL_DOWN, 3).map(|()| true)
    }

    /// A choice on a desktop is two clicks, so no step asks for this.
    fn options(&mut self, _node: &Node) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn act(&mut self, action: DriverAction) -> Result<()> {
        match action {
            DriverAction::Click { node, count, right } => {
                self.click(node, if right { input::RIGHT } else { input::LEFT }, count)
            }
            DriverAction::Fill { node, text, append } => self.fill(node, text, append),
            DriverAction::Press { node, key } => self.press(node, key),
            _ => Err(Error::refused(ErrorCode::BadGate, "that is a step for a browser")),
        }
    }
}

/// An offset or a length in a text, as AT-SPI takes it.
fn as_offset(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}

fn gone() -> Error {
    Error::refused(ErrorCode::Gone, "its window has gone")
}

/// Marks an error as having come before the action, so that the gate's outcome is not unknown.
fn not_done(error: Error) -> Error {
    error.with_exit(wb_core::Exit::No)
}
