use super::{AdbError, Stream};

const CHUNK: usize = 64 * 1024;

impl Stream {
    /// Writes a file on the phone, by the sync service.
    pub fn push(mut self, path: &str, content: &[u8]) -> Result<(), AdbError> {
        let packet = |kind: &[u8], data: &[u8]| [kind, &(data.len() as u32).to_le_bytes(), data].concat();
        self.request("sync:")?;
        self.send(&packet(b"SEND", format!("{path},{}", 0o100_644).as_bytes()))?;
        for chunk in content.chunks(CHUNK) {
            self.send(&packet(b"DATA", chunk))?;
        }
        self.send(&packet(b"DONE", b""))?;
        match &self.array::<8>()?[..4] {
            b"OKAY" => self.send(&packet(b"QUIT", b"")),
            _ => Err(AdbError::Broken(format!("the phone refused the file {path}"))),
        }
    }
}
