//! `metaheur`: every algorithm, by type and by name.

mod own_search;
mod own_space;

use stratiform_heuristics::Heft;
use stratiform_heuristics::place::FirstFit;
use stratiform_metaheur::model::{
    Consolidator, DataCentre, Hosting, Hosts, Machine, Placer, Planner, Platform, PowerCurve, Regime, Seconds, Watts,
};
use stratiform_metaheur::{
    Abc, Aco, Auto, Bfo, BinaryPso, CoralReef, Cuckoo, De, Driven, Ga, GraspCcFed, Gsa, Harmony, HillClimbing, Icro,
    Idea, Iwholf, Memetic, Mfo, MoCpso, MosPso, MrExact, Nsga2, Pso, PsoCogent, RandomSearch, Sa, Sapso, Search,
    SecureGa, Tabu, Tga, WildHorse, consolidate, consolidators, online, place, placers, planners, policies,
};

use crate::heuristics::{Usual, named, placer, places, planner, plans, policy};

fn search<T: Usual + Planner + Search>(name: &str) {
    planner::<T>(planners(), name);
    own_space::solves(&T::default());
}

#[test]
fn every_planner_plans_a_workflow_and_every_search_solves_a_space() {
    search::<HillClimbing>("hill-climbing");
    search::<RandomSearch>("random-search");
    search::<Tabu>("tabu");
    search::<Gsa>("gsa");
    search::<Harmony>("harmony");
    search::<Sa>("sa");
    search::<De>("de");
    search::<Ga>("ga");
    search::<Idea>("idea");
    search::<Nsga2>("nsga2");
    search::<Abc>("abc");
    search::<Aco>("aco");
    search::<Bfo>("bfo");
    search::<BinaryPso>("binary-pso");
    search::<Cuckoo>("cuckoo");
    search::<Pso>("pso");
    search::<PsoCogent>("pso-cogent");
    search::<CoralReef>("coral-reef");
    search::<Icro>("icro");
    search::<Mfo>("mfo");
    search::<Tga>("tga");
    search::<WildHorse>("wild-horse");
    search::<Iwholf>("iwholf");
    search::<Memetic>("memetic");
    search::<MoCpso>("mo-cpso");
    search::<Sapso>("sapso");
    search::<MosPso>("mos-pso");
    search::<SecureGa>("secure-ga");
    planner::<GraspCcFed>(planners(), "grasp-cc-fed");
    planner::<MrExact>(planners(), "mr-exact");
}

#[test]
fn every_policy_serves_a_queue() {
    policy::<online::TwoChoiceBfo>(policies(), "two-choice-bfo");
    policy::<online::Ttsa>(policies(), "ttsa");
    policy::<online::Pma>(policies(), "pma");
    policy::<online::AntSystemSearch>(policies(), "ant-system-search");
    policy::<online::AntMeet>(policies(), "ant-meet");
}

#[test]
fn every_placer_places_pods() {
    placer::<place::Iac>(placers(), "iac");
    placer::<place::Aco>(placers(), "aco");
    placer::<place::SaVne>(placers(), "sa-vne");
    placer::<Driven<HillClimbing>>(placers(), "hill-climbing");
    placer::<Driven<RandomSearch>>(placers(), "random-search");
    placer::<Driven<Tabu>>(placers(), "tabu");
    placer::<Driven<Gsa>>(placers(), "gsa");
    placer::<Driven<Harmony>>(placers(), "harmony");
    placer::<Driven<Sa>>(placers(), "sa");
    placer::<Driven<De>>(placers(), "de");
    placer::<Driven<Ga>>(placers(), "ga");
    placer::<Driven<Abc>>(placers(), "abc");
    placer::<Driven<Bfo>>(placers(), "bfo");
    placer::<Driven<BinaryPso>>(placers(), "binary-pso");
    placer::<Driven<Cuckoo>>(placers(), "cuckoo");
    placer::<Driven<Pso>>(placers(), "pso");
    placer::<Driven<CoralReef>>(placers(), "coral-reef");
    placer::<Driven<Icro>>(placers(), "icro");
    placer::<Driven<Mfo>>(placers(), "mfo");
    placer::<Driven<Tga>>(placers(), "tga");
    placer::<Driven<WildHorse>>(placers(), "wild-horse");
    placer::<Driven<Iwholf>>(placers(), "iwholf");
    placer::<Driven<Sapso>>(placers(), "sapso");
}

#[test]
fn searches_start_from_the_answers_of_others() {
    fn usual<T: Usual>() -> T {
        T::default()
    }
    let heft = || -> [Box<dyn Planner>; 1] { [Box::new(Heft::default())] };
    let auto: Auto = usual::<Auto>().with_seeds(heft());
    let memetic: Memetic = Memetic::default().with_seeds(heft());
    assert_eq!([plans(&auto), plans(&memetic)], [Seconds(30.0); 2]);

    let first_fit: Box<dyn Placer> = Box::new(FirstFit::default());
    let auto: place::Auto = usual::<place::Auto>().with_seeds([first_fit]);
    places(&auto);
}

#[test]
fn the_consolidator_keeps_every_vm_on_a_host() {
    let power = PowerCurve::linear(Watts(100.0), Watts(200.0));
    let hosts = Machine::new("host").with_count(3).with_speed(10.0).with_power(power);
    let platform =
        Platform::new().with_machine(hosts).with_hosting(Hosting::default().with_vm(Machine::new("vm").with_count(6)));
    let centre = DataCentre::new(platform, Regime::Physical).unwrap();
    let by_name = named::<consolidate::PreAntPolicy, dyn Consolidator>(consolidators(), "pre-ant-policy");
    for mut consolidator in [by_name, Box::new(consolidate::PreAntPolicy::default())] {
        let mut hosts = Hosts::deploy(&centre, &mut *consolidator, 0).unwrap();
        centre.vms().for_each(|vm| hosts.observe(vm, 0.5));
        for migration in hosts.rebalance(Seconds(300.0), &mut *consolidator) {
            hosts.arrive(migration);
        }
        assert!(centre.vms().all(|vm| hosts.host_of(vm).is_some()));
    }
}
