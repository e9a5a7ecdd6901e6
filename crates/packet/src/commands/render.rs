use std::ffi::OsString;

use schemars::JsonSchema;
use serde::Serialize;
use wb_cli::{Output, warn};
use wb_core::{Exit, Grade, Observed, Record, Result, Scheme, SourceRef, Validity};

use super::one_located;
use crate::{Markup, Packets};

/// Print exactly the text that is sent
///
/// A packet that is no longer current is printed too, with a warning.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet render auth | pbcopy
  wb-packet render auth@1 --format xml > auth.xml")]
pub struct Args {
    /// NAME, NAME@2, an id or a frozen file; `-` takes a packet record from stdin
    packet: Option<OsString>,
    /// Markdown, XML, or one record that holds the Markdown [default: md]
    #[arg(long, value_parser = ["md", "xml", "jsonl", "text"])]
    format: Option<String>,
}

/// A packet's Markdown.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rendered {
    id: String,
    /// The packet's id.
    packet: String,
    title: String,
    text: String,
    observed: Observed,
}

impl Record for Rendered {
    const TYPE: &'static str = "packet.rendered";
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let packet = one_located(&packets, args.packet)?.load()?;
    let validity = packets.check_loaded(&packet).validity;
    if validity != Validity::Current {
        warn(format_args!("{} is {validity}; `wb-packet check` says why", packet.manifest.title()));
    }
    let text = packet.render(if args.format.as_deref() == Some("xml") { Markup::Xml } else { Markup::Markdown });
    if out.jsonl_was_asked_for() {
        let id = format!("rendered:{}", packet.manifest.id);
        let observed = Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, &id), wb_store::now());
        let title = packet.manifest.title();
        out.record(&Rendered { id, packet: packet.manifest.id, title, observed: observed.of_text(&text), text });
    } else {
        out.page();
        out.exact(&text);
    }
    Ok(Exit::Yes)
}
