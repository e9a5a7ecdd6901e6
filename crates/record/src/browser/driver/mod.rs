//! Looks and acts in the browser, with real input events.

mod gestures;

use std::time::Duration;

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::connection::{Browser, Interception, Purpose};
use super::keys;
use super::logins::Start;
use super::tabs::DIALOG;
use crate::backend::{Driver, DriverAction};
use crate::library::Library;
use crate::model::{Field, Location, Node, Scene, Side, Wanted};
use crate::rules::field;
use crate::rules::login::Account;
use crate::rules::redact::Redactor;
use crate::settings::Settings;

/// An editor learns of a new selection a moment after it is made.
const AFTER_SELECTING: Duration = Duration::from_millis(100);

pub struct Replayer {
    browser: Browser,
    tab: usize,
    /// Where the pointer was aimed, in the tab's viewport.
    pointer: (f64, f64),
    /// The frames that were told to let some input through. All others block it.
    expecting: Vec<String>,
    /// The text that was "typed" into an open `prompt()`. It is passed when the dialog is answered.
    prompt: Option<String>,
    redactor: Redactor,
}

impl Replayer {
    pub fn start(library: Library, settings: &Settings, headless: bool, start: Start) -> Result<Self> {
        let browser = super::startup::start(library, settings, Purpose::Replay { headless }, start)?;
        Ok(Self {
            browser,
            tab: 0,
            pointer: (0.0, 0.0),
            expecting: Vec::new(),
            prompt: None,
            redactor: Redactor::default(),
        })
    }

    fn is_blocked(&self) -> bool {
        self.browser.tabs.list[self.tab].is_blocked()
    }

    /// Calls a function of the page script with a node's handle and one more argument.
    fn call_on_node(&mut self, node: &Node, function: &str, argument: Value) -> Result<Value> {
        self.browser.script(
            frame_of(node),
            function,
            &[json!({ "value": own_handle(node) }), json!({ "value": argument })],
        )
    }

    /// Sends nothing more once a dialog has opened or the tab has closed, as an earlier event may have caused.
    fn input(&mut self, method: &str, params: Value) -> Result<()> {
        if self.is_blocked() {
            return Ok(());
        }
        let outcome = self.browser.call_tab(self.tab, method, params);
        if outcome.is_err() {
            self.browser.process_events(Duration::from_millis(200))?;
        }
        if self.is_blocked() { Ok(()) } else { outcome.map(drop) }
    }

    fn mouse(&mut self, kind: &str, button: &str, count: u8) -> Result<()> {
        let (x, y) = self.pointer;
        let held = u8::from(button == "left" && kind != "mouseReleased");
        let params = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": held, "clickCount": count });
        self.input("Input.dispatchMouseEvent", params)
    }

    /// Lets the next input through to this node alone, or with no node a key to any. It fails with nothing done.
    fn expect(&mut self, node: Option<&Node>) -> Result<()> {
        let frames = self.browser.tabs.live_frames(self.tab);
        for frame in self.expecting.extract_if(.., |frame| frames.contains(frame)).collect::<Vec<_>>() {
            // A document that can't answer has gone, and the next expects nothing.
            let _ = self.browser.script(&frame, "expectNothing", &[]);
        }
        match node {
            Some(node) => {
                self.expecting.push(frame_of(node).to_owned());
                self.call_on_node(node, "expect", Value::Null).map_err(|error| error.with_exit(Exit::No))?;
            }
            None => {
                for frame in frames {
                    let _ = self.browser.script(&frame, "expectAnyKey", &[]);
                    self.expecting.push(frame);
                }
            }
        }
        if self.is_blocked() {
            Err(Error::refused(ErrorCode::Blocked, "a dialog came in between, or the tab closed"))
        } else {
            Ok(())
        }
    }

    /// Fails if the page blocked the input. A page that can't answer has navigated, so the input must have arrived.
    fn require_delivered(&mut self, node: &Node, otherwise: &str) -> Result<()> {
        let has_missed = self.call_on_node(node, "missed", Value::Null).is_ok_and(|missed| missed == true);
        if has_missed { Err(Error::refused(ErrorCode::Moved, otherwise)) } else { Ok(()) }
    }

