//! Finned and sashimi fish.

use crate::engine::board::{Board, Candidates, Cells, Digit, Digits, House, Houses, Positions};
use crate::engine::hot::{apply, hot};
use crate::engine::rules::basic::each_choice;
use crate::engine::rules::shapes::Fish;
use crate::engine::rules::{Finding, Flow, Reason, Sink};

/// The lines of each band or stack.
const CHUTES: [u16; 3] = [0o007, 0o070, 0o700];

/// Finned fish. A digit's places in `N` parallel lines (`base`) lie in `N` crossing lines (`cover`),
/// but for some fins in one box. Either a fin holds the digit, or the plain fish
/// stands. Both ways it leaves the cells of that box that are in a cover line and in no base line.
///
/// It is sashimi if a base line has only one place besides its fins.
#[apply(hot)]
pub fn finned_fish<const N: usize>(board: &Board, digits: Digits, sink: &mut Sink) -> Flow {
    for digit in digits {
        // Two places in each base line, and a target.
        if board.places(digit).len() <= 2 * N {
            continue;
        }
        for kinds in [[House::row(0), House::column(0)], [House::column(0), House::row(0)]] {
            let (mut lines, mut eligible) = ([0; 9], Positions::EMPTY);
            for (line, bits) in lines.iter_mut().enumerate() {
                let spots = board.spots(House::at(kinds[0].index() + line), digit);
                *bits = spots.bits();
                eligible |= Positions::from_bits(u16::from(spots.has_several()) << line);
            }
            // One cover line runs through the fins' box, which leaves at most two lines for fins.
            each_choice(&lines, eligible, N, N + 2, |base, crossed| {
                each_cover::<N>(&lines, base, crossed, |cover| {
                    sink(finding(board, digit, houses(kinds[0], base), houses(kinds[1], cover)))
                })
            })?;
        }
    }
    Flow::Continue(())
}

/// Visits each choice of `N` of the `crossed` lines that leaves fins in one box, with a target there.
#[inline(always)]
fn each_cover<const N: usize>(
    lines: &[u16; 9],
    base: Positions,
    crossed: u16,
    mut visit: impl FnMut(Positions) -> Flow,
) -> Flow {
    let fin_count = crossed.count_ones().saturating_sub(N as u32);
    if fin_count == 0 {
        return Flow::Continue(());
    }
    // What each band's base lines hold, in a quarter of one word.
    let by_band = base.iter().fold(0, |all, line| all | u64::from(lines[line]) << (line / 3 * 16));
    let shared = by_band << 16 | by_band << 32 | by_band >> 16 | by_band >> 32;
    for (band, members) in CHUTES.into_iter().enumerate() {
        let confined = ((by_band & !shared) >> (band * 16)) as u16;
        if confined.count_ones() < fin_count {
            continue;
        }
        let others = Positions::from_bits(members) - base;
        let outside = others.iter().fold(0, |all, line| all | lines[line]);
        for stack in CHUTES {
            let (options, targets) = (confined & stack, outside & crossed & stack);
            let mut fins = if targets == 0 { 0 } else { options };
            while fins != 0 {
                if fins.count_ones() == fin_count
                    && targets & !fins != 0
                    && base.iter().all(|line| lines[line] & !fins != 0)
                {
                    visit(Positions::from_bits(crossed & !fins))?;
                }
                // The next smaller subset of the options.
                fins = (fins - 1) & options;
            }
        }
    }
    Flow::Continue(())
}

fn houses(first: House, lines: Positions) -> Houses {
    lines.iter().map(|line| House::at(first.index() + line)).collect()
}

fn finding(board: &Board, digit: Digit, base: Houses, cover: Houses) -> Finding {
    let places = board.places(digit);
    let (cells, fins) =
        (places & base.cells() & cover.cells(), (places & base.cells()) - cover.cells());
    let targets: Cells = (places & cover.cells() & fins.common_peers()) - cells;
    let reason = Reason::FinnedFish(Fish { digit, cells, fins, base, cover });
    Finding::remove(Candidates::of_digit(digit, targets), reason)
}
