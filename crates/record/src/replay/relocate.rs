//! Fits the steps to a replay that begins at another address, or at a later step.

use wb_core::{Error, ErrorCode, Result};

use super::resume;
use crate::model::{Action, Effect, Step, Template, Values};
use crate::rules::{address, query};

/// An address that replaces a step's own gives the variables of its query their values.
pub(super) fn take_values_from(url: &str, step: &Step, values: &mut Values) {
    let given = query::entries(url);
    for recorded in query::entries(step.location.query.as_str()) {
        let slot = Template::written(&recorded.value);
        if let Some((name, entry)) = slot.variables().next().zip(given.iter().find(|entry| entry.key == recorded.key)) {
            values.insert(name.to_owned(), entry.value.clone());
        }
    }
}

/// Makes the tab of the step at `first` the browser's first, and gives the step that opens its page, if it needs one.
pub(super) fn resume_at(steps: &mut [Step], first: usize, url: Option<&str>) -> Result<Option<Step>> {
    let tab = steps[first].location.tab;
    if steps[first..].iter().any(|step| step.location.tab < tab) {
        return Err(Error::new(ErrorCode::Usage, "the steps from there on go back to a tab that was opened earlier")
            .with_hint("give an earlier --from"));
    }
    steps[first..].iter_mut().for_each(|step| step.location.tab -= tab);
    if steps[first].action == Action::Open {
        return url.map_or(Ok(()), |url| move_start(&mut steps[first..], url)).map(|()| None);
    }
    if let Some((old, new)) = address::origin(steps[first].location.url.as_str()).zip(url.and_then(address::origin)) {
        move_addresses(steps, &(old + "/"), &(new + "/"));
    }
    resume::opening(steps, first, url).map(Some)
}

/// Rewrites the steps' addresses for a replay that starts at `url`, such as a staging copy of the site.
pub(super) fn move_start(steps: &mut [Step], url: &str) -> Result<()> {
    // A first address that had a password in it is a gap, which this fills.
    let opens = |step: &&mut Step| {
        step.action == Action::Open || (matches!(step.action, Action::Gap { .. }) && step.page_reached().is_some())
    };
    let Some(first) = steps.first_mut().filter(opens) else {
        return Err(
            Error::new(ErrorCode::Usage, "this Workflow does not start by opening a page").with_hint("leave out --url")
        );
    };
    first.action = Action::Open;
    let old = first.location.url.to_string();
    move_addresses(steps, &old, url);
    let given = resume::location_of(url);
    steps[0].location.url = given.url;
    // Without a query of its own, it takes the recorded one: the page may be another without it.
    if !given.query.is_empty() {
        steps[0].location.query = given.query;
        steps[0].introduces.clear();
    }
    Ok(())
}

fn move_addresses(steps: &mut [Step], old: &str, new: &str) {
    for step in steps {
        step.location.url = address::rebase(&step.location.url, old, new);
        if let Some(target) = step.target.as_mut().filter(|target| Some(&target.frame) == address::host(old).as_ref()) {
            target.frame = address::host(new).unwrap_or_default();
        }
        for effect in &mut step.effects {
            if let Effect::Page { url: page } = effect {
                *page = address::rebase(page, old, new);
            }
        }
    }
}
