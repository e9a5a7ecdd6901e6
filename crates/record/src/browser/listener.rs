//! From the browser's events to signals. Each is converted as it arrives, so that it meets the tabs as they were then.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use super::events::Event;
use super::requests::Write;
use super::tabs::{Tabs, View, World};
use crate::backend::Signal;
use crate::model::{Action, Effect, Field, Node, Place, Side};
use crate::rules::address;

#[derive(Default)]
pub struct Listener {
    pub signals: Vec<Signal>,
    /// Frames that may have closed shadow roots to open.
    pub frames_to_probe: BTreeSet<String>,
    /// Tabs in which the user has acted. The effect may show in any of their frames.
    pub active_tabs: BTreeSet<usize>,
    /// Frames in which the user was typing before they acted in another.
    pub frames_left: Vec<String>,
    typing_frame: Option<String>,
    /// The frame and the id of each input whose file chooser has opened.
    pub file_inputs: Vec<(String, i64)>,
    navigations: HashMap<usize, Navigation>,
    dialogs: HashMap<usize, Node>,
    last_action: Option<LastAction>,
}

struct LastAction {
    tab: usize,
    frame: String,
    /// In milliseconds, by the pages' clock.
    at: u64,
}

/// What is known of a tab's next page. If a page asked for it, it is an effect and not an action.
#[derive(Default)]
struct Navigation {
    is_popup: bool,
    requested: Vec<String>,
    /// The URL that began to load. Older browsers don't report it.
    started: Option<String>,
}

impl Navigation {
    /// A page's request may not navigate at all, as with a download, so it counts only if its URL is the one that started.
    fn is_by_page(&self) -> bool {
        self.is_popup
            || self
                .requested
                .iter()
                .any(|url| self.started.as_ref().is_none_or(|started| address::clean(started) == *url))
    }
}

/// What the script sends.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Report {
    View { view: View, changed_at: u64 },
    ShadowCandidates,
    Act { action: Action, node: Option<Node>, at: u64 },
    DoubleClicked,
    PointedAt { nodes: Vec<Node> },
    Dragged,
    Dropped { label: String, to: Node, side: Side },
    Uploaded { node: Option<Node>, names: Vec<String>, dropped: bool },
    SelectedAll,
    Typed { node: Node, before: String, newline: bool },
    Chose { node: Node },
    Slid { node: Node },
    Restyled,
}

impl Listener {
    /// `tabs` must have been updated with the event already.
    pub fn on_event(
        &mut self,
        tabs: &mut Tabs,
        tab: Option<usize>,
        session: String,
        event: Event,
        write: Option<Write>,
    ) {
        self.signals.extend(write.map(|write| match write {
            Write::Sent(kind) => Signal::WriteSent(kind),
            Write::Done => Signal::WriteSucceeded,
        }));
        self.signals.extend(matches!(event, Event::DownloadBegan { .. }).then_some(Signal::Caused(Effect::Download)));
        let Some(tab) = tab else { return };
        let main = &tabs.list[tab].target;
        match event {
            Event::Reported { execution_context_id: context, payload } if tabs.list[tab].number.is_some() => {
                if let Some(frame) = tabs.frame_of(&World { session, context }) {
                    self.on_report(tabs, tab, frame, &payload);
                }
            }
            Event::Attached { target_info, .. } if target_info.target_id == *main => {
                if let Some(opener) = tabs.list[tab].opener {
                    self.navigations.entry(tab).or_default().is_popup = true;
                    self.signals.push(Signal::Scene(tabs.scene(opener)));
                }
            }
            // A pop-up that closes itself has no other way to show that its button worked.
            Event::Detached { .. } if tabs.list[tab].closed && tabs.list[tab].opener.is_some() => {
                self.signals.push(Signal::Scene(tabs.scene(tab)));
            }
            Event::NavigationRequested { frame_id, url, disposition }
                if frame_id == *main && disposition == "currentTab" =>
            {
                self.navigations.entry(tab).or_default().requested.push(address::clean(&url));
            }
            Event::NavigationStarted { frame_id, url } if frame_id == *main => {
                self.navigations.entry(tab).or_default().started = Some(url);
            }
            Event::Navigated { frame } if frame.id == *main && address::origin(&frame.url).is_some() => {
                let navigation = self.navigations.remove(&tab).unwrap_or_default();
                if !navigation.is_by_page() {
                    // What the user asked for. Where a redirect has led is the effect.
                    let url = navigation.started.filter(|url| address::origin(url).is_some());
                    let url = url.unwrap_or(frame.url + &frame.url_fragment);
                    let place = Place { tab: tabs.number(tab), url, ..Place::default() };
                    self.signals.push(Signal::Act { place, action: Action::Open, node: None });
                }
            }
            Event::DialogOpened { .. } => {
                self.dialogs.extend(tabs.list[tab].dialog.clone().map(|dialog| (tab, dialog)));
                self.signals.push(Signal::Scene(tabs.scene(tab)));
            }
            Event::DialogClosed { result, user_input } => self.on_dialog_closed(tabs, tab, result, user_input),
            Event::ChooserOpened { frame_id, backend_node_id } => {
                self.file_inputs.push((frame_id, backend_node_id));
                self.signals.push(Signal::ChooserOpened);
            }
            Event::SocketUsed { response } if !response.is_upkeep() => self.signals.push(Signal::UsedSocket),
            Event::Crashed {} => self.signals.push(Signal::gap(tabs.place(tab), "the page crashed")),
            _ => {}
        }
    }

