//! The rules that the set `advanced` adds.

use super::entry::{Entry, rule};

/// The entries, in the order in which they are listed.
pub const ENTRIES: &[Entry] = &[rule("x-chain", "X-chain", "chains")
    .also_called(&["forcing X-chain"])
    .idea("A chain on one digit that leads from an assumption to its opposite.")];
