//! Slurm's accounting records, as `sacct --parsable` or `--parsable2` prints them.

use jiff::Timestamp;

use super::{Jobs, date};
use crate::input::Contents;
use crate::log::{Flaw, Log, Repair};
use crate::model::{Bytes, Cores, Gpus, Seconds, Task};
use crate::quantity;
use crate::record::Kind::{Moment, Text};
use crate::record::{Field, Fields, Key};
use crate::table::Table;

const KEYS: &[&[Key]] = &[&[
    Key::new("jobid", Text, "").required().or("jobidraw"),
    Key::new("state", Text, ""),
    Key::new("submit", Moment, "").or("eligible"),
    Key::new("start", Moment, ""),
    Key::new("end", Moment, ""),
    Key::new("elapsed", Text, "").or("elapsedraw"),
    Key::new("timelimit", Text, ""),
    Key::new("alloccpus", Text, "").or("ncpus reqcpus"),
    Key::new("allocnodes", Text, "").or("nnodes"),
    Key::new("reqmem", Text, ""),
    Key::new("alloctres", Text, "").or("reqtres"),
    Key::new("user", Text, ""),
    Key::new("account", Text, ""),
]];

const EXPORT: &str = "sacct --allusers --allocations --parsable2 \
                      --format=JobID,User,Account,State,Submit,Start,Elapsed,Timelimit,AllocCPUS,ReqMem,AllocTRES";

const ENDED: [&str; 7] = ["COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED"];
const UNDER_WAY: [&str; 3] = ["PENDING", "RUNNING", "SUSPENDED"];
/// What stands where there is no value.
const UNKNOWN: [&str; 6] = ["Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID", "0?"];

const NOT_RUN: Repair = Repair { fault: "a job never started, or has not ended", cure: "it is left out" };

/// Its header shows it, or else a first row with a state and a date.
pub(super) fn is_sacct(first: &str) -> bool {
    let cells = || first.split('|');
    let has = |names: &[&str]| cells().any(|cell| names.contains(&cell));
    let is_state = |cell: &str| ENDED.iter().chain(&UNDER_WAY).any(|state| cell.split(' ').next() == Some(state));
    let is_date = |cell: &str| cell.len() == 19 && cell.parse::<jiff::civil::DateTime>().is_ok();
    has(&["JobID", "JobIDRaw"]) && has(&["Elapsed", "ElapsedRaw", "End", "State"])
        || cells().any(is_state) && cells().any(is_date)
}

pub(crate) fn read(log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let table = Table::find(log.text, KEYS).filter(|table| table.has("jobid"));
    let headless = || Flaw::new(0, format!("this sacct output has no header; export it again with `{EXPORT}`"));
    let mut table = table.ok_or_else(headless)?.ragged();
    if !(table.has("elapsed") || table.has("start") && table.has("end")) {
        return Err(Flaw::new(
            table.at(),
            format!("this sacct output has no `Elapsed`; export it again with `{EXPORT}`"),
        ));
    }
    let mut jobs = Jobs::default();
    table.read(log, |row, log| {
        let Some(mut fields) = row.collect(KEYS, log)? else { return Ok(()) };
        let is_unknown = |field: &Field<'_>| field.text().is_ok_and(|text| UNKNOWN.contains(&&*text));
        let never_started = fields.find("start").is_some_and(is_unknown);
        fields.all.retain(|field| !is_unknown(field));
        let Some(id) = log.keep(fields.require("row", "jobid").and_then(Field::text))? else { return Ok(()) };
        // The steps of a job have a dot in their ids.
        if id.contains('.') {
            return Ok(());
        }
        match log.keep(if never_started { Ok(None) } else { job(&id, &fields, &mut jobs) })? {
            Some(Some((task, submitted))) => jobs.add(task, submitted, fields.at, log)?,
            Some(None) => log.repair(fields.at, NOT_RUN),
            None => {}
        }
        Ok(())
    })?;
    jobs.finish(log)
}

/// A job and when it was submitted, unless it did not run.
fn job(id: &str, fields: &Fields<'_>, jobs: &mut Jobs) -> Result<Option<(Task, Option<Timestamp>)>, Flaw> {
    let [submit, start, end] = ["submit", "start", "end"].map(|key| fields.get(key, |field| date(field, 1e3)));
    let (submit, start, end) = (submit?, start?, end?);
    let between = start.zip(end).map(|(start, end)| Seconds(end.duration_since(start).as_secs_f64()));
    let resources = fields.get("alloctres", Field::text)?.unwrap_or_default();
    let resource = |name: &str| {
        let amount = resources.split(',').find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
        Some(quantity::bytes(amount?).ok()?.0)
    };
    let cores = fields.get("alloccpus", amount)?.or_else(|| resource("cpu")).unwrap_or(1);
    let is_under_way = fields.get("state", Field::text)?.is_some_and(|state| UNDER_WAY.contains(&&*state));
    let took = fields.get("elapsed", duration)?.or(between).filter(|took| took.0 >= 0.0 && cores > 0 && !is_under_way);
    let Some(took) = took else { return Ok(None) };

    let nodes = fields.get("allocnodes", amount)?.unwrap_or(1);
    let memory =
        fields.find("reqmem").map(|field| memory(field, cores, nodes)).transpose()?.or_else(|| resource("mem"));
    let mut task =
        jobs.named(id).with_runtime(took).with_cores(Cores::new(cores)).with_memory(Bytes(memory.unwrap_or(0)));
    task = task.with_gpus(Gpus::new(resource("gres/gpu").unwrap_or(0)));
    task = fields.get("timelimit", duration)?.filter(|&limit| limit > took).into_iter().fold(task, Task::with_estimate);
    let owner: Vec<_> =
        [fields.get("account", Field::text)?, fields.get("user", Field::text)?].into_iter().flatten().collect();
    Ok(Some((if owner.is_empty() { task } else { task.with_tenant(owner.join("/")) }, submit.or(start))))
}

/// Two parts are minutes and seconds here.
fn duration(field: &Field<'_>) -> Result<Seconds, Flaw> {
    let text = field.text()?;
    let hours = if text.matches(':').count() == 1 && !text.contains('-') { "00:" } else { "" };
    quantity::duration(&format!("{hours}{text}")).map_err(|error| field.flaw(error.to_string()))
}

/// A count, which may end in K or M as sizes do.
fn amount(field: &Field<'_>) -> Result<u64, Flaw> {
    quantity::bytes(&field.text()?).map(|amount| amount.0).map_err(|error| field.flaw(error.to_string()))
}

/// Older versions end a request in `c` if it is for each core, and `n` if for each node.
fn memory(field: &Field<'_>, cores: u64, nodes: u64) -> Result<u64, Flaw> {
    let text = field.text()?;
    let each = [('c', cores), ('n', nodes)].into_iter().find_map(|(end, times)| Some((text.strip_suffix(end)?, times)));
    let (size, times) = each.unwrap_or((&text, 1));
    quantity::bytes(size).map(|size| size.0.saturating_mul(times)).map_err(|error| field.flaw(error.to_string()))
}
