//! Reading a file in whichever format it has.

use std::path::PathBuf;

use crate::detect::{Readings, Wanted};
use crate::error::Error;
use crate::events::{self, Logged};
use crate::format::Format;
use crate::input::{Contents, Input};
use crate::limits::{Limit, Limits};
use crate::log::{Flaw, Log};
use crate::matrix::{self, Shape};
use crate::model::{Packing, Placement, Problem, Series};
use crate::native::{self, placing::Rules};
use crate::parsed::Parsed;
use crate::place::{self, Inventory};
use crate::prices::{self, PriceOptions};
use crate::record::{Node, parse_json, parse_toml};
use crate::results::{StoredResult, StoredSchedule};
use crate::run_log::{nextflow, recognise, sacct, swf};
use crate::source::Source;
use crate::text::Text;
use crate::workflow::{dax, dot, mermaid, stg, wfformat};
use crate::{detect, folder, loads, results, slurm_conf, stray, tariff, times};

/// Reads workloads, platforms, load traces, items, nodes and stored answers.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    is_strict: bool,
    shape: Option<Shape>,
    limits: Limits,
    prices: PriceOptions,
    percentile: Option<f64>,
}

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Content {
    /// A workload, a platform, both, or load traces.
    Input(Input),
    /// Items or nodes in a form that only placement reads.
    Inventory(Inventory),
}

/// The share of its samples that a right-sized VM has room for, unless another is set.
const USUAL_PERCENTILE: f64 = 0.95;

impl Reader {
    /// A reader that repairs what it safely can, with the default limits and terms for price lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether a repair, such as reading a negative run time as 0, is an error instead of a warning.
    #[must_use]
    pub fn with_strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Sets the size of a time matrix that has no header.
    #[must_use]
    pub fn with_shape(self, shape: impl Into<Option<Shape>>) -> Self {
        Self { shape: shape.into(), ..self }
    }

    /// Sets how large an input may be.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets what is taken from a price list, and on what terms.
    #[must_use]
    pub fn with_prices(self, prices: PriceOptions) -> Self {
        Self { prices, ..self }
    }

    /// Sets the share of its samples that a VM has room for when [`items`](Self::items) right-sizes load traces.
    ///
    /// It is above 0 and at most 1, which is the peak. The default is 0.95.
    #[must_use]
    pub fn with_percentile(self, share: f64) -> Self {
        Self { percentile: Some(share), ..self }
    }

    /// Reads a file that holds a workload. The model's rules are checked when it is [joined](crate::Joined).
    pub fn workload(&self, source: Source<'_>) -> Result<Input, Error> {
        self.input(source, Wanted::Workload).and_then(Self::with_tasks)
    }

    fn with_tasks(input: Input) -> Result<Input, Error> {
        match input.workload {
            Some(_) => Ok(input),
            None if input.platform.is_some() => {
                Err(input.error("this holds a platform, not tasks; it goes after --platform"))
            }
            None => Err(input.error("the workload is empty: it has no `tasks`")),
        }
    }

    /// Gives the tasks of a graph their measured run times, and the cores and memory that the graph does not state.
    ///
    /// `times` is a Nextflow trace, a Snakemake benchmark file or a folder of them, or a table or any other workload.
    /// They are matched by name. A step that ran several times becomes a task for each run. What does not match is
    /// named in a warning, or in an error if reading is strict or nothing matches. Submit times are dropped.
    pub fn timed(&self, graph: Input, times: Source<'_>) -> Result<Input, Error> {
        let forced = times.format;
        let parse = |text| self.parse(text, forced, Wanted::Workload);
        times::join(graph, times::read(times, &self.limits, self.is_strict, parse)?, &self.limits, self.is_strict)
    }

