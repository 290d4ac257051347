//! What a rule finds: an effect on the board, and the reason for it.

use super::Rule;
use super::shapes::{
    Aligned, AlsPair, AvoidableRectangle, BentQuad, Blossom, Chain, Cluster, ClusterPair,
    DeadlyLoop, EmptyRectangle, Exocet, Fish, Forcing, Grave, HiddenRectangle, Intersection,
    LargeWing, Layouts, Medusa, SkLoop, StrongLinks, Subset, SueDeCoq, Tridagon, Wing,
};
use crate::engine::board::{Board, Candidate, Candidates, House, Houses};

/// One use of a rule: what it changes and why. Finding it changes nothing; [`crate::apply`] does.
///
/// ```
/// let board: ninefold::Board = format!("12345678{:73}", "").parse()?;
/// let inference = ninefold::find_next_step(&board, &"singles".parse()?).unwrap();
/// assert_eq!(inference.placement().unwrap().digit.get(), 9);
/// assert_eq!((inference.cells().count(), inference.removals().count()), (1, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inference {
    pub(crate) rule: Rule,
    pub(crate) effect: Effect,
    pub(crate) reason: Reason,
}

/// What an inference changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Fill a cell. The digit's removal from the cell's peers is implied.
    Place(Candidate),
    /// Remove one or more candidates.
    Remove(Candidates),
}

/// Why an inference holds, by the shape of its argument. Rules that argue alike share a shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The only candidate of its cell.
    NakedSingle(Candidate),
    /// The only place for its digit in a house.
    HiddenSingle(Candidate, House),
    /// The only empty cell of a house.
    FullHouse(Candidate, House),
    /// A candidate to try.
    Guess(Candidate),
    /// A candidate that was tried and failed.
    Backtrack(Candidate),
    /// Pointing or claiming.
    Intersection(Intersection),
    /// Pointing that leaves a single.
    DirectIntersection(Intersection),
    /// Cells with no other digits.
    NakedSubset(Subset),
    /// Digits with no other places.
    HiddenSubset(Subset),
    /// A hidden subset that leaves a single.
    DirectSubset(Subset),
    /// A fish in lines, without fins.
    Fish(Fish),
    /// A fish in lines, with fins in one box.
    FinnedFish(Fish),
    /// An XY-wing or an XYZ-wing.
    Wing(Wing),
    /// Two strong links on one digit, whose near ends share `joints`.
    Turbot { chain: Branch, joints: Houses },
    /// A chain from a cell through a strong link to a like cell.
    WWing(Branch),
    /// A chain through cells with the same two candidates.
    RemotePair(Branch),
    /// A chain through cells with two candidates.
    XyChain(Branch),
    /// The same, once the target is assumed.
    XyzChain(Branch),
    /// A cross and a strong link.
    EmptyRectangle(EmptyRectangle),
    /// Two colors that a candidate sees.
    ColorTrap(Cluster),
    /// Two colors, of which the second sees itself.
    ColorWrap(Cluster),
    /// Two locked sets with cells in common.
    SueDeCoq(SueDeCoq),
    /// Two almost locked sets.
    AlsPair(AlsPair),
    /// Aligned exclusion.
    Aligned(Aligned),
    /// A unique rectangle or loop.
    DeadlyLoop(DeadlyLoop),
    /// A hidden rectangle.
    HiddenRectangle(HiddenRectangle),
    /// A bivalue universal grave.
    Grave(Grave),
    /// A chain or a net. It has no branches if its links were not asked for.
    Forcing(Forcing, Vec<Branch>),
    /// A rectangle with filled corners.
    AvoidableRectangle(AvoidableRectangle),
    /// A WXYZ-wing.
    BentQuad(BentQuad),
    /// Two clusters of colors.
    ClusterPair(Box<ClusterPair>),
    /// A cluster of colors on several digits.
    Medusa(Box<Medusa>),
    /// An alternating chain. If its terms are single candidates, it is also written as a branch.
    Chain(Chain, Option<Branch>),
    /// A death blossom.
    Blossom(Blossom),
    /// A fish in lines and boxes.
    FrankenFish(Fish),
    /// Every layout of a digit.
    Layouts(Layouts),
    /// Strong links on one digit, whose ends may be groups.
    StrongLinks(StrongLinks),
    /// An almost locked set and a cell with two of its digits.
    LargeWing(LargeWing),
    /// An SK loop.
    SkLoop(Box<SkLoop>),
    /// A junior exocet.
    Exocet(Box<Exocet>),
    /// A tridagon with one guardian.
    Tridagon(Tridagon),
}

// Every step of a solve is copied into its trace. A larger shape goes in a box.
const _: () = assert!(size_of::<Reason>() <= 80);

/// What follows from one assumption. The assumption comes first, and each node after its parents.
pub type Branch = Vec<Node>;

/// A claim that a candidate is true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    /// The candidate.
    pub candidate: Candidate,
    /// Whether it is claimed to be true.
    pub holds: bool,
}

/// A statement in a chain, and why it follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What follows.
    pub statement: Statement,
    /// The earlier nodes of the branch that it follows from.
    pub parents: Vec<usize>,
    /// How it follows.
    pub cause: Cause,
}

/// How a [`Node`] follows from its parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is assumed.
    Assumption,
    /// The cell holds exactly one digit.
    Cell,
    /// The house holds the digit exactly once.
    House(House),
    /// A rule applies once the parents' candidates are gone.
    Rule(Box<Inference>),
}

impl Reason {
    /// For a chain that is written candidate by candidate, what follows from each assumption.
    pub fn branches(&self) -> &[Branch] {
        match self {
            Self::Turbot { chain, .. }
            | Self::WWing(chain)
            | Self::RemotePair(chain)
            | Self::XyChain(chain)
            | Self::XyzChain(chain) => std::slice::from_ref(chain),
            Self::Forcing(_, branches) => branches,
            Self::Chain(_, branch) => branch.as_slice(),
            _ => &[],
        }
    }
}

impl Effect {
    /// Makes the change. Candidates that are already gone are passed over.
    #[inline(always)]
    pub fn apply(&self, board: &mut Board) {
        match self {
            Self::Place(candidate) if board.has(*candidate) => board.place(*candidate),
            Self::Place(_) => {}
            Self::Remove(candidates) => board.remove_all(candidates),
        }
    }
}

impl Inference {
    /// The rule that found it.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The digit that it places, if any.
    pub fn placement(&self) -> Option<Candidate> {
        match self.effect {
            Effect::Place(candidate) => Some(candidate),
            Effect::Remove(_) => None,
        }
    }

    /// The candidates that its own logic removes, by cell and then by digit.
    pub fn removals(&self) -> impl Iterator<Item = Candidate> + '_ {
        match &self.effect {
            Effect::Place(_) => Candidates::EMPTY.iter(),
            Effect::Remove(candidates) => candidates.iter(),
        }
    }
}
