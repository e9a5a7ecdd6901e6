//! The DevTools protocol on descriptors 3 and 4: JSON messages, each ended by a NUL.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Result};

const MESSAGE_LIMIT: u64 = 128 << 20;

/// Each direction has a thread, so that a browser which hangs can't block us.
pub struct Pipe {
    outgoing: Sender<String>,
    incoming: Receiver<Value>,
    sent: u64,
}

impl Pipe {
    pub fn new(reader: impl Read + Send + 'static, mut writer: impl Write + Send + 'static) -> Self {
        let (outgoing, to_write) = mpsc::channel::<String>();
        let (have_read, incoming) = mpsc::channel();
        std::thread::spawn(move || to_write.into_iter().try_for_each(|message| writer.write_all(message.as_bytes())));
        std::thread::spawn(move || {
            let mut reader = BufReader::new(reader);
            std::iter::from_fn(|| next_message(&mut reader).ok().flatten())
                .filter_map(|bytes| serde_json::from_slice(&bytes).ok())
                .try_for_each(|message| have_read.send(message))
        });
        Self { outgoing, incoming, sent: 0 }
    }

    /// Gives the id that the reply will have. An empty session is the browser itself.
    pub fn send(&mut self, session: &str, method: &str, params: Value) -> u64 {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": params });
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        // If the browser has gone, `receive` says so.
        let _ = self.outgoing.send(format!("{message}\0"));
        self.sent
    }

    pub fn receive(&self, timeout: Duration) -> Result<Option<Value>> {
        match self.incoming.recv_timeout(timeout) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::new(ErrorCode::BrowserGone, "the browser has gone")),
        }
    }
}

/// `None` at the end. A message that is too large is passed over, and comes as an empty one.
fn next_message(reader: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut message = Vec::new();
    reader.take(MESSAGE_LIMIT).read_until(0, &mut message)?;
    Ok(match message.pop() {
        Some(0) => Some(message),
        Some(_) => (reader.skip_until(0)? > 0).then(Vec::new),
        None => None,
    })
}

/// A string field of a message, or nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
