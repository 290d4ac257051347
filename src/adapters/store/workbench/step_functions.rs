//! SQL functions on a stored step: the position before it, and its sentence.

mod solve;
mod supply;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::functions::FunctionFlags;
use rusqlite::types::{Assign, ToSql, ValueRef};

use crate::adapters::store::Store;
use crate::error::Result;
use solve::StoredSolve;
use supply::Supply;

/// A query goes through one solve after another, or through a few side by side.
const SOLVES_KEPT: usize = 8;

/// What a function gives for the step with this index.
type Answer = fn(&mut StoredSolve, usize, &mut Supply) -> Result<Vec<u8>>;

const FUNCTIONS: [(&str, Answer); 3] = [
    ("grid_before", |solve, index, _| Ok(solve.board_before(index).grid().to_ascii().into())),
    ("marks_before", |solve, index, _| Ok(solve.board_before(index).marks_to_ascii().into())),
    ("step_text", |solve, index, supply| {
        supply.add_sentences(solve)?;
        Ok(solve.sentence(index).into())
    }),
];

/// The solves that were last asked about.
struct Solves {
    supply: Supply,
    recent: VecDeque<StoredSolve>,
}

/// Bytes that are known to be UTF-8.
struct Text(Vec<u8>);

/// Adds the functions to a store's connection. Each gives null where no such step is stored.
pub fn register(store: &Store) -> Result<()> {
    let solves = Arc::new(Mutex::new(Solves { supply: Supply::new(store)?, recent: [].into() }));
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, answer) in FUNCTIONS {
        let solves = solves.clone();
        store.connection.create_scalar_function(name, 3, flags, move |call| {
            let failed = |cause: String| rusqlite::Error::UserFunctionError(cause.into());
            let (run, puzzle_id, seq) = match (call.get_raw(0), call.get_raw(1), call.get_raw(2)) {
                (ValueRef::Text(run), ValueRef::Integer(id), ValueRef::Integer(seq)) => {
                    (run, id, seq)
                }
                (
                    ValueRef::Null | ValueRef::Text(_),
                    ValueRef::Null | ValueRef::Integer(_),
                    ValueRef::Null | ValueRef::Integer(_),
                ) => return Ok(None),
                _ => {
                    return Err(failed(format!(
                        "{name}() takes a run's name, a puzzle_id and a seq"
                    )));
                }
            };
            let mut solves = solves.lock().unwrap_or_else(PoisonError::into_inner);
            solves
                .ask(answer, run, puzzle_id, seq)
                .map_err(|why| failed(format!("{name}(): {}", why.unspelled())))
        })?;
    }
    Ok(())
}

impl Solves {
    fn ask(&mut self, answer: Answer, run: &[u8], id: i64, seq: i64) -> Result<Option<Text>> {
        let is_meant = |solve: &StoredSolve| solve.puzzle_id == id && solve.run.as_bytes() == run;
        let known = self.recent.iter().position(is_meant);
        if known.is_none() {
            let Some(solve) = self.supply.solve(&String::from_utf8_lossy(run), id)? else {
                return Ok(None);
            };
            self.recent.truncate(SOLVES_KEPT - 1);
            self.recent.push_front(solve);
        }
        let solve = &mut self.recent[known.unwrap_or(0)];
        if !(1..=solve.step_count() as i64).contains(&seq) {
            return Ok(None);
        }
        Ok(Some(Text(answer(solve, seq as usize - 1, &mut self.supply)?)))
    }
}

impl ToSql for Text {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        ValueRef::Text(&self.0).to_sql(assign)
    }
}
