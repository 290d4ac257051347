//! The rows of a result by run and source, and the words for each such group.

use super::facts::{Evidence, Facts};
use super::study::Source;
use super::words::{abridged, leaders, quoted, tied};
use crate::adapters::chart::numbers::n_of;
use crate::adapters::chart::palette::{self, Colour};
use crate::engine::prose::{counted, grouped, list};
use crate::table::{Row, Table};

/// The rows of a result that belong to one run, to one source, to both, or to neither.
#[derive(Clone)]
pub struct Group<'a> {
    /// The name of the run.
    pub run: Option<&'a str>,
    /// The source, if the charts are split.
    pub source: Option<&'a Source>,
    /// The index of its part of the study.
    pub part: usize,
    /// At least one.
    pub rows: Vec<Row<'a>>,
}

/// What a chart does with the solves that were not finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    /// It leaves them out.
    LeftOut,
    /// It counts them as this.
    Counted(&'static str),
}

impl Facts {
    /// All the rows of a result.
    pub fn rows(&self, query: &str) -> impl Iterator<Item = Row<'_>> + use<'_> {
        self.of(query).tables.iter().flat_map(Table::rows)
    }

    /// A result's rows for each source that is drawn, or all its rows if it is not split.
    pub fn by_source(&self, query: &str) -> Vec<Group<'_>> {
        self.groups(self.of(query))
    }

    /// The same for a result at hand.
    pub fn groups<'a>(&'a self, evidence: &'a Evidence) -> Vec<Group<'a>> {
        let tables = evidence.tables.iter().zip(self.subsets(evidence));
        let groups = tables.enumerate().map(|(part, (table, subset))| Group {
            run: None,
            source: subset.source.as_ref(),
            part,
            rows: table.rows().collect(),
        });
        let is_drawn = |group: &Group<'_>| group.source.is_none_or(|source| source.rank.is_some());
        groups.filter(|group| is_drawn(group) && !group.rows.is_empty()).collect()
    }

    /// The same for each run in turn.
    pub fn by_run(&self, query: &str) -> Vec<Group<'_>> {
        let (sources, mut groups) = (self.by_source(query), Vec::new());
        for (run, _) in &self.study.runs {
            for source in &sources {
                let rows = source.rows.iter().copied().filter(|row| row.text("run") == run.name);
                groups.push(Group { run: Some(&run.name), rows: rows.collect(), ..*source });
            }
        }
        groups.retain(|group| !group.rows.is_empty());
        groups
    }

    /// How many solves a group's run has in its part, and how many of those timed out and failed.
    pub fn solves(&self, group: &Group<'_>) -> [u64; 3] {
        let summary = if group.source.is_some() { self.of("run-summary") } else { self.totals() };
        endings(&summary.tables[group.part], group.run.unwrap_or_default())
    }

    /// The title of a panel that draws these groups of one run, with the n of each.
    pub fn title(&self, groups: &[Group<'_>], unfinished: Unfinished) -> String {
        let solves: Vec<_> = groups.iter().map(|group| self.solves(group)).collect();
        let drawn = solves.iter().map(|[solves, timeouts, errors]| match unfinished {
            Unfinished::LeftOut => solves - timeouts - errors,
            Unfinished::Counted(_) => *solves,
        });
        let sizes: Vec<_> =
            drawn.enumerate().map(|(i, n)| if i == 0 { n_of(n) } else { grouped(n) }).collect();
        let timeouts = match (solves.iter().map(|[_, timeouts, _]| timeouts).sum(), unfinished) {
            (0, _) => String::new(),
            (count, Unfinished::LeftOut) => format!("; {} more timed out", grouped(count)),
            (count, Unfinished::Counted(_)) => format!("; {} of them timed out", grouped(count)),
        };
        let name = if let [only] = groups {
            only.name()
        } else {
            abridged(groups[0].run.unwrap_or_default())
        };
        format!("{name} ({}{timeouts})", sizes.join(" + "))
    }

    /// What a reader of a chart of runs should know about the solves that it shows.
    pub fn caveats(&self, unfinished: Unfinished) -> Vec<String> {
        let totals = &self.totals().tables[0];
        let timeouts =
            self.study.runs.iter().filter_map(|(run, _)| match endings(totals, &run.name) {
                [_, 0, _] => None,
                [_, count, _] => {
                    Some(format!("{} of {}", counted(count, "solve"), quoted(&run.name)))
                }
            });
        let timeouts = Some(list(timeouts, "and")).filter(|list| !list.is_empty());
        let timeouts = timeouts.map(|list| match unfinished {
            Unfinished::LeftOut => format!("Timeouts are left out: {list}."),
            Unfinished::Counted(how) => format!("Timeouts count {how}: {list}."),
        });
        let own = self
            .study
            .runs_differ()
            .then(|| "Each run is drawn on its own puzzles: do not compare them here.".into());
        own.into_iter().chain(timeouts).collect()
    }
}

