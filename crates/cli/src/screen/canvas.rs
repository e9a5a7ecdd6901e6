//! Lays a view out, and paints its parts.

use ratatui_core::layout::Rect;
use ratatui_core::style::Style;
use ratatui_core::terminal::Frame;

use super::field::TextField;
use crate::output::colour_allowed;
use crate::style::{Line, width};

/// From this many columns on, the preview stands beside the list.
const SIDE_BY_SIDE: u16 = 140;
/// A rule with a space on each side.
const GUTTER: u16 = 3;

/// The parts of the screen. In a small terminal some are empty.
#[derive(Clone, Copy, Debug)]
pub struct Panes {
    pub header: Rect,
    pub list: Rect,
    /// The line above the preview, which says what it shows.
    pub title: Rect,
    pub preview: Rect,
    pub footer: Rect,
    gutter: Rect,
}

/// Cuts up to `rows` off the top of an area.
fn take_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    area.y += taken.height;
    area.height -= taken.height;
    taken
}

fn take_columns(area: &mut Rect, columns: u16) -> Rect {
    let taken = Rect { width: columns.min(area.width), ..*area };
    area.x += taken.width;
    area.width -= taken.width;
    taken
}

impl Panes {
    fn of(mut rest: Rect, header_rows: u16, footer_rows: u16) -> Self {
        let header = take_rows(&mut rest, header_rows);
        let body_rows = rest.height.saturating_sub(footer_rows);
        let mut body = take_rows(&mut rest, body_rows);
        let (list, gutter) = if body.width >= SIDE_BY_SIDE {
            let half = body.width / 2;
            (take_columns(&mut body, half), take_columns(&mut body, GUTTER))
        } else {
            (take_rows(&mut body, body_rows.div_ceil(5) * 2), Rect::ZERO)
        };
        let title = take_rows(&mut body, 1);
        Self { header, list, title, preview: body, footer: rest, gutter }
    }

    /// Gives a preview that stands below the list the rows that the list does not need.
    #[must_use]
    pub fn with_list_of(mut self, rows: usize) -> Self {
        if self.gutter.is_empty() && !self.title.is_empty() {
            let spare = self.list.height.saturating_sub(u16::try_from(rows).unwrap_or(u16::MAX));
            self.list.height -= spare;
            self.title.y -= spare;
            self.preview.y -= spare;
            self.preview.height += spare;
        }
        self
    }
}

/// One frame that is being painted. Whatever does not fit its area is cut.
#[derive(Debug)]
pub struct Canvas<'a, 'b> {
    frame: &'a mut Frame<'b>,
    has_colour: bool,
}

impl<'a, 'b> Canvas<'a, 'b> {
    pub(super) fn new(frame: &'a mut Frame<'b>) -> Self {
        Self { frame, has_colour: colour_allowed() }
    }

    pub fn panes(&self, header_rows: u16, footer_rows: u16) -> Panes {
        Panes::of(self.frame.area(), header_rows, footer_rows)
    }

    pub fn lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Line>) {
        for (row, line) in (area.top()..area.bottom()).zip(lines) {
            let mut column = area.x;
            for (tone, text) in line.fit(area.width.into()).spans() {
                let style = if self.has_colour { tone.style().into() } else { Style::new() };
                let room = area.right().saturating_sub(column);
                column = self.frame.buffer_mut().set_stringn(column, row, text, room.into(), style).0;
            }
        }
    }

    /// The page of `rows` that has the chosen one, which gets a pointer in the first column.
    pub fn list(&mut self, panes: &Panes, rows: impl IntoIterator<Item = Line>, chosen: Option<usize>) {
        let first = chosen.map_or(0, |chosen| (chosen + 1).saturating_sub(panes.list.height.into()));
        let pointed = |(index, row)| Line::new().accent(if Some(index) == chosen { "▌" } else { " " }).join(row);
        self.lines(panes.list, rows.into_iter().enumerate().skip(first).map(pointed));
    }

    /// `lines` are neither wrapped nor scrolled here.
    pub fn preview(&mut self, panes: &Panes, title: Line, lines: impl IntoIterator<Item = Line>) {
        let columns = usize::from(panes.title.width);
        let title = title.emphasised().fit(columns.saturating_sub(6));
        let rule = "─".repeat(columns.saturating_sub(4 + title.width()));
        self.lines(panes.title, [Line::new().faint("── ").join(title).faint(format!(" {rule}"))]);
        self.lines(panes.gutter, std::iter::repeat(Line::new().faint(" │")));
        self.lines(panes.preview, lines);
    }

    /// A label and the end of the field's text on the area's first row, with the cursor after them.
    pub fn field(&mut self, area: Rect, label: Line, field: &TextField) {
        if area.is_empty() {
            return;
        }
        let label = label.fit(usize::from(area.width) / 2);
        let room = usize::from(area.width).saturating_sub(label.width() + 1);
        let line = label.plain(end_that_fits(&field.text, room));
        let column = u16::try_from(line.width()).unwrap_or(u16::MAX).min(area.width - 1);
        self.frame.set_cursor_position((area.x + column, area.y));
        self.lines(area, [line]);
    }
}

fn end_that_fits(text: &str, columns: usize) -> &str {
    let ends = text.char_indices().rev().map(|(start, _)| &text[start..]);
    ends.take_while(|end| width(end) <= columns).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use ratatui_core::backend::TestBackend;
    use ratatui_core::terminal::Terminal;

    use super::*;

    #[test]
    fn at_any_size_the_panes_fill_the_screen_and_can_be_painted() {
        let long = Line::from("潮位 ".repeat(80));
        for (columns, rows) in [0, 1, 2, 7, 80, 139, 140].into_iter().flat_map(|c| (0..9).map(move |r| (c, r))) {
            let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
            let paint = |frame: &mut Frame<'_>| {
                let mut canvas = Canvas::new(frame);
                let panes = canvas.panes(2, 2).with_list_of(1);
                let parts = [panes.header, panes.list, panes.gutter, panes.title, panes.preview, panes.footer];
                assert_eq!(parts.iter().map(|part| part.area()).sum::<u32>(), u32::from(columns * rows));
                canvas.list(&panes, vec![long.clone(); 20], Some(19));
                canvas.preview(&panes, long.clone(), vec![long.clone(); 20]);
                canvas.field(panes.footer, long.clone(), &TextField { text: "基准".repeat(80) });
            };
            terminal.draw(paint).unwrap();
        }
    }
}
