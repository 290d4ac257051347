//! Narrowing a named query to some runs, sources and puzzles.
//!
//! A query is narrowed by putting common table expressions in front of it that take the names of
//! the views it reads. So the named queries need no filter of their own, and the narrowed SQL
//! still runs anywhere. The report shows that SQL, but gets the same rows by a quicker form: it
//! chooses its puzzles once, and leaves the longest counts to [`tally`].

mod ids;
mod puzzles;
mod tally;

use std::sync::Arc;

use rusqlite::functions::FunctionFlags;

use super::{NamedQuery, Workbench, text};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::table::Table;
use ids::Ids;
pub use tally::Example;

/// The part of a database that a named query sees. By default that is all of it.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// The names of the runs, unless it has them all.
    pub runs: Option<Vec<String>>,
    /// The ids of the sources. An empty list stands for all.
    pub sources: Vec<i64>,
    /// The scale that `ratings` is on.
    pub scale: Scale,
    /// The value of the parameter `run`.
    pub run: Option<String>,
    /// The value of the parameter `rule`.
    pub rule: Option<String>,
    /// Queries for ids. A puzzle is in all of their results.
    choices: Vec<String>,
    /// Those puzzles, if there is a choice.
    ids: Option<Arc<Ids>>,
}

/// The results of some named queries.
#[derive(Default)]
pub struct Answers {
    /// One for each query.
    pub tables: Vec<Table>,
    /// A puzzle for each run and rule, if the queries counted the rules' uses.
    pub examples: Vec<Example>,
}

/// The views that named queries read, with their columns for the run, the puzzle and the source.
const VIEWS: &[(&str, [Option<&str>; 3])] = &[
    ("runs", [Some("name"), None, None]),
    ("rule_costs", [Some("run"), None, None]),
    ("solves", OF_SOLVES),
    ("solve_paths", OF_SOLVES),
    ("rule_uses", OF_SOLVES),
    ("rule_phases", OF_SOLVES),
    ("reasons", OF_SOLVES),
    ("bottlenecks", OF_SOLVES),
    ("needs", OF_SOLVES),
    ("family_needs", OF_SOLVES),
    ("sufficient", OF_SOLVES),
    ("ratings", OF_PUZZLES),
    ("scale_ratings", OF_PUZZLES),
    ("measures", OF_PUZZLES),
    ("puzzles", [None, Some("id"), None]),
    ("sources", [None, None, Some("id")]),
    // The plus keeps SQLite to the index by source.
    ("entries", [None, Some("+puzzle_id"), Some("source_id")]),
    ("rejects", [None, None, Some("source_id")]),
];
const OF_SOLVES: [Option<&str>; 3] = [Some("run"), Some("puzzle_id"), None];
const OF_PUZZLES: [Option<&str>; 3] = [None, Some("puzzle_id"), None];

impl NamedQuery {
    /// Whether it can be narrowed to a source. One that names the parameter does that itself.
    pub fn narrows_by_source(self) -> bool {
        let own = text::defaults(self.sql);
        let sees_puzzles = |(view, [_, puzzle, source]): &(&str, [Option<&str>; 3])| {
            puzzle.or(*source).is_some() && text::reads_from(self.sql, view)
        };
        VIEWS.iter().any(sees_puzzles) && own.iter().all(|&(name, _)| name != "source")
    }
}

impl Workbench {
    /// The SQL of a named query, made to see only what `narrowing` has. Any SQLite runs it.
    pub fn narrowed(&self, sql: &str, narrowing: &Narrowing) -> Result<String> {
        // The plus keeps SQLite from walking the whole list for each row of a join.
        let chosen = |column: &str| format!("+{} IN chosen", column.trim_start_matches('+'));
        let sql = self.shadowed(sql, narrowing, &chosen)?;
        if narrowing.choices.is_empty() {
            return Ok(sql);
        }
        // Outside the rest, so that the choices read the views themselves.
        let (comments, query) = split_heading(&sql);
        let (choices, query) =
            (narrowing.choices.join("\n  INTERSECT\n  "), query.trim_end().trim_end_matches(';'));
        Ok(format!("{comments}WITH chosen AS (\n  {choices}\n)\nSELECT * FROM (\n{query}\n);\n"))
    }

    /// The rows of some queries, as [`Workbench::narrowed`] gives them with the narrowing's
    /// parameters. Queries that count the same rows share one pass over them.
    pub fn answer(&self, queries: &[NamedQuery], narrowing: &Narrowing) -> Result<Answers> {
        let chosen = self.quick_choice(narrowing)?;
        let mut tally = tally::Tally::new(self, narrowing, chosen("puzzle_id"))?;
        let mut tables = Vec::new();
        for query in queries {
            let mut sql = narrowing.with_parameters(query.sql);
            // One rule's steps are found quickly, and may be singles, which are not tallied.
            if narrowing.rule.is_none()
                && let Some(counts) = tally.counts_for(query.name)?
            {
                sql = with_counts(&sql, &counts);
            }
            tables.push(self.table(&self.shadowed(&sql, narrowing, &chosen)?)?);
        }
        Ok(Answers { tables, examples: tally.examples() })
    }

