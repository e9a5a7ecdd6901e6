//! From the browser's events to signals.

use std::collections::HashSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wb_core::{Error, Result};

use super::pipe::text;
use super::tabs::Browser;
use crate::capture::{Signal, Source};
use crate::library::Library;
use crate::model::{Action, Field, Node, Place};
use crate::rules::address;
use crate::rules::redact::Redactor;
use crate::settings::Settings;

pub struct Capture {
    browser: Browser,
    /// Tabs whose page asked for the navigation that is under way, so that it is an effect and not an action.
    led: HashSet<usize>,
    dialog: Option<Node>,
    /// Frames with closed shadow roots to open.
    hosts: Vec<String>,
}

/// What the script sends.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Report {
    View { view: Value },
    Act { action: Action, node: Option<Node> },
    Doubled,
    Typed { node: Node, before: String, newline: bool },
    Chose { node: Node },
}

impl Capture {
    pub fn start(library: Library, settings: &Settings, url: &str) -> Result<Self> {
        let mut browser = Browser::start(library, settings, false, true)?;
        let tab = browser.new_tab()?;
        let reply = browser.call(&browser.tabs[tab].session.clone(), "Page.navigate", json!({ "url": url }))?;
        if let Some(cause) = reply["errorText"].as_str() {
            return Err(Error::new("page-unreachable", format!("{} did not load: {cause}", address::clean(url)))
                .with_hint("check the address"));
        }
        Ok(Self { browser, led: HashSet::new(), dialog: None, hosts: Vec::new() })
    }

    fn signals(&mut self) -> Vec<Signal> {
        let heard = self.browser.heard.replace(Vec::new()).unwrap_or_default();
        heard.into_iter().flat_map(|(tab, event)| self.translate(tab, &event)).collect()
    }

    fn translate(&mut self, tab: usize, event: &Value) -> Vec<Signal> {
        let (params, place) = (&event["params"], self.browser.place(tab));
        let main = self.browser.tabs[tab].target.clone();
        match text(&event["method"]) {
            "Runtime.bindingCalled" => {
                self.report(tab, text(&params["frameId"]), text(&params["payload"])).into_iter().collect()
            }
            "Network.requestWillBeSent" => vec![Signal::Wrote { deletes: params["request"]["method"] == "DELETE" }],
            "Page.frameRequestedNavigation" if params["frameId"] == main && params["disposition"] == "currentTab" => {
                self.led.insert(tab);
                Vec::new()
            }
            "Page.frameNavigated" if params["frame"]["id"] == main => {
                let url = text(&params["frame"]["url"]).to_owned();
                let is_popup =
                    tab > 0 && self.browser.tabs[tab].number.is_some() && address::origin(&place.url).is_none();
                if self.led.remove(&tab) || is_popup || address::origin(&url).is_none() {
                    return Vec::new();
                }
                let place = Place { tab: self.browser.number(tab), url, ..Place::default() };
                vec![Signal::Act { place, action: Action::Open, node: None }]
            }
            "Page.javascriptDialogOpening" => {
                let node = Node { handle: "dialog".to_owned(), ..Node::new("dialog", text(&params["message"])) };
                let mut scene = self.browser.scene(tab);
                scene.nodes.retain(|shown| shown.handle != node.handle);
                scene.nodes.push(node.clone());
                self.dialog = Some(node);
                vec![Signal::Scene(scene)]
            }
            "Page.javascriptDialogClosed" => {
                let (node, value) = (self.dialog.take(), text(&params["userInput"]).to_owned());
                let field = (!value.is_empty()).then(|| Field { value, ..Field::default() });
                let typed = node.clone().filter(|_| field.is_some()).map(|node| Signal::Typed {
                    place: place.clone(),
                    node: Node { field, ..node },
                    before: String::new(),
                    newline: false,
                });
                typed
                    .into_iter()
                    .chain([Signal::Act { place, action: Action::Answer { accept: params["result"] == true }, node }])
                    .collect()
            }
            "Inspector.targetCrashed" => vec![Signal::gap(place, "the page crashed")],
            _ => Vec::new(),
        }
    }

    fn report(&mut self, tab: usize, frame: &str, payload: &str) -> Option<Signal> {
        let place = self.browser.place(tab);
        self.browser.tabs[tab].number?;
        let host = self.browser.frames.get(frame).and_then(|frame| frame.nodes.first()).map(|node| node.frame.clone());
        let own = |node: Node| Node {
            handle: format!("{frame}/{}", node.handle),
            frame: host.clone().unwrap_or_default(),
            ..node
        };
        Some(match serde_json::from_str(payload) {
            Ok(Report::View { view }) => {
                self.hosts.extend(self.browser.take_view(frame, view).then(|| frame.to_owned()));
                Signal::Scene(self.browser.scene(tab))
            }
            Ok(Report::Act { action, node }) => Signal::Act { place, action, node: node.map(own) },
            Ok(Report::Doubled) => Signal::Doubled,
            Ok(Report::Typed { node, before, newline }) => Signal::Typed { place, node: own(node), before, newline },
            Ok(Report::Chose { node }) => Signal::Chose { place, node: own(node) },
            Err(_) => Signal::gap(place, "the page reported something that could not be read"),
        })
    }
}

impl Source for Capture {
    fn poll(&mut self, patience: Duration) -> Result<Vec<Signal>> {
        let outcome = self.browser.pump(patience);
        let mut signals = self.signals();
        for frame in std::mem::take(&mut self.hosts) {
            // The frame may be gone by now. Typing into a root that stayed closed is reported as a gap.
            let _ = self.browser.open_shadows(&frame);
        }
        match outcome {
            Err(error) if signals.is_empty() && !self.browser.process.has_quit() => return Err(error),
            Err(_) if signals.is_empty() => signals.push(Signal::Closed),
            _ => signals.extend(self.browser.tabs.iter().all(|tab| tab.closed).then_some(Signal::Closed)),
        }
        Ok(signals)
    }

    fn finish(&mut self) -> Vec<Signal> {
        let open: Vec<_> =
            (0..self.browser.tabs.len()).filter(|tab| self.browser.tabs[*tab].number.is_some()).collect();
        let scenes: Vec<_> =
            open.into_iter().filter_map(|tab| self.browser.look(tab, None).ok()).map(Signal::Scene).collect();
        self.signals().into_iter().chain(scenes).collect()
    }

    fn checkpoint(&mut self, redactor: &Redactor) -> Result<()> {
        self.browser.save_logins(redactor)
    }
}
