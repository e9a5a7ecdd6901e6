//! A running browser: calls with a deadline, and the events that come in between.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Result};

use super::events::{Event, TargetInfo};
use super::launch::Process;
use super::listener::Listener;
use super::logins::{Profile, Start};
use super::pipe::{Pipe, text};
use super::script::{self, WORLD};
use super::tabs::Tabs;
use crate::library::Library;
use crate::settings::Settings;

const BLANK_PAGE: &str = "<link rel=icon href=data:,>";
const DEADLINE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Record,
    Replay { headless: bool },
}

pub struct Browser {
    pub pipe: Pipe,
    pub process: Process,
    /// The incognito context that all our pages run in.
    pub context: String,
    pub tabs: Tabs,
    pub profile: Profile,
    /// Only while recording.
    pub listener: Option<Listener>,
    pub interception: Interception,
    /// The session and the input of the file chooser that a replay has just opened.
    pub chooser: Option<(String, i64)>,
    /// What the page has put into the drag that a replay is making.
    pub drag_data: Option<Value>,
    purpose: Purpose,
}

/// What becomes of a request while the browser pauses them for us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interception {
    /// Logins are being transferred. Each gets an empty page, so that none reaches the site.
    AnswerBlank,
    HoldWrites,
}

impl Browser {
    /// Starts the program, with an empty context and no tab.
    pub fn launch(library: Library, settings: &Settings, purpose: Purpose, start: Start) -> Result<Self> {
        let profile = Profile::load(library, settings, start)?;
        let (process, pipe) = Process::start(library, settings, purpose == Purpose::Replay { headless: true })?;
        let mut browser = Self {
            pipe,
            process,
            context: String::new(),
            tabs: Tabs::default(),
            profile,
            listener: None,
            interception: Interception::AnswerBlank,
            chooser: None,
            drag_data: None,
            purpose,
        };
        let reply = browser.call("", "Target.createBrowserContext", json!({})).map_err(|error| {
            error
                .within("the browser did not start")
                .with_hint("check that it runs by itself, and `browser_args` under [record]")
        })?;
        text(&reply["browserContextId"]).clone_into(&mut browser.context);
        let folder = (purpose != Purpose::Record).then(|| library.places.home.join("Downloads"));
        browser.direct_downloads(folder)?;
        browser.auto_attach_children("");
        Ok(browser)
    }

    /// Without a folder, the browser handles downloads as it always does.
    fn direct_downloads(&mut self, folder: Option<PathBuf>) -> Result<()> {
        let mut params = json!({ "behavior": "default", "browserContextId": self.context, "eventsEnabled": true });
        if let Some(folder) = &folder {
            params["behavior"] = "allowAndName".into();
            params["downloadPath"] = folder.to_string_lossy().into();
        }
        self.call("", "Browser.setDownloadBehavior", params)?;
        self.tabs.downloads.folder = folder;
        Ok(())
    }

    /// Opens a blank tab, and gives its index.
    pub fn new_tab(&mut self) -> Result<usize> {
        let reply =
            self.call("", "Target.createTarget", json!({ "url": "about:blank", "browserContextId": self.context }))?;
        let start = Instant::now();
        while start.elapsed() < DEADLINE {
            if let Some(tab) = self.tabs.list.iter().position(|tab| tab.target == reply["targetId"]) {
                self.tabs.number(tab);
                // A navigation could overtake the tab's setup, and go unseen.
                self.call_tab(tab, "Page.getFrameTree", json!({}))?;
                return Ok(tab);
            }
            self.process_events(Duration::from_millis(50))?;
        }
        Err(Error::new(ErrorCode::Timeout, "the browser opened no tab"))
    }

    /// Gives the reason if the page did not load.
    pub fn navigate(&mut self, tab: usize, url: &str) -> Result<Option<String>> {
        Ok(self.call_tab(tab, "Page.navigate", json!({ "url": url }))?["errorText"].as_str().map(str::to_owned))
    }

    pub fn call_tab(&mut self, tab: usize, method: &str, params: Value) -> Result<Value> {
        self.call(&self.tabs.list[tab].session.clone(), method, params)
    }

    /// Waits for the reply. If a dialog opens or the page closes there will be none, and the call ends with `null`.
    pub fn call(&mut self, session: &str, method: &str, params: Value) -> Result<Value> {
        let id = self.pipe.send(session, method, params);
        let start = Instant::now();
        while let Some(left) = DEADLINE.checked_sub(start.elapsed()) {
            let Some(mut message) = self.pipe.receive(left)? else { break };
            if message["id"] == id {
                return match message["error"]["message"].as_str() {
                    Some(cause) => Err(Error::new(ErrorCode::BrowserRefused, format!("{method}: {cause}"))),
                    None => Ok(message["result"].take()),
                };
            }
            let is_blocked = message["method"] == "Page.javascriptDialogOpening";
            self.handle(message);
            if !session.is_empty() && (is_blocked || self.tabs.of_session(session).is_none()) {
                return Ok(Value::Null);
            }
        }
        Err(Error::new(ErrorCode::Timeout, format!("the browser did not answer {method} in {} s", DEADLINE.as_secs())))
    }

