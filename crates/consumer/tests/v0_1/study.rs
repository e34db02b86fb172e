//! `study`: a comparison from Rust, and the folders that this release stored.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use stratiform::Registry;
use stratiform::formats::{Diagnostic, Error};
use stratiform_study::model::Cancel;
use stratiform_study::{Comparison, Friedman, Measure, Pair, Session, Slurm, Standing, Study};
use tempfile::TempDir;

/// Each is a study file `NAME.toml` in `stored/1/study`, whose folder is `NAME`. The number is that of its runs.
const STORED: [(&str, usize); 5] = [("plan", 24), ("simulate", 2), ("place", 2), ("consolidate", 2), ("program", 3)];

/// Every file below a folder, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name, fs::read(path).unwrap());
        }
    }
    found
}

fn copy_of_stored() -> TempDir {
    let copy = TempDir::new().unwrap();
    for (name, bytes) in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/1/study")) {
        fs::create_dir_all(copy.path().join(&name).parent().unwrap()).unwrap();
        fs::write(copy.path().join(name), bytes).unwrap();
    }
    copy
}

/// The cells of a folder's `runs.csv` that are not empty, by their run and their column. No stored cell has a comma.
fn cells(folder: &Path) -> BTreeMap<(String, String), String> {
    let text = fs::read_to_string(folder.join("runs.csv")).unwrap();
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
    let cells =
        rows[1..].iter().flat_map(|row| rows[0].iter().zip(row).map(|(key, cell)| (row[..4].join(" "), key, cell)));
    cells.filter(|cell| !cell.2.is_empty()).map(|(run, key, cell)| ((run, key.to_string()), cell.to_string())).collect()
}

/// Does what a stored study lacks, and returns how many runs that was. Every stored cell must stay, its time too.
fn resume(root: &Path, name: &str) -> Result<(usize, Comparison), Error> {
    let (registry, folder) = (Registry::standard(), root.join(name));
    let (study, before) = (Study::open(folder.with_extension("toml"), &registry)?, cells(&folder));
    let mut session = study.session(&folder)?;
    let pending = session.pending();
    session.run()?;
    let (comparison, after) = (session.finish()?, cells(&folder));
    before.iter().for_each(|(place, cell)| assert_eq!(after.get(place), Some(cell), "{name}: {place:?}"));
    Ok((pending, comparison))
}

#[test]
fn stored_folders_open_whole() -> Result<(), Error> {
    let copy = copy_of_stored();
    for (name, runs) in STORED {
        let (pending, comparison) = resume(copy.path(), name)?;
        assert_eq!((pending, comparison.runs(), comparison.missing()), (0, runs, 0), "{name}");
    }
    Ok(())
}

#[test]
fn more_seeds_add_only_their_own_runs_to_a_stored_folder() -> Result<(), Error> {
    let copy = copy_of_stored();
    let file = copy.path().join("plan.toml");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("seeds = 2", "seeds = 3")).unwrap();
    let (pending, comparison) = resume(copy.path(), "plan")?;
    assert_eq!((pending, comparison.runs(), comparison.successes()), (12, 36, 36));
    Ok(())
}

#[test]
fn a_folder_of_a_later_format_is_refused_and_left_as_it_is() {
    let copy = copy_of_stored();
    fs::write(copy.path().join("plan/study.json"), r#"{"format": 1000000}"#).unwrap();
    let before = files(copy.path());
    assert!(resume(copy.path(), "plan").unwrap_err().to_string().contains("format 1000000"));
    assert!(files(copy.path()) == before);
}

#[test]
fn a_study_is_run_and_read() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, registry, ended) = (TempDir::new()?, Registry::standard(), AtomicUsize::new(0));
    let (file, out) = (folder.path().join("study.toml"), folder.path().join("out"));
    fs::write(folder.path().join("two.csv"), "name,count\nbox,2\n")?;
    // On equal machines `met` gives every task to the first.
    let workloads = "[{ generator = 'bag', set = { tasks = 8 }, draws = 6 }]";
    fs::write(&file, format!("workloads = {workloads}\nplatforms = ['two.csv']\nalgorithms = ['met', 'mct']"))?;

    let study: Study<'_> = Study::open(&file, &registry)?;
    let session: Session<'_> = study.session(&out)?.retrying()?.with_threads(2).with_cancel(Cancel::new());
    let mut session = session.with_progress(|done: usize| _ = ended.fetch_max(done, Ordering::Relaxed));
    let (runs, pending, warnings): (usize, usize, &[Diagnostic]) =
        (study.runs(), session.pending(), session.warnings());
    assert_eq!((runs, pending, warnings.len()), (12, 12, 0));
    let (): () = session.run()?;
    assert_eq!((session.pending(), ended.load(Ordering::Relaxed)), (0, 12));

    // Nothing is left to submit.
    let slurm: Slurm = Slurm::new(["my-study", "--job"]).with_option("--partition=short").with_runs_per_job(4);
    let (): () = session.run_on(&slurm.clone())?;
    let worked: Result<(), Error> = Slurm::work(&study, &out, "no job", &Cancel::new());
    assert!(worked.is_err());

    let comparison: Comparison = session.finish()?;
    let counts: [usize; 4] = [comparison.instances(), comparison.runs(), comparison.successes(), comparison.missing()];
    let (measure, warnings): (&Measure, &[String]) = (comparison.measure(), comparison.warnings());
    let (key, directions): (&str, [bool; 2]) =
        (measure.key(), [measure.is_maximised(), comparison.gaps_are_relative()]);
    assert_eq!((counts, key, directions, warnings.len()), ([6, 12, 12, 0], "makespan_s", [false, true], 0));

    let best: &Standing = &comparison.ranking()[0];
    let (name, figures, counts): (&str, [f64; 2], [usize; 2]) =
        (best.name(), [best.mean_rank(), best.gap_to_best()], [best.best_on(), best.ranked_last()]);
    let (interval, to_bound): (Option<[f64; 2]>, Option<f64>) = (best.interval(), best.gap_to_bound());
    assert_eq!((name, figures, counts, interval), ("mct", [1.0, 0.0], [6, 0], Some([0.0; 2])));
    assert!(to_bound >= Some(0.0));

    let friedman: &Friedman = comparison.friedman().unwrap();
    let [statistic, p]: [f64; 2] = [friedman.statistic(), friedman.p()];
    assert!(statistic == 6.0 && (p - 0.0143).abs() < 1e-4);

    let pair: &Pair = &comparison.pairs()[0];
    let (names, counts): ([&str; 2], [usize; 3]) = ([pair.a(), pair.b()], [pair.wins(), pair.ties(), pair.losses()]);
    let (figures, is_significant): ([f64; 3], bool) = ([pair.p(), pair.p_holm(), pair.effect()], pair.is_significant());
    assert_eq!((names, counts, figures, is_significant), (["mct", "met"], [6, 0, 0], [0.03125, 0.03125, 1.0], true));

    let summary: serde_json::Value = serde_json::from_slice(&fs::read(out.join("summary.json"))?)?;
    assert_eq!(serde_json::to_value(comparison.clone())?, summary);
    let parts = serde_json::to_value((measure.clone(), best.clone(), friedman.clone(), pair.clone()))?;
    assert_eq!(
        parts,
        serde_json::json!([summary["measure"], summary["ranking"][0], summary["friedman"], summary["pairs"][0]])
    );
    Ok(())
}

#[test]
fn studies_cross_threads() {
    fn is_shared<T: Send + Sync + std::fmt::Debug>() {}
    is_shared::<(Study<'_>, Session<'_>, Slurm, Comparison)>();
}
