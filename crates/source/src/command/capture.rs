//! A command's exit status and output, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use wb_core::{Error, ErrorCode, Result};
use wb_store::unix;

use crate::secrets;

/// How much of the output's start and of its end a result holds. Failures are mostly reported last.
const HEAD_BYTES: usize = 16 << 10;
const TAIL_BYTES: usize = 48 << 10;

/// This much more is kept on each side until secrets are masked, since a piece of one is not recognised.
const MARGIN_BYTES: usize = 64 << 10;

const LINE_LIMIT: u64 = 64 << 10;
const POLL: Duration = Duration::from_millis(20);

/// How long output is read after the command's exit, since what it started may hold the pipe open for good.
const EXIT_LAG: Duration = Duration::from_secs(1);

pub trait Listener {
    fn on_line(&mut self, _line: &str) {}

    /// If so, the command is killed, and with it its process group if it leads one.
    fn should_stop(&self) -> bool {
        false
    }
}

impl<F: Fn() -> bool> Listener for F {
    fn should_stop(&self) -> bool {
        self()
    }
}

#[derive(Debug)]
pub struct Captured {
    pub exit: i32,
    /// Stdout and stderr in the order of their writing, with secrets masked.
    pub output: String,
}

/// `None` if the listener stopped it.
pub fn capture(mut command: Command, listener: &mut dyn Listener) -> Result<Option<Captured>> {
    let (reader, writer) = io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn().map_err(|error| {
        Error::new(ErrorCode::ExecFailed, format!("`{}` can't be started: {error}", command.get_program().display()))
            .with_hint("check its name; for a pipeline, run sh -c 'COMMAND'")
    })?;
    // It holds the pipe's other end, which would keep that from ever closing.
    drop(command);
    let (sender, lines) = mpsc::sync_channel(256);
    std::thread::spawn(move || read_lines(BufReader::new(reader), &sender));

    let mut kept = KeptOutput::default();
    let mut exited_at: Option<Instant> = None;
    let mut last_look = Instant::now();
    let status = loop {
        let is_closed = match lines.recv_timeout(POLL) {
            Ok(line) => {
                listener.on_line(&String::from_utf8_lossy(&line));
                kept.push(&line);
                false
            }
            Err(error) => error == RecvTimeoutError::Disconnected,
        };
        if !is_closed && last_look.elapsed() < POLL {
            continue;
        }
        last_look = Instant::now();
        match child.try_wait()? {
            Some(status) if is_closed || exited_at.get_or_insert(last_look).elapsed() > EXIT_LAG => break status,
            None if listener.should_stop() => {
                unix::kill_group(&child).or_else(|_| child.kill())?;
                child.wait()?;
                return Ok(None);
            }
            _ if is_closed => std::thread::sleep(Duration::from_millis(2)),
            _ => {}
        }
    };
    Ok(Some(Captured { exit: unix::exit_code(status), output: kept.into_text() }))
}

fn read_lines(mut reader: impl BufRead, lines: &SyncSender<Vec<u8>>) -> Option<()> {
    loop {
        let mut line = Vec::new();
        reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        lines.send(line).ok()?;
    }
}

#[derive(Default)]
struct KeptOutput {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
}

impl KeptOutput {
    fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (for_head, for_tail) = bytes.split_at(bytes.len().min(HEAD_BYTES + MARGIN_BYTES - self.head.len()));
        self.head.extend(for_head);
        self.tail.extend(for_tail);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES + MARGIN_BYTES));
    }

    fn into_text(mut self) -> String {
        self.head.extend(self.tail);
        let text = String::from_utf8_lossy(&self.head);
        if text.len() <= HEAD_BYTES + TAIL_BYTES {
            return secrets::mask(&text).into_owned();
        }
        let head = secrets::mask_part(&text, 0..text.floor_char_boundary(HEAD_BYTES));
        let tail = secrets::mask_part(&text, text.ceil_char_boundary(text.len() - TAIL_BYTES)..text.len());
        format!("{head}\n[… the middle of {} bytes is left out …]\n{tail}", self.total)
    }
}
