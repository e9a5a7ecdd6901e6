use std::path::{Path, PathBuf};

use wb_cli::table::count;
use wb_cli::{Context, Line, warn};
use wb_core::{Error, ErrorCode, Exit, Record, Result};
use wb_store::{atomic, read};

use crate::profile::{self, Bundle, Exported};

/// Write a bundle of your drafts, notes, pins, settings and project locators
///
/// It never holds transcripts, indexes, activity, secrets, commands or trust settings, and says what it left out.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb profile export laptop.json
  wb profile export | ssh desktop 'cat > laptop.json'")]
pub struct Args {
    /// Where to write it [default: stdout]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let bundle = profile::export(&context.places, &context.config)?;
    let (document, digest) = bundle.sealed()?;
    let Some(path) = args.file.filter(|file| file != Path::new("-")).map(|file| context.path(file)) else {
        context.out.json(&document);
        bundle.left_out.iter().for_each(|item| warn(format!("left out {item}")));
        return Ok(Exit::Yes);
    };
    let is_bundle =
        |text: String| serde_json::from_str(&text).is_ok_and(|old: serde_json::Value| old["type"] == Bundle::TYPE);
    if path.symlink_metadata().is_ok() && !read::text(&path, super::import::LIMIT).is_ok_and(is_bundle) {
        return Err(Error::refused(ErrorCode::Exists, format!("{} exists and is no bundle", path.display()))
            .with_hint("use another name"));
    }
    atomic::write(&path, format!("{document:#}\n").as_bytes())?;

    let exported = Exported::new(bundle, digest, &path);
    let path = context.places.abbreviate(&path);
    context.out.emit(&exported, |out| {
        let Exported { projects, drafts, notes, pins, settings, .. } = exported;
        super::section(out, Line::new().strong("Left out"), &exported.left_out);
        let held = [(projects, "project"), (drafts, "draft"), (notes, "note"), (pins, "pin"), (settings, "setting")];
        out.line(
            Line::new().accent(path).plain(format!(": {}.", held.map(|(number, noun)| count(number, noun)).join(", "))),
        );
        for line in Line::new().faint(format!("No bundle holds {}.", exported.excluded.join(", "))).wrap(out.width()) {
            out.line(line);
        }
    });
    Ok(Exit::Yes)
}
