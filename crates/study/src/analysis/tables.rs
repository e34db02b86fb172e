//! The tables of a comparison, and its verdict in words.

use serde_json::json;
use stratiform::model::base::rounded;
use stratiform::words::{counted, percent};

use super::{Cell, Comparison, Instance, Measure, Pair, Standing, Sweep, Table};

const NONE: &str = "–";
/// The most sentences on sweeps in a verdict.
const MOST_REMARKS: usize = 6;

fn plain<const N: usize>(cells: [String; N]) -> Vec<(String, bool)> {
    cells.into_iter().map(|text| (text, false)).collect()
}

fn time_words(seconds: f64) -> String {
    match seconds {
        ..1e-4 => "< 0.1 ms".to_owned(),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        ..f64::INFINITY => format!("{seconds:.2} s"),
        _ => NONE.to_owned(),
    }
}

impl Comparison {
    /// A p-value for a person.
    pub fn p_words(p: f64) -> String {
        if p < 0.001 { format!("{p:.1e}") } else { format!("{p:.3}") }
    }

    /// A gap to the best, with its unit.
    pub fn gap_words(&self, gap: f64) -> String {
        match (gap.is_finite(), self.gaps_are_relative) {
            (false, _) => NONE.to_owned(),
            (true, true) => percent(gap),
            (true, false) => self.measure.words(gap),
        }
    }

    /// What was compared.
    pub fn headline(&self) -> String {
        let [algorithms, instances, seeds] =
            [(self.ranking.len(), "algorithm"), (self.instances.len(), "instance"), (self.seeds, "seed")]
                .map(|(count, noun)| counted(count, noun));
        format!("{algorithms} on {instances} with {seeds}, ranked by {}", self.measure.name())
    }

    /// What the tests show, a sentence each.
    pub fn verdict(&self) -> Vec<String> {
        let (Some(test), Some(first)) = (&self.friedman, self.pairs.first()) else { return Vec::new() };
        let finding = if test.p <= crate::stats::LEVEL { "The algorithms differ" } else { "No difference is shown" };
        let overall =
            format!("{finding} (Friedman's test: χ² = {}, p = {}).", rounded(test.statistic), Self::p_words(test.p));
        let names = |is_wanted: fn(&Pair) -> bool| {
            let pairs = self.pairs.iter().filter(|pair| pair.a == first.a && is_wanted(pair));
            let names: Vec<_> = pairs.map(|pair| &*pair.b).collect();
            if names.len() > 6 { counted(names.len(), "algorithm") } else { names.join(", ") }
        };
        let clauses = [
            ("significantly better than", names(|pair| pair.is_significant() && pair.effect > 0.0)),
            ("significantly worse than", names(|pair| pair.is_significant() && pair.effect < 0.0)),
            ("not shown to differ from", names(|pair| !pair.is_significant())),
        ];
        let clauses =
            clauses.iter().filter(|clause| !clause.1.is_empty()).map(|(words, names)| format!("{words} {names}"));
        let clauses = clauses.collect::<Vec<_>>().join(", and ");
        let pooled = format!("{} is {clauses} (Wilcoxon's test with Holm's correction, at 0.05).", first.a);
        [overall, pooled].into_iter().chain(self.sweeps.iter().flat_map(Sweep::verdict).take(MOST_REMARKS)).collect()
    }

    /// The ranking, the sweeps, the pairs and the medians.
    pub fn tables(&self) -> Vec<Table> {
        let sweeps = self.sweeps.iter().map(|sweep| sweep.table(self));
        [self.ranking_table()].into_iter().chain(sweeps).chain([self.pairs_table(), self.medians_table()]).collect()
    }

