use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Exit, Observed, Record};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

wb_core::string_enum! {
    pub enum Code {
        ObservationRequired = "observation_required",
        ScreenChanged = "screen_changed",
        NoProgress = "no_progress",
        BudgetExhausted = "budget_exhausted",
        DeviceOffline = "device_offline",
        DeviceUnauthorized = "device_unauthorized",
        DeviceBusy = "device_busy",
        /// The task's set of phones is frozen, and this one is not in it.
        DeviceFrozen = "device_frozen",
        ConnectionLost = "connection_lost",
        WaitingForDisplay = "waiting_for_display",
        CompletionUnverified = "completion_unverified",
        ForeignTask = "foreign_task",
        TaskEnded = "task_ended",
        InvalidHostContext = "invalid_host_context",
        HostHookRequired = "host_hook_required",
        InvalidArguments = "invalid_arguments",
        Cancelled = "cancelled",
        OperationFailed = "operation_failed",
    }
}

wb_core::string_enum! {
    /// Whether the phone carried out the action.
    pub enum Execution {
        NotExecuted = "not_executed",
        Executed = "executed",
        OutcomeUnknown = "outcome_unknown",
    }
}

wb_core::string_enum! {
    /// What the caller should do next.
    pub enum Recovery {
        Observe = "observe",
        Reconnect = "reconnect",
        Wait = "wait",
        Replan = "replan",
        Stop = "stop",
    }
}

impl Code {
    fn recovery(self) -> Recovery {
        use Code::*;
        match self {
            ObservationRequired | ScreenChanged | CompletionUnverified | OperationFailed => Recovery::Observe,
            DeviceOffline | DeviceUnauthorized | ConnectionLost => Recovery::Reconnect,
            DeviceBusy | WaitingForDisplay => Recovery::Wait,
            NoProgress | DeviceFrozen | InvalidArguments | InvalidHostContext => Recovery::Replan,
            BudgetExhausted | ForeignTask | TaskEnded | HostHookRequired | Cancelled => Recovery::Stop,
        }
    }
}

/// A refusal or a failure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub id: String,
    pub code: Code,
    pub execution: Execution,
    pub recovery: Recovery,
    /// The phone that was being observed or acted on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    pub message: String,
    /// What to do next, in words.
    pub hint: Option<String>,
    pub observed: Box<Observed>,
}

impl Record for Failure {
    const TYPE: &'static str = "phone.error";
}

impl Failure {
    /// Nothing was done to the phone.
    pub(crate) fn new(code: Code, message: impl Display) -> Self {
        let id = wb_store::random_id();
        Self {
            observed: Box::new(crate::observed_now(&id)),
            id,
            code,
            execution: Execution::NotExecuted,
            recovery: code.recovery(),
            device: None,
            message: message.to_string(),
            hint: None,
        }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(Code::InvalidArguments, message)
    }

    pub(crate) fn with_hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(crate) fn with_recovery(self, recovery: Recovery) -> Self {
        Self { recovery, ..self }
    }

    pub(crate) fn on(self, serial: &str) -> Self {
        Self { device: Some(serial.to_owned()), ..self }
    }

    /// The action was sent, and nothing proves what came of it.
    pub(crate) fn unknown(self) -> Self {
        Self { execution: Execution::OutcomeUnknown, recovery: Recovery::Observe, ..self }
            .with_hint("don't repeat the action: observe the phone to see whether it took effect")
    }

    /// The action ran, and this went wrong afterwards.
    pub(crate) fn after_execution(self) -> Self {
        Self { execution: Execution::Executed, message: format!("the action ran, but {}", self.message), ..self }
    }

    /// A later step of an action failed, so the phone is no longer as it was.
    pub(crate) fn after_earlier_steps(self) -> Self {
        if self.execution != Execution::NotExecuted {
            return self;
        }
        Self {
            execution: Execution::Executed,
            message: format!("the action ran in part, but {}", self.message),
            ..self
        }
    }

    pub fn exit(&self) -> Exit {
        if self.execution == Execution::OutcomeUnknown { Exit::Unknown } else { Exit::No }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { hint: error.hint, ..Self::new(Code::OperationFailed, error.message).with_recovery(Recovery::Stop) }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self {
            exit: failure.exit(),
            code: ErrorCode::from(failure.code.as_str()),
            message: failure.message,
            hint: failure.hint,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_listed_as_an_error_code() {
        for code in Code::ALL {
            assert!(ErrorCode::ALL.contains(&code.as_str().into()), "{code}");
        }
    }
}
