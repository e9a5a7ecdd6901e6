//! Whole recordings of a made-up Mac, which fails in the ways that the real one is reported to.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::api::{Api, Element, ListedWindow};
use super::desktop::MacDesktop;
use crate::backend::SignalSource;
use crate::capture::{KeptText, Session};
use crate::desktop::geometry::{Point, Rect};
use crate::desktop::key::Key;
use crate::desktop::platform::{Button, Input, InputListener, Pid};
use crate::desktop::watch::Watcher;
use crate::model::{Action, Step};
use crate::rules::scope::Scope;

const PID: Pid = 7;
const WINDOW: Rect = Rect { left: 0, top: 0, right: 100, bottom: 100 };
const LEFT_OUT: &str = "activity in an app or site that is not to be recorded";

/// One app with one window, which its one widget fills.
#[derive(Default)]
struct State {
    /// The attributes of `system`, `app`, `window` and `widget`. An element in them goes by that name.
    elements: Value,
    program: Option<PathBuf>,
    bundle_ids: HashMap<PathBuf, String>,
    owner: String,
    /// What the widget becomes once the app is asked to show its widgets.
    hidden_widget: Option<Value>,
    inputs: VecDeque<Input>,
}

#[derive(Clone, Default)]
struct FakeMac(Rc<RefCell<State>>);

#[derive(Clone)]
struct FakeElement {
    mac: FakeMac,
    name: String,
}

impl FakeMac {
    fn running(bundle_id: &str, widget: Value) -> Self {
        let elements = json!({
            "system": {"AXFocusedApplication": "app", "under": "widget"},
            "app": {"AXTitle": "Notizen", "AXFrontmost": true, "AXFocusedWindow": "window", "AXChildren": ["window"]},
            "window": {"AXRole": "AXWindow", "AXTitle": "Diary", "AXMain": true, "AXChildren": ["widget"]},
            "widget": widget,
        });
        Self(Rc::new(RefCell::new(State {
            elements,
            program: Some("/Applications/Jotter.app/Contents/MacOS/main".into()),
            bundle_ids: [("/Applications/Jotter.app".into(), bundle_id.to_owned())].into(),
            owner: "Notizen".to_owned(),
            ..State::default()
        })))
    }

    fn with_button() -> Self {
        Self::running("test.maker.Pad", json!({"AXRole": "AXButton", "AXTitle": "Go"}))
    }

    fn named(&self, name: &str) -> FakeElement {
        FakeElement { mac: self.clone(), name: name.to_owned() }
    }

    fn set(&self, element: &str, attribute: &str, value: impl Into<Value>) {
        self.0.borrow_mut().elements[element][attribute] = value.into();
    }

    /// `typed` is what the widget holds once the user has begun.
    fn record(&self, scope: &Scope, inputs: Vec<Input>, typed: Option<&str>) -> Vec<Step> {
        let desktop = MacDesktop::new(self.clone(), scope.clone());
        let mut watcher = Watcher::start(desktop, self.clone(), scope.clone(), false).unwrap();
        self.0.borrow_mut().inputs = inputs.into();
        typed.inspect(|text| self.set("widget", "AXValue", *text));
        let mut session = Session::new(scope.clone(), KeptText::Values);
        watcher.finish().into_iter().for_each(|signal| session.take(signal, wb_store::now()));
        session.finish().into_iter().map(|(_, step)| step).filter(|step| step.action != Action::Visit).collect()
    }

    /// What one click is recorded as, and in which app.
    fn click(&self, scope: &Scope) -> (Action, String) {
        let at = WINDOW.centre();
        let inputs = vec![Input::Press { at, button: Button::Left, time: Instant::now() }, Input::Release(at)];
        let [step] = self.record(scope, inputs, None).try_into().unwrap();
        (step.action, step.location.app)
    }
}

impl Api for FakeMac {
    type Element = FakeElement;

    fn system(&self) -> FakeElement {
        self.named("system")
    }

    fn application(&self, _: Pid) -> FakeElement {
        self.named("app")
    }

    fn element_at(&self, _: Point) -> Option<FakeElement> {
        self.system().element("under")
    }

    fn listed_windows(&self) -> Vec<ListedWindow> {
        let overlay = ListedWindow { number: 1, pid: 1, owner: "Dock".to_owned(), layer: 20, bounds: WINDOW };
        vec![
            overlay,
            ListedWindow { number: 2, pid: PID, owner: self.0.borrow().owner.clone(), layer: 0, bounds: WINDOW },
        ]
    }

    fn program(&self, _: Pid) -> Option<PathBuf> {
        self.0.borrow().program.clone()
    }

