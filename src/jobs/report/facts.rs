//! The results of the named queries that a report is made of.

use super::fields::{self, Column};
use super::names::file_name;
use super::study::{Study, Subset};
use crate::Context;
use crate::adapters::spares::Spares;
use crate::adapters::store::workbench::{Firsts, NamedQuery, Users, Workbench};
use crate::error::Result;
use crate::table::{Table, Value};

/// Queries that share a pass over the same rows, and so are run together. The longest come first.
const TOGETHER: [&[&str]; 2] = [
    &["rule-frequency", "rules-together", "rule-phases"],
    &["pattern-digits", "pattern-houses", "chain-lengths"],
];
/// Queries that are never split by source. Most have rows for each already.
const UNSPLIT: [&str; 9] = [
    "coverage",
    "source-comparison",
    "hardest",
    "source-copies",
    "leak-counts",
    "reject-reasons",
    "accuracy-by-rating",
    "accuracy-by-rule",
    "first-faults",
];
/// Queries that are asked of each source even if the charts are not split, since pooling would mislead.
const WITHIN_SOURCES: [&str; 2] = ["rating-by-clues-and-effort", "rating-by-measure"];
/// Queries that are asked of the whole even if the charts are split, since sources may share puzzles.
const ALSO_WHOLE: [&str; 2] = ["run-summary", "rating-bounds"];
/// The columns that name a source, each with that of its id.
const SOURCE_COLUMNS: [(&str, &str); 3] =
    [("source", "source_id"), ("source_a", "id_a"), ("source_b", "id_b")];

/// A study, with the results of its queries.
pub struct Facts {
    /// What they are about.
    pub study: Study,
    /// For each part of the study, puzzles for each run and rule used.
    pub users: Vec<Vec<Users>>,
    /// The first puzzles behind the other counts: of the whole, and by the id of a source.
    pub firsts: Vec<(Option<i64>, Firsts)>,
    /// The sources' own columns of labels and numbers.
    pub columns: Vec<Column>,
    evidence: Vec<Evidence>,
}

/// The result of one query.
pub struct Evidence {
    /// The query before it was narrowed.
    pub query: NamedQuery,
    /// Whether it has a table for each source.
    pub is_split: bool,
    /// For each table, the narrowed SQL that gives it, if it is drawn.
    pub sql: Vec<Option<String>>,
    /// One for each of the study's sources, or one for the whole. None if it was not worth asking.
    pub tables: Vec<Table>,
}

