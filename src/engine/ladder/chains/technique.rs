//! The chain techniques and how they nest.

use crate::engine::ladder::Rating;
use crate::engine::rules::Rule;

/// A search for chains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Technique {
    /// Cycles and forcing chains.
    Loops,
    /// Dynamic chains of one digit.
    Nishio,
    /// Static cell and region chains.
    Multiple,
    /// For a list: static chains from any cell.
    Cells,
    /// For a list: static chains from any region.
    Regions,
    /// Dynamic chains.
    Dynamic(Level),
}

/// What a dynamic net may turn to when its links give no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Level {
    /// Nothing.
    Plain,
    /// Pointing, claiming, pairs and X-wings. Every later level tries these first.
    Plus,
    /// Cycles and forcing chains.
    Loops,
    /// Those, then static cell and region chains.
    Multiple,
    /// Dynamic chains of the first level.
    NestedPlain,
    /// Dynamic chains of the second.
    NestedPlus,
    /// Dynamic chains of the third.
    NestedLoops,
    /// Dynamic chains of the fourth.
    NestedMultiple,
}

impl Technique {
    /// The technique that finds a rule for a list, and no other rule.
    pub fn for_list(rule: Rule) -> Option<Self> {
        let lent = [Self::Cells, Self::Regions, Self::Dynamic(Level::Plain)];
        lent.into_iter().find(|technique| technique.rules() == [rule])
    }

    /// The lowest rating of its contenders.
    #[inline(always)]
    pub const fn base(self) -> Rating {
        Rating(match self {
            Self::Loops => 65,
            Self::Nishio => 75,
            Self::Multiple | Self::Cells | Self::Regions => 80,
            Self::Dynamic(Level::Plain) => 85,
            Self::Dynamic(Level::Plus) => 90,
            Self::Dynamic(Level::Loops) => 95,
            Self::Dynamic(Level::Multiple) => 100,
            Self::Dynamic(_) => 105,
        })
    }

    /// The rules that its contenders are credited to.
    #[inline(always)]
    pub const fn rules(self) -> &'static [Rule] {
        const LOOPS: &[Rule] = &[
            Rule::keyed("x-cycle"),
            Rule::keyed("y-cycle"),
            Rule::keyed("x-chain"),
            Rule::keyed("cycle"),
            Rule::keyed("forcing-chain"),
        ];
        match self {
            Self::Loops => LOOPS,
            Self::Nishio => const { &[Rule::keyed("nishio")] },
            Self::Multiple => const { &[Rule::keyed("cell-chain"), Rule::keyed("region-chain")] },
            Self::Cells => const { &[Rule::keyed("cell-chain")] },
            Self::Regions => const { &[Rule::keyed("region-chain")] },
            Self::Dynamic(Level::Plain) => const { &[Rule::keyed("dynamic-chain")] },
            Self::Dynamic(Level::Plus) => const { &[Rule::keyed("dynamic-plus")] },
            Self::Dynamic(_) => const { &[Rule::keyed("nested-chain")] },
        }
    }

    /// The techniques that its nets try, in order, after the patterns.
    #[inline(always)]
    pub const fn inner(self) -> &'static [Self] {
        match self {
            Self::Dynamic(Level::Loops) => &[Self::Loops],
            Self::Dynamic(Level::Multiple) => &[Self::Loops, Self::Multiple],
            Self::Dynamic(Level::NestedPlain) => &[Self::Dynamic(Level::Plain)],
            Self::Dynamic(Level::NestedPlus) => &[Self::Dynamic(Level::Plus)],
            Self::Dynamic(Level::NestedLoops) => &[Self::Dynamic(Level::Loops)],
            Self::Dynamic(Level::NestedMultiple) => &[Self::Dynamic(Level::Multiple)],
            _ => &[],
        }
    }
}
