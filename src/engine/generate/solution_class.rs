//! Telling solution grids apart up to equivalence, far sooner than their minlex forms would.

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
    let loops: [[u64; 9]; 9] = std::array::from_fn(|a| {
        std::array::from_fn(|b| loop_lengths(column_in_row[a].map(|at| row_in_column[b][at])))
    });
    // Each round describes a digit by its loops with the others, and by how those are described.
    let mut digits = [0; 9];
    for _ in 0..3 {
        digits = loops.map(|loops| sum((0..9).map(|other| loops[other] ^ digits[other])));
    }
    sum(digits)
}

/// The lengths of a permutation's cycles: four bits count the cycles of each length.
fn loop_lengths(next: [usize; 9]) -> u64 {
    let (mut lengths, mut seen) = (0, [false; 9]);
    for start in 0..9 {
        let (mut row, mut length) = (start, 0);
        while !std::mem::replace(&mut seen[row], true) {
            (row, length) = (next[row], length + 1);
        }
        lengths += 1 << (4 * length);
    }
    lengths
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
