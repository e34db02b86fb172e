//! `place`.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::control::{Control, starter};
use super::data::Data;
use super::fleet;
use super::hurry;
use super::options::given;
use super::request::{Request, is_file};
use super::response::{Detail, Response};
use super::solving::{PRINTED, Solving};
use crate::formats::results::StatedBound;
use crate::formats::{Diagnostic, Inventory, Reader, ResultDocument, Source, quantity};
use crate::model::place::Domain;
use crate::model::{Aim, Cores, Demand, Gpus, Money, Packing, Placement};
use crate::{Error, Placed, Resilience};

/// What `place` works on.
#[derive(Debug)]
pub(super) struct Items {
    pub(super) packing: Arc<Packing>,
    aim: Aim,
    pub(super) has_price_list: bool,
}

impl Items {
    pub(super) fn read(request: &Request, warnings: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let (options, aim, items) = (&request.options, request.aim()?, request.listed_workloads()?);
        let mut all = Inventory::default();
        for data in &items {
            options.reader().add_items(&mut all, options.items(data)?)?;
        }
        // Nodes come with the items of their file, so a file that is named as both is read once.
        let file = |data: &Data| data.path()?.canonicalize().ok();
        let known: Vec<_> = items.iter().filter_map(file).collect();
        for data in request
            .listed(&request.platforms)?
            .iter()
            .filter(|data| file(data).is_none_or(|file| !known.contains(&file)))
        {
            // A folder may hold other objects too, and only what is named itself must have nodes.
            let is_named = request.platforms.iter().any(|named| named.path() == data.path());
            all.extend([if is_named { options.nodes(data)? } else { options.reader().nodes(data.source())? }]);
        }
        if all.pools().is_empty() {
            return Err(Error::new("there are no nodes to place on; name some with --nodes FILE"));
        }
        if options.survive.as_deref().is_some_and(|name| name.rsplit('/').next() == Some("zone")) {
            all = all.with_zones();
        }
        if options.reserve.iter().any(|(name, _)| ["cores", "cpu", "memory"].contains(&&**name)) {
            all = all.with_own_reserve();
        }
        if aim == Aim::Cost || options.budget.is_some() {
            all.ensure_priced()?;
        }
        let has_price_list = all.has_price_list();
        let joined = all.into_packing()?;
        warnings.extend_from_slice(joined.warnings());

        let mut packing = joined.into_value();
        if !options.drain.is_empty() {
            packing = packing.with_drained(&options.drain)?;
        }
        warnings.extend(undrainable(&packing));
        if let Some(name) = &options.survive {
            packing = packing.clone().with_survival(domain(name, &packing)?);
        }
        if options.max_moves.is_some() && !packing.has_origins() {
            return Err(Error::new("--max-moves limits nothing, since no item says where it runs now"));
        }
        let packing = given(
            given(packing, options.max_moves, Packing::with_most_moves),
            options.max_types,
            Packing::with_most_types,
        );
        if aim == Aim::Cost && packing.pools().iter().all(|pool| pool.machine().price_per_hour().0 == 0.0) {
            return Err(Error::new("the goal is cost, but no node has a price"));
        }
        packing.admit(&aim)?;
        let reserve = reserve(&options.reserve, &packing)?;
        let mut packing = packing.with_reserve(reserve).with_headroom(options.headroom.unwrap_or(0.0))?;
        if let Some(budget) = options.budget {
            let budget = budget.resolve(|| Some(packing.lower_bound(&Aim::Cost)))?;
            packing = packing.with_budget(Money(budget));
        }
        Ok(Self { packing: Arc::new(packing), aim, has_price_list })
    }
}

/// A warning if items that cannot move keep drained nodes from emptying.
fn undrainable(packing: &Packing) -> Option<Diagnostic> {
    const SHOWN: usize = 8;
    let drained: BTreeSet<_> =
        packing.pools().iter().filter(|pool| pool.is_drained()).map(|pool| pool.machine().name()).collect();
    let pinned = packing.items().iter().filter(|item| item.is_pinned() && !item.is_local());
    let mut stuck = pinned.filter_map(|item| Some(format!("`{}` on `{}`", item.id(), drained.get(item.origin()?)?)));
    let shown = stuck.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    let more = Some(stuck.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more")).unwrap_or_default();
    (!shown.is_empty()).then(|| {
        Diagnostic::plain(format!("a drained node cannot be emptied, since these items cannot move: {shown}{more}"))
    })
}

/// What `--survive` names: nodes, a label, or the short name of a standard one.
fn domain(name: &str, packing: &Packing) -> Result<Domain, Error> {
    if let Some(item) = packing.items().iter().find(|item| item.is_divisible()) {
        return Err(Error::new(format!(
            "--survive cannot size for `{}`, which is divisible; --lose-node judges it",
            item.id()
        )));
    } else if ["node", "host", "kubernetes.io/hostname"].contains(&name) {
        return Ok(Domain::Node);
    }
    let keys = ["", "topology.kubernetes.io/", "stratiform/"].map(|prefix| format!("{prefix}{name}"));
    let key = keys.iter().find(|key| packing.pools().iter().any(|pool| pool.label(key).is_some())).unwrap_or(&keys[0]);
    match packing.pools().iter().find(|pool| pool.label(key).is_none()) {
        Some(pool) => Err(Error::new(format!(
            "cannot survive the loss of a {name}: `{}` has no label `{key}`",
            pool.machine().name()
        ))),
        None => Ok(Domain::Label(key.as_str().into())),
    }
}

/// What is set aside on each node, from resources and their amounts as they are typed.
fn reserve(amounts: &[(String, String)], packing: &Packing) -> Result<Demand, Error> {
    amounts.iter().try_fold(Demand::default().with_cores(Cores::ZERO), |demand, (name, text)| {
        let refuse = |cause: &str| Error::new(format!("cannot reserve {name}={text}: {cause}"));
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
            _ if packing.resources().any(|known| known.to_string() == *name) => demand.with_resource(name, whole()?.0),
            _ => return Err(refuse("expected cores, memory, gpus or a resource that an item asks for")),
        })
    })
}

