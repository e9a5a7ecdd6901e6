//! The browser's tabs and frames, kept up to date from its events.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use wb_core::{Error, Result};

use super::launch::Process;
use super::pipe::{Pipe, text};
use crate::library::Library;
use crate::model::{Node, Place, Scene};
use crate::rules::address;
use crate::settings::Settings;

const SCRIPT: &str = include_str!("page.js");
const WORLD: &str = "wb-record";
const DEADLINE: Duration = Duration::from_secs(30);

pub struct Browser {
    pub pipe: Pipe,
    pub process: Process,
    pub context: Value,
    pub logins: PathBuf,
    pub tabs: Vec<Tab>,
    pub frames: BTreeMap<String, Frame>,
    /// Events with the tab that they are of, for a recorder. `None` in a replay.
    pub heard: Option<Vec<(usize, Value)>>,
    /// The tab of each session: a page has one, and so has each frame from another site.
    sessions: HashMap<String, usize>,
    writing: HashSet<String>,
    writes: (usize, usize),
}

#[derive(Default)]
pub struct Tab {
    /// Also the id of its main frame.
    pub target: String,
    pub session: String,
    /// Given when a page opens it, or the user first goes somewhere in it.
    pub number: Option<usize>,
    pub closed: bool,
    pub url: String,
    pub title: String,
    pub dialog: Option<Node>,
}

#[derive(Clone, Default)]
pub struct Frame {
    pub tab: usize,
    pub parent: String,
    /// The session and the execution context in which our script runs.
    pub world: Option<(String, i64)>,
    pub nodes: Vec<Node>,
}

/// What the script sees in one frame.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View {
    pub url: String,
    pub title: String,
    pub nodes: Vec<Node>,
    /// It met elements that may have a closed shadow root.
    pub hosts: bool,
}

impl Browser {
    pub fn start(library: Library, settings: &Settings, headless: bool, listening: bool) -> Result<Self> {
        let (process, pipe) = Process::start(library, settings, headless)?;
        let (logins, heard) = (library.path("logins.json"), listening.then(Vec::new));
        let mut browser = Self {
            pipe,
            process,
            context: Value::Null,
            logins,
            tabs: Vec::new(),
            frames: BTreeMap::new(),
            heard,
            sessions: HashMap::new(),
            writing: HashSet::new(),
            writes: (0, 0),
        };
        let failed = |error: Error| {
            error
                .within("the browser did not start")
                .with_hint("check that it runs by itself, and `browser_args` under [record]")
        };
        browser.context =
            browser.call("", "Target.createBrowserContext", json!({})).map_err(failed)?["browserContextId"].take();
        browser.attach_below("");
        browser.restore_logins()?;
        Ok(browser)
    }

    /// Opens a blank tab, and gives its index.
    pub fn new_tab(&mut self) -> Result<usize> {
        let reply =
            self.call("", "Target.createTarget", json!({ "url": "about:blank", "browserContextId": self.context }))?;
        let start = Instant::now();
        while start.elapsed() < DEADLINE {
            if let Some(index) = self.tabs.iter().position(|tab| tab.target == reply["targetId"]) {
                self.number(index);
                // A navigation could overtake the tab's setup, and go unseen.
                self.call(&self.tabs[index].session.clone(), "Page.getFrameTree", json!({}))?;
                return Ok(index);
            }
            self.pump(Duration::from_millis(50))?;
        }
        Err(Error::new("timeout", "the browser opened no tab"))
    }

    pub fn number(&mut self, tab: usize) -> usize {
        let next = self.tabs.iter().filter(|tab| tab.number.is_some()).count();
        *self.tabs[tab].number.get_or_insert(next)
    }

    /// Waits for the reply. A dialog blocks its page, so the call then ends with `null`.
    pub fn call(&mut self, session: &str, method: &str, params: Value) -> Result<Value> {
        let (id, start) = (self.pipe.send(session, method, params), Instant::now());
        while let Some(left) = DEADLINE.checked_sub(start.elapsed()) {
            let Some(mut message) = self.pipe.receive(left)? else { break };
            if message["id"] == id {
                return match message["error"]["message"].as_str() {
                    Some(cause) => Err(Error::new("browser-refused", format!("{method}: {cause}"))),
                    None => Ok(message["result"].take()),
                };
            }
            let is_blocked = message["method"] == "Page.javascriptDialogOpening";
            self.handle(message);
            if is_blocked || !(session.is_empty() || self.sessions.contains_key(session)) {
                return Ok(Value::Null);
            }
        }
        Err(Error::new("timeout", format!("the browser did not answer {method} in {} s", DEADLINE.as_secs())))
    }

    /// Takes in the events that have come, waiting up to `patience` for the first.
    pub fn pump(&mut self, mut patience: Duration) -> Result<()> {
        for _ in 0..1000 {
            let Some(message) = self.pipe.receive(std::mem::take(&mut patience))? else { break };
            self.handle(message);
        }
        Ok(())
    }

