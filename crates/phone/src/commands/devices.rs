use wb_cli::table::Table;
use wb_cli::{Context, Line, Tone};
use wb_core::Exit;

use crate::Control;
use crate::failure::Result;

/// List the phones that adb knows
///
/// Exits 1 if none is ready.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone devices
  wb-phone devices | jq -r 'select(.ready).id'")]
pub struct Args {}

pub fn run(Args {}: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    let devices = control.devices()?;
    let mut table = Table::new();
    for device in &devices {
        let state = match &device.task {
            _ if !device.ready => Line::new().toned(Tone::Warning, device.state.split(" (").next().unwrap_or_default()),
            Some(task) => Line::new().plain("in task ").accent(task),
            None => Line::new().toned(Tone::Good, "ready"),
        };
        let model = device.model.as_deref().unwrap_or_default();
        let hint = device.hint.as_deref().unwrap_or_default();
        let row = [Line::new().accent(&device.id), Line::new().plain(model), state, Line::new().faint(hint)];
        out.emit(device, |_| table.row(row));
    }
    table.print(out);
    if devices.is_empty() && out.is_text() {
        out.line("No phone is connected. Turn on USB debugging in its developer options, and plug it in.");
    }
    Ok(Exit::yes_if(devices.iter().any(|device| device.ready)))
}
