//! The report's sections. Each runs named queries, and makes a chart and a finding of their rows.

mod cost;
mod coverage;
mod frequency;
mod guessing;
mod phases;
mod ratings;
mod relations;
mod timing;
mod together;

use std::borrow::Cow;

use crate::adapters::chart::{Chart, Panel};
use crate::adapters::store::workbench::{NamedQuery, Narrowing, Row, Table, Workbench};

/// More runs than this would make a chart too tall to take in.
const MOST_RUNS_DRAWN: usize = 8;

/// Makes a section.
type Maker = fn(&Reader<'_>) -> anyhow::Result<Section>;

/// The sections in order: the name of their files, their heading, and what makes them.
pub const SECTIONS: [(&str, &str, Maker); 9] = [
    ("rule-frequency", "Rule frequency", frequency::section),
    ("coverage", "Coverage", coverage::section),
    ("guess-depth", "Guess depth", guessing::section),
    ("timing", "Timing", timing::section),
    ("rule-cost", "Cost against yield", cost::section),
    ("rating-distribution", "Ratings and tiers", ratings::section),
    ("rating-by-clues-and-effort", "Rating against clues and effort", relations::section),
    ("rules-together", "Rules that occur together", together::section),
    ("rule-phases", "Where rules fire", phases::section),
];

/// A chart with what it shows and what it was made of.
pub struct Section {
    /// What the chart shows, in sentences.
    pub findings: Vec<String>,
    /// The chart.
    pub chart: Chart,
    /// Its numbers. The first query has the name of the chart.
    pub evidence: Vec<Evidence>,
}

/// A result and the SQL that gave it.
pub struct Evidence {
    /// The query before it was narrowed.
    pub query: NamedQuery,
    /// Exactly what was run.
    pub sql: String,
    /// What it gave.
    pub table: Table,
}

/// The part of a database that a report is about.
pub struct Reader<'a> {
    /// The database.
    pub workbench: Workbench,
    /// The runs and sources.
    pub narrowing: &'a Narrowing,
}

impl Reader<'_> {
    /// Runs a named query.
    pub fn ask(&self, name: &str) -> anyhow::Result<Evidence> {
        let query = NamedQuery::find(name).expect("the report's queries are embedded");
        let sql = self.narrowing.apply(query.sql);
        Ok(Evidence { query, table: self.workbench.table(&sql)?, sql })
    }
}

/// The rows of a result that belong to one run.
pub struct Run<'a> {
    /// Its name.
    pub name: Cow<'a, str>,
    /// At least one.
    pub rows: Vec<Row<'a>>,
}

impl Evidence {
    /// The rows by run. The query must be ordered by run.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let rows: Vec<_> = self.table.rows().collect();
        (rows.chunk_by(|a, b| a.value("run") == b.value("run")))
            .map(|rows| Run { name: rows[0].text("run"), rows: rows.to_vec() })
            .collect()
    }

    /// A column's numbers.
    pub fn numbers<'a>(&'a self, column: &'a str) -> impl Iterator<Item = f64> + Clone + 'a {
        self.table.rows().map(|row| row.number(column))
    }
}

impl<'a> Run<'a> {
    /// The sum of a column.
    pub fn total(&self, column: &str) -> u64 {
        self.rows.iter().map(|row| row.count(column)).sum()
    }

    /// The first row with the most in a column.
    pub fn most(&self, column: &str) -> Row<'a> {
        let more = |best: Row<'a>, &row: &Row<'a>| {
            if row.number(column) > best.number(column) { row } else { best }
        };
        self.rows.iter().fold(self.rows[0], more)
    }

    /// Its name for a sentence.
    pub fn quoted(&self) -> String {
        format!("“{}”", abridged(&self.name))
    }
}

/// A name for a sentence, without its middle if it is very long.
fn abridged(name: &str) -> String {
    const KEPT: usize = 30;
    let letters: Vec<_> = name.chars().collect();
    match letters.len().checked_sub(KEPT).filter(|&tail| tail > KEPT + 1) {
        Some(tail) => letters[..KEPT].iter().chain(&['…']).chain(&letters[tail..]).collect(),
        None => name.to_owned(),
    }
}

/// A chart with panels for each run, side by side.
fn by_run<Panels: IntoIterator<Item = Panel>>(
    title: &str,
    subtitle: &str,
    runs: &[Run<'_>],
    panels: impl Fn(&Run<'_>) -> Panels,
) -> Chart {
    let subtitle = match runs.len() {
        0 => "Nothing to show: no puzzle has been solved. Run ninefold solve or ninefold analyze."
            .into(),
        1..=MOST_RUNS_DRAWN => subtitle.into(),
        all => format!(
            "{subtitle} The first {MOST_RUNS_DRAWN} of {all} runs; choose others with --run."
        ),
    };
    let panels = runs.iter().take(MOST_RUNS_DRAWN).flat_map(panels).collect();
    Chart { title: title.into(), subtitle, legend: Vec::new(), panels }
}

/// A sentence for each run that is drawn and has one.
pub fn findings(runs: &[Run<'_>], finding: impl Fn(&Run<'_>) -> Option<String>) -> Vec<String> {
    runs.iter().take(MOST_RUNS_DRAWN).filter_map(finding).collect()
}

/// The subtitle of a chart of ratings when there are none.
const UNRATED: &str = "Nothing to show: no puzzle has been rated. Run ninefold solve --rules se.";

/// Of rows in order that each count some `puzzles`, the one that holds the middle puzzle.
fn median<'a>(mut rows: impl Iterator<Item = Row<'a>> + Clone) -> Option<Row<'a>> {
    let total: u64 = rows.clone().map(|row| row.count("puzzles")).sum();
    let mut so_far = 0;
    rows.find(|row| {
        so_far += row.count("puzzles");
        2 * so_far >= total
    })
}

/// Places on an axis of categories, with what stands at each.
fn placed<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (f64, T)> {
    (0..).map(f64::from).zip(items)
}
