//! Making a new version of a Workflow.

use std::collections::BTreeSet;

use wb_core::{Error, ErrorCode, Result};

use super::{Library, Workflow};
use crate::model::{Action, Guard, Step, Template, Variable};
use crate::rules::reading;

/// The changes to make. Steps are counted from 1, as the Workflow has them now, and variables go by their new names.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    pub renames: Vec<(String, String)>,
    pub defaults: Vec<(String, String)>,
    pub dropped: BTreeSet<usize>,
    pub optional: BTreeSet<usize>,
    /// Each for a step, or else for the last.
    pub expects: Vec<(Option<usize>, Template)>,
    pub reads: Vec<(Option<usize>, Template)>,
    pub guarded: Vec<(usize, Guard)>,
    /// Only a person may fill this: see `wb_cli::grant`.
    pub unguarded: Vec<(usize, Guard)>,
}

fn usage(message: impl ToString) -> Error {
    Error::new(ErrorCode::Usage, message.to_string())
}

impl Library<'_> {
    /// The Workflow itself stays as it is.
    pub fn edit_workflow(&self, workflow: &Workflow, edit: &Edit) -> Result<Workflow> {
        let mut edited = Workflow {
            parent: Some(workflow.id.clone()),
            created_at: wb_store::now(),
            variables: workflow.variables_with_defaults(),
            ..workflow.clone()
        };
        edit.renames.iter().try_for_each(|(old, new)| edited.rename(old, new))?;
        edit.defaults.iter().try_for_each(|(name, value)| edited.set_default(name, value))?;
        edited.change_steps(edit)?;
        edited.drop_steps(&edit.dropped)?;
        self.store_workflow(edited)
    }
}

impl Workflow {
    fn variable(&mut self, name: &str) -> Result<&mut Variable> {
        let names = self.variables.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(", ");
        self.variables.iter_mut().find(|variable| variable.name == name).ok_or_else(|| {
            Error::new(ErrorCode::UnknownVariable, format!("the Workflow has no variable {name}"))
                .with_hint(format!("it has {names}"))
        })
    }

    fn step(&mut self, number: usize) -> Result<&mut Step> {
        let count = self.gates.len();
        let step = number.checked_sub(1).and_then(|index| self.gates.get_mut(index));
        step.ok_or_else(|| usage(format!("there is no step {number}; the Workflow has {count}")))
    }

    fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        if new.is_empty() || !new.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_') {
            return Err(usage("a variable's name has only letters, digits and _"));
        }
        let is_read =
            self.gates.iter().flat_map(|step| &step.reads).any(|pattern| pattern.variables().any(|name| name == new));
        // Two names that differ in case alone would share one WB_VAR_ variable.
        if is_read
            || self.variables.iter().any(|other| other.name != old && other.name.to_uppercase() == new.to_uppercase())
        {
            return Err(usage(format!("the name {new} is taken")));
        }
        new.clone_into(&mut self.variable(old)?.name);
        let recorded = self.renamed.remove(old).unwrap_or_else(|| old.to_owned());
        self.renamed.insert(new.to_owned(), recorded);
        for step in &mut self.gates {
            for template in step.templates_mut() {
                *template = template.replacing(old, Some(new));
            }
            let entered = match &mut step.action {
                Action::Type { variable, .. } | Action::PickDate { variable } | Action::Upload { variable, .. } => {
                    Some(variable)
                }
                _ => None,
            };
            let names = entered.into_iter().chain(step.introduces.iter_mut().map(|variable| &mut variable.name));
            names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
        }
        Ok(())
    }

    fn set_default(&mut self, name: &str, value: &str) -> Result<()> {
        let variable = self.variable(name)?;
        if variable.field.is_secret() || !wb_source::secrets::find(value).is_empty() {
            return Err(
                usage(format!("{name} is a secret, and is never stored")).with_hint("give it in the environment")
            );
        }
        variable.default = Some(value.to_owned());
        Ok(())
    }

    fn change_steps(&mut self, edit: &Edit) -> Result<()> {
        let last = (1..=self.gates.len()).rfind(|number| !edit.dropped.contains(number)).unwrap_or(1);
        let variables = self.variables.clone();
        let names: Vec<_> = variables.iter().map(|variable| variable.name.as_str()).collect();
        for number in &edit.optional {
            let step = self.step(*number)?;
            if step.target.is_none() {
                return Err(
                    usage(format!("step {number} has no control that could be missing")).with_hint("use --drop")
                );
            }
            step.optional = true;
        }
        for (number, text) in &edit.expects {
            text.variables().try_for_each(|name| self.variable(name).map(drop))?;
            if text.fixed_text().trim().is_empty() && !text.has_variable() {
                return Err(usage("--expect needs a text, or else any page would pass"));
            }
            self.step(number.unwrap_or(last))?.expects.push(text.clone());
        }
        for (number, pattern) in &edit.reads {
            if reading::names_to_read(pattern, &names).is_empty() || pattern.fixed_text().trim().is_empty() {
                return Err(usage("--read needs a text with a new name in it")
                    .with_hint("write it like 'Order {{order}} placed'"));
            }
            self.step(number.unwrap_or(last))?.reads.push(pattern.clone());
        }
        for (number, guard) in &edit.guarded {
            let step = self.step(*number)?;
            step.waived.remove(guard);
            step.guards.insert(*guard);
        }
        for (number, guard) in &edit.unguarded {
            let step = self.step(*number)?;
            step.guards.remove(guard);
            step.waived.insert(*guard);
        }
        Ok(())
    }

    fn drop_steps(&mut self, numbers: &BTreeSet<usize>) -> Result<()> {
        let mut orphans = Vec::new();
        for number in numbers.iter().rev() {
            self.step(*number)?;
            let dropped = self.gates.remove(number - 1);
            orphans.extend(dropped.action.variable().map(str::to_owned));
            orphans.extend(dropped.introduces.into_iter().map(|variable| variable.name));
        }
        if self.gates.is_empty() {
            return Err(Error::refused(ErrorCode::NoSteps, "no step would be left"));
        }
        // What is no longer entered can't be awaited as an effect. A target that is known by it still needs it.
        orphans.retain(|name| self.gates.iter().all(|step| step.action.variable() != Some(name)));
        for step in &mut self.gates {
            step.forget_effects_of(&orphans);
        }
        let used: BTreeSet<_> = self.gates.iter().flat_map(Step::variables).map(str::to_owned).collect();
        self.variables.retain(|variable| used.contains(&variable.name));
        Ok(())
    }
}

impl Step {
    fn forget_effects_of(&mut self, variables: &[String]) {
        let is_orphan = |text: &Template| {
            text.is_variable() && text.variables().all(|name| variables.iter().any(|orphan| orphan == name))
        };
        self.effects.retain(|effect| !effect.text().is_some_and(is_orphan));
        let near = self.target.iter_mut().flat_map(|target| target.near.iter_mut().flatten());
        for text in self.effects.iter_mut().filter_map(|effect| effect.text_mut()).chain(near) {
            *text = variables.iter().fold(text.clone(), |text, name| text.replacing(name, None));
        }
    }
}
