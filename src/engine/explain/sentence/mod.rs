//! Each shape's argument, as a sentence that can be checked on the grid.

mod advanced;
mod basic;
mod chains;
mod exotic;
mod ladders;
mod patterns;
mod uniqueness;

pub use chains::is_inline;

use super::case::Case;
use crate::engine::board::{Cells, Contradiction};
use crate::engine::rules::Reason;

/// The argument for a step, and then its effect. `fault` is how the branch of a backtrack failed.
pub fn sentence(case: Case, fault: Option<Contradiction>) -> String {
    let fault = fault.map(|fault| format!(" ({})", case.symbols.contradiction(fault)));
    let joint = if matches!(case.inference.reason, Reason::Guess(_)) { ":" } else { ", so" };
    let effect = case.symbols.effect(&case.inference.effect);
    format!("{}{}{joint} {effect}.", argument(case), fault.unwrap_or_default())
}

/// Why the effect follows, with no full stop.
pub fn argument(case: Case) -> String {
    let symbols = case.symbols;
    match &case.inference.reason {
        Reason::NakedSingle(single) => {
            format!("The only candidate left in {} is {}", single.cell, symbols.of(single.digit))
        }
        Reason::HiddenSingle(single, house) => {
            format!("In {house}, {} fits only in {}", symbols.of(single.digit), single.cell)
        }
        Reason::FullHouse(single, house) => {
            format!("The last empty cell of {house} is {}", single.cell)
        }
        Reason::Guess(guess) => {
            let options = case.marked(Cells::of(guess.cell));
            format!("No rule applies, so try one of the candidates of {options}")
        }
        Reason::Backtrack(_) => "The guess led to a contradiction".into(),
        Reason::Intersection(shape) => basic::intersection(case, shape),
        Reason::DirectIntersection(shape) => basic::direct_intersection(case, shape),
        Reason::NakedSubset(shape) => basic::naked_subset(case, shape),
        Reason::HiddenSubset(shape) => basic::hidden_subset(case, shape),
        Reason::DirectSubset(shape) => basic::direct_subset(case, shape),
        Reason::Fish(shape) => basic::fish(case, shape),
        Reason::FinnedFish(shape) => basic::finned_fish(case, shape),
        Reason::Wing(shape) => basic::wing(case, shape),
        Reason::Turbot { chain, .. } => chains::turbot(case, chain),
        Reason::WWing(chain) => chains::w_wing(case, chain),
        Reason::RemotePair(chain) => chains::remote_pair(case, chain),
        Reason::XyChain(chain) => chains::xy_chain(case, chain),
        Reason::XyzChain(chain) => chains::xyz_chain(case, chain),
        Reason::Forcing(shape, branches) => chains::forcing(case, shape.form, branches),
        Reason::EmptyRectangle(shape) => patterns::empty_rectangle(case, shape),
        Reason::ColorTrap(shape) => patterns::color_trap(case, shape),
        Reason::ColorWrap(shape) => patterns::color_wrap(case, shape),
        Reason::SueDeCoq(shape) => patterns::sue_de_coq(case, shape),
        Reason::AlsPair(shape) => patterns::als_pair(case, shape.sets, shape.restricted),
        Reason::Aligned(shape) => patterns::aligned(case, shape),
        Reason::DeadlyLoop(shape) => uniqueness::deadly_loop(case, shape),
        Reason::HiddenRectangle(shape) => uniqueness::hidden_rectangle(case, shape),
        Reason::Grave(shape) => uniqueness::grave(case, shape),
        Reason::AvoidableRectangle(shape) => uniqueness::avoidable_rectangle(case, shape),
        Reason::BentQuad(shape) => advanced::bent_quad(case, shape),
        Reason::ClusterPair(shape) => advanced::cluster_pair(case, shape),
        Reason::Medusa(shape) => advanced::medusa(case, shape),
        Reason::Chain(shape, _) => advanced::chain(case, shape),
        Reason::Blossom(shape) => advanced::blossom(case, shape),
        Reason::FrankenFish(shape) => advanced::franken_fish(case, shape),
        Reason::Layouts(shape) => advanced::layouts(case, shape),
        Reason::StrongLinks(shape) => ladders::strong_links(case, shape),
        Reason::LargeWing(shape) => ladders::large_wing(case, shape),
        Reason::SkLoop(shape) => exotic::sk_loop(case, shape),
        Reason::Exocet(shape) => exotic::exocet(case, shape),
        Reason::Tridagon(shape) => exotic::tridagon(case, shape),
    }
}
