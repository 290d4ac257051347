//! Narrowing a named query to some runs, sources and puzzles.
//!
//! A query is narrowed by putting common table expressions in front of it that take the names of
//! the views it reads. So the named queries need no filter of their own, and the narrowed SQL
//! still runs anywhere. The report shows that SQL, but we get the same rows in quicker ways: the
//! puzzles are chosen once, the longest counts come from [`tally`] as tables, and a query's
//! `grouped` is counted with no sorting.

mod asking;
mod firsts;
mod fold;
mod ids;
mod puzzles;
mod tally;

use std::sync::Arc;

use rusqlite::functions::FunctionFlags;

use super::{NamedQuery, Parameter, Workbench, text};
use crate::engine::rating::Scale;
use crate::error::Result;
use crate::table::{Table, Value};
pub use firsts::{Firsts, LISTED, Trait};
use ids::Ids;
use tally::Tally;
pub use tally::Users;

/// The part of a database that a named query sees. By default that is all of it.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// The names of the runs, unless it has them all.
    pub runs: Option<Vec<String>>,
    /// The ids of the sources. An empty list stands for all but those that are superseded.
    pub sources: Vec<i64>,
    /// The scale that `ratings` is on, and the value of the parameter `scale`.
    pub scale: Scale,
    /// The values of other parameters. The last of a name counts.
    pub parameters: Vec<Parameter>,
    /// The ids of the superseded sources that it leaves out.
    pub superseded: Vec<i64>,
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
    /// Puzzles for each run and rule, if the queries counted the rules' uses.
    pub users: Vec<Users>,
}

/// Who is to run some narrowed SQL.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    AnyTool,
    ThisConnection,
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
    ("entries", OF_ENTRIES),
    ("attempts", OF_ENTRIES),
    ("rejects", [None, None, Some("source_id")]),
];
const OF_SOLVES: [Option<&str>; 3] = [Some("run"), Some("puzzle_id"), None];
const OF_PUZZLES: [Option<&str>; 3] = [None, Some("puzzle_id"), None];
/// The plus keeps SQLite to the index by source.
const OF_ENTRIES: [Option<&str>; 3] = [None, Some("+puzzle_id"), Some("source_id")];

/// The queries that read `puzzles` only to tell equivalent ones, and `measures` only to tell
/// equivalent solutions. For the first a number will do, and the second they must have for every puzzle.
const OF_CLASSES: [&str; 4] = ["dropped", "leaks", "leak-counts", "source-copies"];
const EVERY_FORM: &str = "SELECT id, class_id AS canonical FROM puzzle_rows";
const EVERY_SOLUTION: &str = "SELECT id AS puzzle_id, coalesce(\
    (SELECT solution_class FROM main.measures WHERE puzzle_id = id), minlex(solution)\
    ) AS solution_class FROM main.puzzles";

/// Opens an expression that only counts rows by group. It comes first, `count(*)` is its last column,
/// and each `GROUP BY` has a line to itself.
const GROUPED: &str = "WITH grouped AS (\n";
/// More groups than this are left to SQLite, whose memory has a bound.
const MOST_GROUPS: usize = 20_000;

impl NamedQuery {
    /// Whether it can be narrowed to a source. One that has parameters for sources does that itself.
    pub fn narrows_by_source(self) -> bool {
        let names_one = |&(name, _): &(&str, &str)| self.takes_source_as(name);
        self.reads(|[_, puzzle, source]| puzzle.or(source).is_some())
            && !text::defaults(self.sql).iter().any(names_one)
    }

    /// Whether it can be narrowed to some runs. One that has parameters for runs does that itself.
    pub fn narrows_by_run(self) -> bool {
        let names_one = |(name, _): &(&str, &str)| ["run", "a", "scale"].contains(name);
        self.reads(|[run, ..]| run.is_some()) && !text::defaults(self.sql).iter().any(names_one)
    }

    /// Whether the parameter of this name stands for a source.
    pub fn takes_source_as(self, name: &str) -> bool {
        name == "source" || self.name == "leaks" && ["a", "b"].contains(&name)
    }

    fn reads(self, has: impl Fn([Option<&str>; 3]) -> bool) -> bool {
        VIEWS.iter().any(|&(view, columns)| has(columns) && self.reads_view(view))
    }

    fn reads_view(self, view: &str) -> bool {
        self.sql.contains(view) && text::reads_from(self.sql, view)
    }
}

