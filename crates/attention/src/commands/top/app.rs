//! The loop: draw, take a key, and read what is new.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use wb_cli::screen::{Canvas, Input, Screen};
use wb_cli::{Line, Tone};
use wb_core::{Error, ErrorCode, Result};
use wb_dispatch::Decision;
use wb_store::{Config, Places};

use super::actions::{self, Action, RunAction};
use super::prompt::{Prompt, Submitted};
use super::rows::{self, Row, RowKey};
use super::selection::Selection;
use super::{layout, pane, preview};
use crate::operations::{self, BoardReader};
use crate::{Filter, Status};

/// How often the log is looked at.
const TICK: Duration = Duration::from_millis(250);
/// How often the rest is: locks, processes, dismissals, recorded checks and the clock.
const REFRESH: Duration = Duration::from_secs(3);

/// Packets and facts are checked at most this often, and take at most this part of the time.
const CHECK_INTERVAL: Duration = Duration::from_secs(15);
const CHECK_SHARE: u32 = 400;

#[derive(Debug, PartialEq, Eq)]
enum Next {
    GoOn,
    Quit,
}

pub struct App<'a> {
    places: &'a Places,
    config: &'a Config,
    reader: BoardReader<'a>,
    filter: Filter,
    next_refresh: Instant,
    summary: String,
    rows: Vec<Row>,
    selection: Selection<RowKey>,
    preview: Option<Preview>,
    prompt: Option<Prompt>,
    /// The outcome of the last action.
    message: Option<Line>,
    /// Damage that reading had to pass over.
    warning: Option<String>,
    unfinished: Vec<JoinHandle<Result<String>>>,
    /// What the last key started, unless that has failed or the board has since changed and come to rest.
    just_done: Option<(Action, RowKey)>,
}

struct Preview {
    of: RowKey,
    content: preview::Content,
    scroll: usize,
    /// How far a key scrolls. It is known once the preview has been drawn.
    page: usize,
}

impl<'a> App<'a> {
    pub fn open(places: &'a Places, config: &'a Config, filter: Filter) -> Result<Self> {
        let mut app = Self {
            places,
            config,
            reader: BoardReader::open(places, config)?,
            filter,
            next_refresh: Instant::now(),
            summary: String::new(),
            rows: Vec::new(),
            selection: Selection::new(),
            preview: None,
            prompt: None,
            message: None,
            warning: None,
            unfinished: Vec::new(),
            just_done: None,
        };
        app.refresh()?;
        Ok(app)
    }

    pub fn run(&mut self, screen: &mut Screen) -> Result<()> {
        keep_checking(self.places.clone(), self.config.clone());
        let mut has_changed = true;
        loop {
            if has_changed {
                self.load_preview();
                screen.draw(|canvas| self.paint(canvas))?;
            }
            has_changed = match screen.input(TICK)? {
                Some(input) if self.take(&input, screen) == Next::Quit => return Ok(()),
                Some(_) => true,
                None => self.note_quiet(),
            };
            if self.collect_outcome() || self.reader.has_news()? || Instant::now() >= self.next_refresh {
                self.refresh()?;
                has_changed = true;
            }
        }
    }

    /// Waits for the actions that are under way, and gives their failures.
    pub fn finish_actions(&mut self) -> Vec<Error> {
        self.unfinished.drain(..).filter_map(|action| outcome_of(action).err()).collect()
    }

    fn refresh(&mut self) -> Result<()> {
        self.reader.reload_checks();
        let listing = self.reader.list(&self.filter)?;
        let running = self.reader.sessions(self.filter.project.as_deref(), |session| session.running)?;
        self.summary = Status::of(&listing.value, self.reader.is_recording(), wb_store::now()).text;
        self.warning = listing.warnings.into_iter().next();
        self.rows = rows::arrange(listing.value, running, self.reader.board());
        self.selection.set_rows(self.rows.iter().map(Row::key).collect(), Instant::now());
        self.next_refresh = Instant::now() + REFRESH;
        Ok(())
    }

    /// While the user types, it is the row that the typing is for.
    fn shown_row(&self) -> Option<&Row> {
        self.prompt.as_ref().map(|prompt| &prompt.row).or_else(|| self.rows.get(self.selection.index()?))
    }

