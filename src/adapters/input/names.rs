//! What the name of a column or a key says of its value.

/// Where our own export keeps what once stood beside a puzzle, which may be other grids.
pub const FIELDS: &str = "fields";

/// What a value is, by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Puzzle,
    Solution,
    /// The moves of a game, which are no grid even if they look like one.
    Steps,
    Row,
    Column,
    /// What a cell holds.
    Value,
    /// Whether a cell's digit is a given.
    Given,
    /// Whether it is none.
    Editable,
    Other,
}

/// The role of a name, in any case.
pub fn role(name: &str) -> Role {
    let mut buffer = [0; 16];
    let lower = buffer.get_mut(..name.len()).filter(|lower| !lower.is_empty());
    let Some(lower) = lower else { return Role::Other };
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    let is_lower = lower == name.as_bytes();
    let name = if is_lower { name } else { std::str::from_utf8(lower).unwrap_or_default() };
    match name {
        "puzzle" | "puzzles" | "quiz" | "quizzes" | "question" | "questions" | "problem"
        | "grid" | "board" | "givens" | "clues" | "sudoku" | "mission" | "data" | "cells_data" => {
            Role::Puzzle
        }
        "solution" | "solutions" | "answer" | "answers" | "solved" => Role::Solution,
        "moves" | "move" | "steps" | "step" | "seq" | "history" | "actions" | "placements"
        | "remove" | "removals" | "eliminations" | "command_stack" => Role::Steps,
        "given" | "is_given" | "isgiven" | "fixed" | "is_fixed" | "isfixed" | "is_clue"
        | "readonly" | "locked" | "frozen" => Role::Given,
        "editable" | "is_editable" | "iseditable" => Role::Editable,
        "value" | "val" | "v" | "digit" | "d" | "number" | "num" | "n" | "clue" | "cell_value" => {
            Role::Value
        }
        _ => {
            let endings = ["index", "idx", "number", "num", "no", "id"];
            let stem = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
            match stem.trim_end_matches(['_', ' ']) {
                "row" | "r" | "y" | "i" => Role::Row,
                "column" | "col" | "c" | "x" | "j" => Role::Column,
                _ => Role::Other,
            }
        }
    }
}

pub fn is_puzzle(name: &str) -> bool {
    role(name) == Role::Puzzle
}

pub fn is_solution(name: &str) -> bool {
    role(name) == Role::Solution
}

/// Whether a row with this label sums up those above it.
pub fn is_sum(label: &str) -> bool {
    let sums = ["total", "totals", "grand total", "sum", "average", "mean"];
    sums.iter().any(|sum| sum.eq_ignore_ascii_case(label.trim_end_matches(':')))
}

/// Whether a cell's record may name its puzzle under this name.
pub fn is_owner(name: &str) -> bool {
    let start =
        |it: &&str| name.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it));
    ["puzzle", "sudoku", "game", "grid", "board"].iter().any(start)
}

/// The name of a column that has none.
pub fn unnamed(index: usize) -> String {
    format!("column{}", index + 1)
}
