//! Stated solutions that stand apart from their puzzles: below, above, or at the back of a book.

use std::collections::VecDeque;

use super::{Held, Resolver};
use crate::adapters::input::cells::{changed_given, misfit};
use crate::adapters::input::emit::Flow;
use crate::adapters::input::record::{Form, is_open};
use crate::adapters::input::text::Text;
use crate::adapters::input::{likeness, names, prose};
use crate::engine::board::Grid;

/// How many puzzles are remembered for solutions that come after all of them.
const REMEMBERED: usize = 100_000;

/// How many of those may be passed over, for a solution that is missing or damaged.
const MISSING: usize = 8;

/// How far a list is looked into for a second puzzle with its solution.
const PAIR_REACH: usize = 400;

#[derive(Default)]
pub struct Solutions {
    /// The latest puzzle, while its solution may follow.
    pub unanswered: Option<Grid>,
    /// The unanswered puzzles before it, unless they are a plain list.
    earlier: VecDeque<Grid>,
    /// A grid that is called a solution, and may be that of the next puzzle.
    pub(super) early: Option<Held>,
    /// Whether solutions follow their puzzles in this file.
    is_paired: bool,
}

impl Solutions {
    /// Begins to wait for the solution of a puzzle, unless it has one.
    #[inline]
    pub(super) fn open(&mut self, puzzle: &mut Held, form: Option<Form>) {
        self.pass_on(form);
        let grid = &puzzle.cells.grid;
        if let Some(early) =
            self.early.take_if(|early| changed_given(grid, &early.cells.grid).is_none())
        {
            puzzle.entry.stated = Some(Box::new(Ok(early.cells)));
        } else if grid.values().contains(&0) {
            self.unanswered = Some(*grid);
        }
    }

    /// Ends the wait for a solution right below the latest puzzle.
    #[inline]
    pub fn pass_on(&mut self, form: Option<Form>) {
        let puzzle = self.unanswered.take();
        if form != Some(Form::List) && self.earlier.len() < REMEMBERED {
            self.earlier.extend(puzzle);
        }
    }
}

impl Resolver<'_, '_> {
    /// Whether a solution of the latest puzzle would be the first in its file.
    pub fn is_unpaired(&self) -> bool {
        self.solutions.unanswered.is_some() && !self.solutions.is_paired && self.items < 3
    }

    /// If a grid is that solution, looks for statistics or another solution in the `text` ahead. Without
    /// them, a solution in a plain list is a fault.
    pub fn look_for_pairs(&mut self, grid: &Grid, text: &mut Text) {
        let is_solution = |line: &str| {
            let is_statistic = prose::property(line).is_some_and(|it| prose::is_statistic(it.0));
            let is_full = likeness::spans(line).iter().any(|span| !is_open(&span.reading));
            (is_statistic || is_full || prose::is_remark(line)).then_some(())
        };
        let is_answer = self.solutions.unanswered.is_some_and(|it| misfit(&it, grid).is_none());
        self.solutions.is_paired |= is_answer && text.look_ahead(PAIR_REACH, is_solution).is_some();
    }

    pub(super) fn awaits_solution(&self) -> bool {
        self.solutions.unanswered.is_some()
            && (self.solutions.is_paired || self.notes.end_with("solution"))
    }

    /// Takes a nearly full grid, which goes by `name`, as a stated solution, or else gives it back.
    pub(super) fn solution(&mut self, form: Form, name: &str, grid: Held) -> Flow<Option<Held>> {
        let full = grid.cells.grid;
        let is_labelled = names::is_solution(name) || self.notes.end_with("solution");
        let is_listed = form == Form::List && !self.is_document;
        // A solution with a slip still has nearly all of the givens.
        let fits = |puzzle: &Grid| {
            let pairs = puzzle.values().iter().zip(full.values());
            let changed = pairs.filter(|&(&given, &digit)| given != 0 && given != digit).count();
            changed <= 1 && puzzle.clues() < full.clues()
        };
        let solutions = &mut self.solutions;
        let is_next = solutions.unanswered.as_ref().is_some_and(fits);
        let at_back = solutions.earlier.iter().take(MISSING).position(fits).filter(|_| !is_next);
        if let Some(at) = at_back {
            let puzzle = solutions.earlier.drain(..=at).next_back();
            if let Some(cause) = puzzle.and_then(|puzzle| misfit(&puzzle, &full)) {
                let message = format!("the stated solution does not fit the puzzle: {cause}");
                self.out.skipped(grid.line, message)?;
            }
            self.forget_notes();
            return Ok(None);
        }
        let is_expected = is_labelled || solutions.is_paired && (is_next || grid.cells.is_full());
        match solutions.unanswered.take_if(|_| is_expected || is_next && !is_listed) {
            Some(puzzle) => {
                solutions.is_paired = true;
                self.forget_notes();
                match &mut self.held {
                    Some(held) => held.entry.stated = Some(Box::new(Ok(grid.cells))),
                    // The puzzle went on before a wait, so a wrong solution is refused by itself.
                    None if misfit(&puzzle, &full).is_some() => return Ok(Some(grid)),
                    None => {}
                }
            }
            None if names::is_solution(name) && form != Form::List => {
                self.release()?;
                self.solutions.early = Some(grid);
            }
            None => return Ok(Some(grid)),
        }
        Ok(None)
    }
}
