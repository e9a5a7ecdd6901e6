//! The whole terminal, borrowed for a while. It goes through `/dev/tty`, which leaves stdin and stdout to the pipeline.

use std::io::{self, Write};

use crossterm::{cursor, queue, terminal};
use wb_cli::Line;
use wb_core::{Error, ErrorCode, Result};

pub struct Screen {
    tty: std::fs::File,
}

impl Screen {
    pub fn open() -> Result<Self> {
        let tty = std::fs::OpenOptions::new().write(true).open("/dev/tty").map_err(|_| {
            Error::new(ErrorCode::NoTerminal, "there is no terminal to draw on")
                .with_hint("in a script, use `wb-history search`")
        })?;
        terminal::enable_raw_mode()?;
        let mut screen = Self { tty };
        queue!(screen.tty, terminal::EnterAlternateScreen)?;
        Ok(screen)
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        let (columns, rows) = terminal::size().unwrap_or((80, 24));
        (usize::from(columns).max(20), usize::from(rows).max(6))
    }

    /// Replaces what is shown, and puts the cursor at a column of the first line.
    pub fn draw(&mut self, lines: Vec<Line>, cursor_column: usize) -> io::Result<()> {
        let ((columns, rows), mut frame) = (self.size(), Vec::new());
        for (row, line) in (0..).zip(lines.into_iter().chain(std::iter::repeat(Line::new())).take(rows)) {
            queue!(frame, cursor::MoveTo(0, row), terminal::Clear(terminal::ClearType::CurrentLine))?;
            frame.extend(line.fit(columns).render(wb_cli::colour_allowed()).bytes());
        }
        queue!(frame, cursor::MoveTo(cursor_column.min(columns - 1) as u16, 0))?;
        self.tty.write_all(&frame)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing left to restore.
        let _ = queue!(self.tty, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
