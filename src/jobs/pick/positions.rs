//! Positions in which a rule is the next step, for a trainer.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::json;

use super::{Draw, PickRequest, PickSummary};
use crate::adapters::output::Output;
use crate::adapters::store::{Access, Store};
use crate::engine::board::{Board, Puzzle};
use crate::engine::explain::{Hint, json};
use crate::engine::generate::{Impossible, Target, Wishes, solution_class};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::{counted, grouped, list};
use crate::engine::rules::Rule;
use crate::engine::solver::{RuleSet, Solver};
use crate::error::Result;
use crate::jobs::collections::{drawn, sift};
use crate::jobs::export::{ExportSummary, Format};
use crate::jobs::generate::{Search, Sink, seed_for};
use crate::jobs::selection::Selection;
use crate::spelling::field;
use crate::{Context, Database, Error};

/// A group of rules, and the set in which one of them is to be the next step.
struct Lesson {
    rules: Vec<Rule>,
    set: RuleSet,
}

impl Database {
    /// Writes positions as JSON, one on each line. With a count, it needs no database.
    pub(super) fn positions(
        &self,
        request: &PickRequest,
        inputs: &[PathBuf],
        stdout: impl Write + Send,
        context: &Context,
    ) -> Result<PickSummary> {
        let options = &request.options;
        let is_jsonl = matches!(
            (options.format, options.format()?),
            (_, Format::Jsonl) | (None, Format::Lines)
        );
        if !is_jsonl || options.with_path || options.keep_fields || options.disguise.is_some() {
            let others = list(["with_path", "keep_fields", "disguise"].map(field), "or");
            return Err(Error::request(format_args!(
                "{} writes JSONL, with no {others}",
                field("positions")
            )));
        }
        let write = |output: &mut Output| self.write_positions(request, output, context);
        let written = Output::fill(options.out.as_deref(), stdout, inputs, context, write);
        written.map_err(|error| error.having_kept("No file was written"))
    }

    fn write_positions(
        &self,
        request: &PickRequest,
        output: &mut Output,
        context: &Context,
    ) -> Result<PickSummary> {
        let PickRequest { selection, count, timeout, .. } = request;
        let wishes = wishes(selection).filter(|_| count.is_some());
        let needs_database = self.exists() || wishes.is_none() || selection.run.is_some();
        let store =
            needs_database.then(|| Store::open(self.path(), Access::Read, context)).transpose()?;
        let filter = store.as_ref().map(|store| selection.resolve(store, context)).transpose()?;
        let Draw { pool, mut excluded, held, .. } =
            request.draw(self, store.as_ref().zip(filter.as_ref()), context)?;
        excluded.extend(&held);
        let keys =
            filter.and_then(|filter| filter.solved_by).map(|run| RuleSet::from_keys(&run.rules));
        let set = keys.transpose().map_err(Error::database)?;
        let lessons = request.positions.iter().map(|rules| Lesson::new(rules, &set, selection));
        let lessons = lessons.collect::<Result<Vec<_>, _>>().map_err(Error::request)?;
        let (wanted, mut written, mut generated) =
            (count.map_or(u64::MAX, |count| count as u64), 0, 0);
        for lesson in &lessons {
            let (name, mut ids) = (lesson.rules[0].key(), pool.ids());
            let seed = seed_for(name, request.seed);
            let mut writer = Writer { lesson, used: &mut excluded, output, context, found: 0 };
            if let Some(store) = &store {
                ids.sort_by_cached_key(|&id| drawn(seed, id));
                writer.take_stored(store, &ids, &held, wanted)?;
            }
            let (stored, mut cause) = (writer.found, None);
            if let Some(wishes) = wishes.clone().filter(|_| stored < wanted) {
                let search = Search { target: lesson.target(wishes)?, seed, timeout: *timeout };
                cause = search
                    .run(wanted - stored, 0, &mut writer, name, context)?
                    .map(|why| why.to_string());
            } else if count.is_some() && stored < wanted {
                cause = Some(format!(
                    "and none is generated for {}",
                    list(["source", "collection", "where"].map(field), "or")
                ));
            } else if stored == 0 {
                context.notice(format_args!(
                    "no puzzle has a position for {name}; with {}, more are generated",
                    field("count")
                ));
            }
            if let Some(cause) = cause {
                let (found, wanted) = (grouped(writer.found), counted(wanted, "position"));
                return Err(Error::unmet(format_args!(
                    "{name}: found {found} of {wanted}, {cause}"
                )));
            }
            (written, generated) = (written + writer.found, generated + writer.found - stored);
        }
        if written == 0 {
            return Err(Error::unmet(format_args!(
                "no puzzle{} has such a position",
                request.proviso("is")
            )));
        }
        Ok(PickSummary { written: ExportSummary { written, pages: None }, generated })
    }
}

