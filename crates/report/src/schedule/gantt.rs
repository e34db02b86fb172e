//! The Gantt chart: a bar for each task or, if there are too many, the load of each machine as a shade.

use std::collections::BTreeSet;

use serde_json::json;
use stratiform::model::{MachineId, Seconds, Slot, TaskId, Violation};
use stratiform::words::{counted, percent};

use super::bands::Bands;
use super::{View, critical};
use crate::draw::{
    Anchor, Axis, Bins, Canvas, Chart, Figure, GREY, INK, Key, PALE, RIGHT, SKY, Unit, VERMILION, margin, shortened,
    width,
};

/// The most tasks that are drawn as bars, and the most of their mean thickness that may be stacked.
const MOST_BARS: usize = 4000;
const MOST_LANES: f64 = 400.0;
/// The most tasks that can be found by name.
const MOST_LISTED: usize = 20_000;
/// The most rows. Beyond that, machines share them.
const MOST_ROWS: usize = 64;
/// The columns of a shaded chart.
const COLUMNS: usize = 120;
/// The shades of a load up to a fifth, two fifths and so on, in rising darkness.
const SHADES: [&str; 5] = ["#d5e8f4", "#a3cbe6", "#66a9d4", "#2584bf", "#005384"];
const BILLED: &str = "#f7e7c3";

/// Where things are on the canvas.
struct Layout<'a> {
    view: &'a View<'a>,
    canvas: Canvas,
    time: Axis,
    rows: Vec<&'a [MachineId]>,
    /// The row of each machine that has one.
    row_of: Vec<usize>,
    /// The top of each row, and then the bottom of the last.
    tops: Vec<f64>,
}

