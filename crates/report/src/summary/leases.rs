//! The shopping list and the bill.

use std::collections::BTreeMap;

use stratiform::formats::printable;
use stratiform::model::{Bill, KindId, Lease, Money, Problem, Schedule, Seconds};

use super::columns;

/// Beyond this many lines, the leases of an offer share one.
const MOST_LINES: usize = 12;

/// What to rent, how many, and from when to when. Empty if nothing is leased.
pub(super) fn shopping_list(problem: &Problem, schedule: &Schedule) -> String {
    let grouped = |by_time: bool| {
        let mut groups: BTreeMap<([u64; 2], KindId), Vec<Lease>> = BTreeMap::new();
        for (_, lease) in schedule.leases() {
            let times = [lease.start, lease.end].map(|time| if by_time { time.0.round() as u64 } else { 0 });
            groups.entry((times, lease.kind)).or_default().push(lease);
        }
        groups.into_values().collect::<Vec<_>>()
    };
    let groups = Some(grouped(true)).filter(|groups| groups.len() <= MOST_LINES).unwrap_or_else(|| grouped(false));
    let header = ["Rent", "Type", "Site", "From", "To", "Cost"].map(String::from);
    let rows = groups.iter().map(|leases| row(problem, leases));
    if groups.is_empty() { String::new() } else { format!("\n{}", columns(std::iter::once(header).chain(rows))) }
}

/// When to give back the leases that were held before the plan. Empty if there are none.
pub(super) fn returns(problem: &Problem, schedule: &Schedule) -> String {
    let held = schedule.held_leases(problem);
    let header = ["Give back", "At", "Still to pay"].map(String::from);
    let rows = held.iter().take(MOST_LINES).map(|held| {
        [printable(&problem.machine_name(held.machine)).to_string(), clock(held.end), held.cost.to_string()]
    });
    let more = if held.len() > MOST_LINES { "… --json lists more\n" } else { "" };
    if held.is_empty() { String::new() } else { format!("\n{}{more}", columns(std::iter::once(header).chain(rows))) }
}

fn row(problem: &Problem, leases: &[Lease]) -> [String; 6] {
    let (spec, offer) = (problem.spec(leases[0].kind), problem.offer(leases[0].kind));
    let range = |time: fn(&Lease) -> Seconds| {
        let ends = [Seconds::min, Seconds::max].map(|pick| leases.iter().map(time).reduce(pick).unwrap_or_default());
        if (ends[1] - ends[0]).0 < 1.0 { clock(ends[1]) } else { format!("{} … {}", clock(ends[0]), clock(ends[1])) }
    };
    let cost: Money =
        leases.iter().filter_map(|lease| Some(offer?.price_from(lease.start, lease.end - lease.start))).sum();
    let (site, name) = (spec.site().unwrap_or("-"), spec.name());
    let name = name.strip_prefix(site).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
    let size = [
        spec.capacity().cores().map(|cores| format!("{cores} core{}", if cores.get() == 1.0 { "" } else { "s" })),
        spec.capacity().memory().map(|memory| memory.to_string()),
    ];
    let size = size.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let kind = if size.is_empty() { name.to_owned() } else { format!("{name} ({size})") };
    [
        format!("{} ×", leases.len()),
        kind,
        site.to_owned(),
        range(|lease| lease.start),
        range(|lease| lease.end),
        cost.to_string(),
    ]
}

/// Hours, minutes and seconds from the start.
fn clock(time: Seconds) -> String {
    let whole = time.0.round() as u64;
    format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// The items of a bill that show in the decimals of its total, if there is more than one.
pub(super) fn itemised(bill: &Bill) -> Option<String> {
    let Bill { work, boot, idle, rounding, transfer, .. } = *bill;
    let items = [("work", work), ("boot", boot), ("idle", idle), ("rounding", rounding), ("transfer", transfer)];
    let decimals =
        (2..12).find(|&decimals| bill.total().0 * 10u64.pow(decimals) as f64 >= 1000.0).unwrap_or(12) as usize;
    let items = items.iter().map(|(name, cost)| (name, format!("{:.decimals$}", cost.0)));
    let items = items.filter(|(_, cost)| cost.contains(|digit| ('1'..='9').contains(&digit)));
    let items: Vec<_> = items.map(|(name, cost)| format!("{name} {cost}")).collect();
    (items.len() > 1).then(|| items.join(" + "))
}
