//! Recognising a format by its content.

use std::cmp::Ordering;

use crate::format::Format;
use crate::loads;
use crate::matrix::{Grid, is_number};
use crate::native::{self, keys};
use crate::run_log::recognise;
use crate::table::{Table, column};
use crate::text::Text;

/// What the caller needs a file to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Workload,
    Platform,
    /// Traces, or else tasks.
    Load,
    Items,
    Nodes,
    Anything,
}

/// The format of a text. JSON may turn out to be WfFormat once it is parsed.
pub(crate) fn format(text: &Text, has_shape: bool) -> Format {
    // DOT and Mermaid may follow other text. JSON may be one line of any length, which is not looked through.
    if !text.is_sheet && crate::workflow::dot::is_dot(&text.body) {
        return Format::Dot;
    } else if !text.is_sheet && text.body.trim_start().starts_with('{') {
        return Format::Json;
    }
    let first = text.lines().next().unwrap_or_default();
    if !text.is_sheet {
        let is_json = first.starts_with('[') && text.body.trim_start()[1..].trim_start().starts_with('{');
        if crate::workflow::mermaid::is_mermaid(&text.body) {
            return Format::Mermaid;
        } else if first.starts_with('{') || is_json {
            return Format::Json;
        } else if first.starts_with('<') {
            return Format::Dax;
        } else if crate::slurm_conf::is_slurm_conf(text) {
            return Format::SlurmConf;
        } else if is_toml(first) {
            return Format::Toml;
        } else if first.starts_with('/') && text.lines().take(20).any(|line| line.starts_with('{')) {
            return Format::Json;
        }
    }
    if let Some(known) = recognise::format(text).or_else(|| loads::format(text)) {
        return known;
    }
    let mut rows = Grid::new(text).rows().map(|row| row.take(1000).collect::<Vec<_>>());
    let (top, next) = (rows.next().unwrap_or_default(), rows.next().unwrap_or_default());
    let are_numbers = |words: &[&str]| !words.is_empty() && words.iter().all(|word| is_number(word));
    match top.len() {
        1 if are_numbers(&top) && next.len() >= 3 && are_numbers(&next) && !first.contains(',') => Format::Stg,
        1 if are_numbers(&top) && !has_shape && (next.len() == 1 || !has_header(text)) => Format::Lengths,
        _ if are_numbers(&top) && (are_numbers(&next) || !has_header(text)) => Format::Matrix,
        2.. if next.len() > 2 && are_numbers(&next[1..]) && are_machine_names(&top[1..]) => Format::Matrix,
        _ if crate::prices::is_price_list(text) => Format::Prices,
        _ => Format::Table,
    }
}

/// `[table]`, `[[list]]` or `key = …`, but not Excel's `sep=;`.
fn is_toml(line: &str) -> bool {
    let is_key = |key: &str| key.trim().chars().all(|c| c.is_ascii_alphanumeric() || "_-.\"'$".contains(c));
    match line.split_once('=') {
        _ if line.starts_with('[') => is_key(line.trim_matches(['[', ']'])),
        Some((key, _)) => is_key(key) && !key.trim_matches('"').eq_ignore_ascii_case("sep") && !key.is_empty(),
        None => false,
    }
}

/// Whether no word is a key of a table, or near one.
fn are_machine_names(words: &[&str]) -> bool {
    let names = || [keys::TASK, keys::MACHINE_ROW].into_iter().flatten().copied().flatten().map(|key| key.name);
    let is_key =
        |word: &str| [keys::TASK, keys::MACHINE_ROW].iter().any(|keys| !matches!(column(word, keys), Ok(None)));
    let is_near = |word: &str| word.len() > 3 && crate::model::base::nearest(word, names()).is_some();
    words.iter().all(|word| !is_number(word) && !is_key(word) && !is_near(word))
}

/// Whether a text has the header of a table of tasks or machines.
pub(crate) fn has_header(text: &Text) -> bool {
    [keys::TASK, keys::MACHINE_ROW]
        .into_iter()
        .any(|keys| Table::find(text, keys).is_some_and(|table| table.known() > 1))
}

/// A table as one of tasks and as one of machines, with the columns that the caller reads.
pub(crate) struct Readings<'a> {
    pub(crate) tasks: Option<Table<'a>>,
    pub(crate) machines: Option<Table<'a>>,
}

impl<'a> Readings<'a> {
    pub(crate) fn new(text: &'a Text, wanted: Wanted) -> Self {
        let [tasks, machines] =
            native::columns(matches!(wanted, Wanted::Items | Wanted::Nodes)).map(|keys| Table::find(text, keys));
        Self { tasks, machines }
    }

    pub(crate) fn has_times(&self) -> bool {
        self.tasks.as_ref().is_some_and(|table| native::TIMES.iter().any(|key| table.has(key)))
    }

    /// How the count of its columns that tasks have compares with that of those that machines have.
    pub(crate) fn leaning(&self) -> Ordering {
        let [tasks, machines] = [&self.tasks, &self.machines].map(|table| table.as_ref().map_or(0, Table::known));
        tasks.cmp(&machines)
    }

    /// Whether it is more likely to list tasks or items. Where the columns fit both, those have an `id`.
    pub(crate) fn lists_items(&self) -> bool {
        let has_id = self.tasks.as_ref().is_some_and(|table| table.has_header("id"));
        self.has_times() || self.leaning().is_gt() || self.leaning().is_eq() && has_id
    }
}

/// How well a sheet suits what is wanted. Its columns count most, and then its name.
pub(crate) fn suits(name: &str, sheet: &Text, wanted: Wanted) -> u32 {
    let is_named = |words: &[&str]| words.iter().any(|word| name.to_lowercase().contains(word));
    let named_as_tasks = is_named(&["task", "job", "item", "pod", "workload", "cloudlet"]);
    let named_as_machines = is_named(&["machine", "node", "host", "server", "offer", "platform", "price"]);
    let (format, readings) = (format(sheet, false), Readings::new(sheet, wanted));
    let is_table = format == Format::Table && has_header(sheet);
    let has_tasks = matches!(format, Format::Sacct | Format::Nextflow) || is_table && readings.has_times();
    let fits_either = is_table && !readings.has_times() && readings.leaning().is_eq();
    let lists_items =
        if fits_either && named_as_tasks != named_as_machines { named_as_tasks } else { readings.lists_items() };
    let (holds_it, is_named_so) = match wanted {
        Wanted::Workload => (has_tasks, named_as_tasks),
        Wanted::Load => (has_tasks || loads::is_format(format), loads::is_format(format)),
        Wanted::Items => (has_tasks || loads::is_format(format) || is_table && lists_items, named_as_tasks),
        Wanted::Platform | Wanted::Nodes => (format == Format::Prices || is_table && !lists_items, named_as_machines),
        Wanted::Anything => (is_table || has_tasks || loads::is_format(format) || format == Format::Prices, false),
    };
    if holds_it { 2 + u32::from(is_named_so) } else { u32::from(is_table || format == Format::Matrix) }
}
