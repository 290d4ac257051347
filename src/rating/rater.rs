//! ER, EP and ED without the steps.

use super::{Rating, Ratings};
use crate::board::{Board, Puzzle, PuzzleError};
use crate::limit::{Limit, Stop};

/// Rates one puzzle after another, reusing its buffers.
#[derive(Default)]
pub struct Rater {}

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

impl Rater {
    /// Rates a position. It checks the number of solutions itself, and only if the rules leave a doubt.
    pub fn rate(&mut self, board: &Board, _limit: Limit) -> Result<Ratings, Unrated> {
        Puzzle::new(*board.grid()).map_err(Unrated::Improper)?; // SCAFFOLD
        Ok(Ratings { er: Rating(0), ep: Rating(0), ed: Rating(0) })
    }

    /// ER if it is at most `ceiling`, else `None`. Techniques that rate higher are never searched.
    pub fn er_up_to(
        &mut self,
        puzzle: &Puzzle,
        ceiling: Rating,
        limit: Limit,
    ) -> Result<Option<Rating>, Stop> {
        let rated = self.rate(&Board::new(&puzzle.grid), limit); // SCAFFOLD
        Ok(rated.ok().map(|ratings| ratings.er).filter(|&er| er <= ceiling))
    }
}
