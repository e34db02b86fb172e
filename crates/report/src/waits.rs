//! Waits side by side: as a log records them, as simulated, and under each `--what-if`, for all tasks and by group.

use serde_json::Value;
use stratiform::Response;
use stratiform::model::base::rounded;
use stratiform::model::{Money, Seconds};
use stratiform::words::percent;

use crate::Report;
use crate::draw::{Anchor, Axis, BLUE, Canvas, Figure, GREY, INK, Key, PALETTE, RIGHT, Unit, margin, shortened};
use crate::page::{Listing, plain};

/// The most groups in the figure and in a summary: those with most tasks. The result has them all.
const MOST_GROUPS: usize = 12;
/// A mean wait is far from another if it is so many times as long. Waits below some seconds count as that.
const FAR: f64 = 3.0;
const BRIEF: f64 = 30.0;
/// The height of a row of the figure.
const PITCH: f64 = 20.0;

/// The figures of one group on one platform, or in the log.
struct Row<'a> {
    case: &'a str,
    colour: &'static str,
    figures: &'a Value,
}

impl Row<'_> {
    fn get(&self, key: &str) -> Option<f64> {
        self.figures[key].as_f64()
    }

    fn unfinished(&self) -> f64 {
        ["unfinished", "rejected", "failed"].into_iter().filter_map(|key| self.get(key)).sum()
    }
}

/// All tasks first, and then each group.
pub(crate) struct Waits<'a> {
    response: &'a Response,
    groups: Vec<(&'a str, Vec<Row<'a>>)>,
}

/// A heading, the key of its figure, and how that is written.
type Column = (&'static str, &'static str, fn(f64) -> String);

const COLUMNS: [Column; 6] = [
    ("Median wait", "median_wait_s", time),
    ("Mean wait", "mean_wait_s", time),
    ("95th percentile", "p95_wait_s", time),
    ("Slowdown", "bounded_slowdown", |ratio| format!("{ratio:.1}")),
    ("Utilisation", "utilisation", percent),
    ("Cost", "cost", |cost| Money(cost).to_string()),
];

fn time(seconds: f64) -> String {
    Seconds(seconds).to_string()
}

fn name(entry: &Value) -> &str {
    entry["name"].as_str().unwrap_or_default()
}

impl<'a> Waits<'a> {
    /// `None` if there is nothing to set beside the simulated waits.
    pub(crate) fn new(response: &'a Response) -> Option<Self> {
        if response.recorded.is_none() && response.groups.is_none() && response.what_if.is_empty() {
            return None;
        }
        let rows =
            |recorded: Option<&'a Value>, simulated: &'a Value, of_case: &dyn Fn(&'a Value) -> Option<&'a Value>| {
                let known = [("recorded", GREY, recorded), ("simulated", BLUE, Some(simulated))];
                let colours = PALETTE[1..PALETTE.len() - 1].iter().cycle();
                let changed =
                    response.what_if.iter().zip(colours).map(|(case, &colour)| (name(case), colour, of_case(case)));
                let row = |(case, colour, figures): (_, _, Option<_>)| Some(Row { case, colour, figures: figures? });
                known.into_iter().chain(changed).filter_map(row).collect::<Vec<_>>()
            };
        let mut groups =
            vec![("All", rows(response.recorded.as_ref(), &response.metrics, &|case| case.get("metrics")))];
        for group in response.groups.iter().flatten() {
            let same = |case: &'a Value| {
                case["groups"].as_array()?.iter().find(|own| name(own) == name(group))?.get("metrics")
            };
            groups.push((name(group), rows(group.get("recorded"), &group["metrics"], &same)));
        }
        Some(Self { response, groups })
    }

