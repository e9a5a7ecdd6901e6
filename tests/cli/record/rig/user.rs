//! Plays the user in the recorder's browser, over a debugging port of its own. Pages take such input as trusted.

use serde_json::{Value, json};
use wb_test_support::{Home, eventually};

use super::socket::Socket;

const DIALOG: &str = "Page.javascriptDialogOpening";
const DONE: &str = "document.querySelector('output').textContent.length";

pub struct User {
    socket: Socket,
    session: Option<Value>,
    /// The id of the iframe that the user is busy in.
    frame: Option<&'static str>,
    sent: u64,
    /// The names of the events that have come and not been waited for.
    events: Vec<String>,
}

impl User {
    pub fn join(home: &Home) -> Self {
        let (port, path) = eventually("the debugging port", || {
            let folder = fs_err::read_dir(home.state().join("record/browsers")).ok()?.next()?.ok()?.path();
            let address = fs_err::read_to_string(folder.join("DevToolsActivePort")).ok()?;
            address.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
        });
        let socket = Socket::connect(&port, &path);
        let mut user = Self { socket, session: None, frame: None, sent: 0, events: Vec::new() };
        user.turns_to("http:");
        user
    }

    /// Goes to the tab whose address has this in it, once it has loaded.
    pub fn turns_to(&mut self, address: &str) {
        self.session = None;
        let page = eventually(address, || {
            let targets = self.call("Target.getTargets", json!({}));
            let is_it = |target: &&Value| target["type"] == "page" && target["url"].as_str().unwrap().contains(address);
            targets["targetInfos"].as_array().unwrap().iter().find(is_it).map(|target| target["targetId"].clone())
        });
        let attached = self.call("Target.attachToTarget", json!({ "targetId": page, "flatten": true }));
        self.session = Some(attached["sessionId"].clone());
        self.call("Page.enable", json!({}));
        self.call("Page.bringToFront", json!({}));
        self.has_loaded(address);
    }

    /// As by the address bar.
    pub fn goes_to(&mut self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
        self.has_loaded(url);
    }

    #[track_caller]
    pub fn has_loaded(&mut self, address: &str) {
        self.sees(&format!("location.href.includes({address:?}) && document.readyState == 'complete'"));
    }

    pub fn in_frame(&mut self, id: &'static str, act: impl FnOnce(&mut Self)) {
        self.frame = Some(id);
        act(self);
        self.frame = None;
    }

    /// Waits until a JavaScript expression is truthy, and gives its value.
    #[track_caller]
    pub fn sees(&mut self, expression: &str) -> Value {
        eventually(expression, || self.evaluate(expression))
    }

    /// Does something, and waits until the page's `did` has come back once more.
    #[track_caller]
    pub fn gets_done(&mut self, act: impl FnOnce(&mut Self)) {
        let before = self.sees(&format!("[{DONE}]"))[0].take();
        act(self);
        self.sees(&format!("{DONE} > {before}"));
    }

    pub fn click(&mut self, selector: &str) {
        self.click_on(&format!("document.querySelector({selector:?})"));
    }

    /// Clicks the element that a JavaScript expression gives.
    pub fn click_on(&mut self, element: &str) {
        self.presses(element, "left", 1);
    }