    fn click(&mut self, node: &Node, button: &str, count: u8) -> Result<()> {
        self.expect(Some(node))?;
        for (kind, count) in (1..=count).flat_map(|count| [("mousePressed", count), ("mouseReleased", count)]) {
            self.mouse(kind, button, count)?;
        }
        self.require_delivered(node, "it moved away from the pointer, so it was not clicked")
    }

    /// Gives it the focus, with `all` of its text selected, the caret at the `end`, or as it is to `keep`.
    fn focus(&mut self, node: &Node, selection: &str) -> Result<()> {
        match self.call_on_node(node, "focus", selection.into()).map_err(|error| error.with_exit(Exit::No))? {
            Value::Bool(true) => Ok(()),
            Value::String(_) if selection == "keep" => Ok(()),
            Value::String(_) => self.send_key(if selection == "all" { keys::SELECT_ALL } else { keys::GO_TO_END }),
            _ => Err(Error::refused(ErrorCode::NoFocus, "it does not take the focus")),
        }
    }

    fn send_key(&mut self, chord: &str) -> Result<()> {
        keys::events(chord).into_iter().try_for_each(|event| self.input("Input.dispatchKeyEvent", event))
    }

    fn fill(&mut self, node: &Node, text: &str, append: bool) -> Result<()> {
        self.redactor.learn(Some(&node.handle), text, field::kind(node, text));
        if node.handle == DIALOG {
            self.prompt = Some(text.to_owned());
            return Ok(());
        }
        if self.call_on_node(node, "set", text.into())? == true {
            return Ok(());
        }
        self.expect(Some(node))?;
        if node.role == "slider" {
            return self.slide(node, text);
        }
        self.focus(node, if append { "end" } else { "all" })?;
        if node.field.as_ref().is_some_and(|field| field.editor) {
            std::thread::sleep(AFTER_SELECTING);
        }
        match text {
            "" if append => Ok(()),
            "" => self.send_key("Backspace"),
            text => {
                self.input("Input.insertText", json!({ "text": text }))?;
                // Older widgets look for suggestions only when a key comes up.
                self.input("Input.dispatchKeyEvent", keys::release_of_unknown_key())
            }
        }
    }

    /// Carries a point of a frame up through each parent to the tab's viewport. The error is what covers it.
    fn in_viewport(&mut self, frame: &str, mut point: Value) -> Result<Result<(f64, f64), String>> {
        let mut frame = frame.to_owned();
        while point["x"].is_number()
            && let Some(parent) = self.browser.tabs.frames.get(&frame).and_then(|frame| frame.parent.clone())
        {
            let owner = self.browser.owner(&frame, &parent)?;
            point = self.browser.script(&parent, "pointInParent", &[owner, json!({ "value": point })])?;
            frame = parent;
        }
        let cover = || point["cover"].as_str().unwrap_or("a dialog").to_owned();
        Ok(point["x"].as_f64().zip(point["y"].as_f64()).ok_or_else(cover))
    }

    fn press(&mut self, node: Option<&Node>, chord: &str) -> Result<()> {
        self.expect(node)?;
        node.map_or(Ok(()), |node| self.focus(node, "keep"))?;
        self.send_key(chord)?;
        node.map_or(Ok(()), |node| self.require_delivered(node, "it lost the focus, so the key was not pressed"))
    }
}

fn frame_of(node: &Node) -> &str {
    node.handle.split('/').next().unwrap_or_default()
}

/// What the script in its frame knows it by.
fn own_handle(node: &Node) -> &str {
    node.handle.split('/').nth(1).unwrap_or_default()
}

