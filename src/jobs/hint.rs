//! What to do next in a position, or what a player has done wrong.

use super::explain::position;
use crate::Context;
use crate::adapters::input::Position;
use crate::engine::board::{Board, Cell, Digit, Grid, Solutions, solutions, solutions_from};
use crate::engine::explain::{Attempt, Hint, Mistake, Symbols};
use crate::engine::limit::{Limit, Stop};
use crate::engine::solver::RuleSet;
use crate::error::{Error, Result};

/// A position, and how much help is wanted.
#[derive(Clone, Debug, Default)]
pub struct HintRequest {
    /// The position in any layout, or `-` for standard input. A `+` marks a player's digit.
    pub position: String,
    /// The puzzle that is being played, in the same way.
    pub givens: Option<String>,
    /// The rules.
    pub rules: RuleSet,
    /// Which inferences to give.
    pub extent: Extent,
}

/// Which inferences to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// The one that a solve would make next.
    #[default]
    Next,
    /// Those that a solve would make up to its next digit.
    UntilPlaced,
    /// Every instance of each rule.
    All,
}

/// The answer: mistakes, or else inferences.
#[derive(Clone, Debug)]
pub struct Advice {
    /// What the position writes for the digits.
    pub symbols: Symbols,
    /// The player's mistakes, in reading order.
    pub mistakes: Vec<Mistake>,
    /// The inferences.
    pub hints: Vec<Hint>,
    /// Why the inferences fall short of what was asked, if they do.
    pub shortfall: Option<String>,
}

/// Finds the advice for a position.
pub fn hint(request: &HintRequest, context: &Context) -> Result<Advice> {
    if request.position == "-" && request.givens.as_deref() == Some("-") {
        return Err(Error::Request("the position and --givens cannot both be `-`".into()));
    }
    let read = position::from_text(&request.position, "not a puzzle", context)?;
    let givens = match &request.givens {
        Some(text) => Some(givens_of(&position::from_text(text, "--givens", context)?, &read)?),
        None => (read.entered != Grid::EMPTY).then(|| Board::new(&position::givens(&read))),
    };
    // A search for every instance heeds no limit within one rule, so the job does not wait for it.
    let (request, own) = (request.clone(), context.clone());
    context.wait_for(move || advise(&read, givens.as_ref(), &request, own.limit(None)))?
}

/// The puzzle, which must write its digits as the position does.
fn givens_of(puzzle: &Position, played: &Position) -> Result<Board> {
    let (theirs, ours) = (position::symbols(puzzle), position::symbols(played));
    let mut grid = position::givens(puzzle);
    if theirs == ours {
        let marks = puzzle.marks.as_deref();
        return Ok(marks.map_or_else(|| Board::new(&grid), |marks| Board::with_marks(&grid, marks)));
    }
    // A symbol that only the position shows may change how the others are numbered.
    for cell in Cell::all() {
        let Some(symbol) = grid.get(cell).map(|digit| theirs.of(digit)) else { continue };
        let digit = Digit::all().find(|&digit| ours.of(digit) == symbol);
        grid.set(cell, Some(digit.ok_or_else(|| lacks(symbol, cell))?));
    }
    Ok(Board::new(&grid))
}

fn lacks(symbol: char, cell: Cell) -> Error {
    Error::Input(format!("the position lacks the given {symbol} in {cell}: is it another puzzle?"))
}

fn advise(
    read: &Position,
    givens: Option<&Board>,
    request: &HintRequest,
    limit: Limit,
) -> Result<Advice> {
    let (symbols, mut board) = (position::symbols(read), read.board.clone());
    if let Some(givens) = givens {
        let attempt = Attempt::new(board.grid(), read.marks.as_deref(), givens.grid())
            .map_err(|given| lacks(symbols.of(given.digit), given.cell))?;
        match solutions_from(givens) {
            Solutions::None => return Err(unsolvable("the givens have", givens, symbols, "")),
            Solutions::Several => {}
            Solutions::One(solution) => {
                let mistakes = attempt.mistakes(&solution);
                if !mistakes.is_empty() {
                    return Ok(Advice { symbols, mistakes, hints: Vec::new(), shortfall: None });
                }
                board = attempt.board();
            }
        }
    }
    if board.is_broken() || solutions_from(&board) == Solutions::None {
        let advice = match givens {
            Some(_) => "; its givens have several, so no one digit is to blame",
            None => "; with --givens, hint finds the mistakes",
        };
        return Err(unsolvable("the position has", &board, symbols, advice));
    }
    let hints = find(&board, request, limit).map_err(|_| Error::interrupted())?;
    let shortfall = shortfall(&board, &hints, request);
    Ok(Advice { symbols, mistakes: Vec::new(), hints, shortfall })
}

fn unsolvable(subject: &str, board: &Board, symbols: Symbols, advice: &str) -> Error {
    let fault = board.contradiction().map(|fault| format!(": {}", symbols.contradiction(fault)));
    Error::Input(format!("{subject} no solution{}{advice}", fault.unwrap_or_default()))
}

fn find(board: &Board, request: &HintRequest, limit: Limit) -> Result<Vec<Hint>, Stop> {
    if request.extent == Extent::All {
        return Hint::all(board, &request.rules, limit);
    }
    let mut hints = Vec::new();
    for hint in Hint::each_from(board, &request.rules, limit) {
        hints.push(hint?);
        if request.extent == Extent::Next || ends_with_a_digit(&hints) {
            break;
        }
    }
    Ok(hints)
}

fn ends_with_a_digit(hints: &[Hint]) -> bool {
    hints.last().is_some_and(|hint| hint.inference.placement().is_some())
}

fn shortfall(board: &Board, hints: &[Hint], request: &HintRequest) -> Option<String> {
    let rules = &request.rules;
    if !hints.is_empty() {
        let is_short = request.extent == Extent::UntilPlaced && !ends_with_a_digit(hints);
        return is_short
            .then(|| format!("No rule of `{}` leads from there to a digit.", rules.name()));
    }
    let has_uniqueness = rules.rules().iter().any(|rule| rule.entry().assumes_unique);
    let is_open = || match rules.scale() {
        Some(_) => solutions_from(board) == Solutions::Several,
        None => solutions(board.grid()) == Solutions::Several,
    };
    Some(if board.is_solved() {
        "The puzzle is solved.".into()
    } else if has_uniqueness && is_open() {
        "No rule applies. The puzzle has several solutions, so rules that assume one were not tried."
            .into()
    } else {
        format!("No rule of `{}` applies.", rules.name())
    })
}
