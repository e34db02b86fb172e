//! A table, and its spelling as CSV, Markdown and LaTeX.

use std::io::{self, Write};

use serde_json::Value;
use stratiform::formats::SheetWriter;

/// The same findings twice: in words for a person, and in full numbers for a program.
#[derive(Clone, Debug)]
pub struct Table {
    /// The stem of its files.
    pub name: String,
    /// Its heading.
    pub title: String,
    /// How to read it.
    pub caption: String,
    /// How many of the first columns hold names. The others hold figures.
    pub names: usize,
    /// The heading of each column.
    pub header: Vec<String>,
    /// Each cell, and whether it is stressed.
    pub rows: Vec<Vec<(String, bool)>>,
    pub(super) columns: &'static [&'static str],
    pub(super) data: Vec<Value>,
}

impl Table {
    pub(super) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = SheetWriter::new(out, self.columns)?;
        self.data.iter().filter_map(Value::as_array).try_for_each(|row| sheet.row(row))?;
        sheet.finish()
    }

    /// The header and the rows, with each cell escaped and stressed in some syntax.
    fn lines(&self, escape: fn(char) -> Option<String>, stress: [&str; 2]) -> Vec<Vec<String>> {
        let spell = |text: &str, is_stressed: bool| {
            let safe = |c: char| escape(c).unwrap_or_else(|| if c.is_control() { " ".into() } else { c.into() });
            let text: String = text.chars().map(safe).collect();
            if is_stressed { [stress[0], &text, stress[1]].concat() } else { text }
        };
        let rows =
            self.rows.iter().map(|row| row.iter().map(|(text, is_stressed)| spell(text, *is_stressed)).collect());
        std::iter::once(self.header.iter().map(|text| spell(text, false)).collect()).chain(rows).collect()
    }

    pub(super) fn markdown(&self) -> String {
        let mut lines = self.lines(|c| "\\|*_`<[&~".contains(c).then(|| format!("\\{c}")), ["**", "**"]);
        lines.insert(1, (0..self.header.len()).map(|at| if at < self.names { "---" } else { "---:" }.into()).collect());
        let lines: String = lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        format!("{lines}\n{}\n", self.caption)
    }

    /// A `tabular` that needs the package `booktabs`.
    pub(super) fn latex(&self) -> String {
        let escape = |c: char| match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
            // After a line break, a bracket or a star would be read as an option.
            '[' | '*' => Some(format!("{{{c}}}")),
            '<' | '>' | '|' => Some(format!("${c}$")),
            '\\' => Some("\\textbackslash{}".into()),
            '~' => Some("\\textasciitilde{}".into()),
            '^' => Some("\\textasciicircum{}".into()),
            '₂' => Some("$_2$".into()),
            '–' => Some("--".into()),
            _ => None,
        };
        let lines: Vec<_> =
            self.lines(escape, ["\\textbf{", "}"]).iter().map(|cells| cells.join(" & ") + " \\\\\n").collect();
        let columns = "l".repeat(self.names) + &"r".repeat(self.header.len() - self.names);
        let (caption, head, body) = (&self.caption, &lines[0], lines[1..].concat());
        format!(
            "% {caption}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{head}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
        )
    }
}