    /// Keeps the largest groups, in their order. Returns a sentence if any are left out.
    pub(crate) fn shorten(&mut self) -> Option<String> {
        let count = Some(self.groups.len() - 1).filter(|&count| count > MOST_GROUPS)?;
        let tasks = |at: usize| self.groups[at].1.first().map_or(0.0, |row| row.get("finished").unwrap_or(0.0));
        let mut kept: Vec<_> = (1..=count).collect();
        kept.sort_by(|&a, &b| tasks(b).total_cmp(&tasks(a)));
        let mut places = 0..;
        self.groups.retain(|_| places.next().is_some_and(|at| at == 0 || kept[..MOST_GROUPS].contains(&at)));
        Some(format!("The {MOST_GROUPS} largest of {count} groups are shown."))
    }

    /// The header and the rows, without the columns that have nothing to say.
    pub(crate) fn table(&self) -> (Vec<&'static str>, Vec<Vec<String>>) {
        let all = || self.groups.iter().flat_map(|group| &group.1);
        let is_shown = |key: &str| key != "cost" || all().any(|row| row.get(key) > Some(0.0));
        let columns: Vec<_> = COLUMNS.into_iter().filter(|column| is_shown(column.1)).collect();
        let has_unfinished = all().any(|row| row.unfinished() > 0.0);
        let header = ["Tasks", "Case", "Finished"].into_iter().chain(has_unfinished.then_some("Unfinished"));
        let mut lines = Vec::new();
        for (group, rows) in &self.groups {
            for (at, row) in rows.iter().enumerate() {
                let mut line = vec![if at == 0 { group } else { "" }.to_owned(), row.case.to_owned()];
                line.push(row.get("finished").unwrap_or(0.0).to_string());
                line.extend(has_unfinished.then(|| (row.unfinished() + 0.0).to_string()));
                line.extend(columns.iter().map(|(_, key, words)| row.get(key).map(words).unwrap_or_default()));
                lines.push(line);
            }
        }
        (header.chain(columns.iter().map(|column| column.0)).collect(), lines)
    }

    /// The change that shortens the mean wait most without leaving more tasks undone, as advice.
    pub(crate) fn advice(&self) -> Option<String> {
        let rows = &self.groups[0].1;
        let (now, changes) = rows[rows.iter().position(|row| row.case == "simulated")?..].split_first()?;
        let (before, fair) =
            (now.get("mean_wait_s")?, changes.iter().filter(|row| row.unfinished() <= now.unfinished()));
        let best = fair.filter_map(|row| Some((row.get("mean_wait_s")?, row))).min_by(|a, b| a.0.total_cmp(&b.0));
        Some(match best? {
            (after, row) if after < before => {
                let more = row.get("cost").unwrap_or(0.0) - now.get("cost").unwrap_or(0.0);
                let cost = if more > 0.0 { format!(", for {} more", Money(more)) } else { String::new() };
                format!("{} helps most: tasks then wait {} on average{cost}.", row.case, time(after))
            }
            _ => "none of the changes shortens the mean wait.".to_owned(),
        })
    }

    /// Says so if the simulated mean wait is too far from the log's for any case to be trusted.
    pub(crate) fn doubt(&self) -> Option<String> {
        let mean = |figures: &Value| figures["mean_wait_s"].as_f64();
        let (ours, theirs) = (mean(&self.response.metrics)?, mean(self.response.recorded.as_ref()?)?);
        let is_far = ours.max(theirs) > FAR * ours.min(theirs).max(BRIEF);
        is_far.then(|| format!("The log's mean wait is {}, so the simulation is far from it.", time(theirs)))
    }

