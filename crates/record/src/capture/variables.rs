//! The steps that make a variable of something other than typed text: a query, an option, a day, a file or an item.

use wb_core::Time;

use super::Session;
use crate::model::{
    Action, CalendarPart, FieldKind, Node, Part, Place, Scene, Side, Target, Template, Variable, lower,
};
use crate::rules::{address, describe, field, labels, naming, query, target};

impl Session {
    pub(super) fn act(&mut self, place: Place, action: Action, node: Option<Node>, now: Time) {
        let is_enter = matches!(&action, Action::Key { key } if key == "Enter");
        match (&action, node) {
            (Action::Open, _) => self.open(place, now),
            (_, Some(node)) if node.calendar.is_some() => {
                if let Some(CalendarPart::Day(day)) =
                    node.calendar.clone().filter(|_| action == Action::Click || is_enter)
                {
                    self.pick_day(place, node, &day.to_string(), now);
                }
            }
            (Action::Click, Some(node)) if !node.choice.is_empty() && node.field.is_none() => {
                self.pick(place, node, now)
            }
            (Action::Click, Some(node)) if node.role == "radio" && !node.name.is_empty() => {
                self.pick_radio(place, node, now)
            }
            (_, node) => {
                self.note_suggestions(&place, node.as_ref(), &action);
                self.begin_step(place, action, node, now);
            }
        }
    }

    fn introduce(&mut self, variable: Variable) {
        self.pending.iter_mut().for_each(|pending| pending.step.introduces.push(variable.clone()));
    }

    /// A new variable for a label that was picked. The label is the page's own text, so it is kept as the default.
    fn choice_variable(&mut self, stem: Option<String>, label: &str) -> Variable {
        let name = self.names.take(stem.as_deref().unwrap_or("option"));
        let is_plain = label.lines().all(|line| self.redactor.text(line) == Template::literal(line));
        Variable { default: is_plain.then(|| label.to_owned()), ..Variable::new(&name, FieldKind::Choice) }
    }

    /// The label with the typed text in it as a variable, if it has such text, as a record that was just created does.
    fn typed_label(&self, label: &str) -> Option<Template> {
        Some(self.redactor.text(label))
            .filter(|text| text.is_exact() && text.variables().any(|name| self.redactor.was_typed(name)))
    }

    fn open(&mut self, place: Place, now: Time) {
        // The path is no value of the query's, whatever words they share.
        self.redactor.observe(&Scene { place: place.clone(), ..Scene::default() });
        let url = self.redactor.url(&place.url);
        let mut introduces = Vec::new();
        let query = query::template(&place.url, |entry| {
            if let Some(known) = self.redactor.variable_holding(entry.key, &entry.value) {
                return Some(known.to_owned());
            }
            let stem = naming::from_code(entry.key).unwrap_or_else(|| "parameter".to_owned());
            let kind = field::kind(&Node::new("", &stem), &entry.value);
            let is_credential = ["key", "sig", "auth", "session", "code"].iter().any(|word| stem.contains(word));
            let name = self.names.take(&stem);
            self.redactor.learn_from_address(&name, &entry.value, kind);
            let default = self.keep.default_for(kind, &entry.value).filter(|_| !is_credential);
            introduces.push(Variable { default, ..Variable::new(&name, kind) });
            Some(name)
        });
        let lost = address::lost_part(&place.url).or((!url.is_exact()).then_some("typed or secret text in its path"));
        self.begin_step(place, Action::Open, None, now);
        if let Some(pending) = &mut self.pending {
            pending.step.problem = lost.map(|lost| format!("the address had {lost}"));
            (pending.step.location.url, pending.step.location.query) = (url, query);
            pending.step.introduces = introduces;
        }
    }

    pub(super) fn choose(&mut self, place: Place, node: Node, now: Time) {
        let label = node.value().to_owned();
        let field = node.field.clone().unwrap_or_default();
        if let Some(option) = self.typed_label(&label) {
            let sent = field.sends_labels.then(|| option.clone());
            return self.begin_step(place, Action::Select { option, sent }, Some(node), now);
        }
        let variable = match self.last_chosen.take().filter(|(handle, _)| *handle == node.handle) {
            Some((_, name)) => Variable { default: Some(label.clone()), ..Variable::new(&name, FieldKind::Choice) },
            None => self.choice_variable(labels::variable_name(&node, &self.redactor), &label),
        };
        let option = Template::variable(&variable.name);
        let recorded =
            field.sent.filter(|sent| self.redactor.text(sent) == Template::literal(sent) && !label.contains('\n'));
        let sent = if field.sends_labels { Some(option.clone()) } else { recorded.as_deref().map(Template::literal) };
        let handle = node.handle.clone();
        self.begin_step(place, Action::Select { option, sent }, Some(node), now);
        self.redactor.learn(Some(&variable.name), &label, FieldKind::Choice);
        self.last_chosen = Some((handle, variable.name.clone()));
        self.introduce(variable);
    }

