//! Questions about the way between two sites.

use crate::model::{Error, Platform, Problem, Route, Workload};

/// The routes of a platform, by the names of its sites. They are the ones that planners and the checker use: the
/// fewest links, then the least latency.
#[derive(Clone, Debug)]
pub struct Routing(Problem);

impl Routing {
    /// Works out every route. Fails if the platform is not valid.
    pub fn new(platform: Platform) -> Result<Self, Error> {
        Problem::new(Workload::new(), platform).map(Self)
    }

    /// The latency, bandwidth and price between two machines at these sites. `None` if a site is unknown or no route
    /// joins them.
    pub fn route(&self, from: &str, to: &str) -> Option<Route> {
        self.0.route(self.0.find_site(from)?, self.0.find_site(to)?).copied()
    }

    /// The sites along that route, both ends included.
    pub fn path(&self, from: &str, to: &str) -> Option<Vec<&str>> {
        let path = self.0.path(self.0.find_site(from)?, self.0.find_site(to)?)?;
        Some(path.into_iter().map(|site| self.0.site(site).name()).collect())
    }
}
