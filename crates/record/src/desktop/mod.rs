//! Recording and driving a desktop.
//!
//! A system's layer implements [`platform::Desktop`] and [`platform::InputListener`], and only translates. All the rest is the same for
//! every system: a [`view::View`] is what an app shows, and a [`watch::Watcher`] makes signals of what the user does to
//! it. Only on Linux can we also send input.

mod geometry;
pub mod key;
#[cfg(target_os = "linux")]
mod linux;
pub mod macos;
mod platform;
mod scene;
mod view;
mod watch;

#[cfg(target_os = "linux")]
pub use linux::{SURFACE, check_available, drive, record};
#[cfg(target_os = "macos")]
pub use macos::system::{SURFACE, check_available, drive, record};