    fn load_preview(&mut self) {
        let known = self.preview.take();
        self.preview = self.shown_row().map(|row| match known.filter(|preview| preview.of == row.key()) {
            Some(preview) if preview.content.is_final => preview,
            Some(preview) => Preview { content: preview::of(row, self.places), ..preview },
            None => Preview { of: row.key(), content: preview::of(row, self.places), scroll: 0, page: 1 },
        });
    }

    fn paint(&mut self, canvas: &mut Canvas<'_, '_>) {
        let panes = canvas.panes(2, 2);
        canvas.lines(panes.header, [Line::new().strong(" wb attention").plain("   ").plain(&self.summary)]);
        let columns = usize::from(panes.list.width).saturating_sub(2);
        let (lines, chosen) = layout::list(&self.rows, self.selection.index(), columns, wb_store::now());
        let panes = panes.with_list_of(lines.len() + 1);
        canvas.list(&panes, lines, chosen);

        let heading = self.shown_row().map(|row| (layout::title(row), preview::origin(row, self.places)));
        if let (Some((title, origin)), Some(preview)) = (heading, &mut self.preview) {
            let rows = usize::from(panes.preview.height);
            let lines = [origin, Line::new()].into_iter().chain(preview.content.lines.iter().cloned());
            preview.page = rows.saturating_sub(2).max(1);
            canvas.preview(&panes, title, layout::window(lines, &mut preview.scroll, panes.preview.width.into(), rows));
        }

        if let Some(prompt) = &self.prompt {
            canvas.lines(panes.footer, [Line::new(), layout::prompt_keys(prompt)]);
            canvas.field(panes.footer, Line::from(" ").accent(prompt.label()), &prompt.field);
        } else {
            let warning = self.warning.as_ref().map(|warning| Line::new().toned(Tone::Warning, warning));
            let notice = self.message.clone().or(warning).unwrap_or_default();
            canvas.lines(panes.footer, [Line::from(" ").join(notice), layout::keys(self.offered_actions())]);
        }
    }

    fn offered_actions(&self) -> impl Iterator<Item = Action> {
        let row = self.shown_row().filter(|_| self.selection.is_steady());
        Action::ALL.into_iter().filter(move |action| row.is_some_and(|row| action.check(row, self.config).is_ok()))
    }

    /// Tells whether keys count again after a change of the board.
    fn note_quiet(&mut self) -> bool {
        let has_pause_ended = self.selection.note_quiet(Instant::now());
        self.just_done.take_if(|_| has_pause_ended);
        has_pause_ended
    }

    /// Whether the key only repeats the last one, and so is meant for a row that has been dealt with.
    fn is_doubled(&self, input: &Input) -> bool {
        self.just_done.as_ref().is_some_and(|(action, row)| {
            let is_same_row = self.shown_row().is_some_and(|shown| shown.key() == *row);
            action.key() == *input && (is_same_row || !self.selection.is_steady())
        })
    }

    fn take(&mut self, input: &Input, screen: &mut Screen) -> Next {
        if self.is_doubled(input) {
            self.selection.prolong_pause(Instant::now());
            return Next::GoOn;
        }
        if *input != Input::Redraw {
            self.message = None;
            self.just_done = None;
        }
        let outcome = match input {
            Input::Quit => return Next::Quit,
            Input::PageUp | Input::PageDown => {
                self.scroll(input);
                return Next::GoOn;
            }
            _ if self.prompt.is_some() => self.type_in_prompt(input, screen).map(|()| Next::GoOn),
            Input::Char('q') | Input::Escape => return Next::Quit,
            _ => match Action::of(input) {
                Some(action) => self.act(action, screen),
                None => {
                    self.navigate(input);
                    return Next::GoOn;
                }
            },
        };
        outcome.unwrap_or_else(|error| {
            self.report(Err(error));
            Next::GoOn
        })
    }

    fn navigate(&mut self, input: &Input) {
        let index = self.selection.index().unwrap_or(0);
        match input {
            Input::Up | Input::Char('k') => self.selection.move_to(index.saturating_sub(1)),
            Input::Down | Input::Char('j') => self.selection.move_to(index + 1),
            Input::Home | Input::Char('g') => self.selection.move_to(0),
            Input::End | Input::Char('G') => self.selection.move_to(usize::MAX),
            Input::Char(' ') => self.scroll(&Input::PageDown),
            Input::Char('b') => self.scroll(&Input::PageUp),
            _ => {}
        }
    }

