//! The way from a count to its puzzles: the first few, and the command that exports them all.

use std::collections::HashMap;

use super::facts::Facts;
use super::folder::{LISTS, PAGE};
use super::study::{Source, Study};
use super::words::quoted;
use crate::adapters::page::{Block, Page, Section, Text};
use crate::adapters::store::workbench::{LISTED, Trait, Workbench};
use crate::engine::prose::counted;
use crate::engine::rating::Tier;
use crate::engine::rules::Rule;
use crate::error::Result;
use crate::selection::Selection;
use crate::spelling::{Command, command};
use crate::table::Row;

/// The queries whose rows count puzzles, each with the column that links to them.
const COUNTS: [(&str, &str); 7] = [
    ("rule-frequency", "puzzles"),
    ("coverage", "added"),
    ("guess-depth", "puzzles"),
    ("slowest", "puzzle_id"),
    ("rating-distribution", "puzzles"),
    ("tiers", "puzzles"),
    ("rule-needs", "needed"),
];

/// A list for each row that counts puzzles of a source that is drawn.
#[derive(Default)]
pub struct Lists {
    sections: Vec<Section>,
    /// By a query and the index of a row in its joined result.
    anchors: HashMap<(&'static str, usize), String>,
}

impl Lists {
    /// Finds the lists.
    pub fn new(facts: &Facts, workbench: &Workbench) -> Result<Self> {
        let (study, mut lists) = (&facts.study, Self::default());
        for (query, column) in COUNTS {
            let evidence = facts.of(query);
            let parts = evidence.tables.iter().zip(facts.subsets(evidence)).enumerate();
            let rows = parts.flat_map(|(part, (table, subset))| {
                table.rows().map(move |row| (part, table, subset, row))
            });
            let mut last = String::new();
            for (index, (part, table, subset, row)) in rows.enumerate() {
                let source = match query {
                    "coverage" if !study.each.is_empty() => study.source(row.count("source_id")),
                    _ => subset.source.as_ref(),
                };
                let firsts =
                    facts.firsts.iter().find(|(id, _)| *id == source.map(|source| source.id));
                let Some((_, firsts)) = firsts.filter(|_| row.count(column) > 0) else { continue };
                let (own, what) = describe(query, row, table.rows());
                let heading = format!(
                    "{}{what}",
                    source.map(|own| format!("{}: ", own.name)).unwrap_or_default()
                );
                // The slowest puzzles of a run are one list.
                if query != "slowest" || heading != last {
                    let (ids, count) = match &own {
                        Trait::Uses(run, rule) => {
                            let mut users = facts.users[part].iter();
                            let users = users.find(|own| own.run == *run && own.rule.key() == rule);
                            (users.map_or(&[][..], |users| &users.first), row.count(column))
                        }
                        Trait::Among(ids) => (&ids[..], ids.len() as u64),
                        _ => (firsts.with(&own), row.count(column)),
                    };
                    let blocks = vec![
                        puzzles(workbench, ids)?,
                        Block::Code(study.spell(export(study, source, &own))),
                    ];
                    let shown = if count > LISTED as u64 {
                        format!("The first {LISTED} of ")
                    } else {
                        String::new()
                    };
                    let findings = vec![
                        format!(
                            "{shown}{}, and the command that exports all:",
                            counted(count, "puzzle")
                        )
                        .into(),
                    ];
                    let id = format!("{query}-{}", index + 1);
                    lists.sections.push(Section {
                        id,
                        heading: heading.clone(),
                        findings,
                        figure: None,
                        blocks,
                    });
                }
                lists
                    .anchors
                    .extend(lists.sections.last().map(|list| ((query, index), list.id.clone())));
                last = heading;
            }
        }
        Ok(lists)
    }

    /// Whether any row of a query's result links to a list.
    pub fn leads_from(&self, query: &str) -> bool {
        self.anchors.keys().any(|&(own, _)| own == query)
    }

    /// Where a cell of a query's joined result links to.
    pub fn link(&self, query: &str, row: usize, column: &str) -> Option<String> {
        let (query, _) = COUNTS.into_iter().find(|&count| count == (query, column))?;
        self.anchors.get(&(query, row)).map(|anchor| format!("{LISTS}#{anchor}"))
    }

