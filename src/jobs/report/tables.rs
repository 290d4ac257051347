//! Results and their SQL, as the page shows them.

use super::facts::{Evidence, Facts};
use super::lists::Lists;
use crate::adapters::page::{Block, Holds, Listing, Text};
use crate::engine::prose::{counted, grouped};
use crate::table::{Table, Value};

/// A longer table is cut short on the page. Its CSV file is whole.
const MOST_ROWS: usize = 1000;

/// A result and its SQL, both folded away. Its counts link to their puzzles.
pub fn folded(facts: &Facts, evidence: &Evidence, lists: &Lists) -> Vec<Block> {
    let (rows, name) = (facts.joined(evidence), evidence.query.name);
    if rows.values.is_empty() {
        return Vec::new();
    }
    let links = if lists.leads_from(name) { ", with links to their puzzles" } else { "" };
    let line = format!("Table: {name}, {}{links}", counted(rows.iter().len() as u64, "row"));
    let mut blocks = vec![Block::Note(vec![evidence.query.purpose().into()])];
    blocks.extend(linked(&rows, |row, column| lists.link(name, row, column)));
    [Block::Folded(line, blocks)].into_iter().chain(sql(facts, evidence)).collect()
}

/// The SQL of a result, folded away. If it is split, each source that is drawn has its own.
pub fn sql(facts: &Facts, evidence: &Evidence) -> Option<Block> {
    let mut blocks = Vec::new();
    for (sql, subset) in evidence.sql.iter().zip(facts.subsets(evidence)) {
        let Some(sql) = sql else { continue };
        blocks.extend(
            subset
                .source
                .as_ref()
                .map(|source| Block::Note(vec![format!("For {}:", source.name).into()])),
        );
        blocks.push(Block::Code(sql.clone()));
    }
    if evidence.sql.contains(&None) {
        blocks.push(Block::Note(vec![
            "For any other source, put its id in the place of one of these.".into(),
        ]));
    }
    (!blocks.is_empty()).then(|| Block::Folded(format!("SQL: {}", evidence.query.name), blocks))
}

/// A result.
pub fn table(table: &Table) -> Vec<Block> {
    linked(table, |_, _| None)
}

fn linked(table: &Table, link: impl Fn(usize, &str) -> Option<String>) -> Vec<Block> {
    let column = |(index, name): (usize, &String)| {
        let has_words = table.iter().any(|row| matches!(row[index], Value::Text(_)));
        (name.replace('_', " "), if has_words { Holds::Words } else { Holds::Numbers })
    };
    let row = |(index, row): (usize, &[Value])| {
        let cell = |(value, name): (&Value, &String)| match link(index, name) {
            Some(target) => Text::default().link(written(name, value), target),
            None => written(name, value).into(),
        };
        row.iter().zip(&table.columns).map(cell).collect()
    };
    let listing = Listing {
        columns: table.columns.iter().enumerate().map(column).collect(),
        rows: table.iter().take(MOST_ROWS).enumerate().map(row).collect(),
        stacks: false,
    };
    let rows = table.iter().len();
    let cut = format!("The first {} of {} rows.", grouped(MOST_ROWS as u64), grouped(rows as u64));
    [Block::Table(listing)]
        .into_iter()
        .chain((rows > MOST_ROWS).then(|| Block::Note(vec![cut.into()])))
        .collect()
}

fn written(column: &str, value: &Value) -> String {
    match value {
        Value::Integer(count @ 0..) if !column.ends_with("_id") => grouped(count.unsigned_abs()),
        other => other.to_string(),
    }
}
