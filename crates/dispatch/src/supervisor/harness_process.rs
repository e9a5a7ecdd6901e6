//! A harness's process, as a stream of JSON messages each way. No pipe can block the caller.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use wb_harness::without_lone_surrogates;

use super::process_tree::{self, ProcessTree};

const LINE_LIMIT: u64 = 64 << 20;
const STDERR_KEPT: usize = 4096;

/// After its stdin closes, a harness saves its session and runs its last hooks.
const EXIT_GRACE: Duration = Duration::from_secs(15);

/// How long we wait for a process's exit to follow its output's end, or the other way round.
const EXIT_LAG: Duration = Duration::from_secs(2);

pub enum ProcessOutput {
    Message(Value),
    /// A line that is not a JSON object.
    Invalid(String),
    Nothing,
    /// How the process ended, with the last lines of its stderr.
    Ended(String),
}

pub struct HarnessProcess {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<ProcessOutput>,
    stderr_tail: Receiver<String>,
    exited_at: Option<Instant>,
    processes: ProcessTree,
}

impl HarnessProcess {
    pub fn start(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = process_tree::terminate_with_parent(&mut command).spawn()?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("its streams are not pipes"));
        };
        let (input, lines) = mpsc::channel::<String>();
        thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let (received, output) = mpsc::sync_channel(16);
        thread::spawn(move || read_messages(BufReader::new(stdout), &received));
        let (tail, stderr_tail) = mpsc::channel();
        thread::spawn(move || tail.send(read_tail(stderr)));
        let processes = ProcessTree::of(child.id());
        Ok(Self { child, input: Some(input), output, stderr_tail, exited_at: None, processes })
    }

    /// If the harness no longer reads, [`Self::receive`] tells why.
    pub fn send(&self, message: &Value) {
        let _ = self.input.as_ref().map(|input| input.send(format!("{message}\n")));
    }

    pub fn receive(&mut self, timeout: Duration) -> ProcessOutput {
        match self.output.recv_timeout(timeout) {
            Ok(received) => return received,
            Err(RecvTimeoutError::Disconnected) => {}
            // Something that it started may still hold the pipe open.
            Err(RecvTimeoutError::Timeout) => {
                self.processes.reap_orphans();
                if self.exited_at.is_none() && matches!(self.child.try_wait(), Ok(Some(_))) {
                    self.exited_at = Some(Instant::now());
                }
                if self.exited_at.is_none_or(|exited_at| exited_at.elapsed() < EXIT_LAG) {
                    return ProcessOutput::Nothing;
                }
            }
        }
        let how = self.wait(EXIT_LAG).map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        match self.stderr_tail.recv_timeout(EXIT_LAG).unwrap_or_default() {
            stderr if stderr.is_empty() => ProcessOutput::Ended(how),
            stderr => ProcessOutput::Ended(format!("{how}: {stderr}")),
        }
    }

    /// Remembers the run's processes while they can still be traced to the harness.
    pub fn note_descendants(&mut self) {
        self.processes.refresh();
    }

    /// Lets the harness exit by itself. What it leaves running on purpose, such as a server, stays.
    pub fn close(&mut self) {
        self.input = None;
        if self.wait(EXIT_GRACE).is_none() {
            self.processes.end();
        }
    }

    /// Ends the harness and everything that it started.
    pub fn abort(&mut self) {
        self.processes.refresh();
        self.input = None;
        self.wait(EXIT_LAG);
        self.processes.end();
    }

    fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < timeout => thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
            // Drain its output, or it may block on a full pipe and never exit.
            self.output.try_iter().take(64).for_each(drop);
        }
    }
}

fn read_messages(mut stdout: impl BufRead, received: &SyncSender<ProcessOutput>) -> Option<()> {
    loop {
        let mut line = Vec::new();
        let length = stdout.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        if length as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
            stdout.skip_until(b'\n').ok()?;
            received.send(ProcessOutput::Invalid(format!("a line of over {} MiB", LINE_LIMIT >> 20))).ok()?;
        } else if !line.trim_ascii().is_empty() {
            received.send(parse(&String::from_utf8_lossy(&line))).ok()?;
        }
    }
}

fn parse(line: &str) -> ProcessOutput {
    if let Err(error) = wb_store::read::check_json_size(line.as_bytes()) {
        return ProcessOutput::Invalid(error.within("a line").message);
    }
    match serde_json::from_str(line).or_else(|_| serde_json::from_slice(&without_lone_surrogates(line.as_bytes()))) {
        Ok(message @ Value::Object(_)) => ProcessOutput::Message(message),
        _ => ProcessOutput::Invalid(line.to_owned()),
    }
}

/// The last few lines of a stream, on one line.
fn read_tail(mut stream: impl Read) -> String {
    let mut kept = Vec::new();
    let mut buffer = [0; STDERR_KEPT];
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
        let ProcessOutput::Message(message) = parse(r#"{"a":"\ud83d\ude00 \\ud83d \ud83d\n\udc00"}"#) else {
            panic!("garbage")
        };
        assert_eq!(message["a"], "😀 \\ud83d \u{FFFD}\n\u{FFFD}");
        for garbage in ["[1]", "warning: \\", "\\ud83\u{e9}", "{\"cut\":"] {
            assert!(matches!(parse(garbage), ProcessOutput::Invalid(_)), "{garbage}");
        }
    }
}
