//! The rules that the set `patterns` adds, and what-if.

use super::entry::{Entry, rule};
use crate::engine::rules::basic::wings;
use crate::engine::rules::{chains, patterns};

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
    rule("remote-pair", "Remote pair", "chains")
        .found_by(chains::remote_pair)
        .also_called(&["remote pairs"])
        .idea(
            "Along a chain of cells with the same two candidates, the digits alternate. Both \
             leave every cell that sees the two ends of a chain of four, six or more.",
        ),
    rule("skyscraper", "Skyscraper", "single-digit patterns")
        .found_by_digit(patterns::skyscraper)
        .idea(
            "A digit has two places in each of two parallel lines, and one place of each lies on \
             the same crossing line. One of the other two holds the digit, so it leaves every \
             cell that sees both.",
        ),
    rule("two-string-kite", "Two-string kite", "single-digit patterns")
        .found_by_digit(patterns::two_string_kite)
        .also_called(&["2-string kite", "kite"])
        .idea(
            "A digit has two places in a row and two in a column, and one place of each lies in \
             the same box. One of the other two holds the digit, so it leaves every cell that \
             sees both.",
        ),
    rule("turbot-fish", "Turbot fish", "single-digit patterns")
        .found_by_digit(patterns::turbot_fish)
        .also_called(&["turbot"])
        .idea(
            "A digit has two places in each of two houses, and a place of one sees a place of the \
             other. One of the other two holds the digit, so it leaves every cell that sees both. \
             Skyscrapers and kites are special cases.",
        ),
    rule("empty-rectangle", "Empty rectangle", "single-digit patterns")
        .found_by_digit(patterns::empty_rectangle)
        .also_called(&["hinge"])
        .idea(
            "A digit's places in a box lie on one row and one column. If a line elsewhere has two \
             places for it, one on an arm of that cross, the digit leaves the cell of the other \
             arm that lines up with the second.",
        ),
    rule("xy-wing", "XY-wing", "wings").found_by(wings::xy_wing).also_called(&["Y-wing"]).idea(
        "A cell {x,y} sees cells {x,z} and {y,z}. One of those two becomes z, so z leaves \
             every cell that sees both.",
    ),
    rule("xyz-wing", "XYZ-wing", "wings").found_by(wings::xyz_wing).idea(
        "A cell {x,y,z} sees cells {x,z} and {y,z}. One of the three becomes z, so z leaves \
             every cell that sees them all.",
    ),
    rule("w-wing", "W-wing", "wings").found_by(patterns::w_wing).idea(
        "Two cells {x,z} each see one of the two places for x in a house. They cannot both be \
             x, so z leaves every cell that sees both.",
    ),
    rule("unique-rectangle", "Unique rectangle", "uniqueness")
        .found_by(patterns::unique_rectangle)
        .assuming_one_solution()
        .also_called(&["UR", "uniqueness test"])
        .idea(
            "Four empty cells in two rows, two columns and two boxes cannot end up with only two \
             digits, which could then be swapped. Types 1 to 4 remove what would force that. \
             Corners may lack one of the two.",
        ),
    rule("hidden-rectangle", "Hidden rectangle", "uniqueness")
        .found_by(patterns::hidden_rectangle)
        .assuming_one_solution()
        .also_called(&["hidden unique rectangle"])
        .idea(
            "One corner of a possible unique rectangle holds only {x,y}. If x has no place \
             outside the rectangle in the opposite corner's row and column, y leaves that corner.",
        ),
    rule("bug", "BUG+1", "uniqueness")
        .found_by(patterns::bug)
        .assuming_one_solution()
        .also_called(&["bivalue universal grave"])
        .idea(
            "If, but for one candidate, every empty cell would have two candidates and every \
             digit two places in each house, that candidate is true. Its cell loses the other \
             two.",
        ),
    rule("finned-x-wing", "Finned X-wing", "fish")
        .found_by_digit(patterns::finned_fish::<2>)
        .also_called(&["finned fish", "sashimi X-wing"])
        .idea(
            "An X-wing but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("finned-swordfish", "Finned swordfish", "fish")
        .found_by_digit(patterns::finned_fish::<3>)
        .also_called(&["finned fish", "sashimi swordfish"])
        .idea(
            "A swordfish but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("finned-jellyfish", "Finned jellyfish", "fish")
        .found_by_digit(patterns::finned_fish::<4>)
        .also_called(&["finned fish", "sashimi jellyfish"])
        .idea(
            "A jellyfish but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("simple-coloring", "Simple coloring", "single-digit patterns")
        .found_by_digit(patterns::simple_coloring)
        .also_called(&[
            "simple colouring",
            "simple colors",
            "simple colours",
            "color trap",
            "color wrap",
        ])
        .idea(
            "Join a digit's places wherever a house has only two, and color them alternately: one \
             color is true. A cell that sees both colors loses the digit (trap). A color that \
             sees itself is false (wrap).",
        ),
    rule("xy-chain", "XY-chain", "chains")
        .found_by(chains::xy_chain)
        .also_called(&["Y-chain"])
        .idea(
            "Two-candidate cells, each seeing the next. If the first is not z then the last is z, \
             so z leaves every cell that sees both ends.",
        ),
    rule("sue-de-coq", "Sue de Coq", "almost locked sets")
        .found_by_house(patterns::sue_de_coq)
        .also_called(&["two-sector disjoint subsets"])
        .idea(
            "Two or three cells where a box and a line cross, with more cells of the line and of \
             the box, have as many cells as digits, and no digit can repeat among them. Each \
             digit leaves the rest of the houses it is confined to.",
        ),
    rule("als-xz", "ALS-XZ", "almost locked sets")
        .found_by(patterns::als_xz)
        .also_called(&["almost locked set", "almost locked sets"])
        .idea(
            "Two groups, each of n cells of a house with n + 1 digits, share a digit x that only \
             one of them can hold. Any other shared digit z is then in one of them, and leaves \
             the cells that see all its places in both. With two such x, both groups are locked.",
        ),
    rule("xyz-chain", "XYZ-chain", "chains").found_by(chains::xyz_chain).idea(
        "An XY-chain against one candidate z. A cell that sees the target may hold z as a \
             third candidate, because assuming the target true removes it.",
    ),
    rule("what-if", "What-if", "trial")
        .found_by(chains::what_if)
        .also_called(&["trial and error"])
        .idea(
            "Assume a candidate and follow singles only. If a cell runs out of candidates, or a \
             digit out of places in a house, the candidate is false.",
        ),
];
