//! Markdown, HTML and XML: keeping text from becoming markup, and reading the markup that people and models write.

mod escape;
mod html;
mod read;

pub use escape::{Escape, escape_html, escape_markdown, escape_xml, fenced};
pub use html::to_html;
pub use read::{FrontMatter, SourceLine, lines_outside_fences};
