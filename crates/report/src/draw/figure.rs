//! A finished picture.

/// One picture of a report.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) name: String,
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) svg: String,
    /// What the page's script needs to zoom it, as JSON.
    pub(crate) data: Option<String>,
}

impl Figure {
    /// A word for its file, such as `gantt`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its heading.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// How to read it.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// A whole SVG document with its axes and legend, and without heading or caption.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}
