//! The terms of one tenant.

use super::keys;
use crate::input::Contents;
use crate::log::{Flaw, Log};
use crate::model::{Cores, Tenant, Workload};
use crate::record::{Field, Fields, Node, Record};

pub(super) fn add(node: Node<'_>, contents: &mut Contents, log: &mut Log<'_>) -> Result<(), Flaw> {
    contents.offsets.tenants.push(node.at);
    let tenant = Record::Tree(node).build(keys::TENANT, log, tenant)?;
    contents.workload =
        contents.workload.take().map(|workload| tenant.into_iter().fold(workload, Workload::with_tenant));
    Ok(())
}

fn tenant(fields: &Fields<'_>) -> Result<Tenant, Flaw> {
    let cores = |key| fields.get(key, Field::milli).map(|milli| milli.map(Cores::from_milli));
    let tenant = Tenant::new(fields.require("tenant", "name")?.text()?);
    let tenant = fields.get("weight", Field::positive)?.into_iter().fold(tenant, Tenant::with_weight);
    let tenant = cores("guarantee")?.into_iter().fold(tenant, Tenant::with_guarantee);
    Ok(cores("limit")?.into_iter().fold(tenant, Tenant::with_limit))
}
