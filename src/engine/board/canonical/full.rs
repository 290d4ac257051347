//! The minlex form of a full grid.
//!
//! Every arrangement starts with 123456789, so building the form a row at a time would keep 23,328
//! ways. But the second row can always start with 456 or 457, and once the first stack is in order,
//! each later column has to take the first free place when the second row names it. That leaves
//! about 220 arrangements, and few of those tie on the second row.

use super::{Grid, Lines, ORDERS};

/// For each place, the column that stands there.
type Columns = [u8; 9];

/// The smallest grid equivalent to a solution, given as its lines.
pub fn smallest_form(lines: &Lines) -> Grid {
    let mut best = [u64::MAX; 9];
    for first in 0..18 {
        let mut column_of = [0; 16];
        (0..9).for_each(|column| column_of[usize::from(lines[first][column] & 15)] = column as u8);
        // Each digit is known by its column in the first row, since its label is that column's place.
        let relative = |line: usize| lines[line].map(|digit| column_of[usize::from(digit & 15)]);
        let band = first / 3 * 3;
        let [one, other] = [band + (first + 1) % 3, band + (first + 2) % 3].map(relative);
        for (second, third) in [(&one, &other), (&other, &one)] {
            for columns in column_orders(second) {
                let places =
                    (0..9).fold(0, |all, place| all | (place as u64) << (4 * columns[place]));
                let read = |row: &Columns| {
                    let label = |column: u8| (places >> (4 * row[usize::from(column)]) & 15) + 1;
                    columns.iter().fold(0, |labels, &column| labels << 4 | label(column))
                };
                let second = read(second);
                if second > best[1] || (second, read(third)) > (best[1], best[2]) {
                    continue;
                }
                let mut bands = [3, 6].map(|offset| {
                    let start = band / 9 * 9 + (band + offset) % 9;
                    let mut rows = [0, 1, 2].map(|row| read(&relative(start + row)));
                    rows.sort_unstable();
                    rows
                });
                bands.sort_unstable();
                let [[a, b, c], [d, e, f]] = bands;
                best = best.min([0x1_2345_6789, second, read(third), a, b, c, d, e, f]);
            }
        }
    }
    Grid::from_values(std::array::from_fn(|cell| {
        (best[cell / 9] >> (32 - cell % 9 * 4)) as u8 & 15
    }))
}

/// The orders of the columns that can make the second row smallest. `second` gives, for each column,
/// the column of the first row that has the same digit.
#[inline(always)]
fn column_orders(second: &Columns) -> impl Iterator<Item = Columns> {
    let named = |column: u8| second[usize::from(column)];
    let last_of_stack = |one: u8, other: u8| one / 3 * 9 + 3 - one - other;
    let starts = (0..18).map(|way| ORDERS[way % 6].map(|column| (way / 6 * 3 + column) as u8));
    starts.filter(move |&[a, b, _]| named(a) / 3 == named(b) / 3).map(move |[a, b, c]| {
        let (d, e) = (named(a), named(b));
        let f = last_of_stack(d, e);
        let (mut last, mut found) = ([0; 4], 0);
        for column in [c, d, e, f].map(named) {
            last[found] = column;
            found += usize::from(column / 3 == 3 - a / 3 - d / 3);
        }
        [a, b, c, d, e, f, last[0], last[1], last_of_stack(last[0], last[1])]
    })
}
