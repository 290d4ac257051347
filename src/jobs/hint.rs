//! What to do next in a position, or what a player has done wrong.

use std::fmt::{self, Display};

use super::explain::position;
use crate::Context;
use crate::adapters::drawing::walkthrough;
use crate::adapters::input::Position;
use crate::engine::board::{Board, Cell, Digit, Grid, Solutions, solutions, solutions_from};
use crate::engine::explain::{Attempt, Hint, Mistake, Symbols, json, text};
use crate::engine::limit::{Limit, Stop};
use crate::engine::prose::list;
use crate::engine::rating::Scale;
use crate::engine::rules::Inference;
use crate::engine::solver::{RuleSet, find_next};
use crate::error::{Error, Result};
use crate::spelling::field;
use crate::value::{loose, rules_without};

/// A position, and how much help is wanted.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HintRequest {
    /// 81 cells in any symbols, with + before a player's digit, or 729 pencil marks; `-` reads standard input
    #[arg(allow_hyphen_values = true)]
    pub position: String,
    /// The puzzle that is being played. Wrong digits and wrongly erased candidates then come instead of a hint
    #[arg(long, value_name = "PUZZLE", allow_hyphen_values = true)]
    pub givens: Option<String>,
    /// Sets and rules to try, in order, separated by commas [default: classic, and where that stalls, se]
    #[arg(long, value_name = "SET")]
    #[serde(deserialize_with = "loose")]
    pub rules: Option<RuleSet>,
    /// Rules to leave out, separated by commas. With no set named, only the rest of classic is tried
    #[arg(long, value_name = "KEY,...")]
    #[serde(deserialize_with = "loose")]
    pub without: Vec<String>,
    /// Give every instance of each rule, whether or not an easier rule applies
    #[arg(long)]
    pub all: bool,
    /// Give the steps up to the next digit
    #[arg(long)]
    pub until_placed: bool,
}

/// How a position stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// The rules lead on from it.
    Open,
    /// Every cell is filled, and rightly.
    Solved,
    /// No rule applies.
    Stalled,
    /// The player has made mistakes.
    Mistaken,
}

/// A player's mistakes, or else inferences. It prints a sentence for each, in the position's symbols.
///
/// Sentences and pictures are made when they are asked for.
#[derive(Clone, Debug)]
pub struct Advice {
    /// How the position stands.
    pub standing: Standing,
    /// Why the inferences fall short of what was asked, if they do.
    pub shortfall: Option<String>,
    symbols: Symbols,
    mistakes: Vec<Mistake>,
    hints: Vec<Hint>,
}

/// Finds the advice for a position.
///
/// ```
/// let mut request = ninefold::HintRequest::default();
/// request.position = "....7.......258.46.9.6....27..9....1...4.172..3...64..3.....6.5..4.........1.....".into();
/// let advice = ninefold::hint(&request, &ninefold::Context::default())?;
/// assert_eq!(advice.standing, ninefold::Standing::Open);
/// assert!(advice.to_string().starts_with("Naked single: "));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hint(request: &HintRequest, context: &Context) -> Result<Advice> {
    let [all, until_placed, givens] = ["all", "until_placed", "givens"].map(field);
    if request.all && request.until_placed {
        return Err(Error::request(format!("give {all} or {until_placed}, not both")));
    }
    if request.position == "-" && request.givens.as_deref() == Some("-") {
        return Err(Error::request(format!("the position and {givens} cannot both be `-`")));
    }
    let sets = request.sets()?;
    let read = position::from_text(&request.position, "not a puzzle", context)?;
    let givens = match &request.givens {
        Some(text) => {
            Some(givens_of(&position::from_text(text, &givens.to_string(), context)?, &read)?)
        }
        None => (read.entered != Grid::EMPTY).then(|| Board::new(&position::givens(&read))),
    };
    // A search for every instance heeds no limit within one rule, so the job does not wait for it.
    let (request, own) = (request.clone(), context.clone());
    context.wait_for(move || advise(&read, givens.as_ref(), &request, &sets, own.limit(None)))?
}

