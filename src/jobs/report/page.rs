//! The report as one page, which needs no other file to be read.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::facts::{Evidence, Facts};
use super::sections::Topic;
use super::solves::{Card, Solves, difficulty};
use super::words::{database_flag, flag, quoted};
use super::{opening, tables};
use crate::adapters::chart::{Chart, Room, palette};
use crate::engine::prose::printable;
use crate::error::Result;

/// The sections whose findings also open the page.
const HEADLINES: [&str; 2] = ["rating-distribution", "timing"];
/// The page loads nothing and runs nothing, whatever the names in it hold.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// The pixels of a wide chart that a sheet of paper holds.
const SHEET_HEIGHT: i32 = 1300;

/// A section, drawn.
pub struct Part {
    /// What it is about.
    pub topic: &'static Topic,
    /// What its chart shows or, if it has none, how to get one.
    pub findings: Vec<String>,
    /// Its chart.
    pub drawing: Option<Drawing>,
}

/// A chart as SVG, for each medium.
pub struct Drawing {
    title: String,
    /// For a wide window.
    pub wide: String,
    narrow: String,
    /// How many times the width of a phone that is.
    screens: f32,
    /// For print, if it takes several sheets.
    sheets: Vec<String>,
}

impl Drawing {
    pub fn of(chart: &Chart) -> Result<Self> {
        let (wide, (narrow, screens)) = (chart.svg(Room::Wide)?, chart.svg_for_phone()?);
        Ok(Self {
            title: chart.title.clone(),
            wide,
            narrow,
            screens,
            sheets: chart.svg_sheets(SHEET_HEIGHT)?,
        })
    }
}

