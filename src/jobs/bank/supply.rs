//! Finding the puzzles of a level: stored ones first, and then new ones.
//!
//! Each level has a generated source of its own, which no other level of the plan draws from. So a
//! run that was interrupted ends with the puzzles that it would have had. The source is known by the
//! names of the plan and the level alone, and goes on when the level's wishes change.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use super::plan::{Level, Plan};
use crate::adapters::store::bank::{Generated, GeneratedWriter, Recipe, Stocked};
use crate::adapters::store::{PuzzleRow, Store};
use crate::engine::board::Puzzle;
use crate::engine::generate::{Grade, Judge, Target, solution_class};
use crate::engine::limit::Limit;
use crate::engine::prose::{counted, grouped};
use crate::engine::rating::{Scale, effort};
use crate::error::Result;
use crate::jobs::collections::{drawn, sift};
use crate::jobs::generate::{PATH_START, Search, Sink, close, seed_for};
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
    plan: &'a Plan,
    stock: Stock<'a>,
    timeout: Option<Duration>,
    context: &'a Context,
    /// The classes of the solution grids that are taken or barred.
    used: HashSet<u64>,
    /// The ids of stored puzzles that are known to have one of them.
    spent: HashSet<i64>,
    /// The stored puzzles outside the plan's own sources, in the order in which they are drawn.
    shelves: HashMap<Scale, Vec<Stocked>>,
    /// The generated sources, by their first paths.
    sources: HashMap<String, Vec<Generated>>,
}

/// The puzzles that a level gains, with their efforts.
#[derive(Default)]
pub struct Gain {
    /// In a dry run, those to be generated are only a sample.
    pub puzzles: Vec<(Puzzle, f64)>,
    /// How many of them were in the database.
    pub stored: usize,
}

/// Takes new puzzles with solution grids of their own.
struct Taker<'a, 's> {
    used: &'a mut HashSet<u64>,
    gain: &'a mut Gain,
    writer: Option<GeneratedWriter<'s>>,
}

/// A new puzzle and its effort.
struct Scored(PuzzleRow, f64);

impl<'s> Stock<'s> {
    /// The database, if there is one.
    pub fn store(self) -> Option<&'s Store> {
        match self {
            Self::Writable(store) => Some(store),
            Self::Untouched(store) => store,
        }
    }
}

impl<'a> Supply<'a> {
    /// A supply that gives no puzzle whose solution grid has one of the `used` classes.
    pub fn new(
        plan: &'a Plan,
        stock: Stock<'a>,
        used: HashSet<u64>,
        timeout: Option<Duration>,
        context: &'a Context,
    ) -> Result<Self> {
        let (mut shelves, mut sources) = (HashMap::new(), HashMap::new());
        if let Some(store) = stock.store() {
            sources = store.generated_sources()?;
            let own = plan.levels.iter().filter_map(|level| sources.get(&recipe(plan, level).path));
            let own: Vec<_> = own.map(|sources| sources[0].id).collect();
            for scale in
                plan.levels.iter().map(|level| level.target.scale()).collect::<HashSet<_>>()
            {
                let mut shelf = store.stock(scale, &own)?;
                shelf.sort_by_cached_key(|stocked| drawn(plan.seed, stocked.id));
                shelves.insert(scale, shelf);
            }
        }
        Ok(Self { plan, stock, timeout, context, used, spent: HashSet::new(), shelves, sources })
    }

