use super::*;
use crate::engine::testing::sample_puzzles;

/// The 1,296 orders of nine lines that keep them in threes.
fn line_orders() -> Vec<[usize; 9]> {
    let order = |code: usize| {
        let choice = |place: u32| ORDERS[code / 6_usize.pow(place) % 6];
        std::array::from_fn(|line| 3 * choice(3)[line / 3] + choice(line as u32 / 3)[line % 3])
    };
    (0..1296).map(order).collect()
}

fn transposed(grid: &Grid) -> Grid {
    Grid::from_values(std::array::from_fn(|cell| grid.values()[cell % 9 * 9 + cell / 9]))
}

/// Tries all 3,359,232 arrangements, leaving each once it is larger than the best.
fn brute_force(grid: &Grid) -> Grid {
    let orders = line_orders();
    let mut best = [9; 81];
    for grid in [*grid, transposed(grid)] {
        for (rows, columns) in orders.iter().flat_map(|a| orders.iter().map(move |b| (a, b))) {
            let (mut labels, mut named, mut is_smaller) = ([0; 10], 0, false);
            for (cell, best) in best.iter_mut().enumerate() {
                let value = usize::from(grid.values()[9 * rows[cell / 9] + columns[cell % 9]]);
                if value != 0 && labels[value] == 0 {
                    named += 1;
                    labels[value] = named;
                }
                is_smaller |= labels[value] < *best;
                if is_smaller {
                    *best = labels[value];
                } else if labels[value] > *best {
                    break;
                }
            }
        }
    }
    Grid::from_values(best)
}

/// Puzzles, grids from nearly empty to full, and a grid with hundreds of automorphisms.
fn grids(count: usize, random: &mut fastrand::Rng) -> Vec<Grid> {
    let regular = std::array::from_fn(|cell| ((cell / 9 * 3 + cell / 27 + cell) % 9 + 1) as u8);
    let mut grids = vec![Grid::from_values(regular)];
    grids.push(Grid::from_values(regular.map(|value| if value > 3 { 0 } else { value })));
    let puzzles = sample_puzzles();
    for index in 0..count {
        let puzzle = puzzles[random.usize(..puzzles.len())];
        let share = 4 + 77 * index / (count - 1);
        let thin = |value| if random.usize(..81) < share { value } else { 0 };
        grids.extend([puzzle.grid, Grid::from_values(puzzle.solution.values().map(thin))]);
    }
    grids
}

#[test]
fn the_form_is_the_smallest_of_all_arrangements() {
    for grid in grids(8, &mut fastrand::Rng::with_seed(1)) {
        assert_eq!(canonical(&grid), brute_force(&grid), "{grid}");
    }
    assert_eq!(canonical(&Grid::EMPTY), Grid::EMPTY);
}

#[test]
#[ignore = "takes a minute"]
fn slow_the_form_is_the_smallest_for_many_grids() {
    for grid in grids(200, &mut fastrand::Rng::with_seed(2)) {
        assert_eq!(canonical(&grid), brute_force(&grid), "{grid}");
    }
}

#[test]
fn a_disguise_keeps_the_form() {
    let (orders, mut random) = (line_orders(), fastrand::Rng::with_seed(3));
    for grid in grids(400, &mut random) {
        let (rows, columns) = (orders[random.usize(..1296)], orders[random.usize(..1296)]);
        let mut labels: [u8; 10] = std::array::from_fn(|value| value as u8);
        random.shuffle(&mut labels[1..]);
        let source = if random.bool() { grid } else { transposed(&grid) };
        let disguise = std::array::from_fn(|cell| {
            labels[usize::from(source.values()[9 * rows[cell / 9] + columns[cell % 9]])]
        });
        assert_eq!(canonical(&Grid::from_values(disguise)), canonical(&grid), "{grid}");
    }
}

#[test]
fn a_full_grid_has_the_form_that_building_it_a_row_at_a_time_gives() {
    for puzzle in sample_puzzles() {
        let solution = puzzle.solution;
        assert_eq!(canonical(&solution), smallest_form(&lines(&solution)).0, "{solution}");
    }
}
