//! A workload whose tenants compete for a dozen cores.

use crate::Generator;
use crate::model::{Cores, Error, Seconds, Tenant, Workload};

/// Two users of `lab` fill the cluster. `web` comes half a minute later, and `batch` after two minutes.
pub(super) fn workload() -> Result<Workload, Error> {
    let senders = [("lab/ann", 0.0), ("lab/ann", 0.0), ("lab/bob", 10.0), ("web", 30.0), ("batch", 120.0)];
    let mut sent = 0;
    let workload = Generator::named("bag")?.generate(&[("tasks", "100")], 0)?.map_tasks(|task| {
        let (user, release) = senders[sent / 20];
        sent += 1;
        task.with_tenant(user).with_release(Seconds(release))
    });
    let tenants = [
        Tenant::new("lab").with_guarantee(Cores::new(6)).with_limit(Cores::new(10)),
        Tenant::new("web").with_guarantee(Cores::new(4)).with_weight(2.0),
        Tenant::new("batch").with_guarantee(Cores::new(2)),
    ];
    Ok(tenants.into_iter().fold(workload, Workload::with_tenant))
}