    /// The variable that was just typed, if the text has its value in it.
    fn completed_by(&self, text: &str) -> Option<String> {
        let variable = self.last_typed.clone()?;
        let typed = lower(self.redactor.values().get(&variable)?.trim());
        (!typed.is_empty() && lower(text).contains(&typed)).then_some(variable)
    }

    /// A suggestion may also be taken with a key, or be a plain text that came up during the typing.
    fn note_suggestions(&mut self, place: &Place, node: Option<&Node>, action: &Action) {
        let labels: Vec<String> = match (action, node) {
            (Action::Click, Some(node)) if matches!(node.role.as_str(), "text" | "link") => vec![node.name.clone()],
            (Action::Key { key }, _) if !key.starts_with("Arrow") => {
                self.scene_at(place).iter().flat_map(|scene| &scene.nodes).map(|node| node.choice.clone()).collect()
            }
            _ => Vec::new(),
        };
        for label in labels {
            if let Some(variable) = self.completed_by(&label) {
                self.redactor.learn_completion(&variable, &label);
            }
        }
    }

    /// What the list or the field that was opened last is called. A closed list may show one of its options instead.
    fn name_of_opener(&self, place: &Place) -> Option<String> {
        let mut opener = self.last_used.clone()?;
        let is_option =
            |name: &str| self.scene_at(place).is_some_and(|scene| scene.nodes.iter().any(|node| node.choice == name));
        if is_option(&opener.name) || (opener.field.is_none() && !opener.label.is_empty()) {
            opener.name.clear();
        }
        labels::variable_name(&opener, &self.redactor)
    }

    /// The search box of a list is named after the list.
    pub(super) fn name_of_field(&self, place: &Place, field: &Node) -> Option<String> {
        let is_in_list =
            self.last_used.as_ref().is_some_and(|opener| opener.role == "combobox" && opener.field.is_none());
        let of_list =
            self.name_of_opener(place).filter(|_| is_in_list && (field.name.is_empty() || field.role == "searchbox"));
        of_list.or_else(|| labels::variable_name(field, &self.redactor))
    }

    fn pick(&mut self, place: Place, node: Node, now: Time) {
        let label = node.choice.clone();
        let mut introduced = None;
        let name = match self.completed_by(&label) {
            Some(_) if target::is_no_suggestion(&label) => self.redactor.text(&label),
            Some(typed) => {
                self.redactor.learn_completion(&typed, &label);
                Template::of([Part::Containing(&typed)])
            }
            None => self.typed_label(&label).unwrap_or_else(|| {
                let variable = introduced.insert(self.choice_variable(self.name_of_opener(&place), &label));
                Template::variable(&variable.name)
            }),
        };
        let target =
            Target { role: "option".to_owned(), name, frame: node.frame.clone(), pick: true, ..Target::default() };
        self.begin_step(place, Action::Click, Some(node), now);
        self.set_target(target);
        if let Some(variable) = introduced {
            self.redactor.learn(Some(&variable.name), &label, FieldKind::Choice);
            self.introduce(variable);
        }
    }

    fn set_target(&mut self, target: Target) {
        if let Some(pending) = &mut self.pending {
            (pending.step.target, pending.step.problem) = (Some(target), None);
        }
    }

    /// One of the radio buttons that share a name in the page's code. Without that, it is a click like any other.
    fn pick_radio(&mut self, place: Place, node: Node, now: Time) {
        let is_in_group =
            node.key.starts_with("[name=") && node.row.len() <= 1 && self.typed_label(&node.name).is_none();
        self.begin_step(place, Action::Click, Some(node.clone()), now);
        if !is_in_group || self.redactor.text(&node.key) != Template::literal(&node.key) {
            return;
        }
        let unlabelled = Node { key: node.key.clone(), ..Node::default() };
        let variable = self.choice_variable(labels::variable_name(&unlabelled, &self.redactor), &node.name);
        self.set_target(Target {
            name: Template::variable(&variable.name),
            marks: vec![Template::literal(&node.key)],
            role: node.role,
            frame: node.frame,
            key: node.key,
            ..Target::default()
        });
        self.redactor.learn(Some(&variable.name), &node.name, FieldKind::Choice);
        self.introduce(variable);
    }

