//! What agents may ask of this tool over MCP.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use wb_cli::mcp::{Call, Operation, Reply};
use wb_core::Result;

use crate::{Markup, Packets, newest};

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(
            "packet_read",
            "Read a context packet: a task with the files and past findings that the user froze for it. The first \
             line says whether it is still CURRENT. With no packet named, lists this project's packets.",
            read,
        ),
        Operation::reading(
            "packet_check",
            "Compare a packet with its sources as they are now: CURRENT, STALE (one changed) or INVALID (one is gone), \
             with the reasons. With no packet named, checks all of this project's packets.",
            check,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// A name such as auth, a version such as auth@2, or an id.
    packet: Option<String>,
}

const NONE: &str = "This project has no packets.";

fn read(call: &Call, args: Args) -> Result<Reply> {
    let packets = Packets::new(&call.places, &call.config, &call.dir);
    let Some(wanted) = args.packet else {
        let listed = newest(packets.list()?).into_iter().map(|stored| match stored.record() {
            Ok(record) => json!({ "packet": stored.title(), "task": record.task, "tokens": record.tokens }),
            Err(error) => json!({ "packet": stored.title(), "problem": error.message }),
        });
        return Ok(listed.fold(Reply::default(), Reply::and_json).or(NONE));
    };
    let packet = packets.find(wanted)?.load()?;
    Ok(Reply::record(&packets.check_loaded(&packet)).and_text(&packet.render(Markup::Markdown)))
}

fn check(call: &Call, args: Args) -> Result<Reply> {
    let packets = Packets::new(&call.places, &call.config, &call.dir);
    let checks = match args.packet {
        Some(wanted) => vec![packets.check(&packets.find(wanted)?)],
        None => packets.check_project()?,
    };
    Ok(Reply::records(&checks).or(NONE))
}
