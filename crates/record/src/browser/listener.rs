//! From the browser's events to signals. Each is turned as it comes, while the tabs are as they were then.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use super::events::Event;
use super::tabs::{Tabs, View, World};
use super::writes::Write;
use crate::capture::Signal;
use crate::model::{Action, Effect, Field, Node, Place};
use crate::rules::address;

#[derive(Default)]
pub struct Listener {
    pub signals: Vec<Signal>,
    /// Frames that may have closed shadow roots to open.
    pub suspicious: BTreeSet<String>,
    /// Tabs in which the user has acted. The effect may show in any of their frames.
    pub stirred: BTreeSet<usize>,
    navigations: HashMap<usize, Navigation>,
    dialogs: HashMap<usize, Node>,
    /// The tab and frame of the last action, and when it was by the pages' clock.
    last_act: Option<(usize, String, u64)>,
}

/// What is known of a tab's next page. If a page asked for it, it is an effect and not an action.
#[derive(Default)]
struct Navigation {
    is_popup: bool,
    requested: Vec<String>,
    /// Older browsers don't say.
    started: Option<String>,
}

impl Navigation {
    /// A request may come to nothing, as a download does, and be followed by one of the user's.
    fn is_by_page(&self) -> bool {
        self.is_popup || self.requested.iter().any(|url| self.started.as_ref().is_none_or(|started| started == url))
    }
}

/// What the script sends.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Report {
    View { view: View, changed_at: u64 },
    Suspects,
    Act { action: Action, node: Option<Node>, at: u64 },
    Doubled,
    Dragged,
    Typed { node: Node, before: String, newline: bool },
    Chose { node: Node },
}

impl Listener {
    /// `tabs` have taken the event in already.
    pub fn hear(&mut self, tabs: &mut Tabs, tab: Option<usize>, session: String, event: Event, write: Option<Write>) {
        self.signals.extend(write.map(|write| match write {
            Write::Sent { deletes } => Signal::Wrote { deletes },
            Write::Done => Signal::Written,
        }));
        self.signals.extend(matches!(event, Event::DownloadBegan { .. }).then_some(Signal::Caused(Effect::Download)));
        let Some(tab) = tab else { return };
        let main = &tabs.list[tab].target;
        match event {
            Event::Reported { execution_context_id: context, payload } if tabs.list[tab].number.is_some() => {
                if let Some(frame) = tabs.frame_of(&World { session, context }) {
                    self.report(tabs, tab, frame, &payload);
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
                self.navigations.entry(tab).or_default().started = Some(address::clean(&url));
            }
            Event::Navigated { frame } if frame.id == *main && address::origin(&frame.url).is_some() => {
                let navigation = self.navigations.remove(&tab).unwrap_or_default();
                if !navigation.is_by_page() {
                    let place = Place { tab: tabs.number(tab), url: frame.url, ..Place::default() };
                    self.signals.push(Signal::Act { place, action: Action::Open, node: None });
                }
            }
            Event::DialogOpened { .. } => {
                self.dialogs.extend(tabs.list[tab].dialog.clone().map(|dialog| (tab, dialog)));
                self.signals.push(Signal::Scene(tabs.scene(tab)));
            }
            Event::DialogClosed { result, user_input } => self.answered(tabs, tab, result, user_input),
            Event::Crashed {} => self.signals.push(Signal::gap(tabs.place(tab), "the page crashed")),
            _ => {}
        }
    }

    fn answered(&mut self, tabs: &Tabs, tab: usize, accept: bool, value: String) {
        let Some(dialog) = self.dialogs.remove(&tab) else { return };
        let place = tabs.place(tab);
        if !value.is_empty() {
            let node = Node { field: Some(Field { value, ..Field::default() }), ..dialog.clone() };
            self.signals.push(Signal::Typed { place: place.clone(), node, before: String::new(), newline: false });
        }
        self.signals.push(Signal::Act { place, action: Action::Answer { accept }, node: Some(dialog) });
        self.signals.push(Signal::Scene(tabs.scene(tab)));
        self.stirred.insert(tab);
    }

    fn report(&mut self, tabs: &mut Tabs, tab: usize, frame: String, payload: &str) {
        let (place, own) = (tabs.place(tab), |node| tabs.own(&frame, node));
        let signal = match serde_json::from_str(payload) {
            Ok(Report::View { view, changed_at }) => {
                // Each frame reports by itself, so its news may be older than an action in another.
                let is_earlier = self
                    .last_act
                    .as_ref()
                    .is_some_and(|(in_tab, in_frame, at)| *in_tab == tab && *in_frame != frame && changed_at < *at);
                let old = is_earlier.then(|| tabs.nodes(&frame));
                self.suspicious.extend(view.suspects.then(|| frame.clone()));
                tabs.take_view(&frame, view);
                self.signals.extend(old.map(|old| Signal::Earlier { old, new: tabs.nodes(&frame) }));
                return self.signals.push(Signal::Scene(tabs.scene(tab)));
            }
            Ok(Report::Suspects) => return self.suspicious.extend([frame]),
            Ok(Report::Act { action, node, at }) => {
                self.last_act = Some((tab, frame.clone(), at));
                Signal::Act { place, action, node: node.map(own) }
            }
            Ok(Report::Doubled) => Signal::Doubled,
            Ok(Report::Dragged) => Signal::Dragged,
            Ok(Report::Typed { node, before, newline }) => Signal::Typed { place, node: own(node), before, newline },
            Ok(Report::Chose { node }) => Signal::Chose { place, node: own(node) },
            Err(_) => Signal::gap(place, "the page reported something that could not be read"),
        };
        self.signals.push(signal);
        self.stirred.insert(tab);
    }
}
