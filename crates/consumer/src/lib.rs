//! What users wrote and stored with each release.
//!
//! `tests/v0_1` is a program that uses the public API of every crate, and `stored/1` holds files of format 1. Both are
//! only ever added to: a change that needs an edit here would break users too.
