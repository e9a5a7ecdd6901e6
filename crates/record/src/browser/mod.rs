//! Chrome or Chromium over a DevTools pipe. `page.js` runs in every frame, in a world that the page can't see.

mod capture;
mod driver;
mod launch;
mod logins;
mod pipe;
mod tabs;

pub use capture::Capture;
pub use driver::Replayer;
pub use launch::locate;
pub use logins::Logins;
