//! Plain versions of the SK loop, the junior exocet and the tridagon.

use super::plain::{Found, LINES, choices, digits_of, holding, open, sized};
use crate::engine::board::{Board, Candidate, Cell, Cells, Digits, House, Houses};

/// The rectangles of cells in four boxes, each clockwise from its top left.
fn rectangles() -> Vec<[Cell; 4]> {
    let mut apart: Vec<Vec<usize>> = choices(0..9, 2);
    apart.retain(|lines| lines[0] / 3 != lines[1] / 3);
    let corners = |rows: &[usize], columns: &[usize]| {
        [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[r, c]| Cell::at(9 * rows[r] + columns[c]))
    };
    apart.iter().flat_map(|rows| apart.iter().map(|columns| corners(rows, columns))).collect()
}

/// All that the loops remove.
pub fn sk_loop(board: &Board) -> Vec<Candidate> {
    let mut removed = Vec::new();
    for corners in rectangles() {
        let lines: Houses = corners.iter().flat_map(|cell| cell.houses() & LINES).collect();
        let boxes: Houses = corners.iter().map(|cell| cell.block()).collect();
        let ring = (lines.cells() & boxes.cells()) - Cells::from_iter(corners);
        let ring = sized(board, ring, |count| count > 0);
        let has_pairs = |corner: &Cell| {
            corner
                .houses()
                .iter()
                .all(|line| ring.intersects(line.cells() & corner.block().cells()))
        };
        if ring.len() < 12 || !corners.iter().all(has_pairs) {
            continue;
        }
        let (mut count, mut outside) = (0, Vec::new());
        for digit in Digits::ALL {
            let covers = |size| {
                let mut all: Vec<Houses> = choices(lines | boxes, size);
                all.retain(|links| holding(board, digit, ring).is_subset(links.cells()));
                Some(all).filter(|all| !all.is_empty())
            };
            let fewest = (0..=4).find_map(covers).unwrap();
            count += fewest[0].len();
            for links in fewest {
                outside.extend(open(board, Digits::of(digit), links.cells() - ring));
            }
        }
        removed.extend(outside.into_iter().filter(|_| count == ring.len()));
    }
    removed
}

pub fn junior_exocet(board: &Board) -> Found {
    let mut found = Found::new();
    for (line, block) in LINES.iter().flat_map(|l| Houses::BOXES.iter().map(move |b| (l, b))) {
        let crossing =
            if Houses::ROWS.contains(line) { Cell::column_house } else { Cell::row_house };
        let chute = line.cells().iter().map(Cell::block).collect::<Houses>().cells();
        let (own, far) = (line.cells() & block.cells(), chute - line.cells() - block.cells());
        for base in choices::<_, Cells>(sized(board, own, |count| count > 0), 2) {
            let digits = digits_of(board, base);
            let holders = |digit, cells: Cells| -> Cells {
                let placed = cells.iter().filter(|&cell| board.digit(cell) == Some(digit));
                holding(board, digit, cells) | placed.collect()
            };
            let is_target = |&cell: &Cell| {
                let companion = (crossing(cell).cells() & far).without(cell);
                board.marks(cell).intersects(digits)
                    && digits.iter().all(|digit| holders(digit, companion).is_empty())
            };
            for targets in choices::<_, Cells>(far.iter().filter(is_target), 2) {
                let cross: Houses = ((own - base) | targets).iter().map(crossing).collect();
                let fits_in_two = |digit| {
                    let all = holders(digit, cross.cells() - chute);
                    House::all().any(|a| House::all().any(|b| all.is_subset(a.cells() | b.cells())))
                };
                if (3..=4).contains(&digits.len())
                    && targets.common_houses().is_empty()
                    && digits.iter().all(fits_in_two)
                {
                    found.push(open(board, Digits::ALL - digits, targets));
                }
            }
        }
    }
    found
}

/// It tries to fill the twelve cells, and so knows nothing of odd and even.
pub fn tridagon(board: &Board) -> Found {
    let mut found = Found::new();
    for digits in choices::<_, Digits>(Digits::ALL, 3) {
        let guardians = |cells: Cells| -> Cells {
            cells.iter().filter(|&cell| !board.marks(cell).is_subset(digits)).collect()
        };
        let diagonals = |block: House| {
            let mut all: Vec<Cells> = choices(sized(board, block.cells(), |count| count > 0), 3);
            all.retain(|cells| cells.iter().flat_map(Cell::houses).collect::<Houses>().len() == 7);
            all
        };
        if (board.empty() - guardians(board.empty())).len() < 11 {
            continue;
        }
        let is_first = |cell: &Cell| cell.block().members()[0] == *cell;
        for corners in rectangles().into_iter().filter(|corners| corners.iter().all(is_first)) {
            let mut patterns = vec![Cells::EMPTY];
            for more in corners.map(|corner| diagonals(corner.block())) {
                patterns = patterns
                    .iter()
                    .flat_map(|&old| more.iter().map(move |&new| old | new))
                    .collect();
                patterns.retain(|&cells| guardians(cells).len() <= 1);
            }
            let unfillable =
                patterns.into_iter().filter(|&cells| !can_fill(cells, [Cells::EMPTY; 3]));
            found.extend(unfillable.map(|cells| open(board, digits, guardians(cells))));
        }
    }
    found
}

/// Whether three digits, which stand in `taken` so far, can fill `cells`.
fn can_fill(cells: Cells, taken: [Cells; 3]) -> bool {
    let Some(cell) = cells.first() else { return true };
    (0..3).filter(|&digit| !taken[digit].intersects(cell.peers())).any(|digit| {
        let mut taken = taken;
        taken[digit].insert(cell);
        can_fill(cells.without(cell), taken)
    })
}