    fn on_dialog_closed(&mut self, tabs: &Tabs, tab: usize, accept: bool, value: String) {
        let Some(dialog) = self.dialogs.remove(&tab) else { return };
        let place = tabs.place(tab);
        if !value.is_empty() {
            let node = Node { field: Some(Field { value, ..Field::default() }), ..dialog.clone() };
            self.signals.push(Signal::Typed { place: place.clone(), node, before: String::new(), newline: false });
        }
        self.signals.push(Signal::Act { place, action: Action::Answer { accept }, node: Some(dialog) });
        self.signals.push(Signal::Scene(tabs.scene(tab)));
        self.active_tabs.insert(tab);
    }

    fn on_view(&mut self, tabs: &mut Tabs, tab: usize, frame: &str, view: View, changed_at: u64) {
        // Each frame reports by itself, so this change may be older than an action that another frame has reported.
        let is_before_action = self
            .last_action
            .as_ref()
            .is_some_and(|last| last.tab == tab && last.frame != frame && changed_at < last.at);
        let old = is_before_action.then(|| tabs.nodes(frame));
        if view.has_shadow_candidates {
            self.frames_to_probe.insert(frame.to_owned());
        }
        tabs.take_view(frame, view);
        if let Some(old) = old {
            self.signals.push(Signal::ChangedBeforeAction { old, new: tabs.nodes(frame) });
        }
        self.signals.push(Signal::Scene(tabs.scene(tab)));
    }

    fn on_report(&mut self, tabs: &mut Tabs, tab: usize, frame: String, payload: &str) {
        let place = tabs.place(tab);
        let qualify = |node| tabs.qualify(&frame, node);
        let signal = match serde_json::from_str(payload) {
            Ok(Report::View { view, changed_at }) => return self.on_view(tabs, tab, &frame, view, changed_at),
            Ok(Report::ShadowCandidates) => return self.frames_to_probe.extend([frame]),
            Ok(Report::Act { action, node, at }) => {
                self.last_action = Some(LastAction { tab, frame: frame.clone(), at });
                self.frames_left.extend(self.typing_frame.take_if(|typing| *typing != frame));
                Signal::Act { place, action, node: node.map(qualify) }
            }
            Ok(Report::DoubleClicked) => Signal::DoubleClicked,
            Ok(Report::PointedAt { nodes }) => Signal::PointedAt(nodes.into_iter().map(qualify).collect()),
            Ok(Report::Dragged) => Signal::Dragged,
            Ok(Report::Dropped { label, to, side }) => Signal::Dropped { label, to: qualify(to), side },
            Ok(Report::Uploaded { node, names, dropped }) => {
                Signal::Uploaded { place, node: node.map(qualify), names, dropped }
            }
            Ok(Report::SelectedAll) => Signal::SelectedAll,
            Ok(Report::Typed { node, before, newline }) => {
                self.frames_left.extend(self.typing_frame.replace(frame.clone()).filter(|typing| *typing != frame));
                Signal::Typed { place, node: qualify(node), before, newline }
            }
            Ok(Report::Chose { node }) => Signal::Chose { place, node: qualify(node) },
            Ok(Report::Slid { node }) => Signal::Slid { place, node: qualify(node) },
            Ok(Report::Restyled) => Signal::Restyled,
            Err(_) => Signal::gap(place, "the page reported something that could not be read"),
        };
        self.signals.push(signal);
        self.active_tabs.insert(tab);
    }
}
