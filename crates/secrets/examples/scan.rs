//! Measures the scan: its false alarms, its speed and its start-up. It reads the names of files from stdin, and prints
//! each finding's certainty, kind and place.

use std::io::{self, Write};
use std::time::{Duration, Instant};

fn main() -> io::Result<()> {
    let started = Instant::now();
    wb_secrets::find_all("A first call builds the table.");
    let start_up = started.elapsed();

    let mut out = io::stdout().lock();
    let mut files = 0;
    let mut bytes = 0;
    let mut scanning = Duration::ZERO;
    for path in io::stdin().lines() {
        let path = path?;
        let Ok(text) = wb_core::text::decode(std::fs::read(&path)?) else { continue };
        let started = Instant::now();
        let findings = wb_secrets::find_all(&text);
        scanning += started.elapsed();
        files += 1;
        bytes += text.len();
        for found in findings {
            writeln!(out, "{:?}\t{}\t{path}:{}\t{:?}", found.certainty, found.kind, found.line, found.range)?;
        }
    }
    writeln!(io::stderr(), "{files} text files, {} MB, in {scanning:.2?}; start-up {start_up:.0?}", bytes / 1_000_000)
}
