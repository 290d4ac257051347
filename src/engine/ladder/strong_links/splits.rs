//! How a digit's positions in a house fall into the two ends of a link.

use crate::engine::board::{House, HouseKind, Positions};

/// The three rows of a box, which are also the three boxes of a line.
const THIRDS: [u16; 3] = [0o007, 0o070, 0o700];
/// The three columns of a box.
const STRIPES: [u16; 3] = [0o111, 0o222, 0o444];

/// For each set of positions, the first end of its link in a line and of its two in a box, or 0.
static FIRST_ENDS: [[u16; 3]; 512] = {
    let mut table = [[0; 3]; 512];
    let mut spots = 0;
    while spots < 512 {
        let [one, other] = in_box(spots);
        table[spots as usize] = [in_line(spots), one, other];
        spots += 1;
    }
    table
};

/// The first end of each link that `spots` make in a house. The other positions are its second end.
#[inline(always)]
pub fn first_ends(house: House, spots: Positions) -> impl Iterator<Item = Positions> {
    let [line, one, other] = FIRST_ENDS[usize::from(spots.bits()) % 512];
    let ends = if house.kind() == HouseKind::Box { [one, other] } else { [line, 0] };
    ends.into_iter().filter(|&end| end != 0).map(Positions::from_bits)
}

const fn in_line(spots: u16) -> u16 {
    let earlier = earlier_of_two(spots, THIRDS);
    match spots.count_ones() {
        2 => lowest(spots),
        _ if earlier != 0 && (spots - earlier).count_ones() == 1 => spots - earlier,
        _ => earlier,
    }
}

const fn in_box(spots: u16) -> [u16; 2] {
    if parts_used(spots, THIRDS) < 2 || parts_used(spots, STRIPES) < 2 {
        return [0; 2];
    }
    if spots.count_ones() == 2 {
        return [lowest(spots), 0];
    }
    let mut centre = 0;
    while centre < 9 {
        let (row, column) = (THIRDS[centre / 3], STRIPES[centre % 3]);
        if spots & !(row | column) == 0 {
            // Three cells in an L could be split either way, and the reference knows only this one.
            let row_arm = spots & row & !column;
            return [if row_arm.count_ones() == 1 { row_arm } else { spots & column & !row }, 0];
        }
        centre += 1;
    }
    [earlier_of_two(spots, THIRDS), earlier_of_two(spots, STRIPES)]
}

const fn lowest(spots: u16) -> u16 {
    spots & spots.wrapping_neg()
}

const fn parts_used(spots: u16, [a, b, c]: [u16; 3]) -> u8 {
    (spots & a != 0) as u8 + (spots & b != 0) as u8 + (spots & c != 0) as u8
}

/// The positions in the earlier part, if they lie in exactly two of `parts`. Otherwise 0.
const fn earlier_of_two(spots: u16, parts: [u16; 3]) -> u16 {
    match parts_used(spots, parts) {
        2 if spots & parts[0] != 0 => spots & parts[0],
        2 => spots & parts[1],
        _ => 0,
    }
}
