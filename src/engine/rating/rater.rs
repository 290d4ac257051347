//! ER, EP and ED without the steps.

use std::mem::take;

use super::bulk::{Placed, place_singles};
use super::{Rating, Ratings, Scale};
use crate::engine::board::{Board, Candidates, Puzzle, PuzzleError, Solutions, solutions_from};
use crate::engine::ladder::rungs::{Rung, Search};
use crate::engine::ladder::{MIXED_CHAIN, Procedure, Technique, Uniqueness, Want, suits};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::{Effect, Flow};

/// Rates one puzzle after another, reusing its buffers.
///
/// It takes the steps of the solver, but for two shortcuts. The first techniques of a ladder lead to the
/// same grid in any order, so those that cannot raise ER are applied in bulk once EP is fixed. And it stops
/// as soon as it knows that no later step can raise ER.
#[derive(Default)]
pub struct Rater {
    scale: Scale,
    procedure: Procedure,
}

/// How far a rating got before it gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfinished {
    /// Why it gave up.
    pub stop: Stop,
    /// The highest rating so far, a lower bound on ER. 0.0 before the first step.
    pub reached: Rating,
    /// EP, if a digit was placed.
    pub ep: Option<Rating>,
    /// ED, if a step was made.
    pub ed: Option<Rating>,
}

/// Why there is no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrated {
    /// The position does not have exactly one solution.
    Improper(PuzzleError),
    /// The limit was reached.
    Unfinished(Unfinished),
}

/// The techniques above this rating are sound only with one solution, or slow without.
const LAST_PLAIN: Rating = Rating(44);

/// The highest rating among the techniques whose order does not matter.
fn last_confluent(scale: Scale) -> Rating {
    if scale == Scale::Se { LAST_PLAIN } else { Rating(40) }
}

/// A solve under way.
struct Climb<'a> {
    start: &'a Board,
    /// The position, unless it is solved.
    board: Board,
    is_solved: bool,
    /// `None` until the solutions have been counted.
    uniqueness: Option<Uniqueness>,
    /// What chains in bulk have refuted so far. The board follows the steps, and may still have it.
    refuted: Candidates,
    er: Rating,
    ep: Option<Rating>,
    ed: Option<Rating>,
}

impl Rater {
    /// A rater for this scale.
    pub fn new(scale: Scale) -> Self {
        Self { scale, procedure: Procedure::default() }
    }

    /// Rates a position. It checks the number of solutions itself, and only if the rules leave a doubt.
    pub fn rate(&mut self, board: &Board, limit: Limit) -> Result<Ratings, Unrated> {
        let mut climb = Climb::new(board);
        self.climb(&mut climb, Rating::STUCK, limit)?;
        if climb.board.is_broken() {
            return Err(Unrated::Improper(PuzzleError::unsolvable(board.grid())));
        }
        if board.is_solved() {
            return Err(Unrated::Improper(PuzzleError::Solved));
        }
        let er = if climb.is_solved { climb.er } else { Rating::STUCK };
        Ok(Ratings { er, ep: climb.ep.unwrap_or(Rating(0)), ed: climb.ed.unwrap_or(Rating(0)) })
    }

    /// Solves as far as the techniques up to `ceiling` go; higher ones are never searched. Gives the
    /// highest rating taken, which a long chain can put above `ceiling`, and how many cells are left.
    pub fn climb_to(
        &mut self,
        puzzle: &Puzzle,
        ceiling: Rating,
        limit: Limit,
    ) -> Result<(Rating, usize), Stop> {
        let board = Board::new(&puzzle.grid);
        let mut climb = Climb { uniqueness: Some(Uniqueness::Assured), ..Climb::new(&board) };
        match self.climb(&mut climb, ceiling, limit) {
            Err(Unrated::Unfinished(unfinished)) => Err(unfinished.stop),
            _ => Ok((climb.er, if climb.is_solved { 0 } else { climb.board.empty().len() })),
        }
    }

