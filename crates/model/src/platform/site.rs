//! A place where machines stand.

/// Who controls a site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ownership {
    /// A provider does. Sensitive tasks cannot run there.
    #[default]
    Public,
    /// The user does.
    Private,
}

/// A data centre, a cloud region or an edge location.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    name: Box<str>,
    ownership: Ownership,
    carbon_intensity: Option<f64>,
    pue: f64,
}

impl Site {
    /// A public site.
    pub fn new(name: impl Into<Box<str>>) -> Self {
        Self { name: name.into(), ownership: Ownership::default(), carbon_intensity: None, pue: 1.0 }
    }

    /// Sets who controls it.
    #[must_use]
    pub fn with_ownership(self, ownership: Ownership) -> Self {
        Self { ownership, ..self }
    }

    /// Sets the grams of CO₂ that a kWh of its electricity emits.
    #[must_use]
    pub fn with_carbon_intensity(self, grams_per_kwh: f64) -> Self {
        Self { carbon_intensity: Some(grams_per_kwh), ..self }
    }

    /// Sets its power usage effectiveness: what the building draws for each watt that its machines do.
    #[must_use]
    pub fn with_pue(self, pue: f64) -> Self {
        Self { pue, ..self }
    }

    /// Its name. The site of machines that name none has an empty one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who controls it.
    pub fn ownership(&self) -> Ownership {
        self.ownership
    }

    /// Grams of CO₂ a kWh, if known.
    pub fn carbon_intensity(&self) -> Option<f64> {
        self.carbon_intensity
    }

    /// Its power usage effectiveness.
    pub fn pue(&self) -> f64 {
        self.pue
    }

    /// Grams of CO₂ for each joule that a machine here draws.
    pub(crate) fn grams_per_joule(&self) -> Option<f64> {
        self.carbon_intensity.map(|intensity| intensity * self.pue / 3.6e6)
    }
}
