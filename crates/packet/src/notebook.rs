//! A Jupyter notebook stores each plot as encoded data, which a model can't read and which costs more tokens than most
//! source files. A packet holds a short note in its place, and is still checked against the whole file.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wb_cli::table;
use wb_core::{Fingerprint, Scheme, SourceRef};
use wb_source::git;

const NOTE_START: &str = "[image left out: ";

/// An output or attachment, as one string or a list of lines; or a `data:` URL in Markdown or HTML.
///
/// The text is not parsed as JSON, so that everything else stays as it is, and a range or a diff can be treated too.
static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#""(?:[^"\\\n]|\\.)*""#;
    let key = r#""(?:image/[a-z0-9.+-]+|application/pdf)"\s*:\s*"#;
    let url_start = r"data:(?:image|audio|video)/[a-z0-9.+-]+;base64,";
    let pattern = format!(
        r"(?<key>{key})(?:{string}|\[(?:[\s,+-]*{string})+[\s+-]*\])|(?<url>{url_start})(?:[A-Za-z0-9+/=]|\\n)+"
    );
    Regex::new(&pattern).expect("the pattern is tested")
});

/// A text without its images, and how many those were.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WithoutImages {
    pub text: String,
    pub images: usize,
}

/// `None` unless the source is a notebook with images, or a diff of one.
pub fn without_images(source: &SourceRef, text: &str) -> Option<WithoutImages> {
    let mut result = WithoutImages::default();
    match source.scheme()? {
        Scheme::File if is_notebook(&source.path_text()) => result.add_notebook(text),
        Scheme::Git if source.path().starts_with(b"diff/") => {
            for (name, part) in git::split_by_file(text) {
                if is_notebook(&name) { result.add_notebook(part) } else { result.text.push_str(part) }
            }
        }
        _ => {}
    }
    (result.images > 0).then_some(result)
}

fn is_notebook(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

impl WithoutImages {
    fn add_notebook(&mut self, text: &str) {
        let replaced = IMAGE.replace_all(text, |found: &Captures| {
            if found[0].contains(NOTE_START) {
                return found[0].to_owned();
            }
            self.images += 1;
            note_for(found)
        });
        self.text.push_str(&replaced);
    }
}

/// The note names the image's fingerprint, so that a diff shows which image has changed.
fn note_for(found: &Captures) -> String {
    let whole = &found[0];
    let note = format!("{NOTE_START}{}, {}]", table::bytes(whole.len() as u64), Fingerprint::of_text(whole).short());
    match found.name("key") {
        // As many lines as before, so that the line numbers below it stay true.
        Some(key) => {
            let line_ends = whole[key.len()..].matches('\n').collect::<String>();
            format!("{}\"{note}\"{line_ends}", key.as_str())
        }
        None => format!("{}{note}", &found["url"]),
    }
}
