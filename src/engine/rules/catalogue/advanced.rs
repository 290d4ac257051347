//! The rules that the set `advanced` adds.

use super::entry::{Entry, rule};
use crate::engine::rules::advanced;

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
    rule("diagonal-rectangle", "Diagonal rectangle", "uniqueness")
        .found_by(advanced::diagonal_rectangle)
        .assuming_one_solution()
        .also_called(&["unique rectangle type 5", "unique rectangle type 6"])
        .idea(
            "A unique rectangle with further candidates in opposite corners. If those are all one \
             digit, it leaves the cells that see them all (type 5). If one digit of the pair forms \
             an X-wing on the rectangle, it leaves those two corners (type 6).",
        ),
    rule("avoidable-rectangle", "Avoidable rectangle", "uniqueness")
        .found_by(advanced::avoidable_rectangle)
        .assuming_one_solution()
        .also_called(&["AR"])
        .idea(
            "A unique rectangle with two or three corners already filled, none by a given. Types 1 \
             and 2. It applies only where the givens are known.",
        ),
    rule("wxyz-wing", "WXYZ-wing", "wings")
        .found_by(advanced::wxyz_wing)
        .also_called(&["bent quad"])
        .idea(
            "A cell and three that it sees hold four digits, of which only z could stand twice \
             among them. One of them is z, so z leaves every cell that sees all its places there.",
        ),
    rule("multi-coloring", "Multi-coloring", "single-digit patterns")
        .found_by_digit(advanced::multi_coloring)
        .also_called(&["multi-colouring", "multi-colors", "multi-colours", "color wing"])
        .idea(
            "Color two clusters of one digit. If a color of one sees a color of the other, the \
             digit leaves every cell that sees both their opposites (trap). A color that sees \
             both colors of the other cluster is false (wrap).",
        ),
    rule("medusa", "3D Medusa", "chains")
        .found_by(advanced::medusa)
        .also_called(&["Medusa coloring", "advanced coloring"])
        .idea(
            "Color alternately through cells with two candidates and houses with two places for a \
             digit: one color is true. A candidate that both colors rule out is false (trap). So \
             is a color that clashes with itself or empties a cell (wrap).",
        ),
    rule("x-chain", "X-chain", "chains")
        .found_by_digit(advanced::x_chain)
        .also_called(&["forcing X-chain"])
        .idea(
            "A chain on one digit, of any length. If its first place is false its last is true, \
             so the digit leaves every cell that sees both. On a rating scale it is written from \
             an assumption to its opposite.",
        ),
    rule("alternating-chain", "Alternating chain", "chains")
        .found_by(advanced::alternating_chain)
        .also_called(&[
            "alternating inference chain",
            "AIC",
            "nice loop",
            "continuous nice loop",
            "discontinuous nice loop",
        ])
        .idea(
            "Strong and weak links by turns, through cells and houses. One end is true, so what \
             both ends rule out is false. If the ends rule out each other, that holds across \
             every weak link of the loop.",
        ),
    rule("als-xy-wing", "ALS-XY-wing", "almost locked sets").found_by(advanced::als_xy_wing).idea(
        "Three almost locked sets, of which the middle one competes with the first for x and with \
         the last for y. One of those two is locked, so another digit of both leaves the cells \
         that see all its places in them.",
    ),
    rule("grouped-chain", "Grouped chain", "chains")
        .found_by(advanced::grouped_chain)
        .also_called(&["grouped AIC", "grouped nice loop"])
        .idea(
            "An alternating chain in which a digit's places where a box and a line cross may \
             count as one.",
        ),
    rule("als-chain", "ALS chain", "almost locked sets")
        .found_by(advanced::als_chain)
        .also_called(&["ALS-XY-chain", "almost locked set chain"])
        .idea(
            "Any number of almost locked sets, each competing with the next for a digit other \
             than the last. One of the end sets is locked, so another digit of both leaves the \
             cells that see all its places in them.",
        ),
    rule("death-blossom", "Death blossom", "almost locked sets")
        .found_by(advanced::death_blossom)
        .idea(
            "Each candidate of one cell would lock an almost locked set. Another digit of all \
             those sets leaves the cells that see all its places in them.",
        ),
    rule("franken-fish", "Franken fish", "fish")
        .found_by_digit(advanced::franken_fish)
        .also_called(&[
            "franken X-wing",
            "franken swordfish",
            "franken jellyfish",
            "finned franken fish",
        ])
        .idea(
            "A fish of up to four rows and boxes, covered by as many columns and boxes, or the \
             other way round. Fins, endo fins and cannibalism count.",
        ),
    rule("als-aic", "ALS-AIC", "chains")
        .found_by(advanced::als_aic)
        .also_called(&["AIC with ALS"])
        .idea(
            "A grouped chain that may pass through almost locked sets: a set that loses one digit \
             holds all its others.",
        ),
    rule("template", "Template", "single-digit patterns")
        .found_by_digit(advanced::template)
        .also_called(&["templates", "pattern overlay", "POM"])
        .idea(
            "Try every way to put a digit once in each row, column and box. A candidate that is \
             in none of them is false.",
        ),
];
