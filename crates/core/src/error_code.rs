//! The codes by which scripts tell errors apart.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! error_codes {
    ($($variant:ident = $spelling:literal,)+) => {
        /// The cause of an [`Error`](crate::Error). A spelling that has been released never changes.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum ErrorCode {
            $($variant,)+
            /// A code that was read from a file or a pipe and that this release does not have.
            Unrecognised(Box<str>),
        }

        impl ErrorCode {
            /// Every code that this release can give.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $spelling,)+
                    Self::Unrecognised(spelling) => spelling,
                }
            }
        }
    };
}

// One a line, in alphabetical order. The `Phone` codes are those of `phone.error` records, which are in snake case.
error_codes! {
    AgentMayNotGrant = "agent-may-not-grant",
    AlreadyRecording = "already-recording",
    AmbiguousId = "ambiguous-id",
    AmbiguousLines = "ambiguous-lines",
    AmbiguousOverlay = "ambiguous-overlay",
    AmbiguousRequest = "ambiguous-request",
    ArchiveIncomplete = "archive-incomplete",
    BadBriefReply = "bad-brief-reply",
    BadBundle = "bad-bundle",
    BadConfig = "bad-config",
    BadCursor = "bad-cursor",
    BadEncoding = "bad-encoding",
    BadFingerprint = "bad-fingerprint",
    BadGate = "bad-gate",
    BadGlob = "bad-glob",
    BadGrade = "bad-grade",
    BadHookPayload = "bad-hook-payload",
    BadId = "bad-id",
    BadName = "bad-name",
    BadOverlay = "bad-overlay",
    BadPath = "bad-path",
    BadPort = "bad-port",
    BadRange = "bad-range",
    BadRegex = "bad-regex",
    BadRevision = "bad-revision",
    BadSecret = "bad-secret",
    BadSettings = "bad-settings",
    BadSourceRef = "bad-source-ref",
    BadTime = "bad-time",
    BadUrl = "bad-url",
    Blocked = "blocked",
    BriefConflict = "brief-conflict",
    BrowserGone = "browser-gone",
    BrowserRefused = "browser-refused",
    ChangedMeanwhile = "changed-meanwhile",
    ChangesUnknown = "changes-unknown",
    Conflict = "conflict",
    CorruptState = "corrupt-state",
    DamagedWorkspace = "damaged-workspace",
    DemoFailed = "demo-failed",
    DiskFull = "disk-full",
    DisplayFailed = "display-failed",
    EmptyFile = "empty-file",
    EmptyPacket = "empty-packet",
    ExecFailed = "exec-failed",
    Exists = "exists",
    Git = "git",
    Gone = "gone",
    IndexCorrupt = "index-corrupt",
    Internal = "internal",
    InvalidArguments = "invalid-arguments",
    Io = "io",
    KeyConflict = "key-conflict",
    KeyUsed = "key-used",
    MalformedImport = "malformed-import",
    MalformedInput = "malformed-input",
    Mcp = "mcp",
    MissingVariable = "missing-variable",
    Moved = "moved",
    NameTaken = "name-taken",
    NeedsStep = "needs-step",
    NoAccessibility = "no-accessibility",
    NoAnswer = "no-answer",
    NoApp = "no-app",
    NoBrowser = "no-browser",
    NoChanges = "no-changes",
    NoCommits = "no-commits",
    NoDisplay = "no-display",
    NoEvents = "no-events",
    NoEventTap = "no-event-tap",
    NoFocus = "no-focus",
    NoHarness = "no-harness",
    NoHome = "no-home",
    NoInput = "no-input",
    NoKey = "no-key",
    NoMatch = "no-match",
    NoOpenSession = "no-open-session",
    NoOverlay = "no-overlay",
    NoProject = "no-project",
    NoQuery = "no-query",
    NoRandomness = "no-randomness",
    NoRepository = "no-repository",
    NoRequest = "no-request",
    NoSteps = "no-steps",
    NoTab = "no-tab",
    NotABrowserWorkflow = "not-a-browser-workflow",
    NotAFile = "not-a-file",
    NotALockFile = "not-a-lock-file",
    NotAPacket = "not-a-packet",
    NotArchived = "not-archived",
    NotAWorkflow = "not-a-workflow",
    NotCompleted = "not-completed",
    NotDelivered = "not-delivered",
    NoTerminal = "no-terminal",
    NotExportable = "not-exportable",
    NotFound = "not-found",
    NotInstalled = "not-installed",
    NotRecording = "not-recording",
    NotResumable = "not-resumable",
    NotSent = "not-sent",
    NotStepwise = "not-stepwise",
    NotStored = "not-stored",
    NotTheProject = "not-the-project",
    NoWorktree = "no-worktree",
    OutsideProject = "outside-project",
    OverBudget = "over-budget",
    PacketDamaged = "packet-damaged",
    PageUnreachable = "page-unreachable",
    PermissionDenied = "permission-denied",
    PhoneBudgetExhausted = "budget_exhausted",
    PhoneCancelled = "cancelled",
    PhoneCompletionUnverified = "completion_unverified",
    PhoneConnectionLost = "connection_lost",
    PhoneDeviceBusy = "device_busy",
    PhoneDeviceFrozen = "device_frozen",
    PhoneDeviceOffline = "device_offline",
    PhoneDeviceUnauthorized = "device_unauthorized",
    PhoneForeignTask = "foreign_task",
    PhoneHostHookRequired = "host_hook_required",
    PhoneInvalidArguments = "invalid_arguments",
    PhoneInvalidHostContext = "invalid_host_context",
    PhoneNoProgress = "no_progress",
    PhoneObservationRequired = "observation_required",
    PhoneOperationFailed = "operation_failed",
    PhoneScreenChanged = "screen_changed",
    PhoneTaskEnded = "task_ended",
    PhoneWaitingForDisplay = "waiting_for_display",
    PortUnavailable = "port-unavailable",
    PreviewChanged = "preview-changed",
    PrimaryThread = "primary-thread",
    PromptRemoved = "prompt-removed",
    ReadOnly = "read-only",
    ReadOnlySettings = "read-only-settings",
    RecorderDied = "recorder-died",
    Rejected = "rejected",
    ReplayFinished = "replay-finished",
    RunFailed = "run-failed",
    SecretFound = "secret-found",
    SecretInName = "secret-in-name",
    SessionBusy = "session-busy",
    SessionEnded = "session-ended",
    SessionReadOnly = "session-read-only",
    SessionWentOn = "session-went-on",
    SourceChanged = "source-changed",
    SourceUnavailable = "source-unavailable",
    StillRecording = "still-recording",
    StillRunning = "still-running",
    Superseded = "superseded",
    Symlink = "symlink",
    ThreadExists = "thread-exists",
    TimedOut = "timed-out",
    Timeout = "timeout",
    TooBig = "too-big",
    TooLarge = "too-large",
    Twins = "twins",
    Unapplied = "unapplied",
    UnknownHarness = "unknown-harness",
    UnknownVariable = "unknown-variable",
    Unreadable = "unreadable",
    UnwritableRecord = "unwritable-record",
    Usage = "usage",
    VersionTooNew = "version-too-new",
    Wayland = "wayland",
    WrongAnswer = "wrong-answer",
    WrongGate = "wrong-gate",
}

impl From<&str> for ErrorCode {
    fn from(spelling: &str) -> Self {
        let known = Self::ALL.iter().find(|code| code.as_str() == spelling);
        known.cloned().unwrap_or_else(|| Self::Unrecognised(spelling.into()))
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for ErrorCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(String::deserialize(deserializer)?.as_str().into())
    }
}

/// Any string, since later releases add codes.
impl JsonSchema for ErrorCode {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "ErrorCode".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_has_a_spelling_of_its_own() {
        for code in ErrorCode::ALL {
            assert_eq!(ErrorCode::from(code.as_str()), *code);
        }
    }

    #[test]
    fn a_code_of_a_later_release_is_read_and_written_back() {
        let code: ErrorCode = serde_json::from_str(r#""not-invented-yet""#).unwrap();
        assert_eq!(code, ErrorCode::Unrecognised("not-invented-yet".into()));
        assert_eq!(serde_json::to_string(&code).unwrap(), r#""not-invented-yet""#);
    }
}
