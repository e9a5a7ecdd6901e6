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

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use bundle::Bundle;
pub use export::{Exported, export};
pub use import::{Binding, Preview, apply, preview};
pub use projects::Waiting;
pub use rebind::{Rebound, forget, rebind};
use wb_core::Result;
use wb_packet::Draft;
use wb_store::{Lock, Places};

use crate::transaction::{Change, Transaction};

pub(crate) fn folder(places: &Places) -> PathBuf {
    places.state.join("profile")
}

/// Holds the drafts' locks meanwhile, so that an edit either stops the commit or comes after it.
fn commit(places: &Places, transaction: &Transaction, changes: &[Change]) -> Result<()> {
    let files: BTreeSet<_> = changes.iter().filter_map(|change| Draft::lock_file(places, &change.path)).collect();
    let _locks = files.iter().map(|file| Lock::acquire(file)).collect::<std::io::Result<Vec<_>>>()?;
    transaction.commit(changes).map(drop)
}
