//! Positions in which a rule is the next step, for a trainer.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::Draw;
use crate::adapters::output::Output;
use crate::adapters::store::{Access, PuzzleRow, Store};
use crate::engine::board::{Board, Puzzle};
use crate::engine::explain::{Hint, json};
use crate::engine::generate::{Impossible, Target, Wishes, solution_class};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::{counted, grouped, list};
use crate::engine::rules::Rule;
use crate::engine::solver::{RuleSet, Solver};
use crate::error::Result;
use crate::jobs::export::{ExportOptions, Format};
use crate::jobs::generate::{Search, Sink, seed_for};
use crate::jobs::selection::{Selection, sift};
use crate::{Context, Database, Error};

/// Which positions to write.
#[derive(Clone, Debug, Default)]
pub struct PositionsRequest {
    /// Groups of rules. Each gets its own positions, in which one of its rules is the next step.
    pub rules: Vec<Vec<Rule>>,
    /// The puzzles to take them from, at most one from each for a group.
    pub draw: Draw,
    /// How many for each group. What the database lacks is generated. The default is all that it has.
    pub count: Option<u64>,
    /// How long to wait for the next generated one. The default is that of generating.
    pub timeout: Option<Duration>,
    /// Where they are written. The only format is JSONL.
    pub options: ExportOptions,
}

/// How many positions were written.
#[derive(Clone, Copy, Debug, Default)]
pub struct PositionsSummary {
    /// From stored puzzles.
    pub stored: u64,
    /// From new ones, which are not stored.
    pub generated: u64,
}

/// A group of rules, and the set in which one of them is to be the next step.
struct Lesson {
    rules: Vec<Rule>,
    set: RuleSet,
}

impl Database {
    /// Writes positions as JSON, one on each line. With a count, it needs no database.
    pub(crate) fn positions(
        &self,
        request: &PositionsRequest,
        stdout: impl Write + Send + 'static,
        context: &Context,
    ) -> Result<PositionsSummary> {
        let (options, inputs) = (&request.options, request.draw.inputs(self));
        let is_jsonl = matches!(
            (options.format, options.format()?),
            (_, Format::Jsonl) | (None, Format::Lines)
        );
        if !is_jsonl || options.with_path || options.disguise.is_some() {
            let why = "--positions writes JSONL, with no --with-path or --disguise";
            return Err(Error::Request(why.into()));
        }
        options.check(&inputs)?;
        let mut output = Output::open(options.out.as_deref(), stdout, &inputs, context)?;
        let written = self.write_positions(request, &mut output, context);
        let summary = written.map_err(|error| error.having_kept("No file was written"))?;
        output.commit().map(|()| summary)
    }

    fn write_positions(
        &self,
        request: &PositionsRequest,
        output: &mut Output,
        context: &Context,
    ) -> Result<PositionsSummary> {
        let PositionsRequest { draw, count, timeout, .. } = request;
        let wishes = wishes(&draw.selection).filter(|_| count.is_some());
        let store = match self.open_if_there(context)? {
            None if wishes.is_some() && draw.selection.run.is_none() => None,
            store => {
                Some(store.map_or_else(|| Store::open(self.path(), Access::Read, context), Ok)?)
            }
        };
        let (mut ids, mut used, mut set) = (Vec::new(), HashSet::new(), None);
        if let Some(store) = &store {
            let filter = draw.selection.resolve(store, context)?;
            let (pool, excluded) = draw.pool(self, store, &filter, context)?;
            let keys = filter.rules.map(|rules| RuleSet::from_keys(&rules.run.rules));
            set = keys.transpose().map_err(|why| Error::Database(why.to_string()))?;
            (ids, used) = (pool.ids(), excluded);
        } else {
            self.each_excluded(&draw.exclude, Path::new(""), None, context, |puzzle| {
                used.insert(solution_class(&puzzle.solution));
                Ok(())
            })?;
        }
        let lessons = request.rules.iter().map(|rules| Lesson::new(rules, &set, &draw.selection));
        let lessons = lessons.collect::<Result<Vec<_>, _>>().map_err(refusal)?;
        let mut summary = PositionsSummary::default();
        for lesson in &lessons {
            let (name, wanted, mut found) = (lesson.rules[0].key(), count.unwrap_or(u64::MAX), 0);
            let seed = seed_for(name, draw.seed);
            if let Some(store) = &store {
                let test = |id, puzzle, limit: Limit| {
                    Ok(lesson.line(Some(id), &puzzle, limit)?.map(|line| (puzzle, line)))
                };
                sift(store, ids.clone(), seed, name, context, test, |(puzzle, line)| {
                    used.insert(solution_class(&puzzle.solution));
                    output.write_all(&line)?;
                    found += 1;
                    Ok(if found < wanted {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    })
                })?;
            }
            summary.stored += found;
            if let Some(wishes) = wishes.clone().filter(|_| found < wanted) {
                let search = Search { target: lesson.target(wishes)?, seed, timeout: *timeout };
                let mut writer = Writer { lesson, used: &mut used, output, context, found };
                if let Some(shortfall) =
                    search.run(wanted - found, 0, &mut writer, name, context)?
                {
                    let (found, wanted) = (grouped(writer.found), counted(wanted, "position"));
                    return Err(Error::Unmet(format!(
                        "{name}: found {found} of {wanted}, {shortfall}"
                    )));
                }
                summary.generated += wanted - found;
            } else if found < count.unwrap_or(1) {
                let advice = match count {
                    Some(_) => "none is generated for --source, --collection or --where",
                    None => "with --count, more are generated",
                };
                let found = counted(found, "position");
                context.notice(format!("too few puzzles match: {found} for {name}; {advice}"));
            }
        }
        if summary.stored + summary.generated == 0 {
            return Err(Error::Unmet(format!("no puzzle{} has such a position", draw.proviso())));
        }
        Ok(summary)
    }
}

