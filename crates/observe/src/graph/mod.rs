//! Projects, packets and runs, and what passed between them. Only evidence makes an arrow.

mod draw;
mod runs;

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

wb_core::words! {
    pub enum NodeKind {
        Project = "project",
        Packet = "packet",
        Run = "run",
    }
}

wb_core::words! {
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
        let (mut graph, mut damaged) = (Self::default(), Vec::new());
        let is_wanted =
            |project: &Project| extent.project.as_ref().is_none_or(|only| only.identity() == project.identity());
        let mut projects = HashMap::new();
        let mut runs = Vec::new();
        for run in runs::since(places, extent.since, &mut damaged)? {
            let folder = run.dispatch.binding.as_ref().map(|it| it.worktree.as_ref().unwrap_or(&it.cwd).clone());
            let project =
                folder.map(|folder| projects.entry(folder).or_insert_with_key(|it| Project::at(it.as_ref())).clone());
            if project.as_ref().map_or(extent.project.is_none(), is_wanted) {
                runs.push((run, project));
            }
        }
        graph.warnings.extend(damaged.iter().map(ToString::to_string));
        graph.keep_newest(&mut runs, extent.limit, "older run");

        let sent: HashSet<_> = runs.iter().filter_map(|(run, _)| run.dispatch.packet.as_ref()).collect();
        let (used, others): (Vec<_>, Vec<_>) =
            wb_packet::stored(places)?.into_iter().partition(|it| sent.contains(&it.id));
        let is_outdated = |other: &Stored| {
            used.iter().any(|it| (&it.project, &it.name) == (&other.project, &other.name) && it.version > other.version)
        };
        let only = extent.project.as_ref().map(Project::key);
        let mut unused = wb_packet::newest(others);
        unused.retain(|it| !is_outdated(it) && only.as_ref().is_none_or(|only| *only == it.project));
        let mut unused = graph.manifests(&unused);
        unused.retain(|packet| packet.frozen_at >= extent.since);
        unused.sort_by_key(|packet| packet.frozen_at);
        graph.keep_newest(&mut unused, extent.limit, "older unused packet");

        let packets = [graph.manifests(&used), unused].concat();
        for packet in &packets {
            graph.add_node(&packet.id, NodeKind::Packet, packet.title(), packet.task.clone());
            graph.add_member(places, &Project::at(&packet.root()), &packet.id);
        }
        for (run, project) in &runs {
            let id = run_id(&run.id);
            if let Some(node) = graph.add_node(&id, NodeKind::Run, run.id.to_string(), run.dispatch.title.clone()) {
                (node.harness, node.state) = (run.dispatch.harness.clone(), Some(run.state));
            }
            project.iter().for_each(|project| graph.add_member(places, project, &id));
        }
        graph.add_flows(&packets, runs.iter().map(|(run, _)| run));
        Ok(graph)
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
            let (Some(packet), id) = (&run.dispatch.packet, run_id(&run.id)) else { continue };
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
        let (id, folder) = (format!("project:{}", project.key()), project.identity());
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
        let (id, flowed) = (format!("{kind}:{from}>{to}"), !matches!(kind, EdgeKind::Membership | EdgeKind::Offered));
        self.edges.push(Edge { observed: observed(&id), id, kind, from: from.to_owned(), to: to.to_owned(), flowed });
    }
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
