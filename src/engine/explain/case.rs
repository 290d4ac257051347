//! An inference with all that is needed to put it in words.

use super::Symbols;
use crate::engine::board::{Board, Cell, Cells, Digits};
use crate::engine::prose::list;
use crate::engine::rules::Inference;

/// An inference in the position where it applies, and the symbols to speak in.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub board: &'a Board,
    pub inference: &'a Inference,
    pub symbols: Symbols,
}

impl<'a> Case<'a> {
    /// The case of `inference` on `board`.
    pub fn new(board: &'a Board, inference: &'a Inference, symbols: Symbols) -> Self {
        Self { board, inference, symbols }
    }

    /// `r1c1 {1,2} and r1c5 {2,7}`.
    pub fn marked(self, cells: Cells) -> String {
        let marks = |cell: Cell| self.symbols.braced(self.board.marks(cell));
        list(cells.iter().map(|cell| format!("{cell} {}", marks(cell))), "and")
    }

    /// `r1c1 r1c5 {1,2,7}`.
    pub fn set(self, cells: Cells) -> String {
        let members: Vec<_> = cells.iter().map(|cell| cell.to_string()).collect();
        let digits = cells.iter().flat_map(|cell| self.board.marks(cell)).collect();
        format!("{} {}", members.join(" "), self.symbols.braced(digits))
    }

    /// The digits of the candidates that the inference removes.
    pub fn removed(self) -> Digits {
        self.inference.removals().map(|candidate| candidate.digit).collect()
    }
}
