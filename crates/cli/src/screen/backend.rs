//! Where ratatui's cells go. Its own backend asks for the cursor's position on stdout, which may be a pipeline's.

use std::fs::File;
use std::io::{self, Write};

use anstyle::{AnsiColor, Reset, Style};
use crossterm::{cursor, queue, terminal};
use ratatui_core::backend::{Backend, ClearType, WindowSize};
use ratatui_core::buffer::Cell;
use ratatui_core::layout::{Position, Size};

/// For a terminal that does not know its size.
const USUAL_SIZE: Size = Size::new(80, 24);

#[derive(Debug)]
pub struct TtyBackend {
    tty: File,
    /// A frame is sent in one write, so that it does not flicker.
    unsent: Vec<u8>,
    cursor: Position,
}

impl TtyBackend {
    pub fn new(tty: File) -> Self {
        Self { tty, unsent: Vec::new(), cursor: Position::ORIGIN }
    }
}

fn style_of(cell: &Cell) -> Style {
    Style::new().fg_color(AnsiColor::try_from(cell.fg).ok().map(Into::into)).effects(cell.modifier.into())
}

impl Backend for TtyBackend {
    type Error = io::Error;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, cells: I) -> io::Result<()> {
        let mut next = None;
        let mut style = Style::new();
        for (column, row, cell) in cells {
            if next != Some((column, row)) {
                queue!(self.unsent, cursor::MoveTo(column, row))?;
            }
            if style != style_of(cell) {
                style = style_of(cell);
                write!(self.unsent, "{Reset}{style}")?;
            }
            self.unsent.extend(cell.symbol().bytes());
            // Terminals disagree on the width of other characters, so after one the cursor is placed anew.
            next = cell.symbol().is_ascii().then_some((column.saturating_add(1), row));
        }
        write!(self.unsent, "{style:#}")
    }

    fn hide_cursor(&mut self) -> io::Result<()> {
        queue!(self.unsent, cursor::Hide)
    }

    fn show_cursor(&mut self) -> io::Result<()> {
        queue!(self.unsent, cursor::Show)
    }

    fn get_cursor_position(&mut self) -> io::Result<Position> {
        Ok(self.cursor)
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> io::Result<()> {
        self.cursor = position.into();
        queue!(self.unsent, cursor::MoveTo(self.cursor.x, self.cursor.y))
    }

    fn clear(&mut self) -> io::Result<()> {
        self.clear_region(ClearType::All)
    }

    fn clear_region(&mut self, region: ClearType) -> io::Result<()> {
        let region = match region {
            ClearType::All => terminal::ClearType::All,
            ClearType::AfterCursor => terminal::ClearType::FromCursorDown,
            ClearType::BeforeCursor => terminal::ClearType::FromCursorUp,
            ClearType::CurrentLine => terminal::ClearType::CurrentLine,
            ClearType::UntilNewLine => terminal::ClearType::UntilNewLine,
        };
        queue!(self.unsent, terminal::Clear(region))
    }

    fn size(&self) -> io::Result<Size> {
        let known = terminal::window_size().ok().filter(|size| size.columns > 0 && size.rows > 0);
        Ok(known.map_or(USUAL_SIZE, |size| Size::new(size.columns, size.rows)))
    }

    fn window_size(&mut self) -> io::Result<WindowSize> {
        Ok(WindowSize { columns_rows: self.size()?, pixels: Size::ZERO })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.tty.write_all(&std::mem::take(&mut self.unsent))
    }
}
