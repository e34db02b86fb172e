//! Study files: their keys, and their values as text that remembers where it stands.

#![expect(missing_docs, reason = "only our own crates see these")]

use serde_json::{Value, json};

use crate::error::Error;
use crate::limits::Limits;
use crate::log::{Flaw, Log};
use crate::quantity::Dimension::{Bandwidth, Money, Plain, Time};
use crate::record::Kind::{Amount, Choice, Count, Flag, Record as Table, Text as Word};
use crate::record::Plurality::{List, Named, NamedLists};
use crate::record::{Field, Key, Node, Record, parse_toml};
use crate::source::Source;
use crate::text::Text;

pub(crate) const STUDY: &[&[Key]] = &[DESIGN, EFFORT, GOAL, CONDITIONS, READING, PRICES];

const DESIGN: &[Key] = &[
    Key::new("format", Count, "The version of this format, which is 1."),
    Key::new("command", Choice(&["plan", "simulate", "place", "consolidate"]), "What each run does. Default: plan."),
    Key::new("workloads", Table(WORKLOAD), "Files, patterns, built-ins or generators.")
        .with(List)
        .required()
        .or("items"),
    Key::new("platforms", Table(PLATFORM), "Files, patterns or built-ins.").with(List).or("nodes"),
    Key::new("algorithms", Table(ALGORITHM), "What is compared.").with(List).required(),
    Key::new("seeds", Count, "How many seeds each algorithm gets, counted from 0. Default: 1.").or("repetitions"),
    Key::new("control", Word, "Test only the pairs with this algorithm.").or("baseline"),
    Key::new("rank_by", Word, "The column of runs.csv to compare. Default: that of the goal.").or("metric measure"),
];

const NAME: Key = Key::new("name", Word, "Its name in tables and figures.");
const FILES: Key = Key::new("files", Word, "Files that are read together as one.").with(List).or("file path");
const SHAPE: Key = Key::new("shape", Word, "The shape of a time matrix that has no header, such as 512x16.");

const WORKLOAD: &[&[Key]] = &[&[
    NAME,
    FILES,
    Key::new("format", Word, "Their format, if their content does not show it."),
    SHAPE,
    Key::new("generator", Word, "Draw it with this generator instead.").or("generate"),
    Key::new("set", Amount(Plain), "The generator's parameters. Lists give every combination.").with(NamedLists),
    Key::new("draws", Count, "How many workloads to draw of each combination. Default: 1.").or("instances seeds count"),
]];
const PLATFORM: &[&[Key]] = &[&[NAME, FILES]];
const ALGORITHM: &[&[Key]] = &[
    &[
        NAME,
        Key::new("use", Word, "The algorithm to use. Default: the one called `name`.").or("algorithm"),
        Key::new("set", Amount(Plain), "Its parameters. Lists give every combination.").with(NamedLists),
        Key::new("run", Word, "A program and its arguments, to run instead.").with(List).or("program command"),
        Key::new("version", Word, "Change this to have its runs done again."),
    ],
    EFFORT,
];

const EFFORT: &[Key] = &[
    Key::new("evaluations", Count, "The most evaluations of a run."),
    Key::new("time_limit", Amount(Time), "The most time of a run.").or("time-limit timeout"),
    Key::new("warm_start", Word, "Start searches from this algorithm's answer, or from a stored schedule."),
    Key::new("batch", Count, "simulate: the most tasks that a planner gets in one batch."),
];

const GOAL: &[Key] = &[
    Key::new("minimize", Word, "The goal, such as makespan, or makespan=2,cost=1.").with(List).or("minimise goal"),
    Key::new("maximize", Word, "The objectives of which more is better.").with(List).or("maximise"),
    Key::new("pareto", Word, "plan: find the front over these objectives.").with(List),
    Key::new("deadline", Amount(Time), "A limit on the makespan, or a multiple of its bound such as 1.5x."),
    Key::new("budget", Amount(Money), "A limit on the cost, or a multiple of its bound such as 1.5x."),
    Key::new("reliability", Amount(Plain), "The least chance that no machine fails while it runs a task."),
    Key::new("margin", Amount(Plain), "plan: pad every run time by this share."),
    Key::new("headroom", Amount(Plain), "place: keep this share of each node free."),
    Key::new("reserve", Amount(Plain), "place: set this much of each resource aside on each node.").with(Named),
];

const CONDITIONS: &[Key] = &[
    Key::new("network", Choice(&["shared", "ideal"]), "simulate: whether transfers slow each other."),
    Key::new("runs", Count, "simulate: repeat each run this often, and add its risk to the metrics."),
    Key::new("noise", Amount(Plain), "simulate: the coefficient of variation of run times."),
    Key::new("bandwidth_noise", Amount(Plain), "simulate: the most bandwidth that a transfer loses, as a share."),
    Key::new("failures", Flag, "simulate: let machines fail at the platform's rates."),
    Key::new("retries", Count, "simulate: how often an interrupted task is tried again."),
    Key::new("max_events", Count, "simulate: stop a run after this many events."),
    Key::new("rules", Word, "consolidate: physical, or cloudsim to keep that program's quirks."),
    Key::new("planner", Word, "consolidate: the planner that matches tasks to VMs."),
    Key::new("interval", Amount(Time), "consolidate: the time between turns while tasks run."),
];

