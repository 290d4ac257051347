//! SQL functions on a stored step: the position before it, and its sentence.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::hash_map::{Entry, HashMap};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, OptionalExtension};

use crate::Context;
use crate::adapters::store::error::unreadable;
use crate::adapters::store::{Opener, Store};
use crate::engine::board::{Board, Candidate, Cell, Digit, Grid, House};
use crate::engine::explain::{Hint, Symbols, Walker};
use crate::engine::rules::{Effect, Reason, Rule};
use crate::engine::solver::RuleSet;
use crate::error::Result;
use crate::spelling::command;

/// A query goes through one solve after another, or through a few side by side.
const SOLVES_KEPT: usize = 8;

/// What a function gives for the step with this index.
type Answer = fn(&mut StoredSolve, usize, &mut Walkers) -> Result<String>;

const FUNCTIONS: [(&str, Answer); 3] = [
    ("grid_before", |solve, index, _| Ok(solve.board_before(index).to_string())),
    ("marks_before", |solve, index, _| Ok(format!("{:#}", solve.board_before(index)))),
    ("step_text", StoredSolve::sentence),
];

/// The solves that were last asked about.
struct Solves {
    opener: Opener,
    walkers: Walkers,
    /// A function cannot use the connection that calls it, so the first call opens another.
    store: Option<Store>,
    recent: VecDeque<StoredSolve>,
}

/// What solves puzzles again.
struct Walkers {
    context: Context,
    /// By their rules' keys. One takes longer to make than to use.
    made: HashMap<String, Walker>,
    /// The sentences of singles. They are most steps, and read the same in any position.
    singles: HashMap<(Discriminant<Reason>, Candidate, Option<House>), Arc<str>>,
}

struct StoredSolve {
    run: String,
    puzzle_id: i64,
    grid: Grid,
    keys: String,
    steps: Vec<(Rule, Effect)>,
    /// How many steps have been replayed, the position after them, and those before the open guesses.
    replayed: (usize, Board, Vec<Board>),
    sentences: Vec<Arc<str>>,
}

/// Adds the functions to a store's connection. Each gives null where no such step is stored.
pub fn register(store: &Store) -> Result<()> {
    let walkers =
        Walkers { context: store.context.clone(), made: HashMap::new(), singles: HashMap::new() };
    let opener = store.opener()?;
    let solves = Arc::new(Mutex::new(Solves { opener, walkers, store: None, recent: [].into() }));
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, answer) in FUNCTIONS {
        let solves = solves.clone();
        store.connection.create_scalar_function(name, 3, flags, move |call| {
            let failed = |cause: String| rusqlite::Error::UserFunctionError(cause.into());
            let arguments = || -> rusqlite::Result<_> {
                Ok((call.get_raw(0).as_str_or_null()?, call.get(1)?, call.get(2)?))
            };
            let step = arguments().map_err(|_| {
                failed(format!("{name}() takes a run's name, a puzzle_id and a seq"))
            })?;
            let (Some(run), Some(puzzle_id), Some(seq)) = step else { return Ok(None::<String>) };
            let mut solves = solves.lock().unwrap_or_else(PoisonError::into_inner);
            solves
                .ask(answer, run, puzzle_id, seq)
                .map_err(|why| failed(format!("{name}(): {}", why.unspelled())))
        })?;
    }
    Ok(())
}

impl Solves {
    fn ask(&mut self, answer: Answer, run: &str, id: i64, seq: i64) -> Result<Option<String>> {
        let known = self.recent.iter().position(|solve| solve.puzzle_id == id && solve.run == run);
        if known.is_none() {
            let store = match &self.store {
                Some(store) => store,
                None => self.store.insert(self.opener.open()?),
            };
            let Some(solve) = StoredSolve::read(&store.connection, run, id)? else {
                return store.run(run).map(|_| None);
            };
            self.recent.truncate(SOLVES_KEPT - 1);
            self.recent.push_front(solve);
        }
        let solve = &mut self.recent[known.unwrap_or(0)];
        let is_stored = (1..=solve.steps.len() as i64).contains(&seq);
        is_stored.then(|| answer(solve, seq as usize - 1, &mut self.walkers)).transpose()
    }
}

impl Walkers {
    fn sentence(&mut self, hint: &Hint) -> Arc<str> {
        let (reason, compose) = (&hint.inference.reason, || hint.sentence(Symbols::DIGITS).into());
        let (single, house) = match *reason {
            Reason::NakedSingle(single) => (single, None),
            Reason::HiddenSingle(single, house) | Reason::FullHouse(single, house) => {
                (single, Some(house))
            }
            _ => return compose(),
        };
        self.singles.entry((discriminant(reason), single, house)).or_insert_with(compose).clone()
    }
}

