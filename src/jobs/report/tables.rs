//! Results and their SQL, as the page shows them.

use maud::{Markup, html};

use super::facts::{Evidence, Facts, is_split};
use crate::engine::prose::{counted, grouped, printable};
use crate::table::{Table, Value};

/// A longer table is cut short on the page. Its CSV file is whole.
const MOST_ROWS: usize = 1000;
/// Longer text may be broken anywhere, so that no table grows too wide and no path is cut.
const LONGEST_UNBROKEN: usize = 24;

/// A result and its SQL, both folded away.
pub fn folded(facts: &Facts, evidence: &Evidence) -> Markup {
    let rows = facts.joined(evidence);
    let first = facts.study.parts[0].source.as_ref().filter(|_| is_split(evidence.query));
    html! {
        details {
            summary { "Table: " (evidence.query.name) ", " (counted(rows.iter().len() as u64, "row")) }
            p.note { (evidence.query.purpose()) }
            (table(&rows))
        }
        (sql(evidence, first.map(|source| source.name.as_str())))
    }
}

/// The SQL of a result, folded away. If it is split, the SQL is that of one `source`.
pub fn sql(evidence: &Evidence, source: Option<&str>) -> Markup {
    html! {
        details {
            summary { "SQL: " (evidence.query.name) @if let Some(name) = source { ", for " (name) } }
            pre { code { (evidence.sql) } }
        }
    }
}

/// A result.
pub fn table(table: &Table) -> Markup {
    let length =
        |value: &Value| if let Value::Text(text) = value { Some(text.len()) } else { None };
    let class = |column: usize| {
        let longest = table.iter().filter_map(|row| length(&row[column])).max()?;
        Some(if longest > LONGEST_UNBROKEN { "text long" } else { "text" })
    };
    let classes: Vec<_> = (0..table.columns.len()).map(class).collect();
    let rows = table.iter().len();
    html! {
        div.scroll tabindex="0" {
            table {
                thead { tr { @for (name, class) in table.columns.iter().zip(&classes) {
                    th class=[class] { (name.replace('_', " ")) }
                } } }
                tbody { @for row in table.iter().take(MOST_ROWS) { tr {
                    @for ((value, class), name) in row.iter().zip(&classes).zip(&table.columns) {
                        td class=[class] { (cell(name, value)) }
                    }
                } } }
            }
        }
        @if rows > MOST_ROWS {
            p.note { (format!("The first {} of {} rows.", grouped(MOST_ROWS as u64), grouped(rows as u64))) }
        }
    }
}

fn cell(column: &str, value: &Value) -> String {
    match value {
        Value::Integer(count @ 0..) if !column.ends_with("_id") => grouped(count.unsigned_abs()),
        other => printable(&other.to_string()).into_owned(),
    }
}
