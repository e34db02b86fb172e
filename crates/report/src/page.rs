//! A report, and its spelling as HTML.

use crate::draw::{Figure, escaped};
use crate::lead::Lead;

/// The most rows of a table.
const MOST_ROWS: usize = 300;

/// A title, the answer and what to do next, key figures, assumptions and warnings, then pictures and tables.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    pub(crate) lead: Option<Lead>,
    pub(crate) sentences: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) facts: Vec<(String, String)>,
    pub(crate) figures: Vec<Figure>,
    /// Each table, and how many figures come before it.
    tables: Vec<(usize, String)>,
}

/// A table whose first `names` columns are text, and whose others are figures.
pub(crate) struct Listing<'a> {
    pub(crate) title: &'a str,
    pub(crate) caption: &'a str,
    pub(crate) header: &'a [&'a str],
    pub(crate) names: usize,
}

impl Report {
    /// A report with nothing in it.
    pub fn new(title: impl Into<String>) -> Self {
        let (lead, sentences, warnings, facts, figures, tables) = Default::default();
        Self { title: title.into(), lead, sentences, warnings, facts, figures, tables }
    }

    /// Adds a sentence on what it assumes.
    #[must_use]
    pub fn with_sentence(mut self, sentence: impl Into<String>) -> Self {
        self.sentences.push(sentence.into());
        self
    }

    /// Its figures, in the order of the page.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    pub(crate) fn add_fact(&mut self, name: impl Into<String>, value: impl ToString) {
        self.facts.push((name.into(), value.to_string()));
    }

    /// Adds a table of cells, each of which may be stressed.
    pub(crate) fn add_table(&mut self, listing: &Listing<'_>, rows: impl IntoIterator<Item = Vec<(String, bool)>>) {
        let cell = |tag: &str, at: usize, text: &str, is_stressed: bool| {
            let class = if at < listing.names { "" } else { " class=\"figure\"" };
            let text = if is_stressed { format!("<b>{}</b>", escaped(text)) } else { escaped(text) };
            format!("<{tag}{class}>{text}</{tag}>")
        };
        let line = |row: Vec<(String, bool)>| {
            let cells: String = row.iter().enumerate().map(|(at, one)| cell("td", at, &one.0, one.1)).collect();
            format!("<tr>{cells}</tr>\n")
        };
        let mut rows = rows.into_iter();
        let body: String = rows.by_ref().take(MOST_ROWS).map(line).collect();
        let header: String = listing.header.iter().enumerate().map(|(at, text)| cell("th", at, text, false)).collect();
        let more = Some(rows.count()).filter(|&more| more > 0);
        let more = more.map(|more| format!(" The first {MOST_ROWS} of {} rows are shown.", MOST_ROWS + more));
        let (title, caption) = (escaped(listing.title), escaped(listing.caption) + &more.unwrap_or_default());
        let table = format!("<table><thead><tr>{header}</tr></thead><tbody>\n{body}</tbody></table>");
        let html =
            format!("<h2>{title}</h2>\n<p class=\"caption\">{caption}</p>\n<div class=\"scroll\">{table}</div>\n");
        self.tables.extend((!body.is_empty()).then_some((self.figures.len(), html)));
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let title = escaped(&self.title);
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; \
             script-src 'unsafe-inline'\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n",
            include_str!("page.css")
        );
        page.extend(self.lead.iter().map(|Lead { answer, next, holds }| {
            let (class, answer, next) = (if *holds { "lead" } else { "lead doubt" }, prose(answer), prose(next));
            format!("<div class=\"{class}\"><p>{answer}</p>\n<p><b>Next:</b> {next}</p></div>\n")
        }));
        let fact = |(name, value): &(String, String)| {
            format!("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name), escaped(value))
        };
        page += &format!("<dl>\n{}</dl>\n", self.facts.iter().map(fact).collect::<String>());
        if self.lead.is_some() && self.sentences.len() + self.warnings.len() > 0 {
            page += "<h2>Assumptions and warnings</h2>\n";
        }
        page.extend(self.warnings.iter().map(|warning| format!("<p class=\"warning\">{}</p>\n", prose(warning))));
        page.extend(self.sentences.iter().map(|sentence| format!("<p>{}</p>\n", prose(sentence))));
        for at in 0..=self.figures.len() {
            page.extend(self.tables.iter().filter(|table| table.0 == at).map(|table| &*table.1));
            page.extend(self.figures.get(at).map(|figure| {
                let (title, caption, svg) = (escaped(figure.title()), escaped(figure.caption()), figure.svg());
                let data = figure.data.as_ref().map(|data| format!(" data-chart=\"{}\"", escaped(data)));
                let data = data.unwrap_or_default();
                format!("<figure{data}>\n<h2>{title}</h2>\n<figcaption>{caption}</figcaption>\n{svg}</figure>\n")
            }));
        }
        if self.figures.iter().any(|figure| figure.data.is_some()) {
            page += &format!("<script>\n//<![CDATA[\n{}//]]>\n</script>\n", include_str!("page.js"));
        }
        let version = env!("CARGO_PKG_VERSION");
        page + &format!(
            "<footer>Drawn by Stratiform {version}. Hover over a figure for details.</footer>\n</body>\n</html>\n"
        )
    }
}

/// A sentence as HTML, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').map(escaped).collect();
    if parts.len().is_multiple_of(2) {
        return escaped(text);
    }
    let spelt = |(at, part): (usize, String)| if at % 2 == 1 { format!("<code>{part}</code>") } else { part };
    parts.into_iter().enumerate().map(spelt).collect()
}

/// Cells of which none is stressed.
pub(crate) fn plain(cells: impl IntoIterator<Item = String>) -> Vec<(String, bool)> {
    cells.into_iter().map(|text| (text, false)).collect()
}

/// Some words with a capital letter first.
pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