const READING: &[Key] = &[
    SHAPE,
    Key::new("ignore_releases", Flag, "Treat every task as submitted at time 0."),
    Key::new("strict", Flag, "Refuse an input that needs a repair."),
    Key::new("input_limits", Word, "The limits on inputs, such as file-size=4GiB.").or("limits"),
];

const PRICES: &[Key] = &[
    Key::new("region", Word, "Price lists: keep only these regions.").with(List),
    Key::new("type", Word, "Price lists: keep only these instance types.").with(List),
    Key::new("arch", Word, "Price lists: keep only these architectures.").with(List),
    Key::new("include", Word, "Price lists: also keep these kinds of row.").with(List),
    Key::new("speed", Amount(Plain), "Price lists: the speed of every type."),
    Key::new("billing", Amount(Time), "Price lists: the billing period."),
    Key::new("minimum", Amount(Time), "Price lists: the least time that a lease is billed for."),
    Key::new("boot", Amount(Time), "Price lists: the time to boot."),
    Key::new("quota", Count, "Price lists: the most leases of each type at a time."),
    Key::new("bandwidth", Amount(Bandwidth), "Price lists: the bandwidth inside a region."),
    Key::new("transfer_bandwidth", Amount(Bandwidth), "Price lists: the bandwidth between regions."),
    Key::new("transfer_price", Amount(Money), "Price lists: the price of a GB between regions."),
];

/// The lists whose items may be bare strings, and the key that such a string stands for.
const LISTS: [(&str, &Key); 3] = [("workloads", &FILES), ("platforms", &FILES), ("algorithms", &ALGORITHM[0][1])];

/// One value, or one item of a list.
#[derive(Clone, Debug)]
pub struct Written {
    pub key: &'static str,
    /// Which entry it is, of a key that maps names to values.
    pub name: String,
    pub text: String,
    pub at: usize,
}

/// The values of one table, in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub at: usize,
    pub values: Vec<Written>,
}

/// A study file whose keys are all known, and whose values have yet to be understood.
#[derive(Debug)]
pub struct StudyFile {
    text: Text,
    pub top: Section,
    /// The workloads, the platforms and the algorithms.
    pub lists: [Vec<Section>; 3],
}

impl StudyFile {
    /// Reads TOML or JSON.
    pub fn read(source: Source<'_>) -> Result<Self, Error> {
        let text = source.load(&Limits::default())?;
        let mut log = Log::new(&text, Limits::default());
        let read = sections(&mut log);
        let ((top, lists), _) = log.finish(read, false)?;
        Ok(Self { text, top, lists })
    }

    /// The error for these offsets and messages, of which there is at least one.
    pub fn error(&self, mut flaws: Vec<(Option<usize>, String)>) -> Error {
        flaws.sort();
        flaws.dedup();
        Error::of(flaws.iter().take(20).map(|(at, message)| self.text.diagnostic(*at, message)).collect())
    }
}

fn sections(log: &mut Log<'_>) -> Result<(Section, [Vec<Section>; 3]), Flaw> {
    let body = &log.text.body;
    let tree = (!body.trim_start().starts_with('{')).then(|| parse_toml(body)).transpose()?;
    let node = tree.as_ref().map_or_else(|| Node::of_json(body), |tree| Ok(Node::toml(tree)))?;
    crate::version::ensure_known(&node.to_pairs()?)?;
    let (mut top, mut entries, mut lists) = (Section::default(), Vec::new(), <[Vec<Section>; 3]>::default());
    Record::Tree(node).read(STUDY, log, |field| {
        match LISTS.iter().position(|list| list.0 == field.key.name) {
            Some(list) => entries.push((list, field)),
            None => top.values.push(written(&field)?),
        }
        Ok(())
    })?;
    for (list, Field { key, node, .. }) in entries {
        let mut section = Section { at: node.at, values: Vec::new() };
        let mut add = |field: Field<'_>| written(&field).map(|value| section.values.push(value));
        match key.kind {
            Table(keys) if node.text().is_err() => _ = Record::Tree(node).read(keys, log, add)?,
            _ => add(Field::new(LISTS[list].1, node))?,
        }
        lists[list].push(section);
    }
    Ok((top, lists))
}

fn written(field: &Field<'_>) -> Result<Written, Flaw> {
    let text = match field.key.kind {
        Flag => field.flag()?.to_string(),
        Choice(words) => field.choice(&words.iter().map(|&word| (word, word)).collect::<Vec<_>>())?.to_owned(),
        Count => field.whole()?.to_string(),
        _ => field.text()?.into_owned(),
    };
    Ok(Written { key: field.key.name, name: field.name.to_string(), text, at: field.node.at })
}

/// Lets the items of a study's lists be bare strings in its schema.
pub(crate) fn allow_strings(schema: &mut Value) {
    for (list, _) in LISTS {
        let items = &mut schema["properties"][list]["items"];
        *items = json!({ "anyOf": [{ "type": "string" }, items.take()] });
    }
}
