//! `stratiform place`.

use std::path::{Path, PathBuf};

use serde_json::json;
use stratiform::commands::{Placing, Room, headroom, placement_document, timed};
use stratiform::formats::quantity;
use stratiform::model::{Aim, Money, Packing, Resilience};
use stratiform::{Placed, Registry};

use crate::messages::{Failure, warn};
use crate::options::{Effort, Reading, Results, setting};
use crate::progress::Bar;
use crate::{Exit, interrupt, summary};

#[derive(Debug, clap::Args)]
#[command(mut_arg("summary", |arg| arg.help("Leave the rows of items out of the result document")))]
pub(crate) struct Args {
    /// What to place: Kubernetes manifests or dumps, folders of them, tasks, or a vector-packing file
    #[arg(required = true)]
    items: Vec<PathBuf>,
    /// Nodes or offers: a Kubernetes dump, a platform, a table or a price list. May be repeated
    #[arg(long, short, value_name = "FILE", alias = "platform", short_alias = 'p')]
    nodes: Vec<PathBuf>,
    /// nodes, cost, imbalance or idle:RESOURCE. All but the last first place as many items as they can
    #[arg(long, visible_alias = "minimise", value_name = "GOAL", default_value = "nodes")]
    minimize: Aim,
    /// The most that the nodes in use may cost an hour
    #[arg(long, value_name = "MONEY", value_parser = quantity::money)]
    budget: Option<Money>,
    /// Keep this share of each node free, such as 20% or 0.2
    #[arg(long, value_name = "SHARE", value_parser = headroom)]
    headroom: Option<f64>,
    /// Set this aside on each node, such as cores=0.5,memory=1GiB
    #[arg(long, value_name = "RESOURCE=AMOUNT", value_delimiter = ',', value_parser = setting)]
    reserve: Vec<(String, String)>,
    /// Say whether everything still fits after losing any one node
    #[arg(long)]
    lose_node: bool,
    #[command(flatten)]
    effort: Effort,
    /// Start the search from this algorithm's answer, or from a stored placement, which is checked first
    #[arg(long, value_name = "NAME|FILE")]
    warm_start: Option<String>,
    #[command(flatten)]
    results: Results,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    fn read(&self, files: &[PathBuf], stored: Option<&Path>) -> Result<Packing, Failure> {
        let (loader, room) = (self.reading.loader(), Room { headroom: self.headroom, reserve: self.reserve.clone() });
        let (packing, warnings) = room.packing(&loader, None, files, &self.nodes, &self.minimize)?;
        warn(&warnings);
        let Some(path) = stored else { return Ok(packing) };
        let (packing, warnings) = Placing::started(&loader, packing, path)?;
        warn(&warnings);
        Ok(packing)
    }
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let (aim, effort, files) = (&args.minimize, &args.effort.get(), args.reading.reader().manifests(&args.items)?);
    let (registry, start) = (Registry::standard(), args.warm_start.as_deref());
    let stored = start.map(PathBuf::from).filter(|path| Placing::is_file(&registry, path));
    let paths: Vec<_> = files.iter().chain(&args.nodes).chain(&stored).collect();
    Reading::ensure_one_stream(&paths)?;
    let output = args.results.prepare(&paths)?;
    let placing = Placing::new(&registry, effort, start.filter(|_| stored.is_none()))?;
    let (packing, read_time) = timed(|| args.read(&files, stored.as_deref()));
    let packing = packing?;

    let cancel = interrupt::listen();
    let (mut run, bar) = Bar::follow(effort.run().with_cancel(cancel.clone()), effort.time_limit);
    let (placement, solve_time) = timed(|| placing.solve(&packing, aim, &mut run));
    drop(bar);
    let placement = placement?;
    let (placed, check_time) = timed(|| {
        Placed::new(&packing, aim, placement).map(|placed| args.budget.into_iter().fold(placed, Placed::with_budget))
    });
    let placed = placed?;
    let loss = args.lose_node.then(|| after_loss(&packing, &placed));

    let survival = loss.as_ref().map(|(answer, reason)| json!({"answer": answer, "reason": reason}));
    let result = placement_document(&packing, aim, args.budget, &placed)
        .with_algorithm(&effort.algorithm)
        .with_seed(effort.seed)
        .with_evaluations(run.evaluations())
        .with_notes(cancel.is_cancelled().then_some(interrupt::NOTE))
        .with_field("survives_node_loss", survival)
        .with_timing("read", read_time)
        .with_timing("solve", solve_time)
        .with_timing("check", check_time);
    output
        .pictures
        .show(&format!("Placed by {}", effort.algorithm), |report| report.with_placement(&packing, &placed))?;
    output.write(result, || {
        let interrupted = if cancel.is_cancelled() { ", interrupted" } else { "" };
        let headline = format!("placed by {} in {:.2} s{interrupted}", effort.algorithm, solve_time.0);
        let loss = loss.iter().map(|(answer, reason)| format!("Survives the loss of a node: {answer}; {reason}"));
        let is_cut_down = args.headroom.is_some() || !args.reserve.is_empty();
        let kept = is_cut_down.then(|| "Use is of what the reserve and the headroom leave".to_owned());
        summary::placement(&packing, aim, &placed, &headline, kept.into_iter().chain(loss))
    })?;
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { Exit::from(placed.status()) })
}

/// Whether the placed items survive the loss of any one node, and why.
fn after_loss(packing: &Packing, placed: &Placed<'_>) -> (&'static str, String) {
    let names = placed.placement().node_names(packing);
    match Resilience::new(packing, placed.placement()) {
        Resilience::Yes => ("yes", "the placed items fit the other nodes, whichever is lost".to_owned()),
        Resilience::No { node, proof, .. } => ("no", format!("without {}, {proof}", names[node.index()])),
        Resilience::NotFound { node, .. } => {
            ("not-found", format!("no placement was found without {}", names[node.index()]))
        }
        _ => ("not-found", String::new()),
    }
}