/// The page. `scope` says what was left out on request, and `totals` is `run-summary`.
pub fn render(
    database: &Path,
    scope: &[String],
    facts: &Facts,
    totals: &Evidence,
    parts: &[Part],
    solves: &Solves,
) -> String {
    let name = database.file_name().unwrap_or_default().to_string_lossy();
    let title = format!("Sudoku report: {}", printable(&name));
    let style = format!(
        "{}@media screen and (prefers-color-scheme: dark) {{ {} }}",
        include_str!("page.css"),
        palette::dark_theme("figure")
    );
    let headlines =
        HEADLINES.iter().filter_map(|&name| parts.iter().find(|part| part.topic.name() == name));
    let headlines = headlines
        .filter(|_| facts.study.split.is_none())
        .flat_map(|part| part.findings.iter().take(2));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="generator" content={ "ninefold " (env!("CARGO_PKG_VERSION")) };
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body {
                header {
                    h1 { (title) }
                    @for line in scope { p.scope { (printable(line)) } }
                    @if facts.study.sources.len() > 1 { div #sources { (opening::comparison(facts)) } }
                    div.findings {
                        (sentences(&opening::findings(facts, &totals.tables[0])))
                        (sentences(headlines))
                    }
                    div.note { (sentences(&opening::glossary(&facts.study))) }
                    (contents(parts))
                }
                main {
                    @for (index, part) in parts.iter().enumerate() { (section(index + 1, part, facts)) }
                    (hardest(database, facts, solves))
                    (examples(solves))
                    section #data {
                        h2 { "Runs and sources" }
                        @for evidence in [totals, &facts.sources] {
                            (tables::table(&evidence.tables[0]))
                            (tables::sql(evidence, None))
                        }
                        @if facts.study.sources.len() > 1 { (tables::sql(facts.of("source-comparison"), None)) }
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

/// A sentence, with what stands between backticks as code.
fn prose(sentence: &str) -> Markup {
    let sentence = printable(sentence);
    // Sentences with a name in them have no command, and a backtick there is part of the name.
    let has_command = sentence.contains(" `ninefold ") || sentence.contains(" `--");
    html! {
        @if has_command {
            @for (index, part) in sentence.splitn(5, '`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else { (sentence) }
    }
}

fn sentences<'a>(sentences: impl IntoIterator<Item = &'a String>) -> Markup {
    let sentences: Vec<_> = sentences.into_iter().collect();
    html! { @if let [first, rest @ ..] = &sentences[..] {
        p { (prose(first)) @for sentence in rest { " " (prose(sentence)) } }
    } }
}

fn contents(parts: &[Part]) -> Markup {
    html! {
        nav aria-label="Contents" {
            @for (index, part) in parts.iter().enumerate() {
                a href={ "#" (part.topic.name()) } { (index + 1) ". " (part.topic.heading) }
            }
            a href="#hardest" { "The hardest puzzles" }
            a href="#examples" { "An example of each rule" }
            a href="#data" { "Runs and sources" }
        }
    }
}

fn section(number: usize, Part { topic, findings, drawing }: &Part, facts: &Facts) -> Markup {
    html! {
        section id=(topic.name()) {
            h2 { (number) ". " (topic.heading) }
            @if findings.len() > 2 {
                ul { @for finding in findings { li { (prose(finding)) } } }
            } @else { (sentences(findings)) }
            @if let Some(Drawing { title, wide, narrow, screens, sheets }) = drawing {
                figure {
                    // The canvas has escaped the text in these.
                    div.wide.tall[!sheets.is_empty()] role="img" aria-label=(title) { (PreEscaped(wide)) }
                    @if *screens > 1.0 { p.note.swipe { "This chart is wider than the screen: move it sideways." } }
                    div.narrow role="img" aria-label=(title) style={ "--screens:" (screens) } { (PreEscaped(narrow)) }
                    @for sheet in sheets { div.sheet { (PreEscaped(sheet)) } }
                    figcaption {
                        "Beside this page: "
                        a href={ (topic.name()) ".svg" } { "SVG" } ", " a href={ (topic.name()) ".png" } { "PNG" }
                        @for query in topic.queries { ", " a href={ (query) ".csv" } { (query) ".csv" } }
                    }
                }
                @for query in topic.queries { (tables::folded(facts, facts.of(query))) }
            }
        }
    }
}

fn hardest(database: &Path, facts: &Facts, solves: &Solves) -> Markup {
    let (study, runs) = (&facts.study, facts.by_run("hardest"));
    let timeouts =
        runs.iter().flat_map(|run| &run.rows).any(|row| row.text("outcome") == "timeout");
    html! {
        section #hardest {
            h2 { "The hardest puzzles" }
            p {
                @if study.rated > 0 { "Ranked by rating, and then by effort." }
                @else if let Some(run) = runs.first() { "No puzzle is rated, so they are ranked as " (run.quoted()) " found them." }
                @else { "No puzzle is solved yet." }
                @if timeouts { " Puzzles that timed out may be harder still: the lists below have some." }
            }
            @for (source, cards) in &solves.hardest {
                @if let Some(source) = source { h3 { (source.name) } }
                ol.cards { @for hard in cards { (card(hard)) } }
            }
            @for run in &runs {
                details {
                    summary { "The hardest for " (run.quoted()) ", by rating, backtracks, hardest rule and steps" }
                    ol.puzzles { @for &row in &run.rows {
                        @let (id, name) = (row.count("puzzle_id"), flag("run", run.run.unwrap_or_default()));
                        li {
                            b { "Puzzle " (id) } ": " (difficulty(row))
                            code.command { (printable(&format!("ninefold explain --id {id}{name}{}", database_flag(database)))) }
                            code.grid { (row.text("grid")) }
                        }
                    } }
                }
            }
            @if study.rated > 0 { (tables::folded(facts, facts.of("hardest-puzzles"))) }
            (tables::sql(facts.of("hardest"), None))
        }
    }
}

fn card(Card { difficulty, origin, grid, picture, link }: &Card) -> Markup {
    html! {
        li {
            div.picture role="img" aria-label=(grid) { (PreEscaped(picture)) }
            b { (difficulty) }
            span { "Puzzle " (link.puzzle) }
            span { (printable(origin)) }
            @if let Some((page, step)) = &link.page {
                span.links { a href=(page) { "Walkthrough" } ", " a href={ (page) "#" (step) } { "hardest step" } }
            } @else {
                code { (printable(&link.command)) }
            }
        }
    }
}

fn examples(solves: &Solves) -> Markup {
    html! {
        section #examples {
            h2 { "An example of each rule" }
            p { "Each link opens a walkthrough at the rule's step, in a puzzle that takes few other rules." }
            ul.examples { @for (rule, link) in &solves.examples { li {
                @if let Some((page, step)) = &link.page {
                    a href={ (page) "#" (step) } { (rule.key()) } " "
                    span.note { "puzzle " (link.puzzle) ", step " (step) " of " (quoted(&link.run)) }
                } @else {
                    (rule.key()) " " code { (printable(&link.command)) }
                }
            } } }
        }
    }
}