    fn bundle_id(&self, folder: &Path) -> Option<String> {
        self.0.borrow().bundle_ids.get(folder).cloned()
    }
}

impl InputListener for FakeMac {
    fn next(&mut self, _: Duration) -> wb_core::Result<Option<Input>> {
        Ok(self.0.borrow_mut().inputs.pop_front())
    }
}

impl PartialEq for FakeElement {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for FakeElement {}

impl Hash for FakeElement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl FakeElement {
    fn get(&self, attribute: &str) -> Value {
        match (self.name.as_str(), attribute) {
            ("widget", "AXWindow") => "window".into(),
            _ => self.mac.0.borrow().elements[&self.name][attribute].clone(),
        }
    }
}

impl Element for FakeElement {
    fn pid(&self) -> Option<Pid> {
        Some(PID)
    }

    fn bounds(&self) -> Rect {
        WINDOW
    }

    fn string(&self, attribute: &str) -> String {
        self.get(attribute).as_str().unwrap_or_default().to_owned()
    }

    fn strings(&self, attribute: &str) -> Vec<String> {
        serde_json::from_value(self.get(attribute)).unwrap_or_default()
    }

    fn number(&self, attribute: &str) -> Option<i64> {
        self.get(attribute).as_i64()
    }

    fn flag(&self, attribute: &str) -> Option<bool> {
        self.get(attribute).as_bool()
    }

    fn element(&self, attribute: &str) -> Option<Self> {
        self.get(attribute).as_str().map(|name| self.mac.named(name))
    }

    fn elements(&self, attribute: &str) -> Vec<Self> {
        self.strings(attribute).iter().map(|name| self.mac.named(name)).collect()
    }

