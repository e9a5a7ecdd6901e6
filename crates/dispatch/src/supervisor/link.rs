//! A harness's process, as a stream of JSON messages each way. No pipe can block the caller.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use wb_harness::without_lone_surrogates;

use super::family::{self, Family};

const LINE_LIMIT: u64 = 64 << 20;
const STDERR_KEPT: usize = 4096;

/// After its stdin closes, a harness saves its session and runs its last hooks.
const EXIT_GRACE: Duration = Duration::from_secs(15);

/// How long we wait for a process's exit to follow its output's end, or the other way round.
const LAG: Duration = Duration::from_secs(2);

pub enum Heard {
    Message(Value),
    Garbage(String),
    Nothing,
    /// How the process ended, and its last words.
    Gone(String),
}

pub struct Link {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    last_words: Receiver<String>,
    exited: Option<Instant>,
    family: Family,
}

impl Link {
    pub fn start(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = family::end_with_us(&mut command).spawn()?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("its streams are not pipes"));
        };
        let (input, lines) = mpsc::channel::<String>();
        thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let (heard, output) = mpsc::sync_channel(16);
        thread::spawn(move || read_messages(BufReader::new(stdout), &heard));
        let (tail, last_words) = mpsc::channel();
        thread::spawn(move || tail.send(read_tail(stderr)));
        let family = Family::of(child.id());
        Ok(Self { child, input: Some(input), output, last_words, exited: None, family })
    }

    /// If the harness no longer reads, [`Self::listen`] tells why.
    pub fn say(&self, message: &Value) {
        let _ = self.input.as_ref().map(|input| input.send(format!("{message}\n")));
    }

    pub fn listen(&mut self, patience: Duration) -> Heard {
        match self.output.recv_timeout(patience) {
            Ok(heard) => return heard,
            Err(RecvTimeoutError::Disconnected) => {}
            // Something that it started may still hold the pipe open.
            Err(RecvTimeoutError::Timeout) => {
                self.family.reap_orphans();
                self.exited = self.exited.or_else(|| self.child.try_wait().ok().flatten().map(|_| Instant::now()));
                if self.exited.is_none_or(|exited| exited.elapsed() < LAG) {
                    return Heard::Nothing;
                }
            }
        }
        let how = self.wait(LAG).map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        match self.last_words.recv_timeout(LAG).unwrap_or_default() {
            words if words.is_empty() => Heard::Gone(how),
            words => Heard::Gone(format!("{how}: {words}")),
        }
    }

    /// Remembers the run's processes while they can still be traced to the harness.
    pub fn note_family(&mut self) {
        self.family.note();
    }

    /// Lets the harness exit by itself. What it leaves running on purpose, such as a server, stays.
    pub fn close(&mut self) {
        self.input = None;
        if self.wait(EXIT_GRACE).is_none() {
            self.family.end();
        }
    }

    /// Ends the harness and everything that it started.
    pub fn abort(&mut self) {
        self.family.note();
        self.input = None;
        self.wait(LAG);
        self.family.end();
    }

    fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < patience => thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
            // A harness that can't write can't exit.
            self.output.try_iter().take(64).for_each(drop);
        }
    }
}

fn read_messages(mut stdout: impl BufRead, heard: &SyncSender<Heard>) -> Option<()> {
    loop {
        let mut line = Vec::new();
        let length = stdout.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        if length as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
            stdout.skip_until(b'\n').ok()?;
            heard.send(Heard::Garbage(format!("a line of over {} MiB", LINE_LIMIT >> 20))).ok()?;
        } else if !line.trim_ascii().is_empty() {
            heard.send(parse(&String::from_utf8_lossy(&line))).ok()?;
        }
    }
}

fn parse(line: &str) -> Heard {
    if let Err(error) = wb_store::read::check_json_size(line.as_bytes()) {
        return Heard::Garbage(error.within("a line").message);
    }
    match serde_json::from_str(line).or_else(|_| serde_json::from_slice(&without_lone_surrogates(line.as_bytes()))) {
        Ok(message @ Value::Object(_)) => Heard::Message(message),
        _ => Heard::Garbage(line.to_owned()),
    }
}

/// The last few lines of a stream, on one line.
fn read_tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; STDERR_KEPT]);
    while let Ok(length @ 1..) = stream.read(&mut buffer) {
        kept.extend_from_slice(&buffer[..length]);
        kept.drain(..kept.len().saturating_sub(STDERR_KEPT));
    }
    let kept = String::from_utf8_lossy(&kept);
    let lines: Vec<_> = kept.lines().filter(|line| !line.trim().is_empty()).collect();
    wb_source::secrets::summary(&lines[lines.len().saturating_sub(5)..].join(" "), 800)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_does_not_lose_its_line() {
        let Heard::Message(message) = parse(r#"{"a":"\ud83d\ude00 \\ud83d \ud83d\n\udc00"}"#) else {
            panic!("garbage")
        };
        assert_eq!(message["a"], "😀 \\ud83d \u{FFFD}\n\u{FFFD}");
        for garbage in ["[1]", "warning: \\", "\\ud83\u{e9}", "{\"cut\":"] {
            assert!(matches!(parse(garbage), Heard::Garbage(_)), "{garbage}");
        }
    }
}
