//! macOS. `system` and `tap` are type-checked, but have never been run.

pub mod names;
#[cfg(target_os = "macos")]
pub(super) mod system;
#[cfg(target_os = "macos")]
mod tap;
