//! Policies that decide as work arrives: queues, dispatch rules, rebalancers, tenant schedulers, QoS rules, and
//! policies for several clouds.
//!
//! Each is a [`Policy`](crate::model::Policy) that the simulator or a service drives through a [`Cluster`](crate::model::Cluster). Only
//! [`Auto`] and those for several clouds lease to go faster. The others take the cheapest offer when no machine that they
//! hold may run a task, and give back a lease that falls idle.
//!
//! ```
//! use stratiform_heuristics::{model::*, online::Easy};
//!
//! let mut cluster = Cluster::new(&Platform::new().with_machine(Machine::new("pool").with_cores(Cores::new(4))))?;
//! let mut submit = |id, cores, work| cluster.submit(&Task::new(id).with_cores(Cores::new(cores)).with_work(work), &[]);
//! let [first, _wide, short] = [submit("first", 2, 60.0)?, submit("wide", 4, 60.0)?, submit("short", 1, 30.0)?];
//!
//! let pool = MachineId::new(0);
//! assert_eq!(cluster.decide(&mut Easy::default()), [Action::Start(first, pool), Action::Start(short, pool)]);
//! # Ok::<(), Error>(())
//! ```

mod auto;
mod below;
mod clouds;
mod desk;
mod dispatch;
#[cfg(test)]
mod fixtures;
mod forecast;
mod leases;
mod qos;
mod queues;
mod ranks;
mod rebalancers;
mod reservation;
mod sizes;
mod tenants;

pub use auto::Auto;
pub use clouds::{CloudBurst, Dss, Elastic, FedCentral, FedP2p, GwPilot, Hiap, Rpts};
pub use dispatch::{Mct, Met, MinMin, Olb, RoundRobin, Wrr};
pub use qos::{Crsmq, FairShare, StrictTime};
pub use queues::{BestFit, Easy, Fcfs, MultiCapacity, Sjf};
pub use rebalancers::{HoneyBeeLb, Iwrr};
pub use tenants::{Bra, Capacity, Fair, Qrea};

/// A key that sorts as a number that is not negative does.
#[inline]
fn ordered(value: f64) -> u64 {
    value.abs().to_bits()
}

/// An entry of a table by task or machine, which grows as they come.
#[inline]
fn grown<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
