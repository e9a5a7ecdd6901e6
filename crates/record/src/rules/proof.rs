//! Which of a step's recorded effects prove that it worked, and whether they have come about again.

use super::read_back::Entry;
use super::target::{self, Care};
use super::{address, counts, effect, notice, query};
use crate::model::{Action, Effect, Node, Part, Scene, Spellings, Step, Template, Values, collapse_spaces, lower};

/// The effects that decide a gate, apart from a writing request.
#[derive(Debug, Default)]
pub struct Proof<'a> {
    /// These follow from the step itself, and are all needed.
    pub all: Vec<&'a Effect>,
    /// Of these one will do, because the rest of a page differs from day to day.
    pub any: Vec<&'a Effect>,
}

fn is_mention(text: &Template) -> bool {
    matches!(text.parts()[..], [Part::Anything, Part::Whole(_), Part::Anything])
}

/// How well an effect shows that a step worked, if it does not follow from the step itself. Lower is better.
fn rank(effect: &Effect, has_consequences: bool) -> Option<u8> {
    match effect {
        Effect::Appeared { text, .. } if has_consequences && is_mention(text) => None,
        Effect::Appeared { text, .. } if has_consequences && text.has_variable() && text.is_exact() => Some(0),
        Effect::Appeared { .. } => Some(1),
        Effect::Offered if !has_consequences => Some(1),
        Effect::Address { query } if !query.is_empty() && !has_consequences => Some(1),
        Effect::Address { query } if query.is_empty() && has_consequences => None,
        Effect::Gone { .. } | Effect::Title { .. } | Effect::Address { .. } | Effect::Emptied => Some(2),
        _ => None,
    }
}

impl<'a> Proof<'a> {
    pub fn of(step: &'a Step) -> Self {
        let has_consequences = step.has_consequences();
        let is_message =
            |effect: &&Effect| has_consequences && matches!(effect, Effect::Appeared { message: true, .. });
        let messages: Vec<_> = step.effects.iter().filter(is_message).collect();
        let has_typed_address =
            step.effects.iter().any(|effect| matches!(effect, Effect::Address { query } if query.has_variable()));
        let follows = |effect: &&Effect| match effect {
            Effect::Turned { .. } | Effect::Page { .. } | Effect::NewTab | Effect::Download => true,
            Effect::Address { query } => query.has_variable(),
            // A search may find nothing, and a saved record may be on another page of its list.
            Effect::Appeared { text, .. } | Effect::Gone { text } => {
                text.is_variable() && messages.is_empty() && (has_consequences || !has_typed_address)
            }
            _ => false,
        };
        let all: Vec<_> = step.effects.iter().filter(follows).collect();
        // A record's page need not show each of its values as it was typed.
        if has_consequences && messages.is_empty() && step.page_reached().is_some() {
            let (any, all) = all.into_iter().partition(|effect| matches!(effect, Effect::Appeared { .. }));
            return Self { all, any };
        }
        let is_structural = |effect: &&Effect| !matches!(effect, Effect::Address { .. }) || !has_consequences;
        if !messages.is_empty() || all.iter().any(is_structural) {
            return Self { all, any: messages };
        }
        let best = step.effects.iter().filter_map(|effect| rank(effect, has_consequences)).min();
        let is_best = |effect: &&Effect| best.is_some() && rank(effect, has_consequences) == best;
        Self { all, any: step.effects.iter().filter(is_best).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty()
    }

    pub fn holds(&self, happened: impl Fn(&Effect) -> bool) -> bool {
        self.all.iter().all(|effect| happened(effect))
            && (self.any.is_empty() || self.any.iter().any(|effect| happened(effect)))
    }
}

/// What must be seen after a step, in words, with at most so many alternatives. Empty if the recording saw nothing.
pub fn expectation(step: &Step, alternatives: usize) -> String {
    let mut needs = match &step.action {
        Action::Type { variable, .. } => vec![format!("the field holds {{{{{variable}}}}}")],
        Action::Select { option, .. } => vec![format!("“{}” is chosen", option.readable())],
        Action::PickDate { variable } => vec![format!("{{{{{variable}}}}} is chosen")],
        Action::Drag { side, .. } if *side != crate::model::Side::Onto => vec!["it stays there".to_owned()],
        Action::Click if step.is_pick() => vec!["it is chosen".to_owned()],
        _ => Vec::new(),
    };
    if needs.is_empty() || (step.has_consequences() && !step.action.is_typing()) {
        let proof = Proof::of(step);
        needs.extend(proof.all.iter().map(ToString::to_string));
        let any: Vec<_> = proof.any.iter().take(alternatives).map(ToString::to_string).collect();
        needs.extend((!any.is_empty()).then(|| any.join(" or ")));
    }
    needs.extend((needs.is_empty() && step.effects.contains(&Effect::Wrote)).then(|| Effect::Wrote.to_string()));
    needs.extend(step.expects.iter().map(|text| format!("the page shows “{}”", text.readable())));
    needs.join(" and ")
}

/// Whether anything but an error could show how the step went.
pub fn can_be_checked(step: &Step) -> bool {
    !expectation(step, 1).is_empty()
}

/// One step, done to `node`, with the scenes from before and after.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub step: &'a Step,
    pub node: Option<&'a Node>,
    pub before: &'a Scene,
    pub after: &'a Scene,
    pub values: &'a Values,
}

