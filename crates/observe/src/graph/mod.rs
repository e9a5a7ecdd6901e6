//! Projects, packets and runs, and what passed between them. Only evidence makes an arrow.

mod draw;
mod runs;

pub use runs::SavedRuns;

use std::collections::{HashMap, HashSet};

pub use runs::RunState;
use schemars::JsonSchema;
use serde::Serialize;
use wb_cli::table::count;
use wb_core::{Grade, Harness, Observed, Record, Result, RunId, Scheme, SourceRef, Time};
use wb_packet::{Manifest, Stored};
use wb_source::Project;
use wb_store::Places;

/// A project, a packet or a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Node {
    /// `project:…`, a packet's id, or `run:…`.
    pub id: String,
    pub kind: NodeKind,
    pub name: String,
    /// A project's folder, a packet's task, or what a run is about.
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<RunState>,
    pub observed: Observed,
}

/// A line between two nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Edge {
    pub id: String,
    pub kind: EdgeKind,
    pub from: String,
    pub to: String,
    /// Text really passed along it. Otherwise it is only structure.
    pub flowed: bool,
    pub observed: Observed,
}

impl Record for Node {
    const TYPE: &'static str = "graph.node";
}

impl Record for Edge {
    const TYPE: &'static str = "graph.edge";
}

wb_core::string_enum! {
    pub enum NodeKind {
        Project = "project",
        Packet = "packet",
        Run = "run",
    }
}

wb_core::string_enum! {
    pub enum EdgeKind {
        /// A packet or a run belongs to a project.
        Membership = "membership",
        /// A packet was sent, with no sign that the harness took it.
        Offered = "offered",
        /// A harness took a packet.
        Accepted = "accepted",
        /// A packet holds a run's reply.
        Reply = "reply",
        /// A run accepted a packet that holds another run's reply.
        Handoff = "handoff",
    }
}

/// How much to draw.
#[derive(Clone, Debug)]
pub struct Extent {
    pub project: Option<Project>,
    pub since: Time,
    /// The most runs, and the most packets that none of those used.
    pub limit: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// What was damaged or left out.
    pub warnings: Vec<String>,
    node_ids: HashSet<String>,
}

impl Graph {
    pub fn read(places: &Places, extent: &Extent) -> Result<Self> {
        let mut graph = Self::default();
        let runs = graph.choose_runs(places, extent)?;
        let packets = graph.choose_packets(places, extent, runs.iter().map(|(run, _)| run))?;
        for packet in &packets {
            graph.add_node(&packet.id, NodeKind::Packet, packet.title(), packet.task.clone());
            graph.add_member(places, &Project::at(&packet.root()), &packet.id);
        }
        for (run, project) in &runs {
            let id = run_id(&run.id);
            if let Some(node) = graph.add_node(&id, NodeKind::Run, run.id.to_string(), run.title.clone()) {
                (node.harness, node.state) = (run.harness.clone(), Some(run.state));
            }
            project.iter().for_each(|project| graph.add_member(places, project, &id));
        }
        graph.add_flows(&packets, runs.iter().map(|(run, _)| run));
        Ok(graph)
    }

    /// The runs to draw, oldest first, each with its project.
    fn choose_runs(&mut self, places: &Places, extent: &Extent) -> Result<Vec<(runs::Run, Option<Project>)>> {
        let all = runs::since(places, extent.since)?.report(|warning| self.warnings.push(warning));
        let mut projects_by_folder = HashMap::new();
        let mut chosen = Vec::new();
        for run in all {
            let project = run.folder.as_ref().map(|folder| {
                projects_by_folder.entry(folder.clone()).or_insert_with(|| Project::at(folder.as_ref())).clone()
            });
            if extent
                .project
                .as_ref()
                .is_none_or(|only| project.as_ref().map(Project::identity) == Some(only.identity()))
            {
                chosen.push((run, project));
            }
        }
        self.keep_newest(&mut chosen, extent.limit, "older run");
        Ok(chosen)
    }

