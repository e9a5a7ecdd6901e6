//! Operations that only read. None of them renews a lease.

use wb_core::{Error, Grade, Observed, Partial, Scheme, SourceRef};

use super::Control;
use crate::adb::ListedDevice;
use crate::failure::Result;
use crate::{Device, Step, Task};

impl Control {
    pub fn devices(&self) -> Result<Vec<Device>> {
        let open = self.ledger.open_tasks()?.value;
        let device = |listed: ListedDevice| {
            let source = SourceRef::new(Scheme::Event, format!("phone/{}", listed.serial));
            Device {
                ready: listed.is_ready(),
                hint: listed.why_not_ready().and_then(|failure| failure.hint),
                task: open.iter().find(|task| task.phone(&listed.serial).is_some()).map(|task| task.id.clone()),
                observed: Observed::protocol(Grade::Observed, source, wb_store::now()),
                id: listed.serial,
                model: listed.model,
                state: listed.state,
            }
        };
        Ok(self.server.start_and_list()?.into_iter().map(device).collect())
    }

    /// The open tasks, or all that are kept, oldest first; and why any could not be read.
    pub fn tasks(&self, ended_too: bool) -> Result<Partial<Vec<Task>, Error>> {
        let found = if ended_too { self.ledger.all_tasks()? } else { self.ledger.open_tasks()? };
        Ok(found.map(|tasks| tasks.iter().map(|task| task.record(&self.ledger.folder(&task.id))).collect()))
    }

    pub fn task(&self, prefix: &str) -> Result<Task> {
        let id = self.task_id(prefix)?;
        Ok(self.ledger.current_task(&id)?.record(&self.ledger.folder(&id)))
    }

    /// Each step of a task, or the damage in its place.
    pub fn steps(&self, task: &Task) -> Result<Vec<Result<Step, wb_store::Damage>>> {
        Ok(self.ledger.steps(&task.id).read_from(0)?.collect())
    }
}
