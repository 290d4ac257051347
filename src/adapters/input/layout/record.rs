//! Which of a record's values is the puzzle, and which the solution.

use crate::adapters::input::Entry;
use crate::adapters::input::cells::Reading;

const PUZZLE_NAMES: [&str; 14] = [
    "puzzle",
    "puzzles",
    "quiz",
    "quizzes",
    "question",
    "questions",
    "problem",
    "grid",
    "board",
    "givens",
    "clues",
    "sudoku",
    "mission",
    "data",
];
const SOLUTION_NAMES: [&str; 5] = ["solution", "solutions", "answer", "answers", "solved"];

/// Why no value was chosen.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoChoice {
    #[error("no puzzle found")]
    Nothing,
    #[error("ambiguous: {} each hold a puzzle; choose one with --column", .0.join(" and "))]
    Several(Vec<String>),
    #[error("--column {wanted}: no such column; there are {}", .names.join(", "))]
    Unknown { wanted: String, names: Vec<String> },
}

pub fn is_puzzle_name(name: &str) -> bool {
    PUZZLE_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_solution_name(name: &str) -> bool {
    SOLUTION_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether this is a grid with a blank.
pub fn is_puzzle(reading: &Reading) -> bool {
    matches!(reading, Some(Ok(cells)) if !cells.is_full())
}

/// The name of a column that has none.
pub fn unnamed(index: usize) -> String {
    format!("column{}", index + 1)
}

/// The index of the column that `--column` names, or else numbers.
pub fn find_column(names: &[String], wanted: &str) -> Result<usize, NoChoice> {
    let folded = wanted.trim().to_lowercase();
    (names.iter().position(|name| name == wanted))
        .or_else(|| names.iter().position(|name| name.to_lowercase() == folded))
        .or_else(|| folded.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len()))
        .ok_or_else(|| NoChoice::Unknown {
            wanted: wanted.to_owned(),
            names: names.iter().take(20).cloned().collect(),
        })
}

/// The index of the value to read as the puzzle. A damaged puzzle comes before a sound solution,
/// so that the fault names the real cause.
pub fn choose(
    names: &[String],
    readings: &[Reading],
    column: Option<&str>,
) -> Result<usize, NoChoice> {
    let all = || 0..readings.len();
    let any_grid = all().find(|&at| readings[at].is_some()).ok_or(NoChoice::Nothing)?;
    if let Some(wanted) = column {
        return find_column(names, wanted);
    }
    let is_named = |&at: &usize| is_puzzle_name(&names[at]);
    let is_open = |&at: &usize| !is_solution_name(&names[at]);
    let mut puzzles: Vec<_> =
        all().filter(is_open).filter(|&at| is_puzzle(&readings[at])).collect();
    if puzzles.iter().any(is_named) {
        puzzles.retain(is_named);
    } else if let Some(at) = all().filter(is_named).find(|&at| readings[at].is_some()) {
        // A named full grid beside a puzzle is its solution: "board" and "grid" name either.
        if puzzles.is_empty() || matches!(readings[at], Some(Err(_))) {
            return Ok(at);
        }
    }
    match puzzles[..] {
        [first, ..] if puzzles.iter().all(|&at| readings[at] == readings[first]) => Ok(first),
        [] => {
            let damaged = all().filter(is_open).find(|&at| matches!(readings[at], Some(Err(_))));
            let misplaced = || all().find(|&at| is_puzzle(&readings[at]));
            Ok(damaged.or_else(misplaced).or_else(|| all().find(is_named)).unwrap_or(any_grid))
        }
        _ => Err(NoChoice::Several(
            puzzles.iter().take(5).map(|&at| format!("{} ({})", at + 1, names[at])).collect(),
        )),
    }
}

/// Takes a value beside the puzzle as its stated solution, if it is named so or is a full grid.
pub fn offer_solution(entry: &mut Entry, name: &str, reading: Reading) {
    let Some(read) = reading else { return };
    let is_full = read.as_ref().is_ok_and(|cells| cells.is_full());
    if is_solution_name(name) || is_full && entry.stated.is_none() {
        entry.stated = Some(Box::new(read.map(|cells| cells.grid)));
    }
}
