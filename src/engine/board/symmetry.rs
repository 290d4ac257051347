//! Symmetries of the pattern of givens.

use super::{Cell, Cells, Grid};

/// A way in which the pattern of givens can map onto itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    /// No symmetry
    #[default]
    None,
    /// A half turn, as most newspapers print
    Rotate180,
    /// A quarter turn
    Rotate90,
    /// Left and right are mirror images
    Mirror,
    /// Top and bottom are mirror images
    Flip,
    /// A reflection in the diagonal from the top left
    Diagonal,
    /// A reflection in the diagonal from the top right
    Antidiagonal,
}

/// The symmetries that a pattern has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetries(u8);

impl Symmetry {
    /// Every symmetry, after none.
    pub const ALL: [Self; 7] = [
        Self::None,
        Self::Rotate180,
        Self::Rotate90,
        Self::Mirror,
        Self::Flip,
        Self::Diagonal,
        Self::Antidiagonal,
    ];

    /// What people call it: its name, and then any others.
    pub const fn names(self) -> &'static [&'static str] {
        match self {
            Self::None => &["none"],
            Self::Rotate180 => &["rotate180", "rotational", "180"],
            Self::Rotate90 => &["rotate90", "90"],
            Self::Mirror => &["mirror"],
            Self::Flip => &["flip"],
            Self::Diagonal => &["diagonal"],
            Self::Antidiagonal => &["antidiagonal"],
        }
    }

    /// Its bit in `Symmetries::bits`. Databases store these, so they never change.
    pub const fn bit(self) -> u8 {
        match self {
            Self::None => 0,
            Self::Rotate180 => 1,
            Self::Rotate90 => 2,
            Self::Mirror => 4,
            Self::Flip => 8,
            Self::Diagonal => 16,
            Self::Antidiagonal => 32,
        }
    }

    /// The cells that are given together with `cell`, itself included.
    pub fn orbit(self, cell: Cell) -> Cells {
        std::iter::successors(Some(cell), |&cell| Some(self.image(cell))).take(4).collect()
    }

    #[inline(always)]
    fn image(self, cell: Cell) -> Cell {
        let (row, column) = (cell.index() / 9, cell.index() % 9);
        let (row, column) = match self {
            Self::None => (row, column),
            Self::Rotate180 => (8 - row, 8 - column),
            Self::Rotate90 => (column, 8 - row),
            Self::Mirror => (row, 8 - column),
            Self::Flip => (8 - row, column),
            Self::Diagonal => (column, row),
            Self::Antidiagonal => (8 - column, 8 - row),
        };
        Cell::at(9 * row + column)
    }
}

impl Symmetries {
    /// The symmetries of a grid's givens, whatever their digits.
    pub fn of(grid: &Grid) -> Self {
        let givens = Cells::ALL - grid.blanks();
        let holds =
            |symmetry: &Symmetry| givens.iter().all(|cell| givens.contains(symmetry.image(cell)));
        Self(Symmetry::ALL.into_iter().skip(1).filter(holds).map(Symmetry::bit).sum())
    }

    /// The sum of [`Symmetry::bit`] over the symmetries.
    pub const fn bits(self) -> u8 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::board::Digit;

    #[test]
    fn each_symmetry_maps_a_cell_where_its_name_says() {
        let orbits = [
            "{r1c2, r9c8}",
            "{r1c2, r2c9, r8c1, r9c8}",
            "{r1c2, r1c8}",
            "{r1c2, r9c2}",
            "{r1c2, r2c1}",
            "{r1c2, r8c9}",
        ];
        for ((symmetry, expected), bits) in
            Symmetry::ALL.into_iter().skip(1).zip(orbits).zip([1, 3, 4, 8, 16, 32])
        {
            let orbit = symmetry.orbit(Cell::at(1));
            assert_eq!(format!("{orbit:?}"), expected);
            let mut grid = Grid::EMPTY;
            orbit.iter().zip(Digit::all()).for_each(|(cell, digit)| grid.set(cell, Some(digit)));
            assert_eq!(Symmetries::of(&grid).bits(), bits);
        }
    }
}
