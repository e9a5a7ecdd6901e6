use wb_store::{atomic, now};

use super::{Control, TEXT_LIMIT};
use crate::action::require_in_range;
use crate::failure::{Failure, Result};
use crate::task::MOST_PHONES;
use crate::{Outcome, Task};

#[derive(Clone, Debug)]
pub struct Close {
    pub task: String,
    pub outcome: Outcome,
    pub summary: Option<String>,
    /// For `completed`: the newest observation of every phone.
    pub evidence: Vec<String>,
}

/// Which tasks to stop.
#[derive(Clone, Debug)]
pub enum Stop {
    Task(String),
    /// The open task, if there are not several, and any that is being opened.
    TheOnly,
    All,
}

impl Control {
    /// Ends the caller's task, which frees its phones.
    pub fn close(&self, request: &Close) -> Result<Task> {
        let summary = request.summary.as_deref().unwrap_or_default();
        require_in_range("the summary", summary.chars().count(), 0..=TEXT_LIMIT, "characters")?;
        require_in_range("the evidence", request.evidence.len(), 0..=MOST_PHONES, "observations")?;
        let id = self.own_task(&request.task)?.id;
        let evidence = request.evidence.iter().map(|prefix| self.ledger.observation_id(&id, prefix));
        let mut evidence = evidence.collect::<Result<Vec<_>, _>>()?;

        let locked = self.ledger.lock()?;
        let mut task = locked.task(&id)?;
        task.require_open()?;
        if request.outcome == Outcome::Completed {
            task.require_evidence(&evidence, self.viewer.as_deref())?;
            // An observation doesn't wait for its picture to reach the disk, but evidence must outlast a power cut.
            for picture in evidence.iter().map(|observation| self.ledger.picture(&id, observation)) {
                wb_store::atomic::sync(&fs_err::File::open(&picture)?)?;
                atomic::sync_folder_of(&picture)?;
            }
        } else {
            evidence.clear();
        }
        task.finish(request.outcome, request.summary.clone(), now()).evidence = evidence;
        locked.save(&mut task)?;
        Ok(locked.record(&task))
    }

    /// Ends tasks, whoever owns them, and gives those that were open. Once it returns, they send nothing more.
    pub fn stop(&self, which: &Stop) -> Result<Vec<Task>> {
        let locked = self.ledger.lock()?;
        let mut tasks = locked.open_tasks()?;
        match which {
            Stop::Task(prefix) => {
                let id = self.task_id(prefix)?;
                tasks.retain(|task| task.id == id);
            }
            Stop::TheOnly if tasks.len() > 1 => {
                let ids: Vec<_> = tasks.iter().map(|task| task.id.as_str()).collect();
                return Err(Failure::invalid(format!("several tasks are open: {}", ids.join(", ")))
                    .with_hint("name one, or run `wb-phone stop --all`"));
            }
            Stop::TheOnly | Stop::All => locked.renew_stop_id()?,
        }
        for task in &mut tasks {
            task.stop_by_user(now());
            locked.save(task)?;
        }
        tasks.iter().try_for_each(|task| locked.count_in_turn(task))?;
        Ok(tasks.iter().map(|task| locked.record(task)).collect())
    }
}
