//! Running a command line. Only an exit status proves that it ran: a stream also ends cleanly when adbd dies.

use std::io::{self, Read};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::AdbError;

/// Just over the size of the largest frame that we accept, as raw pixels.
const OUTPUT_LIMIT: usize = 164_000_000;

/// How much of the start of a streamed output is kept, for error messages.
const KEPT_OUTPUT: usize = 1024;

const EXIT_MARK: &str = "wb-exit:";

const STDOUT_PACKET: u8 = 1;
const STDERR_PACKET: u8 = 2;
const EXIT_PACKET: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shell {
    V2,
    /// Before Android 7 there are no exit packets, so the line itself prints its status last.
    Legacy,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandOutput {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub status: u8,
}

impl CommandOutput {
    /// All that it printed. Android's tools complain on either stream.
    pub fn combined_text(&self) -> String {
        format!("{}\n{}", String::from_utf8_lossy(&self.stderr), String::from_utf8_lossy(&self.stdout))
    }
}

impl Shell {
    pub fn service(self, line: &str) -> String {
        match self {
            Self::V2 => format!("shell,v2,raw:{line}"),
            Self::Legacy => format!("exec:{line}; echo {EXIT_MARK}$?"),
        }
    }

    pub fn finish(self, stream: impl Read) -> Result<CommandOutput, AdbError> {
        let mut stdout = Vec::new();
        let (finished, read) = self.finish_streaming(stream, |output| output.read_to_end(&mut stdout))?;
        read?;
        Ok(CommandOutput { stdout, ..finished })
    }

    /// Lets `consume` read stdout as it comes, and keeps only its start. It fails if no exit status follows.
    pub fn finish_streaming<T>(
        self,
        stream: impl Read,
        consume: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(CommandOutput, T), AdbError> {
        if self == Self::Legacy {
            let mut finished = read_legacy(stream)?;
            let result = consume(&mut finished.stdout.as_slice());
            finished.stdout.truncate(KEPT_OUTPUT);
            return Ok((finished, result));
        }
        let mut packets = PacketReader { stream, finished: CommandOutput::default(), unread: 0, total: 0, end: None };
        let result = consume(&mut packets);
        io::copy(&mut packets, &mut io::sink())?;
        packets.end.unwrap_or_else(|| Err(no_status())).map(|()| (packets.finished, result))
    }
}

/// Unpacks stdout from `shell_v2` packets. A broken stream reads as an ordinary end, and `end` says which it was.
struct PacketReader<R> {
    stream: R,
    finished: CommandOutput,
    /// Bytes left in the current stdout packet.
    unread: usize,
    total: usize,
    end: Option<Result<(), AdbError>>,
}

impl<R: Read> Read for PacketReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.read_stdout(buffer).unwrap_or_else(|error| {
            self.end = Some(Err(error));
            0
        }))
    }
}

impl<R: Read> PacketReader<R> {
    fn read_stdout(&mut self, buffer: &mut [u8]) -> Result<usize, AdbError> {
        while self.end.is_none() && self.unread == 0 {
            self.next_packet()?;
        }
        if self.end.is_some() {
            return Ok(0);
        }
        let count = buffer.len().min(self.unread);
        self.stream.read_exact(&mut buffer[..count])?;
        self.unread -= count;
        let kept = &mut self.finished.stdout;
        kept.extend_from_slice(&buffer[..count.min(KEPT_OUTPUT - kept.len())]);
        Ok(count)
    }

    fn next_packet(&mut self) -> Result<(), AdbError> {
        let mut header = [0; 5];
        self.stream.read_exact(&mut header)?;
        let [kind, length @ ..] = header;
        let length = u32::from_le_bytes(length) as usize;
        self.total = self.total.saturating_add(length);
        if self.total > OUTPUT_LIMIT {
            return Err(output_too_large());
        }
        if kind == STDOUT_PACKET {
            self.unread = length;
            return Ok(());
        }
        let mut other = Vec::new();
        let into = if kind == STDERR_PACKET { &mut self.finished.stderr } else { &mut other };
        if self.stream.by_ref().take(length as u64).read_to_end(into)? < length {
            return Err(no_status());
        }
        if kind == EXIT_PACKET {
            self.finished.status = *other.first().ok_or_else(no_status)?;
            self.end = Some(Ok(()));
        }
        Ok(())
    }
}

fn read_legacy(stream: impl Read) -> Result<CommandOutput, AdbError> {
    let mut stdout = Vec::new();
    if stream.take(OUTPUT_LIMIT as u64 + 1).read_to_end(&mut stdout)? > OUTPUT_LIMIT {
        return Err(output_too_large());
    }
    let at = memchr::memmem::rfind(&stdout, EXIT_MARK.as_bytes()).ok_or_else(no_status)?;
    let digits = str::from_utf8(&stdout[at + EXIT_MARK.len()..]).ok().and_then(|rest| rest.strip_suffix('\n'));
    let status = digits.and_then(|digits| digits.trim().parse().ok()).ok_or_else(no_status)?;
    stdout.truncate(at);
    Ok(CommandOutput { stdout, stderr: Vec::new(), status })
}

fn output_too_large() -> AdbError {
    AdbError::Broken(format!("the command printed over {} MB", OUTPUT_LIMIT / 1_000_000))
}

fn no_status() -> AdbError {
    AdbError::Broken("it ended without an exit status".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_is_cut_anywhere_proves_nothing() {
        let packets = b"\x01\x02\0\0\0hi\x02\x01\0\0\0!\x03\x01\0\0\0\x0c".as_slice();
        for (shell, reply) in [(Shell::V2, packets), (Shell::Legacy, b"hiwb-exit:12\n")] {
            let finished = shell.finish(reply).unwrap();
            assert_eq!((finished.stdout.as_slice(), finished.status), (b"hi".as_slice(), 12));
            assert!(
                (0..reply.len()).all(|cut| shell.finish_streaming(&reply[..cut], |out| out.read(&mut [0])).is_err())
            );
            assert!((0..reply.len()).all(|cut| shell.finish(&reply[..cut]).is_err()));
        }
    }

    proptest::proptest! {
        #[test]
        fn noise_without_an_exit_packet_is_never_a_result(noise in proptest::collection::vec(0..3_u8, 0..64)) {
            proptest::prop_assert!(Shell::V2.finish(noise.as_slice()).is_err());
        }
    }
}
