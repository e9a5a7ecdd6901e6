//! What we need of Unix that the standard library has no portable way to do. Other code comes here for it.

mod ancestors;
mod files;
mod process;
mod terminal;

pub use ancestors::{Ancestor, ancestors, arguments_of, has_ended};
pub use files::{FileId, Timestamp, is_writable, mode, path_from_bytes, read_exact_at, set_mode, symlink};
pub(crate) use files::{create_private_folders, has_a_name, make_nonblocking, make_private, write_all_at};
pub(crate) use process::start_session;
pub use process::{
    SIGHUP, SIGINT, SIGQUIT, SIGTERM, ask_to_end, catch_signals, exec, exit_code, host_name, is_root, kill_group,
    start_group,
};
pub use terminal::{PseudoTerminal, UnreadInput, duplicate, has_no_reader, terminal_columns, without_echo};