    /// The ranking alone.
    pub fn ranking_table(&self) -> Table {
        let row = |(one, (_, time)): (&Standing, &(String, f64))| {
            let interval = one.interval.map(|ends| ends.map(|end| self.gap_words(end)).join(" to "));
            plain([
                one.name.clone(),
                format!("{:.2}", one.mean_rank),
                one.best_on.to_string(),
                self.gap_words(one.gap_to_best),
                interval.filter(|_| one.gap_to_best.is_finite()).unwrap_or(NONE.into()),
                one.gap_to_bound.map_or(NONE.into(), percent),
                one.ranked_last.to_string(),
                time_words(*time),
            ])
        };
        let data = |(one, (_, time)): (&Standing, &(String, f64))| {
            let [low, high] = one.interval.unwrap_or([f64::NAN; 2]);
            json!([
                one.name,
                one.mean_rank,
                one.best_on,
                one.gap_to_best,
                low,
                high,
                one.gap_to_bound,
                one.ranked_last,
                time
            ])
        };
        let header =
            ["Algorithm", "Mean rank", "Best on", "Gap to best", "95% interval", "Gap to bound", "Failed", "Time"];
        Table {
            name: "ranking".to_owned(),
            title: "Ranking".to_owned(),
            caption: format!(
                "Ranks by median {} on each instance. Gaps are medians over instances, to the best run and to the proven \
                 bound. Failed runs gave no valid answer within the limits, or left out more work than another run. \
                 Time is the median of a run.",
                self.measure.name()
            ),
            names: 1,
            header: header.map(String::from).into(),
            rows: self.ranking.iter().zip(&self.timing).map(row).collect(),
            columns: &[
                "algorithm",
                "mean_rank",
                "best_on",
                "gap_to_best",
                "low",
                "high",
                "gap_to_bound",
                "ranked_last",
                "solve_s",
            ],
            data: self.ranking.iter().zip(&self.timing).map(data).collect(),
        }
    }

    fn pairs_table(&self) -> Table {
        let row = |pair: &Pair| {
            let [wins, ties, losses] = [pair.wins, pair.ties, pair.losses].map(|count| count.to_string());
            let [effect, p] = [format!("{:.2}", pair.effect), Self::p_words(pair.p)];
            let mut row = plain([pair.a.clone(), pair.b.clone(), wins, ties, losses, effect, p]);
            row.push((Self::p_words(pair.p_holm), pair.is_significant()));
            row
        };
        let data =
            |pair: &Pair| json!([pair.a, pair.b, pair.wins, pair.ties, pair.losses, pair.effect, pair.p, pair.p_holm]);
        Table {
            name: "pairs".to_owned(),
            title: "Pairs".to_owned(),
            caption:
                "Wilcoxon's signed-rank test over instances. The effect is the rank-biserial correlation, which is 1 \
                      if A always wins. Corrected p-values up to 0.05 are bold."
                    .to_owned(),
            names: 2,
            header: ["A", "B", "A wins", "Ties", "B wins", "Effect", "p", "Holm's p"].map(String::from).into(),
            rows: self.pairs.iter().map(row).collect(),
            columns: &["a", "b", "wins", "ties", "losses", "effect", "p", "p_holm"],
            data: self.pairs.iter().map(data).collect(),
        }
    }

    fn cell_words(&self, cell: &Cell) -> String {
        if !cell.median.is_finite() {
            return "failed".to_owned();
        }
        let words = Measure::bare;
        let interval = cell.interval.map(|ends| ends.map(words)).filter(|[low, high]| low != high);
        let interval = interval.map(|[low, high]| format!(" ({low} to {high})")).unwrap_or_default();
        let left_out = if cell.left_out > 0.0 { format!(", {} left out", cell.left_out) } else { String::new() };
        format!("{}{interval}{left_out}", words(cell.median))
    }

    fn medians_table(&self) -> Table {
        let names = if self.instances.windows(2).any(|pair| pair[0].platform != pair[1].platform) { 2 } else { 1 };
        let row = |instance: &Instance| {
            let is_best =
                |cell: &Cell| cell.median.is_finite() && instance.results.iter().all(|other| cell.rank <= other.rank);
            let mut row = plain([instance.workload.clone(), instance.platform.clone()]);
            row.truncate(names);
            row.extend(instance.results.iter().map(|cell| (self.cell_words(cell), is_best(cell))));
            row
        };
        let cells =
            self.instances.iter().flat_map(|instance| instance.results.iter().map(move |cell| (instance, cell)));
        let data = cells.map(|(Instance { workload, platform, .. }, cell)| {
            let [low, high] = cell.interval.unwrap_or([f64::NAN; 2]);
            json!([workload, platform, cell.algorithm, cell.rank, cell.median, low, high, cell.failures, cell.left_out])
        });
        let header = ["Workload", "Platform"].into_iter().take(names).chain(self.ranking.iter().map(|one| &*one.name));
        let intervals = if self.seeds >= 6 { ", with its 95% interval where runs differ" } else { "" };
        Table {
            name: "medians".to_owned(),
            title: "Instances".to_owned(),
            caption: format!(
                "Median {} over {}{intervals}. The best is bold.",
                self.measure.name_with_unit(),
                counted(self.seeds, "seed")
            ),
            names,
            header: header.map(String::from).collect(),
            rows: self.instances.iter().map(row).collect(),
            columns: &["workload", "platform", "algorithm", "rank", "median", "low", "high", "failures", "left_out"],
            data: data.collect(),
        }
    }
}
