//! Chrome or Chromium over a DevTools pipe.
//!
//! A [`connection::Browser`] makes calls, and feeds each [`events::Event`] to what keeps track of tabs, writing requests
//! and logins. The script in `page/` runs in every frame, in a world that the page can't see. [`Capture`] records with
//! these, and [`Replayer`] acts.

mod capture;
mod connection;
mod downloads;
mod driver;
mod events;
mod keys;
mod launch;
mod listener;
mod login_transfer;
mod logins;
mod page_calls;
mod pipe;
mod requests;
mod script;
mod startup;
mod tabs;

pub use capture::Capture;
pub use driver::Replayer;
pub use launch::locate;
pub use logins::{Logins, Start};
pub use script::CALENDAR as CALENDAR_SCRIPT;
