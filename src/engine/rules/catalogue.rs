//! Every rule. Nothing else lists them.

use super::basic::{fish, intersections, singles, subsets, wings};
use super::rule::Entry;
use super::{Flow, Sink, chains, patterns};
use crate::engine::board::Board;

/// Every rule. Drives the solver, the help and the `rules` table. An alias that several rules share
/// names them all. Those without a search are the steps of `se` and of guessing.
pub const CATALOGUE: &[Entry] = &[
    rule("naked-single", "Naked single", "singles")
        .found_by(singles::naked)
        .also_called(&["forced move", "intersection", "candidate elimination", "sole candidate"])
        .idea("A cell with one candidate left must hold it."),
    rule("hidden-single", "Hidden single", "singles")
        .found_by(singles::hidden)
        .also_called(&["cross-hatching", "location", "pinned square"])
        .idea("A digit with one place left in a row, column or box must go there."),
    rule("pointing", "Pointing", "intersections")
        .found_by(intersections::pointing)
        .also_called(&[
            "intersection removal",
            "locked candidates",
            "pointing pair",
            "pointing triple",
        ])
        .idea("If a digit's places in a box all lie on one line, it leaves the rest of that line."),
    rule("claiming", "Claiming", "intersections")
        .found_by(intersections::claiming)
        .also_called(&["intersection removal", "locked candidates", "box-line reduction"])
        .idea("If a digit's places on a line all lie in one box, it leaves the rest of that box."),
    rule("naked-pair", "Naked pair", "subsets")
        .found_by(subsets::naked::<2>)
        .also_called(&["naked subset", "naked subsets", "matched group", "locked set"])
        .idea(
            "If two cells of a house hold only two digits between them, those digits leave the \
             house's other cells.",
        ),
    rule("hidden-pair", "Hidden pair", "subsets")
        .found_by(subsets::hidden::<2>)
        .also_called(&["hidden subset", "hidden subsets"])
        .idea(
            "If two digits have only two places between them in a house, every other digit leaves \
             those cells.",
        ),
    rule("naked-triple", "Naked triple", "subsets")
        .found_by(subsets::naked::<3>)
        .also_called(&[
            "naked subset",
            "naked subsets",
            "matched group",
            "locked set",
            "naked triplet",
        ])
        .idea(
            "If three cells of a house hold only three digits between them, those digits leave \
             the house's other cells.",
        ),
    rule("hidden-triple", "Hidden triple", "subsets")
        .found_by(subsets::hidden::<3>)
        .also_called(&["hidden subset", "hidden subsets", "hidden triplet"])
        .idea(
            "If three digits have only three places between them in a house, every other digit \
             leaves those cells.",
        ),
    rule("naked-quad", "Naked quad", "subsets")
        .found_by(subsets::naked::<4>)
        .also_called(&[
            "naked subset",
            "naked subsets",
            "matched group",
            "locked set",
            "naked quadruple",
        ])
        .idea(
            "If four cells of a house hold only four digits between them, those digits leave the \
             house's other cells.",
        ),
    rule("hidden-quad", "Hidden quad", "subsets")
        .found_by(subsets::hidden::<4>)
        .also_called(&["hidden subset", "hidden subsets", "hidden quadruple"])
        .idea(
            "If four digits have only four places between them in a house, every other digit \
             leaves those cells.",
        ),
    rule("x-wing", "X-wing", "fish")
        .found_by(fish::fish::<2>)
        .also_called(&["fish", "grid analysis"])
        .idea(
            "If a digit's places in two rows lie in two columns, it leaves the rest of those \
             columns. Rows and columns may swap roles.",
        ),
    rule("swordfish", "Swordfish", "fish")
        .found_by(fish::fish::<3>)
        .also_called(&["fish", "grid analysis"])
        .idea(
            "If a digit's places in three rows lie in three columns, it leaves the rest of those \
             columns. Rows and columns may swap roles.",
        ),
    rule("jellyfish", "Jellyfish", "fish")
        .found_by(fish::fish::<4>)
        .also_called(&["fish", "grid analysis"])
        .idea(
            "If a digit's places in four rows lie in four columns, it leaves the rest of those \
             columns. Rows and columns may swap roles.",
        ),
    rule("remote-pair", "Remote pair", "chains")
        .found_by(chains::remote_pair)
        .also_called(&["remote pairs"])
        .idea(
            "Along a chain of cells with the same two candidates, the digits alternate. Both \
             leave every cell that sees the two ends of a chain of four, six or more.",
        ),
    rule("skyscraper", "Skyscraper", "single-digit patterns").found_by(patterns::skyscraper).idea(
        "A digit has two places in each of two parallel lines, and one place of each lies on \
             the same crossing line. One of the other two holds the digit, so it leaves every \
             cell that sees both.",
    ),
    rule("two-string-kite", "Two-string kite", "single-digit patterns")
        .found_by(patterns::two_string_kite)
        .also_called(&["2-string kite", "kite"])
        .idea(
            "A digit has two places in a row and two in a column, and one place of each lies in \
             the same box. One of the other two holds the digit, so it leaves every cell that \
             sees both.",
        ),
    rule("turbot-fish", "Turbot fish", "single-digit patterns")
        .found_by(patterns::turbot_fish)
        .also_called(&["turbot"])
        .idea(
            "A digit has two places in each of two houses, and a place of one sees a place of the \
             other. One of the other two holds the digit, so it leaves every cell that sees both. \
             Skyscrapers and kites are special cases.",
        ),
    rule("empty-rectangle", "Empty rectangle", "single-digit patterns")
        .found_by(patterns::empty_rectangle)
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
        .found_by(patterns::finned_fish::<2>)
        .also_called(&["finned fish", "sashimi X-wing"])
        .idea(
            "An X-wing but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("finned-swordfish", "Finned swordfish", "fish")
        .found_by(patterns::finned_fish::<3>)
        .also_called(&["finned fish", "sashimi swordfish"])
        .idea(
            "A swordfish but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("finned-jellyfish", "Finned jellyfish", "fish")
        .found_by(patterns::finned_fish::<4>)
        .also_called(&["finned fish", "sashimi jellyfish"])
        .idea(
            "A jellyfish but for extra places, the fins, in one box. Either a fin holds the digit \
             or the fish does, so the fish's removals stand inside that box. Sashimi forms count.",
        ),
    rule("simple-coloring", "Simple coloring", "single-digit patterns")
        .found_by(patterns::simple_coloring)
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
        .found_by(patterns::sue_de_coq)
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
        .also_called(&["bidirectional cycle", "continuous nice loop"])
        .idea(
            "A closed chain through cells and houses, whose candidates are true and false by \
             turns in either direction. A digit leaves every other cell that sees a candidate of \
             each kind.",
        ),
    rule("x-chain", "X-chain", "chains")
        .also_called(&["forcing X-chain"])
        .idea("A chain on one digit that leads from an assumption to its opposite."),
    rule("forcing-chain", "Forcing chain", "chains")
        .also_called(&["alternating inference chain", "AIC", "discontinuous nice loop"])
        .idea("A chain through cells and houses that leads from an assumption to its opposite."),
    rule("nishio", "Nishio", "forcing nets").idea(
        "An assumption is followed on one digit only, each step building on all earlier ones, \
             to a contradiction.",
    ),
    rule("cell-chain", "Cell chains", "forcing nets")
        .also_called(&["cell forcing chains"])
        .idea("Every candidate of a cell starts a chain to the same conclusion."),
    rule("region-chain", "Region chains", "forcing nets")
        .also_called(&["region forcing chains", "unit forcing chains"])
        .idea("Every place of a digit in a house starts a chain to the same conclusion."),
    rule("dynamic-chain", "Dynamic chains", "forcing nets")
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
    rule("guess", "Guess", "trial")
        .also_called(&["guess-and-check", "backtracking", "bifurcation", "Ariadne's thread"])
        .idea(
            "When no rule applies, try a digit in a cell with the fewest candidates. This is \
             every set's last resort.",
        ),
    rule("backtrack", "Backtrack", "trial")
        .idea("A guess that ended in a contradiction is undone, and its candidate removed."),
];

const fn rule(key: &'static str, name: &'static str, family: &'static str) -> Entry {
    Entry { key, name, family, aliases: &[], description: "", assumes_unique: false, search: None }
}

impl Entry {
    const fn found_by(self, search: fn(&Board, &mut Sink) -> Flow) -> Self {
        Self { search: Some(search), ..self }
    }

    const fn assuming_one_solution(self) -> Self {
        Self { assumes_unique: true, ..self }
    }

    const fn also_called(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn idea(self, description: &'static str) -> Self {
        Self { description, ..self }
    }
}
