//! The rules of the set `classic`.

use super::entry::{Entry, rule};
use crate::engine::rules::basic::{fish, intersections, singles, subsets};

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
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
];