    pub fn presses(&mut self, element: &str, button: &str, times: u8) {
        let (x, y) = self.points_at(element);
        for count in 1..=times {
            for kind in ["mousePressed", "mouseReleased"] {
                self.mouse(json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": count }));
            }
        }
    }

    pub fn drags(&mut self, element: &str, pixels: f64) {
        let (x, y) = self.points_at(element);
        for (kind, x) in [("mousePressed", x), ("mouseMoved", x + pixels), ("mouseReleased", x + pixels)] {
            self.mouse(json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }));
        }
    }

    /// Turns the wheel over an element until an expression is truthy.
    pub fn scrolls(&mut self, element: &str, until: &str) {
        let (x, y) = self.points_at(element);
        eventually(until, || {
            self.mouse(json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 400 }));
            self.evaluate(until)
        });
    }

    /// Types key by key. A carriage return is Enter.
    pub fn types(&mut self, text: &str) {
        for letter in text.chars() {
            let (key, code) = match letter {
                '\r' => ("Enter".to_owned(), 13),
                '\t' => ("Tab".to_owned(), 9),
                _ => (letter.to_string(), 0),
            };
            for (kind, text) in [("keyDown", letter.to_string()), ("keyUp", String::new())] {
                let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Spells a word for an input method, and picks what it stands for.
    pub fn composes(&mut self, spelling: &str, text: &str) {
        for end in 1..=spelling.len() {
            let draft = json!({ "text": spelling[..end], "selectionStart": end, "selectionEnd": end });
            self.call("Input.imeSetComposition", draft);
        }
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Clicks what opens the chooser of the page's `input`, and picks the file there.
    pub fn chooses_file(&mut self, selector: &str, file: &std::path::Path) {
        self.call("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        self.click(selector);
        self.waits_for("Page.fileChooserOpened");
        // A person takes a moment, in which the recorder hears of the chooser.
        self.sees("new Promise((resolve) => setTimeout(resolve, 1000, true))");
        let input = self.call("Runtime.evaluate", json!({ "expression": "input" }))["result"]["objectId"].take();
        self.call("DOM.setFileInputFiles", json!({ "objectId": input, "files": [file] }));
    }

    pub fn answers(&mut self, accept: bool, text: &str) {
        self.waits_for(DIALOG);
        self.call("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }));
    }

    /// Does something, and waits until a window or tab has opened and closed again.
    pub fn sees_a_window_come_and_go(&mut self, act: impl FnOnce()) {
        self.call_browser("Target.setDiscoverTargets", json!({ "discover": true, "filter": [{ "type": "page" }] }));
        act();
        self.waits_for("Target.targetDestroyed");
    }

    /// The process id of the browser.
    pub fn browser(&mut self) -> u64 {
        let info = self.call_browser("SystemInfo.getProcessInfo", json!({}));
        let browser = info["processInfo"].as_array().unwrap().iter().find(|process| process["type"] == "browser");
        browser.unwrap()["id"].as_u64().unwrap()
    }

    /// The middle of an element, in its own frame.
    pub fn middle_of(&mut self, element: &str) -> (f64, f64) {
        let rect = self.sees(&format!("{element}?.getBoundingClientRect().toJSON()"));
        let middle = |start: &str, size: &str| rect[start].as_f64().unwrap() + rect[size].as_f64().unwrap() / 2.0;
        (middle("x", "width"), middle("y", "height"))
    }

    pub fn evaluate(&mut self, expression: &str) -> Option<Value> {
        let mut code = format!("({expression}) || null");
        if let Some(frame) = self.frame {
            code = format!("inFrame({frame}, {})", Value::from(code));
        }
        let params = json!({ "expression": code, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", params);
        Some(reply["result"]["value"].take()).filter(|value| !value.is_null())
    }

    pub fn points_at(&mut self, element: &str) -> (f64, f64) {
        eventually(&format!("the pointer to arrive at {element}"), || {
            let (mut x, mut y) = self.middle_of(element);
            if let Some(frame) = self.frame.take() {
                let rect = self.sees(&format!("{frame}.getBoundingClientRect().toJSON()"));
                (x, y) = (x + rect["x"].as_f64().unwrap(), y + rect["y"].as_f64().unwrap());
                self.frame = Some(frame);
            }
            self.mouse(json!({ "type": "mouseMoved", "x": x, "y": y }));
            self.evaluate(&format!("{element}.matches(':not(html):hover')")).map(|_| (x, y))
        })
    }

    fn mouse(&mut self, event: Value) {
        self.call("Input.dispatchMouseEvent", event);
    }

    fn waits_for(&mut self, event: &str) {
        while !self.events.iter().any(|known| known == event) {
            self.receive();
        }
        self.events.clear();
    }

    fn call_browser(&mut self, method: &str, params: Value) -> Value {
        let session = self.session.take();
        let result = self.call(method, params);
        self.session = session;
        result
    }

    /// No reply comes if a dialog opens or the tab closes.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.socket.send(message.to_string().as_bytes());
        loop {
            let mut reply = self.receive();
            let has_closed = reply["method"] == "Target.detachedFromTarget"
                && self.session.as_ref() == Some(&reply["params"]["sessionId"]);
            if reply["id"] == self.sent || reply["method"] == DIALOG || has_closed {
                return reply["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.socket.receive();
        self.events.extend(message["method"].as_str().map(str::to_owned));
        message
    }
}
