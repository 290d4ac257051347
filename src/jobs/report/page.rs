//! The report as one page that needs no other file.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::overview::Overview;
use super::sections::Evidence;
use crate::adapters::store::workbench::{Row, Scope, Table, Value, as_text};
use crate::engine::prose::{counted, grouped, printable};

/// A longer table is cut short on the page. Its CSV file is whole.
const MOST_ROWS: usize = 1000;

/// The sections whose findings also open the page.
const HEADLINES: [&str; 2] = ["rating-distribution", "timing"];

/// The page loads nothing and runs nothing, whatever the names in it hold.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A section, drawn.
pub struct Part {
    /// The name of its files, and its anchor.
    pub name: &'static str,
    /// Its heading.
    pub heading: &'static str,
    /// What its chart shows, in sentences.
    pub findings: Vec<String>,
    /// The title of its chart.
    pub title: String,
    /// The chart as SVG for a wide window.
    pub wide: String,
    /// The chart as SVG for a phone.
    pub narrow: String,
    /// Its numbers.
    pub evidence: Vec<Evidence>,
}

/// The page.
pub fn render(database: &Path, scope: &Scope, overview: &Overview, parts: &[Part]) -> String {
    let name = database.file_name().unwrap_or_default().to_string_lossy();
    let title = format!("Sudoku report: {}", printable(&name));
    let headlines =
        HEADLINES.iter().filter_map(|&name| parts.iter().find(|part| part.name == name));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="generator" content={ "ninefold " (env!("CARGO_PKG_VERSION")) };
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    (narrowed("Only the runs", &scope.runs))
                    (narrowed("Only the sources", &scope.sources))
                    div.findings {
                        (sentences(&overview.findings))
                        (sentences(headlines.flat_map(|part| part.findings.iter().take(2))))
                    }
                    (contents(parts))
                }
                main {
                    @for (index, part) in parts.iter().enumerate() { (section(index + 1, part)) }
                    (hardest(overview))
                    section #data {
                        h2 { "Runs and sources" }
                        @for evidence in [&overview.runs, &overview.sources] {
                            (table(&evidence.table))
                            (sql(evidence))
                        }
                    }
                }
                footer {
                    "Made by ninefold " (env!("CARGO_PKG_VERSION")) ". Each query runs as it stands in "
                    code { "ninefold query" } " and in " code { "sqlite3" } "."
                }
            }
        }
    };
    page.into_string()
}

fn narrowed(what: &str, names: &[String]) -> Markup {
    html! { @if !names.is_empty() { p.scope { (what) ": " (printable(&names.join(", "))) } } }
}

fn sentences<'a>(sentences: impl IntoIterator<Item = &'a String>) -> Markup {
    let text =
        sentences.into_iter().map(|sentence| printable(sentence)).collect::<Vec<_>>().join(" ");
    html! { @if !text.is_empty() { p { (text) } } }
}

fn contents(parts: &[Part]) -> Markup {
    html! {
        nav aria-label="Contents" {
            @for (index, part) in parts.iter().enumerate() {
                a href={ "#" (part.name) } { (index + 1) ". " (part.heading) }
            }
            a href="#hardest" { "The hardest puzzles" }
            a href="#data" { "Runs and sources" }
        }
    }
}

fn section(number: usize, part: &Part) -> Markup {
    html! {
        section id=(part.name) {
            h2 { (number) ". " (part.heading) }
            (sentences(&part.findings))
            figure {
                // plotters has escaped the text in these.
                div.wide role="img" aria-label=(part.title) { (PreEscaped(&part.wide)) }
                div.narrow role="img" aria-label=(part.title) { (PreEscaped(&part.narrow)) }
                figcaption {
                    "Beside this page: "
                    a href={ (part.name) ".svg" } { "SVG" } ", " a href={ (part.name) ".png" } { "PNG" }
                    @for Evidence { query, .. } in &part.evidence {
                        ", " a href={ (query.name) ".csv" } { (query.name) ".csv" }
                    }
                }
            }
            @for evidence in &part.evidence {
                details {
                    summary {
                        "Table: " (evidence.query.name) ", " (counted(evidence.table.rows().len() as u64, "row"))
                    }
                    p.note { (evidence.query.purpose()) }
                    (table(&evidence.table))
                }
                (sql(evidence))
            }
        }
    }
}

fn hardest(overview: &Overview) -> Markup {
    let mut commands = overview.commands.iter();
    html! {
        section #hardest {
            h2 { "The hardest puzzles" }
            p { "Up to ten for each run, ranked by rating, backtracks, hardest rule and steps." }
            @for run in overview.hardest.runs() {
                h3 { (printable(&run.name)) }
                ol.puzzles {
                    @for (&row, command) in run.rows.iter().zip(commands.by_ref()) {
                        li {
                            b { "Puzzle " (row.count("puzzle_id")) } ": " (difficulty(row))
                            code.command { (printable(command)) }
                            code.grid { (row.text("grid")) }
                        }
                    }
                }
            }
            (sql(&overview.hardest))
        }
    }
}

fn difficulty(row: Row<'_>) -> String {
    let (rating, steps) = (row.text("rating"), counted(row.count("steps"), "step"));
    match (&*row.text("outcome"), rating.is_empty()) {
        ("timeout", true) => "timed out".into(),
        ("timeout", false) => format!("timed out, with ER at least {rating}"),
        ("guessed", _) => format!("{}, {steps}", counted(row.count("backtracks"), "backtrack")),
        (_, true) => format!("needs {}, {steps}", row.text("hardest_rule")),
        (_, false) => format!("ER {rating} by {}, {steps}", row.text("hardest_rule")),
    }
}

fn sql(evidence: &Evidence) -> Markup {
    html! { details { summary { "SQL: " (evidence.query.name) } pre { code { (evidence.sql) } } } }
}

fn table(table: &Table) -> Markup {
    let has_text =
        |column: usize| table.rows().any(|row| matches!(row.values[column], Value::Text(_)));
    let classes: Vec<_> =
        (0..table.columns.len()).map(|column| has_text(column).then_some("text")).collect();
    let rows = table.rows().len();
    html! {
        div.scroll tabindex="0" {
            table {
                thead { tr { @for (name, class) in table.columns.iter().zip(&classes) {
                    th class=[class] { (name.replace('_', " ")) }
                } } }
                tbody { @for row in table.rows().take(MOST_ROWS) { tr {
                    @for ((value, class), name) in row.values.iter().zip(&classes).zip(&table.columns) {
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
        other => printable(&as_text(other.into())).into_owned(),
    }
}
