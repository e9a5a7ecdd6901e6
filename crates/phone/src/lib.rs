//! Lets an agent drive Android phones, with guards so that it never acts without looking, and never acts twice.
//!
//! A [`Control`] acts for one [`Caller`]. It opens a [`Task`], which locks some [`Device`]s; each
//! [`Observation`] of a phone permits one [`Action`], which gives the next observation. Whatever is refused or goes
//! wrong is a [`Failure`], which says whether the action ran. The guards are files (`task`), so they hold across
//! processes. Below them, `adb` speaks to the adb server, `android` knows the phone's commands, and `picture` decodes
//! and compares frames. [`mcp`] offers the same operations to a model, `host` ties each of its calls to the harness's
//! session, and [`setup`] and [`doctor`] say what that needs.

mod action;
mod adb;
mod android;
mod commands;
mod control;
pub mod doctor;
mod failure;
#[doc(hidden)]
pub mod fuzzing;
mod host;
pub mod mcp;
mod mirror;
mod picture;
mod records;
mod settings;
pub mod setup;
mod task;
mod ticket;
mod wall;

pub use action::{Action, Direction, Key, Selector};
pub use control::{Act, Close, Control, Logs, ObservationWithPicture, Open, Stop};
pub use failure::{Code, Execution, Failure, Recovery};
pub use mirror::{Mirror, MirrorState};
pub use records::{App, AppLog, Device, Element, LogKind, Observation, Outcome, ReadBack, Step, Task, TaskDevice};
pub use task::{Caller, Owner};
use wb_core::{ErrorCode, Schema};

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "phone",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |config| config.section::<settings::Settings>("phone").map(drop),
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<App>(),
        Schema::of::<AppLog>(),
        Schema::of::<Device>(),
        Schema::of::<Failure>(),
        Schema::of::<Mirror>(),
        Schema::of::<Observation>(),
        Schema::of::<Step>(),
        Schema::of::<Task>(),
        Schema::of::<wall::Address>(),
        Schema::of::<ticket::Ticket>(),
        Schema::of::<task::StoredTask>(),
        Schema::of::<task::Turn>(),
    ]
}

/// Random bytes in hexadecimal, for what must not be guessed.
fn random_token(bytes: usize) -> wb_core::Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(|error| wb_core::Error::new(ErrorCode::NoRandomness, error))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// A file name for any text, such as a serial or a session's id.
fn file_key(text: &str) -> String {
    wb_core::Fingerprint::of_bytes(text.as_bytes()).short()
}

/// The provenance of something that happened just now, and that we saw.
fn observed_now(id: &str) -> wb_core::Observed {
    let source = wb_core::SourceRef::new(wb_core::Scheme::Event, format!("phone/{id}"));
    wb_core::Observed::process(wb_core::Grade::Observed, source, wb_store::now())
}

/// Does both at once, the first on a thread of its own.
fn in_parallel<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

/// Does `work` on all the items at once, and keeps their order.
fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: &(impl Fn(&T) -> R + Sync)) -> Vec<R> {
    match items {
        [] => Vec::new(),
        [only] => vec![work(only)],
        [others @ .., last] => {
            let (mut results, result) = in_parallel(|| map_in_parallel(others, work), || work(last));
            results.push(result);
            results
        }
    }
}