    /// Takes in the events that have come, waiting up to `timeout` for the first.
    pub fn process_events(&mut self, mut timeout: Duration) -> Result<()> {
        for _ in 0..1000 {
            let Some(message) = self.pipe.receive(std::mem::take(&mut timeout))? else { break };
            self.handle(message);
        }
        Ok(())
    }

    fn handle(&mut self, message: Value) {
        let session = text(&message["sessionId"]).to_owned();
        let Ok(event) = serde_json::from_value::<Event>(message) else { return };
        match &event {
            Event::Attached { session_id, target_info } => self.attach(&session, session_id, target_info),
            Event::RequestPaused { request_id, request, resource_type } => match self.interception {
                Interception::AnswerBlank => self.answer_blank(&session, request_id),
                Interception::HoldWrites => {
                    self.hold_or_pass(&session, request_id, request.is_write(Some(resource_type)))
                }
            },
            Event::ChooserOpened { backend_node_id, .. } => self.chooser = Some((session.clone(), *backend_node_id)),
            Event::DragBegan { data } => self.drag_data = Some(data.clone()),
            _ => self.profile.apply(&event),
        }
        self.tabs.downloads.apply(&event);
        let is_main_frame = |frame: &str| self.tabs.list.iter().any(|tab| tab.target == frame);
        let write = self.tabs.requests.apply(&event, is_main_frame);
        let tab = self.tabs.apply(&session, &event);
        if let Some(listener) = &mut self.listener {
            listener.on_event(&mut self.tabs, tab, session, event, write);
        }
    }

    fn hold_or_pass(&mut self, session: &str, request: &str, is_write: bool) {
        if is_write {
            self.tabs.requests.writes_held += 1;
            self.pipe.send(session, "Fetch.failRequest", json!({ "requestId": request, "errorReason": "Aborted" }));
        } else {
            self.pipe.send(session, "Fetch.continueRequest", json!({ "requestId": request }));
        }
    }

    fn answer_blank(&mut self, session: &str, request: &str) {
        let params = json!({
            "requestId": request,
            "responseCode": 200,
            "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }],
            "body": base64::engine::general_purpose::STANDARD.encode(BLANK_PAGE),
        });
        self.pipe.send(session, "Fetch.fulfillRequest", params);
    }

    fn auto_attach_children(&mut self, session: &str) {
        let params = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        self.pipe.send(session, "Target.setAutoAttach", params);
    }

    /// Turns on the events that we follow, and has our script run in each of the session's documents.
    fn install_script(&mut self, session: &str) {
        self.pipe.send(session, "Page.enable", json!({ "enableFileChooserOpenedEvent": true }));
        for domain in ["Runtime", "Network", "DOMStorage", "Accessibility", "Inspector"] {
            self.pipe.send(session, &format!("{domain}.enable"), json!({}));
        }
        let source = if self.purpose == Purpose::Record {
            self.pipe.send(session, "Runtime.addBinding", json!({ "name": "wbSend", "executionContextName": WORLD }));
            script::RECORDING
        } else {
            self.pipe.send(session, "Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
            script::REPLAYING
        };
        let params = json!({ "source": source, "worldName": WORLD, "runImmediately": true });
        self.pipe.send(session, "Page.addScriptToEvaluateOnNewDocument", params);
    }

    /// A new page or frame waits until our script is in place.
    fn attach(&mut self, parent: &str, session: &str, info: &TargetInfo) {
        let is_page = info.r#type == "page" && parent.is_empty();
        let is_ours = if is_page {
            info.browser_context_id.as_ref() == Some(&self.context)
        } else {
            info.r#type == "iframe" && self.tabs.of_session(parent).is_some()
        };
        if is_ours {
            self.tabs.attach(parent, session, info);
            self.install_script(session);
            self.auto_attach_children(session);
        }
        self.pipe.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
        if is_page && !is_ours && !info.url.starts_with("devtools:") {
            // "New window" opens one outside our incognito context, which would write what is typed there to the disk.
            self.pipe.send("", "Target.closeTarget", json!({ "targetId": info.target_id }));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.pipe.send("", "Browser.close", json!({}));
    }
}
