//! From items and nodes to a packing, and a placer that is ready to run on it.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Effort, Loader, Start, settings, share};
use crate::Registry;
use crate::formats::internal::error;
use crate::formats::{Diagnostic, Error, Inventory, quantity};
use crate::model::{Aim, Cores, Demand, Gpus, Packing, Placement, Placer, Run, Workload};

/// What is kept free on each node.
#[derive(Clone, Debug, Default)]
pub struct Room {
    pub headroom: Option<f64>,
    /// Resources and their amounts, as they are typed.
    pub reserve: Vec<(String, String)>,
}

/// A share below 1.
pub fn headroom(text: &str) -> Result<f64, String> {
    share(text).ok().filter(|share| *share < 1.0).ok_or_else(|| "expected a share below 1, such as 20% or 0.2".into())
}

impl Room {
    fn reserve(&self, packing: &Packing) -> Result<Demand, Error> {
        self.reserve.iter().try_fold(Demand::default().with_cores(Cores::ZERO), |demand, (name, text)| {
            let refuse = |cause: &str| error(format!("cannot reserve {name}={text}: {cause}"));
            let milli = || {
                let (number, scale) = text.strip_suffix('m').map_or((&**text, 1000.0), |number| (number, 1.0));
                let milli = number.parse::<f64>().ok().filter(|number| (0.0..1e12).contains(number));
                milli
                    .map(|number| (number * scale).round() as u64)
                    .ok_or_else(|| refuse("expected a number, such as 0.5 or 500m"))
            };
            let whole = || quantity::bytes(text).map_err(|cause| refuse(&cause.to_string()));
            Ok(match &**name {
                "cores" | "cpu" => demand.with_cores(Cores::from_milli(milli()?)),
                "gpus" | "gpu" => demand.with_gpus(Gpus::from_milli(milli()?)),
                "memory" if (1..1_000_000).contains(&text.parse().unwrap_or(0)) => {
                    return Err(refuse("give a unit, such as MiB"));
                }
                "memory" => demand.with_memory(whole()?),
                _ if packing.resources().any(|known| known.to_string() == *name) => {
                    demand.with_resource(name, whole()?.0)
                }
                _ => return Err(refuse("expected cores, memory, gpus or a resource that an item asks for")),
            })
        })
    }

    /// Joins the items of a workload and of some files to the nodes in others, and returns the warnings.
    pub fn packing(
        &self,
        loader: &Loader,
        drawn: Option<&Workload>,
        items: &[PathBuf],
        nodes: &[PathBuf],
        aim: &Aim,
    ) -> Result<(Packing, Vec<Diagnostic>), Error> {
        let mut all = Inventory::default();
        all.extend(drawn.map(Inventory::from));
        for path in items {
            loader.reader.add_items(&mut all, loader.items(path)?)?;
        }
        // Nodes come with the items of their file, so a file that is named as both is read once.
        let known: Vec<_> = items.iter().filter_map(|path| path.canonicalize().ok()).collect();
        for path in nodes.iter().filter(|path| !path.canonicalize().is_ok_and(|path| known.contains(&path))) {
            let nodes = loader.nodes(path)?;
            if nodes.pools().is_empty() {
                return Err(error(format!("{}: this holds no nodes or offers", path.display())));
            }
            all.extend([nodes]);
        }
        if all.pools().is_empty() {
            return Err(error("there are no nodes to place on; name some with --nodes FILE"));
        }
        let joined = all.into_packing()?;
        let (warnings, packing) = (joined.warnings().to_vec(), joined.into_value());
        if *aim == Aim::Cost && packing.pools().iter().all(|pool| pool.machine().price_per_hour().0 == 0.0) {
            return Err(error("the goal is cost, but no node has a price"));
        }
        let reserve = self.reserve(&packing)?;
        Ok((packing.with_reserve(reserve).with_headroom(self.headroom.unwrap_or(0.0))?, warnings))
    }
}

/// A placer, and the one whose answer it starts from.
pub struct Placing<'a> {
    placer: Box<dyn Placer>,
    starter: Option<Box<dyn Placer>>,
    effort: &'a Effort,
}

impl<'a> Placing<'a> {
    pub fn new(registry: &Registry, effort: &'a Effort, warm_start: Option<&str>) -> Result<Self, Error> {
        let placer = registry.placer(&effort.algorithm)?.build(&settings(&effort.set))?;
        let starter = warm_start.map(|name| registry.placer(name)?.build(&[])).transpose()?;
        Ok(Self { placer, starter, effort })
    }

    /// Whether a warm start names a file, and not an algorithm.
    pub fn is_file(registry: &Registry, start: &Path) -> bool {
        registry.placer(&start.to_string_lossy()).is_err() && Start::is_file(registry, start)
    }

    /// A packing with the placement in a file as its warm start, and the warnings of that file.
    pub fn started(loader: &Loader, packing: Packing, path: &Path) -> Result<(Packing, Vec<Diagnostic>), Error> {
        let stored = loader.reader.placement(Loader::source(path), &packing)?;
        let (warnings, start) = (stored.warnings().to_vec(), stored.into_value());
        let packing = packing.with_warm_start(start).map_err(|cause| error(format!("{}: {cause}", path.display())))?;
        Ok((packing, warnings))
    }

    /// The time limit covers the warm start too.
    pub fn solve(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        let mut packing = Cow::Borrowed(packing);
        run.start();
        if let Some(starter) = &self.starter {
            let start = starter.place(&packing, aim, &mut self.effort.for_start(run))?;
            packing = Cow::Owned(packing.into_owned().with_warm_start(start)?);
        }
        Ok(self.placer.place(&packing, aim, run)?)
    }
}

impl fmt::Debug for Placing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placing").field("effort", self.effort).finish_non_exhaustive()
    }
}
