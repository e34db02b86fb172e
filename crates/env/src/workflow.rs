//! A task graph that can be edited and measured without a platform.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{has_path_connecting, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::model::{Bytes, Error, ErrorKind, Seconds, Task, TaskId, Tenant, TimeMatrix, Workload};

/// Tasks and the edges between them, which never form a cycle.
///
/// It converts to and from a [`Workload`], keeping the order of tasks and edges.
///
/// ```
/// use stratiform_env::{Workflow, model::*};
///
/// let mut workflow = Workflow::new();
/// let [fetch, align, index] = [("fetch", 5.0), ("align", 60.0), ("index", 20.0)]
///     .map(|(id, seconds)| workflow.add(Task::new(id).with_runtime(Seconds(seconds))));
/// workflow.connect(fetch, align, Bytes::mb(100))?;
/// workflow.connect(fetch, index, Bytes::mb(100))?;
/// assert!(workflow.connect(align, fetch, Bytes::ZERO).is_err());
///
/// assert_eq!((workflow.depth(), workflow.width()), (2, 2));
/// assert_eq!((workflow.critical_path(), workflow.critical_time()), (vec![fetch, align], Seconds(65.0)));
/// assert_eq!(Workload::from(workflow).edges().len(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Workflow {
    graph: DiGraph<Task, Bytes>,
    matrix: Option<TimeMatrix>,
    tenants: Vec<Tenant>,
    /// Whether some edge leads to a task that was added before its parent.
    has_back_edge: bool,
}

fn node(task: TaskId) -> NodeIndex {
    NodeIndex::new(task.index())
}

fn id(node: NodeIndex) -> TaskId {
    TaskId::new(node.index())
}

/// The first of the tasks with the most time below them.
fn longest(below: &[f64], tasks: impl Iterator<Item = NodeIndex>) -> Option<NodeIndex> {
    tasks.max_by(|a, b| below[a.index()].total_cmp(&below[b.index()]).then(b.cmp(a)))
}

impl Workflow {
    /// A workflow with no tasks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a task after those already there.
    pub fn add(&mut self, task: Task) -> TaskId {
        id(self.graph.add_node(task))
    }

    /// Makes `child` wait for `parent`, and for `data` to arrive from it.
    ///
    /// Fails, changing nothing, if either task is unknown or the edge would close a cycle. It takes constant time as
    /// long as parents are added before their children; otherwise it may search the graph.
    pub fn connect(&mut self, parent: TaskId, child: TaskId, data: Bytes) -> Result<(), Error> {
        let refuse = |message| Err(Error::new(ErrorKind::Invalid, message));
        let (Some(first), Some(second)) = (self.task(parent), self.task(child)) else {
            return refuse(format!("the workflow has no task number {}", parent.max(child).index()));
        };
        let (from, to) = (node(parent), node(child));
        let has_back_edge = self.has_back_edge || from > to;
        let has = |node, direction| self.graph.neighbors_directed(node, direction).next().is_some();
        let may_close = has_back_edge && has(from, Incoming) && has(to, Outgoing);
        if from == to || may_close && has_path_connecting(&self.graph, to, from, None) {
            return refuse(format!("an edge from `{}` to `{}` would close a cycle", first.id(), second.id()));
        }
        self.has_back_edge = has_back_edge;
        self.graph.add_edge(from, to, data);
        Ok(())
    }

    /// One task, if the workflow has it.
    pub fn task(&self, task: TaskId) -> Option<&Task> {
        self.graph.node_weight(node(task))
    }

    /// The tasks on the longest chain.
    pub fn depth(&self) -> usize {
        self.levels().into_iter().max().map_or(0, |last| last + 1)
    }