    /// Calls a function of the script. Arguments travel as data, never as source.
    pub fn script(&mut self, frame: &str, function: &str, arguments: &[Value]) -> Result<Value> {
        let (session, context) = self.world(frame)?;
        let params = json!({ "executionContextId": context, "functionDeclaration": format!("(...a) => wb.{function}(...a)"), "arguments": arguments, "returnByValue": true });
        let mut reply = self.call(&session, "Runtime.callFunctionOn", params)?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(cause) => Err(Error::new("browser-refused", cause.lines().next().unwrap_or_default())),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    pub fn world(&self, frame: &str) -> Result<(String, i64)> {
        self.frames
            .get(frame)
            .and_then(|frame| frame.world.clone())
            .ok_or_else(|| Error::new("browser-refused", "the page is still loading"))
    }

    /// A DOM node as an argument for [`Self::script`].
    pub fn argument(&mut self, frame: &str, node: &Value) -> Result<Value> {
        let (session, context) = self.world(frame)?;
        let reply =
            self.call(&session, "DOM.resolveNode", json!({ "backendNodeId": node, "executionContextId": context }))?;
        Ok(json!({ "objectId": reply["object"]["objectId"] }))
    }

    /// Hands the script the closed shadow roots of its frame, which it can't reach by itself.
    pub fn open_shadows(&mut self, frame: &str) -> Result<()> {
        let (session, context) = self.world(frame)?;
        let hosts =
            self.call(&session, "Runtime.evaluate", json!({ "expression": "wb.takeHosts()", "contextId": context }))?;
        let hosts = self.call(
            &session,
            "Runtime.getProperties",
            json!({ "objectId": hosts["result"]["objectId"], "ownProperties": true }),
        )?;
        for host in hosts["result"].as_array().into_iter().flatten().filter(|host| host["value"]["subtype"] == "node") {
            let host =
                self.call(&session, "DOM.describeNode", json!({ "objectId": host["value"]["objectId"], "depth": 0 }))?;
            let root = &host["node"]["shadowRoots"][0];
            if root["shadowRootType"] == "closed" {
                let root = self.argument(frame, &root["backendNodeId"])?;
                self.script(frame, "adopt", &[root])?;
            }
        }
        Ok(())
    }

    /// Reads every frame of a tab afresh.
    pub fn look(&mut self, tab: usize, selector: Option<&str>) -> Result<Scene> {
        self.pump(Duration::ZERO)?;
        let main = self.tabs[tab].target.clone();
        let frames =
            self.frames.iter().filter(|(id, frame)| frame.tab == tab && (frame.world.is_some() || **id == main));
        for frame in frames.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            // Closed roots may hold further ones.
            for _ in 0..4 {
                if self.tabs[tab].dialog.is_some() || self.tabs[tab].closed {
                    break;
                }
                let view = self.script(&frame, "view", &[json!({ "value": selector })])?;
                if view.is_null() || !self.take_view(&frame, view) {
                    break;
                }
                self.open_shadows(&frame)?;
            }
        }
        Ok(self.scene(tab))
    }

    /// Says whether there may be closed shadow roots to open.
    pub fn take_view(&mut self, id: &str, view: Value) -> bool {
        let (Ok(mut view), Some(frame)) = (serde_json::from_value::<View>(view), self.frames.get_mut(id)) else {
            return false;
        };
        let tab = &mut self.tabs[frame.tab];
        let is_main = tab.target == id;
        let host = if is_main { String::new() } else { address::host(&view.url).unwrap_or_default() };
        for node in &mut view.nodes {
            (node.handle, node.frame) = (format!("{id}/{}", node.handle), host.clone());
        }
        frame.nodes = view.nodes;
        if is_main {
            (tab.url, tab.title) = (view.url, view.title);
        }
        view.hosts
    }

    pub fn place(&self, tab: usize) -> Place {
        let tab = &self.tabs[tab];
        Place {
            app: String::new(),
            tab: tab.number.unwrap_or(usize::MAX),
            url: tab.url.clone(),
            title: tab.title.clone(),
        }
    }

    pub fn scene(&self, tab: usize) -> Scene {
        let frames = self.frames.values().filter(|frame| frame.tab == tab && !self.tabs[tab].closed);
        let nodes = frames.flat_map(|frame| &frame.nodes).chain(&self.tabs[tab].dialog).cloned().collect();
        let tabs = self.tabs.iter().filter(|tab| tab.number.is_some()).count();
        Scene { place: self.place(tab), nodes, tabs, writes_sent: self.writes.0, writes_done: self.writes.1 }
    }

    fn attach_below(&mut self, session: &str) {
        self.pipe.send(
            session,
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
        );
    }

