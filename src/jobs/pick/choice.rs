//! Choosing among the matches: no two equivalent, and evenly spread over effort.

use std::collections::BTreeMap;

use crate::adapters::store::bank::Match;
use crate::engine::rating::Tier;
use crate::error::Result;

/// How many puzzles to choose.
#[derive(Clone, Copy, Debug)]
pub enum Quota {
    /// Every one.
    All,
    /// This many in all.
    Overall(usize),
    /// This many of each selected tier.
    PerTier(usize),
}

/// Too few puzzles matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TierShortfall {
    /// In this tier, or else in all.
    pub tier: Option<Tier>,
    /// How many did.
    pub found: usize,
    /// How many were asked for.
    pub wanted: usize,
}

/// The puzzles to choose from.
#[derive(Debug, Default)]
pub struct Pool {
    /// The classes that are taken or excluded, as bits in blocks of 64.
    barred: BTreeMap<i64, u64>,
    entries: Vec<Ranked>,
}

/// The outcome of a choice.
#[derive(Debug, Default)]
pub struct Choice {
    /// The puzzles in order.
    pub ids: Vec<i64>,
    pub shortfalls: Vec<TierShortfall>,
}

#[derive(Clone, Copy, Debug)]
struct Ranked {
    /// The effort. Unrated puzzles have the most.
    hundredths: u32,
    id: i64,
    tier: Option<Tier>,
}

impl Pool {
    /// Keeps a class of equivalent puzzles out. Says whether it was still free.
    pub fn bar(&mut self, class: i64) -> bool {
        let (block, bit) = (self.barred.entry(class >> 6).or_default(), 1 << (class & 63));
        std::mem::replace(block, *block | bit) & bit == 0
    }

    /// Adds a puzzle, unless one like it is there already or is barred.
    pub fn offer(&mut self, &Match { id, class, grade, .. }: &Match) {
        if self.bar(class) {
            let hundredths = grade.map_or(u32::MAX, |(_, effort)| (effort * 100.0).round() as u32);
            self.entries.push(Ranked { hundredths, id, tier: grade.map(|(tier, _)| tier) });
        }
    }

    /// Every puzzle.
    pub fn ids(&self) -> Vec<i64> {
        self.entries.iter().map(|entry| entry.id).collect()
    }

    /// Chooses puzzles from the easiest to the hardest. A quota by tier goes through the `selected`
    /// tiers one at a time, or if there are none through all. A puzzle is chosen exactly if `admit` is
    /// asked about it, and agrees.
    pub fn choose(
        mut self,
        quota: Quota,
        selected: &[Tier],
        seed: u64,
        mut admit: impl FnMut(i64) -> Result<bool>,
    ) -> Result<Choice> {
        // Ties stay in the order of the matches.
        self.entries.sort_by_key(|entry| entry.hundredths);
        let tiers =
            Tier::ALL.into_iter().filter(|tier| selected.is_empty() || selected.contains(tier));
        let (wanted, groups) = match quota {
            Quota::All => (self.entries.len(), vec![None]),
            Quota::Overall(count) => (count, vec![None]),
            Quota::PerTier(count) => (count, tiers.map(Some).collect()),
        };
        let mut choice = Choice::default();
        for tier in groups {
            let members = self.entries.iter().filter(|entry| tier.is_none() || entry.tier == tier);
            let ids: Vec<_> = members.map(|entry| entry.id).collect();
            let ids = spread(&ids, wanted.min(ids.len()), seed, &mut admit)?;
            if ids.len() < wanted && !matches!(quota, Quota::All) {
                choice.shortfalls.push(TierShortfall { tier, found: ids.len(), wanted });
            }
            choice.ids.extend(ids);
        }
        Ok(choice)
    }
}

/// Cuts `ids` into `count` equal slices, and draws one from each. Others stand in for a slice that has
/// none to admit.
fn spread(
    ids: &[i64],
    count: usize,
    seed: u64,
    admit: &mut impl FnMut(i64) -> Result<bool>,
) -> Result<Vec<i64>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let start = |slice: usize| slice as u64 * ids.len() as u64 / count as u64;
    let (mut chosen, mut untried) = (Vec::new(), Vec::new());
    for (first, end) in (0..count).map(|slice| (start(slice), start(slice + 1))) {
        let drawn = random.u64(first..end);
        let mut places = (drawn..end).chain(first..drawn).map(|place| place as usize);
        for place in places.by_ref() {
            if admit(ids[place])? {
                chosen.push(place);
                break;
            }
        }
        untried.push(places);
    }
    if chosen.len() < count {
        let mut untried: Vec<_> = untried.into_iter().flatten().collect();
        random.shuffle(&mut untried);
        while let Some(place) = untried.pop().filter(|_| chosen.len() < count) {
            chosen.extend(admit(ids[place])?.then_some(place));
        }
        chosen.sort_unstable();
    }
    Ok(chosen.into_iter().map(|place| ids[place]).collect())
}
