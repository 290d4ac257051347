//! Plain versions of the rules in `patterns`.

use super::plain::LINES;
use super::plain::{Found, choices, conjugates, digits_of, groups, holding, open, seeing, sized};
use super::plain_basic::fish_bases;
use crate::engine::board::{Board, Cell, Cells, Digit, Digits, House, Houses};

fn pairs_of<A: Copy, B>(
    left: impl IntoIterator<Item = A>,
    right: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    left.into_iter().flat_map(move |a| right.clone().into_iter().map(move |b| (a, b)))
}

fn share(one: Cell, other: Cell, houses: Houses) -> bool {
    houses.iter().any(|house| house.cells().contains(one) && house.cells().contains(other))
}

/// Four different cells: a strong link in `first`, a weak one in `joint`, and a strong one in `second`.
fn turbots(
    board: &Board,
    first: Houses,
    joint: Houses,
    second: Houses,
) -> Vec<(Digit, Cell, Cell)> {
    let mut all = Vec::new();
    for digit in Digit::all() {
        for ([a, b], [c, d]) in
            pairs_of(conjugates(board, digit, first), conjugates(board, digit, second))
        {
            if Cells::from_iter([a, b, c, d]).len() == 4 && share(b, c, joint) {
                all.push((digit, a, d));
            }
        }
    }
    all
}

pub fn turbot(board: &Board, first: Houses, joint: Houses, second: Houses) -> Found {
    let all = turbots(board, first, joint, second).into_iter();
    all.map(|(digit, start, end)| seeing(board, digit, Cells::of(start).with(end))).collect()
}

pub fn skyscraper(board: &Board) -> Found {
    let mut found = Found::new();
    for (lines, across) in [(Houses::ROWS, Houses::COLUMNS), (Houses::COLUMNS, Houses::ROWS)] {
        for (digit, start, end) in turbots(board, lines, across, lines) {
            if !share(start, end, across) {
                found.push(seeing(board, digit, Cells::of(start).with(end)));
            }
        }
    }
    found
}

pub fn empty_rectangle(board: &Board) -> Found {
    let mut found = Found::new();
    for (digit, centre) in pairs_of(Digit::all(), Cell::all()) {
        let (block, arms) = (centre.block().cells(), [centre.row_house(), centre.column_house()]);
        let places = holding(board, digit, block);
        let fits = |lines: &[House]| places.is_subset(Houses::from_iter(lines.to_vec()).cells());
        if !fits(&arms) || fits(&arms[..1]) || fits(&arms[1..]) {
            continue;
        }
        for (near_arm, far_arm, lines) in [(0, 1, Houses::COLUMNS), (1, 0, Houses::ROWS)] {
            let outside = lines.iter().filter(|line| !line.cells().intersects(block)).collect();
            for [near, far] in conjugates(board, digit, outside) {
                if arms[near_arm].cells().contains(near) && near.block() != far.block() {
                    found.push(open(board, Digits::of(digit), arms[far_arm].cells() & far.peers()));
                }
            }
        }
    }
    found
}

pub fn w_wing(board: &Board) -> Found {
    let (mut found, pairs) = (Found::new(), sized(board, Cells::ALL, |count| count == 2));
    for (one, other) in pairs_of(pairs, pairs).filter(|&(a, b)| board.marks(a) == board.marks(b)) {
        for x in board.marks(one) {
            let bridges = |&[a, b]: &[Cell; 2]| {
                Cells::from_iter([one, a, b, other]).len() == 4 && one.sees(a) && b.sees(other)
            };
            if conjugates(board, x, Houses::ALL).iter().any(bridges) {
                let z = board.marks(one).without(x);
                found.push(open(board, z, one.peers() & other.peers()));
            }
        }
    }
    found
}

pub fn simple_coloring(board: &Board) -> Found {
    let mut found = Found::new();
    for digit in Digit::all() {
        let links = conjugates(board, digit, Houses::ALL);
        for &[start, _] in &links {
            let (mut own, mut other) = (Cells::of(start), Cells::EMPTY);
            for (_, &[a, b]) in pairs_of(0..links.len(), &links) {
                if own.contains(a) {
                    other.insert(b);
                } else if other.contains(a) {
                    own.insert(b);
                }
            }
            let sees = |color: Cells, cell: Cell| color.iter().any(|member| member.sees(cell));
            if own.iter().any(|cell| sees(own, cell)) {
                found.push(open(board, Digits::of(digit), own));
            }
            let trapped =
                (Cells::ALL - own - other).iter().filter(|&c| sees(own, c) && sees(other, c));
            found.push(open(board, Digits::of(digit), trapped.collect()));
        }
    }
    found
}

pub fn finned_fish(board: &Board, size: usize) -> Found {
    let mut found = Found::new();
    for (digit, base, places, crossed) in fish_bases(board, size) {
        for cover in choices::<_, Houses>(crossed, size) {
            let (body, fins) = (places & cover.cells(), places - cover.cells());
            if !fins.is_empty() && base.iter().all(|line| line.cells().intersects(body)) {
                let targets = (cover.cells() & fins.common_peers()) - base.cells();
                found.push(open(board, Digits::of(digit), targets));
            }
        }
    }
    found
}

