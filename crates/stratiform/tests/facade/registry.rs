use stratiform::Registry;
use stratiform::heuristics::Heft;
use stratiform::model::*;

use crate::{solve, twelve_tasks};

#[test]
fn names_are_unique_and_cards_are_filled_in() {
    let mut copy = Registry::new();
    for planner in Registry::standard().planners() {
        copy.add_planner(planner.clone()).unwrap();
        let card = planner.card();
        assert!(
            [card.summary, card.source, card.needs, card.complexity, card.package].iter().all(|text| !text.is_empty()),
            "{card:?}"
        );
    }
    assert!(copy.add_planner(Algorithm::planner::<Heft>()).is_err());
    let shouted = Algorithm::new(Card::new("HEFT", "", ""), |_| Box::new(Heft::default()) as Box<dyn Planner>);
    assert!(copy.add_planner(shouted).is_err(), "it could never be found");
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let message = Registry::standard().planner("minmn").unwrap_err().to_string();
    assert_eq!(message, "there is no planner called `minmn`; did you mean `min-min`?");
}

#[test]
fn a_planner_is_refused_a_rule_that_it_does_not_keep() {
    let mut registry = Registry::new();
    registry
        .add_planner(Algorithm::new(Card::new("mine", "", ""), |_| Box::new(Heft::default()) as Box<dyn Planner>))
        .unwrap();
    let refusal = registry.planner_for(&twelve_tasks(1.0), "mine", &[]).err().unwrap();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    assert_eq!(solve("HEFT", &twelve_tasks(1.0), &Goal::default(), Run::default()).status(), Status::Optimal);
}