    /// How far the simulation is from the log, and what else a reader must know before trusting a row.
    pub(crate) fn sentences(&self) -> Vec<String> {
        let Waits { response, .. } = self;
        let distance = |key: &str| {
            let (ours, theirs) = (response.metrics[key].as_f64()?, response.recorded.as_ref()?[key].as_f64()?);
            Some(match (ours - theirs) / theirs {
                _ if ours == theirs => "the same".to_owned(),
                _ if theirs == 0.0 => format!("{} longer", time(ours)),
                more if more >= 1.0 => format!("{} times as long", rounded(more + 1.0)),
                more => format!("{} {}", percent(more.abs()), if more > 0.0 { "longer" } else { "shorter" }),
            })
        };
        let trust = distance("mean_wait_s").zip(distance("p95_wait_s")).map(|(mean, tail)| {
            format!("Against the log, the simulated mean wait is {mean}, and the 95th percentile is {tail}.")
        });
        let finished = response.metrics["finished"].as_u64();
        let uneven = response.what_if.iter().filter(|case| case["metrics"]["finished"].as_u64() != finished);
        let uneven =
            uneven.map(|case| format!("With {} other tasks finish, so its waits are not like for like.", name(case)));
        trust.into_iter().chain(uneven).collect()
    }

    /// A bar to the mean and a line to the 95th percentile. Each group has its own axis, since waits differ a hundredfold.
    fn figure(&self, more: Option<&str>) -> Figure {
        let (mut canvas, all) = (Canvas::default(), || self.groups.iter().flat_map(|group| &group.1));
        let note =
            |row: &Row<'_>| row.get("mean_wait_s").map(|mean| format!("mean {}", time(mean))).unwrap_or_default();
        let span = [margin(all().map(|row| row.case)), RIGHT + 8.0 - margin(all().map(note))];
        let legend =
            [(Key::Fill(GREY), "Mean"), (Key::Dot(INK), "Median"), (Key::Line(INK, ""), "To the 95th percentile")];
        let mut top = canvas.legend(span[0], legend);
        for (group, rows) in &self.groups {
            let waits =
                |row: &Row<'_>| ["mean_wait_s", "median_wait_s", "p95_wait_s"].map(|key| row.get(key).unwrap_or(0.0));
            let axis = Axis::new("Wait", Unit::Seconds, rows.iter().flat_map(waits).chain([0.0])).over(span);
            canvas.text(
                (span[0], top + 4.0),
                Anchor::Start,
                &if *group == "All" { "All tasks".into() } else { shortened(group) },
            );
            let first = top + 16.0;
            top = axis.draw_below(&mut canvas, [first, first + PITCH * rows.len() as f64 + 4.0]) + 4.0;
            for (at, row) in rows.iter().enumerate() {
                let y = first + 2.0 + PITCH * (at as f64 + 0.5);
                canvas.text((span[0] - 8.0, y), Anchor::End, &shortened(row.case));
                canvas.text((span[1] + 10.0, y), Anchor::Start, &note(row));
                if row.get("mean_wait_s").is_some() {
                    let ([mean, median, tail], words) = (waits(row).map(|wait| axis.at(wait)), waits(row).map(time));
                    let tip =
                        format!("{}: mean {}, median {}, 95th percentile {}", row.case, words[0], words[1], words[2]);
                    canvas.rect([span[0], mean], [y - 7.0, y + 7.0], row.colour, &tip);
                    canvas.line(&[(median, y), (tail, y), (tail, y - 4.0), (tail, y + 4.0)], INK, 1.5, "");
                    canvas.dot((median, y), 4.0, INK, &tip);
                }
            }
        }
        let caption =
            format!("How long tasks wait in each case. Each group has its own scale. {}", more.unwrap_or_default());
        canvas.finish(top, "waits", "Waits", caption.trim_end())
    }
}

impl Report {
    /// Adds the table and the figure of the waits, if there are any to compare.
    pub(crate) fn add_waits(&mut self, response: &Response) {
        let Some(mut waits) = Waits::new(response) else { return };
        self.sentences.extend(waits.sentences());
        let ((header, rows), more) = (waits.table(), waits.shorten());
        self.figures.push(waits.figure(more.as_deref()));
        let caption = "Slowdown is the wait plus the run time, over the run time or at least 10 s.";
        self.add_table(
            &Listing { title: "Waits by case", caption, header: &header, names: 2 },
            rows.into_iter().map(plain),
        );
    }
}