    /// Takes steps until the board is full or broken, or no step is left that rates up to `ceiling`.
    fn climb(&mut self, climb: &mut Climb, ceiling: Rating, limit: Limit) -> Result<(), Unrated> {
        // Trying to finish with chains pays only while chains apply, and after a failure only with new means.
        let mut has_new_means = false;
        loop {
            climb.is_solved = climb.board.is_solved();
            if climb.ep.is_some() && !climb.is_solved && !climb.board.is_broken() {
                Placed { er: climb.er, is_solved: climb.is_solved } =
                    place_singles(&mut climb.board, climb.er, ceiling);
            }
            if climb.board.is_broken() || climb.is_solved || climb.er > ceiling {
                return Ok(());
            }
            let Some((rung, effect, rating)) = self.find(climb, ceiling, limit)? else {
                return Ok(());
            };
            has_new_means |= rating > climb.er || rung.floor > MIXED_CHAIN;
            let er = climb.er.max(rating);
            let is_final = matches!(rung.search, Search::Chains(Technique::Loops))
                && (MIXED_CHAIN..=ceiling).contains(&er)
                && take(&mut has_new_means)
                && self.chains_finish(climb, &effect, er);
            climb.take(effect, rating);
            if is_final {
                (climb.is_solved, climb.ep) = (true, climb.ep.or(Some(er)));
                return Ok(());
            }
        }
    }

    /// Whether a step, singles and the forcing and cell chains that rate at most `er` solve the position, all at once.
    ///
    /// If so, ER is final. A chain stands until its work is done or a single appears, so every later
    /// position has one of these steps, and the techniques before it all rate lower. Region chains do not
    /// stand, since the reference passes over some.
    fn chains_finish(&mut self, climb: &mut Climb, step: &Effect, er: Rating) -> bool {
        // The search for the step has done most of the work for the position before it.
        climb.refuted |= self.procedure.refuted(&climb.board, er);
        let mut board = climb.board.clone();
        step.apply(&mut board);
        loop {
            board.remove_all(&climb.refuted);
            if place_singles(&mut board, er, er).is_solved {
                return true;
            }
            let refuted = self.procedure.refuted(&board, er);
            if refuted.is_empty() {
                return false;
            }
            climb.refuted |= refuted;
        }
    }

    /// The next step, or all of a technique's as one if none can matter, with its technique and its rating.
    fn find(
        &mut self,
        climb: &mut Climb,
        ceiling: Rating,
        limit: Limit,
    ) -> Result<Option<(&'static Rung, Effect, Rating)>, Unrated> {
        // Until EP is fixed every step counts, however low it rates.
        let free =
            if climb.ep.is_some() { climb.er.min(last_confluent(self.scale)) } else { Rating(0) };
        let (mut rating, mut placement, mut removals) = (None, None, Candidates::EMPTY);
        for (place, rung) in self.scale.ladder().take_while(|(_, rung)| rung.floor <= ceiling) {
            if rung.redundant_from <= free {
                continue;
            }
            if rung.floor > LAST_PLAIN {
                let uniqueness = climb.uniqueness().map_err(Unrated::Improper)?;
                if !suits(rung, &climb.board, uniqueness) {
                    continue;
                }
            }
            let searched = self.procedure.search(
                place,
                &climb.board,
                Want::Best,
                limit,
                |inference, rated| {
                    rating = Some(rated);
                    match inference.effect {
                        Effect::Place(candidate) => placement = Some(candidate),
                        Effect::Remove(more) => removals |= more,
                    }
                    if placement.is_none()
                        && rated <= free
                        && matches!(rung.search, Search::Fixed(..))
                    {
                        Flow::Continue(())
                    } else {
                        Flow::Break(())
                    }
                },
            );
            searched.map_err(|stop| {
                Unrated::Unfinished(Unfinished {
                    stop,
                    reached: climb.er,
                    ep: climb.ep,
                    ed: climb.ed,
                })
            })?;
            if let Some(rating) = rating {
                let effect = placement.map_or(Effect::Remove(removals), Effect::Place);
                return Ok(Some((rung, effect, rating)));
            }
        }
        Ok(None)
    }
}

impl<'a> Climb<'a> {
    fn new(start: &'a Board) -> Self {
        Self {
            start,
            board: start.clone(),
            is_solved: false,
            uniqueness: None,
            refuted: Candidates::EMPTY,
            er: Rating(0),
            ep: None,
            ed: None,
        }
    }

    fn take(&mut self, effect: Effect, rating: Rating) {
        effect.apply(&mut self.board);
        self.er = self.er.max(rating);
        self.ed.get_or_insert(rating);
        if matches!(effect, Effect::Place(_)) {
            self.ep.get_or_insert(self.er);
        }
    }

    /// The steps so far keep every solution, so they are counted from here, where that is quicker.
    fn uniqueness(&mut self) -> Result<Uniqueness, PuzzleError> {
        if let Some(known) = self.uniqueness {
            return Ok(known);
        }
        match solutions_from(&self.board) {
            Solutions::None => return Err(PuzzleError::unsolvable(self.start.grid())),
            Solutions::Several => return Err(PuzzleError::MultipleSolutions),
            Solutions::One(_) => {}
        }
        Ok(*self.uniqueness.insert(Uniqueness::Assured))
    }
}
