//! What the keyboard did. Typed text is taken from the field that it went into, because key codes can't give what an
//! input method or a paste put there. The keys themselves only say that it was the user who changed the field.

use std::time::Duration;

use wb_core::Result;

use super::{ScreenReading, Watcher};
use crate::backend::Signal;
use crate::desktop::key::{Key, KeyMeaning};
use crate::desktop::platform::{Desktop, Handle, Input, InputListener, Role, Widget, Window};
use crate::model::{Action, Node};

/// How long an app may lag behind the keys.
const REPORT_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Keyboard {
    focus: Option<Handle>,
    /// An action may have moved the focus, and no app has said where it is since.
    is_focus_uncertain: bool,
    run: Option<TypingRun>,
}

/// The typing between two actions.
#[derive(Default)]
struct TypingRun {
    window: Window,
    /// The characters of its keys, in memory only.
    keys: String,
    /// Key presses whose result the app has not reported yet.
    unreported_characters: usize,
    unreported_erasures: usize,
    /// A key has been pressed in it. A run also starts after an Enter, in case that turns out to be a new line.
    is_begun: bool,
    follows_enter: bool,
    /// Some of it has turned up in a field.
    has_reached_field: bool,
    /// The system hid the keys for some of its time, so any key may have been pressed, Enter too.
    has_hidden_keys: bool,
}

impl TypingRun {
    fn is_fully_reported(&self) -> bool {
        self.unreported_characters == 0 && self.unreported_erasures == 0
    }
}

impl Keyboard {
    fn is_typing(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_begun)
    }

    fn focus_on(&mut self, handle: Handle) {
        self.focus = Some(handle);
        self.is_focus_uncertain = false;
    }

    pub fn mark_focus_uncertain(&mut self) {
        self.is_focus_uncertain = true;
    }

    pub fn edit_by_mouse(&mut self, window: Window, field: Handle) {
        self.focus_on(field);
        self.run = Some(TypingRun { window, is_begun: true, ..TypingRun::default() });
    }

    fn run_in(&mut self, window: Window) -> &mut TypingRun {
        let run = self.run.get_or_insert_with(|| TypingRun { window, ..TypingRun::default() });
        run.is_begun = true;
        run
    }
}

impl ScreenReading {
    fn focused(&self, window: &Window, focus: Option<&Handle>) -> Option<(usize, &Widget)> {
        let view = self.views.get(&window.pid)?;
        view.by_handle(focus?).map(|index| (index, view.widget(index)))
    }
}

impl<D: Desktop, E: InputListener> Watcher<D, E> {
    pub(super) fn key(&mut self, key: &Key) -> Result<()> {
        self.forget_clicks();
        let known = self.screen.front().cloned().unwrap_or_default();
        let window = if self.is_restacked { self.live_front()? } else { known.clone() };
        let meaning = self.meaning_in(&window, key);
        let is_space_a_press =
            !self.keyboard.is_typing() && self.focused_widget(&window).is_some_and(|widget| widget.role.is_pressable());

        self.end_typing_outside(&window)?;
        match meaning {
            KeyMeaning::Text(Some(' ')) if is_space_a_press => self.record_command_key(&known, " "),
            KeyMeaning::Text(character) => {
                let run = self.keyboard.run_in(window);
                run.keys.extend(character);
                run.unreported_characters += 1;
            }
            KeyMeaning::Erase => {
                let run = self.keyboard.run_in(window);
                run.keys.pop();
                run.unreported_erasures += 1;
            }
            KeyMeaning::Edit => drop(self.keyboard.run_in(window)),
            KeyMeaning::Switch => {
                self.end_typing()?;
                self.stop_awaiting_effects();
                // Not every system says so.
                self.is_restacked = true;
            }
            KeyMeaning::Command(chord) => {
                self.end_typing()?;
                if window.pid == known.pid {
                    self.record_command_key(&known, &chord);
                } else {
                    self.gap(&window, "a key that came before the screen had been read");
                }
            }
        }
        Ok(())
    }

    /// While the keys are hidden, whatever changes the focused field counts as typed, so that it is not stored.
    pub(super) fn hidden_keys(&mut self) -> Result<()> {
        let window = self.live_front()?;
        self.end_typing_outside(&window)?;
        let run = self.keyboard.run_in(window);
        run.has_hidden_keys = true;
        run.unreported_characters += 1;
        Ok(())
    }

    fn live_front(&mut self) -> Result<Window> {
        Ok(self.desktop.windows(self.mouse.at)?.into_iter().find(|window| window.is_front).unwrap_or_default())
    }

    fn end_typing_outside(&mut self, window: &Window) -> Result<()> {
        if self.keyboard.run.as_ref().is_some_and(|run| run.window.pid != window.pid) {
            self.end_typing()?;
        }
        Ok(())
    }