impl Workbench {
    /// The SQL of a named query, made to see only what `narrowing` has. Any SQLite runs it.
    pub fn narrowed(&self, query: NamedQuery, narrowing: &Narrowing) -> Result<String> {
        let sql = self.shadowed(query, narrowing, Reader::AnyTool)?;
        if narrowing.choices.is_empty() {
            return Ok(sql);
        }
        // Outside the rest, so that the choices read the views themselves.
        let (comments, query) = split_heading(&sql);
        let (choices, query) = (narrowing.choices.join("\n  INTERSECT\n  "), as_subquery(query));
        Ok(format!("{comments}WITH chosen AS (\n  {choices}\n)\nSELECT * FROM {query};\n"))
    }

    /// The rows of some queries, as [`Workbench::narrowed`] gives them. Queries that count the
    /// same rows share one pass over them.
    pub fn answer(&self, queries: &[NamedQuery], narrowing: &Narrowing) -> Result<Answers> {
        let mut tally = Tally::new(self, narrowing)?;
        let mut tables = Vec::new();
        for &query in queries {
            tables.push(match tally.result_of(query)? {
                Some(table) => table,
                None => self.table(&self.shadowed(query, narrowing, Reader::ThisConnection)?)?,
            });
        }
        Ok(Answers { tables, users: tally.users() })
    }

    /// The rows of some SQL of ours that sees only what `narrowing` has.
    fn table_within(&self, sql: &'static str, narrowing: &Narrowing) -> Result<Table> {
        self.table(&self.shadowed(
            NamedQuery { name: "", sql },
            narrowing,
            Reader::ThisConnection,
        )?)
    }

    /// The condition that a column holds the id of a chosen puzzle.
    fn chosen(&self, column: &str, narrowing: &Narrowing, reader: Reader) -> Result<String> {
        let Some(ids) = narrowing.ids.clone() else { return Ok("1".into()) };
        if reader == Reader::AnyTool {
            // The plus keeps SQLite from walking the whole list for each row of a join.
            return Ok(format!("+{} IN chosen", column.trim_start_matches('+')));
        }
        let [first, last] = ids.bounds();
        let within = format!("{column} BETWEEN {first} AND {last}");
        if !ids.has_gaps() {
            return Ok(within);
        }
        // One statement may have several choices. The function keeps its own alive, and so its name unique.
        let name = format!("is_chosen_{:p}", Arc::as_ptr(&ids));
        self.connection().create_scalar_function(name.as_str(), 1, PURE, move |call| {
            Ok(call.get::<Option<i64>>(0)?.is_some_and(|id| ids.contains(id)))
        })?;
        Ok(format!("{within} AND {name}({column})"))
    }

    /// A query with its parameters filled in, and in front a narrowed form of each view that it reads.
    fn shadowed(&self, query: NamedQuery, narrowing: &Narrowing, reader: Reader) -> Result<String> {
        let (mut sql, mut views) = (narrowing.with_parameters(query.sql), Vec::new());
        let is_of_classes = reader == Reader::ThisConnection && OF_CLASSES.contains(&query.name);
        for &(view, columns) in VIEWS.iter().filter(|(view, _)| query.reads_view(view)) {
            let conditions = self.conditions(narrowing, columns, reader)?;
            let select = match view {
                // The view holds only the totals of whole runs.
                "rule_costs" if narrowing.ids.is_some() => {
                    as_select(&Tally::new(self, narrowing)?.costs()?)
                }
                "puzzles" if is_of_classes => EVERY_FORM.into(),
                "measures" if is_of_classes => EVERY_SOLUTION.into(),
                "ratings" if narrowing.scale != Scale::default() => format!(
                    "SELECT puzzle_id, grid, clues, er, ep, ed, tier, effort\n  \
                     FROM rating_rows JOIN puzzle_rows ON id = puzzle_id\n  WHERE scale = '{}'{}",
                    narrowing.scale,
                    conditions.iter().map(|term| format!(" AND {term}")).collect::<String>(),
                ),
                _ if conditions.is_empty() => continue,
                _ => format!("SELECT * FROM main.{view}\n  WHERE {}", conditions.join(" AND ")),
            };
            views.push(format!("{view} AS NOT MATERIALIZED (\n  {select}\n)"));
        }
        if reader == Reader::ThisConnection
            && let Some((before, rest)) = sql.split_once(GROUPED)
            && let Some((grouping, after)) = rest.split_once("\n)")
            && let Some(counts) = self.counts(&views, grouping)?
        {
            sql = format!("{before}{GROUPED}{}\n){after}", as_select(&counts));
        }
        Ok(with_views(&views, sql))
    }

