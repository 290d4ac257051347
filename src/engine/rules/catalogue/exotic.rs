//! The patterns that the set `extreme` adds.

use super::entry::{Entry, rule};
use crate::engine::rules::exotic;

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[
    rule("sk-loop", "SK loop", "exotic patterns")
        .found_by(exotic::sk_loop)
        .also_called(&["domino loop"])
        .idea(
            "Two rows and two columns cross in four boxes, and have two more cells in each. Those \
             eight pairs form a ring, linked by lines and boxes. If 16 digits, each given to one \
             link, cover all their candidates, each leaves the rest of its link's house.",
        ),
    rule("junior-exocet", "Junior exocet", "exotic patterns")
        .found_by(exotic::junior_exocet)
        .also_called(&["exocet", "JExocet"])
        .idea(
            "Two base cells in one line of a box have three or four digits. Outside their band, \
             each fits at most twice in three crossing lines. Inside it, those lines leave a \
             digit of the base only two targets, which therefore lose every other digit.",
        ),
    rule("tridagon", "Tridagon", "exotic patterns")
        .found_by(exotic::tridagon)
        .also_called(&["trivalue oddagon", "Thor's hammer"])
        .idea(
            "Three digits cannot fill a diagonal in each of four boxes at the corners of a \
             rectangle, if one diagonal slants against the other three. If only one of the twelve \
             cells, the guardian, has another candidate, it loses the three digits.",
        ),
];
