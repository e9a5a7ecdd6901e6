//! Looks and acts in the browser, with real input events.

use serde_json::{Value, json};
use wb_core::{Error, Result};

use super::tabs::Browser;
use crate::library::Library;
use crate::model::{Field, Location, Node, Scene};
use crate::replay::{Driver, Move};
use crate::rules::redact::Redactor;
use crate::settings::Settings;

const KEY_CODES: &[(&str, u8)] = &[
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Delete", 46),
];

pub struct Replayer {
    browser: Browser,
    tab: Option<usize>,
    /// Where the pointer was aimed, in the tab's viewport.
    pointer: (f64, f64),
    /// What waits to be the answer to a prompt.
    prompt: Option<String>,
    redactor: Redactor,
}

impl Replayer {
    pub fn start(library: Library, settings: &Settings, headless: bool) -> Result<Self> {
        let browser = Browser::start(library, settings, headless, false)?;
        Ok(Self { browser, tab: None, pointer: (0.0, 0.0), prompt: None, redactor: Redactor::default() })
    }

    fn page(&mut self, method: &str, params: Value) -> Result<Value> {
        let session = self.tab.map(|tab| self.browser.tabs[tab].session.clone()).unwrap_or_default();
        self.browser.call(&session, method, params)
    }

    fn on_node(&mut self, node: &Node, function: &str, argument: Value) -> Result<Value> {
        let (frame, handle) = node.handle.split_once('/').unwrap_or_default();
        self.browser.script(frame, function, &[json!({ "value": handle }), json!({ "value": argument })])
    }

    fn mouse(&mut self, kind: &str, button: &str, count: u8) -> Result<Value> {
        let (x, y) = self.pointer;
        self.page(
            "Input.dispatchMouseEvent",
            json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": count }),
        )
    }

    fn click(&mut self, node: &Node, button: &str, count: u8) -> Result<()> {
        let moved = || Error::refused("moved", "it moved away from the pointer, so it was not clicked");
        if self.is_blocked() || self.on_node(node, "expectPress", Value::Null).is_err() {
            return Err(moved());
        }
        for (kind, count) in (1..=count).flat_map(|count| [("mousePressed", count), ("mouseReleased", count)]) {
            if !self.is_blocked() {
                self.mouse(kind, button, count)?;
            }
        }
        // A page that can't answer has been left, which a click that was held back can't have caused.
        let has_strayed = !self.is_blocked() && self.on_node(node, "strayed", Value::Null).is_ok_and(|is| is == true);
        if has_strayed { Err(moved()) } else { Ok(()) }
    }

    fn is_blocked(&self) -> bool {
        self.tab.is_none_or(|tab| self.browser.tabs[tab].dialog.is_some() || self.browser.tabs[tab].closed)
    }

    fn focus(&mut self, node: &Node, selection: &str) -> Result<()> {
        match self.on_node(node, "focus", selection.into())? {
            Value::Bool(true) => Ok(()),
            _ => Err(Error::refused("no-focus", "it does not take the focus")),
        }
    }

    fn press(&mut self, chord: &str) -> Result<()> {
        let (mut key, mut modifiers) = (chord, 0);
        for (name, bit) in [("Control+", 2), ("Alt+", 1), ("Shift+", 8), ("Meta+", 4)] {
            if let Some(rest) = key.strip_prefix(name) {
                (key, modifiers) = (rest, modifiers | bit);
            }
        }
        let function_key = key.strip_prefix('F').and_then(|number| number.parse::<u8>().ok()?.checked_add(111));
        let named = KEY_CODES.iter().find(|(name, _)| *name == key).map(|(_, code)| *code).or(function_key);
        let code = named.or(key.bytes().next().map(|byte| byte.to_ascii_uppercase()));
        for kind in ["keyDown", "keyUp"] {
            let text = if kind == "keyDown" && key == "Enter" { "\r" } else { "" };
            if !self.is_blocked() {
                self.page("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "code": key, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": code }))?;
            }
        }
        Ok(())
    }
}

