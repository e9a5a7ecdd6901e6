use wb_core::{Fingerprint, Grade, Observed, RecordPath, Scheme, SourceRef};
use wb_store::{atomic, now};

use super::Control;
use super::operation::{OBSERVE, Operation};
use crate::android::Screen;
use crate::failure::Result;
use crate::picture::{Focus, Frame, Geometry};
use crate::task::{Outline, Phone, Seen};
use crate::{Element, Observation};

/// An observation with its picture.
#[derive(Clone, Debug)]
pub struct Sight {
    pub observation: Observation,
    pub jpeg: Vec<u8>,
}

/// What an action did to the screen, as far as is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub settled: Option<bool>,
    pub changed: Option<bool>,
}

impl Control {
    /// Takes a picture of one of the task's phones, or of each. One phone's failure doesn't hide the others.
    pub fn observe(&self, task: &str, device: Option<&str>, with_elements: bool) -> Result<Vec<Result<Sight>>> {
        let task = self.own_task(task)?;
        let slots = match device {
            Some(device) => vec![task.slot_of(device)?],
            None => (0..task.phones.len()).collect(),
        };
        let look = |operation: &Operation, ()| match operation.phone().doubt {
            None => Ok((operation.look()?, Effect::default())),
            // The action may be landing only now, and a picture from before that would invite a second one.
            Some(_) => {
                let (screen, settled) = operation.settle(Focus::Nowhere)?;
                Ok((screen, Effect { settled: Some(settled), changed: None }))
            }
        };
        let keep = |operation: &Operation, (screen, effect)| operation.keep(screen, effect, with_elements);
        let observe = |slot: &usize| {
            let outcome = self.operate((&task.id, *slot), OBSERVE, |_| Ok(()), look, keep);
            outcome.map_err(|failure| failure.on(&task.phones[*slot].serial))
        };
        // At once, so that no picture grows old while another phone is awaited.
        Ok(crate::each_at_once(&slots, &observe))
    }
}

impl Operation<'_> {
    /// Makes a screen the phone's newest observation.
    pub fn keep(&self, screen: Screen, effect: Effect, with_elements: bool) -> Result<Sight> {
        let (ledger, task, before) = (&self.control.ledger, &self.task.id, self.phone().seen.as_ref());
        let captured_at = now();
        let Frame { picture, thumbnail, .. } = &screen.frame;
        let geometry = Geometry { picture: picture.size, screen: screen.size };
        let (elements, elements_problem) = if with_elements { self.elements(&screen, geometry)? } else { (None, None) };
        let blank = thumbnail.is_blank();
        let seen = Seen {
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
            elements: elements.as_ref().map(|all| Outline::of(all, blank)),
        };
        // Without an action, a change matters only to a record of fruitless ones.
        let stuck_at = before.filter(|_| self.phone().repeat.is_some());
        let changed = effect.changed.or_else(|| self.differs_from(stuck_at?, &screen, Focus::Nowhere));
        let has_moved_on = changed == Some(true) || before.is_some_and(|before| before.differs_in_the_dark(&seen));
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
            changed: effect.changed.map(|_| has_moved_on).filter(|changed| *changed || !seen.blank),
            unchanged_from: before.filter(|old| old.picture == seen.picture && !seen.blank).map(|old| old.id.clone()),
            blank: seen.blank,
            after_unknown: self.phone().doubt.is_some(),
            operations_left: self.phone().operations_left(),
            elements,
            elements_problem,
            observed: Observed::protocol(Grade::Observed, source, captured_at).with_fingerprint(seen.picture),
        };

        // No guard reads a picture. An action's is the record of what it did, and `close` syncs the evidence.
        let write = if effect.settled.is_some() { atomic::write } else { atomic::write_cache };
        let thumbnail_path = ledger.thumbnail(task, &seen.id);
        let write_files = || {
            let mut staged = atomic::Staged::new(&thumbnail_path)?;
            thumbnail.write_to(&mut staged)?;
            staged.replace_cache()?;
            write(&path, &picture.jpeg)
        };
        let record = |phone: &mut Phone| {
            // A picture that shows nothing settles nothing.
            phone.doubt.take_if(|_| !seen.is_blind());
            (phone.seen, phone.obstacle) = (Some(seen), None);
            phone.repeat.take_if(|_| has_moved_on);
        };
        self.permit(record, write_files)?;
        if let Some(before) = before {
            atomic::discard(&ledger.thumbnail(&before.task, &before.id));
        }
        Ok(Sight { observation, jpeg: screen.frame.picture.jpeg })
    }

    /// A dump takes seconds, so its elements count only if the screen is still the one in the picture.
    fn elements(&self, screen: &Screen, geometry: Geometry) -> Result<(Option<Vec<Element>>, Option<String>)> {
        Ok(match self.handset().elements(geometry) {
            Err(why) => (None, Some(why)),
            Ok(_) if self.look()?.differs(screen, Focus::Nowhere) => {
                (None, Some("the screen changed while the UI tree was read".to_owned()))
            }
            Ok((elements, note)) => (Some(elements), note),
        })
    }
}
