//! What the mouse did, and to what.

use std::time::{Duration, Instant};

use wb_core::Result;

use super::{ScreenReading, Watcher};
use crate::backend::Signal;
use crate::desktop::geometry::Point;
use crate::desktop::platform::{Button, Desktop, Handle, InputListener, Role, Window};
use crate::model::Action;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Mouse {
    pub at: Point,
    /// The last press on a widget, until the next action.
    press: Option<Press>,
    /// A window whose frame was clicked, which may have moved it or closed it.
    frame: Option<Window>,
}

struct Press {
    at: Point,
    time: Instant,
    window: Window,
    handle: Handle,
}

impl ScreenReading {
    fn widget_at(&self, point: Point) -> Option<(&Window, usize)> {
        let window = self.window_at(point)?;
        Some((window, self.views.get(&window.pid)?.hit(window, point)?))
    }

    /// The window and widget at a point, to compare between two readings.
    fn identity_at(&self, point: Point) -> (Option<u32>, Option<&Handle>) {
        let handle = self.widget_at(point).map(|(window, index)| &self.views[&window.pid].widget(index).handle);
        (self.window_at(point).map(|window| window.id), handle)
    }
}

impl<D: Desktop, E: InputListener> Watcher<D, E> {
    /// Says whether the pointer has reached something that should be read before it is clicked.
    pub(super) fn point_at(&mut self, at: Point) -> bool {
        self.mouse.at = at;
        let is_unread =
            |window: &Window| !self.screen.views.contains_key(&window.pid) && self.scope.admits_app(&window.app);
        self.unread_changes.is_none() && self.screen.window_at(at).is_none_or(is_unread)
    }

    pub(super) fn press(&mut self, at: Point, button: Button, time: Instant) -> Result<()> {
        self.end_typing()?;
        let is_unread_area = self.point_at(at) || self.screen.widget_at(at).is_none();
        if let Some(first) = self.mouse.press.take()
            && let Some(index) = self.double_clicked_widget(&first, at, time)
            && button == Button::Left
        {
            self.act(&first.window, Action::DoubleClick, Some(index));
            return Ok(());
        }
        if self.is_outdated || is_unread_area {
            let fresh = self.read()?;
            if fresh.identity_at(at) != self.screen.identity_at(at) {
                // Most widgets act when the button comes up. After that, neither reading can be trusted.
                if self.has_user_acted()? {
                    let window = self.screen.window_at(at).or(fresh.window_at(at)).cloned().unwrap_or_default();
                    self.gap(&window, "a click that came before the screen had been read");
                    return Ok(());
                }
                self.accept(fresh);
            }
        }
        match self.screen.window_at(at).cloned() {
            Some(window) => self.click(window, at, button, time),
            None => self.stop_awaiting_effects(),
        }
        Ok(())
    }

    /// The widget of the `first` press, if a second one at this place and time makes a double click of it.
    fn double_clicked_widget(&self, first: &Press, at: Point, time: Instant) -> Option<usize> {
        if !first.at.is_near(at) || time.duration_since(first.time) >= DOUBLE_CLICK {
            return None;
        }
        let view = self.screen.views.get(&first.window.pid)?;
        // Two quick presses of a button are two presses.
        view.by_handle(&first.handle).filter(|index| !view.widget(*index).role.is_pressable())
    }

