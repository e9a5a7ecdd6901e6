//! Replaces a field's text in three steps: focus it, clear it, type. The UI tree is read again after each.

use wb_core::text::summary;

use super::operation::Operation;
use super::plan::PlannedAction;
use crate::action::MOST_CHARACTERS;
use crate::android::Gesture;
use crate::android::elements::{Field, UiTree, View};
use crate::failure::{Code, Failure, Result};
use crate::picture::ChangeRegion;
use crate::{ReadBack, Selector};

/// How much is deleted from a password field that doesn't tell its length.
const LONGEST_PASSWORD: usize = 128;

impl Operation<'_> {
    pub fn fill(&self, plan: &PlannedAction, selector: Option<&Selector>, text: &str) -> Result<ReadBack> {
        let tree = self.read_tree(plan)?;
        let field = tree.field(selector)?;
        if let Some(Selector::Number(number)) = selector {
            plan.require_same_element(*number, field)?;
        }
        let length = length_to_clear(field)?;
        let tap = plan.aimed_at(&tree, field)?;
        let prepare = |gesture| self.device().prepare(gesture, &|| self.require_open());
        // All are prepared first, so that text which can't be typed leaves the field as it is.
        let focusing = tap.gesture.filter(|_| !field.focused).map(prepare).transpose()?;
        let clearing = (length > 0).then_some(Gesture::Clear(length)).map(prepare).transpose()?;
        let typing = (!text.is_empty()).then_some(Gesture::Text(text)).map(prepare).transpose()?;
        self.require_unchanged(&tap, &self.look()?)?;

        let mut is_first = true;
        let mut now = (tree.clone(), field.clone());
        for (step, moves_focus) in [(focusing, true), (clearing, false), (typing, false)] {
            let Some(step) = step else { continue };
            if !moves_focus && !now.1.focused {
                return Err(failed("the field doesn't have the focus, so nothing was typed").after_execution());
            }
            let sent = self.send_once(plan, step, is_first);
            sent.map_err(|failure| if is_first { failure } else { failure.after_earlier_steps() })?;
            is_first = false;
            now = self.find_again(plan, &now.0, &now.1, moves_focus).map_err(Failure::after_execution)?;
        }
        read_back(&now.1, text).map_err(Failure::after_execution)
    }

    /// The field once the screen is still. The keyboard may have moved it.
    fn find_again(
        &self,
        plan: &PlannedAction,
        before: &UiTree,
        field: &View,
        has_same_text: bool,
    ) -> Result<(UiTree, View)> {
        let (screen, _) = self.await_still_screen(ChangeRegion::WholeFrame)?;
        if screen.reconnected || screen.connection != plan.seen.connection || screen.foreground != plan.seen.foreground
        {
            return Err(failed("the app is no longer in front, or the phone was disconnected"));
        }
        let tree = self.read_tree(plan)?;
        let found = same_field(before, field, &tree, has_same_text).cloned();
        Ok((tree, found.ok_or_else(|| failed("the field can no longer be found"))?))
    }
}

/// Fields that look alike are told apart by their order, or else by their place.
fn same_field<'a>(before: &UiTree, field: &View, now: &'a UiTree, has_same_text: bool) -> Option<&'a View> {
    let is_password = |view: &View| matches!(view.field, Some(Field::Password { .. }));
    let is_alike = |other: &&View| other.id == field.id && is_password(other) == is_password(field);
    let earlier: Vec<_> = before.fields().filter(is_alike).collect();
    let later: Vec<_> = now.fields().filter(is_alike).collect();
    if earlier.len() == later.len() {
        let found = later.get(earlier.iter().position(|other| *other == field)?).copied();
        return found.filter(|found| !has_same_text || field.id.is_some() || holds_the_same(found, field));
    }
    // The keyboard has hidden some. The focus is a sign only if it has moved since.
    let has_taken_focus = |other: &&View| {
        has_same_text
            && other.focused
            && holds_the_same(other, field)
            && !earlier.iter().any(|old| old.focused && old.names == other.names)
    };
    let in_place = later.iter().copied().find(|other| !has_same_text && other.bounds == field.bounds);
    in_place.or_else(|| later.into_iter().find(has_taken_focus))
}

/// A hint may come or go with the focus.
fn holds_the_same(one: &View, other: &View) -> bool {
    let is_empty =
        |view: &View| matches!(&view.field, Some(Field::Plain { text, is_hint }) if *is_hint || text.is_empty());
    one.field == other.field || is_empty(one) || is_empty(other)
}

fn length_to_clear(view: &View) -> Result<usize> {
    let length = match &view.field {
        Some(Field::Plain { text, .. }) => text.chars().count(),
        Some(Field::Password { length: 0 }) => LONGEST_PASSWORD,
        Some(Field::Password { length }) => *length,
        None => 0,
    };
    if length > MOST_CHARACTERS {
        return Err(failed(format!("the field holds over {MOST_CHARACTERS} characters, which is too many to clear")));
    }
    Ok(length)
}

fn read_back(view: &View, wanted: &str) -> Result<ReadBack> {
    match &view.field {
        Some(Field::Plain { is_hint: true, .. }) if wanted.is_empty() => Ok(ReadBack::Matches),
        // An empty field reports its hint as its text.
        Some(Field::Plain { text, is_hint }) if text == wanted => {
            Ok(if *is_hint { ReadBack::Unknown } else { ReadBack::Matches })
        }
        Some(Field::Plain { text, .. }) => {
            Err(failed(format!("the field reads `{}`, not what was typed", summary(text, MOST_CHARACTERS)))
                .with_hint("observe the phone: the app may have changed or refused the text, or that may be its hint"))
        }
        Some(Field::Password { .. }) | None => Ok(ReadBack::Unknown),
    }
}

fn failed(message: impl std::fmt::Display) -> Failure {
    Failure::new(Code::OperationFailed, message)
}
