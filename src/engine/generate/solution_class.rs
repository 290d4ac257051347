//! Telling solution grids apart up to equivalence, sooner than their minlex forms would.

use crate::engine::board::Grid;

/// A number that is equal for equivalent solution grids, and for others hardly ever.
///
/// The cells of two digits form closed loops along rows and columns. No transformation changes the
/// lengths of those loops: it only renames the digits. So the lengths are hashed in a way that does
/// not depend on the digits' names.
pub fn solution_class(solution: &Grid) -> u64 {
    let (mut column_in_row, mut row_in_column) = ([[0; 9]; 9], [[0; 9]; 9]);
    for (cell, &value) in solution.values().iter().enumerate() {
        let (digit, row, column) = (usize::from(value.saturating_sub(1)), cell / 9, cell % 9);
        (column_in_row[digit][row], row_in_column[digit][column]) = (column, row);
    }
    let mut loops = [[0; 9]; 9];
    for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
        loops[a][b] = loop_lengths(column_in_row[a].map(|at| row_in_column[b][at]));
        loops[b][a] = loops[a][b];
    }
    // Each round describes a digit by its loops with the others, and by how those are described.
    let mut digits = [0; 9];
    for _ in 0..3 {
        digits = loops.map(|loops| sum((0..9).map(|other| loops[other] ^ digits[other])));
    }
    sum(digits)
}

/// A number for the lengths of the loops through nine rows. None is of length 1, so it is enough to count
/// the rows that come back after two steps, after three and after four.
fn loop_lengths(next: [usize; 9]) -> u64 {
    let (mut reached, mut counts) = (next, 1);
    for _ in 2..=4 {
        reached = reached.map(|row| next[row]);
        counts = counts << 4 | (0..9).filter(|&row| reached[row] == row).count() as u64;
    }
    counts
}

/// A hash of some numbers in any order.
fn sum(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let scramble = |number| fastrand::Rng::with_seed(number).u64(..);
    numbers.into_iter().map(scramble).fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::engine::board::canonical;
    use crate::engine::board::count::random_solution;

    #[test]
    fn it_is_equal_for_equivalent_grids_and_differs_for_others() {
        let mut random = fastrand::Rng::with_seed(1);
        let grids = std::iter::repeat_with(|| random_solution(&Grid::EMPTY, &mut random));
        let grids: Vec<_> = grids.flatten().take(3000).collect();
        assert_eq!(grids.iter().map(solution_class).collect::<HashSet<_>>().len(), grids.len());
        for grid in &grids[..30] {
            assert_eq!(solution_class(&canonical(grid)), solution_class(grid));
        }
    }
}
