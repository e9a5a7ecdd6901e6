//! What the keyboard did. Typed text is taken from the field that it went into, because key codes can't give what an
//! input method or a paste put there. The keys themselves only say that it was the user who changed the field.

use std::time::Duration;

use wb_core::Result;

use super::{Screen, Watcher};
use crate::capture::Signal;
use crate::desktop::desk::{Desk, Ears, Handle, Input, Role, Widget, Window};
use crate::desktop::key::{Key, Stroke};
use crate::model::{Action, Node};

/// How long an app may lag behind the keys.
const CATCH_UP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Keyboard {
    focus: Option<Handle>,
    /// An action may have moved the focus, and no app has said where it is since.
    is_focus_in_doubt: bool,
    run: Option<Run>,
}

/// The typing between two actions.
#[derive(Default)]
struct Run {
    window: Window,
    /// The characters of its keys, in memory only.
    keys: String,
    /// How many characters, and how many erasures, the app has yet to show.
    owed: (usize, usize),
    /// A key has been pressed. Until then a run follows an Enter, which may turn out to be a new line.
    is_begun: bool,
    follows_enter: bool,
    /// Some of it has turned up in a field.
    has_landed: bool,
}

impl Keyboard {
    fn focus_on(&mut self, handle: Handle) {
        (self.focus, self.is_focus_in_doubt) = (Some(handle), false);
    }

    pub fn doubt_focus(&mut self) {
        self.is_focus_in_doubt = true;
    }

    pub fn edit_by_mouse(&mut self, window: Window, field: Handle) {
        self.focus_on(field);
        self.run = Some(Run { window, is_begun: true, ..Run::default() });
    }

    fn run_in(&mut self, window: Window) -> &mut Run {
        let run = self.run.get_or_insert_with(|| Run { window, ..Run::default() });
        run.is_begun = true;
        run
    }
}

impl Screen {
    fn focused(&self, window: &Window, focus: Option<&Handle>) -> Option<(usize, &Widget)> {
        let view = self.views.get(&window.pid)?;
        view.by_handle(focus?).map(|index| (index, view.widget(index)))
    }
}

impl<D: Desk, E: Ears> Watcher<D, E> {
    pub(super) fn key(&mut self, key: &Key) -> Result<()> {
        self.forget_clicks();
        let known = self.screen.front().cloned().unwrap_or_default();
        let window = if self.is_restacked {
            self.desk.windows(self.mouse.at)?.into_iter().find(|window| window.is_front).unwrap_or_default()
        } else {
            known.clone()
        };
        let focused = self.screen.focused(&window, self.keyboard.focus.as_ref()).map(|(_, widget)| widget);
        let has_menu = self.screen.views.get(&window.pid).is_some_and(|view| view.has_open_menu());
        let field = focused.and_then(|widget| widget.field.as_ref()).filter(|_| !has_menu);
        let is_typing = self.keyboard.run.as_ref().is_some_and(|run| run.is_begun);
        let is_space_a_press = !is_typing && focused.is_some_and(|widget| widget.role.is_pressed());
        let stroke = key.stroke(field.map(|field| field.multiline).or(is_typing.then_some(false)));

        if self.keyboard.run.as_ref().is_some_and(|run| run.window.pid != window.pid) {
            self.end_typing()?;
        }
        match stroke {
            Stroke::Text(Some(' ')) if is_space_a_press => self.command(&known, " "),
            Stroke::Text(character) => {
                let run = self.keyboard.run_in(window);
                run.keys.extend(character);
                run.owed.0 += 1;
            }
            Stroke::Erase => {
                let run = self.keyboard.run_in(window);
                run.keys.pop();
                run.owed.1 += 1;
            }
            Stroke::Edit => drop(self.keyboard.run_in(window)),
            Stroke::Switch => {
                self.end_typing()?;
                self.settle();
            }
            Stroke::Command(chord) => {
                self.end_typing()?;
                if window.pid == known.pid {
                    self.command(&known, &chord);
                } else {
                    self.gap(&window, "a key that came before the screen had been read");
                }
            }
        }
        Ok(())
    }

    pub(super) fn follow_focus(&mut self, handle: Handle) {
        let mut views = self.screen.views.values();
        let known = views.find_map(|view| Some(view.widget(view.field_around(view.by_handle(&handle)?))));
        self.keyboard.focus_on(known.map_or(handle, |widget| widget.handle.clone()));
    }

