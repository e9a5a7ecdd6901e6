//! The X server's windows.

use std::sync::Arc;

use wb_core::{Error, ErrorCode, Result};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, MapState, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::with_deadline;
use crate::desktop::geometry::Rect;
use crate::desktop::platform::Window;
use crate::rules::scope::UNKNOWN_APP;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

pub struct Screen(Arc<Server>);

pub struct Server {
    pub connection: RustConnection,
    pub root: u32,
    pub atoms: Atoms,
}

impl Screen {
    pub fn connect() -> Result<Self> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if is_set("WAYLAND_DISPLAY") || std::env::var("XDG_SESSION_TYPE").is_ok_and(|kind| kind == "wayland") {
            return Err(wayland());
        }
        with_deadline("the X server", || {
            let (connection, number) = x11rb::connect(None).map_err(|cause| {
                Error::new(ErrorCode::NoDisplay, format!("the X server can't be reached: {cause}"))
                    .with_hint("run this inside an X11 session, with DISPLAY set")
            })?;
            if connection.extension_information("XWAYLAND").map_err(server_failed)?.is_some() {
                return Err(wayland());
            }
            let atoms = Atoms::new(&connection).map_err(server_failed)?.reply().map_err(server_failed)?;
            let root = connection.setup().roots[number].root;
            Ok(Self(Arc::new(Server { connection, root, atoms })))
        })
    }

    pub fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Server) -> Result<T, ReplyError> + Send + 'static,
    ) -> Result<T> {
        let server = Arc::clone(&self.0);
        with_deadline("the X server", move || call(&server).map_err(server_failed))
    }

    /// Topmost first. Each goes by the id of the app's own window, not of the frame around it.
    pub fn windows(&self) -> Result<Vec<Window>> {
        self.ask(|server| {
            let front = server.front()?;
            let mut windows = Vec::new();
            for frame in server.connection.query_tree(server.root)?.reply()?.children.into_iter().rev() {
                match server.window(frame, front) {
                    // It closed while we asked.
                    Err(ReplyError::X11Error(_)) => {}
                    window => windows.extend(window?),
                }
            }
            Ok(windows)
        })
    }
}

impl Server {
    /// The window that gets the keys, according to the window manager.
    pub fn front(&self) -> Result<Option<u32>, ReplyError> {
        self.number(self.root, self.atoms._NET_ACTIVE_WINDOW)
    }

    fn window(&self, frame: u32, front: Option<u32>) -> Result<Option<Window>, ReplyError> {
        let attributes = self.connection.get_window_attributes(frame)?.reply()?;
        if attributes.map_state != MapState::VIEWABLE || attributes.class == WindowClass::INPUT_ONLY {
            return Ok(None);
        }
        let id = self.client_in(frame)?;
        if self.number(id, self.atoms._NET_WM_WINDOW_TYPE)? == Some(self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP) {
            return Ok(None);
        }
        // Its instance, then its class.
        let class = self.text(id, AtomEnum::WM_CLASS.into())?.split('\0').nth(1).unwrap_or_default().to_lowercase();
        let title = Some(self.text(id, self.atoms._NET_WM_NAME)?).filter(|title| !title.is_empty());
        Ok(Some(Window {
            id,
            pid: self.number(id, self.atoms._NET_WM_PID)?.unwrap_or_default(),
            app: if class.is_empty() { UNKNOWN_APP.to_owned() } else { class },
            title: title.map_or_else(|| self.text(id, AtomEnum::WM_NAME.into()), Ok)?,
            bounds: self.without_shadow(id, self.bounds(frame)?)?,
            content: self.without_shadow(id, self.bounds(id)?)?,
            is_front: front == Some(id),
        }))
    }

    /// The app's window inside a window manager's frame.
    pub fn client_in(&self, frame: u32) -> Result<u32, ReplyError> {
        let mut level = vec![frame];
        for _ in 0..3 {
            let mut below = Vec::new();
            for window in level {
                if !self.text(window, AtomEnum::WM_CLASS.into())?.is_empty() {
                    return Ok(window);
                }
                below.extend(self.connection.query_tree(window)?.reply()?.children.into_iter().rev());
            }
            level = below;
        }
        Ok(frame)
    }

    fn bounds(&self, window: u32) -> Result<Rect, ReplyError> {
        let size = self.connection.get_geometry(window)?;
        let corner = self.connection.translate_coordinates(window, self.root, 0, 0)?.reply()?;
        size.reply()
            .map(|size| Rect::new(corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into()))
    }

    /// A window that draws its own frame also draws its shadow, which clicks pass through.
    fn without_shadow(&self, window: u32, whole: Rect) -> Result<Rect, ReplyError> {
        let reply = self.connection.get_property(false, window, self.atoms._GTK_FRAME_EXTENTS, AtomEnum::ANY, 0, 4)?;
        let margins: Vec<i64> = reply.reply()?.value32().into_iter().flatten().map(i64::from).collect();
        let [left, right, top, bottom] = margins[..] else { return Ok(whole) };
        Ok(Rect {
            left: whole.left + left,
            top: whole.top + top,
            right: whole.right - right,
            bottom: whole.bottom - bottom,
        })
    }

    fn text(&self, window: u32, property: Atom) -> Result<String, ReplyError> {
        let reply = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 256)?.reply()?;
        Ok(String::from_utf8_lossy(&reply.value).into_owned())
    }

    fn number(&self, window: u32, property: Atom) -> Result<Option<u32>, ReplyError> {
        let reply = self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 1)?.reply()?;
        Ok(reply.value32().and_then(|mut values| values.next()))
    }
}

pub fn server_failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DisplayFailed, format!("the X server failed: {cause}"))
}

fn wayland() -> Error {
    Error::refused(
        ErrorCode::Wayland,
        "this is a Wayland session, where no program can hear others' input or find their windows",
    )
    .with_hint("log in to an X11 session, or record with --browser")
}
