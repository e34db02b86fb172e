//! Writing workloads and platforms so that they read back the same.

mod flat;
mod records;
pub(crate) mod value;

use std::io::{self, Write};

use crate::error::Error;
use crate::format::Format;
use crate::input::Input;
use crate::model::{Loads, Machine, Platform, Workload};
use value::{Entries, Object, Syntax};

/// A workload, a platform, both, or the load traces of an [`Input`], to be written as a file.
#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    workload: Option<&'a Workload>,
    platform: Option<&'a Platform>,
    loads: Option<&'a Loads>,
}

type Rows<'a> = Box<dyn Iterator<Item = Entries<'a>> + 'a>;

impl<'a> From<&'a Input> for Document<'a> {
    fn from(input: &'a Input) -> Self {
        Self { workload: input.workload(), platform: input.platform(), loads: input.loads() }
    }
}

impl<'a> Document<'a> {
    /// A document that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets its workload.
    #[must_use]
    pub fn with_workload(self, workload: &'a Workload) -> Self {
        Self { workload: Some(workload), ..self }
    }

    /// Sets its platform.
    #[must_use]
    pub fn with_platform(self, platform: &'a Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// Writes it as TOML, JSON, a CSV table, a matrix or DOT.
    ///
    /// What is written reads back to the same problem. If the format would lose something, nothing is written and the
    /// error says what.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<(), Error> {
        match (self.loads, format) {
            (Some(loads), Format::Table | Format::Loads) => return Ok(crate::loads::write(loads, out)?),
            (Some(_), _) => return Err(Error::new("load traces are written only as a table; name a .csv file")),
            (None, _) => self.workload.map_or(Ok(()), Workload::validate)?,
        }
        // A matrix brings its own machines, so they need not be written beside it.
        let matrix = self.workload.and_then(Workload::matrix);
        let is_implied =
            |platform: &&Platform| matrix.is_some_and(|m| **platform == m.machines().map(Machine::new).collect());
        let written = match (format, self.workload, self.platform.filter(|platform| !is_implied(platform))) {
            (_, None, None) => return Err(Error::new("there is neither a workload nor a platform to write")),
            (Format::Toml, ..) => return Ok(self.toml(out)?),
            (Format::Json, ..) => return Ok(self.json(out)?),
            (Format::Table | Format::Matrix | Format::Dot, Some(workload), _) if !workload.tenants().is_empty() => {
                Err("the terms of tenants".to_owned())
            }
            (Format::Table, Some(workload), None) => flat::tasks(workload, out),
            (Format::Table, None, Some(platform)) => flat::machines(platform, out),
            (Format::Matrix, Some(workload), None) => flat::matrix(workload, out),
            (Format::Dot, Some(workload), None) => flat::dot(workload, out),
            (Format::Table, ..) => Err("a workload and a platform together".to_owned()),
            (Format::Matrix | Format::Dot, ..) => Err("a platform".to_owned()),
            _ => return Err(Error::new(format!("{format} is only read; write toml, json, table, matrix or dot"))),
        };
        let name = if format == Format::Dot { "DOT".to_owned() } else { format!("a {format}") };
        Ok(written.map_err(|lost| Error::new(format!("{name} cannot hold {lost}; write TOML or JSON instead")))??)
    }

    /// The keys that are not lists of records.
    fn head(&self) -> Entries<'a> {
        let platform = self.platform.into_iter();
        Entries::new()
            .with("format", crate::version::VERSION)
            .list("lower_is_better", platform.clone().flat_map(Platform::lower_is_better))
            .map("network", platform.clone().flat_map(|platform| records::network(platform.network()).0))
            .map("hosting", platform.flat_map(|platform| records::hosting(platform.hosting()).0))
    }

    /// The lists of records. An empty one is kept only to show that there is a workload or a platform.
    fn lists(&self) -> Vec<(&'static str, usize, Rows<'a>)> {
        let mut lists: Vec<(_, _, Rows<'a>)> = Vec::new();
        if let Some(workload) = self.workload {
            let count = workload.tasks().len();
            lists.push(("tasks", count, Box::new((0..count).map(|index| records::task(workload, index)))));
            lists.push(("edges", workload.edges().len(), Box::new(records::edges(workload))));
            lists.push(("tenants", workload.tenants().len(), Box::new(workload.tenants().iter().map(records::tenant))));
        }
        if let Some(platform) = self.platform {
            lists.push(("sites", platform.sites().len(), Box::new(platform.sites().iter().map(records::site))));
            lists.push(("links", platform.links().len(), Box::new(platform.links().iter().map(records::link))));
            let (machines, offers) = (platform.machines(), platform.offers());
            lists.push(("machines", machines.len(), Box::new(machines.iter().map(records::machine))));
            lists.push(("offers", offers.len(), Box::new(offers.iter().map(records::offer))));
            let vms = platform.hosting().vms();
            lists.push(("vms", vms.len(), Box::new(vms.iter().map(records::vm))));
        }
        let has_offers = self.platform.is_some_and(|platform| !platform.offers().is_empty());
        lists.retain(|(key, count, _)| *count > 0 || *key == "tasks" || *key == "machines" && !has_offers);
        lists
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut object = Object::open(out, 0)?;
        object.entries(self.head())?;
        self.lists().into_iter().try_for_each(|(key, _, rows)| object.rows(key, rows))?;
        object.close()
    }

    fn toml(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = |entries: Entries<'_>, out: &mut dyn Write| {
            entries.0.iter().try_for_each(|(key, value)| {
                Syntax::Toml.key(key, out).and_then(|()| Syntax::Toml.value(value, out)).and_then(|()| writeln!(out))
            })
        };
        let lists = self.lists();
        lines(self.head(), out)?;
        lists.iter().filter(|list| list.1 == 0).try_for_each(|(key, ..)| writeln!(out, "{key} = []"))?;
        for (key, _, mut rows) in lists {
            rows.try_for_each(|row| writeln!(out, "\n[[{key}]]").and_then(|()| lines(row, out)))?;
        }
        Ok(())
    }
}