impl StoredSolve {
    fn read(connection: &Connection, run: &str, puzzle_id: i64) -> Result<Option<Self>> {
        let mut select = connection.prepare_cached(
            "SELECT p.grid, r.rules, s.step_base, s.steps
             FROM run_rows AS r JOIN solve_rows AS s ON s.run_id = r.id
             JOIN puzzle_rows AS p ON p.id = s.puzzle_id
             WHERE r.name = ? AND s.puzzle_id = ? AND s.step_base IS NOT NULL",
        )?;
        let found = select.query_row((run, puzzle_id), |row| row.try_into()).optional()?;
        let Some::<(Grid, String, i64, i64)>((grid, keys, step_base, count)) = found else {
            return Ok(None);
        };
        let mut select = connection.prepare_cached(
            "SELECT k.rule, k.effect = 'place', t.candidates
             FROM step_rows AS t CROSS JOIN kind_rows AS k ON k.id = t.kind_id
             WHERE t.id > ?1 AND t.id <= ?1 + ?2 ORDER BY t.id",
        )?;
        let steps = select.query_and_then([step_base, count], |row| {
            let candidates = candidates(row.get_ref(2)?.as_bytes().unwrap_or_default());
            let effect = match (row.get(1)?, candidates.as_deref()) {
                (true, Some(&[placed])) => Effect::Place(placed),
                (false, Some(removed)) => Effect::Remove(removed.iter().copied().collect()),
                _ => {
                    let verify = command("verify");
                    return Err(unreadable(format!("a step cannot be read; {verify} says which")));
                }
            };
            Ok((row.get(0)?, effect))
        })?;
        Ok(Some(Self {
            run: run.into(),
            puzzle_id,
            grid,
            keys,
            steps: steps.collect::<Result<_>>()?,
            replayed: (0, Board::new(&grid), Vec::new()),
            sentences: Vec::new(),
        }))
    }

    /// For a backtrack, as in `explain`, that is the position that it restores.
    fn board_before(&mut self, index: usize) -> &Board {
        if index < self.replayed.0 {
            self.replayed = (0, Board::new(&self.grid), Vec::new());
        }
        let (replayed, board, before_guesses) = &mut self.replayed;
        for pair in self.steps[*replayed..=index].windows(2) {
            if pair[0].0 == Rule::GUESS {
                before_guesses.push(board.clone());
            }
            pair[0].1.apply(board);
            if let Some(restored) = before_guesses.pop_if(|_| pair[1].0 == Rule::BACKTRACK) {
                *board = restored;
            }
        }
        *replayed = index;
        board
    }

    /// A sentence needs more than is stored, so the puzzle is solved again, and must take the same steps.
    fn sentence(&mut self, index: usize, walkers: &mut Walkers) -> Result<String> {
        if self.sentences.is_empty() {
            let walker = match walkers.made.entry(self.keys.clone()) {
                Entry::Occupied(made) => made.into_mut(),
                Entry::Vacant(place) => {
                    let rules = RuleSet::from_keys(&self.keys)
                        .map_err(|why| unreadable(why.to_string()))?;
                    place.insert(Walker::new(rules))
                }
            };
            let limit = walkers.context.limit(None);
            let walk = walker.walk(Board::new(&self.grid), Symbols::DIGITS, limit)?;
            let taken =
                walk.solve.steps.iter().map(|step| (step.inference.rule, &step.inference.effect));
            if !taken.eq(self.steps.iter().map(|(rule, effect)| (*rule, effect))) {
                let (run, id) = (&self.run, self.puzzle_id);
                return Err(unreadable(format!(
                    "the rules of `{run}` take other steps on puzzle {id} than those stored; \
                     {} stores them anew",
                    command("solve").switch("redo")
                )));
            }
            self.sentences = walk.moments().map(|moment| walkers.sentence(&moment.hint)).collect();
        }
        Ok(self.sentences[index].as_ref().into())
    }
}

/// The candidates of a row of `step_rows`.
fn candidates(text: &[u8]) -> Option<Vec<Candidate>> {
    let candidate = |group: &[u8]| {
        let [row, column, digit] = <[u8; 3]>::try_from(group).ok()?.map(|byte| byte ^ b'0');
        Some(Candidate::new(Cell::new(row, column)?, Digit::new(digit)?))
    };
    text.chunks(3).map(candidate).collect()
}
