//! The minlex form: the smallest of a grid's 3,359,232 arrangements, each with its digits renamed
//! in order of appearance.
//!
//! The form is built a row at a time, keeping every way to reach the smallest rows so far. Columns
//! that have been blank in all those rows are still interchangeable, as are stacks, so their order
//! is left open until a clue tells them apart. That keeps the ways few: a handful for most puzzles.

mod full;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;

use super::{Grid, Puzzle};

/// The label of a digit that no row has shown yet. It will sort after all that have one.
const UNSEEN: u8 = 15;

/// The orders of three things. The first two leave the last in place.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The rows of a grid, and then those of its transpose.
type Lines = [[u8; 9]; 18];

/// One way to arrange the first rows.
#[derive(Clone, Copy)]
struct Way {
    /// The lines not yet used, of the grid or of its transpose.
    unused: u32,
    /// The lines that may come next.
    next: u32,
    /// The columns in their new order.
    stacks: [[u8; 3]; 3],
    /// How many columns of each stack are blank so far. Blanks sort first, so these lead the stack.
    loose: [u8; 3],
    /// The new name of each value.
    labels: [u8; 16],
    named: u8,
}

/// The smallest grid equivalent to `grid`, with blanks sorting first. No digit may stand twice in a
/// house.
pub fn canonical(grid: &Grid) -> Grid {
    let lines = lines(grid);
    if grid.blanks().is_empty() { full::smallest_form(&lines) } else { smallest_form(&lines).0 }
}

/// How many transformations, the identity included, map a puzzle to itself. Each gives one more way to
/// its minlex form, since a puzzle has no two blank columns in a stack for a way to leave open.
pub fn automorphisms(puzzle: &Puzzle) -> u32 {
    smallest_form(&lines(&puzzle.grid)).1 as u32
}

fn lines(grid: &Grid) -> Lines {
    let mut lines: Lines = [[0; 9]; 18];
    for (row, values) in grid.values().chunks_exact(9).enumerate() {
        for (column, &value) in values.iter().enumerate() {
            (lines[row][column], lines[9 + column][row]) = (value, value);
        }
    }
    lines
}

/// The minlex form, and the number of ways to reach it.
fn smallest_form(lines: &Lines) -> (Grid, usize) {
    let (mut ways, mut extended) = (Vec::with_capacity(32), Vec::with_capacity(32));
    let mut winners = Vec::with_capacity(32);
    ways.extend([Way::start(0o777), Way::start(0o777 << 9)]);
    let mut form = [0; 81];
    for row in form.chunks_exact_mut(9) {
        let smallest = smallest_next_row(&ways, lines, &mut winners);
        let mut named = ways[0].named;
        for (place, value) in row.iter_mut().enumerate() {
            let label = (smallest >> (32 - 4 * place)) as u8 & 15;
            named += u8::from(label == UNSEEN);
            *value = if label == UNSEEN { named } else { label };
        }
        extended.clear();
        for &(way, line) in &winners {
            ways[way].extend(line, &lines[line], &mut extended);
        }
        std::mem::swap(&mut ways, &mut extended);
    }
    (Grid::from_values(form), ways.len())
}

/// The smallest row that can come next. `winners` gets each way and line that gives it.
fn smallest_next_row(ways: &[Way], lines: &Lines, winners: &mut Vec<(usize, usize)>) -> u64 {
    let mut smallest = u64::MAX;
    for (index, way) in ways.iter().enumerate() {
        let mut next = way.next;
        while next != 0 {
            let line = next.trailing_zeros() as usize;
            next &= next - 1;
            let [left, middle, right] =
                sorted(way.stack_keys(&way.labelled(&lines[line])), way.loose_stacks());
            let row = u64::from(left) << 24 | u64::from(middle) << 12 | u64::from(right);
            if row < smallest {
                smallest = row;
                winners.clear();
            }
            if row == smallest {
                winners.push((index, line));
            }
        }
    }
    smallest
}

impl Way {
    fn start(lines: u32) -> Self {
        let mut labels = [UNSEEN; 16];
        labels[0] = 0;
        let stacks = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        Self { unused: lines, next: lines, stacks, loose: [3; 3], labels, named: 0 }
    }

    /// How many stacks are blank so far. They lead the row.
    #[inline(always)]
    fn loose_stacks(&self) -> u8 {
        self.loose.iter().map(|&columns| u8::from(columns == 3)).sum()
    }