    /// The most tasks on one level, where a task's level is the length of the longest chain above it.
    pub fn width(&self) -> usize {
        let mut levels = self.levels();
        levels.sort_unstable();
        levels.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0)
    }

    /// The chain with the most run time. Transfers are free.
    ///
    /// A task counts with its run time at speed 1 or, if it has none, the least of its own run times.
    pub fn critical_path(&self) -> Vec<TaskId> {
        let below = self.times_below();
        let first = longest(&below, self.graph.externals(Incoming));
        std::iter::successors(first, |&task| longest(&below, self.graph.neighbors(task))).map(id).collect()
    }

    /// The run time of the [critical path](Self::critical_path).
    pub fn critical_time(&self) -> Seconds {
        Seconds(self.times_below().into_iter().fold(0.0, f64::max))
    }

    /// Drops each edge without data whose order a longer chain already implies.
    ///
    /// Where no edge carries data, this is the transitive reduction. It takes time O(n e) at worst.
    #[must_use]
    pub fn reduced(self) -> Self {
        let (graph, levels) = (&self.graph, self.levels());
        let mut is_implied = vec![false; graph.edge_count()];
        let mut reached_from = vec![None; graph.node_count()];
        for task in graph.node_indices() {
            let bare = || graph.edges(task).filter(|edge| *edge.weight() == Bytes::ZERO);
            let Some(deepest) = bare().map(|edge| levels[edge.target().index()]).max() else { continue };
            let mut open: Vec<_> = graph.neighbors(task).collect();
            while let Some(next) = open.pop() {
                if levels[next.index()] < deepest {
                    open.extend(
                        graph.neighbors(next).filter(|child| reached_from[child.index()].replace(task) != Some(task)),
                    );
                }
            }
            bare().for_each(|edge| is_implied[edge.id().index()] = reached_from[edge.target().index()] == Some(task));
        }
        let graph =
            self.graph.filter_map_owned(|_, task| Some(task), |edge, data| (!is_implied[edge.index()]).then_some(data));
        Self { graph, ..self }
    }

    fn order(&self) -> Vec<NodeIndex> {
        toposort(&self.graph, None).unwrap_or_default()
    }

    fn levels(&self) -> Vec<usize> {
        let mut levels = vec![0; self.graph.node_count()];
        for task in self.order() {
            let parents = self.graph.neighbors_directed(task, Incoming);
            levels[task.index()] = parents.map(|parent| levels[parent.index()] + 1).max().unwrap_or(0);
        }
        levels
    }

    /// By task, the run time of the longest chain that starts with it.
    fn times_below(&self) -> Vec<f64> {
        let mut below = vec![0.0; self.graph.node_count()];
        for task in self.order().into_iter().rev() {
            let next = longest(&below, self.graph.neighbors(task));
            below[task.index()] = self.runtime(task) + next.map_or(0.0, |child| below[child.index()]);
        }
        below
    }

    fn runtime(&self, node: NodeIndex) -> f64 {
        let task = &self.graph[node];
        let row = (0..).map_while(|machine| self.matrix.as_ref()?.get(node.index(), machine));
        let own = task.runtimes().map(|(_, time)| time).chain(row);
        task.work().or_else(|| own.map(|time| time.0).reduce(f64::min)).unwrap_or(0.0)
    }
}

impl TryFrom<&Workload> for Workflow {
    type Error = Error;

    /// Fails if the workload is not [valid](Workload::validate).
    fn try_from(workload: &Workload) -> Result<Self, Error> {
        workload.validate()?;
        let mut graph = DiGraph::with_capacity(workload.tasks().len(), workload.edges().len());
        workload.tasks().iter().for_each(|task| _ = graph.add_node(task.clone()));
        workload.edges().iter().for_each(|edge| _ = graph.add_edge(node(edge.parent), node(edge.child), edge.data));
        let has_back_edge = workload.edges().iter().any(|edge| edge.parent > edge.child);
        Ok(Self { graph, matrix: workload.matrix().cloned(), tenants: workload.tenants().to_vec(), has_back_edge })
    }
}

impl From<Workflow> for Workload {
    fn from(workflow: Workflow) -> Self {
        let (nodes, edges) = workflow.graph.into_nodes_edges();
        let mut tasks = nodes.into_iter().map(|node| node.weight);
        let rows = workflow.matrix.map_or_else(Self::new, Self::from_matrix);
        let mut workload = rows.map_tasks(|row| tasks.next().unwrap_or(row));
        tasks.for_each(|task| _ = workload.add(task));
        edges.iter().for_each(|edge| workload.link(id(edge.source()), id(edge.target()), edge.weight));
        workflow.tenants.into_iter().fold(workload, Self::with_tenant)
    }
}
