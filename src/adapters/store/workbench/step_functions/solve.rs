//! A stored solve, replayed for its positions and solved again for its sentences.

use std::ops::RangeInclusive;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::adapters::store::Store;
use crate::adapters::store::error::unreadable;
use crate::adapters::store::kinds::load_kinds;
use crate::adapters::store::workbench::cells::Cells;
use crate::engine::board::{Board, Candidate, Cell, Digit, Puzzle};
use crate::engine::explain::{Narrator, Replay, Sentences};
use crate::engine::limit::Limit;
use crate::engine::rules::{Effect, Rule};
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};
use crate::spelling::command;
use crate::table::ValueRef;

/// Weak rules take thousands of steps on a puzzle, so a range of solves is cut short after this many.
const MOST_STEPS: usize = 1 << 14;

/// One run's steps on one puzzle.
pub struct StoredSolve {
    pub run: String,
    pub puzzle_id: i64,
    puzzle: Puzzle,
    steps: Vec<(Rule, Effect)>,
    /// The index of a step, and the position before it.
    replayed: Option<(usize, Box<Replay>)>,
    sentences: Option<Sentences>,
}

/// Reads solves, on a connection of its own: a function cannot use the one that calls it.
pub struct Reader {
    pub store: Store,
    /// The rule of each kind of step, and whether it places.
    kinds: HashMap<i64, (Rule, bool)>,
    /// By run. One takes longer to make than to use.
    narrators: HashMap<String, Narrator>,
}

impl Reader {
    pub fn new(store: Store) -> Self {
        Self { store, kinds: HashMap::new(), narrators: HashMap::new() }
    }

    /// The solves of these puzzles that have stored steps, in order: all, or else as many as memory allows.
    pub fn read(&mut self, run: &str, ids: RangeInclusive<i64>) -> Result<Vec<StoredSolve>> {
        let connection = &self.store.connection;
        let mut solves = connection.prepare_cached(
            "SELECT p.id, p.grid, p.solution, s.step_base, s.steps
             FROM run_rows AS r CROSS JOIN solve_rows AS s CROSS JOIN puzzle_rows AS p
             WHERE r.name = ? AND s.run_id = r.id AND s.puzzle_id BETWEEN ? AND ?
               AND p.id = s.puzzle_id AND s.step_base IS NOT NULL ORDER BY s.puzzle_id",
        )?;
        let mut steps = connection.prepare_cached(
            "SELECT kind_id, candidates FROM step_rows WHERE id > ?1 AND id <= ?1 + ?2 ORDER BY id",
        )?;
        let (mut solves, mut found) = (solves.query((run, ids.start(), ids.end()))?, Vec::new());
        let mut total = 0;
        while total < MOST_STEPS
            && let Some(row) = solves.next()?
        {
            let (puzzle_id, grid, solution, base, count): (_, _, _, i64, u32) = row.try_into()?;
            steps.raw_bind_parameter(1, base)?;
            steps.raw_bind_parameter(2, count)?;
            let mut rows = Cells::new(connection, &mut steps)?;
            let mut steps = Vec::with_capacity(count.min(1 << 10) as usize);
            loop {
                let mut row = [ValueRef::Null; 2];
                let (kind, text) = match (rows.next(&mut row)?, row) {
                    (false, _) => break,
                    (_, [ValueRef::Integer(kind), ValueRef::Text(text)]) => (kind, text),
                    _ => return Err(damaged()),
                };
                // A writer may have added kinds.
                if !self.kinds.contains_key(&kind) {
                    let all = load_kinds(connection)?.into_iter();
                    self.kinds.extend(all.map(|(id, kind)| (id, (kind.rule, kind.places))));
                }
                let &(rule, places) = self.kinds.get(&kind).ok_or_else(damaged)?;
                steps.push((rule, effect(places, text).ok_or_else(damaged)?));
            }
            total += steps.len();
            let (run, puzzle) = (run.into(), Puzzle { grid, solution });
            found.push(StoredSolve {
                run,
                puzzle_id,
                puzzle,
                steps,
                replayed: None,
                sentences: None,
            });
        }
        Ok(found)
    }

    /// A sentence needs more than is stored, so the puzzle is solved again, and must take the same steps.
    pub fn add_sentences(&mut self, solve: &mut StoredSolve, limit: Limit) -> Result<()> {
        let StoredSolve { run, puzzle_id, puzzle, steps, sentences, .. } = solve;
        let narrator = match self.narrators.entry(run.clone()) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => {
                let rules = RuleSet::from_keys(&self.store.run(run)?.rules);
                place.insert(Narrator::new(rules.map_err(|why| unreadable(why.to_string()))?))
            }
        };
        let (taken, told) = narrator.tell(puzzle, limit)?;
        let taken = taken.iter().map(|step| (step.inference.rule, &step.inference.effect));
        if !taken.eq(steps.iter().map(|(rule, effect)| (*rule, effect))) {
            return Err(unreadable(format!(
                "the rules of `{run}` take other steps on puzzle {puzzle_id} than those stored; \
                 {} stores them anew",
                self.store.run(run)?.command().switch("redo")
            )));
        }
        *sentences = Some(told);
        Ok(())
    }
}

impl StoredSolve {
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn has_sentences(&self) -> bool {
        self.sentences.is_some()
    }

    /// Empty until its sentences are added.
    pub fn sentence(&self, index: usize) -> &str {
        self.sentences.as_ref().map_or("", |sentences| sentences.get(index))
    }

    /// For a backtrack, as in `explain`, that is the position that it restores.
    pub fn board_before(&mut self, index: usize) -> &Board {
        self.replayed.take_if(|(at, _)| *at > index);
        let (at, replay) = self.replayed.get_or_insert_with(|| {
            let mut replay = Replay::new(Board::new(&self.puzzle.grid));
            replay.prepare(self.steps[0].0);
            (0, replay.into())
        });
        for pair in self.steps[*at..=index].windows(2) {
            replay.apply(&pair[0].1);
            replay.prepare(pair[1].0);
        }
        *at = index;
        &replay.board
    }
}

fn damaged() -> Error {
    unreadable(format!("a step cannot be read; {} says which", command("verify")))
}

/// The effect of a row of `step_rows`.
#[inline]
fn effect(places: bool, candidates: &[u8]) -> Option<Effect> {
    let candidate = |group: &[u8]| {
        let [row, column, digit] = <[u8; 3]>::try_from(group).ok()?.map(|byte| byte ^ b'0');
        Some(Candidate::new(Cell::new(row, column)?, Digit::new(digit)?))
    };
    if places {
        candidate(candidates).map(Effect::Place)
    } else {
        candidates.chunks(3).map(candidate).collect::<Option<_>>().map(Effect::Remove)
    }
}
