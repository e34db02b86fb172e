//! `study`.
