//! Putting the page together, and the files beside it.

use std::path::Path;

use super::facts::Facts;
use super::folder::{Content, LISTS, PAGE};
use super::lists::Lists;
use super::sections::{self, TOPICS, Topic, Worked};
use super::solves::{self, Solves, difficulty};
use super::words::quoted;
use super::{ReportRequest, comparison, names, opening, provenance, tables};
use crate::Context;
use crate::adapters::chart::{Chart, Room, palette};
use crate::adapters::drawing::canvas::Paper;
use crate::adapters::output::listing;
use crate::adapters::page::{Block, Card, Figure, Page, Section, Text};
use crate::adapters::spares::Spares;
use crate::adapters::store::workbench::Workbench;
use crate::error::Result;
use crate::spelling::command;
use crate::table::{Row, Table};

/// The sections whose findings also open the page.
const HEADLINES: [&str; 3] = ["accuracy-by-rating", "rating-distribution", "timing"];
/// The pixels of a wide chart that a sheet of paper holds.
const SHEET_HEIGHT: i32 = 1100;

/// Every file of a report.
pub fn files(
    database: &Path,
    request: &ReportRequest,
    facts: &Facts,
    workbench: &Workbench,
    context: &Context,
) -> Result<Vec<Content>> {
    let study = &facts.study;
    let (solves, mut files) = Solves::write(workbench, facts, context)?;
    let lists = Lists::new(facts, workbench)?;
    let stage = context.stage("drawing", Some(TOPICS.len() as u64));
    let papers = Spares::default();
    let drawn = context.map(TOPICS, |topic| {
        let drawn = papers.lend(|| Ok(Paper::default()), |paper| draw(topic, facts, &lists, paper));
        stage.advance(1);
        drawn
    })?;
    let mut sections = Vec::new();
    for (mut section, own) in drawn.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        section.heading = format!("{}. {}", sections.len() + 1, section.heading);
        sections.push(section);
        files.extend(own);
    }

    let runs =
        (!request.runs.is_empty()).then(|| format!("Only the runs: {}", request.runs.join(", ")));
    let puzzles = (!request.selection.is_everything())
        .then(|| format!("Only the puzzles: {}", study.selection));
    let mut opening: Vec<_> =
        runs.into_iter().chain(puzzles).map(|line| Block::Note(vec![line.into()])).collect();
    if let Some(comparison) = comparison::blocks(facts, workbench)? {
        opening.push(comparison);
        files.push(csv("source-comparison", &facts.joined(facts.of("source-comparison")))?);
    }
    let totals = &facts.totals().tables[0];
    let headlines = HEADLINES.iter().filter_map(|&name| sections.iter().find(|own| own.id == name));
    let headlines =
        headlines.filter(|_| !study.is_split).flat_map(|own| own.findings.iter().take(3));
    opening.push(Block::Findings(vec![
        opening::findings(study, totals),
        headlines.cloned().collect(),
    ]));
    let is_elsewhere = names::database(database) != database;
    let folder =
        is_elsewhere.then(|| "Commands are for the folder that holds the database.".into());
    opening.push(Block::Note(opening::glossary(study).into_iter().chain(folder).collect()));

    sections.extend([
        hardest(facts, &solves, &lists),
        examples(&solves),
        provenance::section(facts, workbench, request)?,
    ]);
    let footer = Text::from(format!(
        "Made by ninefold {}. Each query runs as it stands in ",
        env!("CARGO_PKG_VERSION")
    ));
    let page = Page {
        title: format!("Sudoku report: {}", database.file_name().unwrap_or_default().display()),
        opening,
        has_contents: true,
        sections,
        footer: footer
            .code(study.spell(command("query")))
            .then(" and in ")
            .code("sqlite3")
            .then("."),
        dark_charts: palette::dark_theme("figure"),
    };
    files.push((LISTS.into(), lists.page(study).html().into()));
    files.push((PAGE.into(), page.html().into()));
    Ok(files)
}

