use wb_core::{Error, ErrorCode, Result};

const LIMIT: usize = 100;

wb_core::name!(
    /// A packet's name within its project. It is safe as a file name, and can't be taken for an id or a version.
    Name,
    check,
    { "minLength": 1, "maxLength": 100 }
);

fn check(text: &str) -> Result<()> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if text.len() <= LIMIT && text.starts_with(char::is_alphanumeric) && text.chars().all(allowed) {
        return Ok(());
    }
    let message = format!(
        "`{text}` is not a packet name: up to {LIMIT} bytes of letters, digits, `-`, `_` and `.`, \
         starting with a letter or a digit"
    );
    Err(Error::new(ErrorCode::BadName, message)
        .with_hint("the name comes first, as in `wb-packet freeze auth src/auth.rs`"))
}
