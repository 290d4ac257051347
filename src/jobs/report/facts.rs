//! The results of the named queries that a report is made of.

use super::study::{Overlap, Part, Study};
use crate::Context;
use crate::adapters::store::workbench::{Example, NamedQuery, Workbench};
use crate::error::Result;
use crate::jobs::Database;
use crate::table::{Table, Value};

/// Queries that share a pass over the same rows, and so are run together. The longest come first.
const TOGETHER: [&[&str]; 2] = [
    &["rule-frequency", "rules-together", "rule-phases"],
    &["pattern-digits", "pattern-houses", "chain-lengths"],
];
/// Queries about puzzles, not runs. They see the puzzles that the runs do not share, too.
const OF_PUZZLES: [&str; 8] = [
    "rating-distribution",
    "tiers",
    "rating-by-clues-and-effort",
    "rating-by-measure",
    "scale-differences",
    "source-comparison",
    "hardest-puzzles",
    "hardest",
];
/// Queries that are never split by source. The first two have a row for each already.
const UNSPLIT: [&str; 3] = ["coverage", "source-comparison", "hardest"];

/// A study, with the results of its queries.
pub struct Facts {
    /// What they are about.
    pub study: Study,
    /// A puzzle for each part, run and rule used.
    pub examples: Vec<Example>,
    /// The result of `source-summary`.
    pub sources: Evidence,
    evidence: Vec<Evidence>,
}

/// The result of one query.
pub struct Evidence {
    /// The query before it was narrowed.
    pub query: NamedQuery,
    /// The narrowed SQL. If the result is split, it gives the first table.
    pub sql: String,
    /// One for each part of the study, or one for the whole. None if the database lacks its data.
    pub tables: Vec<Table>,
}

impl Facts {
    /// Runs the queries of these names, each on a connection of its own so that they run at once.
    pub fn gather(
        database: &Database,
        study: Study,
        names: &[&str],
        context: &Context,
    ) -> Result<Self> {
        let mut batches: Vec<Vec<&str>> = TOGETHER.iter().map(|_| Vec::new()).collect();
        // It gives every panel its n.
        for &name in names.iter().chain(&["run-summary"]) {
            match TOGETHER.iter().position(|batch| batch.contains(&name)) {
                _ if batches.concat().contains(&name) => {}
                Some(batch) => batches[batch].push(name),
                None => batches.push(vec![name]),
            }
        }
        batches.retain(|batch| !batch.is_empty());
        let stage = context.stage("querying", Some(batches.len() as u64));
        let answers = context.map(&batches, |batch| {
            let answer =
                database.with_workbench(context, |workbench| ask(workbench, &study, batch));
            stage.advance(1);
            answer
        })?;
        let query = named("source-summary");
        let sql = database
            .with_workbench(context, |workbench| workbench.narrowed(query.sql, &study.whole.own))?;
        let sources = Evidence { query, sql, tables: vec![study.source_summary.clone()] };
        let mut facts = Self { study, sources, examples: Vec::new(), evidence: Vec::new() };
        for answer in answers {
            let (evidence, examples) = answer?;
            facts.evidence.extend(evidence);
            facts.examples.extend(examples);
        }
        Ok(facts)
    }

    /// The result of a query that was gathered.
    pub fn of(&self, name: &str) -> &Evidence {
        let found = self.evidence.iter().find(|evidence| evidence.query.name == name);
        found.expect("a section lists the queries that it reads")
    }

    /// The result of `run-summary` for all the selected puzzles, shared or not.
    pub fn run_totals(&self, workbench: &Workbench) -> Result<Evidence> {
        let Evidence { query, sql, tables } = self.of("run-summary");
        if self.study.split.is_none() && !matches!(self.study.overlap, Overlap::Shared(_)) {
            return Ok(Evidence { query: *query, sql: sql.clone(), tables: tables.clone() });
        }
        let whole = &self.study.whole.own;
        let tables = workbench.answer(&[*query], whole)?.tables;
        Ok(Evidence { query: *query, sql: workbench.narrowed(query.sql, whole)?, tables })
    }

    /// A result as one table. If it is split, the column `source` comes first.
    pub fn joined(&self, evidence: &Evidence) -> Table {
        let mut joined = Table::default();
        for (table, part) in evidence.tables.iter().zip(&self.study.parts) {
            let has_source = table.columns.iter().any(|column| column == "source");
            let source = part.source.as_ref().filter(|_| !has_source && is_split(evidence.query));
            joined.columns = source.map(|_| "source".into()).into_iter().collect();
            joined.columns.extend_from_slice(&table.columns);
            for row in table.iter() {
                joined.values.extend(source.map(|source| Value::Text(source.path.clone())));
                joined.values.extend_from_slice(row);
            }
        }
        joined
    }
}

/// Whether a query has a table for each part of the study.
pub fn is_split(query: NamedQuery) -> bool {
    !UNSPLIT.contains(&query.name)
}

fn named(name: &str) -> NamedQuery {
    NamedQuery::find(name).expect("the report's queries are embedded")
}

/// Runs queries that see the same puzzles.
fn ask(
    workbench: &Workbench,
    study: &Study,
    names: &[&str],
) -> Result<(Vec<Evidence>, Vec<Example>)> {
    let queries: Vec<_> = names.iter().copied().map(named).collect();
    let parts =
        if is_split(queries[0]) { &study.parts } else { std::slice::from_ref(&study.whole) };
    let seen = |part: &Part| {
        let mut seen =
            if OF_PUZZLES.contains(&names[0]) { &part.own } else { &part.compared }.clone();
        seen.rule.clone_from(&study.rule);
        seen
    };
    let (mut evidence, mut examples) = (Vec::new(), Vec::new());
    for &query in &queries {
        let first = seen(&parts[0]);
        let sql = workbench.narrowed(&first.with_parameters(query.sql), &first)?;
        evidence.push(Evidence { query, sql, tables: Vec::new() });
    }
    let is_vain = names == ["scale-differences"] && study.scales.len() < 2;
    for part in parts.iter().filter(|_| !is_vain) {
        let answers = workbench.answer(&queries, &seen(part))?;
        evidence
            .iter_mut()
            .zip(answers.tables)
            .for_each(|(evidence, table)| evidence.tables.push(table));
        examples.extend(answers.examples);
    }
    Ok((evidence, examples))
}
