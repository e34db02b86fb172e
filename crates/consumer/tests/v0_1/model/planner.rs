use stratiform_model::*;

const TRIES: Parameter = Parameter::integer("tries", 20, 1, 1000, "Random orders to try");
const GREED: Parameter = Parameter::real("greed", 0.5, 0.0, 1.0, "The chance of the cheapest fit");
const GAPS: Parameter = Parameter::choice("gaps", &["fill", "skip"], "Whether tasks go into gaps");

/// Random list schedules, of which it keeps the best.
struct Restarts(Settings);

impl Catalogued for Restarts {
    const CARD: Card = Card::new("my-restarts", "mine", "Tries random orders.")
        .with_source(Fidelity::Ours, "This test")
        .with_parameters(&[TRIES, GREED, GAPS])
        .with_rules(Rules::BUILDER);

    fn from_settings(settings: &Settings) -> Self {
        Self(settings.clone())
    }
}

impl Planner for Restarts {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let (budget, mut rng) = (run.budget(self.0.integer(&TRIES) as u64), run.rng(0));
        let (mut scorer, mut builder) = (Scorer::new(problem, goal)?, ScheduleBuilder::new(problem)?);
        if self.0.choice(&GAPS) == "skip" {
            builder = builder.appending();
        }
        let mut best = (Score::WORST, Schedule::new(problem));
        while budget.spent(run.evaluations()) < 1.0 {
            builder.reset();
            let keys: Vec<f64> = problem.tasks().map(|_| rng.unit()).collect();
            for task in problem.order_by(|task| keys[task.index()]) {
                let cheapest =
                    builder.fits(task).min_by(|a, b| builder.added_cost(a).total_cmp(&builder.added_cost(b)));
                let fit = cheapest.filter(|_| rng.chance(self.0.real(&GREED))).unwrap_or(builder.earliest(task)?);
                builder.commit(task, fit.target)?;
            }
            let score = scorer.score(builder.schedule());
            if score < best.0 {
                best = (score, builder.schedule().clone());
            }
            run.count(1);
            run.report(budget.spent(run.evaluations()), best.0.feasible());
        }
        Ok(Plans::from(best.1).with_note("It only tried random orders."))
    }
}

/// Two tasks of an hour that feed a third, on machines that are billed by the hour.
fn problem() -> Problem {
    let mut workload = Workload::new();
    let [left, right, last] =
        ["left", "right", "last"].map(|id| workload.add(Task::new(id).with_runtime(Seconds(3600.0))));
    workload.link(left, last, Bytes::ZERO);
    workload.link(right, last, Bytes::ZERO);
    let offer = Offer::new(Machine::new("small").with_price_per_hour(Money(2.0))).with_billing(Seconds(3600.0));
    Problem::new(workload, Platform::new().with_offer(offer)).unwrap()
}

#[test]
fn a_search_finds_the_optimum_and_the_bound_proves_it() {
    let (problem, goal) = (problem(), Goal::new(Objective::Cost).with_deadline(Seconds(7200.0)));
    let mut run = Run::new(1);
    let planner = Algorithm::planner::<Restarts>().build(&[("tries", "30"), ("gaps", "skip")]).unwrap();
    let schedule = planner.plan(&problem, &goal, &mut run).unwrap().into_best();

    assert_eq!(check(&problem, &schedule), []);
    let metrics = Metrics::new(&problem, &schedule);
    assert_eq!((metrics.makespan, metrics.cost, metrics.bill.total()), (Seconds(7200.0), Money(6.0), Money(6.0)));
    assert!(Bound::new(&problem, Objective::Cost, &goal).unwrap().is_met_by(6.0));
    assert!(Bound::refute(&problem, &goal.with_deadline(Seconds(7000.0))).is_some());
    assert_eq!((run.evaluations(), run.curve().last().unwrap().1), (30, 6.0));
}

#[test]
fn the_checker_and_the_errors_say_what_is_wrong_with_what() {
    let problem = problem();
    let mut schedule = Schedule::new(&problem);
    let machine = schedule.add_lease(Lease::new(KindId::new(0), Seconds::ZERO, Seconds(3600.0)));
    schedule.set(TaskId::new(0), Slot::new(machine, Seconds::ZERO, Seconds(10.0)));
    schedule.reject(TaskId::new(1), "no");
    let found: Vec<_> = check(&problem, &schedule).iter().map(|found| (found.kind, found.task.unwrap())).collect();
    assert!(found.contains(&(ViolationKind::Duration, TaskId::new(0))));
    assert!(found.contains(&(ViolationKind::Missing, TaskId::new(2))));

    let error = Platform::new().with_machine(Machine::new("still").with_speed(0.0)).validate().unwrap_err();
    assert_eq!((error.kind(), error.faults()[0].subject()), (ErrorKind::Invalid, Some(Subject::Machine(0))));
    assert_eq!(Restarts::with(&[("greed", "2")]).err().unwrap().kind(), ErrorKind::Setting);
    assert_eq!(Card::new("my-plain", "", "").admit(problem.rules()).unwrap_err().kind(), ErrorKind::Unsupported);
}