/// What a new puzzle has to be like to meet a selection, unless only a stored one can.
fn wishes(selection: &Selection) -> Option<Wishes> {
    let Selection { tiers, rating, effort, clues, symmetries, hardest, uses, needs, .. } =
        selection.clone();
    let scale = selection.asked_scale().unwrap_or_default();
    let (tier, symmetry) =
        (tiers.into_iter().max(), symmetries.first().copied().unwrap_or_default());
    let grade = Wishes { tier, rating, scale, effort, ..Wishes::default() };
    let solvable = selection.solvable.clone();
    let wishes =
        Wishes { symmetry, clues, hardest, uses, needs, solvable, ..grade }.with_any_clues();
    let Selection { sources, collection, condition, .. } = selection;
    (sources.is_empty() && collection.is_none() && condition.is_none()).then_some(wishes)
}

impl Lesson {
    /// The set is the one given, or else the first that has one of the rules.
    fn new(
        rules: &[Rule],
        set: &Option<RuleSet>,
        selection: &Selection,
    ) -> Result<Self, Impossible> {
        let (uses, scale) = (vec![rules.to_vec()], selection.asked_scale().unwrap_or_default());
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
        Target::new(&Wishes { rules: Some(self.set.clone()), ..wishes }).map_err(Error::request)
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

/// Writes the positions of one lesson.
struct Writer<'a> {
    lesson: &'a Lesson,
    /// The classes of the solution grids that are taken or excluded.
    used: &'a mut HashSet<u64>,
    output: &'a mut Output,
    context: &'a Context,
    found: u64,
}

impl Writer<'_> {
    /// Writes those of stored puzzles, in order, but for the ones whose solution grids are `held`.
    fn take_stored(
        &mut self,
        store: &Store,
        ids: &[i64],
        held: &HashSet<u64>,
        wanted: u64,
    ) -> Result<()> {
        let Self { lesson, context, .. } = *self;
        let puzzles = ids.iter().map(|&id| Ok((id, store.stored_puzzle(id)?)));
        let test = |(id, puzzle): &(i64, Puzzle), limit: Limit| {
            let class =
                Some(solution_class(&puzzle.solution)).filter(|class| !held.contains(class));
            Ok(class.zip(lesson.line(Some(*id), puzzle, limit)?))
        };
        sift(puzzles, lesson.rules[0].key(), context, test, |(class, line)| {
            self.used.insert(class);
            self.output.write_all(&line)?;
            self.found += 1;
            Ok(if self.found < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })
    }
}

impl Sink for Writer<'_> {
    type Found = Puzzle;

    fn offer(&mut self, puzzle: Puzzle) -> Result<bool> {
        let line = self.lesson.line(None, &puzzle, self.context.limit(None));
        let line = line.map_err(|_| Error::interrupted())?;
        let Some(line) = line.filter(|_| self.used.insert(solution_class(&puzzle.solution))) else {
            return Ok(false);
        };
        self.output.write_all(&line)?;
        self.found += 1;
        Ok(true)
    }
}
