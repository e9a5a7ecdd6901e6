//! The browser's tabs and frames, kept up to date from its events. It makes no calls.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::downloads::Downloads;
use super::events::{Event, TargetInfo};
use super::requests::Requests;
use super::script::WORLD;
use crate::model::{Node, Place, Scene};
use crate::rules::address;

/// The handle of an alert, confirm or prompt. Every other is a frame's id, a slash and the script's own handle.
pub const DIALOG: &str = "dialog";

#[derive(Default)]
pub struct Tabs {
    pub list: Vec<Tab>,
    pub frames: BTreeMap<String, Frame>,
    pub requests: Requests,
    pub downloads: Downloads,
    /// The tab of each session: a page has one, and so has each frame from another site.
    sessions: HashMap<String, usize>,
}

#[derive(Default)]
pub struct Tab {
    /// Also the id of its main frame.
    pub target: String,
    pub session: String,
    /// Given when a page opens it, or the user first goes somewhere in it.
    pub number: Option<usize>,
    pub opener: Option<usize>,
    pub closed: bool,
    pub dialog: Option<Node>,
    url: String,
    title: String,
    is_loading: bool,
}

#[derive(Default)]
pub struct Frame {
    pub tab: usize,
    pub parent: Option<String>,
    pub world: Option<World>,
    host: Option<String>,
    nodes: Vec<Node>,
}

/// Where our script runs in a frame's present document.
#[derive(Clone, PartialEq, Eq)]
pub struct World {
    pub session: String,
    pub context: i64,
}

/// What the script sees in one frame.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    url: String,
    title: String,
    nodes: Vec<Node>,
    is_loading: bool,
    /// It met elements that may have a closed shadow root.
    pub has_shadow_candidates: bool,
}

impl Tab {
    /// Its pages can't answer a call.
    pub fn is_blocked(&self) -> bool {
        self.closed || self.dialog.is_some()
    }
}

impl Tabs {
    /// Takes in a page, or a frame below the session `parent`.
    pub fn attach(&mut self, parent: &str, session: &str, info: &TargetInfo) {
        let tab = self.of_session(parent).unwrap_or_else(|| self.add_tab(session, info));
        self.sessions.insert(session.to_owned(), tab);
    }

    fn add_tab(&mut self, session: &str, info: &TargetInfo) -> usize {
        let tab = self.list.len();
        let target = info.target_id.clone();
        let opener = info.opener_id.as_ref().map(|id| self.frames.get(id).map_or(0, |frame| frame.tab));
        self.frames.insert(target.clone(), Frame { tab, ..Frame::default() });
        self.list.push(Tab { target, opener, session: session.to_owned(), ..Tab::default() });
        if opener.is_some() {
            self.number(tab);
        }
        tab
    }

    /// Updates the tabs, and returns the one that the event belongs to.
    pub fn apply(&mut self, session: &str, event: &Event) -> Option<usize> {
        let session = match event {
            Event::Attached { session_id, .. } | Event::Detached { session_id } => session_id,
            _ => session,
        };
        let tab = self.of_session(session)?;
        match event {
            Event::Detached { .. } => {
                self.sessions.remove(session);
                self.clear_frames(|world| world.session == session);
                self.list[tab].closed |= self.list[tab].session == session;
            }
            Event::FrameAttached { frame_id, parent_frame_id } => {
                self.frame(frame_id, tab).parent = Some(parent_frame_id.clone());
            }
            // Otherwise it has only moved to another process.
            Event::FrameDetached { frame_id, reason } if reason == "remove" => drop(self.frames.remove(frame_id)),
            Event::Navigated { frame } => self.set_address(&frame.id, tab, frame.url.clone() + &frame.url_fragment, ""),
            Event::ContextCreated { context } if context.name == WORLD => {
                let frame = self.frame(&context.aux_data.frame_id, tab);
                frame.world = Some(World { session: session.to_owned(), context: context.id });
                frame.nodes = Vec::new();
            }
            Event::ContextDestroyed { execution_context_id } => {
                self.clear_frames(|world| world.session == session && world.context == *execution_context_id);
            }
            Event::ContextsCleared {} => self.clear_frames(|world| world.session == session),
            Event::DialogOpened { message, url } => {
                // It may come from a frame that is not to be recorded.
                let frame = address::host(url).filter(|host| Some(host) != address::host(&self.list[tab].url).as_ref());
                self.list[tab].dialog = Some(Node {
                    handle: DIALOG.to_owned(),
                    frame: frame.unwrap_or_default(),
                    ..Node::new("dialog", message)
                });
            }
            Event::DialogClosed { .. } => self.list[tab].dialog = None,
            _ => {}
        }
        Some(tab)
    }