    /// A new page or frame waits until our script is in place.
    fn attach(&mut self, parent: Option<usize>, session: &str, info: &Value) {
        let target = text(&info["targetId"]).to_owned();
        let tab = match (text(&info["type"]), parent) {
            ("page", None) if info["browserContextId"] == self.context => {
                self.frames.insert(target.clone(), Frame { tab: self.tabs.len(), ..Frame::default() });
                self.tabs.push(Tab { target, session: session.to_owned(), ..Tab::default() });
                if info["openerId"].is_string() {
                    self.number(self.tabs.len() - 1);
                }
                Some(self.tabs.len() - 1)
            }
            ("iframe", parent) => parent,
            _ => None,
        };
        if let Some(tab) = tab {
            self.sessions.insert(session.to_owned(), tab);
            for domain in ["Page", "Runtime", "Network", "Accessibility", "Inspector"] {
                self.pipe.send(session, &format!("{domain}.enable"), json!({}));
            }
            if self.heard.is_some() {
                self.pipe.send(
                    session,
                    "Runtime.addBinding",
                    json!({ "name": "wbSend", "executionContextName": WORLD }),
                );
            }
            let source = format!("{SCRIPT}\nwb.start({});", self.heard.is_some());
            self.pipe.send(
                session,
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": source, "worldName": WORLD, "runImmediately": true }),
            );
            self.attach_below(session);
        }
        self.pipe.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn forget(&mut self, is_gone: impl Fn(&(String, i64)) -> bool) {
        for frame in self.frames.values_mut().filter(|frame| frame.world.as_ref().is_some_and(&is_gone)) {
            (frame.world, frame.nodes) = (None, Vec::new());
        }
    }

    fn handle(&mut self, mut message: Value) {
        let (session, params) = (text(&message["sessionId"]), &message["params"]);
        let mut is_news = false;
        match (text(&message["method"]), self.sessions.get(session).copied()) {
            ("Target.attachedToTarget", tab) => self.attach(tab, text(&params["sessionId"]), &params["targetInfo"]),
            ("Target.detachedFromTarget", _) => {
                let gone = text(&params["sessionId"]);
                self.sessions.remove(gone);
                self.forget(|(session, _)| session == gone);
                self.tabs.iter_mut().filter(|tab| tab.session == gone).for_each(|tab| tab.closed = true);
            }
            ("Page.frameAttached", Some(tab)) => {
                let frame = self.frames.entry(text(&params["frameId"]).to_owned()).or_default();
                (frame.tab, frame.parent) = (tab, text(&params["parentFrameId"]).to_owned());
            }
            ("Runtime.executionContextCreated", Some(tab)) if params["context"]["name"] == WORLD => {
                let frame = self.frames.entry(text(&params["context"]["auxData"]["frameId"]).to_owned()).or_default();
                (frame.tab, frame.world) = (tab, params["context"]["id"].as_i64().map(|id| (session.to_owned(), id)));
            }
            ("Runtime.executionContextDestroyed", _) => {
                self.forget(|(own, id)| own == session && params["executionContextId"] == *id)
            }
            ("Runtime.executionContextsCleared", _) => self.forget(|(own, _)| own == session),
            ("Network.requestWillBeSent", _) => {
                let is_write = matches!(text(&params["request"]["method"]), "POST" | "PUT" | "PATCH" | "DELETE");
                is_news = is_write && !matches!(text(&params["type"]), "Ping" | "CSPViolationReport");
                // A form's POST is often answered by a redirect.
                self.writes.1 += usize::from(self.writing.remove(text(&params["requestId"])));
                if is_news {
                    self.writing.insert(text(&params["requestId"]).to_owned());
                    self.writes.0 += 1;
                }
            }
            ("Network.responseReceived", _) => {
                let succeeded = params["response"]["status"].as_u64().is_some_and(|status| status < 400);
                self.writes.1 += usize::from(self.writing.remove(text(&params["requestId"])) && succeeded);
            }
            ("Page.javascriptDialogOpening", Some(tab)) => {
                self.tabs[tab].dialog =
                    Some(Node { handle: "dialog".to_owned(), ..Node::new("dialog", text(&params["message"])) });
                is_news = true;
            }
            ("Page.javascriptDialogClosed", Some(tab)) => (self.tabs[tab].dialog, is_news) = (None, true),
            ("Runtime.bindingCalled", _) => {
                // By the time that a recorder reads this, the frame may hold another document.
                let is_sender = |frame: &Frame| {
                    frame.world.as_ref().is_some_and(|(own, id)| own == session && params["executionContextId"] == *id)
                };
                let sender = self.frames.iter().find(|(_, frame)| is_sender(frame)).map(|(id, _)| id.clone());
                (message["params"]["frameId"], is_news) = (sender.into(), true);
            }
            (method, _) => {
                is_news = matches!(
                    method,
                    "Page.frameNavigated" | "Page.frameRequestedNavigation" | "Inspector.targetCrashed"
                )
            }
        }
        if let (true, Some(tab), Some(heard)) =
            (is_news, self.sessions.get(text(&message["sessionId"])), &mut self.heard)
        {
            heard.push((*tab, message));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.pipe.send("", "Browser.close", json!({}));
    }
}
