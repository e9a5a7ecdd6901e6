//! Transcripts: from a harness's files to messages.
//!
//! A [`Format`] knows one harness. It finds [`Transcript`]s under that harness's [`Root`]s, and gives a `Reader` that
//! turns one JSON record into content blocks. The rest is shared: `lines` cuts the bytes into records and recovers
//! what it can round damage, and the `Sink` gives each block its id, drops exact repeats and gathers the [`Facts`].
//! [`read`] drives them and yields each [`Entry`]. It returns a [`Bookmark`], from which a later call reads only what
//! was appended. [`reread`] gets one entry's text back from its [`Position`], so an index need not copy any text.
//!
//! A session that is not one file, such as rows of a `database`, is read from its `export`. A harness may have several
//! `stores`, each with a format of its own.
//!
//! To add a harness, write one module in `formats/` and name it in the harness's description.

mod archive;
mod calls;
mod database;
mod decompress;
mod discovery;
mod export;
mod facts;
mod finder;
pub(crate) mod formats;
pub mod json;
mod lines;
mod outcomes;
mod own_text;
mod reading;
mod remembered;
mod roots;
mod session;
mod sink;
pub(crate) mod stores;

pub use archive::Archive;
pub use calls::{CallEnding, endings};
pub use database::Listings;
pub use discovery::{Found, Root, Stamp, Transcript, discover, discover_with};
pub use facts::{Damage, Facts, Quota, ResponseUsage, repository_name};
pub use finder::Finder;
pub use formats::Format;
pub use lines::LINE_LIMIT;
pub use outcomes::Outcomes;
pub use own_text::{HANDOFF_TASK, texts_of_prompt};
pub use reading::{Bookmark, Resumed, read, reread, resume};
pub use remembered::MovedRoots;
pub use roots::{check_settings, format_of, formats, own_roots, roots};
pub use session::{read_session, transcripts_of};
pub use sink::{Entry, Position};
pub use stores::{drop_lesser_copies, format_by_name, lesser_copies};
