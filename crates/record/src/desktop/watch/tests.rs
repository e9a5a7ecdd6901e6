//! A desktop whose apps report no changes, as macOS does, and a user who is faster than we can read.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;
use crate::capture::{KeptText, Session};
use crate::desktop::geometry::Rect;
use crate::desktop::key::Key;
use crate::desktop::platform::{Button, Widget};
use crate::model::Field;

/// One window, whose widgets stand one below the other.
#[derive(Clone, Default)]
struct FakeDesktop(Rc<RefCell<(Vec<Widget>, VecDeque<Input>)>>);

impl Desktop for FakeDesktop {
    fn windows(&mut self, _: Point) -> Result<Vec<Window>> {
        let bounds = Rect::new(0, 0, 100, 100);
        Ok(vec![Window {
            id: 1,
            pid: 1,
            app: "notes".into(),
            bounds,
            content: bounds,
            is_front: true,
            ..<_>::default()
        }])
    }

    fn top_widgets(&mut self, _: Pid) -> Result<Vec<Handle>> {
        Ok(vec!["window".to_owned()])
    }

    fn describe(&mut self, handles: &[Handle]) -> Result<Vec<Widget>> {
        let mut widgets = self.0.borrow().0.clone();
        for (widget, top) in widgets.iter_mut().zip((0..).step_by(20)) {
            widget.bounds = Rect::new(0, top, 100, 20);
        }
        let children = widgets.iter().map(|widget| widget.handle.clone()).collect();
        widgets.push(Widget { children, bounds: Rect::new(0, 0, 100, 100), ..widget(Role::Window, "window") });
        Ok(widgets.into_iter().filter(|widget| handles.contains(&widget.handle)).collect())
    }
}

impl InputListener for FakeDesktop {
    fn next(&mut self, _: Duration) -> Result<Option<Input>> {
        Ok(self.0.borrow_mut().1.pop_front())
    }
}

fn widget(role: Role, name: &str) -> Widget {
    Widget { handle: name.to_owned(), role, name: name.to_owned(), ..Widget::default() }
}

fn field(name: &str, value: &str, concealed: bool) -> Widget {
    let field = Some(Field { value: value.to_owned(), concealed, ..Field::default() });
    Widget { field, focused: true, ..widget(Role::Textbox, name) }
}

fn click(line: i64) -> [Input; 2] {
    let at = Point { x: 50, y: line * 20 + 10 };
    [Input::Press { at, button: Button::Left, time: Instant::now() }, Input::Release(at)]
}

fn keys(names: &str) -> Vec<Input> {
    names.split(' ').map(|name| Input::Key(Key::parse(name))).collect()
}

/// Each turn is what the user does at one go, and what the app shows by the time that we hear of it.
fn record(scope: Scope, first: Vec<Widget>, turns: Vec<(Vec<Input>, Vec<Widget>)>) -> Vec<String> {
    let desktop = FakeDesktop::default();
    desktop.0.borrow_mut().0 = first;
    let mut watcher = Watcher::start(desktop.clone(), desktop.clone(), scope.clone(), false).unwrap();
    for (inputs, shown) in turns {
        *desktop.0.borrow_mut() = (shown, inputs.into());
        watcher.handle_queued().and_then(|()| watcher.look()).unwrap();
    }
    let mut session = Session::new(scope, KeptText::Nothing);
    let now = wb_store::now();
    watcher.finish().into_iter().for_each(|signal| session.take(signal, now));
    let steps = session.finish().into_iter().map(|(_, step)| step).filter(|step| step.action != Action::Visit);
    steps
        .map(|step| format!("{step}. {}", crate::rules::proof::expectation(&step, usize::MAX)).trim().to_owned())
        .collect()
}

#[test]
fn a_click_is_of_what_was_there_before_it() {
    let turns = vec![(click(0).into(), vec![widget(Role::Button, "Following")])];
    let steps = record(Scope::default(), vec![widget(Role::Button, "Follow")], turns);
    assert_eq!(steps, ["Click the button “Follow”. “Following” appears"]);
}

#[test]
fn a_click_that_outran_the_reading_is_a_gap_unless_nothing_moved() {
    let buttons = |names: [&str; 2]| names.map(|name| widget(Role::Button, name)).to_vec();
    let hurried =
        |after| record(Scope::default(), buttons(["Next", "Back"]), vec![([click(0), click(1)].concat(), after)]);
    assert_eq!(hurried(buttons(["Next", "Back"])), ["Click the button “Next”.", "Click the button “Back”."]);
    assert_eq!(
        hurried(buttons(["Next", "Delete"]))[1],
        "Not captured: a click that came before the screen had been read."
    );
}

#[test]
fn typing_is_read_from_the_field_even_if_enter_follows_at_once() {
    let turns = vec![(keys("t e a s Enter"), vec![field("Item", "teas", false), widget(Role::Text, "Added teas")])];
    let steps = record(Scope::default(), vec![field("Item", "", false)], turns);
    assert_eq!(steps[0], "Type {{item}} into the field “Item”. the field holds {{item}}");
    assert!(steps[1].starts_with("Press Enter in the field “Item”. “Added {{item}}” appears"), "{steps:?}");
}

#[test]
fn keys_that_no_field_shows_are_hidden_where_they_turn_up() {
    let echo = |first, typed: Vec<Widget>| {
        let echoed = [typed.clone(), vec![widget(Role::Text, "Hello zqxj")]].concat();
        let first = vec![widget(Role::Button, "Go"), first];
        record(Scope::default(), first, vec![(keys("z q x j"), typed), (click(0).into(), echoed)])
    };
    let go = || widget(Role::Button, "Go");
    let password = echo(field("Word", "", true), vec![go(), field("Word", "●●●●", true)]);
    assert_eq!(password[1], "Click the button “Go”. “Hello …” appears");
    let lost = echo(field("Item", "", false), vec![go(), field("Item", "", false)]);
    assert_eq!(lost, ["Not captured: typing outside a text field.", &password[1]]);
}

#[test]
fn a_blocked_app_is_one_gap() {
    let scope = Scope { allow_apps: vec!["notes".into()], block_apps: vec!["Notes".into()], ..Scope::default() };
    let shown = || vec![widget(Role::Button, "Go"), field("Item", "", false)];
    let steps = record(scope, shown(), vec![(click(0).into(), shown()), (keys("a Control+s"), shown())]);
    assert_eq!(steps, ["Not captured: activity in an app or site that is not to be recorded."]);
}
