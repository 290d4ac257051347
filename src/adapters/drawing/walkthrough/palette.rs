//! The colours of a walkthrough, each with its twin for a dark page. They stay apart for colour-blind
//! readers, and marks differ in shape too.

use crate::adapters::drawing::canvas::Colour;

const fn hex(rgb: u32) -> Colour {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Colour::rgb(red, green, blue)
}

pub const INK: Colour = hex(0x1b1f24);
pub const FAINT: Colour = hex(0x59626c);
pub const RULE: Colour = hex(0xc5cbd2);
pub const FILLED: Colour = hex(0x005a9c);
pub const GUESS: Colour = hex(0x9c5400);
pub const PATTERN: Colour = hex(0xa9dbf7);
pub const SPECIAL: Colour = hex(0xf7cd7a);
pub const LINKING: Colour = hex(0xcbc0fa);
pub const HELD: Colour = hex(0xffbfa3);
pub const ON: Colour = hex(0x7fdbbc);
pub const OFF: Colour = hex(0xe9b0d0);
pub const PLACE: Colour = hex(0x007a59);
pub const REMOVE: Colour = hex(0xc43d00);
pub const LINK: Colour = hex(0x4b3a9e);
/// For shading, which is mostly transparent. The first two also tell the kinds of house apart.
pub const TINTS: [Colour; 5] =
    [hex(0x0072b2), hex(0xe69f00), hex(0x009e73), hex(0xcc4f97), hex(0x66666f)];

/// Each colour, and what a dark page shows in its place.
pub const DARK: [(Colour, Colour); 17] = [
    (Colour::WHITE, hex(0x14171b)),
    (INK, hex(0xe6e9ed)),
    (FAINT, hex(0x9aa4af)),
    (RULE, hex(0x3d444d)),
    (FILLED, hex(0x79b8f3)),
    (GUESS, hex(0xf0b060)),
    (PATTERN, hex(0x1f6690)),
    (SPECIAL, hex(0x8a6410)),
    (LINKING, hex(0x5946b8)),
    (HELD, hex(0x9a4420)),
    (ON, hex(0x12775a)),
    (OFF, hex(0x8a3f6b)),
    (PLACE, hex(0x4fd6a8)),
    (REMOVE, hex(0xff8a5c)),
    (LINK, hex(0xb7a8ff)),
    (TINTS[0], hex(0x56b4e9)),
    (TINTS[4], hex(0xb0b0bc)),
];
