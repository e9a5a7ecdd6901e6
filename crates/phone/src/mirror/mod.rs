//! A scrcpy window for each phone. A detached worker runs each scrcpy; no picture passes through us.

mod scrcpy;
mod window;

use schemars::JsonSchema;
pub(crate) use scrcpy::run_scrcpy;
use serde::{Deserialize, Serialize};
use wb_cli::process;
use wb_core::{Observed, Record};
pub(crate) use window::Window;

wb_core::string_enum! {
    pub enum MirrorState {
        Starting = "starting",
        /// It has drawn its first frame.
        Showing = "showing",
        /// By the user. Only they open it again.
        Closed = "closed",
        /// The phone went away, scrcpy failed or an agent closed it. The next task opens it again.
        Ended = "ended",
    }
}

/// One phone's window.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mirror {
    /// The phone's serial.
    pub id: String,
    pub state: MirrorState,
    /// Why it ended.
    pub message: Option<String>,
    pub observed: Observed,
}

impl Record for Mirror {
    const TYPE: &'static str = "phone.mirror";
}

/// Why no window can be shown here.
pub(crate) fn why_unavailable() -> Option<&'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let on_a_mac = cfg!(target_os = "macos") && !is_set("SSH_CONNECTION");
    if !(on_a_mac || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) {
        return Some("there is no display");
    }
    process::find_on_path("scrcpy").is_none().then_some("scrcpy is not installed")
}
