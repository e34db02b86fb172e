//! Errors and warnings on standard error, and text on standard output.

use std::io::{IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use stratiform::formats::internal::Output;
pub(crate) use stratiform::formats::internal::printable;
use stratiform::formats::{self, Diagnostic};
use stratiform::model;

/// Why a command cannot go on.
#[derive(Debug)]
pub(crate) enum Failure {
    Files(formats::Error),
    Usage(String),
}

impl From<formats::Error> for Failure {
    fn from(error: formats::Error) -> Self {
        Self::Files(error)
    }
}

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        Self::Files(error.into())
    }
}

impl Failure {
    pub(crate) fn report(&self) {
        match self {
            Self::Files(error) => error.diagnostics().iter().for_each(|diagnostic| show(Level::ERROR, diagnostic)),
            Self::Usage(message) => render(Group::with_title(Level::ERROR.primary_title(printable(message)))),
        }
    }
}

pub(crate) fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| show(Level::WARNING, warning));
}

/// An error points at its place in the line. A warning only names it.
fn show(level: Level<'_>, diagnostic: &Diagnostic) {
    let title = level.clone().primary_title(diagnostic.to_string());
    render(match diagnostic.location().filter(|_| level == Level::ERROR) {
        Some(at) => {
            let line = Snippet::source(at.excerpt()).line_start(at.line());
            title.element(line.annotation(AnnotationKind::Primary.span(at.span())))
        }
        None => Group::with_title(title),
    });
}

fn render(group: Group<'_>) {
    let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // With standard error gone, there is nobody left to tell.
    _ = writeln!(std::io::stderr(), "{}", renderer.render(&[group]));
}

/// Writes to standard output. A closed pipe is no failure.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    Ok(Output::stdout().write(|out| Ok(out.write_all(text.as_bytes())?))?)
}
