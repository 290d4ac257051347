//! What-if: trying a candidate with singles alone.

use super::path::exclusion;
use crate::engine::board::{Board, Candidate, Candidates, Cells, Contradiction, Digits, House};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::basic::singles;
use crate::engine::rules::shapes::{Forcing, Form};
use crate::engine::rules::{Branch, Cause, Finding, Flow, Node, Reason, Sink, Statement};

/// What-if. Assume a candidate and follow singles. If a cell runs out of candidates, or a digit out of
/// places in a house, the candidate is false. The one branch holds just the steps that this needs,
/// and its last two nodes clash.
///
/// Cells with two candidates come first, since a removal there fills the cell.
#[apply(hot)]
pub fn what_if(board: &Board, sink: &mut Sink) -> Flow {
    let pairs = board.cells_with(2);
    // What follows from a harmless assumption is harmless too.
    let mut harmless = Candidates::EMPTY;
    for cell in pairs.iter().chain(board.empty() - pairs) {
        for assumed in board.marks(cell).iter().map(|digit| Candidate::new(cell, digit)) {
            if harmless.contains(assumed) {
                continue;
            }
            let mut placed = Candidates::EMPTY;
            if follow(board, assumed, |candidate, _| placed.insert(candidate)).is_broken() {
                sink(finding(board, assumed))?;
            } else {
                harmless |= placed;
            }
        }
    }
    Flow::Continue(())
}

/// Places `assumed` and then singles, until none is left or the board breaks. Shows each placement to
/// `observe` before it is made.
#[inline(always)]
fn follow(board: &Board, assumed: Candidate, mut observe: impl FnMut(Candidate, Cause)) -> Board {
    let mut board = board.clone();
    let mut next = Some((assumed, Cause::Assumption));
    while let Some((candidate, cause)) = next {
        observe(candidate, cause);
        board.place(candidate);
        next = if board.is_broken() { None } else { next_single(&board) };
    }
    board
}

#[inline(always)]
fn next_single(board: &Board) -> Option<(Candidate, Cause)> {
    if let Some(cell) = board.cells_with(1).first() {
        return Some((Candidate::new(cell, board.marks(cell).first()?), Cause::Cell));
    }
    let mut first = None;
    let _ = singles::each_hidden(board, |candidate, house| {
        first = Some((candidate, Cause::House(house)));
        Flow::Break(())
    });
    first
}

fn finding(board: &Board, assumed: Candidate) -> Finding {
    let mut trial = Trial { start: board, placements: Vec::new() };
    let end = follow(board, assumed, |candidate, cause| trial.placements.push((candidate, cause)));
    let branch = end.contradiction().and_then(|fault| trial.proof(fault));
    let shape = Forcing {
        form: Form::Contradiction,
        digits: Digits::of(assumed.digit),
        cells: Cells::of(assumed.cell),
        length: branch.iter().flatten().map(|node| node.parents.len() as u16).sum(),
    };
    let reason = Reason::Forcing(shape, branch.into_iter().collect());
    Finding::remove(Candidates::of_digit(assumed.digit, Cells::of(assumed.cell)), reason)
}

/// The placements that led from `start` to a contradiction, the assumption first.
struct Trial<'a> {
    start: &'a Board,
    placements: Vec<(Candidate, Cause)>,
}

impl Trial<'_> {
    /// The steps that `fault` depends on. The option of its cell or house that was lost last is shown
    /// to be both true and false.
    fn proof(&self, fault: Contradiction) -> Option<Branch> {
        let (options, cause) = match fault {
            Contradiction::NoCandidate(cell) => {
                (self.start.select(Digits::ALL, Cells::of(cell)), Cause::Cell)
            }
            Contradiction::NoPlace(digit, house) => {
                (self.start.select(Digits::of(digit), house.cells()), Cause::House(house))
            }
            Contradiction::Repeated(..) => return None,
        };
        let last = options.iter().max_by_key(|&option| self.remover(option))?;
        let mut branch = Branch::new();
        self.prove_placement(0, &mut branch);
        let parents = self.prove_alternatives(last, &cause, &mut branch);
        self.prove_removal(last, &mut branch);
        branch.push(Node { statement: Statement { candidate: last, holds: true }, parents, cause });
        Some(branch)
    }

    /// The first placement that rules a candidate out.
    fn remover(&self, lost: Candidate) -> Option<usize> {
        self.placements.iter().position(|(placed, _)| match placed.digit == lost.digit {
            true => placed.cell.sees(lost.cell),
            false => placed.cell == lost.cell,
        })
    }

    /// Adds a placement to `branch`, after all that it rests on, and gives its index.
    fn prove_placement(&self, index: usize, branch: &mut Branch) -> usize {
        let (candidate, cause) = self.placements[index].clone();
        add_once(branch, Statement { candidate, holds: true }, |branch| {
            (self.prove_alternatives(candidate, &cause, branch), cause)
        })
    }

    fn prove_removal(&self, lost: Candidate, branch: &mut Branch) -> Option<usize> {
        let index = self.remover(lost)?;
        Some(add_once(branch, Statement { candidate: lost, holds: false }, |branch| {
            (vec![self.prove_placement(index, branch)], exclusion(self.placements[index].0, lost))
        }))
    }

    /// Proves the loss of every other option of the cell or house that makes `single` a single.
    fn prove_alternatives(
        &self,
        single: Candidate,
        cause: &Cause,
        branch: &mut Branch,
    ) -> Vec<usize> {
        let in_house = |house: &House| self.start.select(Digits::of(single.digit), house.cells());
        let options = match cause {
            Cause::Cell => self.start.select(Digits::ALL, Cells::of(single.cell)),
            Cause::House(house) => in_house(house),
            Cause::Assumption | Cause::Rule(_) => Candidates::EMPTY,
        };
        let others = options.iter().filter(|&option| option != single);
        others.filter_map(|other| self.prove_removal(other, branch)).collect()
    }
}

/// The index of `statement` in `branch`, where it is added with its parents and cause if it is new.
fn add_once(
    branch: &mut Branch,
    statement: Statement,
    derive: impl FnOnce(&mut Branch) -> (Vec<usize>, Cause),
) -> usize {
    branch.iter().position(|node| node.statement == statement).unwrap_or_else(|| {
        let (parents, cause) = derive(branch);
        branch.push(Node { statement, parents, cause });
        branch.len() - 1
    })
}
