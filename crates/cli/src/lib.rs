//! What all commands share: records in and out, terminal text, errors and progress.
//!
//! A [`Tool`] is a clap command and the function that runs it. [`main`] parses the command line, builds the
//! [`Context`], runs the tool and maps its outcome to an exit status, in this one place. A command writes through
//! [`Output`], which prints records when piped and [`Line`]s on a terminal; a `Line` can't carry a control character.
//! [`input`] reads the records that another command printed. [`mcp`] and [`doctor`] have the types in which a tool
//! offers its operations to agents and its findings to `wb doctor`. [`markup`] does for Markdown and HTML what
//! `Line` does for a terminal, and [`screen`] has the parts of a full-screen view.

pub mod doctor;
pub mod grant;
pub mod input;
pub mod markup;
pub mod mcp;
mod output;
pub mod process;
mod progress;
pub mod screen;
mod style;
pub mod table;
mod tool;
pub mod value;
pub mod when;

pub use clap;
pub use output::{Format, Output, colour_allowed, warn};
pub use progress::Progress;
pub use style::{Line, Tone, diff_lines, neutralise, shell_line, shell_line_in, width};
pub use tool::{Context, Tool, main, one_of, parse, run};