    fn click(&mut self, window: Window, at: Point, button: Button, time: Instant) {
        if !window.content.contains(at) {
            self.stop_awaiting_effects();
            self.mouse.frame = Some(window);
            return;
        }
        let Some((view, index)) = self.screen.views.get(&window.pid).and_then(|v| Some((v, v.hit(&window, at)?)))
        else {
            return self.gap(&window, "a click on something that could not be read");
        };
        let widget = view.widget(index);
        let is_named = view.node(index).is_some();
        let press = Press { at, time, window: window.clone(), handle: widget.handle.clone() };
        match (widget.role, button) {
            (Role::MenuItem, _) if view.items[index].in_menu && view.has_open_submenu(index) => {}
            (Role::MenuItem, _) => self.act(&window, Action::Click, Some(index)),
            // A click beside an open menu only closes it.
            _ if view.has_open_menu() => return self.act(&window, Action::Key { key: "Escape".to_owned() }, None),
            (Role::Scrollbar, _) => return self.act(&window, Action::Scroll, None),
            // Its arrows, and a paste by the middle button, change the value as keys would.
            (Role::Spinbutton, Button::Left) | (_, Button::Other) if widget.field.is_some() => {
                return self.keyboard.edit_by_mouse(window, press.handle);
            }
            (Role::Window | Role::Dialog | Role::Text | Role::Image, Button::Left)
                if !is_named || widget.role == Role::Dialog =>
            {
                self.stop_awaiting_effects();
                self.mouse.frame = Some(window);
                return;
            }
            // The middle of a table is some row, which the empty part that was clicked is not.
            (role, _) if !is_named || role == Role::Table || button == Button::Other => {
                return self.gap(&window, "a click that only its position could repeat");
            }
            (_, Button::Right) => self.act(&window, Action::RightClick, Some(index)),
            _ => self.act(&window, Action::Click, Some(index)),
        }
        self.mouse.press = Some(press);
    }

    pub(super) fn release(&mut self, at: Point) {
        let Some(press) = self.mouse.press.take_if(|press| !press.at.is_near(at)) else { return };
        let pid = press.window.pid;
        let under = self.screen.widget_at(at);
        let Some(view) = self.screen.views.get(&pid) else { return };
        match under.filter(|(window, _)| window.pid == pid).map(|(_, index)| (index, &view.items[index])) {
            Some((_, item)) if item.widget.handle == press.handle && item.widget.role.is_pressable() => {}
            // One may also press on a menu's title, slide to an entry and let go.
            Some((index, item)) if item.in_menu => {
                if !view.has_open_submenu(index) {
                    self.act(&press.window, Action::Click, Some(index));
                }
            }
            _ => self.gap(&press.window, "a drag"),
        }
    }

    pub(super) fn wheel(&mut self, at: Point) -> Result<()> {
        self.end_typing()?;
        let Some(window) = self.screen.window_at(at).cloned() else { return Ok(()) };
        let role = self.screen.widget_at(at).map(|(window, index)| self.screen.views[&window.pid].widget(index).role);
        match role {
            Some(Role::Combobox | Role::Spinbutton) => self.gap(&window, "a value that was set with the wheel"),
            _ => self.act(&window, Action::Scroll, None),
        }
        Ok(())
    }

    /// Records what shows only in a new reading: a window closed by its frame, or a menu opened by pointing at it.
    pub(super) fn notice_mouse_effects(&mut self, old: &ScreenReading) {
        self.notice_closed_window();
        self.notice_opened_menu(old);
    }

    fn notice_closed_window(&mut self) {
        let is_gone = |window: &mut Window| self.screen.windows.iter().all(|other| other.id != window.id);
        if let Some(window) = self.mouse.frame.take_if(is_gone) {
            self.gap(&window, "a window was closed or hidden by its title bar");
        }
    }

    fn notice_opened_menu(&mut self, old: &ScreenReading) {
        let Some((window, index)) = self.screen.widget_at(self.mouse.at) else { return };
        let view = &self.screen.views[&window.pid];
        let Some(before) = old.views.get(&window.pid) else { return };
        let is_in_menus = view.widget(index).role == Role::MenuItem && before.has_open_menu();
        let opened = std::iter::once(index).chain(view.ancestors(index)).find(|entry| view.has_open_submenu(*entry));
        let Some(opened) = opened.filter(|_| is_in_menus).map(|opened| &view.widget(opened).handle) else { return };
        let was_clicked = self.mouse.press.as_ref().is_some_and(|press| press.handle == *opened);
        if let Some(entry) = before.by_handle(opened).filter(|entry| !before.has_open_submenu(*entry) && !was_clicked) {
            // Clicking it does the same, and needs no timing.
            let place = old.place(window);
            let node = before.node(entry);
            self.signals.push(Signal::Act { place, action: Action::Click, node });
        }
    }

    pub(super) fn forget_clicks(&mut self) {
        self.mouse.press = None;
        self.mouse.frame = None;
    }
}
