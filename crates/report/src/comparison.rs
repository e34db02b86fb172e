//! What is shown of a study: the ranking, the spread of runs, convergence and significance.

use stratiform::words::counted;
use stratiform_study::Table;
use stratiform_study::{Comparison, Standing};

use crate::Report;
use crate::draw::{
    Anchor, Axis, BLUE, Bar, Canvas, Chart, Figure, INK, Key, ORANGE, PALE, PALETTE, RIGHT, Rows, SKY, Series, Unit,
    bars, margin, shortened,
};
use crate::lead::Lead;
use crate::page::{Listing, capitalised};

/// The most algorithms in a figure with a row for each, in the matrix of tests, and in the chart of convergence.
const MOST_ROWS: usize = 60;
const MOST_TESTED: usize = 24;
const MOST_CURVES: usize = PALETTE.len();
/// So that curves differ in black and white too.
pub(crate) const DASHES: [&str; MOST_CURVES] = ["", "8 3", "2 2", "10 3 2 3", "5 5", "14 4", "1 4"];

impl Report {
    /// Adds a study: its verdict, the ranking, box plots, convergence, the tests of pairs and each instance's medians.
    #[must_use]
    pub fn with_comparison(self, comparison: &Comparison) -> Self {
        let mut report = self.with_sentence(format!("{}.", comparison.headline()));
        // Who wins leads. The test of all at once, and what the sweeps add, follow with the assumptions.
        let (mut verdict, holds) = (comparison.verdict(), comparison.warnings().is_empty());
        let answer = if verdict.len() > 1 { verdict.remove(1) } else { String::new() };
        report.sentences.extend(verdict);
        let next = if holds {
            "quote the tables in the folder `tables`."
        } else {
            "read the warnings before you quote a table."
        };
        report.lead = (!answer.is_empty()).then(|| Lead { answer, next: next.to_owned(), holds });
        report.warnings.extend(comparison.warnings().iter().map(|warning| format!("{}.", capitalised(warning))));
        let Some(first) = comparison.ranking().first() else { return report };
        let leaders = comparison.ranking().iter().filter(|one| one.mean_rank() == first.mean_rank()).count();
        report.add_fact(
            "Best mean rank",
            if leaders == 1 { shortened(first.name()) } else { format!("a tie of {leaders}") },
        );
        report.add_fact("Runs", comparison.runs());
        report.add_fact("Valid and within the limits", comparison.successes());

        let mut tables = comparison.tables().into_iter();
        tables.next().into_iter().for_each(|ranking| report.add_findings(ranking));
        report.figures.extend(comparison.sweeps().iter().map(|sweep| crate::sweep::sweep(sweep, comparison.measure())));
        report.figures.extend([ranks(comparison), boxes(comparison)]);
        report.figures.extend(convergence(comparison).into_iter().chain(significance(comparison)));
        tables.for_each(|table| report.add_findings(table));
        report
    }

    fn add_findings(&mut self, table: Table) {
        let header: Vec<_> = table.header.iter().map(String::as_str).collect();
        self.add_table(
            &Listing { title: &table.title, caption: &table.caption, header: &header, names: table.names },
            table.rows,
        );
    }
}

/// The best `most` of some algorithms, and a sentence if that is not all.
fn best<T>(all: &[T], most: usize) -> (&[T], String) {
    let note = (all.len() > most).then(|| format!(" The best {most} of {} are shown.", all.len()));
    (&all[..all.len().min(most)], note.unwrap_or_default())
}

/// The unit of a column of runs.
pub(crate) fn unit(key: &str) -> Unit {
    let suffixes = [("_per_s", Unit::Named("1/s")), ("_s", Unit::Seconds), ("_j", Unit::Joules), ("cost", Unit::MONEY)];
    suffixes.iter().find(|unit| key.ends_with(unit.0)).map_or(Unit::Named(""), |unit| unit.1)
}

fn gap_axis(comparison: &Comparison, gaps: impl IntoIterator<Item = f64>) -> Axis {
    let own = unit(comparison.measure().key());
    Axis::of_gaps("Gap to the best run", if comparison.gaps_are_relative() { Unit::Share } else { own }, gaps)
}

fn ranks(comparison: &Comparison) -> Figure {
    let ((shown, note), instances) =
        (best(comparison.ranking(), MOST_ROWS), counted(comparison.instances(), "instance"));
    let bar = |one: &Standing| Bar {
        name: one.name().to_owned(),
        value: one.mean_rank(),
        colour: BLUE,
        note: format!("{:.2}", one.mean_rank()),
        tip: format!("best on {} of {instances}", one.best_on()),
    };
    let axis = Axis::tight("Mean rank (lower is better)", Unit::Count, [0.0, comparison.ranking().len() as f64]);
    let rows = bars(&shown.iter().map(bar).collect::<Vec<_>>(), axis);
    let caption = format!(
        "On each of {instances}, the algorithm with the best median {} has rank 1.{note}",
        comparison.measure().name()
    );
    rows.canvas.finish(rows.height, "ranks", "Mean ranks", caption)
}

