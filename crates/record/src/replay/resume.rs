//! Starting a replay in the middle, with `--from`.

use wb_core::{Error, ErrorCode, Result};

use crate::model::{Action, Effect, Location, Step, Template};
use crate::rules::{address, query};

/// Where a replay begins that is to go on at `index`. A new browser has an empty form, so the steps that only filled in
/// the form before that one are done again.
pub(super) fn first_step(steps: &[Step], index: usize) -> usize {
    let is_of_same_form =
        |step: &Step| step.is_filling() && !step.effects.contains(&Effect::Wrote) && step.page_reached().is_none();
    // What opens a list or a cell is needed for the value that is entered there.
    let opens_for = |at: usize| steps[at].target.as_ref().is_some_and(|target| target.shows_value);
    let mut first = index;
    while first > 0
        && steps[index].action != Action::Open
        && (is_of_same_form(&steps[first - 1]) || opens_for(first - 1))
    {
        first -= 1;
    }
    first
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
