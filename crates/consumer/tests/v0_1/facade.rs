//! `facade`.