    fn focused_widget(&self, window: &Window) -> Option<&Widget> {
        self.screen.focused(window, self.keyboard.focus.as_ref()).map(|(_, widget)| widget)
    }

    /// An open menu takes the keys from a field. Typing that is under way counts as a field, even if we can't see one.
    fn meaning_in(&self, window: &Window, key: &Key) -> KeyMeaning {
        let has_menu = self.screen.views.get(&window.pid).is_some_and(|view| view.has_open_menu());
        let field = self.focused_widget(window).and_then(|widget| widget.field.as_ref()).filter(|_| !has_menu);
        key.meaning(field.map(|field| field.multiline).or(self.keyboard.is_typing().then_some(false)))
    }

    pub(super) fn follow_focus(&mut self, handle: Handle) {
        let mut views = self.screen.views.values();
        let known = views.find_map(|view| Some(view.widget(view.field_around(view.by_handle(&handle)?))));
        self.keyboard.focus_on(known.map_or(handle, |widget| widget.handle.clone()));
    }

    fn record_command_key(&mut self, window: &Window, chord: &str) {
        let Some(view) = self.screen.views.get(&window.pid).filter(|view| !view.items.is_empty()) else {
            return self.gap(window, "a key in an app that had not been read");
        };
        let focused = self.screen.focused(window, self.keyboard.focus.as_ref());
        if focused.is_some_and(|(_, widget)| widget.role == Role::Terminal) {
            return self.gap(window, "typing outside a text field");
        }
        let target = if view.has_open_menu() {
            view.items.iter().rposition(|item| item.in_menu && item.widget.selected).filter(|_| !self.is_outdated)
        } else {
            focused.map(|(index, _)| index).filter(|_| !self.keyboard.is_focus_uncertain)
        };
        let target = target.filter(|index| view.node(*index).is_some());
        let widget = target.map(|index| view.widget(index));
        let multiline = widget.and_then(|widget| widget.field.as_ref()).map(|field| field.multiline);
        let is_pressable = widget.is_some_and(|widget| widget.role.is_pressable());
        let takes_enter =
            widget.is_some_and(|widget| matches!(widget.role, Role::Button | Role::Link | Role::MenuItem));
        let key = Action::Key { key: chord.to_owned() };
        match chord {
            // What these do, and whether that needs a guard, depends on where they are pressed.
            " " | "Enter" | "Delete" if target.is_none() => self.gap(window, "a key on something that was not read"),
            " " => self.act(window, Action::Click, target),
            "Enter" if takes_enter => self.act(window, Action::Click, target),
            _ => self.act(window, key, target.filter(|_| !(is_pressable && view.has_open_menu()))),
        }
        if chord.ends_with("Enter") && multiline == Some(true) {
            self.keyboard.run = Some(TypingRun {
                window: window.clone(),
                follows_enter: true,
                unreported_characters: 1,
                ..TypingRun::default()
            });
        }
    }

    /// Follows a field edit by edit, so that its text is known even if Enter clears it a moment later.
    pub(super) fn edit(&mut self, handle: &Handle, at: usize, removed: usize, inserted: &str) {
        let mut widgets = self.screen.views.values_mut().flat_map(|view| &mut view.items).map(|item| &mut item.widget);
        let Some(field) = widgets.find(|widget| widget.handle == *handle).and_then(|widget| widget.field.as_mut())
        else {
            return;
        };
        let before = std::mem::take(&mut field.value);
        let kept = || before.chars();
        field.value = kept().take(at).chain(inserted.chars()).chain(kept().skip(at.saturating_add(removed))).collect();
        if let Some(run) = self.keyboard.run.as_mut().filter(|_| self.keyboard.focus.as_ref() == Some(handle)) {
            run.unreported_characters = run.unreported_characters.saturating_sub(inserted.chars().count());
            run.unreported_erasures = run.unreported_erasures.saturating_sub(removed.min(1));
            self.report_typing(before);
        }
    }

    /// Sends a `Typed` signal if the user's keys have changed the focused field from `before`.
    fn report_typing(&mut self, before: String) {
        let Some(run) = &mut self.keyboard.run else { return };
        let Some(node) = focused_node(&self.screen, &run.window, self.keyboard.focus.as_ref()) else { return };
        let newline = run.follows_enter && node.value().matches('\n').count() > before.matches('\n').count();
        if node.value() == before || !(run.is_begun || newline) {
            return;
        }
        run.is_begun = true;
        run.has_reached_field = true;
        run.follows_enter = false;
        self.keyboard.is_focus_uncertain = false;
        let window = run.window.clone();
        self.signals.push(Signal::Typed { place: self.screen.place(&window), node, before, newline });
        self.acted_in = Some(window);
    }