/// What the page shows of a topic, if anything, and its files.
fn draw(
    topic: &Topic,
    facts: &Facts,
    lists: &Lists,
    paper: &mut Paper,
) -> Result<Option<(Section, Vec<Content>)>> {
    let (name, mut files) = (topic.name, Vec::new());
    let mut section = plain(name, topic.heading, Vec::new(), Vec::new());
    match (topic.make)(facts) {
        sections::Section::Omitted => return Ok(None),
        sections::Section::Absent(why, command) => {
            section
                .findings
                .push(Text::from(why + ": run ").code(facts.study.spell(command)).then("."));
        }
        sections::Section::Drawn(chart, findings, worked) => {
            for query in topic.queries {
                let rows = facts.joined(facts.of(query));
                // Only the first is there whatever it holds.
                files.extend(
                    (*query == name || !rows.values.is_empty())
                        .then(|| csv(query, &rows))
                        .transpose()?,
                );
                section.blocks.extend(tables::folded(facts, facts.of(query), lists));
            }
            for Worked { name, heading, is_folded, table } in worked {
                files.push(csv(name, &table)?);
                let (heading, blocks) = (heading.into(), tables::table(&table));
                if is_folded {
                    section.blocks.push(Block::Folded(heading, blocks));
                } else {
                    section.blocks.extend([Block::Heading(heading)].into_iter().chain(blocks));
                }
            }
            let [svg, png] = ["svg", "png"].map(|ending| format!("{name}.{ending}"));
            let caption =
                Text::from("Beside this page: ").link("SVG", &svg).then(", ").link("PNG", &png);
            let caption = files
                .iter()
                .fold(caption, |caption, (file, _)| caption.then(", ").link(file, file));
            let figure = figure(&chart, caption)?;
            files.extend([(svg, figure.wide.clone().into()), (png, chart.png(Room::Wide, paper)?)]);
            (section.findings, section.figure) = (findings, Some(figure));
        }
    }
    Ok(Some((section, files)))
}

fn figure(chart: &Chart, caption: Text) -> Result<Figure> {
    let (wide, (narrow, screens)) = (chart.svg(Room::Wide)?, chart.svg_for_phone()?);
    let sheets = chart.svg_sheets(SHEET_HEIGHT)?;
    Ok(Figure { title: chart.title.clone(), wide, narrow, screens, sheets, caption })
}

fn csv(name: &str, table: &Table) -> Result<Content> {
    Ok((format!("{name}.csv"), listing::csv(table)?))
}

fn plain(id: &str, heading: &str, findings: Vec<Text>, blocks: Vec<Block>) -> Section {
    Section { id: id.into(), heading: heading.into(), findings, figure: None, blocks }
}

fn hardest(facts: &Facts, solves: &Solves, lists: &Lists) -> Section {
    let (study, runs) = (&facts.study, facts.by_run("hardest"));
    let mut findings = vec![match runs.first() {
        _ if study.rated > 0 => "Ranked by rating, and then by effort.".into(),
        Some(run) => {
            format!("No puzzle is rated, so they are ranked as {} found them.", run.quoted()).into()
        }
        None => "No puzzle is solved yet.".into(),
    }];
    if runs.iter().flat_map(|run| &run.rows).any(|row| row.text("outcome") == "timeout") {
        findings
            .push("Puzzles that timed out may be harder still: the lists below have some.".into());
    }
    let mut blocks = Vec::new();
    for (source, cards) in &solves.hardest {
        blocks.extend(source.as_ref().map(|source| Block::Heading(source.name.clone())));
        blocks.push(Block::Cards(cards.iter().map(card).collect()));
    }
    for run in &runs {
        let line = |&row: &Row<'_>| {
            let id = row.count("puzzle_id");
            let explain =
                study.spell(command("explain").with("id", id).with("run", row.text("run")));
            (
                Text::from(format!("Puzzle {id}: {}", difficulty(row))).code(explain),
                row.text("grid").into(),
            )
        };
        let title = format!(
            "The hardest for {}, by rating, backtracks, hardest rule and steps",
            run.quoted()
        );
        blocks
            .push(Block::Folded(title, vec![Block::Puzzles(run.rows.iter().map(line).collect())]));
    }
    blocks.extend(tables::folded(facts, facts.of("hardest-puzzles"), lists));
    blocks.extend(tables::sql(facts, facts.of("hardest")));
    plain("hardest", "The hardest puzzles", findings, blocks)
}

fn card(solves::Card { difficulty, origin, grid, picture, link }: &solves::Card) -> Card {
    let way = match &link.page {
        Some((page, step)) => Text::default()
            .link("Walkthrough", page)
            .then(", ")
            .link("hardest step", format!("{page}#{step}")),
        None => Text::default().code(&link.command),
    };
    let lines =
        vec![difficulty.into(), format!("Puzzle {}", link.puzzle).into(), origin.into(), way];
    Card { grid: grid.clone(), picture: picture.clone(), lines }
}

fn examples(solves: &Solves) -> Section {
    let items = solves.examples.iter().map(|(rule, link)| match &link.page {
        Some((page, step)) => Text::default()
            .link(rule.key(), format!("{page}#{step}"))
            .aside(format!("puzzle {}, step {step} of {}", link.puzzle, quoted(&link.run))),
        None => Text::from(format!("{rule} ")).code(&link.command),
    });
    let line = "Each link opens a walkthrough at the rule's step.";
    plain(
        "examples",
        "An example of each rule",
        vec![line.into()],
        vec![Block::Examples(items.collect())],
    )
}
