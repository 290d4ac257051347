//! The steps that the solver takes when no rule applies.

use super::entry::{Entry, rule};

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
    rule("guess", "Guess", "trial")
        .also_called(&["guess-and-check", "backtracking", "bifurcation", "Ariadne's thread"])
        .idea(
            "When no rule applies, try a digit in a cell with the fewest candidates. This is \
             every set's last resort.",
        ),
    rule("backtrack", "Backtrack", "trial")
        .idea("A guess that ended in a contradiction is undone, and its candidate removed."),
];
