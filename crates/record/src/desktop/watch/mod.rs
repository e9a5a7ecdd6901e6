//! Recording a desktop by listening only.
//!
//! An app gets a click as soon as we do, and may have changed before we could ask what was clicked. So a [`Watcher`]
//! reads the screen whenever it has come to rest, and judges each action by what was there before it. If the user was
//! faster than that and the answer is in doubt, it reports a gap rather than guess.

mod keys;
mod pointer;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use wb_core::Result;

use super::geometry::Point;
use super::platform::{Desktop, Handle, Input, InputListener, Pid, Role, Window};
use super::view::View;
use crate::backend::{Signal, SignalSource};
use crate::model::{Action, Place};
use crate::rules::scope::Scope;

/// The screen is read once nothing has changed for this long, which outlasts the flash of a pressed button.
const QUIET_TIME: Duration = Duration::from_millis(120);
/// A screen that keeps changing is read after this long all the same.
const LONGEST_UNREAD: Duration = Duration::from_secs(1);
/// Not every app says when it changes, so an action is followed by a few looks in any case.
const FOLLOW_UPS: [Duration; 2] = [Duration::from_millis(2500), Duration::from_millis(700)];
/// What changes this long after the user last did anything is not read until they are back.
const USER_AWAY_TIME: Duration = Duration::from_secs(10);

pub struct Watcher<D, E> {
    desktop: D,
    listener: E,
    scope: Scope,
    /// The window that `start` was typed into, and `stop` will be.
    own_terminal: Option<u32>,
    screen: ScreenReading,
    /// Something has happened since the screen was read that may have moved things.
    is_outdated: bool,
    is_restacked: bool,
    unread_changes: Option<UnreadChanges>,
    follow_ups: Vec<Instant>,
    user_active_at: Instant,
    /// Where the last action was done, whose effects are still of interest.
    acted_in: Option<Window>,
    /// Fields that hide what is typed, or once did.
    concealed: HashSet<Handle>,
    mouse: pointer::Mouse,
    keyboard: keys::Keyboard,
    queued: VecDeque<Input>,
    signals: Vec<Signal>,
}

/// The times of the first and the latest change since the screen was read.
#[derive(Clone, Copy)]
struct UnreadChanges {
    first: Instant,
    last: Instant,
}

/// One reading of the screen. It has a view only of the apps that the user is dealing with and that may be recorded.
#[derive(Default)]
struct ScreenReading {
    windows: Vec<Window>,
    views: HashMap<Pid, View>,
}

impl ScreenReading {
    fn front(&self) -> Option<&Window> {
        self.windows.iter().find(|window| window.is_front)
    }

    fn window_at(&self, point: Point) -> Option<&Window> {
        self.windows.iter().find(|window| window.bounds.contains(point))
    }

    /// An app that we can't read may be one, and on macOS so may any that we don't know.
    fn may_be_terminal(&self, window: &Window) -> bool {
        let Some(view) = self.views.get(&window.pid) else { return true };
        cfg!(target_os = "macos")
            || view.items.is_empty()
            || view.find(|item| item.widget.role == Role::Terminal).is_some()
    }

    /// A menu is a window too, but the place is the one that it belongs to.
    fn place(&self, window: &Window) -> Place {
        let window = self.front().filter(|front| front.pid == window.pid).unwrap_or(window);
        self.views.get(&window.pid).unwrap_or(&View::default()).place_of(window)
    }
}

impl<D: Desktop, E: InputListener> Watcher<D, E> {
    pub fn start(desktop: D, listener: E, scope: Scope, from_terminal: bool) -> Result<Self> {
        let mut watcher = Self {
            desktop,
            listener,
            scope,
            own_terminal: None,
            screen: ScreenReading::default(),
            is_outdated: false,
            is_restacked: false,
            unread_changes: None,
            follow_ups: Vec::new(),
            user_active_at: Instant::now(),
            acted_in: None,
            concealed: HashSet::new(),
            mouse: pointer::Mouse::default(),
            keyboard: keys::Keyboard::default(),
            queued: VecDeque::new(),
            signals: Vec::new(),
        };
        let screen = watcher.read()?;
        let terminal = screen.front().filter(|window| from_terminal && screen.may_be_terminal(window));
        watcher.own_terminal = terminal.map(|window| window.id);
        watcher.accept(screen);
        Ok(watcher)
    }