    /// Finds `count` more puzzles for a level, which meet `target`.
    pub fn fill(&mut self, level: &Level, target: &Target, count: usize) -> Result<Gain> {
        let Self { plan, stock, timeout, context, .. } = *self;
        let (recipe, mut gain) = (recipe(plan, level), Gain::default());
        let (mut first_attempt, mut writer) = (0, None);
        if let Some(store) = stock.store() {
            let (source, mut spare) =
                (self.sources.get(&recipe.path).map(|own| &own[0]), Vec::new());
            let held = store.replay(source, |id, puzzle| {
                spare
                    .extend((!self.used.contains(&solution_class(&puzzle.solution))).then_some(id));
                Ok(())
            })?;
            gain.puzzles = self.take_stored(store, level, target, spare, count)?;
            (gain.stored, first_attempt) = (gain.puzzles.len(), held.next_attempt);
            if matches!(stock, Stock::Writable(_)) {
                writer = Some(GeneratedWriter::new(store, recipe.clone(), held)?);
            }
        }
        let lacking = (count - gain.stored).min(if writer.is_some() { count } else { SAMPLE });
        let search =
            Search { target: target.clone(), seed: seed_for(&level.name, plan.seed), timeout };
        let mut taker = Taker { used: &mut self.used, gain: &mut gain, writer };
        let ended = search.run(lacking as u64, first_attempt, &mut taker, &level.name, context);
        let (shortfall, source) = match taker.writer {
            Some(writer) => close(writer, ended)?,
            None => (ended?, None),
        };
        self.sources.extend(source.map(|source| (recipe.path, vec![source])));
        let Some(shortfall) = shortfall else { return Ok(gain) };
        let (found, wanted) = (grouped(gain.puzzles.len() as u64), counted(count as u64, "puzzle"));
        Err(Error::unmet(format_args!(
            "{}: the level \"{}\" falls short, so the collection is unchanged: \
             found {found} of {wanted}, {shortfall}",
            level.place, level.name
        )))
    }

    /// Up to `count` stored puzzles that meet the target: from the shelf, and then the `spare` ones.
    fn take_stored(
        &mut self,
        store: &Store,
        level: &Level,
        target: &Target,
        spare: Vec<i64>,
        count: usize,
    ) -> Result<Vec<(Puzzle, f64)>> {
        let (scale, symmetry) = (target.scale(), target.symmetry().bit());
        let may_fit = |stocked: &&Stocked| {
            stocked.symmetries & symmetry == symmetry
                && target.plain_misfit(stocked.clues.into(), stocked.grade).is_none()
                && !self.spent.contains(&stocked.id)
        };
        let ids =
            self.shelves[&scale].iter().filter(may_fit).map(|stocked| stocked.id).chain(spare);
        let puzzles = ids.map(|id| store.graded_puzzle(id, scale).map(|graded| (id, graded)));
        let used = &self.used;
        let test = |&(id, (puzzle, grade)): &(i64, (Puzzle, Grade)), limit: Limit| {
            let class = solution_class(&puzzle.solution);
            if used.contains(&class) {
                return Ok(Some((id, class, None)));
            }
            let fits = Judge::new(target, limit).misfit(&puzzle, grade)?.is_none();
            Ok(fits.then(|| {
                (id, class, Some((puzzle, grade.effort.unwrap_or_else(|| effort(&puzzle)))))
            }))
        };
        let (mut taken, mut classes, mut spent) = (Vec::new(), HashSet::new(), Vec::new());
        sift(puzzles, &level.name, self.context, test, |(id, class, scored)| {
            spent.push(id);
            taken.extend(scored.filter(|_| classes.insert(class)));
            Ok(if taken.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        self.used.extend(classes);
        self.spent.extend(spent);
        Ok(taken)
    }
}

fn recipe(plan: &Plan, level: &Level) -> Recipe {
    let path = format!("{PATH_START}{}/{}", plan.name, level.name);
    Recipe { path, wishes: "level".into(), count: level.count as u64 }
}

impl From<Puzzle> for Scored {
    fn from(puzzle: Puzzle) -> Self {
        Self(PuzzleRow::new(puzzle), effort(&puzzle))
    }
}

impl Sink for Taker<'_, '_> {
    type Found = Scored;

    fn offer(&mut self, Scored(row, effort): Scored) -> Result<bool> {
        let is_new = self.used.insert(solution_class(&row.puzzle().solution));
        if is_new {
            self.gain.puzzles.push((*row.puzzle(), effort));
            self.writer.as_mut().map(|writer| writer.add(&row)).transpose()?;
        }
        Ok(is_new)
    }

    fn pause(&mut self, next_attempt: u64) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.reach(next_attempt))
    }
}
