//! Plain versions of the advanced rules that are not chains.

use super::plain::{
    Found, almost_locked_sets, choices, conjugates, digits_of, excludes, holding, open, seeing,
    sized,
};
use super::plain_patterns::rectangles;
use crate::engine::board::{
    Board, Candidate, Cell, Cells, Digit, Digits, House, Houses, Solutions, solutions,
};

pub fn diagonal_rectangle(board: &Board) -> Found {
    let mut found = Found::new();
    for (pair, _, corners) in rectangles(board) {
        let roof: Cells = corners.iter().filter(|&c| !board.marks(c).is_subset(pair)).collect();
        let extras = digits_of(board, roof) - pair;
        if !roof.common_houses().is_empty() {
            continue;
        }
        if extras.len() == 1 {
            found.push(open(board, extras, roof.common_peers()));
        }
        for kind in [Houses::ROWS, Houses::COLUMNS].into_iter().filter(|_| roof.len() == 2) {
            let lines: Houses = corners.iter().flat_map(|corner| corner.houses() & kind).collect();
            let confined =
                pair.iter().filter(|&x| holding(board, x, lines.cells() - corners).is_empty());
            found.extend(confined.map(|x| open(board, Digits::of(x), roof)));
        }
    }
    found
}

pub fn avoidable_rectangle(board: &Board) -> Found {
    let (mut found, mut puzzle) = (Found::new(), *board.grid());
    (Cells::ALL - board.givens()).iter().for_each(|cell| puzzle.set(cell, None));
    if solutions(&puzzle) == Solutions::Several {
        return found;
    }
    for (one, across) in Cell::all().flat_map(|one| Cell::all().map(move |across| (one, across))) {
        let at = |row: Cell, column: Cell| Cell::new(row.row(), column.column()).unwrap();
        for [beside, last] in
            [[at(one, across), at(across, one)], [at(across, one), at(one, across)]]
        {
            let corners = Cells::from_iter([one, beside, across, last]);
            let boxes: Houses = corners.iter().map(Cell::block).collect();
            let (Some(a), Some(b)) = (board.digit(one), board.digit(beside)) else { continue };
            if corners.len() < 4 || boxes.len() != 2 || corners.intersects(board.givens()) {
                continue;
            }
            if board.digit(last) == Some(b) {
                found.push(open(board, Digits::of(a), Cells::of(across)));
            }
            let extra = board.marks(across).without(a);
            if extra.len() == 1 && extra == board.marks(last).without(b) {
                found.push(open(board, extra, across.peers() & last.peers()));
            }
        }
    }
    found
}

