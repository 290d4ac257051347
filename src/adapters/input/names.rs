//! What the name of a column or a key says of its value.

use arrayvec::ArrayString;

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

/// The role of a name, in any case and however its words are joined.
pub fn role(name: &str) -> Role {
    let mut letters = ArrayString::<16>::new();
    for c in name.chars().filter(|c| !matches!(c, '_' | ' ')) {
        let Ok(()) = letters.try_push(c.to_ascii_lowercase()) else { return Role::Other };
    }
    match &*letters {
        "puzzle" | "puzzles" | "quiz" | "quizzes" | "question" | "questions" | "problem"
        | "grid" | "board" | "givens" | "clues" | "sudoku" | "mission" | "data" | "cellsdata" => {
            Role::Puzzle
        }
        "solution" | "solutions" | "answer" | "answers" | "solved" => Role::Solution,
        "moves" | "move" | "steps" | "step" | "seq" | "history" | "actions" | "placements"
        | "remove" | "removals" | "eliminations" | "commandstack" => Role::Steps,
        "given" | "isgiven" | "fixed" | "isfixed" | "isclue" | "readonly" | "locked" | "frozen" => {
            Role::Given
        }
        "editable" | "iseditable" => Role::Editable,
        "value" | "val" | "v" | "digit" | "d" | "number" | "num" | "n" | "clue" | "cellvalue"
        | "initialvalue" => Role::Value,
        name => {
            let endings = ["index", "idx", "number", "num", "no", "id"];
            let stem = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
            match stem {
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
