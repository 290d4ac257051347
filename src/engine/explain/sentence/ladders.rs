//! The arguments of the strong links and large wings of the newer rating scales.

use super::patterns::als_pair;
use crate::engine::board::Cells;
use crate::engine::explain::case::Case;
use crate::engine::explain::words::any_cell;
use crate::engine::prose::list;
use crate::engine::rules::shapes::{LargeWing, StrongLink, StrongLinks};

pub fn strong_links(case: Case, chain: &StrongLinks) -> String {
    let digit = case.symbols.of(chain.digit);
    let link = |&StrongLink { house, ends }: &StrongLink| {
        format!("in {house}, {} or else {}", any_cell(ends[0]), any_cell(ends[1]))
    };
    let start = format!(
        "The places for {digit} are: {}. Neighboring ends share {}",
        chain.links.iter().map(link).collect::<Vec<_>>().join("; "),
        list(&chain.joints, "and"),
    );
    if chain.is_ring() {
        format!("{start}, which closes a ring. Each of those houses has its {digit} in the ring")
    } else {
        format!("{start}. Either {} is {digit}", any_cell(chain.tips()))
    }
}

pub fn large_wing(case: Case, wing: &LargeWing) -> String {
    als_pair(case, [wing.body, Cells::of(wing.pin)], wing.tied)
}