    fn handle(&mut self, input: Input) -> Result<()> {
        let now = Instant::now();
        if is_user_action(&input) || matches!(input, Input::Pointer(_) | Input::KeysHidden) {
            self.user_active_at = now;
        }
        if is_user_action(&input) {
            self.follow_ups = FOLLOW_UPS.iter().map(|delay| now + *delay).collect();
        }
        match input {
            Input::Pointer(at) if !self.point_at(at) => return Ok(()),
            Input::Pointer(_) => {}
            Input::Press { at, button, time } => self.press(at, button, time)?,
            Input::Release(at) => self.release(at),
            Input::Wheel(at) => self.wheel(at)?,
            Input::Key(key) => self.key(&key)?,
            Input::KeysHidden => self.hidden_keys()?,
            Input::Restacked => {
                self.is_outdated = true;
                self.is_restacked = true;
            }
            Input::Changed { pid, .. } | Input::Edited { pid, .. } if !self.screen.views.contains_key(&pid) => {
                return Ok(());
            }
            Input::Changed { moved, .. } => self.is_outdated |= moved,
            Input::Focused(handle) => self.follow_focus(handle),
            Input::Edited { handle, at, removed, inserted, .. } => self.edit(&handle, at, removed, &inserted),
            Input::Missed => self.signals.push(Signal::gap(Place::default(), "the system held back some events")),
        }
        self.unread_changes =
            Some(UnreadChanges { first: self.unread_changes.map_or(now, |changes| changes.first), last: now });
        Ok(())
    }

    /// Handles the input that has arrived so far, without waiting for more.
    fn handle_queued(&mut self) -> Result<()> {
        self.has_user_acted()?;
        let mut left = 0..self.queued.len();
        while let Some(input) = left.next().and_then(|_| self.queued.pop_front()) {
            self.handle(input)?;
        }
        Ok(())
    }

    fn next_look(&self) -> Option<Instant> {
        let at_rest =
            self.unread_changes.map(|UnreadChanges { first, last }| (last + QUIET_TIME).min(first + LONGEST_UNREAD));
        at_rest.or(self.follow_ups.last().copied()).filter(|_| self.user_active_at.elapsed() < USER_AWAY_TIME)
    }

