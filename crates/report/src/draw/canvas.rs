//! SVG shapes. Styles are plain attributes, which every converter to PDF understands, and all text is escaped here.

use super::{Figure, INK};

const WIDTH: f64 = 880.0;
/// Where plots end.
pub(crate) const RIGHT: f64 = WIDTH - 24.0;
/// About how wide a letter is.
const LETTER: f64 = 7.2;
/// The most letters of a label.
const LONGEST: usize = 34;

/// Text as it may stand in XML or HTML, in an element or an attribute.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(if c.is_control() && c != '\n' { '\u{fffd}' } else { c }),
        }
    }
    safe
}

/// A label without its middle, if it is long.
pub(crate) fn shortened(text: &str) -> String {
    let letters: Vec<_> = text.chars().collect();
    if letters.len() <= LONGEST {
        return text.to_owned();
    }
    letters[..LONGEST / 2 - 1].iter().chain(&['…']).chain(&letters[letters.len() - LONGEST / 2..]).collect()
}

pub(crate) fn width(text: &str) -> f64 {
    text.chars().map(|c| if c >= '\u{2e80}' { 1.8 * LETTER } else { LETTER }).sum()
}

/// Where a plot starts that has these labels to its left.
pub(crate) fn margin(labels: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    16.0 + labels.into_iter().map(|label| width(&shortened(label.as_ref()))).fold(40.0, f64::max)
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and reading upwards.
    Upright,
    /// Rising to the right from its start.
    Slanted,
}

/// What stands before a name in a legend.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Key {
    Fill(&'static str),
    /// A colour and a dash pattern.
    Line(&'static str, &'static str),
    Dot(&'static str),
}

#[derive(Debug, Default)]
pub(crate) struct Canvas(String);

impl Canvas {
    fn shape(&mut self, tag: &str, attributes: &str, tip: &str) {
        self.0 += &match tip {
            "" => format!("<{tag} {attributes}/>\n"),
            _ => format!("<{tag} {attributes}><title>{}</title></{tag}>\n", escaped(tip)),
        };
    }

    /// A rectangle between two xs and two ys, which shows `tip` under the pointer.
    pub(crate) fn rect(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2], fill: &str, tip: &str) {
        let (width, height) = ((right - left).max(0.0), (bottom - top).max(0.0));
        let paint = if fill == "none" { "#fff\" fill-opacity=\"0" } else { fill };
        let attributes =
            format!("x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{paint}\"");
        self.shape("rect", &attributes, tip);
    }

    /// Puts what follows in a group of a class, up to [`ungroup`](Self::ungroup).
    pub(crate) fn group(&mut self, class: &str) {
        self.0 += &format!("<g class=\"{class}\">\n");
    }

    pub(crate) fn ungroup(&mut self) {
        self.0 += "</g>\n";
    }

    pub(crate) fn dot(&mut self, (x, y): (f64, f64), radius: f64, fill: &str, tip: &str) {
        self.shape("circle", &format!("cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" fill=\"{fill}\""), tip);
    }

    /// A line through points, which is solid if `dashes` is empty.
    pub(crate) fn line(&mut self, points: &[(f64, f64)], colour: &str, width: f64, dashes: &str) {
        let dashes = if dashes.is_empty() { String::new() } else { format!(" stroke-dasharray=\"{dashes}\"") };
        let style =
            format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"{dashes} pointer-events=\"none\"");
        self.shape("polyline", &format!("points=\"{}\" {style}", spelt(points)), "");
    }

    pub(crate) fn area(&mut self, points: &[(f64, f64)], fill: &str) {
        self.shape("polygon", &format!("points=\"{}\" fill=\"{fill}\"", spelt(points)), "");
    }

    /// Text whose middle is at the height `y`.
    pub(crate) fn text(&mut self, at: (f64, f64), anchor: Anchor, text: &str) {
        self.coloured_text(at, anchor, text, INK);
    }

    pub(crate) fn coloured_text(&mut self, (x, y): (f64, f64), anchor: Anchor, text: &str, colour: &str) {
        let turn = |degrees: i32| format!(" transform=\"rotate({degrees} {x:.1} {y:.1})\"");
        let (anchor, turn) = match anchor {
            Anchor::Start => ("start", String::new()),
            Anchor::Middle => ("middle", String::new()),
            Anchor::End => ("end", String::new()),
            Anchor::Upright => ("middle", turn(-90)),
            Anchor::Slanted => ("start", turn(-40)),
        };
        let (y, text) = (y + 4.5, escaped(text));
        let style = format!("text-anchor=\"{anchor}\" fill=\"{colour}\" pointer-events=\"none\"{turn}");
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{text}</text>\n");
    }

    /// Draws a legend along the top, and returns the height at which a plot may start.
    pub(crate) fn legend(&mut self, left: f64, entries: impl IntoIterator<Item = (Key, impl AsRef<str>)>) -> f64 {
        let (mut x, mut y) = (left, 12.0);
        for (key, name) in entries {
            let name = shortened(name.as_ref());
            let size = if matches!(key, Key::Line(..)) { 26.0 } else { 12.0 };
            if x > left && x + size + width(&name) > RIGHT {
                (x, y) = (left, y + 20.0);
            }
            match key {
                Key::Fill(colour) => self.rect([x, x + size], [y - 6.0, y + 6.0], colour, ""),
                Key::Line(colour, dashes) => self.line(&[(x, y), (x + size, y)], colour, 2.0, dashes),
                Key::Dot(colour) => self.dot((x + 6.0, y), 5.0, colour, ""),
            }
            self.text((x + size + 6.0, y), Anchor::Start, &name);
            x += size + width(&name) + 20.0;
        }
        if x > left { y + 20.0 } else { y }
    }

    pub(crate) fn finish(
        self,
        height: f64,
        name: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
    ) -> Figure {
        let (height, body, title) = (height.ceil(), self.0, title.into());
        let label = escaped(&title);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
             role=\"img\" aria-label=\"{label}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n\
             <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
        );
        Figure { name: name.into(), title, caption: caption.into(), svg, data: None }
    }
}

fn spelt(points: &[(f64, f64)]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}
