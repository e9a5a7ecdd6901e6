//! The least of a WebSocket client that a DevTools port needs.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

pub struct Socket(BufReader<TcpStream>);

impl Socket {
    pub fn connect(port: &str, path: &str) -> Self {
        let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
        let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        write!(stream, "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{upgrade}\r\n{key}\r\n\r\n").unwrap();
        let mut reader = BufReader::new(stream);
        reader.by_ref().lines().find(|line| line.as_ref().unwrap().is_empty());
        Self(reader)
    }

    /// One WebSocket text frame, with a mask of zeros.
    pub fn send(&mut self, payload: &[u8]) {
        let length = match u16::try_from(payload.len()).unwrap().to_be_bytes() {
            [0, short @ ..126] => vec![0x80 | short],
            [high, low] => vec![0x80 | 126, high, low],
        };
        self.0.get_mut().write_all(&[&[0x81], &length[..], &[0; 4], payload].concat()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let number = |bytes: Vec<u8>| bytes.into_iter().fold(0, |sum, byte| sum << 8 | usize::from(byte));
        let length = match self.read(2)[1] {
            126 => number(self.read(2)),
            127 => number(self.read(8)),
            short => usize::from(short),
        };
        serde_json::from_slice(&self.read(length)).unwrap()
    }

    fn read(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }
}