impl<'a> Attempt<'a> {
    /// The node as it is afterwards.
    pub fn node_now(&self) -> Option<&'a Node> {
        self.node.and_then(|node| effect::same_node(node, self.after)).or_else(|| {
            let found = target::find(self.step.target.as_ref()?, self.after, self.values, Care::Ordinary);
            found.first().copied().filter(|_| found.len() == 1)
        })
    }

    /// Whether a field, a list or a calendar has taken the value. `None` for a step that enters none.
    pub fn has_taken_value(&self) -> Option<bool> {
        let value = self.step.action.variable().and_then(|name| self.values.get(name));
        Some(match &self.step.action {
            Action::Type { .. } => {
                let entry = self.node.and_then(|field| Entry::of(&self.step.action, field, self.values));
                entry.zip(self.node_now()).is_some_and(|(entry, now)| entry.is_held_by(now))
            }
            // A select may lead to another page at once.
            Action::Select { option, .. } => {
                let now = self.node_now()?;
                option.matches(now.value(), self.values)
                    || now.field.iter().flat_map(|field| &field.sent).any(|sent| option.matches(sent, self.values))
            }
            Action::PickDate { .. } => {
                let day = Spellings::of(value?);
                let is_selected = |node: &Node| {
                    node.on == Some(true) && self.node.is_some_and(|picked| picked.calendar == node.calendar)
                };
                let shows_day = |text: &str| !day.figures_in(&lower(text)).is_empty();
                self.after.nodes.iter().any(|node| {
                    is_selected(node) || shows_day(node.value()) || (node.calendar.is_none() && shows_day(&node.name))
                })
            }
            // One that is saved at once may leave its list as it was, and is judged by what followed.
            Action::Click
                if self.step.is_pick() && self.step.has_consequences() && !Proof::of(self.step).is_empty() =>
            {
                true
            }
            Action::Click if self.step.is_pick() => {
                let label = &self.node?.choice;
                let mut offered = self.after.nodes.iter().filter(|node| node.choice == *label);
                // A closed list may show its value as an option too.
                offered.clone().all(|other| self.node.is_some_and(|node| node.handle != other.handle))
                    || offered.any(|node| node.on != self.node.and_then(|node| node.on))
                    || self.shows(label)
            }
            _ => return None,
        })
    }

    /// Whether a text or a field has come to show this.
    fn shows(&self, label: &str) -> bool {
        let count = |scene: &Scene| {
            let is_showing =
                |node: &&Node| node.choice.is_empty() && (node.name.contains(label) || node.value().contains(label));
            scene.nodes.iter().filter(is_showing).count()
        };
        count(self.after) > count(self.before)
    }

    pub fn has_written(&self) -> bool {
        self.after.writes_done > self.before.writes_done
    }

    pub fn has_sent_write(&self) -> bool {
        self.after.writes_sent > self.before.writes_sent
    }

    pub fn happened(&self, effect: &Effect) -> bool {
        let Self { step, before, after, values, .. } = *self;
        match effect {
            Effect::Turned { on } => self.node_now().is_some_and(|node| node.on == Some(*on)),
            Effect::Page { url } => {
                address::is_same_page(url, &after.place.url, values)
                    && (step.action == Action::Open || before.place.url != after.place.url)
            }
            Effect::Download => after.downloads > before.downloads,
            Effect::NewTab => after.tabs > before.tabs,
            Effect::Appeared { text, message } => {
                // A message of an earlier step may still be up, and a result may have been in view before the search.
                let may_have_been_there = if *message {
                    self.has_written()
                        && notice::new_texts(after, before)
                            .iter()
                            .all(|node| node.role != "text" || !node.row.is_empty())
                } else {
                    !step.has_consequences() && text.is_variable() && effect::differ(before, after)
                };
                self.occurs_more(text, before, after)
                    || (may_have_been_there && self.occurs_more(text, &Scene::default(), after))
            }
            Effect::Gone { text } => self.occurs_more(text, after, before),
            Effect::Title { title } => {
                before.place.title != after.place.title && title.matches(&after.place.title, values)
            }
            Effect::Address { query } => {
                (before.place.url != after.place.url || query.has_variable())
                    && query::is_in(query, &after.place.url, values)
            }
            Effect::Emptied => self.node_now().is_some_and(|node| node.value().trim().is_empty()),
            Effect::Offered => {
                effect::offers(after) > effect::offers(before)
                    || (effect::offers(after) > 0 && self.node.is_some_and(|node| node.field.is_some()))
            }
            Effect::Changed | Effect::Restyled => false,
            Effect::Wrote => self.has_written(),
        }
    }

    /// Whether the text occurs more often in `to` than in `from`.
    ///
    /// Numbers may differ, so "Order 18 placed" counts for "Order 17 placed", though "0 rows saved" does not for "3 rows
    /// saved". A clock that ticks does not count, because it replaces one text of that shape with another.
    fn occurs_more(&self, text: &Template, from: &Scene, to: &Scene) -> bool {
        let count =
            |scene: &Scene, fits: &dyn Fn(&str) -> bool| scene.nodes.iter().filter(|node| fits(&node.name)).count();
        let has_grown = |fits: &dyn Fn(&str) -> bool| count(to, fits) > count(from, fits);
        let has_zero = |text: &str| text.split_whitespace().any(|word| word == "0");
        let same_shape = counts::loosen_all(text).matcher(self.values);
        let may_be_zero = !self.step.has_consequences() || has_zero(&text.fill(self.values));
        has_grown(&text.matcher(self.values))
            || (counts::has_number(text.as_str())
                && has_grown(&|name| same_shape(name) && (may_be_zero || !has_zero(name))))
            || self.first_line(text).is_some_and(|line| has_grown(&line.matcher(self.values)))
            || self.has_counted_on(text, from, to)
    }

    /// What shows of a variable that had one line in the recording, and has several now.
    fn first_line(&self, text: &Template) -> Option<Template> {
        let value = self.values.get(text.variables().next().filter(|_| text.is_variable())?)?;
        Some(Template::literal(&collapse_spaces(value.trim().split_once('\n')?.0)))
    }

    /// Whether a figure on the page has changed together with a write that succeeded, as the count of a list does.
    fn has_counted_on(&self, text: &Template, from: &Scene, to: &Scene) -> bool {
        let counted = counts::loosen(text, &[]);
        let fits = counted.matcher(self.values);
        counted != *text
            && (self.has_written() || !self.step.has_consequences())
            && notice::new_texts(to, from).iter().any(|node| fits(&node.name) && !node.name.starts_with("0 "))
    }
}
