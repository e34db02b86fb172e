//! A placement with its verdict.

use crate::model::{Aim, Error, ErrorKind, Money, Packing, Placement, PlacementMetrics, Spot, Status, check_placement};

/// A placement that has been checked, measured, and set against a lower bound.
#[derive(Clone, Debug)]
pub struct Placed<'a> {
    packing: &'a Packing,
    placement: Placement,
    metrics: PlacementMetrics<'a>,
    value: f64,
    lower: Option<f64>,
    /// Whether it leaves out only items that fit nowhere.
    is_whole: bool,
    status: Status,
    reason: Option<String>,
}

impl<'a> Placed<'a> {
    /// Judges a placement. It fails if a rule is broken.
    pub fn new(packing: &'a Packing, aim: &Aim, placement: Placement) -> Result<Self, Error> {
        let mut all = std::iter::once(&placement).chain(placement.alternatives());
        if let Some(fault) = all.find_map(|one| check_placement(packing, one).into_iter().next()) {
            return Err(Error::new(ErrorKind::Algorithm, format!("the placement is not valid: {fault}")));
        }
        let metrics = PlacementMetrics::new(packing, &placement);
        let left_out = placement.spots().iter().filter(|spot| matches!(spot, Spot::Unplaced { .. })).count();
        let (value, is_whole) = (metrics.get(aim), left_out == 0 || left_out == packing.unplaceable());
        let lower = (is_whole || matches!(aim, Aim::Idle(_))).then(|| packing.lower_bound(aim));
        // Rounding may leave the bound a hair from the value that meets it.
        let lower = lower.map(|lower| if (value - lower).abs() <= 1e-9 * value { value } else { lower });
        let status = if lower == Some(value) { Status::Optimal } else { Status::Feasible };
        Ok(Self { packing, placement, metrics, value, lower, is_whole, status, reason: None })
    }

    /// Judges it against a limit on its cost an hour too.
    #[must_use]
    pub fn with_budget(self, budget: Money) -> Self {
        let cost = self.metrics.cost;
        if cost <= budget * (1.0 + 1e-12) {
            return self;
        }
        let least = self.is_whole.then(|| Money(self.packing.lower_bound(&Aim::Cost)));
        let (status, proof) = match least.filter(|&least| least > budget * (1.0 + 1e-9)) {
            Some(least) => (Status::Infeasible, format!("no nodes for these items cost under {least}; ")),
            None => (Status::NotFound, String::new()),
        };
        let reason = format!("{proof}the answer found costs {cost} an hour, over the budget of {budget}");
        Self { status, reason: Some(reason), ..self }
    }

    /// The placement.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Its measures.
    pub fn metrics(&self) -> &PlacementMetrics<'a> {
        &self.metrics
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why it is no success.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// A lower bound on the aim. There is none if items that might have fitted are left out, unless the aim is idleness.
    pub fn lower_bound(&self) -> Option<f64> {
        self.lower
    }

    /// By what share the value is above the bound.
    pub fn gap(&self) -> Option<f64> {
        let lower = self.lower?;
        if lower == self.value { Some(0.0) } else { (lower > 0.0).then(|| self.value / lower - 1.0) }
    }
}