impl Driver for Replayer {
    fn look(&mut self, at: &Location, selector: Option<&str>) -> Result<Scene> {
        self.browser.pump(std::time::Duration::ZERO)?;
        let tab = self.browser.tabs.iter().position(|tab| tab.number == Some(at.tab));
        let tab = tab.ok_or_else(|| Error::refused("no-tab", "its tab has not opened"))?;
        if self.tab.replace(tab) != Some(tab) && !self.is_blocked() {
            self.page("Page.bringToFront", json!({}))?;
        }
        let mut scene = self.browser.look(tab, selector)?;
        if let Some(dialog) = scene.nodes.iter_mut().find(|node| node.handle == "dialog") {
            dialog.field = self.prompt.clone().map(|value| Field { value, ..Field::default() });
        }
        Ok(scene)
    }

    fn aim(&mut self, node: &Node) -> Result<Option<String>> {
        if self.is_blocked() {
            return Ok((node.handle != "dialog").then(|| "a dialog".to_owned()));
        }
        let mut point = self.on_node(node, "aim", Value::Null)?;
        let mut frame = node.handle.split('/').next().unwrap_or_default().to_owned();
        while let Some(parent) = self
            .browser
            .frames
            .get(&frame)
            .map(|frame| frame.parent.clone())
            .filter(|id| !id.is_empty() && point["cover"].is_null())
        {
            let owner =
                self.browser.call(&self.browser.world(&parent)?.0, "DOM.getFrameOwner", json!({ "frameId": frame }))?;
            let owner = self.browser.argument(&parent, &owner["backendNodeId"])?;
            point = self.browser.script(&parent, "through", &[owner, json!({ "value": point })])?;
            frame = parent;
        }
        let Some(pointer) = point["x"].as_f64().zip(point["y"].as_f64()) else {
            return Ok(Some(point["cover"].as_str().unwrap_or("something").to_owned()));
        };
        self.pointer = pointer;
        self.mouse("mouseMoved", "none", 0)?;
        // The browser's own word on where the pointer is, which also holds for frames that are scaled or still moving.
        Ok((self.on_node(node, "hovered", Value::Null)? != true).then(|| "something that takes the pointer".to_owned()))
    }

    fn scroll(&mut self) -> Result<bool> {
        let main = self.tab.map(|tab| self.browser.tabs[tab].target.clone()).unwrap_or_default();
        Ok(self.browser.script(&main, "scroll", &[])? == true)
    }

    fn options(&mut self, node: &Node) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.on_node(node, "options", Value::Null)?).unwrap_or_default())
    }

    fn act(&mut self, action: Move) -> Result<()> {
        match action {
            Move::Open { tab, url } => {
                let known = self.browser.tabs.iter().position(|known| known.number == Some(tab));
                self.tab = Some(known.map_or_else(|| self.browser.new_tab(), Ok)?);
                if let Some(cause) = self.page("Page.navigate", json!({ "url": url }))?["errorText"].as_str() {
                    return Err(Error::refused("page-unreachable", format!("the page did not load: {cause}")));
                }
            }
            Move::Click { node, count, right } => self.click(node, if right { "right" } else { "left" }, count)?,
            Move::Fill { node, text, append } => {
                self.redactor.learn(None, text, false);
                if node.handle == "dialog" {
                    self.prompt = Some(text.to_owned());
                } else if self.on_node(node, "set", text.into())? != true {
                    self.focus(node, if append { "end" } else { "all" })?;
                    self.page("Input.insertText", json!({ "text": text }))?;
                }
            }
            Move::Choose { node, option } => drop(self.on_node(node, "set", option.into())?),
            Move::Press { node, key } => {
                node.map_or(Ok(()), |node| self.focus(node, "keep"))?;
                self.press(key)?;
            }
            Move::Answer { accept } => {
                let text = self.prompt.take().unwrap_or_default();
                self.page("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }))?;
            }
        }
        Ok(())
    }
}

impl Drop for Replayer {
    fn drop(&mut self) {
        // A login that is not kept is asked for again; the replay's outcome stands.
        let _ = self.browser.save_logins(&self.redactor);
    }
}