fn boxes(comparison: &Comparison) -> Figure {
    let (shown, note) = best(comparison.ranking(), MOST_ROWS);
    let failed =
        |one: &Standing| if one.ranked_last() > 0 { format!("{} failed", one.ranked_last()) } else { String::new() };
    let (names, notes): (Vec<_>, Vec<_>) = shown.iter().map(|one| (one.name(), failed(one))).unzip();
    let mut rows =
        Rows::new(&names, &notes, gap_axis(comparison, shown.iter().filter_map(|one| Some(one.quartiles()?[4]))));
    for (y, one, quartiles) in
        shown.iter().enumerate().filter_map(|(row, one)| Some((Rows::middle(row), one, one.quartiles()?)))
    {
        let [least, low, median, high, most] = quartiles.map(|gap| rows.axis.at(gap));
        let words = quartiles.map(|gap| comparison.gap_words(gap));
        rows.canvas.line(&[(least, y), (most, y)], INK, 1.0, "");
        rows.canvas.rect([low, high], [y - 8.0, y + 8.0], SKY, "");
        for (x, reach, width) in [(least, 4.0, 1.0), (median, 8.0, 2.5), (most, 4.0, 1.0)] {
            rows.canvas.line(&[(x, y - reach), (x, y + reach)], INK, width, "");
        }
        let tip = format!(
            "{}\nmedian {}\nquartiles {} and {}\nfrom {} to {}",
            one.name(),
            words[2],
            words[1],
            words[3],
            words[0],
            words[4]
        );
        rows.canvas.rect([least - 3.0, most + 3.0], [y - 9.0, y + 9.0], "none", &tip);
    }
    let name = comparison.measure().name();
    let caption = format!(
        "How far each run's {name} is from the best run on its instance. A box holds the middle half and the median, and \
         whiskers reach the extremes. Failed runs are left out.{note}"
    );
    rows.canvas.finish(rows.height, "boxes", "Spread of the runs", caption)
}

fn convergence(comparison: &Comparison) -> Option<Figure> {
    let searches: Vec<_> = comparison.ranking().iter().filter(|one| one.convergence().len() > 1).collect();
    let (shown, note) = best(&searches, MOST_CURVES);
    let curve = |(at, one): (usize, &&Standing)| {
        let points = one.convergence().iter().map(|point| (point.0 as f64, point.1)).collect();
        Series::new(one.name(), Key::Line(PALETTE[at], DASHES[at]), points)
    };
    let series: Vec<_> = shown.iter().enumerate().map(curve).collect();
    let points = || series.iter().flat_map(|series| &series.points);
    let axes = [
        Axis::logarithmic("Evaluations", points().map(|point| point.0)),
        gap_axis(comparison, points().map(|point| point.1)),
    ];
    let chart = Chart::of_series(
        axes,
        300.0,
        &series,
        &[],
        [&|count| format!("After {count} evaluations"), &|gap| comparison.gap_words(gap)],
    );
    let caption = format!(
        "The best answer so far of each search, as the median over all its runs. Where a search judged its answers on paper, its curve is scaled to end at the true figure.{note}"
    );
    (!series.is_empty()).then(|| chart.finish("convergence", "Convergence", caption))
}

/// A cell for each pair that was tested.
fn significance(comparison: &Comparison) -> Option<Figure> {
    let control = comparison.pairs().first()?.a();
    let mut names: Vec<_> = comparison.ranking().iter().map(Standing::name).collect();
    names.sort_by_key(|name| *name != control);
    let (names, note) = best(&names, MOST_TESTED);
    let cells = comparison.pairs().iter().filter_map(|pair| {
        let [row, column] = [pair.a(), pair.b()].map(|name| names.iter().position(|known| *known == name));
        Some((row?, column? - 1, pair))
    });
    let cells: Vec<_> = cells.collect();
    let (rows, columns) = (&names[..=cells.iter().map(|cell| cell.0).max()?], &names[1..]);

    let (mut canvas, left) = (Canvas::default(), margin(rows));
    let legend = [(BLUE, "The row is better"), (ORANGE, "The row is worse"), (PALE, "No difference is shown")];
    let (reach, letters) = (margin(columns), margin(columns) - 16.0);
    let width = ((RIGHT - left - 0.6 * reach) / columns.len() as f64).min(136.0);
    let is_level = letters < width;
    let top = canvas.legend(left, legend.map(|(colour, name)| (Key::Fill(colour), name)))
        + if is_level { 20.0 } else { 0.65 * reach };
    for (column, name) in columns.iter().enumerate() {
        let anchor = if is_level { Anchor::Middle } else { Anchor::Slanted };
        canvas.text((left + (column as f64 + 0.5) * width, top - 11.0), anchor, &shortened(name));
    }
    for (row, name) in rows.iter().enumerate() {
        canvas.text((left - 8.0, top + 26.0 * row as f64 + 12.0), Anchor::End, &shortened(name));
    }
    for (row, column, pair) in cells {
        let (a, b, wins, ties, losses) = (pair.a(), pair.b(), pair.wins(), pair.ties(), pair.losses());
        let (x, y, p) = (left + column as f64 * width, top + 26.0 * row as f64, Comparison::p_words(pair.p_holm()));
        let (colour, sign) = match (pair.is_significant(), pair.effect() > 0.0) {
            (true, true) => (BLUE, "+"),
            (true, false) => (ORANGE, "−"),
            (false, _) => (PALE, ""),
        };
        let tip = format!("{a} against {b}\n{wins} won, {ties} tied, {losses} lost\ncorrected p = {p}");
        canvas.rect([x, x + width - 2.0], [y, y + 24.0], colour, &tip);
        let ink = if colour == BLUE { "#fff" } else { INK };
        canvas.coloured_text(
            (x + width / 2.0 - 1.0, y + 12.0),
            Anchor::Middle,
            if width >= 52.0 { &p } else { sign },
            ink,
        );
    }
    let caption = format!(
        "Wilcoxon's signed-rank test of each pair over the instances: p after Holm's correction, coloured up to 0.05.{note}"
    );
    Some(canvas.finish(top + 26.0 * rows.len() as f64 + 4.0, "significance", "Significance", caption))
}
