//! Stratiform's own keys, in TOML, in JSON and as the columns of tables.

pub(crate) mod batch;
mod dates;
mod ids;
pub(crate) mod keys;
mod machine;
pub(crate) mod placing;
mod platform;
mod schema;
pub(crate) mod series;
mod task;
mod workload;

pub(crate) use ids::Ids;
pub use schema::Schema;
pub(crate) use schema::schema_of;
pub(crate) use task::TaskDraft;

use crate::input::Contents;
use crate::log::{Flaw, Log};
use crate::record::{Key, Pair, unknown_key};
use crate::table::Table;
use placing::Rules;
use workload::WorkloadDraft;

/// The keys of which a table of tasks needs one.
pub(crate) const TIMES: [&str; 3] = ["runtime", "work", "runtimes"];

/// The columns of a table of tasks and of one of machines, with or without those for placement.
pub(crate) fn columns(is_placing: bool) -> [&'static [&'static [Key]]; 2] {
    if is_placing { [placing::ITEM, placing::ROW] } else { [keys::TASK, keys::MACHINE_ROW] }
}

/// Checks the version of a TOML or JSON file, and that its top level has only known keys, each once.
fn check_top(top: &[Pair<'_>], log: &mut Log<'_>) -> Result<(), Flaw> {
    crate::version::ensure_known(top)?;
    let known = || [keys::VERSION, keys::WORKLOAD, keys::PLATFORM].into_iter().flatten();
    for (index, pair) in top.iter().enumerate() {
        if !known().any(|key| key.name == pair.name) {
            log.error(unknown_key(pair.at, &pair.name, known()))?;
        } else if top[..index].iter().any(|earlier| earlier.name == pair.name) {
            log.error(Flaw::new(pair.at, format!("the key `{}` is given twice", pair.name)))?;
        }
    }
    Ok(())
}

/// Reads the top level of a TOML or JSON file. With `rules`, it is read for placement.
pub(crate) fn read(top: &[Pair<'_>], mut rules: Option<&mut Rules>, log: &mut Log<'_>) -> Result<Contents, Flaw> {
    check_top(top, log)?;
    let part = |name: &str| top.iter().find(|pair| pair.name == name).map(|pair| &pair.node);
    let has = |keys: &[Key]| keys.iter().any(|key| part(key.name).is_some());
    let mut contents = Contents::default();
    if has(keys::WORKLOAD) {
        let mut draft = WorkloadDraft::new(rules.as_deref_mut());
        if let Some(tasks) = part("tasks") {
            tasks.records(|task| draft.add(task, true, log))?;
        }
        contents = draft.finish(part("edges"), part("tenants"), log)?;
    }
    if has(keys::PLATFORM) {
        contents.platform = Some(platform::read(part, &mut contents.offsets, rules, log)?);
    }
    Ok(contents)
}

pub(crate) fn read_tasks(mut table: Table<'_>, rules: Option<&mut Rules>, log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let is_placing = rules.is_some();
    table.require(if is_placing { &["cores", "memory", "gpus", "resources", "runtime", "work"] } else { &TIMES })?;
    let (mut draft, has_ids) = (WorkloadDraft::new(rules), table.has("id"));
    table.read(log, |row, log| draft.add(row, has_ids, log))?;
    table.warn_of_ignored(log);
    if draft.is_empty() && !is_placing && log.error_count() == 0 {
        return Err(Flaw::new(table.at(), "the table is empty: it has a header but no tasks"));
    }
    draft.finish(None, None, log)
}

pub(crate) fn read_machines(
    mut table: Table<'_>,
    rules: Option<&mut Rules>,
    log: &mut Log<'_>,
) -> Result<Contents, Flaw> {
    table.require(&["name"])?;
    let lists_types = table.has_header("offer") || table.has_header("instancetype") && !table.has("count");
    let are_offers = !table.has("leased") && (lists_types || keys::TERMS.iter().any(|key| table.has(key.name)));
    if !are_offers && table.has("price_per_hour") && !table.has("count") && !table.has("leased") {
        let cure = "To rent any number of each type, head the names `instance_type`.";
        log.notes.push(format!("{} is read as one fixed machine a row. {cure}", log.text.name));
    }
    let mut contents = Contents::default();
    let mut kinds = platform::Kinds { platform: Default::default(), offsets: &mut contents.offsets, rules };
    table.read(log, |row, log| kinds.add(row, are_offers, log))?;
    table.warn_of_ignored(log);
    contents.platform = Some(kinds.platform);
    Ok(contents)
}