/// The solves, timeouts and errors of a run, in a result of `run-summary`.
fn endings(summary: &Table, run: &str) -> [u64; 3] {
    let own = summary.rows().find(|row| row.text("run") == run);
    ["solves", "timeouts", "errors"].map(|column| own.map_or(0, |row| row.count(column)))
}

impl<'a> Group<'a> {
    /// A column's numbers.
    pub fn numbers(&self, column: &'a str) -> impl Iterator<Item = f64> + Clone {
        self.rows.iter().map(move |row| row.number(column))
    }

    /// The sum of a column.
    pub fn total(&self, column: &str) -> u64 {
        self.rows.iter().map(|row| row.count(column)).sum()
    }

    /// The first row with the most in a column.
    pub fn most(&self, column: &str) -> Row<'a> {
        leaders(&self.rows, |row| row.number(column))[0].to_owned()
    }

    /// What `name` holds in that row, and in any that are tied with it.
    pub fn leading(&self, column: &str, name: &str) -> String {
        tied(leaders(&self.rows, |row| row.number(column)).iter().map(|row| row.text(name)))
    }

    /// The same with only some of its rows, if any are left.
    pub fn only(&self, is_kept: impl Fn(Row<'a>) -> bool) -> Option<Self> {
        let rows: Vec<_> = self.rows.iter().copied().filter(|&row| is_kept(row)).collect();
        (!rows.is_empty()).then_some(Self { rows, ..*self })
    }

    /// Its rows in groups of neighbours that are equal in a column.
    pub fn chunks(&self, column: &str) -> Vec<Self> {
        let chunks = self.rows.chunk_by(|a, b| a.value(column) == b.value(column));
        chunks.map(|rows| Self { rows: rows.to_vec(), ..*self }).collect()
    }

    /// The colour of its source.
    pub fn colour(&self) -> Colour {
        palette::series(self.source.and_then(|source| source.rank).unwrap_or(0))
    }

    /// Its name for a title, such as `classic, easy.txt`. It may be empty.
    pub fn name(&self) -> String {
        let parts = [self.run.map(abridged), self.source.map(|source| source.name.clone())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Its name for a sentence, such as `“classic” on easy.txt`.
    pub fn quoted(&self) -> String {
        let parts = [self.run.map(quoted), self.source.map(|source| source.name.clone())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" on ")
    }

    /// A title with its source, if it has one, and its size.
    pub fn titled(&self, subject: &str, size: u64) -> String {
        let name = self.source.map(|source| format!("{}: ", source.name)).unwrap_or_default();
        format!("{name}{subject} ({})", n_of(size))
    }

    /// A sentence about it alone, which opens with its source if it has one.
    pub fn says(&self, sentence: String) -> String {
        self.source.map(|source| format!("{}: {sentence}", source.name)).unwrap_or(sentence)
    }
}