impl Driver for Replayer {
    fn look(&mut self, at: &Location, wanted: &Wanted) -> Result<Scene> {
        self.browser.process_events(Duration::ZERO)?;
        let tab = self
            .browser
            .tabs
            .numbered(at.tab)
            .ok_or_else(|| Error::refused(ErrorCode::NoTab, "its tab has not opened"))?;
        if std::mem::replace(&mut self.tab, tab) != tab && !self.is_blocked() {
            self.browser.call_tab(tab, "Page.bringToFront", json!({}))?;
        }
        let mut scene = self.browser.look(tab, wanted)?;
        if let Some(dialog) = scene.nodes.iter_mut().find(|node| node.handle == DIALOG) {
            dialog.field = self.prompt.clone().map(|value| Field { value, ..Field::default() });
        }
        Ok(scene)
    }

    fn aim(&mut self, node: &Node) -> Result<Option<String>> {
        if self.is_blocked() {
            return Ok((node.handle != DIALOG).then(|| "a dialog".to_owned()));
        }
        let point = self.call_on_node(node, "aim", Value::Null)?;
        match self.in_viewport(frame_of(node), point)? {
            Ok(pointer) => self.pointer = pointer,
            Err(cover) => return Ok(Some(cover)),
        }
        self.mouse("mouseMoved", "none", 0)?;
        // Ask the browser what is under the pointer: our own sums are wrong for frames that are scaled or still moving.
        Ok((self.call_on_node(node, "hovered", Value::Null)? != true)
            .then(|| "something that takes the pointer".to_owned()))
    }

    fn scroll(&mut self) -> Result<bool> {
        let mut has_moved = false;
        for frame in self.browser.tabs.live_frames(self.tab) {
            has_moved |= self.browser.script(&frame, "scroll", &[])? == true;
        }
        Ok(has_moved)
    }

    fn options(&mut self, node: &Node) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.call_on_node(node, "options", Value::Null)?).unwrap_or_default())
    }

    fn is_placed(&mut self, node: &Node, to: &Node, side: Side) -> Result<bool> {
        Ok(frame_of(node) == frame_of(to)
            && self.call_on_node(node, "isPlaced", gestures::destination(to, side))? == true)
    }

    fn leave_field(&mut self, field: &Node) -> Result<()> {
        self.call_on_node(field, "blur", Value::Null).map(drop)
    }

    fn hold_writes(&mut self, hold: bool) -> Result<()> {
        self.browser.interception = Interception::HoldWrites;
        self.input(if hold { "Fetch.enable" } else { "Fetch.disable" }, json!({}))
    }

    fn note_login(&mut self, account: &Account) {
        self.browser.profile.note_login(account);
    }

    fn act(&mut self, action: DriverAction) -> Result<()> {
        self.browser.tabs.requests.awaited.clear();
        match action {
            DriverAction::Open { tab, url } => {
                self.tab = self.browser.tabs.numbered(tab).map_or_else(|| self.browser.new_tab(), Ok)?;
                self.browser.call_tab(self.tab, "Page.bringToFront", json!({}))?;
                let failure = self.browser.navigate(self.tab, url)?;
                failure.map_or(Ok(()), |cause| {
                    Err(Error::refused(ErrorCode::PageUnreachable, format!("the page did not load: {cause}")))
                })
            }
            DriverAction::Click { node, count, right } => self.click(node, if right { "right" } else { "left" }, count),
            DriverAction::Fill { node, text, append } => self.fill(node, text, append),
            DriverAction::Choose { node, option } => self.call_on_node(node, "set", option.into()).map(drop),
            DriverAction::Press { node, key } => self.press(node, key),
            DriverAction::Upload { node, files, dropped } => self.upload(node, files, dropped),
            DriverAction::Drag { node, to, side } => self.drag(node, to, side),
            DriverAction::Answer { accept } => {
                let params = json!({ "accept": accept, "promptText": self.prompt.take().unwrap_or_default() });
                self.browser.call_tab(self.tab, "Page.handleJavaScriptDialog", params).map(drop)
            }
        }
    }
}

impl Drop for Replayer {
    fn drop(&mut self) {
        // A login that is not kept is asked for again; the replay's outcome stands.
        let _ = self.browser.save_logins(&self.redactor);
    }
}
