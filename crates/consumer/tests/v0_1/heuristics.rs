//! `heuristics`.
