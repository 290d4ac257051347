//! The search behind subsets and fish: a few small sets whose union is small too.

use crate::engine::board::Positions;
use crate::engine::rules::Flow;

/// Visits each choice of `size` (0 to 6) of the `eligible` entries of `sets` whose union has at most
/// `most` members, with that union. Choices come in ascending order of their bit mask.
#[inline(always)]
pub fn each_choice(
    sets: &[u16; 9],
    eligible: Positions,
    size: usize,
    most: usize,
    mut visit: impl FnMut(Positions, u16) -> Flow,
) -> Flow {
    if size == 0 {
        return visit(Positions::EMPTY, 0);
    }
    if eligible.len() < size {
        return Flow::Continue(());
    }
    // Each level picks an entry below that of the level before, which gives mask order.
    let mut untried = [eligible; 6];
    let mut chosen = [Positions::EMPTY; 6];
    let mut unions = [0; 6];
    let mut level = 0;
    loop {
        let Some(entry) = untried[level].first() else {
            if level == 0 {
                return Flow::Continue(());
            }
            level -= 1;
            continue;
        };
        untried[level].remove(entry);
        let union = unions[level] | sets[entry];
        if union.count_ones() as usize > most {
            continue;
        }
        let choice = chosen[level].with(entry);
        if level + 1 == size {
            visit(choice, union)?;
        } else {
            level += 1;
            untried[level] = eligible & Positions::from_bits((1 << entry) - 1);
            (chosen[level], unions[level]) = (choice, union);
        }
    }
}

/// Visits each choice of `size` entries, each with two members or more, whose union has exactly
/// `size` members.
#[inline(always)]
pub fn each_locked(
    sets: &[u16; 9],
    size: usize,
    mut visit: impl FnMut(Positions, u16) -> Flow,
) -> Flow {
    let mut eligible = 0;
    for (entry, set) in sets.iter().enumerate() {
        eligible |= u16::from((2..=size).contains(&(set.count_ones() as usize))) << entry;
    }
    each_choice(sets, Positions::from_bits(eligible), size, size, |choice, union| {
        if union.count_ones() as usize == size { visit(choice, union) } else { Flow::Continue(()) }
    })
}
