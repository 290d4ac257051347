//! The rules of the rating scales. Most are found by a ladder alone.

use super::entry::{Entry, rule};
use crate::engine::rules::basic::singles;

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
    rule("full-house", "Full house", "singles")
        .found_by(singles::full_house)
        .also_called(&["last free cell"])
        .idea("The last empty cell of a row, column or box takes the missing digit."),
    rule("direct-pointing", "Direct pointing", "intersections").idea(
        "Pointing that leaves its digit one place in another box. The digit is placed, and \
             nothing is removed.",
    ),
    rule("direct-hidden-pair", "Direct hidden pair", "subsets").idea(
        "A hidden pair that leaves another digit one place in the house. That digit is \
             placed, and nothing is removed.",
    ),
    rule("direct-hidden-triple", "Direct hidden triple", "subsets").idea(
        "A hidden triple that leaves another digit one place in the house. That digit is \
             placed, and nothing is removed.",
    ),
    rule("unique-loop", "Unique loop", "uniqueness").assuming_one_solution().idea(
        "A loop of four or more cells, two in each house that it touches, cannot end up with \
             only two digits, which could then be swapped. Types 1 to 4, rectangles included.",
    ),
    rule("bug-general", "General BUG", "uniqueness").assuming_one_solution().idea(
        "If, but for some extra candidates, every empty cell would have two candidates and \
             every digit two places in each house, one of the extras is true. Types 1 to 4.",
    ),
    rule("aligned-pair", "Aligned pair", "aligned exclusion")
        .also_called(&["aligned pair exclusion", "APE"])
        .idea(
            "Try every way to fill two cells. A way is impossible if it repeats a digit in a \
             house or empties a cell that sees both. A candidate in no possible way is false.",
        ),
    rule("aligned-triple", "Aligned triple", "aligned exclusion")
        .also_called(&["aligned triple exclusion"])
        .idea(
            "Try every way to fill three cells. A way is impossible if it repeats a digit in a \
             house or empties a cell that sees all three. A candidate in no possible way is \
             false.",
        ),
    rule("x-cycle", "X-cycle", "chains")
        .also_called(&["bidirectional X-cycle", "fishy cycle"])
        .idea(
            "A closed chain on one digit, whose candidates are true and false by turns in either \
             direction. The digit leaves every other cell that sees a candidate of each kind.",
        ),
    rule("y-cycle", "Y-cycle", "chains").also_called(&["bidirectional Y-cycle"]).idea(
        "A closed chain of two-candidate cells. Of each two neighbors one holds the digit \
             that links them, so it leaves every other cell that sees both.",
    ),
    rule("cycle", "Cycle", "chains")
        .also_called(&["bidirectional cycle", "continuous nice loop", "nice loop"])
        .idea(
            "A closed chain through cells and houses, whose candidates are true and false by \
             turns in either direction. A digit leaves every other cell that sees a candidate of \
             each kind.",
        ),
    rule("forcing-chain", "Forcing chain", "chains")
        .also_called(&["alternating inference chain", "AIC", "discontinuous nice loop", "nice loop"])
        .idea("A chain through cells and houses that leads from an assumption to its opposite."),
    rule("nishio", "Nishio", "forcing nets").idea(
        "An assumption is followed on one digit only, each step building on all earlier ones, \
             to a contradiction.",
    ),
    rule("cell-chain", "Cell chains", "forcing nets")
        .lent_to_lists()
        .also_called(&["cell forcing chains"])
        .idea("Every candidate of a cell starts a chain to the same conclusion."),
    rule("region-chain", "Region chains", "forcing nets")
        .lent_to_lists()
        .also_called(&["region forcing chains", "unit forcing chains"])
        .idea("Every place of a digit in a house starts a chain to the same conclusion."),
    rule("dynamic-chain", "Dynamic chains", "forcing nets")
        .lent_to_lists()
        .also_called(&["dynamic forcing chains", "forcing net"])
        .idea(
            "Chains whose steps build on all earlier ones. One assumption ends in a \
             contradiction, or all the alternatives reach the same conclusion.",
        ),
    rule("dynamic-plus", "Dynamic chains plus", "forcing nets")
        .idea("Dynamic chains whose steps may also use pointing, claiming, pairs and X-wings."),
    rule("nested-chain", "Nested chains", "forcing nets")
        .also_called(&["nested forcing chains"])
        .idea("Dynamic chains whose steps may themselves be chains."),
    rule("two-strong-links", "Two strong links", "single-digit patterns").idea(
        "In each of two houses a digit's places fall into two ends, which may be groups, and an \
             end of each shares a house with an end of the next. The digit leaves every cell that \
             sees both outer ends, or in a ring both ends of any joint.",
    ),
    rule("three-strong-links", "Three strong links", "single-digit patterns").idea(
        "In each of three houses a digit's places fall into two ends, which may be groups, and an \
             end of each shares a house with an end of the next. The digit leaves every cell that \
             sees both outer ends, or in a ring both ends of any joint.",
    ),
    rule("four-strong-links", "Four strong links", "single-digit patterns").idea(
        "In each of four houses a digit's places fall into two ends, which may be groups, and an \
             end of each shares a house with an end of the next. The digit leaves every cell that \
             sees both outer ends, or in a ring both ends of any joint.",
    ),
    rule("four-cell-wing", "Four-cell wing", "wings").idea(
        "Three cells of a house hold four digits. A cell {x,z} with two of those sees every x \
             among them, so z leaves every cell that sees all the z of the wing. If it sees every z \
             too, that holds for all four digits.",
    ),
    rule("five-cell-wing", "Five-cell wing", "wings").also_called(&["VWXYZ-wing"]).idea(
        "Four cells of a house hold five digits. A cell {x,z} with two of those sees every x \
             among them, so z leaves every cell that sees all the z of the wing. If it sees every z \
             too, that holds for all five digits.",
    ),
    rule("six-cell-wing", "Six-cell wing", "wings").also_called(&["UVWXYZ-wing"]).idea(
        "Five cells of a house hold six digits. A cell {x,z} with two of those sees every x \
             among them, so z leaves every cell that sees all the z of the wing. If it sees every z \
             too, that holds for all six digits.",
    ),
    rule("seven-cell-wing", "Seven-cell wing", "wings").also_called(&["TUVWXYZ-wing"]).idea(
        "Six cells of a house hold seven digits. A cell {x,z} with two of those sees every x \
             among them, so z leaves every cell that sees all the z of the wing. If it sees every z \
             too, that holds for all seven digits.",
    ),
];
