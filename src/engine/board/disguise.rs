//! A puzzle in another of its equivalent forms.

use fastrand::Rng;

use super::Grid;

/// One of the 1,218,998,108,160 ways to relabel digits, reorder bands, stacks and their lines, and
/// transpose. Each is as likely as any other.
#[derive(Clone, Copy, Debug)]
pub struct Disguise {
    /// Where each cell goes, by index.
    cells: [u8; 81],
    /// What each digit becomes. A blank stays 0.
    digits: [u8; 10],
}

impl Disguise {
    /// The disguise that `seed` gives to this grid, whatever other grids it is given with.
    pub fn new(seed: u64, grid: &Grid) -> Self {
        let mix = |sum: u64, &value: &u8| Rng::with_seed(sum).u64(..) ^ u64::from(value);
        let random = &mut Rng::with_seed(grid.values().iter().fold(seed, mix));
        let (rows, columns, transposes) = (lines(random), lines(random), random.bool());
        let cells = std::array::from_fn(|cell| {
            let (row, column) = (rows[cell / 9], columns[cell % 9]);
            if transposes { 9 * column + row } else { 9 * row + column }
        });
        let mut digits = [0; 10];
        digits[1..].copy_from_slice(&permutation::<9>(random).map(|digit| digit + 1));
        Self { cells, digits }
    }

    /// The grid in this disguise.
    pub fn grid(&self, grid: &Grid) -> Grid {
        let mut values = [0; 81];
        for (&cell, &value) in self.cells.iter().zip(grid.values()) {
            values[usize::from(cell)] = self.digits[usize::from(value)];
        }
        Grid::from_values(values)
    }

    /// A row, a column and a digit, each from 1, in this disguise.
    pub fn mark(&self, [row, column, digit]: [u8; 3]) -> [u8; 3] {
        let cell = self.cells[usize::from(9 * (row - 1) + column - 1)];
        [cell / 9 + 1, cell % 9 + 1, self.digits[usize::from(digit)]]
    }
}

/// An order of nine lines that keeps each three together.
fn lines(random: &mut Rng) -> [u8; 9] {
    let [bands, within @ ..] = [(); 4].map(|()| permutation::<3>(random));
    std::array::from_fn(|line| 3 * bands[line / 3] + within[line / 3][line % 3])
}

/// Not `Rng::shuffle`, which may draw differently on 32-bit machines.
fn permutation<const N: usize>(random: &mut Rng) -> [u8; N] {
    let mut order = std::array::from_fn(|index| index as u8);
    (1..N).for_each(|last| order.swap(last, random.u8(..=last as u8).into()));
    order
}