    /// The result of a [`GROUPED`] expression, unless it is too long.
    fn counts(&self, views: &[String], grouping: &str) -> Result<Option<Table>> {
        let rows = grouping.lines().filter(|line| !line.trim_start().starts_with("GROUP BY"));
        let rows = with_views(views, Vec::from_iter(rows).join("\n").replace("count(*)", "0"));
        let Some(groups) = self.groups(&rows, MOST_GROUPS)? else { return Ok(None) };
        let values = groups
            .into_iter()
            .flat_map(|group| group.values.into_iter().chain([group.rows.into()]));
        Ok(Some(Table { columns: self.prepare(&rows, &[])?.columns(), values: values.collect() }))
    }

    fn conditions(
        &self,
        narrowing: &Narrowing,
        [run, puzzle, source]: [Option<&str>; 3],
        reader: Reader,
    ) -> Result<Vec<String>> {
        let mut conditions = Vec::new();
        if let Some((column, runs)) = run.zip(narrowing.runs.as_ref()) {
            let runs = joined(runs.iter().map(|run| text::literal(run)));
            conditions.push(format!("{column} IN ({runs})"));
        }
        if let Some(column) = puzzle.filter(|_| narrowing.is_narrow()) {
            conditions.push(self.chosen(column, narrowing, reader)?);
        }
        conditions.extend(source.and_then(|column| {
            match (&narrowing.sources[..], &narrowing.superseded[..]) {
                ([], []) => None,
                ([], old) => Some(format!("{column} NOT IN ({})", joined(old))),
                (kept, _) => Some(format!("{column} IN ({})", joined(kept))),
            }
        }));
        Ok(conditions)
    }
}

const PURE: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);

impl Narrowing {
    /// Whether some puzzles may be left out.
    pub fn is_narrow(&self) -> bool {
        self.ids.is_some()
    }

    /// The value of a parameter, unless it is blank.
    pub fn parameter(&self, name: &str) -> Option<&Value> {
        let given = self.parameters.iter().rfind(|given| given.name == name);
        given.map(|given| &given.value).filter(|value| !value.to_string().is_empty())
    }

    /// One of our own queries with values in the place of its parameters.
    fn with_parameters(&self, sql: &str) -> String {
        let (mut tokens, mut filled) = (text::tokens(sql), String::new());
        while let Some(token) = tokens.next() {
            match (token == ":").then(|| tokens.next()).flatten() {
                None => filled += token,
                Some("scale") => filled += &text::literal(self.scale.name()),
                Some(name) => filled += &literal(self.parameter(name).unwrap_or(&Value::Null)),
            }
        }
        filled
    }
}

/// A query with some common table expressions in front.
fn with_views(views: &[String], sql: String) -> String {
    if views.is_empty() {
        return sql;
    }
    let ((comments, query), views) = (split_heading(&sql), views.join(",\n"));
    match query.strip_prefix("WITH ") {
        Some(rest) => format!("{comments}WITH {views},\n{rest}"),
        None => format!("{comments}WITH {views}\n{query}"),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        Value::Integer(_) | Value::Real(_) => value.to_string(),
        Value::Text(_) | Value::Blob(_) => text::literal(&value.to_string()),
    }
}

/// A query that gives a table as it is.
fn as_select(table: &Table) -> String {
    let names = table.columns.iter().zip(1..).map(|(name, n)| format!("column{n} AS \"{name}\""));
    let row = |row: &[Value]| format!("({})", joined(row.iter().map(literal)));
    let rows: Vec<_> = table.iter().map(row).collect();
    if rows.is_empty() {
        let nulls = row(&vec![Value::Null; table.columns.len()]);
        return format!("SELECT {} FROM (VALUES {nulls}) WHERE 0", joined(names));
    }
    format!("SELECT {} FROM (VALUES\n    {})", joined(names), rows.join(",\n    "))
}

/// A statement in brackets.
fn as_subquery(sql: &str) -> String {
    format!("(\n{}\n)", sql.trim_end().trim_end_matches(';'))
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The comments that open a query, and the rest.
fn split_heading(sql: &str) -> (&str, &str) {
    sql.split_at(text::tokens(sql).take_while(|token| token.starts_with("--")).map(str::len).sum())
}
