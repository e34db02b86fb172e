//! `metaheur`.
