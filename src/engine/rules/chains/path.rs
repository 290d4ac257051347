//! Writing down a chain, link by link.

use crate::engine::board::{Candidate, Cell, Digit, House};
use crate::engine::rules::{Branch, Cause, Node, Statement};

/// A chain in which each statement follows from the one before.
pub struct Path {
    nodes: Branch,
    last: Candidate,
}

impl Path {
    /// Assumes that `cell` is not `digit`.
    pub fn unless(cell: Cell, digit: Digit) -> Self {
        let last = Candidate::new(cell, digit);
        let statement = Statement { candidate: last, holds: false };
        let mut nodes = Vec::with_capacity(12);
        nodes.push(Node { statement, parents: Vec::new(), cause: Cause::Assumption });
        Self { nodes, last }
    }

    /// The same cell is then `digit`.
    pub fn so_is(self, digit: Digit) -> Self {
        let candidate = Candidate::new(self.last.cell, digit);
        self.then(Statement { candidate, holds: true }, Cause::Cell)
    }

    /// `house` then has the same digit in `cell`.
    pub fn so_in(self, house: House, cell: Cell) -> Self {
        let candidate = Candidate::new(cell, self.last.digit);
        self.then(Statement { candidate, holds: true }, Cause::House(house))
    }

    /// `peer` is then not the same digit.
    pub fn so_not(self, peer: Cell) -> Self {
        let candidate = Candidate::new(peer, self.last.digit);
        self.so_excludes(candidate)
    }

    /// `candidate`, in the same cell or on the same digit, is then false.
    pub fn so_excludes(self, candidate: Candidate) -> Self {
        let cause = exclusion(self.last, candidate);
        self.then(Statement { candidate, holds: false }, cause)
    }

    /// The finished chain.
    pub fn end(self) -> Branch {
        self.nodes
    }

    fn then(mut self, statement: Statement, cause: Cause) -> Self {
        self.nodes.push(Node { statement, parents: vec![self.nodes.len() - 1], cause });
        Self { last: statement.candidate, ..self }
    }
}

/// Why one candidate being true makes another false.
pub fn exclusion(placed: Candidate, excluded: Candidate) -> Cause {
    let shared = (placed.cell.houses() & excluded.cell.houses()).first();
    shared.filter(|_| placed.cell != excluded.cell).map_or(Cause::Cell, Cause::House)
}

/// The chain through cells that each take a digit, starting from the first not being `digit`.
pub fn through_cells(digit: Digit, taken: &[Candidate]) -> Branch {
    let start = Path::unless(taken[0].cell, digit).so_is(taken[0].digit);
    let path = taken[1..].iter().fold(start, |path, next| path.so_not(next.cell).so_is(next.digit));
    path.end()
}