impl HintRequest {
    /// The sets to try. Each comes into play only where those before it stall.
    fn sets(&self) -> Result<Vec<RuleSet>> {
        let first = rules_without(&self.rules.clone().unwrap_or_default(), &self.without)?;
        // The scale would bring back what was left out.
        let goes_on = self.rules.is_none() && self.without.is_empty();
        Ok([first].into_iter().chain(goes_on.then(|| Scale::Se.into())).collect())
    }
}

impl Advice {
    /// The inferences in order. There are none beside mistakes.
    pub fn inferences(&self) -> impl ExactSizeIterator<Item = &Inference> {
        self.hints.iter().map(|hint| &hint.inference)
    }

    /// An array of the mistakes or the inferences, with enough to draw each.
    pub fn json(&self) -> Vec<u8> {
        json::hints(&self.mistakes, &self.hints)
    }

    /// A picture of the inference with this index, if there is one.
    pub fn svg(&self, index: usize) -> Option<String> {
        Some(walkthrough::hint(self.hints.get(index)?, self.symbols).svg())
    }
}

impl Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::display(f, |out| {
            self.mistakes.iter().try_for_each(|&it| text::mistake(out, it, self.symbols))?;
            self.hints.iter().try_for_each(|it| text::hint(out, it, self.symbols))
        })
    }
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
    sets: &[RuleSet],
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
                    let (standing, hints) = (Standing::Mistaken, Vec::new());
                    return Ok(Advice { standing, shortfall: None, symbols, mistakes, hints });
                }
                board = attempt.board();
            }
        }
    }
    if board.is_broken() || solutions_from(&board) == Solutions::None {
        let advice = match givens {
            Some(_) => "; its givens have several, so no one digit is to blame".into(),
            None => format!("; with {}, hint finds the mistakes", field("givens")),
        };
        return Err(unsolvable("the position has", &board, symbols, &advice));
    }
    let hints = find(&board, request, sets, limit).map_err(|_| Error::interrupted())?;
    let (standing, shortfall) = match &hints[..] {
        [] if board.is_solved() => (Standing::Solved, Some("The puzzle is solved.".into())),
        [] => (Standing::Stalled, Some(stalled(&board, sets))),
        [.., last] if request.until_placed && last.inference.placement().is_none() => (
            Standing::Open,
            Some(format!("No rule of {} leads from there to a digit.", names(sets))),
        ),
        _ => (Standing::Open, None),
    };
    Ok(Advice { standing, shortfall, symbols, mistakes: Vec::new(), hints })
}

fn unsolvable(subject: &str, board: &Board, symbols: Symbols, advice: &str) -> Error {
    let fault = board.contradiction().map(|fault| format!(": {}", symbols.contradiction(fault)));
    Error::Input(format!("{subject} no solution{}{advice}", fault.unwrap_or_default()))
}

fn find(
    start: &Board,
    request: &HintRequest,
    sets: &[RuleSet],
    limit: Limit,
) -> Result<Vec<Hint>, Stop> {
    if request.all {
        let mut each = sets.iter().map(|rules| Hint::all(start, rules, limit));
        return each.find(|found| !matches!(found.as_deref(), Ok([]))).unwrap_or(Ok(Vec::new()));
    }
    let (mut board, mut hints) = (start.clone(), Vec::new());
    while let Some(found) = sets.iter().find_map(|set| find_next(&board, set, limit).transpose()) {
        let hint = Hint::new(&board, found?);
        let is_enough = !request.until_placed || hint.inference.placement().is_some();
        hint.inference.effect.apply(&mut board);
        hints.push(hint);
        if is_enough {
            break;
        }
    }
    Ok(hints)
}

fn stalled(board: &Board, sets: &[RuleSet]) -> String {
    let was_held_back = |rules: &RuleSet| {
        let solutions = || match rules.scale() {
            Some(_) => solutions_from(board),
            None => solutions(board.grid()),
        };
        rules.rules().iter().any(|rule| rule.entry().assumes_unique)
            && solutions() == Solutions::Several
    };
    if sets.iter().any(was_held_back) {
        "No rule applies. The puzzle has several solutions, so rules that assume one were not tried."
            .into()
    } else {
        format!("No rule of {} applies.", names(sets))
    }
}

fn names(sets: &[RuleSet]) -> String {
    list(sets.iter().map(|rules| format!("`{}`", rules.name())), "or")
}
