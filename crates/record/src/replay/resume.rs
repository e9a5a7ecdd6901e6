//! Starting a replay in the middle, with `--from`.

use wb_core::{Error, ErrorCode, Result};

use crate::model::{Action, Effect, Location, Step, Template};
use crate::rules::{address, query};

/// Where a replay begins that is to go on at `index`. A new browser has an empty form, so it begins with the first value
/// that was entered since the page was loaded or saved. It fails if a step between may have sent something.
pub(super) fn first_step(steps: &[Step], index: usize) -> Result<usize> {
    if steps[index].action == Action::Open {
        return Ok(index);
    }
    let leaves_page_fresh = |step: &Step| {
        let moves = |effect: &Effect| match effect {
            Effect::Address { query } => query.as_str().starts_with('?'),
            effect => matches!(effect, Effect::Page { .. } | Effect::NewTab),
        };
        let has_saved =
            step.effects.iter().any(|effect| matches!(effect, Effect::Wrote | Effect::Appeared { message: true, .. }));
        step.effects.iter().any(moves)
            || step.location.tab != steps[index].location.tab
            || matches!(step.action, Action::Open | Action::Gap { .. })
            || (has_saved && !sets_a_value(step))
    };
    let fresh = steps[..index].iter().rposition(leaves_page_fresh).map_or(0, |last| last + 1);
    // What opens a list or a cell is needed for the value that is entered there.
    let enters = |step: &Step| step.is_filling() || step.target.as_ref().is_some_and(|target| target.shows_value);
    let first = (fresh..index).find(|at| enters(&steps[*at])).unwrap_or(index);
    let Some(doubtful) = (first..index).rfind(|at| steps[*at].has_consequences() && !steps[*at].is_filling()) else {
        return Ok(first);
    };
    let message =
        format!("step {} may have sent something, or only filled in the form that is empty now", doubtful + 1);
    Err(Error::new(ErrorCode::Usage, message)
        .with_hint(format!("give --from {} to do it again, or leave it out with `wb-record edit --drop`", first + 1)))
}

/// Whether doing it twice is the same as doing it once, also where the app saves a draft or a preview of it.
fn sets_a_value(step: &Step) -> bool {
    let adds = matches!(step.action, Action::Type { separator: Some(_), .. } | Action::Upload { .. }) || step.is_pick();
    step.is_filling() && !adds
}

/// A step that opens the page on which the one at `index` was done, or else `url`.
pub(super) fn opening(steps: &[Step], index: usize, url: Option<&str>) -> Result<Step> {
    let recorded = &steps[index].location;
    let location = match url {
        Some(url) => Location { tab: recorded.tab, ..location_of(url) },
        None if is_known(steps, index) => recorded.clone(),
        None => {
            let message = format!("the page of step {} has an address that may differ from run to run", index + 1);
            return Err(Error::new(ErrorCode::Usage, message).with_hint("give it with --url"));
        }
    };
    let effects = vec![Effect::Page { url: location.url.clone() }];
    Ok(Step { effects, ..Step::new(Action::Open, location) })
}

/// An address that the user gave, as it may be logged.
pub(super) fn location_of(url: &str) -> Location {
    Location {
        url: Template::literal(&address::clean(url)),
        query: query::template(url, |_| None),
        ..Location::default()
    }
}

/// Whether values alone make the address. An id in it may be that of a record which the recording has created or chosen.
fn is_known(steps: &[Step], index: usize) -> bool {
    let Location { url, query, .. } = &steps[index].location;
    let was_opened = steps[..index].iter().any(|step| step.action == Action::Open && step.location.url == *url);
    // Release 0.1.0 kept no query, only that it changed.
    let moves = |effect: &&Effect| matches!(effect, Effect::Page { .. } | Effect::Address { .. });
    let last_move = steps[..index].iter().flat_map(|step| &step.effects).rfind(moves);
    let has_lost_query = query.is_empty() && matches!(last_move, Some(Effect::Address { .. }));
    !url.is_empty() && url.is_exact() && query.is_exact() && !has_lost_query && (was_opened || !address::has_id(url))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{FieldKind, Guard};

    #[test]
    fn the_whole_form_is_filled_again_or_the_replay_is_refused() {
        let step = |action| Step::new(action, Location::default());
        let sending = |action| Step { guards: [Guard::Send].into(), ..step(action) };
        let writing = |action| Step { effects: vec![Effect::Wrote], ..sending(action) };
        let typing = || Action::typing("title", FieldKind::Text);
        let first_after =
            |third| first_step(&[step(Action::Open), step(typing()), third, writing(Action::Click)], 3).ok();

        assert_eq!(first_after(writing(typing())), Some(1), "a preview saves nothing");
        assert_eq!(first_after(step(Action::Click)), Some(1));
        assert_eq!(first_after(writing(Action::Click)), Some(3), "what was saved is not done again");
        assert_eq!(first_after(sending(Action::Key { key: "Enter".to_owned() })), None);
    }
}