    /// Compares a new reading with the old, to find typing that no app reported.
    pub(super) fn notice_typing(&mut self, old: &ScreenReading) {
        let view = self.screen.front().and_then(|front| self.screen.views.get(&front.pid));
        self.keyboard.focus = view.and_then(|view| Some(view.widget(view.focus()?).handle.clone()));
        self.keyboard.is_focus_uncertain = false;
        let Some(run) = &self.keyboard.run else { return };
        let value_in = |screen| focused_node(screen, &run.window, self.keyboard.focus.as_ref());
        let before = value_in(old).map(|node| node.value().to_owned()).or_else(|| {
            // The field is new to us, and was typed into at once.
            let value = value_in(&self.screen)?.value().to_owned();
            (!run.keys.is_empty()).then(|| value.strip_suffix(&run.keys).unwrap_or_default().to_owned())
        });
        if let Some(before) = before {
            self.report_typing(before);
        }
        self.report_unseen_keys();
    }

    /// Tells the redactor of keys that no field shows in clear, because they may be echoed elsewhere on the screen.
    fn report_unseen_keys(&mut self) {
        let Some(run) =
            self.keyboard.run.as_ref().filter(|run| !run.keys.is_empty() && !self.is_own_terminal(&run.window))
        else {
            return;
        };
        let field = focused_node(&self.screen, &run.window, self.keyboard.focus.as_ref()).and_then(|node| node.field);
        if field.as_ref().is_none_or(|field| !field.value.contains(&run.keys)) {
            let secret = field.is_some_and(|field| field.concealed);
            self.signals.push(Signal::TypedUnseen { text: run.keys.clone(), secret });
        }
        if !run.has_reached_field {
            self.stop_awaiting_effects();
        }
    }

    /// Finishes the run before the action that ends it is recorded.
    pub(super) fn end_typing(&mut self) -> Result<()> {
        let is_read =
            |run: &TypingRun| self.screen.views.get(&run.window.pid).is_some_and(|view| !view.items.is_empty());
        if self.keyboard.run.as_ref().is_some_and(is_read) {
            self.await_app_reports()?;
            self.read_field();
        }
        self.report_unseen_keys();
        match self.keyboard.run.take() {
            Some(run) if run.has_hidden_keys => {
                self.gap(&run.window, "keys that the system hid, as it does for a password");
            }
            Some(run) if run.has_reached_field => self.send_scene(&run.window),
            Some(run) if run.is_begun && run.unreported_characters > 0 => {
                self.gap(&run.window, "typing outside a text field")
            }
            _ => {}
        }
        Ok(())
    }

    /// Handles the app's reports about the keys so far, out of queue order. It stops at the first report that must be
    /// about a later action.
    fn await_app_reports(&mut self) -> Result<()> {
        let is_report = |input: &Input| matches!(input, Input::Focused(_) | Input::Edited { .. });
        let deadline = std::time::Instant::now() + REPORT_TIMEOUT;
        while let Some(run) = self.keyboard.run.as_ref().filter(|run| !run.is_fully_reported()) {
            let Some(position) = self.queued.iter().position(is_report) else {
                match self.listener.next(deadline.saturating_duration_since(std::time::Instant::now()))? {
                    Some(input) => self.queued.push_back(input),
                    None => break,
                }
                continue;
            };
            let is_later = match &self.queued[position] {
                Input::Edited { handle, .. } if self.keyboard.focus.as_ref() != Some(handle) => false,
                Input::Edited { removed, .. } => run.has_reached_field && *removed > 0 && run.unreported_erasures == 0,
                _ => run.has_reached_field,
            };
            match if is_later { None } else { self.queued.remove(position) } {
                Some(report) => self.handle(report)?,
                None => break,
            }
        }
        Ok(())
    }

    /// Reads the field itself if the app has not reported its edits, as on macOS.
    fn read_field(&mut self) {
        let Some(run) =
            self.keyboard.run.as_ref().filter(|run| !run.is_fully_reported() && self.unread_changes.is_some())
        else {
            return;
        };
        let Some((index, known)) = self.screen.focused(&run.window, self.keyboard.focus.as_ref()) else { return };
        let live = self.desktop.describe(std::slice::from_ref(&known.handle)).unwrap_or_default().pop();
        // An empty field was more likely cleared by the action that ended the typing.
        let value = live.and_then(|widget| widget.field).map(|field| field.value).filter(|value| !value.is_empty());
        let field = self.screen.views.get_mut(&run.window.pid).and_then(|view| view.items[index].widget.field.as_mut());
        if let Some((field, value)) = field.zip(value) {
            let before = std::mem::replace(&mut field.value, value);
            self.report_typing(before);
        }
    }
}

fn focused_node(screen: &ScreenReading, window: &Window, focus: Option<&Handle>) -> Option<Node> {
    let (index, _) = screen.focused(window, focus)?;
    screen.views[&window.pid].node(index).filter(|node| node.field.is_some())
}
