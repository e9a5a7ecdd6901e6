//! The phone's end of adb's wire protocol, for the real server to connect to.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use crate::Phone;
use crate::services::{Service, array, bytes};

const PAYLOAD_LIMIT: u32 = 1 << 20;

/// Gives the port for `adb connect 127.0.0.1:PORT`.
pub fn listen(phone: &Phone) -> u16 {
    crate::serve(std::slice::from_ref(phone), converse)
}

#[derive(Clone)]
struct Wire(Arc<Mutex<TcpStream>>);

impl Wire {
    fn send(&self, command: &[u8; 4], (first, second): (u32, u32), data: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let header = [command, first, second, data.len() as u32, 0, !command].map(u32::to_le_bytes).concat();
        self.0.lock().unwrap().write_all(&[&header, data].concat())
    }
}

fn converse(phones: &[Phone], mut socket: TcpStream) -> io::Result<()> {
    let (phone, wire) = (&phones[0], Wire(Arc::new(Mutex::new(socket.try_clone()?))));
    let mut streams: HashMap<u32, (UnixStream, Sender<()>)> = HashMap::new();
    loop {
        let header: [u8; 24] = array(&mut socket)?;
        let words = header.as_chunks::<4>().0;
        let [theirs, ours, length] = [1, 2, 3].map(|at| u32::from_le_bytes(words[at]));
        let data = bytes(&mut socket, length as usize)?;
        let link = phone.state().link.clone();
        match (&words[0], streams.get_mut(&ours)) {
            _ if link == "offline" => return socket.shutdown(Shutdown::Both),
            // A token again after the signature makes the server offer its key, which is never accepted.
            (b"AUTH", _) if theirs == 3 => {}
            (b"CNXN" | b"AUTH", _) if link == "unauthorized" => wire.send(b"AUTH", (1, 0), &[7; 20])?,
            (b"CNXN", _) => {
                let banner = format!(
                    "device::ro.product.name=sim;ro.product.model=Sim Phone;features={}",
                    phone.state().features()
                );
                wire.send(b"CNXN", (0x0100_0001, PAYLOAD_LIMIT), banner.as_bytes())?;
            }
            (b"OPEN", _) => {
                let ((near, far), (acknowledge, acknowledged)) = (UnixStream::pair()?, mpsc::channel());
                streams.insert(theirs, (near.try_clone()?, acknowledge));
                let (phone, wire) = (phone.clone(), wire.clone());
                let request = String::from_utf8_lossy(&data).trim_end_matches('\0').to_owned();
                std::thread::spawn(move || match Service::open(&phone, &request) {
                    None => wire.send(b"CLSE", (0, theirs), &[]),
                    Some(service) => {
                        let opened = wire.send(b"OKAY", (theirs, theirs), &[]);
                        std::thread::spawn(move || service.serve(far));
                        opened.and_then(|()| relay(near, &wire, theirs, &acknowledged))
                    }
                });
            }
            (b"OKAY", Some((_, acknowledge))) => drop(acknowledge.send(())),
            (b"WRTE", Some((stream, _))) => {
                // The service may have ended already.
                let _ = stream.write_all(&data);
                wire.send(b"OKAY", (ours, theirs), &[])?;
            }
            (b"CLSE", Some((stream, _))) => {
                let _ = stream.shutdown(Shutdown::Both);
                streams.remove(&ours);
            }
            _ => {}
        }
    }
}

/// One packet for each acknowledgement. A stream has the same number at both ends.
fn relay(mut output: UnixStream, wire: &Wire, id: u32, acknowledged: &Receiver<()>) -> io::Result<()> {
    let mut buffer = vec![0; PAYLOAD_LIMIT as usize];
    while let Ok(count @ 1..) = output.read(&mut buffer) {
        wire.send(b"WRTE", (id, id), &buffer[..count])?;
        acknowledged.recv().map_err(io::Error::other)?;
    }
    wire.send(b"CLSE", (id, id), &[])
}
