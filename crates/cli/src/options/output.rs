//! Where results and converted files go.

use std::path::PathBuf;

use stratiform::formats::internal::Output;
use stratiform::formats::{Document, Format, ResultDocument};

use super::pictures::{Gallery, Pictures};
use crate::messages::{Failure, print};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Results {
    /// Print the result document instead of a summary
    #[arg(long)]
    json: bool,
    /// Leave the rows of tasks out of the result document
    #[arg(long)]
    summary: bool,
    /// Also write the result to a .json or .csv file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pictures: Pictures,
}

/// Outputs that are known to be writable.
#[derive(Debug)]
pub(crate) struct Prepared<'a> {
    options: &'a Results,
    /// The file, and whether it is CSV.
    file: Option<(Output, bool)>,
    pub(crate) pictures: Gallery,
}

impl Results {
    /// Fails before any work is done if the result could not be written, or would replace an input.
    pub(crate) fn prepare(&self, inputs: &[&PathBuf]) -> Result<Prepared<'_>, Failure> {
        let pictures = self.pictures.prepare(inputs)?;
        let Some(path) = &self.out else { return Ok(Prepared { options: self, file: None, pictures }) };
        let output = Output::prepare(path, inputs)?;
        if pictures.replaces(&output) {
            return Err(Failure::Usage("the result already goes there; give --report a file of its own".into()));
        }
        let is_csv = match Format::for_path(path) {
            Some(Format::Table) => true,
            Some(Format::Json) => false,
            _ if path.extension().is_none() => false,
            _ => return Err(Failure::Usage(format!("{}: a result is written as .json or .csv", path.display()))),
        };
        if is_csv && self.summary {
            return Err(Failure::Usage("a CSV result is only the rows that --summary leaves out; use .json".into()));
        }
        Ok(Prepared { options: self, file: Some((output, is_csv)), pictures })
    }
}

impl Prepared<'_> {
    /// Writes the file, and then the document or the summary to standard output.
    pub(crate) fn write(&self, result: ResultDocument<'_>, summary: impl FnOnce() -> String) -> Result<(), Failure> {
        let result = result.with_summary(self.options.summary);
        if let Some((output, is_csv)) = &self.file {
            output.write(|out| if *is_csv { result.write_csv(out) } else { result.write_json(out) })?;
        }
        match &self.file {
            Some((output, _)) if output.is_stdout() => Ok(()),
            _ if self.options.json => Ok(Output::stdout().write(|out| result.write_json(out))?),
            _ => print(&summary()),
        }
    }

    /// Whether the result or its page goes to the same file as another output.
    pub(crate) fn replaces(&self, other: &Output) -> bool {
        self.file.iter().any(|(output, _)| output.clashes_with(other)) || self.pictures.replaces(other)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Conversion {
    /// The file to write: .toml, .json, .csv, .dot, or .txt for a time matrix [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format to write, if the file's name does not show it [default: toml]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
}

impl Conversion {
    /// Checks the output, and returns the function that writes it.
    pub(crate) fn prepare(
        &self,
        inputs: &[&PathBuf],
    ) -> Result<impl Fn(Document<'_>) -> Result<(), Failure> + use<>, Failure> {
        let output = self.out.as_ref().map_or(Ok(Output::stdout()), |path| Output::prepare(path, inputs))?;
        let format = match (self.to.or_else(|| Format::for_path(self.out.as_ref()?)), &self.out) {
            (Some(format), _) => format,
            (None, Some(path)) if !output.is_stdout() => {
                return Err(Failure::Usage(format!(
                    "{}: its name shows no format; end it in .toml or give --to",
                    path.display()
                )));
            }
            (None, _) => Format::Toml,
        };
        Ok(move |document: Document<'_>| Ok(output.write(|out| document.write(format, out))?))
    }
}
