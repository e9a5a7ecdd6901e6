//! A stand-in for the adb server.

use std::io::{self, Write};
use std::net::TcpStream;

use crate::Phone;
use crate::services::{Service, text};

/// Gives its port.
pub fn listen(phones: &[Phone]) -> u16 {
    crate::serve(phones, answer)
}

fn answer(phones: &[Phone], mut socket: TcpStream) -> io::Result<()> {
    let request = read_request(&mut socket)?;
    for phone in phones {
        phone.befall(&request);
    }
    let reply = |mut socket: &TcpStream, status, body: &str| write!(socket, "{status}{:04x}{body}", body.len());
    if request.starts_with("host:devices") {
        let row = |phone: &Phone| {
            let state = phone.state();
            if request.ends_with("-l") {
                format!(
                    "{:22} {} product:sim model:Sim_Phone transport_id:{}\n",
                    state.serial, state.link, state.connection
                )
            } else {
                format!("{}\t{}\n", state.serial, state.link)
            }
        };
        return reply(&socket, "OKAY", &phones.iter().map(row).collect::<String>());
    }
    let wants_features = request.strip_prefix("host-serial:").and_then(|rest| rest.strip_suffix(":features"));
    let Some(serial) = wants_features.or(request.strip_prefix("host:tport:serial:")) else {
        return reply(&socket, "FAIL", "unknown host service");
    };
    let Some(phone) = phones.iter().find(|phone| phone.state().serial == serial) else {
        return reply(&socket, "FAIL", &format!("device '{serial}' not found"));
    };
    let link = phone.state().link.clone();
    if link != "device" {
        return reply(&socket, "FAIL", &format!("device {link}"));
    }
    if wants_features.is_some() {
        return reply(&socket, "OKAY", phone.state().features());
    }
    socket.write_all(&[&b"OKAY"[..], &phone.state().connection.to_le_bytes()].concat())?;
    let Some(service) = Service::open(phone, &read_request(&mut socket)?) else {
        return reply(&socket, "FAIL", "closed");
    };
    // A frozen phone runs the command even if the client has gone.
    let _ = socket.write_all(b"OKAY");
    service.serve(socket)
}

fn read_request(socket: &mut TcpStream) -> io::Result<String> {
    let length = usize::from_str_radix(&text(socket, 4)?, 16).map_err(io::Error::other)?;
    text(socket, length)
}
