//! Running a command line. Only an exit status proves that it ran: a stream also ends cleanly when adbd dies.

use std::io::Read;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fault;

/// Above the largest frame that we take, as raw pixels.
const OUTPUT_LIMIT: usize = 164_000_000;

const EXIT_MARK: &str = "wb-exit:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shell {
    V2,
    /// Before Android 7 there are no exit packets, so the line itself prints its status last.
    Legacy,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Finished {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub status: u8,
}

impl Finished {
    /// All that it printed. Android's tools complain on either stream.
    pub fn words(&self) -> String {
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

    pub fn finish(self, stream: impl Read) -> Result<Finished, Fault> {
        match self {
            Self::V2 => read_packets(stream),
            Self::Legacy => read_marked(stream),
        }
    }
}

fn read_packets(mut stream: impl Read) -> Result<Finished, Fault> {
    let (mut finished, mut total) = (Finished::default(), 0_usize);
    let mut other = Vec::new();
    loop {
        let mut header = [0; 5];
        stream.read_exact(&mut header)?;
        let [kind, length @ ..] = header;
        let length = u32::from_le_bytes(length) as usize;
        total = total.saturating_add(length);
        if total > OUTPUT_LIMIT {
            return Err(Fault::Broken("the command printed too much".into()));
        }
        other.clear();
        let into = match kind {
            1 => &mut finished.stdout,
            2 => &mut finished.stderr,
            _ => &mut other,
        };
        into.reserve(length.min(1 << 20));
        if stream.by_ref().take(length as u64).read_to_end(into)? < length {
            return Err(no_status());
        }
        if kind == 3 {
            return Ok(Finished { status: *other.first().ok_or_else(no_status)?, ..finished });
        }
    }
}

fn read_marked(stream: impl Read) -> Result<Finished, Fault> {
    let mut stdout = Vec::new();
    stream.take(OUTPUT_LIMIT as u64).read_to_end(&mut stdout)?;
    let at = memchr::memmem::rfind(&stdout, EXIT_MARK.as_bytes()).ok_or_else(no_status)?;
    let digits = str::from_utf8(&stdout[at + EXIT_MARK.len()..]).ok().and_then(|rest| rest.strip_suffix('\n'));
    let status = digits.and_then(|digits| digits.trim().parse().ok()).ok_or_else(no_status)?;
    stdout.truncate(at);
    Ok(Finished { stdout, stderr: Vec::new(), status })
}

fn no_status() -> Fault {
    Fault::Broken("it ended without an exit status".into())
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
