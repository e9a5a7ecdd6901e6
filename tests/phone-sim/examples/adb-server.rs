//! An adb server with one simulated phone, for scripts. It prints its port, and serves until stdin ends.

use std::io::{self, Write};

use wb_phone_sim::{Phone, server};

fn main() -> io::Result<()> {
    let phones = [Phone::new("sim-1")];
    writeln!(io::stdout(), "{}", server::listen(&phones))?;
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