    /// The page that has them all.
    pub fn page(self, study: &Study) -> Page {
        let explain = study.spell(command("explain").with("id", "ID"));
        let opening = Text::from("The puzzles behind each count of ")
            .link("the report", PAGE)
            .then(". ")
            .code(explain)
            .then(" walks through any of them.");
        let opening = vec![Block::Paragraph(vec![opening])];
        Page {
            title: "Lists of puzzles".into(),
            opening,
            sections: self.sections,
            ..Page::default()
        }
    }
}

/// What the puzzles of a row have in common, and the same in words.
fn describe<'a>(query: &str, row: Row<'a>, rows: impl Iterator<Item = Row<'a>>) -> (Trait, String) {
    let text = |column| row.text(column).into_owned();
    let run = || quoted(&row.text("run"));
    match query {
        "rule-frequency" => (
            Trait::Uses(text("run"), text("rule")),
            format!("{} uses {} on its way", run(), text("rule")),
        ),
        "coverage" => (
            Trait::Hardest(text("run"), text("rule")),
            format!("The hardest rule of {} is {}", run(), text("rule")),
        ),
        "rule-needs" => {
            (Trait::Needs(text("run"), text("rule")), format!("{} needs {}", run(), text("rule")))
        }
        "guess-depth" => {
            let depth = row.count("guess_depth");
            (
                Trait::Depth(text("run"), depth),
                format!("The guesses of {} reach depth {depth}", run()),
            )
        }
        "rating-distribution" => (Trait::Rating(row.number("er")), format!("ER {}", text("er"))),
        "tiers" => (Trait::Tier(text("tier")), format!("Tier {}", text("tier"))),
        _ => {
            let own = rows.filter(|other| other.value("run") == row.value("run"));
            (
                Trait::Among(own.map(|row| row.count("puzzle_id") as i64).collect()),
                format!("The slowest for {}", run()),
            )
        }
    }
}

fn puzzles(workbench: &Workbench, ids: &[i64]) -> Result<Block> {
    let line = |&id: &i64| {
        let grid = workbench.store().puzzle_grid(id)?.map(|grid| grid.to_string());
        Ok((format!("Puzzle {id}").into(), grid.unwrap_or_default()))
    };
    ids.iter().map(line).collect::<Result<_>>().map(Block::Puzzles)
}

/// The report's selection, narrowed to a source and a trait. Where no option says that, SQL does.
fn export(study: &Study, source: Option<&Source>, own: &Trait) -> Command {
    let mut selection = study.selection.clone();
    selection.sources = source.map_or(selection.sources, |source| vec![source.handle.clone()]);
    if narrow(&mut selection, own).is_none() {
        selection.condition = Some(match selection.condition {
            // The line break ends a comment.
            Some(given) if given.contains("--") => format!("{} AND ({given}\n)", own.condition()),
            Some(given) => format!("{} AND ({given})", own.condition()),
            None => own.condition(),
        });
    }
    with_selection(command("export"), &selection)
}

fn narrow(selection: &mut Selection, own: &Trait) -> Option<()> {
    match own {
        Trait::Tier(name) => {
            selection.tiers = vec![Tier::ALL.into_iter().find(|tier| tier.name() == name)?]
        }
        Trait::Rating(er) => selection.rating = Some(*er..=*er),
        Trait::Uses(run, rule) | Trait::Hardest(run, rule) | Trait::Needs(run, rule) => {
            // A selection looks in one run, and `uses` takes wrong guesses too.
            let is_free = selection.run.as_ref().is_none_or(|chosen| chosen == run);
            let rules = vec![Rule::from_key(rule).filter(|&rule| is_free && rule != Rule::GUESS)?];
            selection.run = Some(run.clone());
            match own {
                Trait::Uses(..) => selection.uses.push(rules),
                Trait::Needs(..) => selection.needs.push(rules),
                _ => selection.hardest = Some(rules),
            }
        }
        Trait::Depth(..) | Trait::Among(_) => return None,
    }
    Some(())
}

/// A command with the options of a selection.
pub fn with_selection(command: Command, selection: &Selection) -> Command {
    selection
        .options()
        .into_iter()
        .fold(command, |command, (name, value)| command.with(&name, value))
}
