//! The one projection from a reason of any shape to its pattern.

use super::{Cause, Inference, Node, Pattern, Reason, Variant};
use crate::engine::board::{Candidate, Cell, Cells, Digit, Digits, House, Houses};

impl Inference {
    /// The digits of its pattern.
    pub fn digits(&self) -> impl Iterator<Item = Digit> + use<> {
        self.pattern().digits.iter()
    }

    /// The houses of its pattern.
    pub fn houses(&self) -> impl Iterator<Item = House> + use<> {
        self.pattern().houses_with_roles().map(|(house, _)| house)
    }

    /// The cells of its pattern, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.pattern().cells.iter()
    }

    /// Its digits, cells and houses with their roles. It allocates nothing.
    #[inline]
    pub(crate) fn pattern(&self) -> Pattern {
        self.reason.pattern()
    }
}

impl Reason {
    /// The projection.
    pub fn pattern(&self) -> Pattern {
        match self {
            Self::NakedSingle(candidate) | Self::Guess(candidate) | Self::Backtrack(candidate) => {
                of_candidate(*candidate)
            }
            Self::HiddenSingle(candidate, house) | Self::FullHouse(candidate, house) => Pattern {
                base: Houses::of(*house),
                variant: Some(Variant::In(house.kind())),
                ..of_candidate(*candidate)
            },
            Self::Intersection(shape) | Self::DirectIntersection(shape) => shape.pattern(),
            Self::NakedSubset(shape) | Self::HiddenSubset(shape) | Self::DirectSubset(shape) => {
                shape.pattern()
            }
            Self::Fish(shape) | Self::FinnedFish(shape) => shape.pattern(),
            Self::Wing(shape) => shape.pattern(),
            Self::Turbot { chain, joints } => {
                Pattern { cover: *joints, special_digits: Digits::EMPTY, ..of_chain(chain) }
            }
            Self::WWing(chain) | Self::XyChain(chain) | Self::XyzChain(chain) => of_chain(chain),
            Self::RemotePair(chain) => {
                let every_other = chain.iter().skip(2).step_by(4);
                let special_cells = every_other.map(|node| node.statement.candidate.cell).collect();
                Pattern { special_cells, special_digits: Digits::EMPTY, ..of_chain(chain) }
            }
            Self::EmptyRectangle(shape) => shape.pattern(),
            Self::ColorTrap(shape) => shape.pattern(Variant::Trap),
            Self::ColorWrap(shape) => shape.pattern(Variant::Wrap),
            Self::SueDeCoq(shape) => shape.pattern(),
            Self::AlsPair(shape) => shape.pattern(),
            Self::Aligned(shape) => shape.pattern(),
            Self::DeadlyLoop(shape) => shape.pattern(),
            Self::HiddenRectangle(shape) => shape.pattern(),
            Self::Grave(shape) => shape.pattern(),
            Self::Forcing(shape, _) => shape.pattern(),
            Self::AvoidableRectangle(shape) => shape.pattern(),
            Self::BentQuad(shape) => shape.pattern(),
            Self::ClusterPair(shape) => shape.pattern(),
            Self::Medusa(shape) => shape.pattern(),
            Self::Chain(shape, _) => shape.pattern(),
            Self::Blossom(shape) => shape.pattern(),
            Self::FrankenFish(shape) => Pattern {
                variant: (!shape.fins.is_empty()).then_some(Variant::Finned),
                ..shape.pattern()
            },
            Self::Layouts(shape) => shape.pattern(),
            Self::StrongLinks(shape) => shape.pattern(),
            Self::LargeWing(shape) => shape.pattern(),
            Self::SkLoop(shape) => shape.pattern(),
            Self::Exocet(shape) => shape.pattern(),
            Self::Tridagon(shape) => shape.pattern(),
        }
    }
}

#[inline(always)]
fn of_candidate(candidate: Candidate) -> Pattern {
    Pattern::of(Digits::of(candidate.digit), Cells::of(candidate.cell))
}

/// A chain from one end being false to the other being true. The ends are special, and the houses of
/// its strong links are its base.
fn of_chain(chain: &[Node]) -> Pattern {
    let mut pattern = Pattern { length: Some(chain.len() as u16 - 1), ..Pattern::default() };
    for (index, Node { statement, cause, .. }) in chain.iter().enumerate() {
        pattern.digits.insert(statement.candidate.digit);
        pattern.cells.insert(statement.candidate.cell);
        if index == 0 || index + 1 == chain.len() {
            pattern.special_digits.insert(statement.candidate.digit);
            pattern.special_cells.insert(statement.candidate.cell);
        }
        if let (true, &Cause::House(house)) = (statement.holds, cause) {
            pattern.base.insert(house);
        }
    }
    pattern
}
