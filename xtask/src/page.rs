//! Markdown tables, and the marked places in a docs page that they go to.

use std::{fmt, fs};

use anyhow::{Context, Result};

use crate::workspace;

#[derive(Clone, Debug)]
pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub(crate) fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        let mut table = Self(Vec::new());
        table.add(header);
        table
    }

    pub(crate) fn add<S: ToString>(&mut self, row: impl IntoIterator<Item = S>) {
        self.0.push(row.into_iter().map(|cell| cell.to_string().replace('|', "\\|")).collect());
    }

    /// Prints the table, and puts it between `<!-- NAME -->` and `<!-- end -->` in a page.
    pub(crate) fn publish(&self, page: &str, name: &str) -> Result<()> {
        println!("\n{name}\n{self}");
        let (path, mark) = (workspace(page), format!("<!-- {name} -->\n"));
        let text = fs::read_to_string(&path)?;
        let (before, rest) = text.split_once(&mark).with_context(|| format!("{page} has no place for {name}"))?;
        let (_, after) = rest.split_once("<!-- end -->").with_context(|| format!("{name} has no end in {page}"))?;
        Ok(fs::write(&path, format!("{before}{mark}{self}<!-- end -->{after}"))?)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, row) in self.0.iter().enumerate() {
            writeln!(f, "| {} |", row.join(" | "))?;
            if index == 0 {
                writeln!(f, "{}|", "|---".repeat(row.len()))?;
            }
        }
        Ok(())
    }
}

/// A share in percent.
pub(crate) fn percent(share: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * share + 0.0)
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    libm::exp(values.iter().map(|&value| libm::log(value)).sum::<f64>() / values.len() as f64)
}