pub fn wxyz_wing(board: &Board) -> Found {
    let mut found = Found::new();
    let small = sized(board, Cells::ALL, |count| (2..=4).contains(&count));
    for hinge in small {
        let near: Vec<_> = (small & hinge.peers()).iter().collect();
        let near = &near;
        let pairs = (0..near.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        for wings in pairs.flat_map(|(a, b)| (0..b).map(move |c| [near[a], near[b], near[c]])) {
            let cells = Cells::from_iter(wings).with(hinge);
            let digits = digits_of(board, cells);
            let is_restricted = |digit| {
                let places = holding(board, digit, cells);
                places.iter().all(|cell| places.without(cell).is_subset(cell.peers()))
            };
            if digits.len() == 4 && cells.common_houses().is_empty() {
                let certain =
                    digits.iter().filter(|&z| digits.without(z).iter().all(is_restricted));
                found.push(
                    certain.flat_map(|z| seeing(board, z, holding(board, z, cells))).collect(),
                );
            }
        }
    }
    found
}

/// The two colors of the cluster around each link, in both orders.
fn clusters(links: &[[Candidate; 2]]) -> Vec<[Vec<Candidate>; 2]> {
    let mut all: Vec<[Vec<Candidate>; 2]> = Vec::new();
    for &[start, _] in links {
        if all.iter().any(|[own, _]| own.contains(&start)) {
            continue;
        }
        let mut colors = [vec![start], Vec::new()];
        while let Some((side, next)) = [0, 1].into_iter().find_map(|side| {
            let is_new = |&&[a, b]: &&[Candidate; 2]| {
                colors[side].contains(&a) && !colors[1 - side].contains(&b)
            };
            Some((1 - side, links.iter().find(is_new)?[1]))
        }) {
            colors[side].push(next);
        }
        all.push(colors);
    }
    all
}

fn house_links(board: &Board, digit: Digit) -> Vec<[Candidate; 2]> {
    let links = conjugates(board, digit, Houses::ALL).into_iter();
    links.map(|ends| ends.map(|cell| Candidate::new(cell, digit))).collect()
}

fn rules_out(color: &[Candidate], other: Candidate) -> bool {
    color.iter().any(|&member| excludes(member, other))
}

pub fn multi_coloring(board: &Board) -> Found {
    let mut found = Found::new();
    for digit in Digit::all() {
        let all = clusters(&house_links(board, digit));
        for [own, opposite] in &all {
            let is_apart =
                |[a, b]: &&[Vec<Candidate>; 2]| !a.contains(&own[0]) && !b.contains(&own[0]);
            for [seen, unseen] in all.iter().filter(is_apart) {
                let sees = |color: &[Candidate]| color.iter().any(|&member| rules_out(own, member));
                if sees(seen) {
                    let places = open(board, Digits::of(digit), Cells::ALL).into_iter();
                    found.push(
                        places
                            .filter(|&c| rules_out(opposite, c) && rules_out(unseen, c))
                            .collect(),
                    );
                    found.extend(sees(unseen).then(|| own.clone()));
                }
            }
        }
    }
    found
}

pub fn medusa(board: &Board) -> Found {
    let mut links: Vec<_> = Digit::all().flat_map(|digit| house_links(board, digit)).collect();
    for cell in sized(board, Cells::ALL, |count| count == 2) {
        let both = open(board, Digits::ALL, Cells::of(cell));
        links.extend([[both[0], both[1]], [both[1], both[0]]]);
    }
    let mut found = Found::new();
    for [own, other] in clusters(&links).into_iter().filter(|[a, b]| a.len() + b.len() > 2) {
        let colored: Cells = own.iter().chain(&other).map(|member| member.cell).collect();
        let is_emptied =
            |cell| open(board, Digits::ALL, Cells::of(cell)).iter().all(|&c| rules_out(&own, c));
        if own.iter().any(|&c| rules_out(&own, c))
            || (board.empty() - colored).iter().any(is_emptied)
        {
            found.push(own.clone());
        }
        let all = open(board, Digits::ALL, Cells::ALL).into_iter();
        let uncolored = all.filter(|c| !own.contains(c) && !other.contains(c));
        found.push(uncolored.filter(|&c| rules_out(&own, c) && rules_out(&other, c)).collect());
    }
    found
}

pub fn template(board: &Board) -> Found {
    let unused = |digit| {
        let fits =
            |cell: Cell| board.marks(cell).contains(digit) || board.digit(cell) == Some(digit);
        let layouts = Houses::ROWS.iter().fold(vec![Cells::EMPTY], |layouts, row| {
            let extend = |layout: Cells| {
                let free = row
                    .cells()
                    .iter()
                    .filter(move |&cell| fits(cell) && !layout.intersects(cell.peers()));
                free.map(move |cell| layout.with(cell))
            };
            layouts.into_iter().flat_map(extend).collect()
        });
        open(board, Digits::of(digit), Cells::ALL - layouts.into_iter().flatten().collect())
    };
    Digit::all().map(unused).collect()
}

/// One entry for each candidate that some blossom removes.
pub fn death_blossom(board: &Board) -> Vec<Candidate> {
    let sets = almost_locked_sets(board);
    let watches = |set: Cells, Candidate { cell, digit }| {
        let places = holding(board, digit, set);
        !places.is_empty() && places.is_subset(cell.peers())
    };
    let is_removed = |&target: &Candidate| {
        let petals: Vec<_> = sets.iter().filter(|&&set| watches(set, target)).collect();
        sized(board, Cells::ALL, |count| count > 1).iter().any(|stem| {
            let has_petal =
                |digit| petals.iter().any(|&&set| watches(set, Candidate::new(stem, digit)));
            !board.marks(stem).contains(target.digit) && board.marks(stem).iter().all(has_petal)
        })
    };
    open(board, Digits::ALL, Cells::ALL).into_iter().filter(is_removed).collect()
}

/// The candidates that some franken fish removes.
pub fn franken_fish(board: &Board) -> Vec<Candidate> {
    let mut found = Vec::new();
    let both_ways = [[Houses::ROWS, Houses::COLUMNS], [Houses::COLUMNS, Houses::ROWS]];
    for (digit, [along, across]) in Digit::all().flat_map(|digit| both_ways.map(|way| (digit, way)))
    {
        let places = holding(board, digit, Cells::ALL);
        // Each choice of houses, with the places in one of them and those in two.
        let sides = |lines: Houses, size| -> Vec<_> {
            let all = (lines | Houses::BOXES)
                .iter()
                .filter(|house: &House| house.cells().intersects(places));
            let side = |houses: Houses| {
                let within =
                    |count| places.iter().filter(move |c| (c.houses() & houses).len() >= count);
                (houses, within(1).collect::<Cells>(), within(2).collect::<Cells>())
            };
            choices(all, size).into_iter().map(side).collect()
        };
        for size in 2..=4 {
            let covers = sides(across, size);
            for (base, held, endo_fins) in sides(along, size) {
                for &(cover, covered, twice) in &covers {
                    let targets = ((covered - held) | (held & twice))
                        & ((held - covered) | endo_fins).common_peers();
                    if !targets.is_empty()
                        && !base.intersects(cover)
                        && (base | cover).intersects(Houses::BOXES)
                        && cover.iter().all(|house| house.cells().intersects(held))
                    {
                        found.extend(open(board, Digits::of(digit), targets));
                    }
                }
            }
        }
    }
    found
}