impl Solving<'_> {
    pub(super) fn place(&mut self, items: &Items, control: Control) -> Result<Response, Error> {
        let (effort, aim) = (self.effort, &items.aim);
        let placer = self.registry.placer(effort.algorithm())?.build(&effort.settings())?;
        let (mut packing, mut first) = (items.packing.clone(), None);
        if let Some(start) = &effort.warm_start {
            let name = start.to_string_lossy();
            match self.registry.placer(&name) {
                Err(_) if is_file(start) => {
                    let stored = self.request.options.reader().placement(Data::from(&**start).source(), &packing)?;
                    self.warnings.extend_from_slice(stored.warnings());
                    let started = Packing::clone(&packing).with_warm_start(stored.into_value());
                    packing = Arc::new(started.map_err(|cause| Error::from(cause).in_file(&name))?);
                }
                algorithm => first = Some(algorithm?.build(&[])?),
            }
        }

        // The time limit covers the warm start too.
        let hurry = self.hurry(packing.items().len(), &control.cancel);
        let (mut run, stop) = (control.with_cancel(hurry.handle()).start(effort), hurry.handle());
        let (mut first_run, own_aim) = (starter(&run, effort), aim.clone());
        let work = move || {
            if let Some(first) = first {
                let start = first.place(&packing, &own_aim, &mut first_run)?;
                packing = Arc::new(Packing::clone(&packing).with_warm_start(start)?);
            }
            fleet::place(&*placer, &packing, &own_aim, &mut run).map(|placement| (placement, run))
        };
        let done = self.timing.time("solve", || hurry.run(work))?;
        let Some((placement, run)) = done.transpose()? else {
            let mut response = self.placed(items, hurry::place(&items.packing, aim));
            response.document.notes.push(hurry::NOTE.to_owned());
            return Ok(response);
        };
        let mut response = self.placed(items, placement);
        if stop.is_cancelled() && run.evaluations() <= 1 {
            response.document.notes.push("Cut short: the remaining items went on the first node with room.".to_owned());
        }
        response.add_search(run.evaluations(), run.curve());
        Ok(response)
    }

    pub(super) fn judge_placement(&mut self, items: &Items, printed: &[u8]) -> Result<Response, Error> {
        let stored = Reader::new().placement(Source::bytes(PRINTED, printed), &items.packing)?;
        Ok(self.placed(items, stored.into_value()))
    }

    fn placed(&mut self, Items { packing, aim, .. }: &Items, placement: Placement) -> Response {
        let options = &self.request.options;
        let placed = self.timing.time("check", || Placed::new(packing.clone(), aim, placement));
        let mut document =
            ResultDocument::of_placement(packing, aim, placed.placement(), placed.status(), options.has_rows());
        if !placed.violations().is_empty() {
            document = document.with_violations(None, placed.violations());
        }
        document.reason = placed.reason().map(str::to_owned);
        document.bound = placed.lower_bound().map(|lower| StatedBound::new(aim, lower, placed.gap()));
        if options.headroom.is_some() || !options.reserve.is_empty() {
            document.notes.push("Use is of what the reserve and the headroom leave.".to_owned());
        }
        document.survives_node_loss = (options.lose_node == Some(true)).then(|| survival(&placed));
        Response { document, detail: Some(Detail::Placement(Box::new(placed))) }
    }
}

/// Whether the items survive the loss of any one node, and why.
fn survival(placed: &Placed) -> Value {
    let (answer, reason) = match Resilience::new(placed.packing(), placed.placement(), &Domain::Node) {
        _ if placed.metrics().unplaced > 0 => ("no", "some items have no node even now".to_owned()),
        Resilience::Yes => ("yes", "the items fit the other nodes in use, whichever is lost".to_owned()),
        Resilience::No { lost, proof, .. } => ("no", format!("without {lost}, {proof}")),
        Resilience::NotFound { lost, .. } => ("not-found", format!("no placement was found without {lost}")),
    };
    json!({"answer": answer, "reason": reason})
}