    fn pick_day(&mut self, place: Place, node: Node, day: &str, now: Time) {
        let is_opened_by_field =
            self.last_used.as_ref().is_some_and(|opener| opener.field.is_some() && opener.value().len() < 40);
        let stem = self.name_of_opener(&place).filter(|_| is_opened_by_field && self.last_typed.is_none());
        let variable = self.names.take(stem.as_deref().unwrap_or("date"));
        let calendar = Target {
            role: Target::CALENDAR.to_owned(),
            frame: node.frame.clone(),
            key: node.key.clone(),
            ..Target::default()
        };
        self.redactor.learn(Some(&variable), day, FieldKind::Date);
        self.begin_step(place, Action::PickDate { variable }, Some(node), now);
        self.set_target(calendar);
    }

    /// The click that opened the chooser becomes the upload. Without one, the files were put into `node`.
    pub(super) fn upload(&mut self, place: Place, node: Option<Node>, names: &[String], dropped: bool, now: Time) {
        let opener = self.pending.take_if(|pending| pending.awaits_file);
        self.finish_step();
        let stem = node.as_ref().filter(|_| !dropped).and_then(|input| labels::variable_name(input, &self.redactor));
        let variable =
            self.names.take(stem.as_deref().filter(|stem| !stem.starts_with("choose_file")).unwrap_or("file"));
        let action = Action::Upload { variable: variable.clone(), dropped };
        match opener {
            Some(mut opener) => {
                (opener.step.action, opener.awaits_file) = (action, false);
                (opener.time, opener.changed_at) = (now, now);
                self.pending = Some(opener);
            }
            None if node.is_some() => self.begin_step(place, action, node, now),
            None => self.begin_step(
                place,
                Action::Gap { reason: "a file for an input that is not on the page".to_owned() },
                None,
                now,
            ),
        }
        self.redactor.learn(Some(&variable), &names.join("\n"), FieldKind::File);
    }

    /// The pending click becomes a drag. The item and its new neighbour are variables, by their labels.
    pub(super) fn drop_item(&mut self, label: &str, to: &Node, side: Side, now: Time) {
        let Some(mut pending) = self.pending.take_if(|pending| pending.step.action == Action::Click) else { return };
        let after = self.scene_at(&pending.place).cloned().unwrap_or_default();
        let neighbour = match side {
            Side::Before | Side::After => format!("{side}_item"),
            Side::Into | Side::Onto => "destination".to_owned(),
        };
        for (stem, label) in [("item".to_owned(), label), (neighbour, &to.name)] {
            if !label.is_empty() && !self.redactor.text(label).has_variable() {
                let variable = self.choice_variable(Some(stem), label);
                self.redactor.learn_item(&variable.name, label);
                pending.step.introduces.push(variable);
            }
        }
        // An item is taken by its handle, or else by its label.
        let is_label = |node: &&Node| node.name == label && node.role == "text";
        if pending.node.as_ref().is_some_and(|node| node.role == "text" && node.name.contains(char::is_alphanumeric)) {
            pending.node = pending
                .before
                .nodes
                .iter()
                .find(is_label)
                .filter(|own| pending.node.as_ref().is_some_and(|node| node.name != own.name))
                .cloned()
                .or(pending.node);
        }
        // Where they stand is what a drag changes.
        let anywhere = |target: &mut Target| {
            if target.name.has_variable() || target.row.iter().any(Template::has_variable) {
                (target.near, target.group) = (None, Template::default());
            }
        };
        pending.aim(&self.redactor, anywhere);
        let mut destination = Target { near: None, ..describe::describe(to, &after, &self.redactor) };
        anywhere(&mut destination);
        let destination = describe::pin_down(destination, to, &after, &self.redactor).unwrap_or_else(|failure| {
            pending.step.problem = Some(format!("as to where it goes, {}", failure.1));
            failure.0
        });
        pending.step.action = Action::Drag { to: Box::new(destination), side };
        pending.time = now;
        self.pending = Some(pending);
    }
}