    fn command(&mut self, window: &Window, chord: &str) {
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
            focused.map(|(index, _)| index).filter(|_| !self.keyboard.is_focus_in_doubt)
        };
        let target = target.filter(|index| view.node(*index).is_some());
        let widget = target.map(|index| view.widget(index));
        let multiline = widget.and_then(|widget| widget.field.as_ref()).map(|field| field.multiline);
        let is_pressed = widget.is_some_and(|widget| widget.role.is_pressed());
        let takes_enter =
            widget.is_some_and(|widget| matches!(widget.role, Role::Button | Role::Link | Role::MenuItem));
        let key = Action::Key { key: chord.to_owned() };
        match chord {
            // What these do, and whether that needs a guard, depends on where they are pressed.
            " " | "Enter" | "Delete" if target.is_none() => self.gap(window, "a key on something that was not read"),
            " " => self.act(window, Action::Click, target),
            "Enter" if takes_enter => self.act(window, Action::Click, target),
            _ => self.act(window, key, target.filter(|_| !(is_pressed && view.has_open_menu()))),
        }
        if chord.ends_with("Enter") && multiline == Some(true) {
            self.keyboard.run =
                Some(Run { window: window.clone(), follows_enter: true, owed: (1, 0), ..Run::default() });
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
            let (characters, erasures) = run.owed;
            run.owed = (characters.saturating_sub(inserted.chars().count()), erasures.saturating_sub(removed.min(1)));
            self.report_typing(before);
        }
    }

    /// The focused field no longer holds `before`.
    fn report_typing(&mut self, before: String) {
        let Some(run) = &mut self.keyboard.run else { return };
        let Some(node) = focused_node(&self.screen, &run.window, self.keyboard.focus.as_ref()) else { return };
        let newline = run.follows_enter && node.value().matches('\n').count() > before.matches('\n').count();
        if node.value() == before || !(run.is_begun || newline) {
            return;
        }
        (run.is_begun, run.has_landed, run.follows_enter) = (true, true, false);
        self.keyboard.is_focus_in_doubt = false;
        let window = run.window.clone();
        self.signals.push(Signal::Typed { place: self.screen.place(&window), node, before, newline });
        self.acted_in = Some(window);
    }

    /// Finds in a new reading the typing that no app told of.
    pub(super) fn notice_typing(&mut self, old: &Screen) {
        let view = self.screen.front().and_then(|front| self.screen.views.get(&front.pid));
        self.keyboard.focus = view.and_then(|view| Some(view.widget(view.focus()?).handle.clone()));
        self.keyboard.is_focus_in_doubt = false;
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
        self.hide_keys();
    }

    /// Keys that no field shows in clear may still be echoed elsewhere on the screen.
    fn hide_keys(&mut self) {
        let Some(run) = self.keyboard.run.as_ref().filter(|run| !run.keys.is_empty() && !self.is_own(&run.window))
        else {
            return;
        };
        let field = focused_node(&self.screen, &run.window, self.keyboard.focus.as_ref()).and_then(|node| node.field);
        if field.as_ref().is_none_or(|field| !field.value.contains(&run.keys)) {
            let secret = field.is_some_and(|field| field.concealed);
            self.signals.push(Signal::Hidden { text: run.keys.clone(), secret });
        }
        if !run.has_landed {
            self.settle();
        }
    }

    /// Finishes the run before the action that ends it is recorded.
    pub(super) fn end_typing(&mut self) -> Result<()> {
        let is_read = |run: &Run| self.screen.views.get(&run.window.pid).is_some_and(|view| !view.items.is_empty());
        if self.keyboard.run.as_ref().is_some_and(is_read) {
            self.catch_up()?;
            self.read_field();
        }
        self.hide_keys();
        match self.keyboard.run.take() {
            Some(run) if run.has_landed => self.show(&run.window),
            Some(run) if run.is_begun && run.owed.0 > 0 => self.gap(&run.window, "typing outside a text field"),
            _ => {}
        }
        Ok(())
    }

    /// Takes the app's news of the keys so far ahead of their turn, and none of what came of later ones.
    fn catch_up(&mut self) -> Result<()> {
        let is_news = |input: &Input| matches!(input, Input::Focused(_) | Input::Edited { .. });
        let deadline = std::time::Instant::now() + CATCH_UP;
        while let Some(run) = self.keyboard.run.as_ref().filter(|run| run.owed != (0, 0)) {
            let Some(position) = self.heard.iter().position(is_news) else {
                match self.ears.next(deadline.saturating_duration_since(std::time::Instant::now()))? {
                    Some(input) => self.heard.push_back(input),
                    None => break,
                }
                continue;
            };
            let is_later = match &self.heard[position] {
                Input::Edited { handle, .. } if self.keyboard.focus.as_ref() != Some(handle) => false,
                Input::Edited { removed, .. } => run.has_landed && *removed > 0 && run.owed.1 == 0,
                _ => run.has_landed,
            };
            match if is_later { None } else { self.heard.remove(position) } {
                Some(news) => self.take(news)?,
                None => break,
            }
        }
        Ok(())
    }

    /// Where no news came, as on macOS, asks the field itself.
    fn read_field(&mut self) {
        let Some(run) = self.keyboard.run.as_ref().filter(|run| run.owed != (0, 0) && self.stirred.is_some()) else {
            return;
        };
        let Some((index, known)) = self.screen.focused(&run.window, self.keyboard.focus.as_ref()) else { return };
        let live = self.desk.describe(std::slice::from_ref(&known.handle)).unwrap_or_default().pop();
        // An empty field was more likely cleared by the action that ended the typing.
        let value = live.and_then(|widget| widget.field).map(|field| field.value).filter(|value| !value.is_empty());
        let field = self.screen.views.get_mut(&run.window.pid).and_then(|view| view.items[index].widget.field.as_mut());
        if let Some((field, value)) = field.zip(value) {
            let before = std::mem::replace(&mut field.value, value);
            self.report_typing(before);
        }
    }
}

fn focused_node(screen: &Screen, window: &Window, focus: Option<&Handle>) -> Option<Node> {
    let (index, _) = screen.focused(window, focus)?;
    screen.views[&window.pid].node(index).filter(|node| node.field.is_some())
}
