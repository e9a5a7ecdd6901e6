//! Claude Code's background tasks. It goes idle while they run, and wakes the agent when one ends.

use std::collections::HashMap;

use serde_json::Value;

use crate::protocol::{Awaiting, Job, LenientJson, Step};
use crate::runs::Ending;

/// Tasks of these types are agents at work, which end by themselves and get no time limit of their own.
const AGENT_TYPES: [&str; 3] = ["local_agent", "remote_agent", "local_workflow"];

#[derive(Default)]
pub struct Background {
    jobs: Vec<Job>,
    agents: usize,
    /// By the id of the task that runs each.
    commands: HashMap<String, String>,
    /// A task has ended since the last turn did, so another turn is about to start.
    is_wake_due: bool,
}

impl Background {
    /// Takes the whole list of the tasks that run now.
    pub fn update(&mut self, tasks: &[Value]) {
        // Ambient tasks are Claude Code's own housekeeping.
        let tasks = tasks.iter().filter(|task| task["ambient"] != true);
        let (agents, jobs): (Vec<_>, Vec<_>) = tasks.partition(|task| AGENT_TYPES.contains(&task["task_type"].text()));
        self.is_wake_due |= agents.len() + jobs.len() < self.agents + self.jobs.len();
        self.agents = agents.len();
        let job =
            |task: &Value| Job { id: task["task_id"].text().to_owned(), text: task["description"].text().to_owned() };
        self.jobs = jobs.into_iter().map(job).collect();
    }

    pub fn note_command(&mut self, task: &str, command: &str) {
        self.commands.insert(task.to_owned(), command.to_owned());
    }

    pub fn note_turn_end(&mut self) {
        self.is_wake_due = false;
    }

    pub fn jobs(&self) -> Step {
        let with_command = |job: &Job| match self.commands.get(&job.id).filter(|command| **command != job.text) {
            Some(command) => Job { id: job.id.clone(), text: format!("{} ({command})", job.text) },
            None => job.clone(),
        };
        Step::Jobs(self.jobs.iter().map(with_command).collect())
    }

    /// What follows for the run while the agent is idle.
    pub fn next_step(&self) -> Step {
        if self.agents > 0 {
            Step::Busy
        } else if !self.jobs.is_empty() {
            Step::Idle(Awaiting::Jobs)
        } else if self.is_wake_due {
            Step::Idle(Awaiting::Turn(Ending::Completed))
        } else {
            Step::End(Ending::Completed)
        }
    }
}