pub(super) fn figure(view: &View<'_>, deadline: Option<Seconds>, violations: &[Violation]) -> Figure {
    let (bands, used): (_, BTreeSet<_>) = (Bands::new(view), view.runs.iter().map(|run| run.1.machine).collect());
    let is_used = |machine: &MachineId| used.contains(machine) || view.schedule.lease(*machine).is_some();
    let shows_idle = view.schedule.machines().len() <= 16;
    let machines: Vec<_> = view.schedule.machines().filter(|machine| shows_idle || is_used(machine)).collect();
    let thickness = |bands: &[[u64; 2]]| bands.iter().map(|[from, to]| (to - from) as f64).sum::<f64>();
    let usual = bands.of_run.iter().map(|own| thickness(own)).sum::<f64>() / view.runs.len() as f64;
    let lanes = |machine: MachineId| bands.heights[machine.index()] as f64 / usual;
    let all_lanes: f64 = machines.iter().copied().map(lanes).sum();
    let has_bars = view.runs.len() <= MOST_BARS && machines.len() <= MOST_ROWS && all_lanes <= MOST_LANES;
    let rows: Vec<_> = machines.chunks(machines.len().div_ceil(MOST_ROWS).max(1)).collect();

    let faulty: BTreeSet<_> = violations.iter().filter_map(|violation| violation.task).collect();
    let stressed: Vec<_> = match violations {
        [] => critical::path(view),
        _ => (0..view.runs.len()).filter(|&at| faulty.contains(&view.runs[at].0)).collect(),
    };
    // A deadline far beyond the end would squeeze the schedule into a corner.
    let (shown, beyond) =
        (deadline.filter(|time| time.0 <= 2.0 * view.end), deadline.filter(|time| time.0 > 2.0 * view.end));
    let time = Axis::tight("Time", Unit::Seconds, [0.0, 1.02 * view.end.max(shown.unwrap_or_default().0)]);
    let is_stressed = has_bars || stressed.len() <= MOST_BARS;
    let mut legend = Vec::new();
    match has_bars {
        true => legend.push((Key::Fill(SKY), "Task".to_owned())),
        false => {
            legend.extend(SHADES.iter().zip(1..).map(|(shade, at)| (Key::Fill(shade), format!("≤ {}% busy", 20 * at))))
        }
    }
    let stress = if violations.is_empty() { "Critical path" } else { "Breaks a rule" };
    legend.extend((is_stressed && !stressed.is_empty()).then(|| (Key::Fill(VERMILION), stress.to_owned())));
    let has_leases = view.schedule.leases().len() > 0 && rows.len() == machines.len();
    let leases = [(GREY, "Booting"), (PALE, "Leased"), (BILLED, "Billed after its end")];
    legend.extend(leases.into_iter().filter(|_| has_leases).map(|(colour, name)| (Key::Fill(colour), name.to_owned())));
    legend.extend(shown.map(|_| (Chart::LIMIT, "Deadline".to_owned())));

    let pitch = (640.0 / all_lanes).clamp(2.5, 20.0);
    let shaded = (240.0 / rows.len() as f64).clamp(18.0, 40.0);
    let height = |row: &[MachineId]| if has_bars { (lanes(row[0]) * pitch).max(12.0) + 6.0 } else { shaded };
    let mut layout = Layout::new(view, time, rows, legend, height);
    let bottom = layout.tops[layout.rows.len()];
    layout.canvas.group("still");
    let figure_height = layout.time.draw_below(&mut layout.canvas, [layout.tops[0], bottom]);
    layout.canvas.ungroup();
    let place = |at: usize| -> Vec<[f64; 2]> {
        let machine = view.runs[at].1.machine.index();
        let [top, bottom] = layout.inside(layout.row_of[machine]);
        let (own, height) = if has_bars { (&bands.of_run[at][..], bands.heights[machine]) } else { (&[[1, 2]][..], 3) };
        let drawn = |band: &[u64; 2]| {
            let [from, to] = band.map(|edge| top + (bottom - top) * edge as f64 / height as f64);
            [from, (to - if to - from > 4.0 { 1.0 } else { 0.4 }).max(from + 0.6)].map(|y| (y * 10.0).round() / 10.0)
        };
        own.iter().map(drawn).collect()
    };
    let places: Vec<_> = (0..view.runs.len()).map(place).collect();

    layout.canvas.group("scaled");
    machines.iter().filter(|_| has_leases).for_each(|&machine| layout.lease(machine));
    if !has_bars {
        layout.shade();
    }
    if let Some(x) = shown.map(|deadline| layout.time.at(deadline.0)) {
        layout.canvas.line(&[(x, layout.tops[0] - 4.0), (x, bottom)], INK, 1.5, Chart::DASHES);
    }
    layout.canvas.ungroup();
    layout.canvas.group("still");
    (0..view.runs.len()).filter(|_| has_bars).for_each(|at| layout.bar(at, &places[at], SKY));
    for pair in stressed.windows(2).filter(|_| has_bars && violations.is_empty()) {
        let middle = |at: usize| places[at][0].iter().sum::<f64>() / 2.0;
        let from = (layout.time.at(view.runs[pair[0]].1.finish.0), middle(pair[0]));
        let to = (layout.time.at(view.runs[pair[1]].1.start.0), middle(pair[1]));
        layout.canvas.line(&[from, to], VERMILION, 0.7, "");
    }
    stressed.iter().filter(|_| is_stressed).for_each(|&at| layout.bar(at, &places[at], VERMILION));
    layout.canvas.ungroup();
    let data = layout.data(&places, &stressed.iter().copied().collect(), has_bars);

    let idle = view.schedule.machines().len() - machines.len();
    let sentences = [
        Some(if has_bars {
            "A row for each machine. A bar is as thick as the cores that its task holds, so white is idle.".to_owned()
        } else {
            format!(
                "{} on {} are too many to draw singly, so the shade is the share of cores in use.",
                counted(view.schedule.slots().count(), "task"),
                counted(machines.len(), "machine")
            )
        }),
        (is_stressed && violations.is_empty()).then(|| {
            "On the critical path each task waits for the one before: for its data, or for its room.".to_owned()
        }),
        (idle > 0).then(|| format!("Not shown: {} that run nothing.", counted(idle, "machine"))),
        beyond.map(|deadline| format!("The deadline of {deadline} is far to the right.")),
    ];
    let caption = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let mut figure = layout.canvas.finish(figure_height, "gantt", "Schedule", caption);
    figure.data = Some(data);
    figure
}

impl<'a> Layout<'a> {
    fn new(
        view: &'a View<'a>,
        time: Axis,
        rows: Vec<&'a [MachineId]>,
        legend: Vec<(Key, String)>,
        height: impl Fn(&[MachineId]) -> f64,
    ) -> Self {
        let labels: Vec<_> = rows.iter().map(|row| label(view, row)).collect();
        let (mut canvas, left) = (Canvas::default(), margin(&labels));
        let (mut tops, mut row_of) = (vec![canvas.legend(left, legend)], vec![0; view.schedule.machines().len()]);
        for (at, (row, label)) in rows.iter().zip(&labels).enumerate() {
            let (top, bottom) = (tops[at], tops[at] + height(row));
            canvas.text((left - 8.0, (top + bottom) / 2.0), Anchor::End, &shortened(label));
            canvas.line(&[(left, top), (RIGHT, top)], PALE, 1.0, "");
            row.iter().for_each(|machine| row_of[machine.index()] = at);
            tops.push(bottom);
        }
        Self { view, canvas, time: time.over([left, RIGHT]), rows, row_of, tops }
    }

    /// The part of a row that bars and shades take.
    fn inside(&self, row: usize) -> [f64; 2] {
        [self.tops[row] + 3.5, self.tops[row + 1] - 2.5]
    }

