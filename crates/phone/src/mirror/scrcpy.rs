//! Runs scrcpy for one phone, and notes when it first draws and how it ends.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use wb_core::Result;
use wb_core::text::summary;
use wb_store::unix;

use super::{MirrorState, Window};

const FIRST_FRAME_LIMIT: Duration = Duration::from_secs(60);
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(100);

/// All that a window's worker does: it runs scrcpy to its end, and stores how that came about.
pub(crate) fn run_scrcpy(window: &Window) -> Result<()> {
    let (state, message) = match start(&window.serial) {
        Ok((mut scrcpy, lines)) => {
            let end = watch(window, &mut scrcpy, &lines);
            terminate(&mut scrcpy)?;
            end?
        }
        Err(error) => (MirrorState::Ended, Some(format!("scrcpy doesn't start: {error}"))),
    };
    window.set(state, message)
}

/// scrcpy holds its log back unless it writes to a terminal, so it is given one.
fn start(serial: &str) -> io::Result<(Child, Receiver<String>)> {
    let unix::PseudoTerminal { ours, theirs } = unix::PseudoTerminal::open()?;
    let scrcpy = Command::new("scrcpy")
        .args([format!("--serial={serial}"), format!("--window-title=wb-phone {serial}")])
        .args(["--no-control", "--no-audio", "--max-size=1280", "--max-fps=30", "--video-bit-rate=4M"])
        .stdin(Stdio::null())
        .stdout(theirs.try_clone()?)
        .stderr(theirs)
        .spawn()?;
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = BufReader::new(ours).split(b'\n').map_while(io::Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    Ok((scrcpy, lines))
}

fn watch(window: &Window, scrcpy: &mut Child, lines: &Receiver<String>) -> Result<(MirrorState, Option<String>)> {
    let ended = |why: String| Ok((MirrorState::Ended, Some(why)));
    let start = Instant::now();
    let mut has_drawn = false;
    let mut first_error = None;
    loop {
        let status = scrcpy.try_wait()?;
        std::thread::sleep(POLL);
        for line in lines.try_iter() {
            // scrcpy 2.0 says `Initial texture`.
            if (line.contains("Texture") || line.contains("Initial texture")) && !has_drawn {
                has_drawn = true;
                await_visible(scrcpy.id());
                window.set(MirrorState::Showing, None)?;
            }
            first_error =
                first_error.or(line.split_once("ERROR:").map(|(_, why)| format!("scrcpy says: {}", summary(why, 200))));
        }
        match status {
            // The process that asked then sets the state, which depends on whether it is a person or an agent.
            _ if window.worker().is_stop_requested() => return ended("it was closed".into()),
            Some(status) if status.success() => return Ok((MirrorState::Closed, None)),
            Some(status) if status.code() == Some(2) => return ended("the phone was disconnected".into()),
            Some(status) => return ended(first_error.unwrap_or_else(|| format!("scrcpy ended with {status}"))),
            None if !has_drawn && start.elapsed() > FIRST_FRAME_LIMIT => return ended("scrcpy drew nothing".into()),
            None => {}
        }
    }
}

/// The first frame can come before the window is on the screen. Only X11 lets us ask, and only with xdotool.
fn await_visible(process: u32) {
    let start = Instant::now();
    let mut search = Command::new("xdotool");
    search.args(["search", "--onlyvisible", "--pid", &process.to_string()]).stdin(Stdio::null());
    while start.elapsed() < GRACE && search.output().is_ok_and(|found| !found.status.success()) {
        std::thread::sleep(POLL);
    }
}

/// SIGTERM first, so that scrcpy tidies up on the phone.
fn terminate(scrcpy: &mut Child) -> io::Result<()> {
    if scrcpy.try_wait()?.is_none() {
        unix::ask_to_end(scrcpy)?;
    }
    let start = Instant::now();
    while scrcpy.try_wait()?.is_none() {
        if start.elapsed() > GRACE {
            scrcpy.kill()?;
        }
        std::thread::sleep(POLL);
    }
    Ok(())
}