/// Each rectangle in two boxes, once for each corner that holds just a pair: that pair, the corner
/// opposite, and all four.
pub fn rectangles(board: &Board) -> Vec<(Digits, Cell, Cells)> {
    let mut all = Vec::new();
    for (anchor, opposite) in pairs_of(sized(board, Cells::ALL, |count| count == 2), Cell::all()) {
        let (rows, columns) =
            ([anchor.row(), opposite.row()], [anchor.column(), opposite.column()]);
        let corners: Cells = pairs_of(rows, columns).flat_map(|(r, c)| Cell::new(r, c)).collect();
        let pair = board.marks(anchor);
        let is_placed = |cell| board.digit(cell).is_some_and(|digit| pair.contains(digit));
        let fits = |c: Cell| board.marks(c).intersects(pair) && !c.peers().iter().any(is_placed);
        let boxes: Houses = corners.iter().map(Cell::block).collect();
        if corners.len() == 4 && boxes.len() == 2 && corners.iter().all(fits) {
            all.push((pair, opposite, corners));
        }
    }
    all
}

pub fn unique_rectangle(board: &Board) -> Found {
    let mut found = Found::new();
    for (pair, _, corners) in rectangles(board) {
        let roof: Cells = corners.iter().filter(|&c| !board.marks(c).is_subset(pair)).collect();
        let extras = digits_of(board, roof) - pair;
        if roof.len() == 1 {
            found.push(open(board, pair, roof));
        }
        for house in roof.common_houses().iter().filter(|_| roof.len() == 2) {
            if extras.len() == 1 {
                found.push(open(board, extras, roof.common_peers()));
            }
            for cells in groups(board, house.cells() - roof) {
                let (digits, all) = (digits_of(board, cells) | extras, cells | roof);
                if extras.len() > 1 && digits.len() == cells.len() + 1 {
                    found.push(open(board, digits, all.common_houses().cells() - all));
                }
            }
            for x in pair.iter().filter(|&x| holding(board, x, house.cells() - roof).is_empty()) {
                found.push(open(board, pair.without(x), roof));
            }
        }
    }
    found
}

pub fn hidden_rectangle(board: &Board) -> Found {
    let mut found = Found::new();
    for (pair, opposite, corners) in rectangles(board) {
        let outside = (opposite.houses() & LINES).cells() - corners;
        for x in pair.iter().filter(|&x| holding(board, x, outside).is_empty()) {
            found.push(open(board, pair.without(x), Cells::of(opposite)));
        }
    }
    found
}

pub fn bug(board: &Board) -> Found {
    let mut found = Found::new();
    for extra in open(board, Digits::ALL, sized(board, Cells::ALL, |count| count == 3)) {
        let marks =
            |c: Cell| board.marks(c).iter().filter(move |&d| (c, d) != (extra.cell, extra.digit));
        let places = |(house, digit): (House, Digit)| {
            house.cells().iter().filter(|&cell| marks(cell).any(|held| held == digit)).count()
        };
        if Cell::all().all(|cell| matches!(marks(cell).count(), 0 | 2))
            && pairs_of(House::all(), Digit::all()).all(|slot| matches!(places(slot), 0 | 2))
        {
            found.push(open(board, Digits::ALL.without(extra.digit), Cells::of(extra.cell)));
        }
    }
    found
}

pub fn sue_de_coq(board: &Board) -> Found {
    let mut found = Found::new();
    for (line, block) in
        pairs_of(LINES.iter().map(House::cells), Houses::BOXES.iter().map(House::cells))
    {
        for core in groups(board, line & block).into_iter().filter(|core| core.len() >= 2) {
            let held = digits_of(board, core);
            let sides = |house: Cells| -> Vec<_> {
                let all = groups(board, house - core).into_iter().map(|g| (g, digits_of(board, g)));
                all.filter(|&(cells, digits)| cells.len() > (digits - held).len()).collect()
            };
            for ((a, of_a), (b, of_b)) in pairs_of(sides(line), &sides(block)).map(|(a, &b)| (a, b))
            {
                let room = held.len() + (of_a - held).len() + (of_b - held).len();
                if !a.intersects(b)
                    && (of_a & of_b & held).is_empty()
                    && (core | a | b).len() == room
                {
                    let in_line = open(board, of_a | (held - of_b), line - core - a);
                    found.push(
                        [in_line, open(board, of_b | (held - of_a), block - core - b)].concat(),
                    );
                }
            }
        }
    }
    found
}

pub fn als_xz(board: &Board) -> Found {
    let all = House::all().flat_map(|house| groups(board, house.cells()));
    let sets = all.map(|cells| (cells, digits_of(board, cells)));
    let sets: Vec<_> = sets.filter(|(cells, digits)| digits.len() == cells.len() + 1).collect();
    let mut found = Found::new();
    for (index, &(a, of_a)) in sets.iter().enumerate() {
        for &(b, of_b) in sets[..index].iter().filter(|(_, of_b)| (of_a & *of_b).has_several()) {
            let is_restricted =
                |&x: &Digit| holding(board, x, a).is_subset(holding(board, x, b).common_peers());
            let restricted: Digits = (of_a & of_b).iter().filter(is_restricted).collect();
            let leaving = |digits: Digits, cells: Cells| {
                let targets = move |digit| seeing(board, digit, holding(board, digit, cells));
                digits.iter().flat_map(targets).filter(move |target| !(a | b).contains(target.cell))
            };
            if restricted.len() == 1 {
                found.push(leaving((of_a & of_b) - restricted, a | b).collect());
            } else if restricted.len() > 1 {
                let own = leaving(of_a - restricted, a).chain(leaving(of_b - restricted, b));
                found.push(leaving(restricted, a | b).chain(own).collect());
            }
        }
    }
    found
}
