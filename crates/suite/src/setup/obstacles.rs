//! Why a harness may pass over what set-up has registered. These are the user's choices, so they are only ever read.

use wb_core::Result;
use wb_harness::installation::{HooksFile, RegisteredHook, SideEffect, SwitchedOff};
use wb_store::Places;

use super::Target;
use super::hooks::Hooks;
use crate::foreign_file::ForeignFile;

/// The setting that switches something of ours off, if one does.
pub fn switched_off(places: &Places, layout: &HooksFile) -> Result<Option<SwitchedOff>> {
    let Some(find_switch) = layout.switched_off else { return Ok(None) };
    let hooks = read_hooks(places, layout)?;
    let settings = read_hooks(places, &HooksFile { file: layout.switches(), ..*layout })?.settings();
    Ok(find_switch(&settings, &our_entries(&hooks)))
}

/// How our hooks stand with a harness that runs only those which the user has trusted.
#[derive(Debug)]
pub struct TrustState {
    pub skipped: usize,
    pub how_to_give: &'static str,
}

/// `None` for a harness that needs no such trust.
pub fn trust(places: &Places, target: &Target) -> Result<Option<TrustState>> {
    let Some(layout @ HooksFile { trust: Some(trust), .. }) = &target.installation.hooks else { return Ok(None) };
    let skipped = (trust.count_skipped)(places, &our_entries(&read_hooks(places, layout)?))?;
    Ok(Some(TrustState { skipped, how_to_give: trust.how_to_give }))
}

pub fn side_effect(places: &Places, target: &Target) -> Option<SideEffect> {
    (target.installation.hooks?.side_effect?)(places)
}

fn read_hooks(places: &Places, layout: &HooksFile) -> Result<Hooks> {
    Hooks::parse(layout, &ForeignFile::read(&layout.file.location.path(places))?.text)
}

fn our_entries(hooks: &Hooks) -> Vec<RegisteredHook> {
    hooks.ours().into_iter().map(|hook| hook.entry).collect()
}