    /// Gives the condition that a column holds the id of a chosen puzzle, for this connection only.
    fn quick_choice(&self, narrowing: &Narrowing) -> Result<impl Fn(&str) -> String + use<>> {
        let bounds = narrowing.ids.as_ref().map(|ids| (ids.bounds(), ids.has_gaps()));
        if let Some(ids) = narrowing.ids.clone() {
            let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
            self.connection().create_scalar_function("is_chosen", 1, flags, move |call| {
                Ok(call.get::<Option<i64>>(0)?.is_some_and(|id| ids.contains(id)))
            })?;
        }
        Ok(move |column: &str| match bounds {
            None => "1".into(),
            Some(([first, last], false)) => format!("{column} BETWEEN {first} AND {last}"),
            Some(([first, last], true)) => {
                format!("{column} BETWEEN {first} AND {last} AND is_chosen({column})")
            }
        })
    }

    /// Puts in front of `sql` a narrowed form of each view that it reads.
    fn shadowed(
        &self,
        sql: &str,
        narrowing: &Narrowing,
        chosen: &dyn Fn(&str) -> String,
    ) -> Result<String> {
        let mut views = Vec::new();
        for &(view, columns) in VIEWS.iter().filter(|(view, _)| text::reads_from(sql, view)) {
            let mut select = match view {
                // The view holds only the totals of whole runs.
                "rule_costs" if narrowing.ids.is_some() => {
                    let quick = self.quick_choice(narrowing)?("puzzle_id");
                    let costs = tally::Tally::new(self, narrowing, quick)?.costs()?;
                    views.push(format!(
                        "{view} (run, rule, tries, hits, micros) AS (\n  {costs}\n)"
                    ));
                    continue;
                }
                "ratings" if narrowing.scale != Scale::default() => {
                    format!("SELECT * FROM ({})", ratings_on(narrowing.scale))
                }
                _ if narrowing.conditions(columns, chosen).is_empty() => continue,
                _ => format!("SELECT * FROM main.{view}"),
            };
            for (index, condition) in narrowing.conditions(columns, chosen).iter().enumerate() {
                select +=
                    &format!("\n  {} {condition}", if index == 0 { "WHERE" } else { "  AND" });
            }
            views.push(format!("{view} AS NOT MATERIALIZED (\n  {select}\n)"));
        }
        if views.is_empty() {
            return Ok(sql.to_owned());
        }
        let ((comments, query), views) = (split_heading(sql), views.join(",\n"));
        Ok(match query.strip_prefix("WITH ") {
            Some(rest) => format!("{comments}WITH {views},\n{rest}"),
            None => format!("{comments}WITH {views}\n{query}"),
        })
    }
}

impl Narrowing {
    /// Whether some puzzles may be left out.
    pub fn is_narrow(&self) -> bool {
        self.ids.is_some()
    }

    /// One of our own queries with values in the place of its parameters. Most get null.
    pub fn with_parameters(&self, sql: &str) -> String {
        text::defaults(sql).iter().fold(sql.to_owned(), |sql, &(name, _)| {
            let value = match name {
                "run" => self.run.as_deref().map(text::literal),
                "rule" => self.rule.as_deref().map(text::literal),
                _ => None,
            };
            sql.replace(&format!(":{name}"), value.as_deref().unwrap_or("NULL"))
        })
    }

    fn conditions(
        &self,
        [run, puzzle, source]: [Option<&str>; 3],
        chosen: &dyn Fn(&str) -> String,
    ) -> Vec<String> {
        let among = |(column, runs): (&str, &Vec<String>)| {
            format!("{column} IN ({})", joined(runs.iter().map(|run| text::literal(run))))
        };
        let sources = source.filter(|_| !self.sources.is_empty());
        let sources = sources.map(|column| format!("{column} IN ({})", joined(&self.sources)));
        let puzzles = puzzle.filter(|_| self.ids.is_some()).map(chosen);
        [run.zip(self.runs.as_ref()).map(among), puzzles, sources].into_iter().flatten().collect()
    }
}

/// A query with the columns of `ratings` that named queries read, on any scale.
fn ratings_on(scale: Scale) -> String {
    let columns = "puzzle_id, grid, clues, er, ep, ed, tier, effort";
    if scale == Scale::default() {
        return format!("SELECT {columns} FROM ratings");
    }
    let tables = "rating_rows JOIN puzzle_rows ON id = puzzle_id";
    format!("SELECT {columns} FROM {tables} WHERE scale = '{scale}'")
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The comments that open a query, and the rest.
fn split_heading(sql: &str) -> (&str, &str) {
    sql.split_at(text::tokens(sql).take_while(|token| token.starts_with("--")).map(str::len).sum())
}

/// One of our own queries with `counts` as the body of its table `counted`, which ends at the first
/// bracket that starts a line.
fn with_counts(sql: &str, counts: &str) -> String {
    let parts = sql.find("counted (").and_then(|name| {
        let body = name + sql[name..].find(" AS (\n")? + " AS (\n".len();
        Some((&sql[..body], &sql[body + sql[body..].find("\n)")?..]))
    });
    let (before, after) = parts.expect("a query that is tallied has the table `counted`");
    format!("{before}{counts}{after}")
}
