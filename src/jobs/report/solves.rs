//! The solves that the page leads to: the hardest puzzles, and an example of each rule.

use std::collections::BTreeMap;
use std::time::Duration;

use super::facts::Facts;
use super::folder::{Content, WALKTHROUGHS};
use super::names::file_name;
use super::study::Source;
use crate::Context;
use crate::adapters::drawing::picture::{Showing, picture};
use crate::adapters::drawing::walkthrough;
use crate::adapters::store::workbench::Workbench;
use crate::engine::board::{Board, Puzzle};
use crate::engine::explain::{Symbols, Walk};
use crate::engine::prose::{counted, grouped};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;
use crate::error::Result;
use crate::spelling::command;
use crate::table::Row;

/// A walkthrough solves its puzzle again. One whose stored solve took longer gets only its command.
const LONGEST_MICROS: i64 = 20_000_000;
/// For a solve that is not stored, or is much slower on this machine.
const TIMEOUT: Duration = Duration::from_secs(60);
/// How many of the hardest puzzles each source shows, if the charts are split.
const FOR_EACH_SOURCE: usize = 5;

/// What the page shows of solves.
pub struct Solves {
    /// The hardest puzzles, of each source if the charts are split.
    pub hardest: Vec<(Option<Source>, Vec<Card>)>,
    /// A solve for each rule that is used, in the order of the catalogue.
    pub examples: Vec<(Rule, Link)>,
}

/// One of the hardest puzzles.
pub struct Card {
    /// Its rating, or what else makes it hard.
    pub difficulty: String,
    /// Its source and line.
    pub origin: String,
    /// Its givens.
    pub grid: String,
    /// The same as SVG.
    pub picture: String,
    /// Its solve.
    pub link: Link,
}

/// The way to one solve.
pub struct Link {
    /// The id of the puzzle.
    pub puzzle: i64,
    /// The name of the run, or of the scale.
    pub run: String,
    /// The command that explains it.
    pub command: String,
    /// Its walkthrough and the step to open it at, unless that would take too long to make.
    pub page: Option<(String, usize)>,
}

/// A walkthrough that is wanted.
struct Wanted {
    puzzle: Puzzle,
    rules: RuleSet,
    title: String,
}

/// A walkthrough that is made.
struct Made {
    page: String,
    hardest: usize,
    /// The rule of each step, if it lies outside failed branches.
    path: Vec<Option<Rule>>,
}

/// Collects the walkthroughs that links lead to.
struct Planner<'a> {
    workbench: &'a Workbench,
    facts: &'a Facts,
    /// By the name of their file.
    wanted: BTreeMap<String, Wanted>,
}

impl Solves {
    /// Chooses the solves, and makes their walkthroughs.
    pub fn write(
        workbench: &Workbench,
        facts: &Facts,
        context: &Context,
    ) -> Result<(Self, Vec<Content>)> {
        let mut planner = Planner { workbench, facts, wanted: BTreeMap::new() };
        let mut solves = Self { hardest: planner.hardest()?, examples: planner.examples()? };
        let wanted = planner.wanted;
        let stage = context.stage("explaining", Some(wanted.len() as u64));
        let made = context.map(&Vec::from_iter(wanted.values()), |wanted| {
            let made = wanted.make(context);
            stage.advance(1);
            made
        })?;
        let made: BTreeMap<_, _> =
            wanted.into_keys().zip(made).filter_map(|(name, made)| Some((name, made?))).collect();
        let cards = solves
            .hardest
            .iter_mut()
            .flat_map(|(_, cards)| cards)
            .map(|card| (None, &mut card.link));
        for (rule, link) in
            cards.chain(solves.examples.iter_mut().map(|(rule, link)| (Some(*rule), link)))
        {
            link.page = link.page.take().and_then(|(name, _)| {
                let Made { hardest, path, .. } = made.get(&name)?;
                let step = if rule.is_some() {
                    path.iter().position(|&own| own == rule)? + 1
                } else {
                    *hardest
                };
                Some((name, step))
            });
        }
        Ok((solves, made.into_iter().map(|(name, made)| (name, made.page.into())).collect()))
    }
}

impl Wanted {
    fn make(&self, context: &Context) -> Option<Made> {
        let (board, limit) = (Board::new(&self.puzzle.grid), context.limit(Some(TIMEOUT)));
        let walk = Walk::new(board, Symbols::DIGITS, self.rules.clone(), limit).ok()?;
        let path = walk.solve.steps.iter().map(|step| step.on_path.then_some(step.inference.rule));
        let page = walkthrough::page(&walk, Some(&self.title), 1);
        Some(Made { page, hardest: walk.hardest().unwrap_or(1), path: path.collect() })
    }
}

