//! Describing every control of a page in full is slow, so a look is told which ones could matter.

use crate::model::{Action, Step, Target, Values, Wanted, words};

/// What a look must describe in full so that these steps' targets can be found.
pub fn wanted<'a>(steps: impl IntoIterator<Item = &'a Step>, values: &Values) -> Wanted {
    let mut wanted = Wanted::default();
    let mut extra = Vec::new();
    let mut may_be_any_text = false;
    for step in steps {
        let destination = match &step.action {
            Action::Drag { to, .. } => Some(&**to),
            _ => None,
        };
        for target in step.target.iter().chain(destination).chain(&step.pointed_at) {
            wanted.selector = wanted.selector.or_else(|| selector(target, values));
            wanted.roles.push(target.role.clone());
            extra.extend((target.role == "generic" && !target.key.is_empty()).then_some(target.key.as_str()));
            if target.shows_value && !target.column.is_empty() {
                wanted.roles.extend(["text", "generic"].map(str::to_owned));
                extra.push("td:empty,[role=gridcell]");
            }
            let name = target.name.fixed_text().to_lowercase();
            let word =
                words(&name).map(|word| &name[word]).max_by_key(|word| word.len()).filter(|_| target.name.is_exact());
            may_be_any_text |= target.shows_value || (target.role == "text" && word.is_none());
            wanted.words.extend(word.map(str::to_owned));
        }
    }
    if may_be_any_text {
        wanted.words.clear();
    }
    Wanted { extra: (!extra.is_empty()).then(|| extra.join(",")), ..wanted }
}

/// The selector with its values, unless one of them would be read as syntax.
fn selector(target: &Target, values: &Values) -> Option<String> {
    let selector = target.selector.as_ref()?;
    let is_plain =
        |name| values.get(name).is_some_and(|value: &String| !value.contains(['"', '\'', '\\', '(', '[', ',']));
    selector.variables().all(is_plain).then(|| selector.fill(values))
}
