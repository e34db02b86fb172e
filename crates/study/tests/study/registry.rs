use stratiform::model::{Algorithm, Card, Error, Goal, Planner, Plans, Problem, Rules, Run, Schedule, ScheduleBuilder};

use crate::{DIAMOND, Lab};

/// Plans well with seed 0, panics with seed 1, and forgets every task with seed 2.
struct Moody;

impl Planner for Moody {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let mut builder = ScheduleBuilder::new(problem)?;
        builder.complete()?;
        match run.seed() {
            0 => Ok(builder.finish()?.into()),
            1 => panic!("not today"),
            _ => Ok(Schedule::new(problem).into()),
        }
    }
}

#[test]
fn an_own_algorithm_is_compared_and_its_faults_are_rows() {
    let mut lab = Lab::new();
    let moody = Algorithm::new(Card::new("moody", "own", "").with_rules(Rules::BUILDER), |_| {
        Box::new(Moody) as Box<dyn Planner>
    });
    lab.registry.add_planner(moody).unwrap();
    let text = format!("{DIAMOND}algorithms = ['moody', 'random']\nseeds = 3");
    let (_, comparison) = lab.run(&text);
    assert_eq!(lab.column("status")[..3], ["optimal", "failed", "invalid"]);
    assert_eq!(lab.column("reason")[1], "the algorithm panicked: not today");
    assert_eq!((comparison.ranking()[1].name(), comparison.ranking()[1].ranked_last()), ("moody", 2));

    assert_eq!(lab.run(&text).0, 0);
    assert_eq!(lab.open(&text).unwrap().session(lab.path("out")).unwrap().retrying().unwrap().pending(), 1);
}
