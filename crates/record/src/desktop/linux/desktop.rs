//! The two sources joined: X11's windows, with AT-SPI's widgets in their true places.

use std::collections::HashMap;

use wb_core::Result;

use super::bus::{self, Bus};
use super::screen::Screen;
use super::widgets::{self, Toolkit};
use crate::desktop::geometry::Point;
use crate::desktop::platform::{Desktop, Handle, Pid, Widget, Window};

pub struct LinuxDesktop {
    pub screen: Screen,
    pub bus: Bus,
    windows: Vec<Window>,
    /// For each GTK 4 app, the corner of the window that each of its widgets is in.
    corners: HashMap<String, HashMap<Handle, Point>>,
}

impl LinuxDesktop {
    pub fn new(screen: Screen, bus: Bus) -> Self {
        Self { screen, bus, windows: Vec::new(), corners: HashMap::new() }
    }

    pub fn connect() -> Result<Self> {
        Ok(Self::new(Screen::connect()?, Bus::connect(|_| {})?))
    }

    /// Finds each top-level widget's window by its title. One that has two such windows is left out.
    fn corners_of(&self, pid: Pid, top_widgets: &[Handle]) -> Result<HashMap<Handle, Point>> {
        let corner = |top: Widget| {
            let mut alike = self.windows.iter().filter(|window| window.pid == pid && window.title == top.name);
            let inside = alike.next().filter(|_| alike.next().is_none())?.content;
            Some((top.handle, Point { x: inside.left, y: inside.top }))
        };
        Ok(widgets::describe(&self.bus, top_widgets, Toolkit::Gtk4)?.into_iter().filter_map(corner).collect())
    }
}

impl Desktop for LinuxDesktop {
    fn windows(&mut self, _pointer: Point) -> Result<Vec<Window>> {
        self.windows = self.screen.windows()?;
        Ok(self.windows.clone())
    }

    fn top_widgets(&mut self, pid: Pid) -> Result<Vec<Handle>> {
        let mut all = Vec::new();
        for root in widgets::roots(&self.bus, pid)? {
            let top_widgets = widgets::children(&self.bus, &root)?;
            if widgets::toolkit(&self.bus, &root)? == Toolkit::Gtk4 {
                self.corners.insert(bus::app_of(&root).to_owned(), self.corners_of(pid, &top_widgets)?);
            }
            all.extend(top_widgets);
        }
        Ok(all)
    }

    fn describe(&mut self, handles: &[Handle]) -> Result<Vec<Widget>> {
        let Some(corners) = handles.first().and_then(|handle| self.corners.get_mut(bus::app_of(handle))) else {
            return widgets::describe(&self.bus, handles, Toolkit::Other);
        };
        let place = |mut widget: Widget| {
            let corner = *corners.get(&widget.handle)?;
            corners.extend(widget.children.iter().map(|child| (child.clone(), corner)));
            widget.bounds = widget.bounds.moved_by(corner);
            Some(widget)
        };
        Ok(widgets::describe(&self.bus, handles, Toolkit::Gtk4)?.into_iter().filter_map(place).collect())
    }
}
