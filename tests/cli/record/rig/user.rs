//! Plays the user in the recorder's browser, over a debugging port of its own. Pages take such input as trusted.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use wb_test_support::{Home, eventually};

pub struct User {
    socket: BufReader<TcpStream>,
    session: Option<Value>,
    sent: u64,
}

impl User {
    pub fn join(home: &Home) -> Self {
        let (port, path) = eventually("the debugging port", || {
            let folder = fs_err::read_dir(home.state().join("record/browsers")).ok()?.next()?.ok()?.path();
            let address = fs_err::read_to_string(folder.join("DevToolsActivePort")).ok()?;
            address.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
        });
        let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
        let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        write!(stream, "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{upgrade}\r\n{key}\r\n\r\n").unwrap();
        let mut user = Self { socket: BufReader::new(stream), session: None, sent: 0 };
        user.socket.by_ref().lines().find(|line| line.as_ref().unwrap().is_empty());

        let targets = user.call("Target.getTargets", json!({}));
        let page = targets["targetInfos"].as_array().unwrap().iter().find(|target| target["type"] == "page").unwrap();
        let attached = user.call("Target.attachToTarget", json!({ "targetId": page["targetId"], "flatten": true }));
        user.session = Some(attached["sessionId"].clone());
        user.sees("location.protocol == 'http:' && document.readyState == 'complete'");
        user
    }

    /// Waits until a JavaScript expression is truthy, and gives its value.
    pub fn sees(&mut self, expression: &str) -> Value {
        eventually(expression, || {
            let params = json!({ "expression": format!("({expression}) || null"), "returnByValue": true });
            Some(self.call("Runtime.evaluate", params)["result"]["value"].take()).filter(|value| !value.is_null())
        })
    }

    pub fn click(&mut self, selector: &str) {
        self.click_on(&format!("document.querySelector({selector:?})"));
    }

    /// Clicks the element that a JavaScript expression gives.
    pub fn click_on(&mut self, element: &str) {
        let rect = self.sees(&format!("{element}?.getBoundingClientRect().toJSON()"));
        let middle = |start: &str, size: &str| rect[start].as_f64().unwrap() + rect[size].as_f64().unwrap() / 2.0;
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        eventually("the pointer to arrive", || {
            self.call("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": x, "y": y }));
            (self.sees(&format!("[{element}.matches(':hover')]"))[0] == true).then_some(())
        });
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Types key by key. A carriage return is Enter.
    pub fn types(&mut self, text: &str) {
        for letter in text.chars() {
            let (key, code) = if letter == '\r' { ("Enter".to_owned(), 13) } else { (letter.to_string(), 0) };
            for (kind, text) in [("keyDown", letter.to_string()), ("keyUp", String::new())] {
                let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// The process id of the browser.
    pub fn browser(&mut self) -> u64 {
        let session = self.session.take();
        let info = self.call("SystemInfo.getProcessInfo", json!({}));
        self.session = session;
        let browser = info["processInfo"].as_array().unwrap().iter().find(|process| process["type"] == "browser");
        browser.unwrap()["id"].as_u64().unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.send(message.to_string().as_bytes());
        loop {
            let mut reply = self.receive();
            if reply["id"] == self.sent {
                return reply["result"].take();
            }
        }
    }

    /// One WebSocket text frame, with a mask of zeros.
    fn send(&mut self, payload: &[u8]) {
        let length = match u16::try_from(payload.len()).unwrap().to_be_bytes() {
            [0, short @ ..126] => vec![0x80 | short],
            [high, low] => vec![0x80 | 126, high, low],
        };
        self.socket.get_mut().write_all(&[&[0x81], &length[..], &[0; 4], payload].concat()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let number = |bytes: Vec<u8>| bytes.into_iter().fold(0, |sum, byte| sum << 8 | usize::from(byte));
        let length = match self.read(2)[1] {
            126 => number(self.read(2)),
            127 => number(self.read(8)),
            short => usize::from(short),
        };
        serde_json::from_slice(&self.read(length)).unwrap()
    }

    fn read(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.socket.read_exact(&mut bytes).unwrap();
        bytes
    }
}