    /// A line's labels, with the columns as they now stand.
    #[inline(always)]
    fn labelled(&self, line: &[u8; 9]) -> [[u16; 3]; 3] {
        let mut labels = [[0; 3]; 3];
        for (label, &column) in labels.as_flattened_mut().iter_mut().zip(self.stacks.as_flattened())
        {
            *label = self.labels[usize::from(line[usize::from(column)] & 15)].into();
        }
        labels
    }

    /// The smallest that each stack can read, four bits to a label.
    #[inline(always)]
    fn stack_keys(&self, labels: &[[u16; 3]; 3]) -> [u16; 3] {
        let key = |stack: usize| {
            let [left, middle, right] = sorted(labels[stack], self.loose[stack]);
            left << 8 | middle << 4 | right
        };
        [key(0), key(1), key(2)]
    }

    /// Adds to `ways` each way to go on from this one that makes `line` its smallest.
    fn extend(&self, index: usize, line: &[u8; 9], ways: &mut Vec<Self>) {
        let mut way = *self;
        way.unused &= !(1 << index);
        let rest_of_band = way.unused & 7 << (index / 3 * 3);
        way.next = if rest_of_band == 0 { way.unused } else { rest_of_band };
        if self.loose.iter().all(|&columns| columns < 2) {
            return ways.push(way.naming(line));
        }
        let labels = self.labelled(line);
        let mut choices: [ArrayVec<[u8; 3], 6>; 3] = [const { ArrayVec::new_const() }; 3];
        let mut loose = [0; 3];
        for (stack, labels) in labels.into_iter().enumerate() {
            let orders = sorting_orders(labels, self.loose[stack]);
            choices[stack].extend(orders.map(|order| in_order(self.stacks[stack], order)));
            let is_loose =
                |&place: &u8| (place < self.loose[stack]) & (labels[place as usize] == 0);
            loose[stack] = (0..3).filter(is_loose).count() as u8;
        }
        for order in sorting_orders(self.stack_keys(&labels), self.loose_stacks()) {
            way.loose = in_order(loose, order);
            for &left in &choices[order[0]] {
                for &middle in &choices[order[1]] {
                    for &right in &choices[order[2]] {
                        ways.push(Self { stacks: [left, middle, right], ..way }.naming(line));
                    }
                }
            }
        }
    }

    /// Labels the digits that `line` is the first to show.
    #[inline(always)]
    fn naming(mut self, line: &[u8; 9]) -> Self {
        if self.named < 9 {
            for &column in self.stacks.as_flattened() {
                let label = &mut self.labels[usize::from(line[usize::from(column)] & 15)];
                self.named += u8::from(*label == UNSEEN);
                *label = if *label == UNSEEN { self.named } else { *label };
            }
        }
        self
    }
}

#[inline(always)]
fn in_order(items: [u8; 3], [a, b, c]: [usize; 3]) -> [u8; 3] {
    [items[a], items[b], items[c]]
}

/// `keys` with the first `loose` of them sorted.
#[inline(always)]
fn sorted(keys: [u16; 3], loose: u8) -> [u16; 3] {
    let [a, b, c] = keys;
    let (low, high) = (a.min(b), a.max(b));
    match loose {
        3 => [low.min(c), low.max(c).min(high), high.max(c)],
        2 => [low, high, c],
        _ => keys,
    }
}

/// Every order that sorts the first `loose` keys. Blanks stay loose, so they need only one order.
#[inline(always)]
fn sorting_orders(keys: [u16; 3], loose: u8) -> impl Iterator<Item = [usize; 3]> {
    let may_precede = |a: usize, b: usize| {
        (keys[a] < keys[b]) | (keys[a] == keys[b]) & ((keys[a] != 0) | (a < b))
    };
    let mut fitting = 0_u8;
    for (index, [a, b, c]) in ORDERS.into_iter().enumerate() {
        let fits = (may_precede(a, b) | (loose < 2)) & (may_precede(b, c) | (loose < 3));
        fitting |= u8::from(fits) << index;
    }
    fitting &= [0b1, 0b1, 0b11, 0b11_1111][usize::from(loose)];
    std::iter::from_fn(move || {
        let order = ORDERS.get(fitting.trailing_zeros() as usize)?;
        fitting &= fitting - 1;
        Some(*order)
    })
}
