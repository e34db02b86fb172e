//! Every public item of `stratiform-report`.

use std::fmt::Debug;

use super::*;

const _: () = {
    has!(report::Figure: Send + Sync + Clone + Debug);
    fn name(it: &report::Figure) -> &str { report::Figure::name(it) }
    fn title(it: &report::Figure) -> &str { report::Figure::title(it) }
    fn caption(it: &report::Figure) -> &str { report::Figure::caption(it) }
    fn svg(it: &report::Figure) -> &str { report::Figure::svg(it) }
};
const _: () = {
    has!(report::Report: Send + Sync + Clone + Debug);
    fn with_comparison(it: report::Report, comparison: &study::Comparison) -> report::Report { report::Report::with_comparison(it, comparison) }
    fn with_consolidation(it: report::Report, done: &stratiform::Consolidated) -> report::Report { report::Report::with_consolidation(it, done) }
    fn new(title: impl Into<String>) -> report::Report { report::Report::new(title) }
    fn with_sentence(it: report::Report, sentence: impl Into<String>) -> report::Report { report::Report::with_sentence(it, sentence) }
    fn figures(it: &report::Report) -> &[report::Figure] { report::Report::figures(it) }
    fn html(it: &report::Report) -> String { report::Report::html(it) }
    fn with_placement(it: report::Report, packing: &Packing, placed: &stratiform::Placed<'_>) -> report::Report { report::Report::with_placement(it, packing, placed) }
    fn with_schedule(it: report::Report, problem: &Problem, goal: &Goal, answer: &stratiform::Answer) -> report::Report { report::Report::with_schedule(it, problem, goal, answer) }
    fn with_convergence(it: report::Report, goal: &Goal, answer: &stratiform::Answer, run: &Run) -> report::Report { report::Report::with_convergence(it, goal, answer, run) }
    fn with_risk(it: report::Report, risk: &sim::Risk, goal: &Goal) -> report::Report { report::Report::with_risk(it, risk, goal) }
};
