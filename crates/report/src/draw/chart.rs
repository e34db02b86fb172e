//! Figures with two axes.

use super::{Axis, Canvas, Figure, INK, Key, RIGHT, Unit};

const LEFT: f64 = 84.0;
/// The most places along a chart that show their values under the pointer.
const MOST_TIPS: usize = 150;

/// Points in rising order of x. Each value holds until the next.
#[derive(Debug)]
pub(crate) struct Series {
    pub(crate) name: String,
    /// A filled area or a line.
    pub(crate) key: Key,
    pub(crate) points: Vec<(f64, f64)>,
}

impl Series {
    pub(crate) fn new(name: impl Into<String>, key: Key, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.into(), key, points }
    }

    /// An axis from 0 that covers the values of some series.
    pub(crate) fn axis(all: &[Self], name: &str, unit: Unit) -> Axis {
        Axis::new(name, unit, all.iter().flat_map(|series| &series.points).map(|point| point.1).chain([0.0]))
    }
}

/// A canvas with a legend and two axes on it.
#[derive(Debug)]
pub(crate) struct Chart {
    pub(crate) canvas: Canvas,
    x: Axis,
    y: Axis,
    height: f64,
}

impl Chart {
    /// A plot of this height under a legend.
    pub(crate) fn new(x: Axis, y: Axis, height: f64, legend: Vec<(Key, &str)>) -> Self {
        let mut canvas = Canvas::default();
        let top = canvas.legend(LEFT, legend);
        let (x, y) = (x.over([LEFT, RIGHT]), y.over([top + height, top]));
        y.draw_beside(&mut canvas, x.span);
        let height = x.draw_below(&mut canvas, [top, top + height]);
        Self { canvas, x, y, height }
    }

    /// Draws series in their order, and a dashed line at each of some named xs. `words` put an x and a y into words.
    pub(crate) fn of_series(
        [x, y]: [Axis; 2],
        height: f64,
        series: &[Series],
        marks: &[(&str, f64)],
        words: [&dyn Fn(f64) -> String; 2],
    ) -> Self {
        let legend = series.iter().map(|series| (series.key, &*series.name)).filter(|entry| !entry.1.is_empty());
        let mut chart = Self::new(x, y, height, legend.chain(marks.iter().map(|mark| (Self::LIMIT, mark.0))).collect());
        series.iter().for_each(|series| chart.draw(series));
        for x in marks.iter().map(|mark| chart.x.at(mark.1)) {
            chart.canvas.line(&chart.y.span.map(|y| (x, y)), INK, 1.5, Self::DASHES);
        }
        let mut xs: Vec<_> = series.iter().flat_map(|series| &series.points).map(|point| point.0).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup_by(|next, last| chart.x.at(*next) - chart.x.at(*last) < (RIGHT - LEFT) / MOST_TIPS as f64);
        for (at, &x) in xs.iter().enumerate() {
            let values = series.iter().filter_map(|series| {
                let value = words[1](series.points.iter().rfind(|point| point.0 <= x)?.1);
                Some(if series.name.is_empty() { format!("\n{value}") } else { format!("\n{}: {value}", series.name) })
            });
            let ends = [chart.x.at(x), xs.get(at + 1).map_or(RIGHT, |&next| chart.x.at(next))];
            chart.canvas.rect(
                ends,
                [chart.y.span[1], chart.y.span[0]],
                "none",
                &(words[0](x) + &values.collect::<String>()),
            );
        }
        chart
    }

    pub(crate) const DASHES: &str = "6 4";
    /// The key of a deadline or another limit.
    pub(crate) const LIMIT: Key = Key::Line(INK, Self::DASHES);

    pub(crate) fn finish(
        self,
        name: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
    ) -> Figure {
        self.canvas.finish(self.height, name, title, caption)
    }

    pub(crate) fn at(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.x.at(x), self.y.at(y))
    }

    pub(crate) fn draw(&mut self, series: &Series) {
        let mut path: Vec<(f64, f64)> = Vec::new();
        for (index, (x, y)) in series.points.iter().map(|&point| self.at(point)).enumerate() {
            match path.last() {
                Some(last) if (last.1 - y).abs() < 0.2 && index + 1 < series.points.len() => {}
                Some(&(_, before)) => path.extend([(x, before), (x, y)]),
                None => path.push((x, y)),
            }
        }
        let floor = [path.last(), path.first()].into_iter().flatten().map(|end| (end.0, self.y.span[0]));
        match series.key {
            Key::Line(colour, dashes) => self.canvas.line(&path, colour, 2.0, dashes),
            Key::Fill(colour) | Key::Dot(colour) => self.canvas.area(&[path.clone(), floor.collect()].concat(), colour),
        }
    }
}
