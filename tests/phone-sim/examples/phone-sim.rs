//! A full-size phone for the benchmark. It prints its port, then answers each line of stdin with its count of captures.

use std::io::{self, Write};

use wb_phone_sim::{Phone, daemon};

fn main() -> io::Result<()> {
    let phone = Phone::new("sim");
    phone.state().screen.physical = (1080, 2400);
    phone.state().screen.photograph = true;
    writeln!(io::stdout(), "{}", daemon::listen(&phone))?;
    for _ in io::stdin().lines() {
        writeln!(io::stdout(), "{}", phone.calls("screencap").len())?;
    }
    Ok(())
}
