//! Starting a session, changing its scope, and dropping it.

use std::collections::{BTreeMap, BTreeSet};

use wb_core::{Error, ErrorCode, Fingerprint, Result};
use wb_store::Durability;

use super::Writer;
use super::state::ENGINE;
use crate::local_time::LocalTime;
use crate::log::{Body, Refs};
use crate::names::Channel;
use crate::{SessionName, SessionStatus, SessionSummary, Slug, Workspace};

#[derive(Clone, Debug)]
pub struct NewSession {
    pub primary: Slug,
    pub mounted: Vec<Slug>,
    pub channel: Option<Channel>,
    pub title: Option<String>,
}

impl Workspace {
    pub fn start_session(&self, new: NewSession) -> Result<SessionSummary> {
        let mut writer = Writer::lock(self, &SessionName::generate(LocalTime::now()))?;
        let mounted: BTreeSet<Slug> = new.mounted.into_iter().chain([new.primary.clone()]).collect();
        let (channel, chat_id) = new.channel.map(|channel| (channel.name, channel.chat)).unzip();
        let created = Body::Created {
            status: SessionStatus::Active.to_string(),
            channel,
            chat_id,
            engine: Some(ENGINE.to_owned()),
            title: new.title,
            briefs: self.brief_fingerprints(&mounted),
        };
        let scope = Refs { primary_thread: Some(new.primary), mounted_threads: Some(mounted), ..Refs::default() };
        writer.add_with(scope, created)?;
        writer.commit(Durability::Synced)?;
        Ok(SessionSummary::of(&writer.session))
    }

    /// Mounts these threads. The model gets them with the next turn.
    pub fn mount(&self, name: &SessionName, threads: &[Slug]) -> Result<SessionSummary> {
        let writer = Writer::open(self, name)?;
        let mounted = writer.state().mounted.iter().chain(threads).cloned().collect();
        self.change_scope(writer, mounted)
    }

    /// Takes slugs or prefixes of mounted threads, whose folders may be gone by now.
    pub fn unmount(&self, name: &SessionName, threads: &[String]) -> Result<SessionSummary> {
        let writer = Writer::open(self, name)?;
        let state = writer.state();
        let mut mounted = state.mounted.clone();
        for wanted in threads {
            let known: BTreeSet<Slug> = self.slugs()?.into_iter().chain(state.mounted.clone()).collect();
            let slug = wb_core::by_prefix(wanted, "thread", known, Slug::to_string)?;
            if state.primary.as_ref() == Some(&slug) {
                return Err(Error::refused(
                    ErrorCode::PrimaryThread,
                    format!("`{slug}` is the primary thread, so it stays mounted"),
                )
                .with_hint("start another session for another primary thread"));
            }
            mounted.remove(&slug);
        }
        self.change_scope(writer, mounted)
    }

    fn change_scope(&self, mut writer: Writer, mounted: BTreeSet<Slug>) -> Result<SessionSummary> {
        let state = writer.state();
        if mounted != state.mounted {
            let added_threads: Vec<Slug> = mounted.difference(&state.mounted).cloned().collect();
            let removed_threads = state.mounted.difference(&mounted).cloned().collect();
            let briefs = self.brief_fingerprints(&added_threads);
            let scope =
                Refs { primary_thread: state.primary.clone(), mounted_threads: Some(mounted), ..Refs::default() };
            writer.add_with(scope, Body::ScopeUpdated { added_threads, removed_threads, briefs })?;
            writer.commit(Durability::Synced)?;
        }
        Ok(SessionSummary::of(&writer.session))
    }

    /// Ends a session with no episode and no change to any brief.
    pub fn drop_session(&self, name: &SessionName) -> Result<SessionSummary> {
        let _idle = self.require_idle(name)?;
        let mut writer = Writer::open(self, name)?;
        writer.command_turn("drop", None)?;
        writer.add(Body::Ended { reason: "user_drop".to_owned() })?;
        writer.commit(Durability::Synced)?;
        Ok(SessionSummary::of(&writer.session))
    }

    fn brief_fingerprints<'a>(&self, slugs: impl IntoIterator<Item = &'a Slug>) -> BTreeMap<Slug, Option<Fingerprint>> {
        slugs.into_iter().map(|slug| (slug.clone(), self.read_thread(slug).brief_fingerprint())).collect()
    }
}
