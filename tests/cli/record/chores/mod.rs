//! Ordinary chores in real apps. Each is recorded in a window with X11's pointer and keys, and then replayed with
//! other values: on the state that the recording left, and on fresh state. The app's own data decides the outcome.
//!
//! CI runs the chores in `django` and `widgets`. This runs them all, and shows each outcome:
//!
//! ```text
//! WB_CHORES=all tests/rig/run chores --show-output
//! ```
//!
//! | Variable | Is |
//! |---|---|
//! | `WB_TEST_RECORD` | Another `wb-record` to try |
//! | `WB_CHORES_EXPORTS` | Set to run each chore's exports too, under Playwright and Puppeteer |
//! | `WB_CHORES_KEEP` | A folder into which each chore's events and Workflow are copied |
//! | `WB_CHORES_TIMEOUT` | A shorter `--timeout`, so that a replay that is going to stop does so sooner |

mod app;
mod chore;
mod components;
mod datasette;
mod django;
mod dokuwiki;
mod fossil;
mod gitea;
mod leaks;
mod outcome;
mod pages;
mod person;
mod widgets;