impl Planner<'_> {
    /// By rating or, if nothing is rated, as the first run ranks them.
    fn hardest(&mut self) -> Result<Vec<(Option<Source>, Vec<Card>)>> {
        let (facts, study) = (self.facts, &self.facts.study);
        let mut lists = Vec::new();
        for group in facts.by_source("hardest-puzzles") {
            let run = study.runs.iter().find(|(run, _)| run.scale == Some(study.scale()));
            let rows = group.rows.iter().take(group.source.map_or(usize::MAX, |_| FOR_EACH_SOURCE));
            let cards = rows.map(|&row| {
                let difficulty = format!("ER {:.1}, {}", row.number("er"), row.text("tier"));
                self.card(
                    row,
                    run.map(|(run, _)| run.name.as_str()),
                    difficulty,
                    origin(facts, row),
                )
            });
            lists.push((group.source.cloned(), cards.collect::<Result<_>>()?));
        }
        if let (true, Some(group)) = (lists.is_empty(), facts.by_run("hardest").first()) {
            let mut cards = Vec::new();
            for &row in &group.rows {
                let place =
                    self.workbench.origin(&study.whole.puzzles, row.count("puzzle_id") as i64)?;
                let origin = place.rows().map(|place| origin(facts, place)).collect();
                cards.push(self.card(row, group.run, difficulty(row), origin)?);
            }
            lists.push((None, cards));
        }
        Ok(lists)
    }

    /// For each rule, a solve of the first run that uses it. Walkthroughs are large, so from the
    /// hardest rule down, each takes one that is chosen already, or else its plainest.
    fn examples(&mut self) -> Result<Vec<(Rule, Link)>> {
        let (facts, mut links) = (self.facts, Vec::new());
        let mut chosen: Vec<(&str, i64, Vec<Rule>)> = Vec::new();
        for rule in Vec::from_iter(Rule::all()).into_iter().rev() {
            let found = facts.users.iter().flatten().filter(|users| users.rule == rule);
            let Some(best) = found.min_by_key(|users| (&users.run, users.plainest)) else {
                continue;
            };
            let shared =
                chosen.iter().filter(|(run, _, rules)| *run == best.run && rules.contains(&rule));
            let puzzle = match shared.min_by_key(|(.., rules)| rules.len()) {
                Some(&(_, puzzle, _)) => puzzle,
                None => {
                    let puzzle = best.plainest.1;
                    chosen.push((&best.run, puzzle, self.workbench.path_rules(&best.run, puzzle)?));
                    puzzle
                }
            };
            links.push((rule, self.link(puzzle, Some(&best.run))?.0));
        }
        links.reverse();
        Ok(links)
    }

    fn card(
        &mut self,
        row: Row<'_>,
        run: Option<&str>,
        difficulty: String,
        origin: String,
    ) -> Result<Card> {
        let (link, puzzle) = self.link(row.count("puzzle_id") as i64, run)?;
        let picture = puzzle.map(|puzzle| picture(&puzzle, Showing::Givens, 189).svg());
        Ok(Card {
            difficulty,
            origin,
            grid: row.text("grid").into(),
            picture: picture.unwrap_or_default(),
            link,
        })
    }

    /// The link to the solve of a puzzle by a run, or else on the report's scale.
    fn link(&mut self, id: i64, run: Option<&str>) -> Result<(Link, Option<Puzzle>)> {
        let study = &self.facts.study;
        let run = study
            .runs
            .iter()
            .map(|(run, _)| run)
            .enumerate()
            .find(|(_, own)| Some(own.name.as_str()) == run);
        let (name, choice, rules, file) = match run {
            Some((index, run)) => {
                let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
                let is_plain = run.name.len() <= 40 && run.name.chars().all(is_plain);
                let file = if is_plain { run.name.clone() } else { format!("run_{}", index + 1) };
                (run.name.clone(), "run", RuleSet::from_keys(&run.rules).ok(), file)
            }
            None => {
                let scale = study.scale();
                (scale.to_string(), "rules", Some(scale.into()), format!("scale_{scale}"))
            }
        };
        let command = study.spell(command("explain").with("id", id).with(choice, &name));
        let puzzle =
            self.workbench.store().puzzle_grid(id)?.and_then(|grid| Puzzle::new(grid).ok());
        let mut link = Link { puzzle: id, run: name, command, page: None };
        if let Some((puzzle, rules)) = puzzle.zip(rules)
            && self
                .workbench
                .time_to_solve(&rules.keys(), id)?
                .is_none_or(|micros| micros <= LONGEST_MICROS)
        {
            let file = format!("{WALKTHROUGHS}/{id}-{file}.html");
            self.wanted
                .insert(file.clone(), Wanted { puzzle, rules, title: format!("Puzzle {id}") });
            link.page = Some((file, 0));
        }
        Ok((link, puzzle))
    }
}

/// Where a puzzle was read, from the columns `source_id`, `member` and `line`.
fn origin(facts: &Facts, row: Row<'_>) -> String {
    let source = facts.study.source(row.count("source_id"));
    let member = Some(file_name(&row.text("member")).to_owned()).filter(|name| !name.is_empty());
    let line = (row.count("line") > 0).then(|| format!("line {}", grouped(row.count("line"))));
    [source.map(|source| source.name.clone()), member, line]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// What makes a row of `hardest` hard.
pub fn difficulty(row: Row<'_>) -> String {
    let (rating, steps) = (row.text("rating"), counted(row.count("steps"), "step"));
    match (&*row.text("outcome"), rating.is_empty()) {
        ("timeout", true) => "timed out".into(),
        ("timeout", false) => format!("timed out, with ER at least {rating}"),
        ("guessed", _) => format!("{}, {steps}", counted(row.count("backtracks"), "backtrack")),
        (_, true) => format!("uses {}, {steps}", row.text("hardest_rule")),
        (_, false) => format!("ER {rating} by {}, {steps}", row.text("hardest_rule")),
    }
}
