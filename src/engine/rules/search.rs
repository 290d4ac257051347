//! How a listed rule finds its instances.

use super::{Changes, Flow, Sink};
use crate::engine::board::{Board, Candidates, Digits, Houses};

/// A function that reports every instance of a rule, the one to apply first.
#[derive(Clone, Copy)]
pub enum Search {
    /// One that reads the whole board.
    Whole(fn(&Board, &mut Sink) -> Flow),
    /// One whose instances each depend on the places of one digit. It is told which digits to try.
    ByDigit(fn(&Board, Digits, &mut Sink) -> Flow),
    /// One whose instances each depend on a few houses. It is told those of which one must take part.
    ByHouse(fn(&Board, Houses, &mut Sink) -> Flow),
}

impl Search {
    /// Searches everywhere.
    pub fn run(self, board: &Board, sink: &mut Sink) -> Flow {
        self.run_since(board, &mut { Candidates::EMPTY }, sink)
    }

    /// Searches only where the board differs from the `barren` candidates, which have no instance.
    /// The sink must end the search at the first instance: if it is never ended, the board is barren too.
    #[inline(always)]
    pub fn run_since(self, board: &Board, barren: &mut Candidates, sink: &mut Sink) -> Flow {
        let changes = || Changes::between(barren, board.all_candidates());
        match self {
            Self::Whole(search) => return search(board, sink),
            Self::ByDigit(search) => search(board, changes().digits, sink)?,
            Self::ByHouse(search) => search(board, changes().houses(), sink)?,
        }
        *barren = *board.all_candidates();
        Flow::Continue(())
    }
}