    /// Reads a file that holds a platform. The model's rules are checked when it is [joined](crate::Joined).
    pub fn platform(&self, source: Source<'_>) -> Result<Input, Error> {
        let input = self.input(source, Wanted::Platform)?;
        match input.platform {
            Some(_) => Ok(Input { workload: None, ..input }),
            None if input.workload.is_some() => Err(input.error("this holds tasks, but no `machines` or `offers`")),
            None => Err(input.error("the platform is empty: it has no `machines` or `offers`")),
        }
    }

    /// Reads the workload, platform or load traces that a file holds, and [validates](Input::validate) them.
    pub fn read(&self, source: Source<'_>) -> Result<Input, Error> {
        let forced = source.format;
        match source.folder() {
            Some(folder) => loads::folder(folder, forced, &self.limits, self.is_strict),
            None => self.validated(self.text(source, Wanted::Anything)?, forced),
        }
    }

    /// Reads whatever a file holds: as [`read`](Self::read) does, or else for placement.
    pub fn content(&self, source: Source<'_>) -> Result<Content, Error> {
        if source.folder().is_some() {
            return self.read(source).map(Content::Input);
        }
        let forced = source.format;
        let text = self.text(source, Wanted::Anything)?;
        match place::only_use(
            &text,
            forced.unwrap_or_else(|| detect::format(&text, self.shape.is_some())),
            &self.limits,
        ) {
            Some(wanted) => self.inventory(&text, forced, wanted).map(Content::Inventory),
            None => self.validated(text, forced).map(Content::Input),
        }
    }

    fn validated(&self, text: Text, forced: Option<Format>) -> Result<Input, Error> {
        let input = self.parse(text, forced, Wanted::Anything)?;
        if input.workload.is_none() && input.platform.is_none() && input.loads.is_none() {
            return Err(input.error("the file is empty: it has no `tasks`, `machines` or `offers`"));
        }
        input.validate().map(|()| input)
    }

    /// Reads what keeps a data centre busy: [traces](Input::loads), from a file or a folder of them, or else tasks.
    pub fn load(&self, source: Source<'_>) -> Result<Input, Error> {
        if let Some(folder) = source.folder() {
            return loads::folder(folder, source.format, &self.limits, self.is_strict);
        }
        let forced = source.format;
        let text = self.text(source, Wanted::Load)?;
        let forced = forced.or_else(|| loads::is_percentages(&text).then_some(Format::PlanetLab));
        let input = self.parse(text, forced, Wanted::Load)?;
        if input.loads.is_some() { Ok(input) } else { Self::with_tasks(input) }
    }

    /// Reads things to place. Nodes in the same file come with them.
    ///
    /// Load traces give an item for each VM, with its memory and the cores that it uses at a
    /// [percentile](Self::with_percentile).
    pub fn items(&self, source: Source<'_>) -> Result<Inventory, Error> {
        let forced = source.format;
        self.inventory(&self.text(source, Wanted::Items)?, forced, Wanted::Items)
    }

    /// Adds the items of one more file to those that were read before, and holds them all to the limits.
    pub fn add_items(&self, all: &mut Inventory, more: Inventory) -> Result<(), Error> {
        all.extend([more]);
        all.ensure_within(&self.limits).map_err(|excess| Error::new(format!("with all files together, {excess}")))
    }

    /// These paths, with each folder replaced by the YAML and JSON files under it in the order of their names.
    ///
    /// Links to folders inside a folder are not followed, since they may loop.
    pub fn manifests(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        folder::manifests(paths, &self.limits)
    }

    /// Reads nodes and offers to place things on, and leaves out any items in the file.
    pub fn nodes(&self, source: Source<'_>) -> Result<Inventory, Error> {
        let forced = source.format;
        self.inventory(&self.text(source, Wanted::Nodes)?, forced, Wanted::Nodes).map(Inventory::without_items)
    }

