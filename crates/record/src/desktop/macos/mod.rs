//! macOS. `system` and `tap` call its libraries: they are type-checked, but have never been run. All that decides
//! anything is in the other modules, which are tested on every system against a made-up [`api::Api`].

#[cfg(any(target_os = "macos", test))]
mod api;
#[cfg(any(target_os = "macos", test))]
mod app;
#[cfg(any(target_os = "macos", test))]
mod desktop;
pub mod names;
#[cfg(target_os = "macos")]
pub(super) mod system;
#[cfg(target_os = "macos")]
mod tap;
#[cfg(test)]
mod tests;
