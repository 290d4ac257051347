//! Narrowing a query to some runs and sources.
//!
//! A query is narrowed by putting common table expressions in front of it that take the names of
//! the views it reads. So the named queries need no filter of their own, and the narrowed SQL
//! still runs anywhere.

use anyhow::ensure;

use super::suggest::did_you_mean;
use super::{Workbench, text};

/// The runs and sources that the user asked for. An empty list stands for all.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Names of runs.
    pub runs: Vec<String>,
    /// Sources, each by its path, the end of its path, or its id.
    pub sources: Vec<String>,
}

/// A [`Scope`] that has been checked against a database.
#[derive(Clone, Debug)]
pub struct Narrowing {
    runs: Vec<String>,
    source_ids: Vec<i64>,
}

/// The views that the report reads, with their columns for the run, the puzzle and the source.
const VIEWS: &[(&str, [Option<&str>; 3])] = &[
    ("runs", [Some("name"), None, None]),
    ("rule_costs", [Some("run"), None, None]),
    ("solves", [Some("run"), Some("puzzle_id"), None]),
    ("solve_paths", [Some("run"), Some("puzzle_id"), None]),
    ("rule_uses", [Some("run"), Some("puzzle_id"), None]),
    ("rule_phases", [Some("run"), Some("puzzle_id"), None]),
    ("ratings", [None, Some("puzzle_id"), None]),
    ("puzzles", [None, Some("id"), None]),
    ("sources", [None, None, Some("id")]),
    ("entries", [None, None, Some("source_id")]),
    ("rejects", [None, None, Some("source_id")]),
];

impl Workbench {
    /// Finds the runs and sources of a scope. Fails on one that the database lacks.
    pub fn narrowing(&self, scope: &Scope) -> anyhow::Result<Narrowing> {
        let runs = self.names("SELECT name FROM runs", [])?;
        for run in &scope.runs {
            let advice = did_you_mean(run, &runs);
            ensure!(
                runs.contains(run),
                "there is no run {run}.{advice} `ninefold runs` lists them."
            );
        }
        let paths = self.names("SELECT path FROM sources", [])?;
        let mut source_ids = Vec::new();
        for name in &scope.sources {
            let ids = self.store.sources_named(name)?;

            ensure!(
                !ids.is_empty(),
                "there is no source {name}.{} `ninefold query source-summary` lists them.",
                did_you_mean(name, &paths)
            );
            source_ids.extend(ids);
        }
        Ok(Narrowing { runs: scope.runs.clone(), source_ids })
    }

    /// How many puzzles the sources of a narrowing hold.
    pub fn puzzle_count(&self, narrowing: &Narrowing) -> anyhow::Result<u64> {
        let sql = narrowing.apply("SELECT count(*) AS puzzles FROM puzzles");
        Ok(self.table(&sql)?.rows().map(|row| row.count("puzzles")).sum())
    }
}

impl Narrowing {
    /// Whether some sources are left out.
    pub fn limits_sources(&self) -> bool {
        !self.source_ids.is_empty()
    }

    /// One of our own queries, made to see only the chosen runs and sources.
    pub fn apply(&self, sql: &str) -> String {
        let views: Vec<_> = (VIEWS.iter().filter(|(view, _)| text::reads_from(sql, view)))
            .filter_map(|&(view, columns)| {
                let filter = self.filter(columns)?;
                Some(format!(
                    "{view} AS NOT MATERIALIZED (\n  SELECT * FROM main.{view}\n  WHERE {filter}\n)"
                ))
            })
            .collect();
        if views.is_empty() {
            return sql.to_owned();
        }
        let heading = text::tokens(sql).take_while(|token| token.starts_with("--"));
        let (comments, query) = sql.split_at(heading.map(str::len).sum());
        let views = views.join(",\n");
        match query.strip_prefix("WITH ") {
            Some(rest) => format!("{comments}WITH {views},\n{rest}"),
            None => format!("{comments}WITH {views}\n{query}"),
        }
    }

    fn filter(&self, [run, puzzle, source]: [Option<&str>; 3]) -> Option<String> {
        let runs = self.runs.iter().map(|run| text::literal(run)).collect::<Vec<_>>().join(", ");
        let ids = self.source_ids.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let puzzles = format!("SELECT puzzle_id FROM main.entries WHERE source_id IN ({ids})");
        let conditions: Vec<_> = [
            run.filter(|_| !runs.is_empty()).map(|column| format!("{column} IN ({runs})")),
            // The plus keeps SQLite from walking the whole list for each row of a join.
            puzzle.filter(|_| !ids.is_empty()).map(|column| format!("+{column} IN ({puzzles})")),
            source.filter(|_| !ids.is_empty()).map(|column| format!("{column} IN ({ids})")),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!conditions.is_empty()).then(|| conditions.join("\n    AND "))
    }
}
