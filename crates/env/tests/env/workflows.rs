//! Editing and measuring a task graph.

use stratiform_env::Workflow;
use stratiform_env::model::testing::{self, Scope};
use stratiform_env::model::*;

fn workflow(runtimes: &[f64], edges: &[(usize, usize, u64)]) -> Workflow {
    let mut workflow = Workflow::new();
    runtimes.iter().enumerate().for_each(|(at, &time)| _ = workflow.add(Task::new(format!("t{at}")).with_work(time)));
    edges.iter().for_each(|&(a, b, data)| workflow.connect(TaskId::new(a), TaskId::new(b), Bytes(data)).unwrap());
    workflow
}

#[test]
fn an_edge_is_refused_exactly_when_it_would_close_a_cycle() {
    for seed in 0..30 {
        let (mut graph, mut rng) = (workflow(&[1.0; 8], &[]), Rng::new(seed));
        for _ in 0..30 {
            let [parent, child] = [(); 2].map(|()| TaskId::new(rng.below(9)));
            let mut workload = Workload::from(graph.clone());
            workload.link(parent, child, Bytes::ZERO);
            assert_eq!(graph.connect(parent, child, Bytes::ZERO).is_ok(), workload.validate().is_ok());
        }
    }
}

#[test]
fn measures_follow_the_longest_chains() {
    let graph =
        workflow(&[1.0, 2.0, 9.0, 3.0, 1.0, 4.0], &[(0, 1, 0), (0, 2, 0), (1, 3, 0), (3, 4, 0), (2, 4, 0), (0, 5, 0)]);
    assert_eq!((graph.depth(), graph.width()), (4, 3));
    assert_eq!((graph.critical_path(), graph.critical_time()), ([0, 2, 4].map(TaskId::new).to_vec(), Seconds(11.0)));
    let empty = Workflow::new();
    assert_eq!(
        (empty.depth(), empty.width(), empty.critical_path(), empty.critical_time()),
        (0, 0, vec![], Seconds::ZERO)
    );
}

#[test]
fn reduction_drops_implied_edges_unless_they_carry_data() {
    let graph = workflow(&[1.0; 5], &[(0, 3, 0), (0, 1, 0), (1, 2, 0), (2, 3, 0), (0, 2, 7), (1, 3, 0), (0, 4, 0)]);
    let reduced = Workload::from(graph.reduced());
    let left: Vec<_> = reduced.edges().iter().map(|edge| (edge.parent.index(), edge.child.index())).collect();
    assert_eq!(left, [(0, 1), (1, 2), (2, 3), (0, 2), (0, 4)]);
}

#[test]
fn a_long_chain_built_backwards_needs_no_deep_stack() {
    let edges: Vec<_> = (1..100_000).map(|at| (at, at - 1, 0)).collect();
    let mut chain = workflow(&vec![1.0; 100_000], &edges).reduced();
    assert!(chain.connect(TaskId::new(0), TaskId::new(99_999), Bytes::ZERO).is_err());
    assert_eq!((chain.depth(), chain.critical_time()), (100_000, Seconds(1e5)));
}

#[test]
fn a_workload_comes_back_unchanged() {
    let mut matrix = Workload::from_matrix(TimeMatrix::new(2, vec![4.0, 3.0, 5.0, 6.0]).unwrap());
    let extra = matrix.add(Task::new("extra").with_work(1.0));
    matrix.link(extra, TaskId::new(1), Bytes(1));
    assert_eq!(Workflow::try_from(&matrix).unwrap().critical_time(), Seconds(6.0));
    let shared = stratiform_env::builtin::workload("tenants").unwrap();
    for workload in
        (0..10).map(|seed| testing::problem(Scope::Clouds, 30, seed).workload().clone()).chain([matrix, shared])
    {
        assert_eq!(Workload::from(Workflow::try_from(&workload).unwrap()), workload);
    }
}