    /// Reads a stored placement, from a result or a table with `id` and `node`.
    ///
    /// Names must be those of the packing. Whether the rules are kept is for `check_placement` to say.
    pub fn placement(&self, source: Source<'_>, packing: &Packing) -> Result<Parsed<Placement>, Error> {
        let text = self.text(source, Wanted::Anything)?;
        let mut log = Log::new(&text, self.limits);
        let read = results::read_placement(packing, &mut log);
        log.finish(read, self.is_strict).map(|(value, warnings)| Parsed { value, warnings })
    }

    /// Reads a table of time and value, such as a price or a carbon intensity. Time 0 is its first row.
    pub fn series(&self, source: Source<'_>) -> Result<Parsed<Series>, Error> {
        let text = self.text(source, Wanted::Anything)?;
        let mut log = Log::new(&text, self.limits);
        let read = tariff::read(&mut log);
        log.finish(read, self.is_strict).map(|(value, warnings)| Parsed { value, warnings })
    }

    /// Reads a log of what has happened so far.
    pub fn events(&self, source: Source<'_>) -> Result<Parsed<Vec<Logged>>, Error> {
        let text = self.text(source, Wanted::Anything)?;
        let mut log = Log::new(&text, self.limits);
        let read = events::read(&mut log);
        log.finish(read, self.is_strict).map(|(value, warnings)| Parsed { value, warnings })
    }

    /// Reads a result document or its CSV, to learn how it was made before its problem is read.
    pub fn result(&self, source: Source<'_>) -> Result<StoredResult, Error> {
        StoredResult::read(source, self.limits, self.is_strict)
    }

    /// Reads a schedule for a problem from a result document or its CSV.
    pub fn schedule(&self, source: Source<'_>, problem: &Problem) -> Result<StoredSchedule, Error> {
        self.result(source)?.schedule(problem)
    }

    fn input(&self, source: Source<'_>, wanted: Wanted) -> Result<Input, Error> {
        let forced = source.format;
        self.parse(self.text(source, wanted)?, forced, wanted)
    }

    fn text(&self, source: Source<'_>, wanted: Wanted) -> Result<Text, Error> {
        source.load_suiting(&|name, sheet| detect::suits(name, sheet, wanted), &self.limits)
    }

    fn parse(&self, text: Text, forced: Option<Format>, wanted: Wanted) -> Result<Input, Error> {
        let mut format = forced.unwrap_or_else(|| detect::format(&text, self.shape.is_some()));
        if loads::is_format(format) && matches!(wanted, Wanted::Load | Wanted::Anything) {
            return loads::traces(text.name.clone(), [Ok(text)], Some(format), &self.limits, self.is_strict);
        }
        let mut log = Log::new(&text, self.limits);
        let read = self.contents(&mut format, forced.is_some(), wanted, None, &mut log);
        let notes = std::mem::take(&mut log.notes);
        let explain = |error| if forced.is_some() { error } else { stray::explain(&text, error) };
        let (contents, warnings) = log.finish(read, self.is_strict).map_err(explain)?;
        Ok(Input { format: Some(format), warnings, notes, ..Input::new(text, contents) })
    }

    fn inventory(&self, text: &Text, forced: Option<Format>, wanted: Wanted) -> Result<Inventory, Error> {
        let mut format = match forced {
            Some(format) => format,
            None if place::is_kubernetes(text) => Format::Kubernetes,
            None if place::is_vector_packing(text) => Format::VectorPacking,
            None => detect::format(text, false),
        };
        let mut log = Log::new(text, self.limits);
        let own = match loads::is_format(format) && wanted == Wanted::Items {
            true => Some(place::right_sized(format, self.percentile.unwrap_or(USUAL_PERCENTILE), &mut log)),
            false => place::read(format, &self.prices, &mut log).transpose(),
        };
        let read = own.unwrap_or_else(|| {
            let mut rules = Rules::default();
            let contents = self.contents(&mut format, forced.is_some(), wanted, Some(&mut rules), &mut log)?;
            Ok(if log.error_count() == 0 { place::of_contents(contents, &rules) } else { Inventory::default() })
        });
        let (mut inventory, warnings) =
            log.finish(read, self.is_strict).map_err(|error| stray::explain_yaml(text, error))?;
        inventory.has_price_list = format == Format::Prices;
        inventory.located(text, warnings)
    }

