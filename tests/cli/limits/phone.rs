//! An adb server whose replies claim, or are, more than we take.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

use wb_phone_sim::{Phone, server};
use wb_test_support::Home;

use super::{capped, deep};

/// A home with a task open on the phone behind `port`, and the command that observes it.
fn observing(port: u16) -> (Home, String) {
    let mut home = Home::new();
    home.set_env("ANDROID_ADB_SERVER_PORT", port.to_string()).set_env("ADB", "no-adb");
    let task = home.run("wb-phone open --objective Look").ok().field("id").remove(0);
    (home, format!("wb-phone observe {task}"))
}

/// The port of a server that passes all on to a simulated phone, but answers one command with these bytes.
fn answering(command: &'static str, reply: Vec<u8>) -> u16 {
    let (phones, listener) = ([Phone::new("sim-1")], TcpListener::bind("127.0.0.1:0").unwrap());
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let behind = server::listen(&phones);
        for client in listener.incoming().flatten() {
            let reply = reply.clone();
            std::thread::spawn(move || relay(client, behind, command, &reply));
        }
    });
    port
}

fn relay(mut client: TcpStream, port: u16, command: &str, reply: &[u8]) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    loop {
        let mut length = [0; 4];
        client.read_exact(&mut length)?;
        let mut request = vec![0; usize::from_str_radix(str::from_utf8(&length).unwrap(), 16).unwrap()];
        client.read_exact(&mut request)?;
        if String::from_utf8_lossy(&request).contains(command) {
            return client.write_all(&[b"OKAY", reply].concat());
        }
        server.write_all(&[&length[..], &request].concat())?;
        if !request.starts_with(b"host:tport") {
            return io::copy(&mut server, &mut client).map(drop);
        }
        // `OKAY`, and the number of the connection.
        io::copy(&mut Read::by_ref(&mut server).take(12), &mut client)?;
    }
}

#[test]
fn a_huge_packet_or_picture_is_refused_by_its_header() {
    let mut picture = Vec::new();
    let mut writer = png::Encoder::new(&mut picture, 16_000, 16_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(writer);
    let packets = [&[1][..], &(picture.len() as u32).to_le_bytes(), &picture, b"\x03\x01\0\0\0\0"].concat();
    for (reply, cause) in [(b"\x01\xff\xff\xff\xff".to_vec(), "printed over 164 MB"), (packets, "over 40 megapixels")] {
        let (home, observe) = observing(answering("screencap", reply));
        let run = capped(&home, &observe).exits(1);
        assert!(run.field("message")[0].contains(cause), "{run}");
    }
}

#[test]
fn a_tree_that_is_too_deep_or_too_large_still_leaves_the_picture() {
    for (nodes, cause) in [
        (deep("<node>", "</node>"), "more than 256 levels"),
        (deep("<node>/>", "</node>"), "more than 256 levels"),
        (deep("<node><!--</-->", "</node>"), "the UI tree"),
        ("<node/>".repeat(3_000_000), "16 MiB"),
    ] {
        let (home, observe) = observing(answering("uiautomator", format!("<hierarchy>{nodes}</hierarchy>").into()));
        let run = capped(&home, &format!("{observe} --elements")).ok();
        assert!(run.field("elementsProblem")[0].contains(cause), "{run}");
    }
}
