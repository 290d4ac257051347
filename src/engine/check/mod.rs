//! Judging other people's answers and moves.

mod deducer;
mod judgement;
mod notation;

pub use judgement::{Judgement, Move, MoveVerdict, Verdict};
pub use notation::read_moves;

use self::deducer::Deducer;
use crate::engine::board::{Board, Candidate, Grid, Puzzle};
use crate::engine::limit::{Limit, Stop};
use crate::engine::rules::Rule;
use crate::engine::solver::RuleSet;

/// Compares an answer with the puzzle's solution.
pub fn judge_answer(puzzle: &Puzzle, answer: &Grid) -> Judgement {
    let (mut is_changed, mut wrong, mut blank) = (false, 0, 0);
    let cells = puzzle.grid.values().iter().zip(puzzle.solution.values()).zip(answer.values());
    for ((&given, &right), &written) in cells {
        is_changed |= (given != 0) & (written != given);
        wrong += u8::from((written != 0) & (written != right));
        blank += u8::from(written == 0);
    }
    let verdict = match (is_changed, wrong, blank) {
        (true, ..) => Verdict::ChangedGiven,
        (_, 1.., _) => Verdict::Wrong,
        (.., 1..) => Verdict::Incomplete,
        _ => Verdict::Right,
    };
    Judgement { wrong_cells: Some(wrong), blank_cells: Some(blank), ..verdict.into() }
}

/// Judges one list of moves after another by the same rules, reusing its buffers.
pub struct Judge(Deducer);

impl Judge {
    /// A judge for whom a move is deduced if these rules lead to it.
    pub fn new(rules: RuleSet) -> Self {
        Self(Deducer::new(rules))
    }

    /// Judges each move up to the first illegal or wrong one, and as the answer the grid that all of
    /// them make, in which a later move overwrites an earlier one.
    pub fn moves(
        &mut self,
        puzzle: &Puzzle,
        moves: &[Candidate],
        limit: Limit,
    ) -> Result<Judgement, Stop> {
        let mut answer = puzzle.grid;
        moves.iter().for_each(|placed| answer.set(placed.cell, Some(placed.digit)));
        let mut judgement = judge_answer(puzzle, &answer);
        judgement.moves.reserve(moves.len().min(81));
        let (mut board, mut guesses) = (Board::new(&puzzle.grid), 0);
        for (seq, &placed) in (1..).zip(moves) {
            let Candidate { cell, digit } = placed;
            let right = puzzle.solution.get(cell).expect("a solution is full");
            let is_empty = board.digit(cell).is_none();
            let rule = match is_empty {
                true => self.0.lead_to(Candidate::new(cell, right), &mut board, limit)?,
                false => None,
            };
            let is_held = || cell.peers().iter().any(|peer| board.digit(peer) == Some(digit));
            let verdict = match rule {
                Some(_) if digit == right => MoveVerdict::Deduced,
                None if digit == right && is_empty => MoveVerdict::Guess,
                _ if !is_empty || is_held() => MoveVerdict::Illegal,
                _ => MoveVerdict::Wrong,
            };
            if matches!(verdict, MoveVerdict::Illegal | MoveVerdict::Wrong) {
                judgement.moves.push(Move::new(seq, placed, verdict, None));
                judgement.first_fault = Some(seq);
                judgement.needed = is_empty.then(|| rule.unwrap_or(Rule::GUESS));
                break;
            }
            guesses += u8::from(verdict == MoveVerdict::Guess);
            judgement.moves.push(Move::new(seq, placed, verdict, rule));
            board.place(placed);
        }
        Ok(Judgement { guesses: Some(guesses), ..judgement })
    }
}
