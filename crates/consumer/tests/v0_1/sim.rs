//! `sim`: policies, replays, risk, the adapters and a data centre.

use stratiform_sim::model::*;
use stratiform_sim::{
    CentreSimulation, Chance, Change, Contention, Execution, LogEntry, PlannerAsPolicy, PolicyAsPlanner, Risk,
    Simulation,
};

/// Starts each waiting task where it first fits.
struct Eager;

impl Policy for Eager {
    fn react(&mut self, _: &Event, turn: &mut Turn<'_>) {
        for task in turn.waiting().collect::<Vec<_>>() {
            turn.first_fit(task).map(|machine| turn.start(task, machine));
        }
    }
}

struct Still;

impl Consolidator for Still {
    fn rebalance(&mut self, _: &mut HostTurn<'_>) {}
}

fn tasks() -> Workload {
    (0..4).map(|at| Task::new(format!("t{at}")).with_runtime(Seconds(100.0))).collect()
}

/// Four tasks of 100 s on two machines, which cost 1 a second each.
fn problem(failure_rate: f64) -> Problem {
    let machine = Machine::new("box").with_count(2).with_price_per_hour(Money(3600.0)).with_failure_rate(failure_rate);
    Problem::new(tasks(), Platform::new().with_machine(machine)).unwrap()
}

fn planner() -> PolicyAsPlanner {
    PolicyAsPlanner::new(|| Ok(Box::new(Eager)))
}

fn plan(problem: &Problem) -> Schedule {
    planner().plan(problem, &Goal::default(), &mut Run::new(0)).unwrap().into_best()
}

#[test]
fn a_policy_runs_under_an_observer() -> Result<(), Error> {
    let (problem, mut log) = (problem(0.0), Vec::<LogEntry>::new());
    let simulation: Simulation<'_> =
        Simulation::new(&problem).with_network(Contention::Shared).with_cancel(Cancel::new());
    let execution: Execution = simulation.with_observer(|entry: &LogEntry| log.push(entry.clone())).run(&mut Eager)?;

    let (metrics, schedule, cut): (&Metrics, &Schedule, Option<&str>) =
        (execution.metrics(), execution.schedule(), execution.cut_short());
    assert_eq!((metrics.makespan, schedule.slots().count(), cut), (Seconds(200.0), 4, None));
    let (events, violations): (u64, Vec<Violation>) = (execution.events(), execution.check(&problem)?);
    assert!(events >= log.len() as u64 && violations.is_empty());

    let last = log.iter().rfind(|entry| entry.change() == Change::Finished).unwrap();
    let (time, task, machine): (Seconds, Option<TaskId>, Option<MachineId>) =
        (last.time(), last.task(), last.machine());
    let schedule: Schedule = execution.clone().into_schedule();
    assert_eq!((time, machine), (Seconds(200.0), schedule.slot(task.unwrap()).map(|slot| slot.machine)));
    assert_ne!(log[0], *last);
    Ok(())
}

#[test]
fn changes_have_the_names_of_the_event_log() {
    use Change::*;
    let of_tasks = [Submitted, Queued, Sent, Received, Started, Finished, Preempted, Interrupted, Rejected, Failed];
    let names: [&'static str; 10] = of_tasks.map(Change::name);
    assert_eq!(
        names.join(" "),
        "submitted queued sent received started finished preempted interrupted rejected failed"
    );
    assert_eq!([Leased, Up, Down, Released].map(Change::name), ["leased", "up", "down", "released"]);
    assert_eq!(Contention::default(), Contention::Shared);
}

#[test]
fn failures_waste_work_and_a_limit_cuts_a_run_short() -> Result<(), Error> {
    let problem = problem(1.0);
    let execution = Simulation::new(&problem).with_failures(true).with_retries(1).run(&mut Eager)?;
    let (failures, attempts, time): (usize, usize, Seconds) =
        (execution.machine_failures(), execution.wasted_attempts(), execution.wasted_time());
    assert!(failures >= 8 && attempts == 8 && time > Seconds::ZERO && execution.metrics().failed == 4);
    assert!(Simulation::new(&problem).with_event_limit(1).run(&mut Eager)?.cut_short().is_some());
    Ok(())
}

#[test]
fn a_plan_is_replayed_once_and_many_times() -> Result<(), Error> {
    let problem = problem(0.0);
    let plan = plan(&problem);
    assert_eq!(Simulation::new(&problem).with_network(Contention::Ideal).replay(&plan)?.schedule(), &plan);

    let mut noisy = Simulation::new(&problem).with_seed(3).with_noise(0.2).with_bandwidth_noise(0.1).with_threads(2);
    let once = noisy.replay(&plan)?;
    let drawn: std::borrow::Cow<'_, Problem> = once.drawn(&problem)?;
    assert!(check(&drawn, once.schedule()).is_empty() && !check(&problem, once.schedule()).is_empty());

    let risk: Risk = noisy.risk(40, |mut run: Simulation<'_>| run.replay(&plan))?;
    let (runs, incomplete, finish, cost): (usize, usize, Seconds, Money) =
        (risk.runs(), risk.incomplete(), risk.finish(0.5), risk.cost(1.0));
    let (on_time, cheap): (Chance, Chance) = (risk.on_time(finish), risk.within_budget(cost));
    let (share, [low, high]): (f64, [f64; 2]) = (on_time.share(), on_time.interval());
    assert_eq!((runs, incomplete, share, cheap.share()), (40, 0, 0.5, 1.0));
    assert!(low < share && share < high && on_time.clone() != cheap);
    assert_eq!(risk.clone(), noisy.with_threads(1).risk(40, |mut run| run.replay(&plan))?);
    Ok(())
}

#[test]
fn a_planner_acts_as_a_policy() -> Result<(), Error> {
    let policy = PlannerAsPolicy::new(Box::new(planner())).with_goal(Goal::default()).with_size(4);
    let mut policy: PlannerAsPolicy = policy.with_evaluations(10).with_cancel(Cancel::new());
    assert_eq!(Simulation::new(&problem(0.0)).run(&mut policy)?.metrics().finished, 4);
    Ok(())
}

#[test]
fn a_data_centre_runs_traces_and_tasks() -> Result<(), Error> {
    let host = Machine::new("host").with_power(PowerCurve::linear(Watts(100.0), Watts(200.0)));
    let platform = Platform::new().with_machine(host).with_hosting(Hosting::default().with_vm(Machine::new("vm")));
    let centre = DataCentre::new(platform.clone(), Regime::Physical)?;
    let simulation: CentreSimulation<'_> = CentreSimulation::new(&centre).with_seed(1).with_cancel(Cancel::new());

    let loads = Loads::new(Seconds(10.0), vec![LoadTrace::new("vm", vec![0.5, 0.5])])?;
    let traced: CentreRecord = simulation.clone().run_traces(&loads, &mut Still)?;
    assert_eq!(traced.metrics.energy, Joules(20.0 * 150.0));

    let problem = Problem::new(tasks(), platform.of_vms())?;
    let worked: CentreRecord = simulation.run_tasks(&problem, &plan(&problem), Seconds(60.0), &mut Still)?;
    assert_eq!(worked.metrics.energy, Joules(400.0 * 200.0));
    Ok(())
}

#[test]
fn results_cross_threads() {
    fn is_shared<T: Send + Sync + std::fmt::Debug>() {}
    is_shared::<(Execution, LogEntry, Risk, Chance, PlannerAsPolicy, PolicyAsPlanner, CentreSimulation<'_>)>();
}
