//! `report`: a page and figures of each kind of answer.

use stratiform::env::builtin;
use stratiform::sim::Simulation;
use stratiform::{Answer, Consolidation, Load, Placed, Registry};
use stratiform_report::model::*;
use stratiform_report::{Figure, Report};
use stratiform_study::Study;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The report has these figures, and its page holds them.
#[track_caller]
fn assert_shows(report: &Report, names: &[&str]) {
    let (page, figures): (String, &[Figure]) = (report.html(), report.figures());
    for name in names {
        let figure: Figure = figures.iter().find(|figure| figure.name() == *name).unwrap().clone();
        let [title, caption, svg]: [&str; 3] = [figure.title(), figure.caption(), figure.svg()];
        assert!(page.contains(title) && !caption.is_empty() && svg.starts_with("<svg") && page.contains(svg));
    }
}

#[test]
fn a_plan_its_search_and_its_risk() -> Outcome {
    let problem = Problem::new(builtin::workload("bag")?, builtin::platform("single")?)?;
    let (goal, mut run) = (Goal::default().with_deadline(Seconds(1e5)), Run::new(0).with_evaluations(200));
    let plans = Registry::standard().planner_for(&problem, "random-search", &[])?.plan(&problem, &goal, &mut run)?;
    let answer = Answer::new(&problem, &goal, plans);
    let risk = Simulation::new(&problem).with_noise(0.1).risk(5, |mut run| run.replay(answer.schedule()))?;

    let report: Report = Report::new("Tonight").with_sentence("A <draft>.").with_schedule(&problem, &goal, &answer);
    let report: Report = report.with_convergence(&goal, &answer, &run).with_risk(&risk, &goal);
    assert_shows(&report, &["gantt", "use", "convergence", "risk"]);
    assert!(report.html().contains("Tonight") && !report.html().contains("<draft>"));
    Ok(())
}

#[test]
fn a_placement() -> Outcome {
    let node = Machine::new("node").with_cores(Cores::new(4)).with_count(2);
    let packing = Packing::new(vec![Item::new("web", Demand::default())], vec![Pool::from(node)])?;
    let placer = Registry::standard().placer("first-fit")?.build(&[])?;
    let placed = Placed::new(&packing, &Aim::Nodes, placer.place(&packing, &Aim::Nodes, &mut Run::new(0))?)?;
    assert_shows(&Report::new(String::new()).with_placement(&packing, &placed), &["fill"]);
    Ok(())
}

#[test]
fn a_data_centre() -> Outcome {
    let loads = Loads::new(Seconds(300.0), vec![LoadTrace::new("web", vec![0.2, 0.6])])?;
    let host = Machine::new("host").with_power(PowerCurve::linear(Watts(100.0), Watts(200.0)));
    let platform = Platform::new().with_machine(host).with_hosting(Hosting::default().with_vm(Machine::new("vm")));
    let done =
        Consolidation::new("dvfs").run(&Registry::standard(), Load::Traces(&loads), &platform, &mut Run::new(0))?;
    assert_shows(&Report::new("").with_consolidation(&done), &["power", "hosts"]);
    Ok(())
}

#[test]
fn a_study_drawn_on_another_thread() -> Outcome {
    let (folder, registry) = (tempfile::tempdir()?, Registry::standard());
    let file = folder.path().join("study.toml");
    std::fs::write(&file, "workloads = ['builtin:bag']\nplatforms = ['builtin:single']\nalgorithms = ['mct', 'met']")?;
    let study = Study::open(file, &registry)?;
    let mut session = study.session(folder.path().join("out"))?;
    session.run()?;
    let comparison = session.finish()?;
    let report = std::thread::spawn(move || Report::new("").with_comparison(&comparison)).join().unwrap();
    assert_shows(&report.clone(), &["ranks", "boxes", "significance"]);
    Ok(())
}
