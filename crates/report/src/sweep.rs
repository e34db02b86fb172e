//! A study's measure against a swept name.

use stratiform::model::base::rounded;
use stratiform_study::{Measure, Sweep};

use crate::comparison::{DASHES, unit};
use crate::draw::{Axis, Chart, Figure, Key, PALETTE, shortened};
use crate::page::capitalised;

/// How far apart the algorithms stand at one value, so that their intervals do not hide each other.
const NUDGE: f64 = 4.0;

/// A line for each of the best algorithms, with its intervals. The values stand evenly apart, as papers have them.
pub(crate) fn sweep(sweep: &Sweep, measure: &Measure) -> Figure {
    let shown = &sweep.lines[..sweep.lines.len().min(PALETTE.len())];
    let points = shown.iter().flat_map(|line| line.1.iter().flatten());
    let values = points.flat_map(|point| point.interval.into_iter().flatten().chain([point.median]));
    let y = Axis::new(&capitalised(&measure.name()), unit(measure.key()), values);
    let legend = shown.iter().enumerate().map(|(at, line)| (Key::Line(PALETTE[at], DASHES[at]), &*line.0)).collect();
    let mut chart =
        Chart::new(Axis::of_words(&sweep.name, sweep.values.iter().map(|value| shortened(value))), y, 300.0, legend);
    for (at, (name, points)) in shown.iter().enumerate() {
        let (nudge, mut path) = (NUDGE * (at as f64 - (shown.len() - 1) as f64 / 2.0), Vec::new());
        for ((place, point), value) in points.iter().enumerate().zip(&sweep.values) {
            let Some(point) = point.as_ref().filter(|point| point.median.is_finite()) else { continue };
            let spot = |y: f64| (chart.at((place as f64, y)).0 + nudge, chart.at((place as f64, y)).1);
            let (middle, ends) = (
                spot(point.median),
                point.interval.filter(|ends| ends.iter().all(|end| end.is_finite())).map(|ends| ends.map(spot)),
            );
            ends.iter().for_each(|ends| chart.canvas.line(ends, PALETTE[at], 1.5, ""));
            chart.canvas.dot(middle, 4.0, PALETTE[at], &format!("{name} at {value}: {}", rounded(point.median)));
            path.push(middle);
        }
        chart.canvas.line(&path, PALETTE[at], 2.0, DASHES[at]);
    }
    let more =
        if sweep.lines.len() > shown.len() { format!(" The best {} are shown.", shown.len()) } else { String::new() };
    let caption = format!(
        "The median over the instances at each value of {}, with its 95% interval where there are six.{more}",
        sweep.name
    );
    chart.finish(sweep.stem(), format!("By {}", sweep.name), caption)
}