    /// With `rules`, the file is read for placement. Unless it is forced, `format` may be narrowed by what parsing shows.
    fn contents(
        &self,
        format: &mut Format,
        is_forced: bool,
        wanted: Wanted,
        rules: Option<&mut Rules>,
        log: &mut Log<'_>,
    ) -> Result<Contents, Flaw> {
        let text = log.text;
        match *format {
            Format::Toml => {
                log.allow(Limit::TomlSize, text.body.len(), 0)?;
                native::read(&Node::toml(&parse_toml(&text.body)?).to_pairs()?, rules, log)
            }
            Format::Json | Format::WfFormat => {
                let top = parse_json(&text.body)?;
                if !is_forced && top.iter().any(|pair| pair.name == "workflow") {
                    *format = Format::WfFormat;
                }
                if *format == Format::Json { native::read(&top, rules, log) } else { wfformat::read(&top, log) }
            }
            Format::Table if is_forced || rules.is_some() => table(wanted, rules, log),
            Format::Table => recognise::ensure_no_trace(text).and_then(|()| table(wanted, rules, log)),
            Format::Prices => prices::read(&self.prices, rules, log),
            Format::Matrix => matrix::read(self.shape, log),
            Format::Lengths => matrix::read_lengths(log),
            Format::Dax => dax::read(log),
            Format::Dot => dot::read(log),
            Format::Mermaid => mermaid::read(log),
            Format::Stg => stg::read(log),
            Format::Swf => swf::read(log),
            Format::Sacct => sacct::read(log),
            Format::Nextflow => nextflow::read(log),
            Format::SlurmConf => slurm_conf::read(log),
            Format::PlanetLab | Format::Bitbrains | Format::Loads => Err(Flaw::new(
                None,
                "this holds the CPU load of VMs over time, which `consolidate` runs and `place` right-sizes; \
                 if it is a table of tasks or machines, give --format table",
            )),
            Format::Kubernetes | Format::VectorPacking => Err(Flaw::new(None, "only `place` reads this format")),
        }
    }
}

fn table(wanted: Wanted, rules: Option<&mut Rules>, log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let readings = Readings::new(log.text, wanted);
    let (has_times, leaning) = (readings.has_times(), readings.leaning());
    let holds_tasks = match wanted {
        Wanted::Workload => has_times || leaning.is_ge(),
        Wanted::Platform => has_times && leaning.is_gt(),
        Wanted::Anything => has_times || leaning.is_gt(),
        Wanted::Load | Wanted::Items => true,
        Wanted::Nodes => false,
    };
    let table = if holds_tasks { readings.tasks } else { readings.machines };
    match table.filter(|_| has_times || wanted != Wanted::Load) {
        Some(table) if holds_tasks => native::read_tasks(table, rules, log),
        Some(table) => native::read_machines(table, rules, log),
        None => Err(unknown(log.text, wanted)),
    }
}

/// The error for a file in no format, with advice that fits what was asked for.
fn unknown(text: &Text, wanted: Wanted) -> Flaw {
    let advice = match wanted {
        Wanted::Workload | Wanted::Anything => "a table of tasks needs a header such as `id,runtime,after`",
        Wanted::Platform => "a table of machines needs a header such as `name,cores,memory`",
        Wanted::Load => loads::ADVICE,
        Wanted::Items => "a table of items needs a header such as `id,cores,memory`",
        Wanted::Nodes => "a table of nodes needs a header such as `name,cores,memory`",
    };
    let formats = Format::names().collect::<Vec<_>>().join(", ");
    Flaw::new(
        text.lines().next().map(|line| text.offset(line)),
        format!("this is in no known format ({formats}); {advice}"),
    )
}
