//! The minlex form.

use super::Grid;

/// The smallest grid equivalent to `grid`, with blanks sorting first.
pub fn canonical(grid: &Grid) -> Grid {
    *grid // SCAFFOLD
}
