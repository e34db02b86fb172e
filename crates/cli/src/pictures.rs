//! Where the pictures of an answer go.

use std::fs;
use std::path::{Path, PathBuf};

use stratiform::Response;
use stratiform::formats::{Error, Output};
use stratiform_report::Report;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Pictures {
    /// Also write the pictures, as one page that needs nothing else
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write each picture as an SVG file into this folder
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
}

/// Places for pictures that are known to be writable.
#[derive(Debug)]
pub(crate) struct Gallery {
    page: Option<Output>,
    folder: Option<PathBuf>,
    inputs: Vec<PathBuf>,
}

impl Pictures {
    /// Those in a study's folder.
    pub(crate) fn of_study(folder: &Path) -> Self {
        Self { report: Some(folder.join("report.html")), figures: Some(folder.join("figures")) }
    }

    /// Fails before any work is done if they could not be written, or would replace an input.
    pub(crate) fn prepare(&self, inputs: &[PathBuf]) -> Result<Gallery, Error> {
        let page = self.report.as_ref().map(|path| Output::prepare(path, inputs)).transpose()?;
        if page.as_ref().is_some_and(Output::is_stdout) {
            return Err(Error::new("standard output is for the result; give --report a file"));
        }
        if let Some(folder) = &self.figures {
            if folder.exists() && !folder.is_dir() {
                return Err(Error::new(format!("{}: this is a file; --figures takes a folder", folder.display())));
            }
            // A folder that does not exist yet can be made wherever a file of its name could.
            Output::prepare(
                if folder.is_dir() { folder.join("figure.svg") } else { folder.components().collect() },
                inputs,
            )?;
        }
        Ok(Gallery { page, folder: self.figures.clone(), inputs: inputs.to_vec() })
    }
}

impl Gallery {
    /// Whether its page goes to the same file as another output.
    pub(crate) fn replaces(&self, other: &Output) -> bool {
        self.page.iter().any(|page| page.clashes_with(other))
    }

    /// Writes what `draw` draws. It is not called if no pictures are wanted.
    pub(crate) fn write(&self, draw: impl FnOnce() -> Report) -> Result<(), Error> {
        let Some(report) = (self.page.is_some() || self.folder.is_some()).then(draw) else { return Ok(()) };
        let write = |output: &Output, text: &str| output.write(|out| Ok(out.write_all(text.as_bytes())?));
        self.page.iter().try_for_each(|page| write(page, &report.html()))?;
        let Some(folder) = &self.folder else { return Ok(()) };
        fs::create_dir_all(folder).map_err(|cause| Error::refused(folder, "make this folder", &cause))?;
        for figure in report.figures() {
            write(&Output::prepare(folder.join(format!("{}.svg", figure.name())), &self.inputs)?, figure.svg())?;
        }
        Ok(())
    }

    /// Writes the pictures of a response, on a page that is named after the first input.
    pub(crate) fn show(&self, response: &Response) -> Result<(), Error> {
        // The files in a folder of traces go by the name of the folder.
        let is_named = |path: &&PathBuf| path.parent() != self.inputs.first().map(PathBuf::as_path);
        let names = self
            .inputs
            .iter()
            .filter(is_named)
            .map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        let mut names = names.map(|name| if name == "-" { "standard input".into() } else { name });
        let title = names.next().unwrap_or_default();
        let others: Vec<_> = names.collect();
        let report = match others.len() {
            0 => Report::new(title),
            1..=4 => Report::new(title).with_sentence(format!("It also read {}.", others.join(" and "))),
            count => Report::new(title).with_sentence(format!("It also read {count} more files.")),
        };
        self.write(|| report.with_response(response))
    }
}