    /// The packets that the runs were sent, and then the newest version of each name that none of them was.
    fn choose_packets<'r>(
        &mut self,
        places: &Places,
        extent: &Extent,
        runs: impl Iterator<Item = &'r runs::Run>,
    ) -> Result<Vec<Manifest>> {
        let sent_ids: HashSet<_> = runs.filter_map(|run| run.packet.as_ref()).collect();
        let (sent, others): (Vec<_>, Vec<_>) =
            wb_packet::stored(places)?.into_iter().partition(|packet| sent_ids.contains(&packet.id));

        let only_project = extent.project.as_ref().map(Project::key);
        let mut unused = wb_packet::newest(others);
        unused.retain(|packet| only_project.as_ref().is_none_or(|only| *only == packet.project));
        unused.retain(|packet| !sent.iter().any(|other| is_later_version(other, packet)));
        let mut unused = self.manifests(&unused);
        unused.retain(|packet| packet.frozen_at >= extent.since);
        unused.sort_by_key(|packet| packet.frozen_at);
        self.keep_newest(&mut unused, extent.limit, "older unused packet");
        Ok([self.manifests(&sent), unused].concat())
    }

    fn add_flows<'r>(&mut self, packets: &[Manifest], runs: impl Iterator<Item = &'r runs::Run>) {
        let mut authors = HashMap::new();
        for packet in packets {
            let replies = replies_in(packet);
            for author in &replies {
                self.add_node(&run_id(author), NodeKind::Run, author.to_string(), None);
                self.add_edge(EdgeKind::Reply, &run_id(author), &packet.id);
            }
            authors.insert(&packet.id, replies);
        }
        for run in runs {
            let (Some(packet), id) = (&run.packet, run_id(&run.id)) else { continue };
            self.add_node(packet, NodeKind::Packet, packet.clone(), Some("not in the store".into()));
            self.add_edge(if run.accepted { EdgeKind::Accepted } else { EdgeKind::Offered }, packet, &id);
            for author in authors.get(packet).into_iter().flatten().filter(|_| run.accepted) {
                self.add_edge(EdgeKind::Handoff, &run_id(author), &id);
            }
        }
    }

    fn manifests(&mut self, packets: &[Stored]) -> Vec<Manifest> {
        packets.iter().filter_map(|it| it.manifest().map_err(|error| self.warnings.push(error.message)).ok()).collect()
    }

    fn keep_newest<T>(&mut self, oldest_first: &mut Vec<T>, limit: usize, noun: &str) {
        let dropped = oldest_first.drain(..oldest_first.len().saturating_sub(limit)).count();
        if dropped > 0 {
            self.warnings.push(format!("left out {}; -n draws more", count(dropped, noun)));
        }
    }

    fn add_member(&mut self, places: &Places, project: &Project, member: &str) {
        let id = format!("project:{}", project.key());
        let folder = project.identity();
        let name = folder.file_name().unwrap_or(folder.as_os_str()).display().to_string();
        self.add_node(&id, NodeKind::Project, name, Some(places.abbreviate(folder)));
        self.add_edge(EdgeKind::Membership, &id, member);
    }

    /// `None` if there is such a node already.
    fn add_node(&mut self, id: &str, kind: NodeKind, name: String, title: Option<String>) -> Option<&mut Node> {
        let node = Node { id: id.to_owned(), kind, name, title, harness: None, state: None, observed: observed(id) };
        self.node_ids.insert(id.to_owned()).then(|| self.nodes.push_mut(node))
    }

    fn add_edge(&mut self, kind: EdgeKind, from: &str, to: &str) {
        let id = format!("{kind}:{from}>{to}");
        let flowed = !matches!(kind, EdgeKind::Membership | EdgeKind::Offered);
        self.edges.push(Edge { observed: observed(&id), id, kind, from: from.to_owned(), to: to.to_owned(), flowed });
    }
}

fn is_later_version(packet: &Stored, than: &Stored) -> bool {
    packet.project == than.project && packet.name == than.name && packet.version > than.version
}

/// The runs whose replies a packet really says. A reply that is only a reference reaches nobody.
fn replies_in(packet: &Manifest) -> std::collections::BTreeSet<RunId> {
    let said = packet.items.iter().filter(|item| item.reference.is_none()).map(|item| &item.source_ref);
    let replies =
        said.filter(|source| source.scheme() == Some(Scheme::Run) && source.fragment().as_deref() == Some("reply"));
    replies.filter_map(|source| source.path_text().parse().ok()).collect()
}

fn run_id(run: &RunId) -> String {
    format!("run:{run}")
}

fn observed(id: &str) -> Observed {
    Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, format!("graph/{id}")), wb_store::now())
}