    fn scroll(&mut self, direction: &Input) {
        if let Some(Preview { scroll, page, .. }) = &mut self.preview {
            *scroll = if *direction == Input::PageUp { scroll.saturating_sub(*page) } else { *scroll + *page };
        }
    }

    fn act(&mut self, action: Action, screen: &mut Screen) -> Result<Next> {
        if !self.selection.is_steady() {
            self.selection.prolong_pause(Instant::now());
            return Err(Error::refused(ErrorCode::Conflict, "the board has just changed, so that key did nothing"));
        }
        let Some(row) = self.shown_row().cloned() else { return Ok(Next::GoOn) };
        action.check(&row, self.config)?;
        if matches!(action, Action::Allow | Action::Cancel) {
            self.just_done = Some((action, row.key()));
        }
        match action {
            Action::Allow => self.start(RunAction::answer(&row, Decision::Allow)),
            Action::Cancel => self.start(row.place().run.clone().map(RunAction::Cancel)),
            Action::Deny => self.prompt = Some(Prompt::for_reason(row)),
            Action::Reply => {
                let questions = actions::request_of(self.places, &row)?.questions;
                self.prompt = Some(Prompt::for_answers(row, questions));
            }
            Action::HandOff => self.prompt = Some(Prompt::for_harness(row)),
            Action::Dismiss => {
                row.item().map(|item| operations::dismiss_occurrence(self.places, self.config, item)).transpose()?;
                self.next_refresh = Instant::now();
            }
            Action::Jump => {
                pane::jump(&row, screen)?;
                if pane::is_in_popup() {
                    return Ok(Next::Quit);
                }
            }
        }
        Ok(Next::GoOn)
    }

    fn type_in_prompt(&mut self, input: &Input, screen: &mut Screen) -> Result<()> {
        let Some(mut prompt) = self.prompt.take() else { return Ok(()) };
        match prompt.take(input) {
            Some(Submitted::Decision(decision)) => self.start(RunAction::answer(&prompt.row, decision)),
            Some(Submitted::Harness(harness)) => self.report(screen.lend(|| actions::hand_off(&prompt.row, &harness))?),
            None if *input == Input::Escape => {}
            None => self.prompt = Some(prompt),
        }
        // The user has been looking at the prompt's row, which need not be the chosen one any more.
        self.selection.prolong_pause(Instant::now());
        Ok(())
    }

    fn start(&mut self, action: Option<RunAction>) {
        let Some(action) = action else { return };
        let (places, config) = (self.places.clone(), self.config.clone());
        self.unfinished.push(std::thread::spawn(move || action.perform(&places, &config)));
        self.message = Some(Line::new().faint("waiting for the run…"));
    }

    /// Reports an action that has finished, and tells whether there was one.
    fn collect_outcome(&mut self) -> bool {
        let Some(index) = self.unfinished.iter().position(JoinHandle::is_finished) else { return false };
        let outcome = outcome_of(self.unfinished.remove(index));
        self.report(outcome);
        true
    }

    fn report(&mut self, outcome: Result<String>) {
        self.just_done.take_if(|_| outcome.is_err());
        self.message = Some(match outcome {
            Ok(done) => Line::new().toned(Tone::Good, done),
            Err(error) => Line::new().toned(Tone::Warning, error),
        });
    }
}

fn outcome_of(action: JoinHandle<Result<String>>) -> Result<String> {
    action.join().unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the action crashed")))
}

/// Checks can be slow, so a thread makes them and records the verdicts, which the board then reads.
fn keep_checking(places: Places, config: Config) {
    std::thread::spawn(move || {
        loop {
            let start = Instant::now();
            // What makes this fail makes the board's own reading fail too, which reports it.
            let _ = BoardReader::open(&places, &config).and_then(|mut reader| reader.check_packets());
            std::thread::sleep(CHECK_INTERVAL.max(start.elapsed() * CHECK_SHARE));
        }
    });
}
