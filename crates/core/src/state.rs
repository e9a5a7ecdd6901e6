//! Three kinds of state. None converts to another: an idle process says nothing of its task, or of who is needed.

crate::string_enum! {
    /// Where a piece of work stands. It is unknown unless a canonical source says otherwise.
    #[derive(Default)]
    pub enum TaskState {
        Active = "active",
        Waiting = "waiting",
        Blocked = "blocked",
        Standby = "standby",
        #[default]
        Unknown = "unknown",
    }
}

crate::string_enum! {
    /// What a harness is doing. A transcript on disk proves nothing about this.
    #[derive(Default)]
    pub enum RuntimeState {
        Working = "working",
        Idle = "idle",
        Stopped = "stopped",
        Error = "error",
        #[default]
        Unknown = "unknown",
    }
}

crate::string_enum! {
    /// Whether a person is needed.
    #[derive(Default)]
    pub enum AttentionState {
        #[default]
        None = "none",
        NeedsUser = "needs-user",
        Approval = "approval",
        Blocked = "blocked",
    }
}
