//! `wb profile`: what a user made by hand, carried to another machine.
//!
//! [`export`] makes a [`Bundle`]. [`preview`] plans its import and names that plan by a digest, and [`apply`] carries
//! out only the plan with that digest, in one transaction. A project is never taken to be where it used to be: its
//! drafts are [`Waiting`] until [`rebind`] has checked a folder against the project's `Marks`.

mod bundle;
mod export;
mod import;
mod marks;
mod portable;
mod projects;
mod rebind;
mod settings;
mod yunmin;

use std::path::PathBuf;

pub use bundle::Bundle;
pub use export::{Exported, export};
pub use import::{Binding, Preview, apply, preview};
pub use projects::Waiting;
pub use rebind::{Rebound, forget, rebind};
use wb_store::Places;

pub(crate) fn folder(places: &Places) -> PathBuf {
    places.state.join("profile")
}
