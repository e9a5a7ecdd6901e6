//! The parts of a full-screen view, on ratatui: a list with a preview, and a line to type in.
//!
//! A [`Screen`] borrows the whole terminal through `/dev/tty`, which leaves stdin and stdout to the pipeline. It gives
//! [`Input`], and draws through a [`Canvas`] that takes only [`Line`](crate::Line)s, so no text can reach the terminal
//! as a control sequence.

mod backend;
mod canvas;
mod field;
mod input;

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use backend::TtyBackend;
pub use canvas::{Canvas, Panes};
use crossterm::{cursor, event, queue, terminal};
pub use field::TextField;
pub use input::Input;
use ratatui_core::terminal::Terminal;
use wb_core::{Error, ErrorCode, Result};
use wb_store::unix;

/// Whether the terminal is in our modes. It is global because a panic's hook must see it.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal is put back as it was when this is dropped, and before a panic's message is printed.
#[derive(Debug)]
pub struct Screen {
    terminal: Terminal<TtyBackend>,
    is_ending: Arc<AtomicBool>,
    /// Apart from `is_ending`, because the keyboard's signals also reach us while another program has the terminal.
    is_interrupted: Arc<AtomicBool>,
}

impl Screen {
    /// `alternative` is the command that a script should use instead.
    pub fn open(alternative: &str) -> Result<Self> {
        let tty = open_tty().map_err(|_| {
            Error::new(ErrorCode::NoTerminal, "there is no terminal to draw on")
                .with_hint(format!("in a script, use `{alternative}`"))
        })?;
        let screen = Self {
            terminal: Terminal::new(TtyBackend::new(tty))?,
            is_ending: unix::catch_signals(&[unix::SIGHUP, unix::SIGTERM])?,
            is_interrupted: unix::catch_signals(&[unix::SIGINT, unix::SIGQUIT])?,
        };
        restore_on_panic();
        take_terminal()?;
        Ok(screen)
    }

    /// Replaces what is shown. Only the cells that have changed are sent.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Canvas<'_, '_>)) -> Result<()> {
        self.terminal.draw(|frame| paint(&mut Canvas::new(frame)))?;
        Ok(())
    }

    /// The next input, or `None` if there was none for this long.
    pub fn input(&mut self, timeout: Duration) -> Result<Option<Input>> {
        let is_waiting = event::poll(timeout);
        // A signal comes first, because a terminal that has hung up gives errors too.
        if self.is_ending.load(Ordering::Relaxed) || self.is_interrupted.load(Ordering::Relaxed) {
            return Ok(Some(Input::Quit));
        }
        if !is_waiting? {
            return Ok(None);
        }
        let input = Input::from(event::read()?);
        if input == Input::Redraw {
            self.terminal.clear()?;
        }
        Ok(Some(input))
    }

    /// Gives the terminal back while `work` runs another program on it.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        restore_terminal();
        let outcome = work();
        self.is_interrupted.store(false, Ordering::Relaxed);
        take_terminal()?;
        self.terminal.clear()?;
        Ok(outcome)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}

fn open_tty() -> io::Result<File> {
    File::options().write(true).open("/dev/tty")
}

fn take_terminal() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::Relaxed);
    terminal::enable_raw_mode()?;
    let mut tty = open_tty()?;
    queue!(tty, terminal::EnterAlternateScreen, event::EnableBracketedPaste)?;
    tty.flush()
}

/// If the terminal has gone there is nothing left to restore, so errors are passed over.
fn restore_terminal() {
    if !IS_TAKEN.swap(false, Ordering::Relaxed) {
        return;
    }
    if let Ok(mut tty) = open_tty() {
        let _ = queue!(tty, event::DisableBracketedPaste, terminal::LeaveAlternateScreen, cursor::Show);
    }
    let _ = terminal::disable_raw_mode();
}

/// Otherwise the message would vanish with the alternate screen.
fn restore_on_panic() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let drawing_thread = std::thread::current().id();
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().id() == drawing_thread {
                restore_terminal();
            }
            print(panic);
        }));
    });
}
