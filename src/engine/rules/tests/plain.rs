//! What the plain versions share. They read the board through `Board::marks` alone, and try everything.

use std::collections::BTreeSet;

use super::{
    plain_advanced as advanced, plain_basic as basic, plain_chains as chains,
    plain_exotic as exotic, plain_patterns as patterns,
};
use crate::engine::board::{Board, Candidate, Cell, Cells, Digit, Digits, Houses};

/// For each instance of a rule, the candidates that it places or removes.
pub type Effects = BTreeSet<Vec<Candidate>>;

/// Every effect of a rule, by its plain version.
pub fn effects(key: &str, board: &Board) -> Effects {
    let mut all = match key {
        "naked-single" => basic::naked_single(board),
        "hidden-single" => basic::hidden_single(board),
        "full-house" => basic::full_house(board),
        "pointing" => basic::locked(board, Houses::BOXES, LINES),
        "claiming" => basic::locked(board, LINES, Houses::BOXES),
        "naked-pair" => basic::naked(board, 2),
        "naked-triple" => basic::naked(board, 3),
        "naked-quad" => basic::naked(board, 4),
        "hidden-pair" => basic::hidden(board, 2),
        "hidden-triple" => basic::hidden(board, 3),
        "hidden-quad" => basic::hidden(board, 4),
        "x-wing" => basic::fish(board, 2),
        "swordfish" => basic::fish(board, 3),
        "jellyfish" => basic::fish(board, 4),
        "xy-wing" => basic::wing(board, 2),
        "xyz-wing" => basic::wing(board, 3),
        "finned-x-wing" => patterns::finned_fish(board, 2),
        "finned-swordfish" => patterns::finned_fish(board, 3),
        "finned-jellyfish" => patterns::finned_fish(board, 4),
        "skyscraper" => patterns::skyscraper(board),
        "two-string-kite" => patterns::turbot(board, Houses::ROWS, Houses::BOXES, Houses::COLUMNS),
        "turbot-fish" => patterns::turbot(board, Houses::ALL, Houses::ALL, Houses::ALL),
        "empty-rectangle" => patterns::empty_rectangle(board),
        "w-wing" => patterns::w_wing(board),
        "simple-coloring" => patterns::simple_coloring(board),
        "unique-rectangle" => patterns::unique_rectangle(board),
        "hidden-rectangle" => patterns::hidden_rectangle(board),
        "bug" => patterns::bug(board),
        "sue-de-coq" => patterns::sue_de_coq(board),
        "als-xz" => patterns::als_xz(board),
        "diagonal-rectangle" => advanced::diagonal_rectangle(board),
        "avoidable-rectangle" => advanced::avoidable_rectangle(board),
        "wxyz-wing" => advanced::wxyz_wing(board),
        "multi-coloring" => advanced::multi_coloring(board),
        "medusa" => advanced::medusa(board),
        "template" => advanced::template(board),
        "junior-exocet" => exotic::junior_exocet(board),
        "tridagon" => exotic::tridagon(board),
        "what-if" => chains::what_if(board),
        _ => panic!("{key} needs a plain version"),
    };
    all.iter_mut().for_each(|effect| effect.sort());
    all.iter_mut().for_each(Vec::dedup);
    all.into_iter().filter(|effect| !effect.is_empty()).collect()
}

/// The rows and the columns.
pub const LINES: Houses = Houses::from_bits(Houses::ROWS.bits() | Houses::COLUMNS.bits());

/// The effects of a rule as they are found, empty ones included.
pub type Found = Vec<Vec<Candidate>>;

/// Those of `cells` that have `digit` as a candidate.
pub fn holding(board: &Board, digit: Digit, cells: Cells) -> Cells {
    cells.iter().filter(|&cell| board.marks(cell).contains(digit)).collect()
}

/// Those of `cells` whose number of candidates passes a test.
pub fn sized(board: &Board, cells: Cells, test: impl Fn(usize) -> bool) -> Cells {
    cells.iter().filter(|&cell| test(board.marks(cell).len())).collect()
}

/// The candidates of `cells` together.
pub fn digits_of(board: &Board, cells: Cells) -> Digits {
    cells.iter().flat_map(|cell| board.marks(cell)).collect()
}

/// The candidates among `digits` in `cells`.
pub fn open(board: &Board, digits: Digits, cells: Cells) -> Vec<Candidate> {
    let in_cell = |cell| (board.marks(cell) & digits).iter().map(move |d| Candidate::new(cell, d));
    cells.iter().flat_map(in_cell).collect()
}

/// The candidates of `digit` that see all of `cells`.
pub fn seeing(board: &Board, digit: Digit, cells: Cells) -> Vec<Candidate> {
    open(board, Digits::of(digit), cells.common_peers())
}

/// Every way to choose `size` of `items`.
pub fn choices<T: Copy, S: FromIterator<T>>(
    items: impl IntoIterator<Item = T>,
    size: usize,
) -> Vec<S> {
    let items: Vec<_> = items.into_iter().collect();
    let pick =
        |mask: u32| (0..items.len()).filter(move |at| mask >> at & 1 == 1).map(|at| items[at]);
    let masks = (0..1u32 << items.len()).filter(|mask| mask.count_ones() as usize == size);
    masks.map(|mask| pick(mask).collect()).collect()
}

/// Every group of one or more empty cells among `cells`.
pub fn groups(board: &Board, cells: Cells) -> Vec<Cells> {
    (1..=9).flat_map(|size| choices(sized(board, cells, |count| count > 0), size)).collect()
}

/// Every group of cells in a house with one digit more than cells.
pub fn almost_locked_sets(board: &Board) -> BTreeSet<Cells> {
    let all = Houses::ALL.iter().flat_map(|house| groups(board, house.cells()));
    all.filter(|&cells| digits_of(board, cells).len() == cells.len() + 1).collect()
}

/// Whether two candidates cannot both be true.
pub fn excludes(one: Candidate, other: Candidate) -> bool {
    if one.digit == other.digit { one.cell.sees(other.cell) } else { one.cell == other.cell }
}

/// The two places of `digit` in each of `houses` that has two, in both orders.
pub fn conjugates(board: &Board, digit: Digit, houses: Houses) -> Vec<[Cell; 2]> {
    let ends = |cells: Cells| match cells.iter().collect::<Vec<_>>()[..] {
        [one, other] => vec![[one, other], [other, one]],
        _ => Vec::new(),
    };
    houses.iter().flat_map(|house| ends(holding(board, digit, house.cells()))).collect()
}