    pub fn of_session(&self, session: &str) -> Option<usize> {
        self.sessions.get(session).copied()
    }

    pub fn numbered(&self, number: usize) -> Option<usize> {
        self.list.iter().position(|tab| tab.number == Some(number))
    }

    /// The tab's number, which it is given now if it has none.
    pub fn number(&mut self, tab: usize) -> usize {
        let next = self.count();
        *self.list[tab].number.get_or_insert(next)
    }

    /// The frames of a tab in which our script runs.
    pub fn live_frames(&self, tab: usize) -> Vec<String> {
        let frames = self.frames.iter().filter(|(_, frame)| frame.tab == tab && frame.world.is_some());
        frames.map(|(id, _)| id.clone()).collect()
    }

    pub fn frame_of(&self, world: &World) -> Option<String> {
        self.frames.iter().find(|(_, frame)| frame.world.as_ref() == Some(world)).map(|(id, _)| id.clone())
    }

    pub fn take_view(&mut self, id: &str, view: View) {
        let Some(tab) = self.frames.get(id).map(|frame| frame.tab) else { return };
        self.set_address(id, tab, view.url, &view.title);
        if self.list[tab].target == id {
            self.list[tab].is_loading = view.is_loading;
        }
        let host = self.host(id);
        self.frame(id, tab).nodes = view.nodes.into_iter().map(|node| in_frame(node, id, &host)).collect();
    }

    pub fn nodes(&self, frame: &str) -> Vec<Node> {
        self.frames.get(frame).map(|frame| frame.nodes.clone()).unwrap_or_default()
    }

    /// Adds its frame to a node that the script has described, which makes its handle unique in the tab.
    pub fn qualify(&self, frame: &str, node: Node) -> Node {
        in_frame(node, frame, &self.host(frame))
    }

    pub fn place(&self, tab: usize) -> Place {
        let Tab { number, url, title, .. } = &self.list[tab];
        Place { app: String::new(), tab: number.unwrap_or(usize::MAX), url: url.clone(), title: title.clone() }
    }

    pub fn scene(&self, tab: usize) -> Scene {
        let frames = self.frames.values().filter(|frame| frame.tab == tab && !self.list[tab].closed);
        let nodes = frames.flat_map(|frame| &frame.nodes).chain(&self.list[tab].dialog).cloned().collect();
        Scene {
            place: self.place(tab),
            nodes,
            tabs: self.count(),
            writes_sent: self.requests.writes_sent,
            writes_done: self.requests.writes_done,
            writes_held: self.requests.writes_held,
            refusals: self.requests.refusals.clone(),
            is_busy: !self.list[tab].is_blocked() && (self.list[tab].is_loading || !self.requests.awaited.is_empty()),
            downloads: self.downloads.done,
        }
    }

    fn count(&self) -> usize {
        self.list.iter().filter(|tab| tab.number.is_some()).count()
    }

    /// Empty for a main frame. A frame with no address of its own belongs to the site that made it.
    fn host(&self, id: &str) -> String {
        let frame = self.frames.get(id).filter(|frame| self.list[frame.tab].target != id);
        let mut upwards = std::iter::successors(frame, |frame| self.frames.get(frame.parent.as_ref()?));
        upwards.find_map(|frame| frame.host.clone()).unwrap_or_default()
    }

    fn set_address(&mut self, id: &str, tab: usize, url: String, title: &str) {
        self.frame(id, tab).host = address::host(&url);
        let tab = &mut self.list[tab];
        if tab.target == id {
            tab.url = url;
            tab.title = title.to_owned();
        }
    }

    fn frame(&mut self, id: &str, tab: usize) -> &mut Frame {
        self.frames.entry(id.to_owned()).or_insert_with(|| Frame { tab, ..Frame::default() })
    }

    fn clear_frames(&mut self, is_gone: impl Fn(&World) -> bool) {
        for frame in self.frames.values_mut().filter(|frame| frame.world.as_ref().is_some_and(&is_gone)) {
            frame.world = None;
            frame.nodes = Vec::new();
        }
    }
}

fn in_frame(node: Node, frame: &str, host: &str) -> Node {
    let does = if node.does.is_empty() { String::new() } else { format!("{frame}/{}", node.does) };
    Node { handle: format!("{frame}/{}", node.handle), frame: host.to_owned(), does, ..node }
}
