//! Choosing among the matches: no two equivalent, and evenly spread over effort.

use std::collections::BTreeMap;

use super::Match;
use crate::engine::rating::Tier;

/// How many puzzles to choose.
#[derive(Clone, Debug)]
pub enum Quota {
    /// Every one.
    All,
    /// This many in all.
    Overall(usize),
    /// This many of each of these tiers, which are in ascending order.
    PerTier(usize, Vec<Tier>),
}

/// The puzzles to choose from.
#[derive(Debug, Default)]
pub struct Bank {
    /// The classes that are taken or excluded, as bits in blocks of 64.
    barred: BTreeMap<i64, u64>,
    entries: Vec<Entry>,
}

/// The outcome of a choice.
#[derive(Debug, Default)]
pub struct Choice {
    /// The puzzles in order.
    pub ids: Vec<i64>,
    /// For each tier, or for all together, that fell short: how many it had, and how many were wanted.
    pub shortfalls: Vec<(Option<Tier>, usize, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The effort. Unrated puzzles have the most.
    hundredths: u32,
    id: i64,
    tier: Option<Tier>,
}

impl Bank {
    /// Keeps a class of equivalent puzzles out. Says whether it was still free.
    pub fn bar(&mut self, class: i64) -> bool {
        let (block, bit) = (self.barred.entry(class >> 6).or_default(), 1 << (class & 63));
        std::mem::replace(block, *block | bit) & bit == 0
    }

    /// Adds a puzzle, unless one like it is there already or is barred.
    pub fn offer(&mut self, Match { id, class, grade, .. }: Match) {
        if self.bar(class) {
            let hundredths = grade.map_or(u32::MAX, |(_, effort)| (effort * 100.0).round() as u32);
            self.entries.push(Entry { hundredths, id, tier: grade.map(|(tier, _)| tier) });
        }
    }

    /// Chooses puzzles from the easiest to the hardest, a tier at a time if the quota is by tier.
    pub fn choose(mut self, quota: &Quota, seed: u64) -> Choice {
        // Ties stay in order of id.
        self.entries.sort_by_key(|entry| entry.hundredths);
        let (wanted, groups) = match quota {
            Quota::All => (self.entries.len(), vec![None]),
            Quota::Overall(count) => (*count, vec![None]),
            Quota::PerTier(count, tiers) => (*count, tiers.iter().copied().map(Some).collect()),
        };
        let mut choice = Choice::default();
        for tier in groups {
            let members = self.entries.iter().filter(|entry| tier.is_none() || entry.tier == tier);
            let ids: Vec<_> = members.map(|entry| entry.id).collect();
            if ids.len() < wanted {
                choice.shortfalls.push((tier, ids.len(), wanted));
            }
            choice.ids.extend(spread(&ids, wanted.min(ids.len()), seed));
        }
        choice
    }
}

/// Cuts `ids` into `count` equal slices, and draws one from each.
fn spread(ids: &[i64], count: usize, seed: u64) -> impl Iterator<Item = i64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let start = move |slice: usize| slice as u64 * ids.len() as u64 / count as u64;
    (0..count).map(move |slice| ids[random.u64(start(slice)..start(slice + 1)) as usize])
}
