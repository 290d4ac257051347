//! Finding the puzzles of a level: stored ones first, and then new ones.
//!
//! Each level has a generated source of its own, which no other level of the plan draws from. So a
//! run that was interrupted ends with the puzzles that it would have had.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use super::plan::{Level, Plan};
use crate::adapters::store::bank::{GeneratedWriter, Recipe};
use crate::adapters::store::{PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::board::symmetry::Symmetry;
use crate::engine::generate::{Judge, solution_class};
use crate::engine::limit::Limit;
use crate::engine::prose::{counted, grouped};
use crate::error::Result;
use crate::jobs::generate::{Search, Sink, close, describe, seed_for};
use crate::jobs::selection::{Selection, sift};
use crate::{Context, Error};

/// How many puzzles of a level a dry run makes, to see that they exist and how hard they are.
const SAMPLE: usize = 20;

/// What a run may do to the database.
#[derive(Clone, Copy)]
pub enum Stock<'s> {
    /// Take puzzles from it, and add those that it lacks.
    Writable(&'s Store),
    /// Only look at it, if it exists.
    Untouched(Option<&'s Store>),
}

/// Where the levels of a plan get their puzzles.
pub struct Supply<'a> {
    pub plan: &'a Plan,
    pub stock: Stock<'a>,
    /// The classes of the solution grids that are taken or excluded.
    pub used: HashSet<u64>,
    pub timeout: Option<Duration>,
    pub context: &'a Context,
}

/// The puzzles that a level gains.
#[derive(Default)]
pub struct Gain {
    /// In a dry run, those to be generated are only a sample.
    pub puzzles: Vec<Puzzle>,
    /// How many of them were in the database.
    pub stored: usize,
}

/// Takes puzzles with solution grids of their own.
struct Taker<'a, 's> {
    used: &'a mut HashSet<u64>,
    puzzles: Vec<Puzzle>,
    writer: Option<GeneratedWriter<'s>>,
}

impl<'s> Stock<'s> {
    /// The database, if there is one.
    pub fn store(self) -> Option<&'s Store> {
        match self {
            Self::Writable(store) => Some(store),
            Self::Untouched(store) => store,
        }
    }
}

impl Supply<'_> {
    /// Finds `count` more puzzles for a level.
    pub fn fill(&mut self, level: &Level, count: usize) -> Result<Gain> {
        let Self { plan, stock, timeout, context, .. } = *self;
        if count == 0 {
            return Ok(Gain::default());
        }
        let seed = seed_for(&level.name, plan.seed);
        let mut taker = Taker { used: &mut self.used, puzzles: Vec::new(), writer: None };
        let mut first_attempt = 0;
        if let Some(store) = stock.store() {
            let fits = |_, puzzle: Puzzle, limit: Limit| {
                Judge::new(&level.target, limit).accepts(&puzzle).map(|fits| fits.then_some(puzzle))
            };
            let ids = candidates(store, plan, level)?;
            sift(store, ids, seed, &level.name, context, fits, |puzzle| {
                Ok(taker.take(puzzle, count))
            })?;
            let recipe = recipe(plan, level);
            let held = store.replay(&recipe, |&puzzle, _| {
                let _ = taker.take(puzzle, count);
                Ok(())
            })?;
            first_attempt = held.next_attempt;
            if matches!(stock, Stock::Writable(_)) {
                taker.writer = Some(GeneratedWriter::new(store, recipe, held)?);
            }
        }
        let stored = taker.puzzles.len();
        let lacking =
            if taker.writer.is_some() { count - stored } else { SAMPLE.min(count - stored) };
        let search = Search { target: level.target.clone(), seed, timeout };
        let mut ended = search.run(lacking as u64, first_attempt, &mut taker, &level.name, context);
        if let Some(writer) = taker.writer {
            ended = close(writer, ended);
        }
        let Some(shortfall) = ended? else { return Ok(Gain { puzzles: taker.puzzles, stored }) };
        let (found, wanted) =
            (grouped(taker.puzzles.len() as u64), counted(count as u64, "puzzle"));
        Err(Error::Unmet(format!(
            "{}: the level \"{}\" falls short, so the collection is unchanged: \
             found {found} of {wanted}, {shortfall}",
            level.place, level.name
        )))
    }
}

/// The stored puzzles that may fit a level, as far as the database can tell.
fn candidates(store: &Store, plan: &Plan, level: &Level) -> Result<Vec<i64>> {
    let mut own_sources = Vec::new();
    for level in &plan.levels {
        own_sources.extend(store.generated_source(&recipe(plan, level))?);
    }
    let wishes = level.wishes.clone();
    let selection = Selection {
        tiers: wishes.tier.into_iter().collect(),
        rating: wishes.rating,
        scale: wishes.scale,
        effort: wishes.effort,
        clues: wishes.mask.map(|mask| mask.clues() as f64..=mask.clues() as f64).or(wishes.clues),
        symmetries: [wishes.symmetry].into_iter().filter(|&kind| kind != Symmetry::None).collect(),
        ..Selection::default()
    };
    store.possible_matches(&selection.into(), &own_sources)
}

fn recipe(plan: &Plan, level: &Level) -> Recipe {
    Recipe {
        path: format!("generated-{}/{}", plan.name, level.name),
        wishes: format!("{} {}", describe(&level.target), plan.seed),
        count: level.share.len() as u64,
    }
}

impl Taker<'_, '_> {
    /// Takes a puzzle that is stored already, and breaks once there are `count`.
    fn take(&mut self, puzzle: Puzzle, count: usize) -> ControlFlow<()> {
        if self.puzzles.len() < count {
            self.add(puzzle);
        }
        if self.puzzles.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn add(&mut self, puzzle: Puzzle) -> bool {
        let is_new = self.used.insert(solution_class(&puzzle.solution));
        self.puzzles.extend(is_new.then_some(puzzle));
        is_new
    }
}

impl Sink for Taker<'_, '_> {
    fn offer(&mut self, puzzle: &Puzzle, row: &PuzzleRow) -> Result<bool> {
        let is_new = self.add(*puzzle);
        if let Some(writer) = self.writer.as_mut().filter(|_| is_new) {
            writer.add(row)?;
        }
        Ok(is_new)
    }

    fn pause(&mut self, next_attempt: u64) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.reach(next_attempt))
    }
}
