//! `energy_trust`.