    fn look(&mut self) -> Result<()> {
        self.unread_changes = None;
        let screen = self.read()?;
        // If the user acted meanwhile, the reading may show the effect of an action that is not recorded yet.
        if !self.has_user_acted()? {
            self.accept(screen);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<ScreenReading> {
        let mut screen = ScreenReading { windows: self.desktop.windows(self.mouse.at)?, views: HashMap::new() };
        let wanted = [screen.front(), screen.window_at(self.mouse.at), self.acted_in.as_ref()];
        let pids: HashSet<Pid> =
            wanted.into_iter().flatten().filter(|window| self.scope.admits_app(&window.app)).map(|w| w.pid).collect();
        for pid in pids {
            // An app that has quit, hangs or is too big shows nothing, and what is done in it becomes a gap.
            let mut view = View::read(&mut self.desktop, pid).unwrap_or_default();
            for widget in view.items.iter_mut().map(|item| &mut item.widget) {
                if let Some(field) = &mut widget.field {
                    self.concealed.extend(field.concealed.then(|| widget.handle.clone()));
                    field.concealed = self.concealed.contains(&widget.handle);
                }
            }
            screen.views.insert(pid, view);
        }
        Ok(screen)
    }

    /// Queues the input that has arrived, and returns whether the queue holds an action of the user's.
    fn has_user_acted(&mut self) -> Result<bool> {
        while let Some(input) = self.listener.next(Duration::ZERO)? {
            self.queued.push_back(input);
        }
        Ok(self.queued.iter().any(is_user_action))
    }

    /// Makes a reading the current one, and reports what it shows.
    fn accept(&mut self, screen: ScreenReading) {
        let old = std::mem::replace(&mut self.screen, screen);
        let now = Instant::now();
        // Nothing announces the end of an animation, so it is read until two readings agree.
        let mut views = self.screen.views.iter();
        let is_moving = views.any(|(pid, view)| old.views.get(pid).is_some_and(|old| view.has_moved_since(old)));
        self.unread_changes = self.unread_changes.or(is_moving.then_some(UnreadChanges { first: now, last: now }));
        self.is_outdated = is_moving;
        self.is_restacked = false;
        self.follow_ups.retain(|due| *due > now);
        // These edits are in what was just read, or else will be in the next reading.
        for input in &mut self.queued {
            if let Input::Edited { pid, .. } = *input {
                *input = Input::Changed { pid, moved: false };
            }
        }
        self.notice_typing(&old);
        self.notice_mouse_effects(&old);

        // An app that has lost the focus, or quit, is still watched for a while for the effects of its last action.
        if self.follow_ups.is_empty() && self.is_in_background(self.acted_in.as_ref()) {
            self.stop_awaiting_effects();
        }
        if let Some(window) = self.acted_in.clone().or(self.screen.front().cloned()) {
            self.send_scene(&window);
        }
    }

    fn is_in_background(&self, window: Option<&Window>) -> bool {
        window.is_some_and(|window| self.screen.front().is_none_or(|front| front.pid != window.pid))
    }

    /// Ends the wait for the last action's effects.
    fn stop_awaiting_effects(&mut self) {
        self.acted_in = None;
        self.signals.push(Signal::Settled);
    }

    fn send_scene(&mut self, window: &Window) {
        let Some(view) = self.screen.views.get(&window.pid).filter(|_| !self.is_own_terminal(window)) else { return };
        let window = self.screen.front().filter(|front| front.pid == window.pid).unwrap_or(window);
        self.signals.push(Signal::Scene(view.scene(window)));
    }

    /// Makes sure that the last scene is of this window's app.
    fn switch_scene_to(&mut self, window: &Window) {
        if self.acted_in.as_ref().or(self.screen.front()).is_none_or(|shown| shown.pid != window.pid) {
            self.stop_awaiting_effects();
            self.send_scene(window);
            self.acted_in = Some(window.clone());
        }
    }

    fn is_own_terminal(&self, window: &Window) -> bool {
        self.own_terminal == Some(window.id)
    }

    /// Records an action on a widget of the window's view, or on the window.
    fn act(&mut self, window: &Window, action: Action, widget: Option<usize>) {
        if self.is_own_terminal(window) {
            return self.stop_awaiting_effects();
        }
        self.switch_scene_to(window);
        let node = widget.and_then(|index| self.screen.views.get(&window.pid)?.node(index));
        self.signals.push(Signal::Act { place: self.screen.place(window), action, node });
        self.acted_in = Some(window.clone());
        self.is_outdated = true;
        self.keyboard.mark_focus_uncertain();
    }

    fn gap(&mut self, window: &Window, what: &str) {
        let is_blank = self.screen.views.get(&window.pid).is_some_and(|view| view.items.is_empty());
        let reason = if is_blank { "activity in an app that accessibility tools can't read" } else { what };
        self.act(window, Action::Gap { reason: reason.to_owned() }, None);
    }
}

fn is_user_action(input: &Input) -> bool {
    matches!(input, Input::Press { .. } | Input::Release(_) | Input::Wheel(_) | Input::Key(_))
}

impl<D: Desktop, E: InputListener> SignalSource for Watcher<D, E> {
    fn poll(&mut self, timeout: Duration) -> Result<Vec<Signal>> {
        let end = Instant::now() + timeout;
        while self.signals.is_empty() {
            let look_at = self.next_look();
            let wait = look_at.map_or(end, |due| due.min(end)).saturating_duration_since(Instant::now());
            match self.queued.pop_front().map_or_else(|| self.listener.next(wait), |input| Ok(Some(input)))? {
                Some(input) => self.handle(input)?,
                None if look_at.is_some_and(|due| due <= Instant::now()) => self.look()?,
                None => {}
            }
            if Instant::now() >= end {
                break;
            }
        }
        Ok(std::mem::take(&mut self.signals))
    }

    fn finish(&mut self) -> Vec<Signal> {
        if let Err(error) = self.handle_queued().and_then(|()| self.look()).and_then(|()| self.end_typing()) {
            self.signals.push(Signal::gap(Place::default(), &format!("the last moments: {}", error.message)));
        }
        std::mem::take(&mut self.signals)
    }
}