    /// What the page's script draws from: the frame, and each run with its bands.
    fn data(&self, places: &[Vec<[f64; 2]>], stressed: &BTreeSet<usize>, has_bars: bool) -> String {
        let View { problem, runs, .. } = self.view;
        let listed = runs.iter().zip(places).enumerate().filter(|_| runs.len() <= MOST_LISTED);
        let run = |(at, (&(task, slot), bands)): (usize, (&(TaskId, Slot), _))| {
            let [id, machine] =
                [problem.task(task).id(), self.view.name(slot.machine)].map(|name| format!("{name:.200}"));
            json!([id, machine, slot.start.0, slot.finish.0, stressed.contains(&at), bands])
        };
        let ([left, right], end) = (self.time.span, self.time.range()[1]);
        let (top, bottom, runs) = (self.tops[0], self.tops[self.rows.len()], listed.map(run).collect::<Vec<_>>());
        json!({"left": left, "right": right, "top": top, "bottom": bottom, "end": end, "colours": [SKY, VERMILION], "hasBars": has_bars, "runs": runs}).to_string()
    }

    fn bar(&mut self, at: usize, bands: &[[f64; 2]], colour: &str) {
        let (task, slot) = self.view.runs[at];
        let (id, machine, length) =
            (self.view.problem.task(task).id(), self.view.name(slot.machine), slot.finish - slot.start);
        let tip = format!("{id:.200}\non {machine:.200}\n{} to {} ({length})", slot.start, slot.finish);
        let [left, right] = [slot.start, slot.finish].map(|time| self.time.at(time.0));
        bands.iter().for_each(|&band| self.canvas.rect([left, (right - 0.7).max(left + 0.7)], band, colour, &tip));
        let band = bands[0];
        if band[1] - band[0] >= 11.0 && right - left >= width(&shortened(id)) + 6.0 {
            let ink = if colour == SKY { INK } else { "#fff" };
            self.canvas.coloured_text(
                ((left + right) / 2.0, (band[0] + band[1]) / 2.0),
                Anchor::Middle,
                &shortened(id),
                ink,
            );
        }
    }

    fn lease(&mut self, machine: MachineId) {
        let Some(lease) = self.view.schedule.lease(machine) else { return };
        let Some(offer) = self.view.problem.offer(lease.kind) else { return };
        let (row, length) = (self.row_of[machine.index()], lease.end - lease.start);
        let (billed, price) = (offer.billed(length), offer.price_from(lease.start, length));
        let tip = format!(
            "{}\nleased from {} to {}\nbilled for {billed}, which costs {price}",
            self.view.name(machine),
            lease.start,
            lease.end
        );
        for (length, colour) in [(billed, BILLED), (length, PALE), (offer.boot().min(length), GREY)] {
            let ends = [lease.start, lease.start + length].map(|time| self.time.at(time.0));
            self.canvas.rect(ends, [self.tops[row] + 1.5, self.tops[row + 1] - 1.5], colour, &tip);
        }
    }

    fn shade(&mut self) {
        let view = self.view;
        let mut loads = vec![Bins::new(COLUMNS, view.end); self.rows.len()];
        let cores: Vec<f64> =
            self.rows.iter().map(|row| row.iter().map(|&machine| view.cores(machine)).sum()).collect();
        for &(task, slot) in &view.runs {
            let row = self.row_of[slot.machine.index()];
            loads[row].add(slot.start.0, slot.finish.0, view.taken(task, slot.machine) / cores[row]);
        }
        let shade = |load: f64| ((load * 5.0 - 1e-9).ceil().max(0.0) as usize).min(SHADES.len());
        for (row, steps) in loads.iter().map(Bins::steps).enumerate() {
            let (mut first, label) = (0, label(view, self.rows[row]));
            for stretch in steps[..COLUMNS].chunk_by(|a, b| shade(a.1) == shade(b.1)) {
                let times = [first, first + stretch.len()].map(|at| steps[at].0);
                let mean = stretch.iter().map(|step| step.1).sum::<f64>() / stretch.len() as f64;
                let tip =
                    format!("{label:.200}\n{} to {}\n{} in use", Seconds(times[0]), Seconds(times[1]), percent(mean));
                if let Some(at) = shade(stretch[0].1).checked_sub(1) {
                    self.canvas.rect(times.map(|time| self.time.at(time)), self.inside(row), SHADES[at], &tip);
                }
                first += stretch.len();
            }
        }
    }
}

fn label(view: &View<'_>, row: &[MachineId]) -> String {
    if row.len() == 1 { view.name(row[0]).to_owned() } else { format!("{} +{}", view.name(row[0]), row.len() - 1) }
}
