//! Recording and driving a desktop.
//!
//! A system's layer implements [`desk::Desk`] and [`desk::Ears`], and only translates. All the rest is the same for
//! every system: a [`view::View`] is what an app shows, and a [`watch::Watcher`] makes signals of what the user does to
//! it. Only Linux also has hands.

mod desk;
mod geometry;
pub mod key;
#[cfg(target_os = "linux")]
mod linux;
pub mod macos;
mod scene;
mod view;
mod watch;

#[cfg(target_os = "linux")]
pub use linux::{SURFACE, drive, examine, record};
#[cfg(target_os = "macos")]
pub use macos::system::{SURFACE, drive, examine, record};