    fn set_flag(&self, attribute: &str, value: bool) {
        self.mac.set(&self.name, attribute, value);
        let state = &mut *self.mac.0.borrow_mut();
        if let Some(widget) = state.hidden_widget.take_if(|_| attribute == "AXManualAccessibility" && value) {
            state.elements["widget"] = widget;
        }
    }
}

fn blocking(app: &str) -> Scope {
    Scope { block_apps: vec![app.to_owned()], ..Scope::default() }
}

fn allowing(app: &str) -> Scope {
    Scope { allow_apps: vec![app.to_owned()], ..Scope::default() }
}

fn gap(reason: &str) -> Action {
    Action::Gap { reason: reason.to_owned() }
}

fn keys(names: &str) -> Vec<Input> {
    names.split(' ').map(|name| Input::Key(Key::parse(name))).collect()
}

fn actions(steps: Vec<Step>) -> Vec<Action> {
    steps.into_iter().map(|step| step.action).collect()
}

#[test]
fn an_app_is_blocked_or_allowed_by_any_of_its_names() {
    let mac = FakeMac::with_button();
    for name in ["notizen", "Jotter", "test.maker.pad"] {
        assert_eq!(mac.click(&blocking(name)), (gap(LEFT_OUT), String::new()), "{name}");
        assert_eq!(mac.click(&allowing(name)).0, Action::Click, "{name}");
        let both = Scope { allow_apps: vec!["Notizen".to_owned()], ..blocking(name) };
        assert_eq!(mac.click(&both).0, gap(LEFT_OUT), "{name}");
    }
    assert_eq!(mac.click(&blocking("test.maker.Other")), (Action::Click, "Notizen".to_owned()));
    assert_eq!(mac.click(&allowing("test.maker.Other")).0, gap(LEFT_OUT));
}

#[test]
fn a_helper_is_blocked_with_the_app_that_holds_it() {
    let mac = FakeMac::with_button();
    let helper = PathBuf::from("/Applications/Jotter.app/Contents/Helpers/Mini.app");
    mac.0.borrow_mut().program = Some(helper.join("Contents/MacOS/mini"));
    mac.0.borrow_mut().bundle_ids.insert(helper, "test.maker.Mini".to_owned());
    assert_eq!(mac.click(&blocking("test.maker.Pad")).0, gap(LEFT_OUT));
}

#[test]
fn an_app_with_a_name_that_cannot_be_read_counts_as_blocked() {
    let slow = FakeMac::with_button();
    slow.set("app", "AXTitle", Value::Null);
    assert_eq!(slow.click(&blocking("Notizen")).0, gap(LEFT_OUT));
    assert_eq!(slow.click(&blocking("Other")), (Action::Click, "Notizen".to_owned()));
    slow.0.borrow_mut().owner.clear();
    assert_eq!(slow.click(&blocking("Other")).0, gap(LEFT_OUT));
    assert_eq!(slow.click(&Scope::default()), (Action::Click, "Jotter".to_owned()));

    let unreadable = FakeMac::with_button();
    unreadable.0.borrow_mut().bundle_ids.clear();
    assert_eq!(unreadable.click(&blocking("Other")).0, gap(LEFT_OUT));
    unreadable.0.borrow_mut().program = None;
    assert_eq!(unreadable.click(&blocking("Other")).0, gap(LEFT_OUT));
}

#[test]
fn the_front_app_is_found_without_the_system_or_else_keys_are_gaps() {
    let mac = FakeMac::with_button();
    mac.set("system", "AXFocusedApplication", Value::Null);
    let steps = mac.record(&Scope::default(), keys("Meta+n"), None);
    assert_eq!(steps[0].location.app, "Notizen");
    assert_eq!(actions(steps), [Action::Key { key: "Meta+n".to_owned() }]);

    mac.set("app", "AXFrontmost", Value::Null);
    let steps = mac.record(&Scope::default(), keys("Meta+n"), None);
    assert_eq!(actions(steps), [gap("a key in an app that had not been read")]);
}

#[test]
fn a_click_in_an_app_that_does_not_answer_is_a_gap_of_that_app() {
    let mac = FakeMac::with_button();
    mac.0.borrow_mut().elements = json!({});
    let unread = gap("activity in an app that accessibility tools can't read");
    assert_eq!(mac.click(&Scope::default()), (unread, "Notizen".to_owned()));
    assert_eq!(mac.click(&blocking("test.maker.Pad")).0, gap(LEFT_OUT));
}

#[test]
fn an_electron_app_is_asked_to_show_its_widgets_and_is_left_as_it_was() {
    let mac = FakeMac::running("test.maker.Chat", json!({"AXRole": "AXGroup"}));
    let is_asked = || mac.named("app").flag("AXManualAccessibility");
    mac.click(&blocking("test.maker.Chat"));
    assert_eq!(is_asked(), None);

    assert_eq!(mac.click(&Scope::default()).0, gap("a click that only its position could repeat"));
    mac.0.borrow_mut().hidden_widget = Some(json!({"AXRole": "AXButton", "AXTitle": "Go"}));
    assert_eq!(mac.click(&Scope::default()).0, Action::Click);
    assert_eq!(is_asked(), Some(false));

    mac.set("app", "AXManualAccessibility", true);
    mac.click(&Scope::default());
    assert_eq!(is_asked(), Some(true));
}

#[test]
fn a_password_under_secure_input_is_a_step_and_the_hidden_keys_are_a_gap() {
    let field =
        json!({"AXRole": "AXTextField", "AXSubrole": "AXSecureTextField", "AXTitle": "Word", "AXFocused": true});
    let mac = FakeMac::running("test.maker.Pad", field);
    let hidden = gap("keys that the system hid, as it does for a password");
    let steps = actions(mac.record(&Scope::default(), vec![Input::KeysHidden; 3], Some("••••")));
    assert!(
        matches!(&steps[..], [Action::Type { field, kept: None, .. }, last] if field.is_secret() && *last == hidden)
    );

    // Nothing shows that a key was pressed, but Enter may have been.
    assert_eq!(actions(mac.record(&Scope::default(), vec![Input::KeysHidden], None)), [hidden]);
}

#[test]
fn a_terminal_is_known_by_its_app_its_class_or_its_description() {
    let area = |attribute: &str, value: Value| json!({"AXRole": "AXTextArea", "AXFocused": true, attribute: value});
    let run = |bundle_id, widget| {
        actions(FakeMac::running(bundle_id, widget).record(&Scope::default(), keys("l s Control+c"), Some("ls")))
    };
    let terminals = [
        ("com.apple.Terminal", area("AXTitle", "".into())),
        ("org.alacritty", json!({"AXRole": "AXGroup"})),
        ("test.maker.Editor", area("AXDOMClassList", json!(["xterm-helper-textarea"]))),
        ("test.maker.Editor", area("AXDescription", "Terminal 1, zsh".into())),
    ];
    for (bundle_id, widget) in terminals {
        let steps = run(bundle_id, widget.clone());
        let is_gap = |action: &Action| *action == gap("typing outside a text field");
        assert!(!steps.is_empty() && steps.iter().all(is_gap), "{bundle_id} {widget}: {steps:?}");
    }
    let editor = run("test.maker.Editor", area("AXDescription", "Seashells".into()));
    assert!(matches!(editor[..], [Action::Type { .. }, Action::Key { .. }]), "{editor:?}");
}
