use wb_core::{Fingerprint, Grade, Observed, RecordPath, Scheme, SourceRef};
use wb_store::{atomic, now};

use super::operation::{OBSERVE, Operation};
use super::{Control, ObservationWithPicture};
use crate::android::Screen;
use crate::failure::Result;
use crate::picture::{ChangeRegion, Frame, Geometry};
use crate::task::{ElementOutline, StoredObservation, StoredTask};
use crate::{Element, Observation};

/// What an action did to the screen, as far as is known.
#[derive(Clone, Copy, Default)]
pub(super) struct ScreenEffect {
    pub settled: Option<bool>,
    pub changed: Option<bool>,
}

impl Control {
    /// Takes a picture of one of the task's phones, or of each. One phone's failure doesn't hide the others.
    pub fn observe(
        &self,
        task: &str,
        device: Option<&str>,
        with_elements: bool,
    ) -> Result<Vec<Result<ObservationWithPicture>>> {
        let task = self.own_task(task)?;
        let slots = match device {
            Some(device) => vec![task.slot_of(device)?],
            None => (0..task.phones.len()).collect(),
        };
        let observe = |slot: &usize| self.observe_phone(&task, *slot, with_elements);
        // At once, so that no picture grows old while another phone is awaited.
        Ok(crate::map_in_parallel(&slots, &observe))
    }

    fn observe_phone(&self, task: &StoredTask, slot: usize, with_elements: bool) -> Result<ObservationWithPicture> {
        let outcome = self.operate(
            (&task.id, slot),
            OBSERVE,
            |_| Ok(()),
            |operation, ()| operation.current_screen(),
            |operation, (screen, effect)| operation.record_observation(screen, effect, with_elements),
        );
        outcome.map_err(|failure| failure.on(&task.phones[slot].serial))
    }
}

impl Operation<'_> {
    fn current_screen(&self) -> Result<(Screen, ScreenEffect)> {
        if self.phone().uncertain_action.is_none() {
            return Ok((self.look()?, ScreenEffect::default()));
        }
        // The uncertain action may be taking effect only now. A picture from before that would invite a repeat.
        let (screen, settled) = self.await_still_screen(ChangeRegion::WholeFrame)?;
        Ok((screen, ScreenEffect { settled: Some(settled), changed: None }))
    }

    /// Makes a screen the phone's newest observation.
    pub fn record_observation(
        &self,
        screen: Screen,
        effect: ScreenEffect,
        with_elements: bool,
    ) -> Result<ObservationWithPicture> {
        let ledger = &self.control.ledger;
        let task = &self.task.id;
        let before = self.phone().seen.as_ref();
        let captured_at = now();
        let Frame { picture, thumbnail, .. } = &screen.frame;
        let geometry = Geometry { picture: picture.size, screen: screen.size };
        let (elements, elements_problem) = if with_elements { self.elements(&screen, geometry)? } else { (None, None) };
        let blank = thumbnail.is_blank();
        let seen = StoredObservation {
            id: wb_store::random_id()[..12].to_owned(),
            task: task.clone(),
            usable: true,
            viewer: self.control.viewer.clone(),
            connection: screen.connection,
            display: screen.display.clone(),
            geometry,
            foreground: screen.foreground.clone(),
            blank,
            picture: Fingerprint::of_bytes(&picture.jpeg),
            elements: elements.as_ref().map(|all| ElementOutline::of(all, blank)),
        };
        // After a plain `observe`, a change only matters for resetting the count of actions that changed nothing.
        let before_repeats = before.filter(|_| self.phone().repeat.is_some());
        let changed = effect.changed.or_else(|| self.differs_from(before_repeats?, &screen, ChangeRegion::WholeFrame));
        let has_changed =
            changed == Some(true) || before.is_some_and(|before| before.differs_behind_black_picture(&seen));
        let path = ledger.picture(task, &seen.id);
        let source = SourceRef::new(Scheme::State, format!("phone/tasks/{task}/{}.jpg", seen.id));
        let observation = Observation {
            id: seen.id.clone(),
            task: task.clone(),
            device: self.phone().serial.clone(),
            path: RecordPath::lossy(&path),
            width: picture.size.width,
            height: picture.size.height,
            foreground: seen.foreground.clone(),
            settled: effect.settled,
            // Two black pictures don't show that nothing happened.
            changed: effect.changed.map(|_| has_changed).filter(|changed| *changed || !seen.blank),
            unchanged_from: before.filter(|old| old.picture == seen.picture && !seen.blank).map(|old| old.id.clone()),
            blank: seen.blank,
            after_unknown: self.phone().uncertain_action.is_some(),
            operations_left: self.phone().operations_left(),
            read_back: None,
            elements,
            elements_problem,
            observed: Observed::protocol(Grade::Observed, source, captured_at).with_fingerprint(seen.picture),
        };

        self.store(seen, &screen.frame, effect, has_changed)?;
        if let Some(before) = before {
            atomic::discard(&ledger.thumbnail(&before.task, &before.id));
        }
        Ok(ObservationWithPicture { observation, jpeg: screen.frame.picture.jpeg })
    }

    /// Writes the observation's files, and makes it the one that permits the phone's next action.
    fn store(&self, seen: StoredObservation, frame: &Frame, effect: ScreenEffect, has_changed: bool) -> Result<()> {
        let picture_path = self.control.ledger.picture(&seen.task, &seen.id);
        let thumbnail_path = self.control.ledger.thumbnail(&seen.task, &seen.id);
        // The picture after an action is the record of what that did, so it is synced. Any other can be lost without
        // harm: no guard reads it, and `close` syncs those that are evidence.
        let write_picture = if effect.settled.is_some() { atomic::write } else { atomic::write_cache };
        let write_files = || {
            let mut staged = atomic::Staged::new(&thumbnail_path)?;
            frame.thumbnail.write_to(&mut staged)?;
            staged.replace_cache()?;
            write_picture(&picture_path, &frame.picture.jpeg)
        };
        self.update_undoably(|phone| phone.note_observed(seen, has_changed), write_files)
    }

    /// A dump takes seconds, so its elements count only if the screen is still the one in the picture.
    fn elements(&self, screen: &Screen, geometry: Geometry) -> Result<(Option<Vec<Element>>, Option<String>)> {
        Ok(match self.device().ui_tree(geometry) {
            Err(why) => (None, Some(why)),
            Ok(_) if self.look()?.differs(screen, ChangeRegion::WholeFrame) => {
                (None, Some("the screen changed while the UI tree was read".to_owned()))
            }
            Ok(tree) => (Some(tree.elements), tree.note),
        })
    }
}