/// What a new puzzle has to be like to meet a selection, unless only a stored one can.
fn wishes(selection: &Selection) -> Option<Wishes> {
    let Selection { tiers, rating, scale, effort, clues, symmetries, hardest, uses, needs, .. } =
        selection.clone();
    let (tier, symmetry) =
        (tiers.into_iter().max(), symmetries.first().copied().unwrap_or_default());
    let grade = Wishes { tier, rating, scale, effort, ..Wishes::default() };
    let (hardest, solvable) = (hardest.unwrap_or_default(), selection.solvable.clone());
    let wishes =
        Wishes { symmetry, clues, hardest, uses, needs, solvable, ..grade }.with_any_clues();
    let Selection { sources, collection, condition, .. } = selection;
    (sources.is_empty() && collection.is_none() && condition.is_none()).then_some(wishes)
}

fn refusal(why: Impossible) -> Error {
    Error::Request(why.to_string())
}

impl Lesson {
    /// The set is the one given, or else the first that has one of the rules.
    fn new(
        rules: &[Rule],
        set: &Option<RuleSet>,
        selection: &Selection,
    ) -> Result<Self, Impossible> {
        let (uses, scale) = (vec![rules.to_vec()], selection.scale);
        let set = Wishes { uses, scale, rules: set.clone(), ..Wishes::default() }.rule_set()?;
        let own: Vec<_> = rules.iter().copied().filter(|rule| set.rules().contains(rule)).collect();
        if own.is_empty() {
            let (set, rules) = (set.name(), list(rules, "or"));
            return Err(Impossible::new(format!("{rules} is not among the rules of `{set}`")));
        }
        Ok(Self { rules: own, set })
    }

    fn target(&self, mut wishes: Wishes) -> Result<Target> {
        wishes.uses.insert(0, self.rules.clone());
        Target::new(&Wishes { rules: Some(self.set.clone()), ..wishes }).map_err(refusal)
    }

    /// The first position of a puzzle's solve in which one of the rules is the next step, as a line.
    fn line(
        &self,
        id: Option<i64>,
        puzzle: &Puzzle,
        limit: Limit,
    ) -> Result<Option<Vec<u8>>, Stop> {
        let Some((board, rule)) = self.position(puzzle, limit)? else { return Ok(None) };
        let alone = rule.key().parse().ok().filter(|_| self.set.scale().is_none());
        let hints = Hint::all(&board, alone.as_ref().unwrap_or(&self.set), limit)?;
        let instances = hints.iter().filter(|hint| hint.inference.rule == rule).map(json::hint);
        let mut line = json!({
            "rule": rule.key(),
            "rules": self.set.name(),
            "puzzle_id": id,
            "givens": puzzle.grid.to_string(),
            "digits": board.to_string(),
            "candidates": format!("{board:#}"),
            "solution": puzzle.solution.to_string(),
        })
        .to_string()
        .into_bytes();
        // The instances are JSON already, so they go in as text before the closing brace.
        line.pop();
        let instances = instances.collect::<Vec<_>>().join(&b',');
        Ok(Some([&line[..], b",\"instances\":[", &instances, b"]}\n"].concat()))
    }

    fn position(&self, puzzle: &Puzzle, limit: Limit) -> Result<Option<(Board, Rule)>, Stop> {
        let mut solver = Solver::new(self.set.clone()).with_most_steps(0);
        if let Err(Stop::Interrupted) = solver.solve_puzzle(puzzle, limit) {
            return Err(Stop::Interrupted);
        }
        let mut board = Board::new(&puzzle.grid);
        let inferences = solver.last().steps.iter().map(|step| &step.inference);
        for inference in inferences.take_while(|inference| inference.rule != Rule::GUESS) {
            if self.rules.contains(&inference.rule) {
                return Ok(Some((board, inference.rule)));
            }
            inference.effect.apply(&mut board);
        }
        Ok(None)
    }
}

/// Writes the positions of new puzzles.
struct Writer<'a> {
    lesson: &'a Lesson,
    /// The classes of the solution grids that are taken or excluded.
    used: &'a mut HashSet<u64>,
    output: &'a mut Output,
    context: &'a Context,
    found: u64,
}

impl Sink for Writer<'_> {
    fn offer(&mut self, puzzle: &Puzzle, _: &PuzzleRow) -> Result<bool> {
        let line = self.lesson.line(None, puzzle, self.context.limit(None));
        let line = line.map_err(|_| Error::interrupted())?;
        let Some(line) = line.filter(|_| self.used.insert(solution_class(&puzzle.solution))) else {
            return Ok(false);
        };
        self.output.write_all(&line)?;
        self.found += 1;
        Ok(true)
    }

    fn pause(&mut self, _: u64) -> Result<()> {
        Ok(())
    }
}