/// Some work for one connection.
enum Task {
    /// Queries, of each source or not.
    Ask(Vec<&'static str>, bool),
    Firsts(Box<Subset>),
    Columns,
}

enum Found {
    Answers(Vec<Evidence>, Vec<Vec<Users>>),
    Firsts(Option<i64>, Firsts),
    Columns(Vec<Column>),
}

impl Facts {
    /// The results of the queries of these names.
    pub fn for_chart(
        workbench: &Workbench,
        study: Study,
        names: &[&'static str],
        context: &Context,
    ) -> Result<Self> {
        Self::gather(workbench, &asking(&study, names), study, context)
    }

    /// The same, and all else that the page needs.
    pub fn for_page(
        workbench: &Workbench,
        study: Study,
        names: &[&'static str],
        context: &Context,
    ) -> Result<Self> {
        // The charts' own come first, so that `of` finds them.
        let mut tasks = asking(&study, names);
        if !study.is_split && !study.each.is_empty() {
            tasks.extend(WITHIN_SOURCES.map(|name| Task::Ask(vec![name], true)));
        }
        let drawn = study
            .each
            .iter()
            .filter(|each| each.source.as_ref().is_some_and(|own| own.rank.is_some()));
        tasks.extend(
            drawn
                .chain((!study.is_split).then_some(&study.whole))
                .cloned()
                .map(Box::new)
                .map(Task::Firsts),
        );
        tasks.push(Task::Columns);
        Self::gather(workbench, &tasks, study, context)
    }

    /// Each thread has a connection of its own, so that tasks run at once.
    fn gather(
        workbench: &Workbench,
        tasks: &[Task],
        study: Study,
        context: &Context,
    ) -> Result<Self> {
        let stage = context.stage("querying", Some(tasks.len() as u64));
        let (opener, spares) = (workbench.store().opener()?, Spares::default());
        let found = context.map(tasks, |task| {
            let work = |workbench: &mut Workbench| match task {
                Task::Ask(names, is_split) => ask(workbench, &study, names, *is_split),
                Task::Firsts(subset) => {
                    let source = subset.source.as_ref().map(|source| source.id);
                    Ok(Found::Firsts(source, workbench.firsts(&subset.puzzles)?))
                }
                Task::Columns => fields::columns(workbench, &study).map(Found::Columns),
            };
            let found = spares.lend(|| Workbench::new(opener.open()?), work);
            stage.advance(1);
            found
        })?;
        let (users, firsts, columns, evidence) = Default::default();
        let mut facts = Self { study, users, firsts, columns, evidence };
        for found in found {
            match found? {
                Found::Answers(evidence, users) => {
                    if evidence[0].query.name == TOGETHER[0][0] {
                        facts.users = users;
                    }
                    facts.evidence.extend(evidence);
                }
                Found::Firsts(source, firsts) => facts.firsts.push((source, firsts)),
                Found::Columns(columns) => facts.columns = columns,
            }
        }
        Ok(facts)
    }

    /// The result of a query that was gathered, as its chart draws it.
    pub fn of(&self, name: &str) -> &Evidence {
        let found = self.evidence.iter().find(|evidence| evidence.query.name == name);
        found.expect("a section lists the queries that it reads")
    }

    /// Its result for each source or for the whole, if it was gathered so.
    pub fn split(&self, name: &str, is_split: bool) -> Option<&Evidence> {
        self.evidence.iter().find(|own| own.query.name == name && own.is_split == is_split)
    }

    /// The result of `run-summary` for the whole.
    pub fn totals(&self) -> &Evidence {
        self.split("run-summary", false).expect("it is always gathered")
    }

    /// The puzzles that each table of a result is about.
    pub fn subsets(&self, evidence: &Evidence) -> &[Subset] {
        subsets(&self.study, evidence.is_split)
    }

    /// A result as one table. If it is split, the column `source` comes first.
    pub fn joined(&self, evidence: &Evidence) -> Table {
        let mut joined = Table::default();
        for (table, part) in evidence.tables.iter().zip(self.subsets(evidence)) {
            let has_source = table.columns.iter().any(|column| column == "source");
            let source = part.source.as_ref().filter(|_| !has_source);
            joined.columns = source.map(|_| "source".into()).into_iter().collect();
            joined.columns.extend_from_slice(&table.columns);
            for row in table.iter() {
                joined.values.extend(source.map(|source| Value::Text(source.label.clone())));
                joined.values.extend_from_slice(row);
            }
        }
        joined
    }
}

/// One of the report's queries.
pub fn named(name: &str) -> NamedQuery {
    NamedQuery::find(name).expect("the report's queries are embedded")
}

/// A result with short names in the place of paths.
pub fn without_paths(mut table: Table, study: &Study) -> Table {
    let place = |name: &str| table.columns.iter().position(|column| column == name);
    let sources: Vec<_> =
        SOURCE_COLUMNS.iter().filter_map(|(path, id)| place(path).zip(place(id))).collect();
    let member = place("member");
    for row in table.values.chunks_mut(table.columns.len().max(1)) {
        for &(path, id) in &sources {
            let source =
                if let Value::Integer(id) = row[id] { study.source(id as u64) } else { None };
            row[path] = source.map_or(Value::Null, |source| source.label.as_str().into());
        }
        if let Some(Value::Text(path)) = member.map(|member| &mut row[member]) {
            *path = file_name(path).into();
        }
    }
    table
}

fn subsets(study: &Study, is_split: bool) -> &[Subset] {
    if is_split { &study.each } else { std::slice::from_ref(&study.whole) }
}

fn asking(study: &Study, names: &[&'static str]) -> Vec<Task> {
    let mut batches: Vec<Vec<&str>> = TOGETHER.iter().map(|_| Vec::new()).collect();
    // It gives every panel its n.
    for &name in names.iter().chain(&["run-summary"]) {
        match TOGETHER.iter().position(|batch| batch.contains(&name)) {
            _ if batches.concat().contains(&name) => {}
            Some(batch) => batches[batch].push(name),
            None => batches.push(vec![name]),
        }
    }
    let ask = |batch: Vec<&'static str>| {
        let is_split = !UNSPLIT.contains(batch.first()?) && study.is_split;
        Some(Task::Ask(batch, is_split))
    };
    let whole = ALSO_WHOLE.into_iter().filter(|_| study.is_split);
    let whole = whole.map(|name| Task::Ask(vec![name], false));
    batches.into_iter().filter_map(ask).chain(whole).collect()
}

/// Runs queries that see the same puzzles.
fn ask(workbench: &Workbench, study: &Study, names: &[&str], is_split: bool) -> Result<Found> {
    let queries: Vec<_> = names.iter().copied().map(named).collect();
    let empty = |&query| Evidence { query, is_split, sql: Vec::new(), tables: Vec::new() };
    let (mut evidence, mut users): (Vec<_>, _) = (queries.iter().map(empty).collect(), Vec::new());
    let is_vain = match names[0] {
        "scale-differences" => study.scales.len() < 2,
        "run-comparison" => study.runs.len() < 2,
        "source-comparison" | "leak-counts" => study.holders().count() < 2,
        _ => false,
    };
    for Subset { source, puzzles } in subsets(study, is_split).iter().filter(|_| !is_vain) {
        let mut puzzles = puzzles.clone();
        // Ratings belong to no run, so the timeouts of a scale count even if its run is not drawn.
        puzzles.runs = puzzles.runs.filter(|_| queries[0].narrows_by_run());
        let answers = workbench.answer(&queries, &puzzles)?;
        let is_drawn = source.as_ref().is_none_or(|source| source.rank.is_some());
        for (evidence, table) in evidence.iter_mut().zip(answers.tables) {
            evidence.tables.push(without_paths(table, study));
            evidence
                .sql
                .push(is_drawn.then(|| workbench.narrowed(evidence.query, &puzzles)).transpose()?);
        }
        users.push(answers.users);
    }
    Ok(Found::Answers(evidence, users))
}
